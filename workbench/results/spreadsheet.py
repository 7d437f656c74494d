"""CSV in which a user's text stays text: a spreadsheet would run a cell such as =1+1."""

import io
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TextIO

import pandas as pd

# A lone sign or a plain number is no formula. An apostrophe is guarded too, so that guarding can be undone.
_RISKY = re.compile(r"(?![+-]?[\d.]*$)(?:[=+\-@\t\r'])")


def _guarded(value: object) -> str:
    text = str(value)
    return f"'{text}" if _RISKY.match(text) else text


def _plain(text: str) -> str:
    return text.removeprefix("'")


def _retyped(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    texts = table.select_dtypes(["str", "category"])
    changed = {
        name: column.astype("category").cat.rename_categories(change) for name, column in texts.items()
    }
    return pd.DataFrame({change(name): changed.get(name, column) for name, column in table.items()})


def write_csv(table: pd.DataFrame, file: Path | TextIO, header: bool = True) -> None:
    _retyped(table, _guarded).to_csv(file, index=False, header=header, lineterminator="\n")


def as_csv(table: pd.DataFrame) -> str:
    write_csv(table.rename(columns=str), text := io.StringIO())
    return text.getvalue()


def read_csv(path: Path, rows: int, columns: Mapping[str, str]) -> pd.DataFrame:
    """Read what `write_csv` wrote."""
    # Asked for a category, pandas would turn 0110 into a number.
    guarded = {_guarded(name): "str" if kind == "category" else kind for name, kind in columns.items()}
    table = pd.read_csv(path, dtype=guarded, keep_default_na=False, na_values=[""])
    if len(table) != rows:
        raise ValueError(f"it has {len(table):,} rows, not {rows:,}")
    return _retyped(table, _plain).astype(dict(columns))
