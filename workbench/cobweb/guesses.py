"""Nominal attributes under Fisher's (1987) score: the expected number of values guessed correctly.

The cost is minus the sum of (n(C,a,v) / n(C))^2 over all attributes and values. Nothing is smoothed, so
there is no useful likelihood, and a tree with `Guesses` predicts greedily. `SmoothedGuesses` learns by the
same cost, but keeps the theory's smoothed counts for prediction.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.concepts import NONE
from workbench.cobweb.counts import Counts
from workbench.cobweb.statistics import MISSING, Arrays, Instances, checked, grown
from workbench.jit import compiled_methods, inlined

STATE = np.dtype([("rows", np.uint32), ("shown", np.uint32)])
ATTRIBUTE = np.dtype([("start", np.uint32), ("stop", np.uint32)])  # its columns


@compiled_methods
class Guesses(NamedTuple):
    state: NDArray[Any]  # (1,) STATE
    attributes: NDArray[Any]  # (attributes,) ATTRIBUTE
    shown_columns: NDArray[np.uint32]  # (attributes,) those of x's values
    counts: NDArray[np.int32]  # (capacity, columns) n(C,a,v)
    squares: NDArray[np.int64]  # (capacity,) the sum of the squared counts

    @classmethod
    def empty(cls, sizes: Sequence[int]) -> Self:
        """`sizes`: how many values each attribute can take."""
        attributes = np.zeros(len(sizes), ATTRIBUTE)
        attributes["stop"] = np.cumsum(sizes)
        attributes["start"] = attributes["stop"] - np.array(sizes, np.uint32)
        rows = np.zeros((1, sum(sizes)), np.int32), np.zeros(1, np.int64)
        return cls(np.array([(1, 0)], STATE), attributes, np.zeros(len(sizes), np.uint32), *rows)

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        used = old.state["rows"][0]
        rows = grown(old.counts, used, capacity), grown(old.squares, used, capacity)
        return cls(old.state.copy(), old.attributes, old.shown_columns.copy(), *rows)

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        return {"counts": stats.counts[:rows]}

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        counts = checked(arrays, "counts", empty.counts, len(sizes))
        squares = np.einsum("ij,ij->i", counts, counts, dtype=np.int64)
        return empty._replace(state=np.array([(len(sizes), 0)], STATE), counts=counts, squares=squares)

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        shown = 0
        for a in range(len(self.attributes)):
            if instances.nominal[row, a] != MISSING:
                self.shown_columns[shown] = self.attributes[a]["start"] + instances.nominal[row, a]
                shown += 1
        self.state[0]["shown"] = shown
        return False

    def overlap(self, c: int) -> int:
        """The sum of the concept's counts of x's values."""
        total = 0
        for j in range(self.state[0]["shown"]):
            total += self.counts[c, self.shown_columns[j]]
        return total

    def squares_pooled(self, c: int, other: int) -> int:
        product = 0
        for column in range(self.counts.shape[1]):
            product += int(self.counts[c, column]) * int(self.counts[other, column])
        return int(self.squares[c] + 2 * product + self.squares[other])

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        return False

    def anticipate(self, c: int) -> None:
        pass

    def clear(self, c: int) -> None:
        self.state[0]["rows"], self.squares[c] = max(self.state[0]["rows"], c + 1), 0
        for column in range(self.counts.shape[1]):
            self.counts[c, column] = 0

    def add(self, c: int, n: int) -> None:
        self.squares[c] += 2 * self.overlap(c) + self.state[0]["shown"]
        for j in range(self.state[0]["shown"]):
            self.counts[c, self.shown_columns[j]] += 1

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        self.squares[c] = self.squares_pooled(c, other)
        for column in range(self.counts.shape[1]):
            self.counts[c, column] += self.counts[other, column]

    def matches(self, c: int, n: int) -> bool:
        full = int(self.state[0]["shown"]) * int(n)
        return bool(self.overlap(c) == full and self.squares[c] == full * int(n))

    def cost(self, c: int, n: int) -> float:
        return float(-self.squares[c] / float(n) ** 2)

    def cost_with(self, c: int, n: int) -> float:
        return float(-(self.squares[c] + 2 * self.overlap(c) + self.state[0]["shown"]) / (n + 1.0) ** 2)

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        added = 2 * (self.overlap(c) + self.overlap(other)) + self.state[0]["shown"]
        return float(-(self.squares_pooled(c, other) + added) / (n + m + 1.0) ** 2)

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        asked = self.attributes[attribute]
        counts, known = self.counts[c][asked["start"] : asked["stop"]], 0
        for count in counts:
            known += count
        for value in range(len(counts) if known else 0):
            p[value] += weight * counts[value] / known
        return weight if known else 0.0


@compiled_methods
class SmoothedGuesses(Counts):
    def cost(self, c: int, n: int) -> float:
        return -_squares(self, c, NONE, False) / float(n) ** 2

    def cost_with(self, c: int, n: int) -> float:
        return -_squares(self, c, NONE, True) / (n + 1.0) ** 2

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        return -_squares(self, c, other, True) / (n + m + 1.0) ** 2


@inlined
def _squares(stats: Counts, c: int, other: int, joined: bool) -> float:
    """The sum of the squared counts of C + other, and of x too if `joined`."""
    if stats.sizes[0]["groups"] == 0:
        return 0.0
    total, last = 0.0, stats.groups[stats.sizes[0]["groups"] - 1]
    for column in stats.seen_columns[: last["last_seen"]]:
        total += float(stats.counts[c, column] + stats.counts[other, column]) ** 2
    for column in stats.shown_columns[: last["last_shown"] * joined]:
        total += 2 * float(stats.counts[c, column] + stats.counts[other, column]) + 1
    return total
