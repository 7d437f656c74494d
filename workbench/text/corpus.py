"""Documents from a user's file: a table with a column of text, or one document a line."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from workbench.design.document import Document
from workbench.design.files import read_text
from workbench.design.table import SEPARATORS, parse_table
from workbench.errors import InputError
from workbench.text.vectors import Vectors

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
COLUMN = "text"
JSON = re.compile(r"""\s*(\[\s*)?\{\s*"[^"\n]*"\s*:""")
HEADING = re.compile(r"(?!\d)\w[\w.-]*( [\w.-]+){0,2}|")  # a name of a few words, or none
EMPTY_ROWS = ("", '""')


@dataclass(frozen=True)
class Corpus:
    name: str
    texts: list[str]  # with the empty ones, so that the rows are the file's
    details: pd.DataFrame  # a table's other columns

    @classmethod
    def read(cls, file: Path, column: str | None = None) -> Self:
        return cls.parse(read_text(file), str(file), column)

    @classmethod
    def parse(cls, content: str, name: str, column: str | None = None) -> Self:
        lines = re.split(r"\r\n?|\n", content.removesuffix("\n").removesuffix("\r"))
        if JSON.match(content) or Path(name).suffix.lower() in (".json", ".jsonl", ".ndjson"):
            raise InputError(f"{name}: this is JSON; save it as a CSV table, or with a document a line")
        if column or Path(name).suffix.lower() in TABLES or _has_header(lines):
            table = parse_table(content, name, column or COLUMN)
            rows = _with_empty_rows(table, lines) if len(table.columns) == 1 else list(table.data)
            details = pd.DataFrame(rows, columns=table.columns, dtype="str")
            corpus = cls(name, details.pop(column or COLUMN).fillna("").tolist(), details)
        else:
            corpus = cls(name, [line.strip() for line in lines], pd.DataFrame(index=range(len(lines))))
        if not any(corpus.texts):
            raise InputError(f"{name}: there are no documents in it")
        return corpus

    @property
    def filled(self) -> list[int]:
        """The rows that are not empty."""
        return [row for row, text in enumerate(self.texts) if text]

    def aligned(self, vectors: Vectors) -> Vectors:
        """Those of the rows that are not empty, given one for every row or only for these."""
        if len(vectors) not in (len(self.texts), len(self.filled)):
            empty = len(self.texts) - len(self.filled)
            besides = f" (and {empty:,} empty)" if empty else ""
            raise InputError(
                f"{self.name} has {len(self.filled):,} documents{besides}, but there are {len(vectors):,} vectors"
            )
        return vectors[self.filled] if len(vectors) == len(self.texts) else vectors


def _has_header(lines: list[str]) -> bool:
    """Whether a table was saved as .txt: short names, above rows of as many cells. Prose has a space after a comma."""
    if "\t" in lines[0] and COLUMN in lines[0].casefold().split("\t"):
        return True
    for separator in SEPARATORS:
        try:
            header, *rows = csv.reader(lines[:20], delimiter=separator)
        except csv.Error:
            continue
        even = {len(row) for row in rows if row} == {len(header)}
        if even and sum(map(bool, header)) > 1 and all(map(HEADING.fullmatch, header)):
            return True
    return False


def _with_empty_rows(table: Document, lines: list[str]) -> list[dict[str, str]]:
    """The reader drops empty rows. In a single column they are empty documents, which may have vectors."""

    def empty_above(line: int) -> list[dict[str, str]]:
        above = line - 1
        while lines[above - 1].strip() in EMPTY_ROWS:
            above -= 1
        return [{}] * (line - 1 - above)

    rows = []
    for place, row in enumerate(table.data):
        rows += [*empty_above(table.data.lines[place]), row]
    return rows + empty_above(len(lines) + 1)
