"""A results folder is written whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
lazy import pyarrow.parquet as pq

from workbench.errors import InputError, unknown
from workbench.results.responses import as_frame
from workbench.results.spreadsheet import write_csv
from workbench.storage import whole_folder

FORMATS = ("parquet", "csv")
TABLES = ("means", "fits", "effects")
RECORD = "run.json"
FINDINGS = "findings.json"  # in its place, the record of a fit, a comparison or a recovery
OWN_FILES = {
    RECORD,
    FINDINGS,
    *(f"{name}.csv" for name in TABLES),
    *(f"responses.{kind}" for kind in FORMATS),
}


class Draft:
    """The files of a results folder while they are being written."""

    def __init__(self, folder: Path, format: str, files: ExitStack) -> None:
        self._folder, self._format, self._files = folder, format, files
        self._sink: Any = None
        self._tables: dict[str, dict[str, Any]] = {}

    def add_responses(self, table: pa.Table) -> None:
        path, first = self._folder / f"responses.{self._format}", self._sink is None
        if first:
            self._tables["responses"] = _described(as_frame(table.slice(0, 0)))
            sink = (
                path.open("w", newline="") if self._format == "csv" else pq.ParquetWriter(path, table.schema)
            )
            self._sink = self._files.enter_context(sink)
        self._tables["responses"]["rows"] += len(table)
        if self._format == "csv":
            write_csv(as_frame(table), self._sink, header=first)
        else:
            self._sink.write_table(table)

    def add_file(self, name: str, text: str) -> None:
        (self._folder / Path(name).name).write_text(text)

    def finish(
        self, record: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], file: str = RECORD
    ) -> None:
        for name, table in tables.items():
            write_csv(table, self._folder / f"{name}.csv")
            self._tables[name] = _described(table)
        text = json.dumps({**record, "tables": self._tables}, indent=1, ensure_ascii=False)
        (self._folder / file).write_text(text + "\n")


def _described(table: pd.DataFrame) -> dict[str, Any]:
    """What a CSV file can't say for itself: its types, and whether it is whole."""
    return {"rows": len(table), "columns": {name: str(kind) for name, kind in table.dtypes.items()}}


@contextmanager
def drafting(out: Path, format: str, force: bool) -> Iterator[Draft]:
    """Write beside `out` under a hidden name, and move the folder into place when it is complete."""
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    try:
        check_free(out, force)
        with whole_folder(out, _own_files(out)) as draft:
            with ExitStack() as files:
                yield Draft(draft, format, files)
            check_free(out, force)
    except OSError as error:
        raise InputError(f"{out}: the results can't be written: {error.strerror or error}") from None


def check_free(out: Path, force: bool) -> None:
    if Path.cwd().is_relative_to(out.resolve()):
        raise InputError(
            f"{out}: results need a folder of their own, not the working directory or one above it"
        )
    if (out / RECORD).exists() or (out / FINDINGS).exists():
        if not force:
            raise InputError(
                f"{out} holds earlier results; choose another folder, or replace them with --force"
            )
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not a results folder; choose another")


def _own_files(out: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((out / FINDINGS).read_text())
        return OWN_FILES | {f"{name}.csv" for name in record["tables"]} | {*record.get("files", ())}
    return OWN_FILES


@contextmanager
def resumable(
    out: str | os.PathLike[str] | None, force: bool, pieces: str | os.PathLike[str] | None
) -> Iterator[Path | None]:
    """Where a long job keeps its finished pieces: in `pieces` for good, or else beside `out` until it ends well."""
    if out is not None:
        check_free(Path(out), force)
    if pieces is not None:
        if out is not None and Path(pieces).resolve().is_relative_to(Path(out).resolve()):
            raise InputError(
                f"{pieces}: the pieces need a folder outside {out}, which is written whole at the end"
            )
        yield Path(pieces)
    elif out is None:
        yield None
    else:
        target = Path(out).resolve()
        folder = target.with_name(f".{target.name}.pieces")
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
