"""An Excel workbook as CSV text, so that it takes the same path as any other table."""

import csv
import io
import logging
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

lazy import openpyxl

from workbench.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
MOST_UNPACKED = 250 * 2**20
MOST_CELLS = 5_000_000


def sheet_as_csv(content: bytes, path: Path) -> str:
    """The first visible sheet that is not empty. A formula gives the value that was saved with it."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_UNPACKED:
            raise InputError(f"unpacked, it is larger than {MOST_UNPACKED // 2**20} MB, which is the limit")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which don't matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                if rows := _rows(sheet):
                    if len(sheets) > 1:
                        logging.getLogger(__name__).warning(
                            "%s: of its sheets, '%s' is read", path, sheet.title
                        )
                    return _as_csv(rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError, KeyError, ValueError, SyntaxError, EOFError, zipfile.BadZipFile, zlib.error:
        raise InputError(f"{path}: cut short, protected by a password, or not an Excel workbook") from None
    return ""


def _rows(sheet: Any) -> list[list[Any]]:
    """Without the empty cells and rows at the ends, where formatting often reaches far past the data."""
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    rows, cells = [], 0
    for values in sheet.iter_rows(values_only=True):
        if (cells := cells + max(1, len(values))) > MOST_CELLS:
            raise InputError(f"the sheet has over {MOST_CELLS:,} cells, which is the limit")
        rows.append(row := list(values))
        while row and row[-1] is None:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _as_csv(rows: list[list[Any]]) -> str:
    width, text = max(map(len, rows)), io.StringIO()
    if width * sum(map(bool, rows)) > MOST_CELLS:
        raise InputError(f"the sheet spans over {MOST_CELLS:,} cells, which is the limit")
    csv.writer(text).writerows([*map(_shown, row), *[""] * (width - len(row))] if row else [] for row in rows)
    return text.getvalue()


def _shown(value: Any) -> str:
    """As Excel would save it in a CSV file."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
    return str(value)
