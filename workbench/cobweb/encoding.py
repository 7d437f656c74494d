"""Tables and lists of dicts, as the numbered values that the kernels read."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING, Instances
from workbench.errors import InputError, unknown

MOST_VALUES = 2_000  # of one attribute: every concept has a count for every value

type Data = pd.DataFrame | Mapping[Any, Any] | Iterable[Mapping[Any, Any]]


@dataclass(frozen=True)
class Table:
    """Each column as its distinct values and, for each row, the number of its value or -1."""

    index: pd.Index
    columns: dict[Hashable, tuple[NDArray[np.intp], list[Hashable]]]

    @classmethod
    def of(cls, data: Data) -> Self:
        if isinstance(data, pd.DataFrame):
            if data.columns.has_duplicates:
                raise InputError(f"the column '{data.columns[data.columns.duplicated()][0]}' occurs twice")
            return cls(data.index, {name: _factorize(name, column) for name, column in data.items()})
        rows = [data] if isinstance(data, Mapping) else list(data) if isinstance(data, Iterable) else [data]
        if not all(isinstance(row, Mapping) for row in rows):
            raise InputError("expected a DataFrame, a dict, or a list of dicts")
        columns = {}
        for name in dict.fromkeys(key for row in rows for key in row):
            columns[name] = _factorize(name, np.fromiter((row.get(name) for row in rows), object, len(rows)))
        return cls(pd.RangeIndex(len(rows)), columns)


def _factorize(name: Hashable, column: Any) -> tuple[NDArray[np.intp], list[Hashable]]:
    try:
        codes, values = pd.factorize(column)
    except TypeError as error:
        raise InputError(f"the column '{name}' holds something that is not a single value: {error}") from None
    return codes, values.tolist()


@dataclass(frozen=True)
class Vocabulary:
    """The attributes and their values, numbered in order of first appearance."""

    numbers: dict[Hashable, dict[Hashable, int]] = field(default_factory=dict)

    @property
    def sizes(self) -> list[int]:
        return [len(values) for values in self.numbers.values()]

    def position(self, attribute: Hashable) -> int:
        if attribute not in self.numbers:
            raise InputError(unknown("attribute", attribute, self.numbers))
        return list(self.numbers).index(attribute)

    def including(self, table: Table) -> Vocabulary:
        numbers = dict(self.numbers)
        for name, (_, values) in table.columns.items():
            known = numbers.get(name, {})
            new = [value for value in values if value not in known]
            if len(known) + len(new) > MOST_VALUES:
                raise InputError(
                    f"the column '{name}' has {len(known) + len(new):,} distinct values, and the limit is "
                    f"{MOST_VALUES:,}; if it identifies the rows, drop it or make it the index"
                )
            if new:
                numbers[name] = known | {value: number for number, value in enumerate(new, len(known))}
        return Vocabulary(numbers)

    def encode(self, table: Table, hidden: Hashable = None) -> Instances:
        """An attribute or a value that is not in the vocabulary counts as missing."""
        nominal = np.full((len(self.numbers), len(table.index)), MISSING, np.int32)
        for row, (name, numbers) in zip(nominal, self.numbers.items(), strict=True):
            if name in table.columns and name != hidden:
                codes, values = table.columns[name]
                row[:] = np.array([*(numbers.get(value, MISSING) for value in values), MISSING], np.int32)[
                    codes
                ]
        return Instances(np.ascontiguousarray(nominal.T))
