"""Tables and lists of dicts, as the numbers and numbered values that the kernels read."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb.statistics import LARGEST, MISSING, Instances
from workbench.errors import InputError, unknown

MOST_VALUES = 2_000  # of one attribute: every concept has a count for every value
_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal"}

type Data = pd.DataFrame | Mapping[Any, Any] | Iterable[Mapping[Any, Any]]


@dataclass(frozen=True)
class Table:
    index: pd.Index
    columns: dict[Hashable, Any]  # Series or arrays
    _factorized: dict[Hashable, tuple[NDArray[np.intp], list[Hashable]]] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Data) -> Self:
        if isinstance(data, pd.DataFrame):
            if data.columns.has_duplicates:
                raise InputError(f"the column '{data.columns[data.columns.duplicated()][0]}' occurs twice")
            return cls(data.index, dict(data.items()))
        rows = [data] if isinstance(data, Mapping) else list(data) if isinstance(data, Iterable) else [data]
        if not all(isinstance(row, Mapping) for row in rows):
            raise InputError("expected a DataFrame, a dict, or a list of dicts")
        names = dict.fromkeys(key for row in rows for key in row)
        columns = {name: np.fromiter((row.get(name) for row in rows), object, len(rows)) for name in names}
        return cls(pd.RangeIndex(len(rows)), columns)

    def factorized(self, name: Hashable) -> tuple[NDArray[np.intp], list[Hashable]]:
        """For each row the number of its value or -1, and the distinct values."""
        if name not in self._factorized:
            try:
                codes, values = pd.factorize(self.columns[name])
            except TypeError as error:
                raise InputError(
                    f"the column '{name}' holds something that is not a single value: {error}"
                ) from None
            self._factorized[name] = codes, values.tolist()
        return self._factorized[name]

    def is_numeric(self, name: Hashable) -> bool:
        column = self.columns[name]
        if column.dtype == object:
            return pd.api.types.infer_dtype(column[pd.notna(column)]) in _NUMERIC
        return column.dtype.kind in "iuf" and not np.asarray(pd.isna(column)).all()

    def check_unmixed(self, name: Hashable) -> None:
        """One stray word would otherwise make a column of measurements nominal."""
        if self.columns[name].dtype != object:
            return
        codes, values = self.factorized(name)
        words = [place for place, value in enumerate(values) if isinstance(value, str)]
        if words and any(isinstance(value, Real) and not isinstance(value, bool) for value in values):
            row = self.index[np.argmax(codes == words[0])]
            raise InputError(
                f"the column '{name}' mixes numbers with text, such as '{values[words[0]]}' in row {row}; "
                "use None for a missing number, or list the column as nominal"
            )

    def numbers(self, name: Hashable) -> NDArray[np.float64]:
        column = self.columns[name]
        known = np.asarray(pd.notna(column))
        if known.any() and not self.is_numeric(name):
            raise InputError(f"the column '{name}' was learned as numbers, but now holds other values")
        numbers = np.full(len(column), np.nan)
        numbers[known] = np.asarray(column)[known]
        for row in np.flatnonzero(np.abs(numbers) > LARGEST):
            raise InputError(
                f"the column '{name}' holds {numbers[row]:g} in row {self.index[row]}; "
                f"numbers must be finite, and within ±{LARGEST:g}"
            )
        return numbers


@dataclass(frozen=True)
class Vocabulary:
    """The nominal attributes with their values, then the numeric ones, in order of first appearance."""

    numbers: dict[Hashable, dict[Hashable, int]] = field(default_factory=dict)
    numeric: list[Hashable] = field(default_factory=list)

    @property
    def sizes(self) -> list[int]:
        return [len(values) for values in self.numbers.values()]

    def position(self, attribute: Hashable) -> int:
        names = [*self.numbers, *self.numeric]
        if attribute not in names:
            raise InputError(unknown("attribute", attribute, names))
        return names.index(attribute)

    def including(self, table: Table, nominal: Collection[Hashable] = ()) -> Vocabulary:
        """An attribute's first values settle its kind, unless it is listed as `nominal`."""
        numbers, numeric = dict(self.numbers), dict.fromkeys(self.numeric)
        for name in table.columns:
            if name in numeric or (name not in numbers and name not in nominal and table.is_numeric(name)):
                numeric[name] = None
                continue
            if name not in numbers and name not in nominal:
                table.check_unmixed(name)
            known = numbers.get(name, {})
            new = [value for value in table.factorized(name)[1] if value not in known]
            if len(known) + len(new) > MOST_VALUES:
                raise InputError(
                    f"the column '{name}' has {len(known) + len(new):,} distinct values, and the limit is "
                    f"{MOST_VALUES:,}; if it identifies the rows, drop it or make it the index (--id)"
                )
            if new:
                numbers[name] = known | {value: number for number, value in enumerate(new, len(known))}
        return Vocabulary(numbers, list(numeric))

    def encode(self, table: Table, hidden: Hashable = None) -> Instances:
        """An attribute or a value that is not in the vocabulary counts as missing."""
        shown = table.columns.keys() - {hidden}
        nominal = np.full((len(self.numbers), len(table.index)), MISSING, np.int32)
        for row, (name, numbers) in zip(nominal, self.numbers.items(), strict=True):
            if name in shown:
                codes, values = table.factorized(name)
                known = np.array([*(numbers.get(value, MISSING) for value in values), MISSING], np.int32)
                row[:] = known[codes]
        numeric = np.full((len(self.numeric), len(table.index)), np.nan)
        for row, name in zip(numeric, self.numeric, strict=True):
            if name in shown:
                row[:] = table.numbers(name)
        return Instances(np.ascontiguousarray(nominal.T), np.ascontiguousarray(numeric.T))
