"""Rules and decisions, as users read them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

type Values = dict[Hashable, Hashable]  # attribute to value


def conjunction(values: Mapping[Hashable, Hashable]) -> str:
    return " and ".join(f"{attribute} = {value}" for attribute, value in values.items()) or "anything"


@dataclass(frozen=True)
class Rule:
    """If an object has all values of `gmrt`, its class is `label`. `rows` names the objects that have them."""

    label: Hashable
    gmrt: Values
    rows: list[Hashable]
    _find_girts: Callable[[], list[Values]] = field(repr=False, compare=False)

    @property
    def support(self) -> int:
        return len(self.rows)

    @cached_property
    def girts(self) -> list[Values]:
        """The parts of `gmrt` that pick out the same rows, and have no value to spare. Shortest first."""
        return self._find_girts()

    @property
    def key(self) -> Hashable:
        """The same for as long as the rule says the same, whatever happens to its support."""
        return self.label, frozenset(self.gmrt.items())

    def __str__(self) -> str:
        return f"if {conjunction(self.gmrt)} then {self.label} (support {self.support:,})"

    def to_dict(self) -> dict[str, Any]:
        return {
            "class": self.label,
            "gmrt": self.gmrt,
            "girts": self.girts,
            "support": self.support,
            "rows": self.rows,
        }


@dataclass(frozen=True)
class Decision:
    label: Hashable  # None if no rule fires, or if the best classes tie
    scores: dict[Hashable, int]  # for each class, the rows that support any of its firing rules
    rules: list[Rule]  # those that fire

    def __str__(self) -> str:
        undecided = "undecided: a tie" if self.rules else "undecided: no rule fires"
        lines = [undecided if self.label is None else str(self.label), *(f"  {rule}" for rule in self.rules)]
        return "\n".join(lines)


def as_table(rules: Iterable[Rule]) -> pd.DataFrame:
    rows = [
        (
            str(rule.label),
            conjunction(rule.gmrt),
            "; ".join(map(conjunction, rule.girts)),
            rule.support,
            ", ".join(map(str, rule.rows)),
        )
        for rule in rules
    ]
    return pd.DataFrame(rows, columns=["class", "gmrt", "girts", "support", "rows"])


def changes(before: list[Rule], after: list[Rule]) -> tuple[list[Rule], list[Rule]]:
    """The rules that appeared, and those that vanished."""
    old, new = {rule.key for rule in before}, {rule.key for rule in after}
    return [rule for rule in after if rule.key not in old], [rule for rule in before if rule.key not in new]
