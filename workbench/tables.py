"""Cobweb on a CSV file."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.cobweb.estimator import Cobweb
from workbench.cobweb.parameters import CobwebParameters
from workbench.design.document import Document, Entries
from workbench.design.files import read_text
from workbench.design.table import NUMBER, numbers, parse_table
from workbench.errors import InputError, listing, unknown
from workbench.validation import validated

NO_NUMBER = {"NA", "NaN", "nan"}  # as R and NumPy write it; in any other column these are words


def learn(
    file: Path,
    label: str | None = None,
    nominal: Sequence[str] = (),
    names: str | None = None,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
) -> Cobweb:
    """`names` is a column that names the rows. Otherwise they are numbered from 1."""
    table, texts = _read(file)
    for column in filter(None, (label, names, *nominal)):
        if column not in texts:
            raise InputError(f"{file}: {unknown('column', column, texts)}")
    texts.index = pd.Index(texts.pop(names).fillna("")) if names else texts.index + 1
    numeric = [
        name for name in texts if name not in (label, *nominal) and _holds_numbers(texts[name].dropna())
    ]
    settings = validated(CobwebParameters, parameters or {})
    try:
        data = _typed(table, texts, numeric)
    except InputError as error:
        raise InputError(f"{error}, or list the column as nominal") from None
    try:
        return Cobweb(**dict(settings), seed=seed, nominal=nominal, label=label).fit(data)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def fill(model: Cobweb, file: Path, column: str | None = None) -> pd.DataFrame:
    """The table with the empty cells of a column filled in, and each row's prediction in columns of its own."""
    table, texts = _read(file)
    known = model.vocabulary
    if not (attributes := {*known.numbers, *known.numeric} - {column or model.settings.label}) & set(texts):
        raise InputError(
            f"{file}: it has none of the columns that the tree learned: {listing(sorted(map(str, attributes)))}"
        )
    data = _typed(table, texts, [name for name in known.numeric if name in texts])
    for name in known.numbers.keys() & set(texts):  # a tree from Python may have values that are not text
        data[name] = texts[name].map({str(value): value for value in known.numbers[name]})
    predicted = model.predict(data, column)
    name = str(predicted.name)
    added = {f"predicted_{name}": predicted}
    if name not in known.numeric:
        added[f"probability_{name}"] = model.infer(data, column).max(axis=1)
    for taken in added.keys() & set(texts):
        raise InputError(f"{file}: it has a column '{taken}' already")
    filled = predicted.astype(str)
    if name in texts:
        filled = texts[name].where((data if name in known.numeric else texts)[name].notna(), filled)
    return texts.assign(**{name: filled}, **added)


def _read(file: Path) -> tuple[Document, pd.DataFrame]:
    table = parse_table(read_text(file), str(file))
    return table, pd.DataFrame(list(table.data), columns=table.columns, dtype="str")


def _holds_numbers(cells: pd.Series) -> bool:
    """Mostly, so that a slip in one cell is reported. With a leading zero, a number is a code."""
    cells = cells[~cells.isin(NO_NUMBER)].tolist()
    found = [cell for cell in cells if NUMBER.fullmatch(cell.replace("\N{MINUS SIGN}", "-"))]
    return 2 * len(found) > len(cells) and not any(re.match(r"0\d", cell) for cell in found)


def _typed(table: Document, texts: pd.DataFrame, numeric: Collection[Hashable]) -> pd.DataFrame:
    rows = Entries({key: cell for key, cell in row.items() if cell not in NO_NUMBER} for row in table.data)
    rows.lines = table.data.lines
    return texts.assign(**{str(name): numbers(replace(table, data=rows), str(name)) for name in numeric})
