"""What a fit, a comparison or a recovery returns."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.design.files import read_text
from workbench.errors import InputError, unknown
from workbench.results.folder import FINDINGS, drafting
from workbench.results.spreadsheet import read_csv

FORMAT = 1

type Tables = dict[str, pd.DataFrame]


def typed(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str]) -> pd.DataFrame:
    """With these columns and types, even if there are no rows."""
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


@dataclass(frozen=True, eq=False)
class Findings:
    """DataFrames, each also an attribute. `record` holds the experiments, settings and versions behind them."""

    record: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    files: Mapping[str, str] = frozendict()  # other texts to save beside the tables, by name

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(unknown("table", name, tables))
        return tables[name]

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(table)} {name}" for name, table in self.tables.items())
        return f"<Findings of {self.record['command']}: {sizes}>"

    def save(self, out: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a folder with a CSV file for each table. `force` replaces earlier results."""
        with drafting(Path(out), "csv", force) as draft:
            for name, text in self.files.items():
                draft.add_file(name, text)
            listed = {"files": list(self.files)} if self.files else {}
            draft.finish({"format": FORMAT, **self.record, **listed}, self.tables, FINDINGS)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Findings:
        text = read_text(Path(folder) / FINDINGS)
        try:
            record = json.loads(text)
            newer = record.pop("format") > FORMAT
            layouts = {} if newer else record.pop("tables")
            tables = {name: read_csv(Path(folder) / f"{name}.csv", **kept) for name, kept in layouts.items()}
            files = {name: read_text(Path(folder) / Path(name).name) for name in record.pop("files", ())}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{folder}: a file is missing or damaged: {error}") from None
        if newer:
            raise InputError(f"{folder}: its format is newer than this workbench reads; upgrade it")
        return cls(record, tables, files)
