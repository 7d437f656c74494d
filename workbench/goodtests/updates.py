"""The GMRTs of a whole table, and those after an edit, found by searching only where the edit reaches.

An edit changes the table in place, and leaves the new GMRTs in `search.found`. Every GMRT is checked against
the whole table, so the updates stay exact when those below a minimum support are never held.
"""

import numpy as np
from numpy.typing import NDArray

from workbench.goodtests.bits import ZERO, Bits, Words, assign, flip, has, having, toggle_object, within
from workbench.goodtests.search import ALLOWED, FOUND, TEST, Search, Tests, descend, extends_any, keep
from workbench.jit import inlined, kernel


@inlined
def _start(search: Search) -> None:
    """Set up a search of everything."""
    for v in range(search.path.shape[2]):
        search.path[0, TEST, v], search.path[0, ALLOWED, v] = ZERO, ~ZERO


@inlined
def _start_from(search: Search, test: Words) -> None:
    _start(search)
    assign(search.path[0, TEST], test)


@inlined
def _end_of_class(tests: Tests, label: int, start: int) -> int:
    """Tests are in the order of their classes."""
    while start < len(tests.labels) and tests.labels[start] == label:
        start += 1
    return start


@kernel
def build(table: Bits, search: Search) -> None:
    for label in range(len(table.members)):
        _start(search)
        descend(table, search, label, search.counts[FOUND])


@kernel
def edit_object(table: Bits, search: Search, old: Tests, place: int, own: int, values: Words) -> None:
    """Add an object of the class `own` in an empty place, or delete the one that is there."""
    toggle_object(table, place, own, values)
    added, end = has(table.objects, place), 0
    for label in range(len(table.members)):
        start, end, known = end, _end_of_class(old, label, end), search.counts[FOUND]
        # With one more positive or one fewer negative, more general tests can appear, all inside the object.
        # Otherwise the tests inside it can only give way to more specific ones.
        widens = added == (label == own)
        if widens:
            _start(search)
            assign(search.path[0, ALLOWED], values)
            descend(table, search, label, known)
        else:
            for t in range(start, end):
                if within(old.values[t], values):
                    _start_from(search, old.values[t])
                    descend(table, search, label, known)
        new = search.counts[FOUND] if widens else known
        for t in range(start, end):
            if not within(old.values[t], values) and not extends_any(search, old.values[t], known, new):
                keep(search, label, old.values[t])


@kernel
def edit_value(table: Bits, search: Search, old: Tests, value: int, places: NDArray[np.int64]) -> None:
    """Give an unused value to the objects in `places`, or take it from them, who are all that have it."""
    for place in places:
        flip(table.rows[place], value)
        flip(table.columns[value], place)
    added, end = has(table.columns[value], places[0]), 0
    for label in range(len(table.members)):
        start, end, known = end, _end_of_class(old, label, end), search.counts[FOUND]
        if added:
            _start(search)
            flip(search.path[0, TEST], value)
            descend(table, search, label, known)
        for t in range(start, end):
            # If its whole extent has the new value, a test was found again with it, or is good no longer.
            if not (_implies(table, label, old.values[t], value) if added else has(old.values[t], value)):
                keep(search, label, old.values[t])
        for t in range(start, end):
            if has(old.values[t], value):
                _start_from(search, old.values[t])
                flip(search.path[0, TEST], value)
                descend(table, search, label, known)


@inlined
def _implies(table: Bits, label: int, test: Words, value: int) -> bool:
    others = ZERO
    for w in range(len(table.objects)):
        if not others:
            others = having(table, test, test, table.members[label, w] & ~table.columns[value, w], w)
    return not others
