"""Good tests for a table that changes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import starmap
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench import spelling
from workbench.cobweb.encoding import Data, Table
from workbench.errors import InputError, listing, unknown
from workbench.goodtests import hitting
from workbench.goodtests.bits import NONE, listed
from workbench.goodtests.limits import Limits
from workbench.goodtests.rules import Decision, Rule, Values
from workbench.goodtests.state import Names, State
from workbench.validation import validated

type Object = Mapping[Any, Any] | pd.Series


class _Row(NamedTuple):
    place: int  # in the bits; a deleted row's is used again
    label: int


class GoodTests:
    """Finds every class's most general rules that have no exception, and keeps them exact through edits.

    `label` is the column of classes. Every other cell is a category, numbers included. None, NaN, an empty
    text and the texts in `missing` are no value, and match nothing. Rows are named by a DataFrame's index, or
    else numbered from 0. A call that raises `InputError` leaves the model as it was. `max_rules` and
    `max_steps` replace the limits at which a search is refused. Names and values that look like slips, such as
    "low" beside "Low", are refused unless `as_typed`.
    """

    def __init__(
        self,
        label: Hashable = "class",
        min_support: int = 1,
        *,
        missing: str | Iterable[Hashable] = ("?",),
        as_typed: bool = False,
        max_rules: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        given = {"min_support": min_support, "max_rules": max_rules, "max_steps": max_steps}
        self._label, self._as_typed = label, as_typed
        self._blanks = {"", *([missing] if isinstance(missing, str) else missing)}
        nothing = np.empty((0, 0), np.intp), np.empty(0, np.intp)
        self._state = State.of(validated(Limits, given), Names({}, {}, {}), *nothing)
        self._rows: dict[Hashable, _Row] = {}
        self._free: list[int] = []
        self._next_name = 0

    @property
    def label(self) -> Hashable:
        return self._label

    @property
    def min_support(self) -> int:
        return self._state.limits.min_support

    def __repr__(self) -> str:
        return f"GoodTests(label={self.label!r}, min_support={self.min_support})"

    def fit(self, data: Data) -> Self:
        """Learn the rows, in place of anything learned before."""
        table = _distinctly_named(data)
        if self.label not in table.columns:
            raise InputError(unknown("column", self.label, table.columns))
        self._check_columns(table)
        labels, classes = self._factorized(table, self.label)
        for name in table.index[labels == NONE]:
            raise InputError(f"the row '{name}' has no {self.label}")
        attributes = [name for name in table.columns if name != self.label]
        codes = np.empty((len(labels), len(attributes)), np.intp)
        values: list[tuple[Hashable, Hashable]] = []
        for column, attribute in enumerate(attributes):
            own, distinct = self._factorized(table, attribute)
            codes[:, column] = np.where(own == NONE, NONE, own + len(values))
            values += [(attribute, value) for value in distinct]
        names = Names({}, {}, {}).including(attributes, values, classes)
        self._state = State.of(self._state.limits, names, codes, labels)
        self._rows = dict(zip(table.index.tolist(), starmap(_Row, enumerate(labels.tolist())), strict=True))
        self._free = []
        self._next_name = 1 + max((name for name in self._rows if isinstance(name, int)), default=-1)
        return self

    def partial_fit(self, data: Data) -> Self:
        """Add the rows one by one. A DataFrame's index names them."""
        with self._all_or_nothing():
            for name, row in _named_rows(Table.of(data)):
                self.add(row, name if isinstance(data, pd.DataFrame) else None)
        return self

    def update(self, data: Data) -> Self:
        """Make the table equal to `data`, by editing only the rows that differ. Rows are matched by name."""
        table, as_typed = _distinctly_named(data), self._as_typed
        self._check_columns(table)
        wanted = dict(_named_rows(table))
        with self._all_or_nothing():
            self._as_typed = True  # on the way, an old spelling may stand beside the one that replaces it
            for name in [name for name in self._rows if name not in wanted]:
                self.delete(name)
            for name, row in wanted.items():
                if name not in self._rows:
                    self.add(row, name)
                elif (old := self._cells(self._rows[name])) != self._filled(row):
                    self.change(name, dict.fromkeys(old) | row)
        self._rows, self._as_typed = {name: self._rows[name] for name in wanted}, as_typed
        return self

    def add(self, row: Object, name: Hashable = None) -> Hashable:
        """Add an object with its class, and return its name: by default the next whole number."""
        name = self._next_name if name is None else name
        if name in self._rows:
            raise InputError(f"there is a row named '{name}' already")
        self._check_object(self._state, row)
        place = self._free[-1] if self._free else len(self._rows)
        self._state, self._rows[name] = self._with(self._state, row, place)
        del self._free[-1:]
        if isinstance(name, int | np.integer):
            self._next_name = max(self._next_name, int(name) + 1)
        return name

    def delete(self, name: Hashable) -> None:
        """Delete an object."""
        self._state = self._without(self._row(name))
        self._free.append(self._rows.pop(name).place)

    def change(self, name: Hashable, cells: Object) -> None:
        """Change some cells of an object, or its class. None blanks a cell."""
        old = self._row(name)
        others = self._without(old)
        self._check_object(others, cells)
        self._state, self._rows[name] = self._with(others, self._cells(old) | dict(cells), old.place)

    def add_value(self, attribute: Hashable, value: Hashable, rows: Iterable[Hashable] | Hashable) -> None:
        """Give a value that no object has to the named `rows`, which must have none for the attribute."""
        rows = [rows] if isinstance(rows, str) or not isinstance(rows, Iterable) else rows
        state, named = self._state, {self._row(name).place: name for name in rows}
        if attribute == self.label or not self._filled({attribute: value}) or not named:
            raise InputError("add_value needs an attribute other than the label, a value, and some rows")
        self._check_object(state, {attribute: value})
        for other, holders in state.values_of(attribute).items():
            if other == value:
                raise InputError(f"{attribute} = {value} is in use; give it to more rows with change")
            if taken := [named[place] for place in sorted(named.keys() & holders)]:
                raise InputError(f"{attribute} is {other} already in row {listing(taken)}; use change")
        names = state.names.including([attribute], [(attribute, value)], ())
        self._state = state.toggled_value(names, names.values[attribute, value], list(named))

    def delete_value(self, attribute: Hashable, value: Hashable) -> None:
        """Blank a value wherever it occurs."""
        state, number = self._state, self._value_number(attribute, value)
        self._state = state.toggled_value(state.names, number, listed(state.table.columns[number]))

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table as it is now."""
        names, rows = self._state.names, self._rows.values()
        cells = np.fromiter([*(value for _, value in names.values), None], object)
        index = pd.Index(list(self._rows), tupleize_cols=False)
        table = pd.DataFrame(cells[self._codes()], index, list(names.attributes), object)
        classes = list(names.classes)
        table[self.label] = [classes[row.label] for row in rows]
        return table

    def rules(self, label: Hashable = None) -> list[Rule]:
        """The good tests of one class or of all, each class's best supported first."""
        return self._state.rules(self._places, self._of_class(label))

    def inside(self, name: Hashable) -> list[Rule]:
        """The subtask of the first kind: the good tests inside an object."""
        return self._state.rules(self._places, self._state.fire(self._bits(self._row(name)), False)[0])

    def containing(self, values: Object, label: Hashable = None) -> list[Rule]:
        """The subtask of the second kind: the good tests that contain all of `values`."""
        state, pairs = self._state, list(values.items())
        for attribute, value in pairs:
            self._value_number(attribute, value)
        chosen = ~(state.known(pairs) & ~state.tests.values).any(axis=1)
        return state.rules(self._places, chosen & self._of_class(label))

    def dependencies(self) -> list[list[Hashable]]:
        """The minimal sets of attributes that determine the class. Here a blank counts as a value."""
        labels = np.array([row.label for row in self._rows.values()], np.intp)
        found = hitting.dependencies(self._codes(), labels, self._state.limits)
        attributes = list(self._state.names.attributes)
        return [[attributes[column] for column in columns] for columns in found]

    def uncovered(self) -> dict[Hashable, list[Hashable]]:
        """The rows that support no rule, each with the rows of other classes that have all its values.

        Where there are none, the row's rules fall short of `min_support`.
        """
        table, covered = self._state.table, {name for rule in self.rules() for name in rule.rows}
        ranks = {row.place: rank for rank, row in enumerate(self._rows.values())}
        names, found = list(self._rows), {}
        for name, row in self._rows.items():
            if name not in covered:
                sharing = np.bitwise_and.reduce(table.columns[listed(self._bits(row))])
                conflicts = listed(sharing & table.objects & ~table.members[row.label])
                found[name] = [names[rank] for rank in sorted(map(ranks.__getitem__, conflicts))]
        return found

    def classify(self, row: Object, *, girts: bool = False) -> Decision:
        """One object's class, with the rules that fire: by their GMRTs, or with `girts` by any GIRT."""
        values = self._filled(row)
        self._check_attributes(row.keys())
        self._check_object(self._state, {key: cell for key, cell in values.items() if key != self.label})
        fired, scores = self._state.fire(self._state.known(values.items()), girts)
        classes = self._state.names.classes
        present = {
            label: int(scores[i]) for label, i in classes.items() if self._state.table.members[i].any()
        }
        return Decision(self._winner(scores), present, self._state.rules(self._places, fired))

    def predict(self, data: Data, *, girts: bool = False) -> pd.Series:
        """Each row's class, or None where no rule decides. Columns that were never learned are left out."""
        table, state = Table.of(data), self._state
        if table.columns.keys().isdisjoint(state.names.attributes):
            self._check_attributes(table.columns)
        if not self._as_typed:
            spelling.check_names(table.columns.keys() - {self.label}, state.names.attributes)
            for name in filter(state.names.attributes.__contains__, table.columns):
                spelling.check_values(name, [*state.values_of(name), *self._factorized(table, name)[1]])
        queries = (state.known(self._filled(row).items()) for _, row in _named_rows(table))
        labels = [self._winner(state.fire(query, girts)[1]) for query in queries]
        return pd.Series(labels, table.index, object, self.label)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        before = vars(self) | {"_rows": dict(self._rows), "_free": list(self._free)}
        try:
            yield
        except BaseException:
            vars(self).update(before)
            raise

    def _winner(self, scores: NDArray[np.int64]) -> Hashable:
        best = np.flatnonzero(scores == scores.max(initial=1))
        return list(self._state.names.classes)[best[0]] if len(best) == 1 else None

    def _with(self, state: State, row: Object, place: int) -> tuple[State, _Row]:
        values = self._filled(row)
        if self.label not in values:
            raise InputError(f"the row has no {self.label}")
        label = values.pop(self.label)
        names = state.names.including(values, values.items(), [label])
        numbers = [names.values[value] for value in values.items()]
        return state.toggled_object(names, place, names.classes[label], numbers), _Row(
            place, names.classes[label]
        )

    def _without(self, row: _Row) -> State:
        return self._state.toggled_object(self._state.names, *row, listed(self._bits(row)))

    def _filled(self, row: Object) -> Values:
        if not isinstance(row, dict | Mapping | pd.Series):
            raise InputError("expected one object, as a dict from attributes to values")
        try:
            return {
                attribute: cell
                for attribute, cell in row.items()
                if cell not in self._blanks and (isinstance(cell, str) or pd.isna(cell) is not True)
            }
        except TypeError as error:
            raise InputError(f"a cell holds something that is not a single value: {error}") from None

    def _factorized(self, table: Table, column: Hashable) -> tuple[NDArray[np.intp], list[Hashable]]:
        codes, values = table.factorized(column)
        kept = np.array([*(value not in self._blanks for value in values), False])
        numbers = np.where(kept, kept.cumsum() - 1, NONE)
        return numbers[codes], [value for value in values if value not in self._blanks]

    @property
    def _places(self) -> dict[int, Hashable]:
        return {row.place: name for name, row in self._rows.items()}

    def _codes(self) -> NDArray[np.int32]:
        return self._state.codes([row.place for row in self._rows.values()])

    def _bits(self, row: _Row) -> Any:
        return self._state.table.rows[row.place]

    def _cells(self, row: _Row) -> Values:
        values, classes = list(self._state.names.values), list(self._state.names.classes)
        return dict(values[number] for number in listed(self._bits(row))) | {self.label: classes[row.label]}

    def _row(self, name: Hashable) -> _Row:
        if name not in self._rows:
            raise InputError(
                f"no row is named {name!r}; the rows are {listing(map(repr, self._rows)) or 'none'}"
            )
        return self._rows[name]

    def _of_class(self, label: Hashable) -> NDArray[np.bool_]:
        classes, labels = self._state.names.classes, self._state.tests.labels
        if label is not None and label not in classes:
            raise InputError(unknown("class", label, classes))
        return np.full(len(labels), True) if label is None else np.equal(labels, classes[label])

    def _check_attributes(self, attributes: Iterable[Hashable]) -> None:
        for attribute in attributes:
            if attribute != self.label and attribute not in self._state.names.attributes:
                raise InputError(unknown("attribute", attribute, self._state.names.attributes))

    def _check_columns(self, table: Table) -> None:
        for name in () if self._as_typed else table.columns:
            spelling.check_values(name, self._factorized(table, name)[1])

    def _check_object(self, state: State, row: Object) -> None:
        values, names = self._filled(row), state.names
        if self._as_typed:
            return
        spelling.check_names(row.keys(), {**names.attributes, self.label: None})
        for attribute, value in values.items():
            if attribute == self.label:
                if value not in names.classes or not state.table.members[names.classes[value]].any():
                    used = [label for label, i in names.classes.items() if state.table.members[i].any()]
                    spelling.check_values(attribute, [*used, value])
            elif isinstance(value, str) and not state.in_use((attribute, value)):
                spelling.check_values(attribute, [*state.values_of(attribute), value])

    def _value_number(self, attribute: Hashable, value: Hashable) -> int:
        if not self._state.in_use((attribute, value)):
            self._check_attributes([attribute])
            raise InputError(unknown(f"value of {attribute}", value, self._state.values_of(attribute)))
        return self._state.names.values[attribute, value]


def _distinctly_named(data: Data) -> Table:
    table = Table.of(data)
    if table.index.has_duplicates:
        raise InputError(f"two rows are named '{table.index[table.index.duplicated()][0]}'")
    return table


def _named_rows(table: Table) -> Iterator[tuple[Hashable, Values]]:
    columns = [column.tolist() for column in table.columns.values()]
    for name, *cells in zip(table.index.tolist(), *columns, strict=True):
        yield name, dict(zip(table.columns, cells, strict=True))
