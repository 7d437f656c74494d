"""Good tests on a CSV file."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from workbench import spelling
from workbench.design.document import Document
from workbench.design.files import read_text
from workbench.design.table import check_spelling, parse_table
from workbench.errors import InputError, unknown
from workbench.goodtests.estimator import GoodTests


def parse(
    text: str,
    name: str,
    label: str,
    names: str | None = None,
    missing: Collection[str] = ("?",),
    as_typed: bool = False,
) -> pd.DataFrame:
    """The cells as text. `names` is a column that names the rows; otherwise they are numbered from 1."""
    table = parse_table(text, name, label, [names] if names else ())
    cells = pd.DataFrame(list(table.data), pd.RangeIndex(1, len(table.data) + 1), table.columns, "str")
    if names is not None and (names not in cells or names == label):
        raise InputError(f"{name}: {unknown('column', names, cells.columns.drop(label))}")
    for row, own in enumerate(table.data):
        if own.get(label, "") in ("", *missing):
            raise table.error(f"the row has no {label}; fill it in, or delete the row", row)
    if names is not None:
        cells.index = pd.Index(_row_names(table, names))
        del cells[names]
    if not as_typed:
        for column in cells.columns:
            check_spelling(table, column, cells[column].unique())
    return cells


def _row_names(table: Document, column: str) -> list[str]:
    places: dict[str, int] = {}
    for row, own in enumerate(table.data):
        if column not in own:
            raise table.error(f"the row has no {column}", row)
        if places.setdefault(own[column], row) != row:
            raise table.error(
                f"{column} '{own[column]}' is on line {table.line((places[own[column]],))} too", row
            )
    return list(places)


def classified(model: GoodTests, file: Path, girts: bool = False, as_typed: bool = False) -> pd.DataFrame:
    """A table of new objects, with each one's class, or none, and the rules that fire."""
    learned = model.table.drop(columns=model.label)
    table = parse_table(read_text(file), str(file), expected=list(learned))
    cells = pd.DataFrame(list(table.data), columns=table.columns, dtype="str")
    shared = [column for column in cells if column in learned]
    if not shared:
        raise InputError(f"{file}: {unknown('column', table.columns[0], learned)}")
    if not as_typed:
        try:
            spelling.check_names([name for name in table.columns if name != model.label], list(learned))
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        for column in shared:
            check_spelling(table, column, [*learned[column], *cells[column]])
    decisions = [model.classify(row, girts=girts) for _, row in cells[shared].iterrows()]
    added = {
        f"predicted_{model.label}": [decision.label for decision in decisions],
        "firing_rules": ["; ".join(map(str, decision.rules)) for decision in decisions],
    }
    for taken in added.keys() & set(cells):
        raise InputError(f"{file}: it has a column '{taken}' already")
    return cells.assign(**{name: pd.array(column, "str") for name, column in added.items()})
