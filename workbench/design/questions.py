"""Comparisons and effects: which cells they need."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.design import schema
from workbench.design.cells import Cells, Filters
from workbench.design.conditions import Columns
from workbench.design.human import HumanData
from workbench.errors import listing
from workbench.validation import Mistake, Path

MEANS_COLUMNS = ("comparison", "n", "mean", "low", "high", "smooth", "human", "note")


@dataclass(frozen=True, eq=False)
class Comparison:
    name: str
    spec: schema.Comparison
    cells: Cells
    human: HumanData | None = None

    @classmethod
    def of(cls, name: str, spec: schema.Comparison, columns: Columns, labels: list[str]) -> Self:
        _check_columns("by", spec.by, columns)
        return cls(
            name,
            spec,
            Cells.of(columns, spec.measure, _filters(spec), spec.by, labels, spec.pool == "trials"),
        )


@dataclass(frozen=True, eq=False)
class Side:
    text: str
    value: Cells | float


@dataclass(frozen=True, eq=False)
class Effect:
    name: str
    spec: schema.Effect
    pairs: list[tuple[Side, Side]]  # the greater, and the lesser
    minus: list[Side]  # two more, whose difference is subtracted; or none

    @classmethod
    def of(cls, name: str, spec: schema.Effect, columns: Columns, labels: list[str]) -> Self:
        _check_columns("each", spec.each, columns)

        def side(given: float | Mapping[str, schema.Choice] | None, *path: str | int) -> Side:
            if isinstance(given, Mapping):
                filters = [*_filters(spec), (given, path)]
                cells = Cells.of(columns, spec.measure, filters, spec.each, labels, spec.pool == "trials")
                return Side(_describe(given), cells)
            return Side(f"{given:g}", float(given or 0))

        ranks = [
            [side(s, "ranking", i, j) for j, s in enumerate(rank)]
            if isinstance(rank, list)
            else [side(rank, "ranking", i)]
            for i, rank in enumerate(spec.ranking)
        ] or [[side(spec.greater, "greater")], [side(spec.than, "than")]]
        # Lying close together does not carry over from one rank to the next, as being greater does.
        steps = itertools.combinations(ranks, 2) if spec.within else itertools.pairwise(ranks)
        pairs = [pair for above, below in steps for pair in itertools.product(above, below)]
        minus = [side(given, "minus", key) for key, given in spec.minus or ()]
        for pair in pairs:
            sides = [s.value for s in (*pair, *minus) if isinstance(s.value, Cells)]
            if not sides:
                raise Mistake("the effect compares two constants")
            for one, other in itertools.permutations(sides, 2):
                for cell in np.flatnonzero(~np.isin(one.keys, other.keys)):
                    raise Mistake(f"{one.describe(cell)} occurs on only one side of the effect", "each")
        return cls(name, spec, pairs, minus)

    @property
    def cells(self) -> list[Cells]:
        sides = (side.value for pair in self.pairs for side in (*pair, *self.minus))
        return list(dict.fromkeys(cells for cells in sides if isinstance(cells, Cells)))


def _filters(spec: schema.Question) -> Filters:
    phase: list[tuple[Mapping[str, schema.Choice], Path]] = (
        [({"phase": spec.phase}, ())] if spec.phase else []
    )
    return [*phase, (spec.where, ("where",))]


def _check_columns(key: str, names: list[str], columns: Columns) -> None:
    for entry, name in enumerate(names):
        if name not in columns.levels:
            hint = " (to get segments, give a phase 'segment: N')" if name == "segment" else ""
            raise Mistake(columns.unknown(name) + hint, key, entry)
        if key == "by" and name in MEANS_COLUMNS:
            raise Mistake(f"the table of means has a column '{name}' of its own; rename yours", key, entry)


def _describe(conditions: Mapping[str, schema.Choice]) -> str:
    def text(choice: schema.Choice) -> str:
        if isinstance(choice, schema.Range):
            return " ".join(
                f"{end} {at:g}" for end, at in choice.model_dump(by_alias=True, exclude_none=True).items()
            )
        return choice if isinstance(choice, str) else listing(choice, 5)

    return ", ".join(f"{name} {text(choice)}" for name, choice in conditions.items()) or "all"
