"""Slips of the keyboard, which would pass for new attributes and values."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable

from workbench.errors import InputError

AS_TYPED = "--as-typed (in Python, as_typed=True)"


class SlipError(InputError):
    def __init__(self, attribute: Hashable, value: str, usual: str) -> None:
        advice = f"spell them alike, or keep them apart with {AS_TYPED}"
        super().__init__(f"{attribute} is '{value}' here and '{usual}' elsewhere; {advice}")
        self.value = value


def check_values(attribute: Hashable, values: Iterable[object]) -> None:
    """Blue and blue may be a slip, or two values as Aa and AA are. Results would differ, so don't guess."""
    spellings: dict[str, str] = {}
    for value in values:
        if isinstance(value, str) and (usual := spellings.setdefault(_gist(value), value)) != value:
            raise SlipError(attribute, value, usual)


def check_names(given: Collection[Hashable], known: Collection[Hashable]) -> None:
    """Refuse a new name if it, or a word of it, is close to a known one that is not given."""
    if not (new := [name for name in given if name not in known and isinstance(name, str)]):
        return
    absent = {_gist(name): name for name in known if name not in given and isinstance(name, str)}
    for name in new:
        for part in _gist(name), *re.split(r"[\W_]+", _gist(name)):
            for near in difflib.get_close_matches(part, absent, n=1, cutoff=0.7):
                raise InputError(
                    f"unknown attribute '{name}'; did you mean '{absent[near]}'? If not, use {AS_TYPED}"
                )


def _gist(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".") or text
