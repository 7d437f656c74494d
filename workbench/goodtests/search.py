"""The search for good maximally redundant tests (GMRTs), which are the smallest closed tests.

While some object of another class has all of a set's values, any test that extends the set needs a value that
this object lacks. So the search branches on those values, for the object that leaves the fewest. A value that
one branch has tried is barred from the later ones, and no set is reached twice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.goodtests.bits import (
    NONE,
    ONE,
    ZERO,
    Bits,
    Words,
    assign,
    counterexample,
    first,
    flip,
    having,
    lowest,
    popcount,
    within,
)
from workbench.jit import inlined, vectorized

# The places in `Search.counts`.
FOUND, STEPS_LEFT, MIN_SUPPORT = range(3)
# The sets of values that the search keeps at each depth.
TEST, ALLOWED, UNTRIED = range(3)


class Tests(NamedTuple):
    values: Words  # (tests, words)
    labels: NDArray[np.int64]  # each one's class


class Search(NamedTuple):
    """What has been found, and room to work in. The last row of `found` is filled only to say it is full."""

    found: Tests
    counts: NDArray[np.int64]
    path: Words  # (depths, 3, words)
    covers: Words  # (depths, words): the objects of any class that have the depth's test

    @classmethod
    def for_table(cls, table: Bits, attributes: int, support: int, rules: int, steps: int) -> Search:
        wide, depths = table.rows.shape[1], attributes + 2
        return cls(
            Tests(np.empty((rules + 1, wide), np.uint64), np.empty(rules + 1, np.int64)),
            np.array([0, steps, support]),
            np.empty((depths, 3, wide), np.uint64),
            np.empty((depths, len(table.objects)), np.uint64),
        )


@inlined
def stopped(search: Search) -> bool:
    return bool(search.counts[STEPS_LEFT] < 0 or search.counts[FOUND] == len(search.found.labels))


@inlined
def keep(search: Search, label: int, test: Words) -> None:
    if not stopped(search):
        assign(search.found.values[search.counts[FOUND]], test)
        search.found.labels[search.counts[FOUND]] = label
        search.counts[FOUND] += 1


@inlined
def extends_any(search: Search, test: Words, start: int, end: int) -> bool:
    """Whether `test` holds all values of some test that was found from `start` to `end`."""
    search.counts[STEPS_LEFT] -= (end - start) * len(test)
    while start < end and not within(search.found.values[start], test):
        start += 1
    return start < end


@vectorized
def descend(table: Bits, search: Search, label: int, known: int) -> None:
    """Keep each GMRT that has all values of the path's first TEST, and only ALLOWED ones.

    Those that were found earlier, from number `known` on, are not kept twice.
    """
    path, covers, earlier = search.path, search.covers, search.counts[FOUND]
    for w in range(len(table.objects)):
        covers[0, w] = having(table, path[0, TEST], path[0, TEST], table.objects[w], w)
    depth = 0
    while not stopped(search):
        test = path[depth, TEST]
        if not _close(table, search, label, depth):
            depth -= 1
        elif not _choose_branches(table, search, label, depth):
            if _is_good(table, search, label, depth) and not extends_any(search, test, known, earlier):
                keep(search, label, test)
            depth -= 1
        while depth >= 0 and first(path[depth, UNTRIED]) == NONE:
            depth -= 1
        if depth < 0:
            return
        value = first(path[depth, UNTRIED])
        assign(path[depth + 1, ALLOWED], path[depth, ALLOWED])
        assign(path[depth + 1, TEST], path[depth, TEST])
        flip(path[depth + 1, TEST], value)
        flip(path[depth, UNTRIED], value)
        flip(path[depth, ALLOWED], value)
        for w in range(len(table.objects)):
            covers[depth + 1, w] = covers[depth, w] & table.columns[value, w]
        depth += 1


@inlined
def _close(table: Bits, search: Search, label: int, depth: int) -> bool:
    """Add the values that the whole extent shares, and bar those that none of it has. False at a dead end."""
    test, allowed, cover = search.path[depth, TEST], search.path[depth, ALLOWED], search.covers[depth]
    support = 0
    for w in range(len(cover)):
        support += popcount(cover[w] & table.members[label, w])
    search.counts[STEPS_LEFT] -= (1 + support + 4 * len(cover)) * len(test)
    if support < search.counts[MIN_SUPPORT]:
        return False
    for v in range(len(test)):
        shared, seen = ~ZERO, ZERO
        for w in range(len(cover)):
            left = cover[w] & table.members[label, w]
            while left:
                row = table.rows[64 * w + lowest(left), v]
                shared, seen, left = shared & row, seen | row, left & (left - ONE)
        if shared & ~allowed[v]:
            return False
        added = shared & ~test[v]
        test[v], allowed[v] = shared, allowed[v] & seen
        while added:
            for w in range(len(cover)):
                cover[w] &= table.columns[64 * v + lowest(added), w]
            added &= added - ONE
    return True


@inlined
def _choose_branches(table: Bits, search: Search, label: int, depth: int) -> bool:
    """False if there is no counterexample left to branch on."""
    allowed, cover = search.path[depth, ALLOWED], search.covers[depth]
    chosen, fewest, tried = NONE, len(table.columns) + 1, 0
    for w in range(len(cover)):
        left = cover[w] & ~table.members[label, w]
        while left and fewest:
            negative, branches = 64 * w + lowest(left), 0
            for v in range(len(allowed)):
                branches += popcount(allowed[v] & ~table.rows[negative, v])
            if branches < fewest:
                chosen, fewest = negative, branches
            left, tried = left & (left - ONE), tried + 1
    search.counts[STEPS_LEFT] -= tried * len(allowed)
    if chosen == NONE:
        return False
    for v in range(len(allowed)):
        search.path[depth, UNTRIED, v] = allowed[v] & ~table.rows[chosen, v]
    return True


@inlined
def _is_good(table: Bits, search: Search, label: int, depth: int) -> bool:
    """A closed test is good unless its extent can take in one more object and still give a test."""
    test, others = search.path[depth, TEST], search.covers[depth + 1]
    for w in range(len(others)):
        others[w] = table.members[label, w] & ~search.covers[depth, w]
    while first(others) != NONE:
        other = first(others)
        search.counts[STEPS_LEFT] -= 8 * (len(test) + len(others))
        negative = counterexample(table, label, test, table.rows[other])
        if negative == NONE:
            return False
        # It rules out every object that has none of the test's values that it lacks.
        for w in range(other >> 6, len(others)):
            spared = ZERO
            for v in range(len(test)):
                lacked = test[v] & ~table.rows[negative, v]
                while lacked:
                    spared |= table.columns[64 * v + lowest(lacked), w]
                    lacked &= lacked - ONE
            others[w] &= spared
    return True
