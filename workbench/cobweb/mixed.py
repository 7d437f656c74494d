"""A concept with a nominal and a numeric block, either of which may have no attributes."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import Arrays, Instances
from workbench.jit import compiled_methods


@compiled_methods
class Mixed(NamedTuple):
    nominal: Any  # Counts or Guesses
    numeric: Any  # Gaussians or Centroids
    weight: float = 1.0  # of the nominal block's cost

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        nominal, numeric = (block.resized(block, capacity, learned, coming) for block in old[:2])
        return cls(nominal, numeric, old.weight)

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        return {**block.stored(block, rows) for block in stats[:2]}

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        nominal, numeric = (block.restored(block, arrays, sizes) for block in empty[:2])
        return cls(nominal, numeric, empty.weight)

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        return bool(
            self.nominal.present(instances, row, learning) | self.numeric.present(instances, row, learning)
        )

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        return bool(self.numeric.focus(parent, n, joined))

    def anticipate(self, c: int) -> None:
        self.nominal.anticipate(c)
        self.numeric.anticipate(c)

    def clear(self, c: int) -> None:
        self.nominal.clear(c)
        self.numeric.clear(c)

    def add(self, c: int, n: int) -> None:
        self.nominal.add(c, n)
        self.numeric.add(c, n)

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        self.nominal.absorb(c, n, other, m)
        self.numeric.absorb(c, n, other, m)

    def matches(self, c: int, n: int) -> bool:
        return bool(self.nominal.matches(c, n) and self.numeric.matches(c, n))

    def cost(self, c: int, n: int) -> float:
        return float(self.weight * self.nominal.cost(c, n) + self.numeric.cost(c, n))

    def cost_with(self, c: int, n: int) -> float:
        return float(self.weight * self.nominal.cost_with(c, n) + self.numeric.cost_with(c, n))

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        nominal = self.nominal.cost_merged(c, n, other, m)
        return float(self.weight * nominal + self.numeric.cost_merged(c, n, other, m))

    def log_likelihood(self, c: int, n: int, parent: int, m: int) -> float:
        nominal = self.nominal.log_likelihood(c, n, parent, m)
        return float(nominal + self.numeric.log_likelihood(c, n, parent, m))

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        if attribute < len(self.nominal.attributes):
            return float(self.nominal.mix(c, n, weight, attribute, p))
        return float(self.numeric.mix(c, n, weight, attribute - len(self.nominal.attributes), p))
