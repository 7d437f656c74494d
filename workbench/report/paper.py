"""What a report holds, whatever it is written as. All text in it is plain; each format escapes it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import pandas as pd

from workbench.charts.style import Chart
from workbench.fitting.space import significant
from workbench.report.references import Reference

MOST_ROWS = 1000  # that are typeset; the CSV file has all
HEADINGS = {"spearman": "Spearman's ρ", "pearson": "r", "rmse": "RMSE", "aic": "AIC", "bic": "BIC"}


@dataclass(frozen=True)
class Figure:
    name: str  # of its files
    caption: str
    chart: Chart
    wide: bool = False  # across the page, not in one column


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    data: pd.DataFrame
    verbatim: Collection[str] = ()  # columns that keep their names and their significant digits

    def cells(self) -> list[list[str]]:
        """The heading and the rows, as they are printed. An interval shares one column."""
        data, columns = self.data[:MOST_ROWS], []
        for name in data.columns[data.notna().any()]:
            if name in self.verbatim:
                columns.append([name, *_texts(data[name], partial(significant, digits=4))])
            elif re.fullmatch(r"(.+_)?low", name) and name.removesuffix("low") + "high" in data:
                ends = (_texts(data[name.removesuffix("low") + end]) for end in ("low", "high"))
                columns.append(
                    ["95% interval", *(f"[{a}, {b}]" if a else "" for a, b in zip(*ends, strict=True))]
                )
            elif not (re.fullmatch(r"(.+_)?high", name) and name.removesuffix("high") + "low" in data):
                columns.append([HEADINGS.get(name) or name.replace("_", " "), *_texts(data[name])])
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def note(self) -> str:
        """The caption, and whether rows are left out."""
        if len(self.data) <= MOST_ROWS:
            return self.caption
        return f"{self.caption} The first {MOST_ROWS:,} of {len(self.data):,} rows; the CSV file has all."


@dataclass(frozen=True)
class Paper:
    title: str
    methods: list[str]  # paragraphs
    parts: list[Figure | Table]
    references: list[Reference]


def numeric(cells: list[list[str]]) -> list[bool]:
    """The columns to align to the right."""
    return [
        all(re.fullmatch(r"[-+\d.,e\[\] ]*", cell) for cell in column[1:])
        for column in zip(*cells, strict=True)
    ]


def _texts(column: pd.Series, form: Callable[[float], str] = "{:z.3f}".format) -> list[str]:
    return ["" if pd.isna(v) else form(v) if isinstance(v, float) else str(v) for v in column]
