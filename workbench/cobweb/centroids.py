"""Numeric attributes that are never missing and share one variance, so that a concept is a point.

This gives the scores of `Gaussians` under its SHARED rule, in half the memory and a fraction of the time.
In many dimensions the mean of a broad concept is nearer to a query than any of its members is, so broad
concepts crowd out specific ones. `specificity` counts a share of a concept's own scatter as distance.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import Arrays, Instances, checked, grown
from workbench.jit import compiled_methods, inlined, vectorized

type Vector = NDArray[np.float64]


@vectorized
def _distance(a: Vector, b: Vector) -> float:
    """Squared."""
    total = 0.0
    for d in range(len(a)):
        total += (a[d] - b[d]) ** 2
    return total


@inlined
def _gain(a: Vector, n: int, b: Vector, m: int) -> float:
    """The scatter that pooling two groups adds to their own."""
    return float(n) * m / (n + m) * _distance(a, b)


@vectorized
def _shift(mean: Vector, toward: Vector, share: float) -> None:
    for d in range(len(mean)):
        mean[d] += share * (toward[d] - mean[d])


@compiled_methods
class Centroids(NamedTuple):
    variance: float
    specificity: float  # 0: the distance to the mean; 1: the average distance to the members
    rows: NDArray[np.uint32]  # (1,) in use
    x: Vector
    means: NDArray[np.float64]  # (capacity, attributes)
    scatters: NDArray[np.float64]  # (capacity,) squared distances from the mean, summed

    @classmethod
    def empty(cls, attributes: int, variance: float, specificity: float = 0) -> Self:
        return cls(
            float(variance),
            float(specificity),
            np.ones(1, np.uint32),
            np.zeros(attributes),
            np.zeros((1, attributes)),
            np.zeros(1),
        )

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        means, scatters = (grown(array, old.rows[0], capacity) for array in (old.means, old.scatters))
        return cls(old.variance, old.specificity, old.rows.copy(), old.x.copy(), means, scatters)

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        return {"means": stats.means[:rows], "scatters": stats.scatters[:rows]}

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        means, scatters = (
            checked(arrays, name, getattr(empty, name), len(sizes)) for name in ("means", "scatters")
        )
        return cls(
            empty.variance, empty.specificity, np.array([len(sizes)], np.uint32), empty.x, means, scatters
        )

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        for d in range(len(self.x)):
            self.x[d] = instances.numeric[row, d]
        return False

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        return False

    def anticipate(self, c: int) -> None:
        pass

    def clear(self, c: int) -> None:
        self.rows[0], self.scatters[c] = max(self.rows[0], c + 1), 0
        for d in range(len(self.x)):
            self.means[c, d] = 0

    def add(self, c: int, n: int) -> None:
        self.scatters[c] += _gain(self.means[c], n, self.x, 1)
        _shift(self.means[c], self.x, 1 / (n + 1))

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        self.scatters[c] += self.scatters[other] + _gain(self.means[c], n, self.means[other], m)
        _shift(self.means[c], self.means[other], m / (n + m))

    def matches(self, c: int, n: int) -> bool:
        return bool(self.scatters[c] == 0 and _distance(self.means[c], self.x) == 0)

    def cost(self, c: int, n: int) -> float:
        return float(self.scatters[c] / (2 * self.variance * n))

    def cost_with(self, c: int, n: int) -> float:
        return float((self.scatters[c] + _gain(self.means[c], n, self.x, 1)) / (2 * self.variance * (n + 1)))

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        a, b, size = self.means[c], self.means[other], n + m + 1
        between = float(n) * m * _distance(a, b) + n * _distance(a, self.x) + m * _distance(b, self.x)
        return float((self.scatters[c] + self.scatters[other] + between / size) / (2 * self.variance * size))

    def log_likelihood(self, c: int, n: int, parent: int, m: int) -> float:
        constant = len(self.x) * math.log(2 * math.pi * self.variance)
        distance = _distance(self.means[c], self.x) + self.specificity * self.scatters[c] / n
        return float(-(constant + distance / self.variance) / 2)

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        p[0] += weight * self.means[c, attribute]
        return weight
