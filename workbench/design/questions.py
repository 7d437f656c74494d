"""Comparisons and effects: which cells they need, and the human value of each cell."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.design import schema
from workbench.design.cells import Cells, Filters
from workbench.design.conditions import Columns
from workbench.design.document import Document
from workbench.design.filters import keeps, place
from workbench.design.table import numbers
from workbench.errors import listing, unknown
from workbench.validation import Mistake, Path, under

MEANS_COLUMNS = ("comparison", "n", "mean", "low", "high", "human")


@dataclass(frozen=True, eq=False)
class Comparison:
    name: str
    spec: schema.Comparison
    cells: Cells
    human: NDArray[np.float64] | None  # for each cell; NaN where the table's is empty
    answers: NDArray[np.float64] | None  # how many human answers are behind each
    left_out: int  # empty human cells

    @classmethod
    def of(
        cls, name: str, spec: schema.Comparison, table: Document | None, columns: Columns, labels: list[str]
    ) -> Self:
        _check_columns("by", spec.by, columns)
        cells = Cells.of(columns, spec.measure, _filters(spec), spec.by, labels)
        if table is None or not isinstance(spec.human, schema.HumanTable):
            return cls(name, spec, cells, None, None, 0)
        column = spec.column or spec.measure
        rows = _kept_rows(table, spec.human)
        values = _column(table, rows, spec.human, column, "column")
        matched = _match(cells, table, rows, spec.human, values)
        human, answers = values[matched], None
        is_share = spec.measure not in ("familiarity", "errors", "blocks")
        if (spec.n or (spec.scale == "same" and is_share)) and (outside := (human < 0) | (human > 1)).any():
            key, row = "n" if spec.n else "scale: same", rows[matched[outside][0]]
            raise table.error(f"'{key}' needs proportions, but {column} is {human[outside][0]:g}", row)
        if spec.reverse and spec.scale == "same" and not is_share:
            raise Mistake(
                f"{spec.measure} is no proportion, so its scale can't be the same and reversed", "reverse"
            )
        if spec.n:
            given = (
                float(spec.n)
                if spec.n.isdecimal()
                else _column(table, rows, spec.human, spec.n, "n")[matched]
            )
            answers = np.where(np.isnan(human), 1, given)
            if not ((answers >= 1) & (answers <= 1e9) & (answers % 1 == 0)).all():
                raise Mistake("n must be a whole number from 1 to a billion in every cell", "n")
        return cls(name, spec, cells, human, answers, int(np.isnan(values).sum()))


@dataclass(frozen=True, eq=False)
class Side:
    text: str
    value: Cells | float


@dataclass(frozen=True, eq=False)
class Effect:
    name: str
    spec: schema.Effect
    pairs: list[tuple[Side, Side]]  # the greater, and the lesser

    @classmethod
    def of(cls, name: str, spec: schema.Effect, columns: Columns, labels: list[str]) -> Self:
        _check_columns("each", spec.each, columns)

        def side(given: float | Mapping[str, schema.Choice] | None, *path: str | int) -> Side:
            if isinstance(given, Mapping):
                filters = [*_filters(spec), (given, path)]
                return Side(_describe(given), Cells.of(columns, spec.measure, filters, spec.each, labels))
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
        for greater, lesser in pairs:
            sides = [s.value for s in (greater, lesser) if isinstance(s.value, Cells)]
            if not sides:
                raise Mistake("the effect compares two constants")
            for one, other in itertools.permutations(sides, 2):
                for cell in np.flatnonzero(~np.isin(one.keys, other.keys)):
                    raise Mistake(f"{one.describe(cell)} occurs on only one side of the effect", "each")
        return cls(name, spec, pairs)

    @property
    def cells(self) -> list[Cells]:
        sides = (side.value for pair in self.pairs for side in pair)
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
            raise Mistake(unknown("column", name, columns.levels) + hint, key, entry)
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


def _own_name(table: Document, human: schema.HumanTable, name: str, *path: str) -> str:
    """What the table calls a column."""
    own = {new: old for old, new in human.rename.items()}.get(name, name)
    header = dict.fromkeys(column for row in table.data for column in row)
    if own not in header:
        hint = "" if path else "; 'rename' maps the table's names to the experiment's"
        raise Mistake(
            f"{table.name} has no values in a column '{own}'; it has {listing(header)}{hint}",
            *path or ["human"],
        )
    return own


def _kept_rows(table: Document, human: schema.HumanTable) -> NDArray[np.intp]:
    kept = np.ones(len(table.data), bool)
    for name, choice in human.where.items():
        own = _own_name(table, human, name, "human", "where", name)
        levels, cells = np.unique([row.get(own, "") for row in table.data], return_inverse=True)
        with under("human", "where", name):
            kept &= keeps(name, levels.tolist(), choice)[cells]
    if not kept.any():
        raise Mistake(f"the filter selects nothing: no row of {table.name} passes it", "human", "where")
    return np.flatnonzero(kept)


def _column(
    table: Document, rows: NDArray[np.intp], human: schema.HumanTable, name: str, key: str
) -> NDArray[np.float64]:
    return np.array(numbers(table, _own_name(table, human, name, key)))[rows]


def _match(
    cells: Cells,
    table: Document,
    rows: NDArray[np.intp],
    human: schema.HumanTable,
    values: NDArray[np.float64],
) -> NDArray[np.intp]:
    """For each cell, which of `rows` is its own."""
    own = {name: _own_name(table, human, name) for name in cells.by}
    wanted = {tuple(levels[cell] for levels in cells.labels.values()): cell for cell in range(len(cells))}
    matched = np.full(len(cells), -1)
    for entry, row in enumerate(rows.tolist()):
        texts = {name: table.data[row].get(column) for name, column in own.items()}
        cell = wanted.get(tuple(_level(cells, name, text) for name, text in texts.items()))
        label = ", ".join(f"{name} '{text or ''}'" for name, text in texts.items()) or "the one cell"
        if cell is None and not np.isnan(values[entry]):
            raise table.error(
                f"the human data have {label}, and the simulation has not{_why_not(cells, texts)}", row
            )
        if cell is not None and matched[cell] >= 0:
            raise table.error(
                f"a second row for {label}; add a column to 'by', or choose rows with 'where'", row
            )
        if cell is not None:
            matched[cell] = entry
    if len(missing := np.flatnonzero(matched < 0)):
        names = listing((f"({cells.describe(cell)})" for cell in missing), 4)
        raise Mistake(
            f"{table.name} has no row for {names}; add one, empty if need be, or narrow 'where'", "human"
        )
    return matched


def _level(cells: Cells, name: str, text: str | None) -> str | int | None:
    levels = cells.columns.levels[name]
    if text is not None and isinstance(levels, range) and (found := place(levels, text)) is not None:
        return levels[found]
    return text


def _why_not(cells: Cells, texts: Mapping[str, str | None]) -> str:
    for name, text in texts.items():
        levels = cells.columns.levels[name]
        if text is not None and not isinstance(levels, range) and text not in levels:
            if padded := [level for level in levels if level.lstrip("0") == text.lstrip("0")]:
                return f"; a spreadsheet may have dropped the leading zeros of '{padded[0]}'"
            return f": {unknown(name, text, levels)}"
    return "; choose the table's rows with 'human: {file: ..., where: ...}'"
