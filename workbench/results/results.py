"""What a run or a sweep returns."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
lazy import pyarrow.compute as pc
lazy import pyarrow.parquet as pq

from workbench.design.files import read_record
from workbench.design.schema import Comparison
from workbench.errors import InputError
from workbench.results.folder import FINDINGS, RECORD, TABLES, drafting
from workbench.results.responses import as_frame
from workbench.results.spreadsheet import read_csv
from workbench.validation import validated


@dataclass(frozen=True, eq=False)
class Results:
    """The tables of a run. `record` is its run.json: all that is needed to repeat it."""

    record: Mapping[str, Any]
    means: pd.DataFrame
    fits: pd.DataFrame
    effects: pd.DataFrame
    _chunks: Callable[[], Iterable[pa.Table]] = field(repr=False)  # of the responses
    _saves_responses: bool = field(repr=False)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(getattr(self, name))} {name}" for name in TABLES)
        return f"<Results of {self.record.get('name')}: {sizes}>"

    @cached_property
    def responses(self) -> pd.DataFrame:
        """A row for each response. It is built, read or simulated again when it is first asked for."""
        return as_frame(pa.concat_tables(self._chunks()))

    def responses_of(self, phase: str) -> pd.DataFrame:
        """Those of one phase, without holding the others in memory."""
        return as_frame(
            pa.concat_tables(chunk.filter(pc.field("phase") == phase) for chunk in self._chunks())
        )

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """How each comparison was defined."""
        given = self.record["experiment"].get("comparisons", {})
        return {name: validated(Comparison, spec) for name, spec in given.items()}

    def best(self, comparison: str, statistic: str = "spearman") -> pd.DataFrame:
        """For each model, the row of `fits` with the highest `spearman` or `pearson`, or the lowest `rmse`."""
        fits = self.fits[self.fits.comparison == comparison].dropna(subset=statistic)
        return fits.sort_values(statistic, ascending=statistic == "rmse", kind="stable").drop_duplicates(
            "model"
        )

    def confusions(self) -> pd.DataFrame:
        """For each true category, the `count` and `share` of each response, pooled over participants."""
        keys = ["model", *self.record["vary"], "condition", "phase", "category"]
        counts = self.responses.groupby([*keys, "response"]).size()
        return (
            counts.to_frame("count")
            .assign(share=counts / counts.groupby(keys).transform("sum"))
            .reset_index()
        )

    def save(self, out: str | os.PathLike[str], *, format: str = "parquet", force: bool = False) -> None:
        """Write a results folder, with the responses as `parquet` or `csv`. `force` replaces earlier results."""
        with drafting(Path(out), format, force) as draft:
            for chunk in self._chunks() if self._saves_responses else ():
                draft.add_responses(chunk)
            draft.finish(self.record, {name: getattr(self, name) for name in TABLES})


def load(folder: str | os.PathLike[str]) -> Results:
    """Read a results folder. The responses stay on disk until they are asked for."""
    folder = Path(folder).parent if Path(folder).name == RECORD else folder
    path = Path(folder).absolute()
    if (path / FINDINGS).is_file():
        raise InputError(
            f"{folder} holds findings, not a run or a sweep; open it with workbench.Findings.load"
        )
    record = read_record(Path(folder) / RECORD)
    tables = record.pop("tables", {})

    def read[T](name: str, reader: Callable[[Path], T]) -> T:
        try:
            return reader(path / name)
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{Path(folder) / name}: missing or damaged: {error}") from None

    def table(name: str) -> pd.DataFrame:
        return read(f"{name}.csv", lambda file: read_csv(file, **tables[name]))

    def chunks() -> Iterator[pa.Table]:
        if "responses" not in tables:
            raise InputError(f"{folder}: this sweep kept no responses; repeat it with --keep-responses")
        if read_record(path / RECORD) != record | {"tables": tables}:
            raise InputError(f"{folder} has been replaced by other results since it was loaded")
        if (path / "responses.csv").exists():
            yield pa.Table.from_pandas(table("responses"), preserve_index=False).replace_schema_metadata()
        else:
            file = read("responses.parquet", pq.ParquetFile)
            yield from map(file.read_row_group, range(file.num_row_groups))

    return Results(record, table("means"), table("fits"), table("effects"), chunks, "responses" in tables)
