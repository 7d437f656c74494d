"""The one reader of users' tables. Cells stay text."""

import csv
import io
import itertools
import math
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import Literal

from workbench import spelling
from workbench.design.document import Document, Entries, Keys
from workbench.errors import InputError, listing

SEPARATORS = ",;\t"
MOST_TITLE_ROWS = 50
NO_NUMBER = ("NA", "NaN", "nan", "#N/A")  # as R, MATLAB, NumPy and Excel write it
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # or else three decimals

type Row = tuple[int, list[str]]


def parse_table(text: str, name: str, required: str = "", expected: Iterable[str] = ()) -> Document:
    """A list of rows, each mapping the header's names to the cells that are not empty.

    The header is the first row that names the column `required`, which also shows the separator. Its names
    are matched to the `expected` ones whatever their case. With none required, it is the first row below
    any title.
    """
    separator, start, header = _header(text, name, required)
    spellings = {column.casefold(): column for column in (*expected, required)}
    exact = {*expected, required}
    columns = [cell if cell in exact else spellings.get(cell.casefold(), cell) for cell in header]
    for place, column in enumerate(columns):
        if column and column in columns[:place]:
            raise InputError(f"{name}, line {start}: the column '{column}' occurs twice")
    rows = Entries()
    rows.lines = {}
    for line, cells in _rows(text, name, separator):
        if line <= start or (len(cells) > 1 and cells == header):  # as where files were joined
            continue
        if any(cells[len(columns) :]):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under a header of {len(columns)}; "
                f"a value that holds '{separator}' needs quotes"
            )
        row = Keys((column, cell) for column, cell in zip(columns, cells, strict=False) if column and cell)
        row.lines = {}
        rows.lines[len(rows)] = line
        rows.append(row)
    if not rows:
        raise InputError(f"{name}, line {start}: there are no rows under the header")
    return Document(name, rows, tuple(filter(None, columns)))


def _header(text: str, name: str, required: str) -> tuple[str, int, list[str]]:
    tops = {
        separator: list(itertools.islice(_rows(text, name, separator, strict=False), MOST_TITLE_ROWS))
        for separator in SEPARATORS
    }
    if not all(tops.values()):
        raise InputError(f"{name}, line 1: the file is empty")
    named = [
        (separator, line, cells)
        for separator, rows in tops.items()
        for line, cells in rows
        if required and required.casefold() in map(str.casefold, cells)
    ]
    if named:
        return max(named, key=lambda header: sum(map(bool, header[2])))
    tables = {separator: _below_title(rows) for separator, rows in tops.items()}
    separator = max(tables, key=lambda separator: _evenness(tables[separator]))
    line, cells = tables[separator][0]
    if required:
        has = listing(filter(None, cells))
        raise InputError(f"{name}, line {line}: it needs a column '{required}', and has {has}")
    return separator, line, cells


def _below_title(rows: list[Row]) -> list[Row]:
    """A title fills only its first cell. What follows it must be able to be a header: words, not numbers."""
    table = list(itertools.dropwhile(lambda row: not any(row[1][1:]), rows))
    is_header = (
        len(table) > 1 and not NUMBER.fullmatch(table[0][1][0]) and len(table[0][1]) == len(table[1][1])
    )
    return table if is_header else rows


def _evenness(rows: list[Row]) -> tuple[int, int]:
    """The right separator divides the header, and divides the most rows into as many cells."""
    width = len(rows[0][1])
    return sum(len(cells) == width > 1 for _, cells in rows), width


def _rows(text: str, name: str, separator: str, strict: bool = True) -> Iterator[Row]:
    lines = list(io.StringIO(text, newline=""))
    # Tabs are often written with no quoting at all, so that a cell can begin with a quotation.
    quoted = not strict or separator != "\t" or _well_quoted(lines, separator)
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)
    line = 1
    try:
        for cells in reader:
            if (
                strict
                and reader.line_num > line
                and not _well_quoted(lines[line - 1 : reader.line_num], separator)
            ):
                raise csv.Error(f"a cell runs on to line {reader.line_num}")
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"{name}, line {line}: {error}; is a quote left open?") from None


def _well_quoted(lines: list[str], separator: str) -> bool:
    try:
        deque(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def check_spelling(table: Document, column: str, values: Iterable[object]) -> None:
    """Refuse the first cell that is nearly, but not quite, an earlier one of `values`."""
    try:
        spelling.check_values(column, values)
    except spelling.SlipError as slip:
        raise table.error(str(slip), [row.get(column) for row in table.data].index(slip.value)) from None


def with_point(number: str) -> str:
    return number.replace("\N{MINUS SIGN}", "-").replace(",", ".")


def numbers(table: Document, column: str, empty: Collection[str] = NO_NUMBER) -> list[float]:
    """A column as numbers, with decimal points or decimal commas. An empty cell is NaN."""
    cells = [str(row.get(column, "")).replace("\N{MINUS SIGN}", "-") for row in table.data]
    cells = ["" if cell in empty else cell for cell in cells]
    # 1,234 is a thousand in one country and a fraction in the next, unless another cell settles it.
    unclear = ["," in cell and bool(THOUSANDS.fullmatch(cell)) for cell in cells]
    settled = any("," in cell and not doubt for cell, doubt in zip(cells, unclear, strict=True))
    _check_points(table, column, cells)
    values = []
    for row, cell in enumerate(cells):
        if unclear[row] and not settled:
            fixes = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
            raise table.error(f"the comma in {column} '{cell}' is ambiguous; write {fixes}", row)
        if cell and not NUMBER.fullmatch(cell):
            raise table.error(
                f"{column} '{cell}' is not a number; leave the cell empty if there is none", row
            )
        values.append(float(with_point(cell)) if cell else math.nan)
    return values


def _check_points(table: Document, column: str, cells: list[str]) -> None:
    """Beside 900,5 or 850, the point in 1.200 may well mark thousands, unless another cell has a decimal one."""
    pointed = [cell for cell in cells if "." in cell]
    unclear = pointed and all(map(THOUSANDS.fullmatch, pointed))
    if unclear and any(re.fullmatch(r"[+-]?(\d{3}|\d+,\d+)", cell) for cell in cells):
        cell = pointed[0]
        fixes = f"{cell.replace('.', '')} or {cell}0"
        raise table.error(f"the point in {column} '{cell}' is ambiguous; write {fixes}", cells.index(cell))
