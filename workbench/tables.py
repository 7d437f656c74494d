"""Cobweb on a CSV file or a workbook."""

import logging
import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.cobweb.estimator import Cobweb
from workbench.cobweb.parameters import CobwebParameters
from workbench.design.document import Document
from workbench.design.files import read_text
from workbench.design.table import NO_NUMBER, NUMBER, check_spelling, numbers, parse_table
from workbench.errors import InputError, listing, unknown
from workbench.validation import validated

# A code, which pandas writes as 4.0 in a column with gaps
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0)?")
_log = logging.getLogger(__name__)


def learn(
    file: Path,
    label: str | None = None,
    nominal: Sequence[str] = (),
    names: str | None = None,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
    as_typed: bool = False,
) -> Cobweb:
    """`names` is a column that names the rows. Otherwise they are numbered from 1."""
    named = list(filter(None, (label, names, *nominal)))
    table, texts = _read(file, named)
    for column in named:
        if column not in texts:
            raise InputError(f"{file}: {unknown('column', column, texts)}")
    texts.index = pd.Index(texts.pop(names).fillna("")) if names else texts.index + 1
    data = texts.apply(_with_gaps)
    for name in data.columns.drop([label, *nominal], errors="ignore"):
        if _holds_numbers(data[name].dropna()):
            try:
                data[name] = numbers(table, name)
            except InputError as error:
                raise InputError(f"{error}, or list the column as nominal") from None
    for name in data.select_dtypes("str"):
        if all(_WHOLE.fullmatch(cell) for cell in data[name].dropna().unique()):
            data[name] = data[name].astype(float).astype("Int64").astype("category")
    for name in () if as_typed else data:
        check_spelling(table, name, data[name].unique())
    if label in data and data[label].isna().all():
        raise InputError(f"{file}: the column '{label}' is empty, so there is no label to learn")
    settings = validated(CobwebParameters, parameters or {})
    try:
        return Cobweb(**dict(settings), seed=seed, nominal=nominal, label=label).fit(data)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def fill(model: Cobweb, file: Path, column: str | None = None) -> pd.DataFrame:
    """The table with the empty cells of a column filled in, and each row's prediction in columns of its own."""
    known, asked = model.vocabulary, model.asked(column)
    learned = {str(name): name for name in (*known.numbers, *known.numeric)}
    table, texts = _read(file, learned)
    clues = [name for name in learned if learned[name] != asked]
    if not (given := [name for name in clues if name in texts]):
        raise InputError(f"{file}: it has none of the columns that the tree learned: {listing(clues)}")
    if absent := [name for name in clues if name not in texts]:
        _log.warning("%s: it lacks %s, which the tree learned", file, listing(absent))
    data = pd.DataFrame(index=texts.index)
    for name in given:
        values = known.numbers.get(learned[name])
        data[learned[name]] = (
            numbers(table, name) if values is None else _as_learned(texts[name], values, file)
        )

    name = str(asked)
    if asked in known.numeric:
        added = {f"predicted_{name}": model.predict(data, asked)}
    else:
        p = model.infer(data, asked)
        added = {f"predicted_{name}": p.idxmax(axis=1), f"probability_{name}": p.max(axis=1)}
    for taken in added.keys() & set(texts):
        raise InputError(f"{file}: it has a column '{taken}' already")
    filled = added[f"predicted_{name}"].astype(str)
    if name in texts:
        gaps = [gap for gap in NO_NUMBER if gap not in known.numbers.get(asked, ())]
        filled = texts[name].mask(texts[name].isna() | texts[name].isin(gaps), filled)
    return texts.assign(**{name: filled}, **added)


def _read(file: Path, expected: Iterable[str]) -> tuple[Document, pd.DataFrame]:
    table = parse_table(read_text(file), str(file), expected=list(expected))
    return table, pd.DataFrame(list(table.data), columns=table.columns, dtype="str")


def _with_gaps(cells: pd.Series) -> pd.Series:
    """R writes NA in any empty cell. Only among other codes of two capitals, such as EU, is it a value."""
    gaps = cells.isin(NO_NUMBER)
    if cells[~gaps].str.fullmatch("[A-Z]{2}").any():
        gaps &= cells != "NA"
    return cells.mask(gaps)


def _holds_numbers(cells: pd.Series) -> bool:
    """Mostly, so that a slip in one cell is reported. With a leading zero, a number is a code."""
    found = [cell for cell in cells.tolist() if NUMBER.fullmatch(cell.replace("\N{MINUS SIGN}", "-"))]
    return 2 * len(found) > len(cells) and not any(re.match(r"0\d", cell) for cell in found)


def _as_learned(cells: pd.Series, values: Collection[Hashable], file: Path) -> pd.Series:
    """Each cell as the tree knows it, in any letter case. A tree from Python may have values that aren't text."""
    exact = {f"{value}.0": value for value in values if _WHOLE.fullmatch(str(value))}
    exact |= {str(value): value for value in values}
    folded = pd.Series(list(values), [text.casefold() for text in map(str, values)], object)
    folded = folded[~folded.index.duplicated(keep=False)]
    found = {cell: exact.get(cell, folded.get(cell.casefold())) for cell in cells.dropna().unique()}
    if strangers := [cell for cell, value in found.items() if value is None and cell not in NO_NUMBER]:
        _log.warning("%s: in %s, left out as never learned: %s", file, cells.name, listing(strangers))
    return cells.map(pd.Series(found, dtype=object))
