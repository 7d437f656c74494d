"""What the operators and the search ask of a concept's statistics."""

from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

MISSING = -1


class Instances(NamedTuple):
    nominal: NDArray[np.int32]  # (instances, attributes): the number of each value, or MISSING

    def part(self, rows: slice) -> Instances:
        return Instances(self.nominal[rows])


class Statistics(Protocol):
    """A NamedTuple of arrays with a row for each concept, under `jit.compiled_methods`.

    `c` is a concept's row, `n` its count, and x the instance last presented.
    """

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        """Make an instance x. True if that changes the cost of concepts that x does not join."""

    def anticipate(self, c: int) -> None:
        """A hint that a concept is about to be read."""

    def clear(self, c: int) -> None: ...

    def add(self, c: int, n: int) -> None:
        """Add x to a concept."""

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        """Add the `m` instances of `other` to a concept."""

    def matches(self, c: int, n: int) -> bool:
        """Whether every instance of a leaf is the same as x."""

    def cost(self, c: int, n: int) -> float:
        """H(C): lower is more predictable."""

    def cost_with(self, c: int, n: int) -> float:
        """H(C + x)."""

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        """H(C + other + x)."""

    def log_likelihood(self, c: int, n: int) -> float:
        """log p(x | C)."""

    def mix(self, c: int, weight: float, attribute: int, p: NDArray[np.float64]) -> None:
        """Add `weight` times the concept's distribution of a nominal attribute to `p`."""

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        """The same statistics, with room for so many concepts, and for the instances to come."""


def grown[A: np.generic](rows: NDArray[A], used: int, capacity: int) -> NDArray[A]:
    """More rows, left unwritten so that they take no memory until a concept needs them."""
    if capacity <= len(rows):
        return rows
    more = np.empty((capacity, *rows.shape[1:]), rows.dtype)
    more[:used] = rows[:used]
    return more
