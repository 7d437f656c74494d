"""The one error that stands for a mistake in what the user gave."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Its message says where the mistake is and what causes it, and is shown without a traceback."""


def listing(names: Iterable[object], most: int = 12) -> str:
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def unknown(what: str, name: object, known: Iterable[object]) -> str:
    """Say that `name` is not one of `known`, and give the nearest spelling or else the choice."""
    spellings = {str(option).casefold(): str(option) for option in known}
    if near := difflib.get_close_matches(str(name).casefold(), spellings, n=1):
        return f"unknown {what} '{name}'; did you mean '{spellings[near[0]]}'?"
    choice = f"choose from {listing(spellings.values())}" if spellings else "there are none"
    return f"unknown {what} '{name}'; {choice}"
