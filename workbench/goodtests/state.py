"""A table with its GMRTs. An edit gives a new state, so one that is refused leaves the old state whole."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.goodtests import firing, updates
from workbench.goodtests.bits import NONE, Bits, Words, as_integer, as_words, listed
from workbench.goodtests.hitting import Budget, minimal_hitting_sets
from workbench.goodtests.limits import Limits
from workbench.goodtests.rules import Rule, Values
from workbench.goodtests.search import FOUND, STEPS_LEFT, Search, Tests

MOST_VALUES = 10_000  # of all attributes together
MOST_CLASSES = 2_000

type Value = tuple[Hashable, Hashable]  # an attribute, and one of its values


class Names(NamedTuple):
    """The numbers of attributes, values and classes, in order of first appearance. They never change."""

    attributes: dict[Hashable, int]
    values: dict[Value, int]
    classes: dict[Hashable, int]

    def including(
        self, attributes: Iterable[Hashable], values: Iterable[Value], classes: Iterable[Hashable]
    ) -> Names:
        names = Names(
            _numbered(self.attributes, attributes),
            _numbered(self.values, values),
            _numbered(self.classes, classes),
        )
        for what, known, most in (
            ("values", names.values, MOST_VALUES),
            ("classes", names.classes, MOST_CLASSES),
        ):
            if len(known) > most:
                raise InputError(
                    f"there are {len(known):,} distinct {what}, and the limit is {most:,}; "
                    "put numbers in bins, and leave out a column that only names the rows"
                )
        return names


def _numbered(known: dict[Any, int], names: Iterable[Any]) -> dict[Any, int]:
    new = [name for name in names if name not in known]
    return known | {name: number for number, name in enumerate(new, len(known))} if new else known


class State(NamedTuple):
    limits: Limits
    names: Names
    table: Bits
    tests: Tests

    @classmethod
    def of(cls, limits: Limits, names: Names, codes: NDArray[Any], labels: NDArray[Any]) -> State:
        table = Bits.of(codes, labels, len(names.values), len(names.classes))
        none = Tests(np.empty((0, table.rows.shape[1]), np.uint64), np.empty(0, np.int64))
        return cls(limits, names, table, none)._searched(updates.build)

    def toggled_object(self, names: Names, place: int, label: int, values: list[int]) -> State:
        new = self._copy_for(names, place + 1)
        words = as_words(values, new.table.rows.shape[1])
        return new._searched(updates.edit_object, new.tests, place, label, words)

    def toggled_value(self, names: Names, value: int, places: list[int]) -> State:
        new = self._copy_for(names, 0)
        return new._searched(updates.edit_value, new.tests, value, np.array(places, np.int64))

    def _copy_for(self, names: Names, objects: int) -> State:
        table, tests = self.table.copy_for(objects, len(names.values), len(names.classes)), self.tests
        if wider := table.rows.shape[1] - tests.values.shape[1]:
            tests = Tests(np.pad(tests.values, ((0, 0), (0, wider))), tests.labels)
        return State(self.limits, names, table, tests)

    def _searched(self, kernel: Any, *arguments: Any) -> State:
        limits, depth = self.limits, len(self.names.attributes)
        search = Search.for_table(self.table, depth, limits.min_support, limits.max_rules, limits.max_steps)
        kernel(self.table, search, *arguments)
        found = int(search.counts[FOUND])
        if found > limits.max_rules or search.counts[STEPS_LEFT] < 0:
            raise limits.exceeded("rules", found > limits.max_rules)
        tests = Tests(search.found.values[:found].copy(), search.found.labels[:found].copy())
        return State(limits, self.names, self.table, tests)

    def known(self, values: Iterable[Value]) -> Words:
        """A value that the table never had is in no rule, and is left out."""
        numbers = [self.names.values[value] for value in values if value in self.names.values]
        return as_words(numbers, self.table.rows.shape[1])

    def in_use(self, value: Value) -> bool:
        return value in self.names.values and bool(self.table.columns[self.names.values[value]].any())

    def values_of(self, attribute: Hashable) -> dict[Hashable, list[int]]:
        """Those in use, each with the places of the objects that have it."""
        numbers = {value: number for (own, value), number in self.names.values.items() if own == attribute}
        holders = {value: listed(self.table.columns[number]) for value, number in numbers.items()}
        return {value: places for value, places in holders.items() if places}

    def fire(self, values: Words, by_girts: bool) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        fired, scores = np.empty(len(self.tests.labels), bool), np.empty(len(self.table.members), np.int64)
        firing.fire(self.table, self.tests, values, by_girts, fired, scores)
        return fired, scores

    def codes(self, places: list[int]) -> NDArray[np.int32]:
        """(objects, attributes): the number of each cell's value, or NONE."""
        codes = np.full((len(self.table.rows), len(self.names.attributes)), NONE, np.int32)
        for (attribute, _), value in self.names.values.items():
            codes[listed(self.table.columns[value]), self.names.attributes[attribute]] = value
        return codes[places]

    def rules(self, rows: Mapping[int, Hashable], chosen: Any = slice(None)) -> list[Rule]:
        """Class by class, the best supported first. `rows` names the objects' places, in the table's order."""
        tests = Tests(self.tests.values[chosen], self.tests.labels[chosen])
        extents = np.empty((len(tests.labels), len(self.table.objects)), np.uint64)
        firing.extents(self.table, tests, extents)
        values, classes, names = list(self.names.values), list(self.names.classes), list(rows.values())
        ranks = {place: rank for rank, place in enumerate(rows)}
        firsts = [min(map(ranks.__getitem__, listed(own)), default=0) for own in self.table.members]
        budget, ordered = Budget(self.limits, "irredundant tests"), []
        for test, label, extent in zip(tests.values, tests.labels.tolist(), extents, strict=True):
            numbers = sorted(listed(test), key=lambda value: self.names.attributes[values[value][0]])
            gmrt = dict(values[value] for value in numbers)
            members = sorted(ranks[place] for place in listed(extent))
            girts = partial(self._girts, label, gmrt, budget)
            rule = Rule(classes[label], gmrt, [names[rank] for rank in members], girts)
            ordered.append(((firsts[label], -len(members), members), rule))
        return [rule for _, rule in sorted(ordered, key=lambda pair: pair[0])]

    def _girts(self, label: int, gmrt: Values, budget: Budget) -> list[Values]:
        values = list(gmrt.items())
        negatives = as_integer(self.table.objects & ~self.table.members[label])
        columns = (as_integer(self.table.columns[self.names.values[value]]) for value in values)
        lacking = {place: negatives & ~column for place, column in enumerate(columns)}
        return [dict(values[i] for i in girt) for girt in minimal_hitting_sets(lacking, negatives, budget)]
