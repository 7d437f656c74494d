"""Documents from a user's file: a table with a column of text, or one document a line."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from workbench.design.files import read_text
from workbench.design.table import parse_table
from workbench.errors import InputError
from workbench.text.vectors import Vectors

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
COLUMN = "text"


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
        has_header = "\t" in lines[0] and COLUMN in lines[0].casefold().split("\t")  # Excel's .txt
        if column or has_header or Path(name).suffix.lower() in TABLES:
            table = parse_table(content, name, column or COLUMN)
            details = pd.DataFrame(list(table.data), columns=table.columns, dtype="str")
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
