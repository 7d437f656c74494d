"""What the operators and the search ask of a concept's statistics."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

MISSING = -1
MOST_NUMBERS = 2 * 10**8  # instances times numeric attributes, in one tree
LARGEST = 1e75  # of a numeric value, so that no square overflows

type Arrays = Mapping[str, NDArray[Any]]


class Instances(NamedTuple):
    nominal: NDArray[np.int32]  # (instances, attributes): the number of each value, or MISSING
    numeric: NDArray[np.float64] = np.empty((0, 0))  # (instances, attributes): NaN where missing

    @classmethod
    def of_numbers(cls, numeric: NDArray[Any], labels: NDArray[Any] | None = None) -> Self:
        """Rows of numbers, with a label as their one nominal attribute or with none."""
        nominal = np.empty((len(numeric), 0)) if labels is None else labels[:, None]
        flat = numeric.reshape(len(numeric), math.prod(numeric.shape[1:]))
        return cls(nominal.astype(np.int32), np.require(flat, np.float64, ["C", "W"]))

    def part(self, rows: slice) -> Instances:
        return Instances(self.nominal[rows], self.numeric[rows])


class Statistics(Protocol):
    """A NamedTuple of arrays with a row for each concept, under `jit.compiled_methods`.

    `c` is a concept's row, `n` its count, and x the instance last presented.
    """

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        """Make an instance x. True if that changes the cost of concepts that x does not join."""

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        """Score the children of `parent`, with x in it if `joined`. True if that changes their costs."""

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

    def log_likelihood(self, c: int, n: int, parent: int, m: int) -> float:
        """log p(x | C). The root stands for its own parent."""

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        """Add `weight` times the concept's distribution of an attribute, or its mean, to `p`.

        Returns the weight, or 0 if the concept has nothing to say.
        """

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        """The same statistics, with room for so many concepts, and for the instances to come."""

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        """What a file has to hold of the first concepts."""

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        """The inverse of `stored`, for concepts of these sizes. ValueError if the arrays don't fit."""


def checked(arrays: Arrays, name: str, like: NDArray[Any], rows: int | None = None) -> NDArray[Any]:
    """An array from a file, with the type and the shape of `like`: kernels check no index."""
    array = arrays[name]
    shape = (len(like) if rows is None else rows, *like.shape[1:])
    if array.shape != shape or (array.dtype.kind == "f" and not np.isfinite(array).all()):
        raise ValueError(f"the array '{name}' does not fit")
    return np.ascontiguousarray(array.astype(like.dtype, casting="safe"))


def grown[A: np.generic](rows: NDArray[A], used: int, capacity: int) -> NDArray[A]:
    """More rows, left unwritten so that they take no memory until a concept needs them."""
    if capacity <= len(rows):
        return rows
    more = np.empty((capacity, *rows.shape[1:]), rows.dtype)
    more[:used] = rows[:used]
    return more
