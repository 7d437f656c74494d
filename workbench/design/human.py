"""Human data, joined to a comparison's cells. A cell on one side only is an error."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.design import schema
from workbench.design.cells import Cells
from workbench.design.document import Document
from workbench.design.filters import keeps, place
from workbench.design.measures import UNBOUNDED
from workbench.design.table import numbers
from workbench.errors import listing, unknown
from workbench.validation import Mistake, under


@dataclass(frozen=True)
class HumanData:
    values: NDArray[np.float64]  # for each cell; NaN where the table's is empty
    answers: NDArray[np.float64] | None  # how many human answers are behind each
    left_out: int  # empty cells

    @classmethod
    def of(cls, spec: schema.Comparison, table: Document, cells: Cells) -> Self:
        assert isinstance(spec.human, schema.HumanTable)
        column = spec.column or spec.measure
        rows = _kept_rows(table, spec.human)
        values = _column(table, rows, spec.human, column, "column")
        matched = _match(cells, table, rows, spec.human, values)
        human, answers = values[matched], None
        is_share = spec.measure not in UNBOUNDED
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
            for cell in np.flatnonzero(~((answers >= 1) & (answers <= 1e9) & (answers % 1 == 0))):
                cause = "n must be a whole number from 1 to a billion"
                raise Mistake(cause, "n") if spec.n.isdecimal() else table.error(cause, rows[matched[cell]])
        return cls(human, answers, int(np.isnan(values).sum()))


def _own_name(table: Document, human: schema.HumanTable, name: str, *path: str) -> str:
    """What the table calls a column."""
    own = {new: old for old, new in human.rename.items()}.get(name, name)
    header = dict.fromkeys(column for row in table.data for column in row)
    if own not in header:
        hint = "" if path else "; 'rename' maps the table's names to the experiment's"
        raise Mistake(
            f"in {table.name}, the column '{own}' is missing or empty; those with values are {listing(header)}{hint}",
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
        # An empty cell may belong to another comparison, but not to an item that does not exist.
        if cell is None and not (np.isnan(values[entry]) and _known(cells, texts)):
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


def _known(cells: Cells, texts: Mapping[str, str | None]) -> bool:
    levels = cells.columns.levels
    return all(text is None or place(levels[name], text) is not None for name, text in texts.items())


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
