"""One generation from the last. A genome is rows of genes: a generator's Gaussians, or a network's units."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from workbench.competitive.generator import GENES, MOST_GAUSSIANS
from workbench.competitive.network import Floats
from workbench.evolution.configuration import Search

type Dice = Callable[..., Floats]  # (purpose, *shape): numbers from 0 to 1, with a first axis of genomes


class Species(NamedTuple):
    low: Floats  # for each gene
    high: Floats
    wraps: list[int]  # the genes that are angles
    first_sizes: range  # rows, in the first generation
    sizes: range

    @classmethod
    def of_weights(cls, units: int, inputs: int) -> Species:
        fixed = range(units, units + 1)
        return cls(np.zeros(inputs), np.ones(inputs), [], fixed, fixed)

    def genes(self, luck: Floats) -> Floats:
        return self.low + (self.high - self.low) * luck

    def founders(self, dice: Dice) -> list[Floats]:
        sizes = self.first_sizes.start + (dice("sizes") * len(self.first_sizes)).astype(int)
        genes = self.genes(dice("genes", self.first_sizes[-1], len(self.low)))
        return [rows[:size] for rows, size in zip(genes, sizes, strict=True)]

    def next_generation(self, ranked: Sequence[Floats], search: Search, dice: Dice) -> list[Floats]:
        """`ranked`: the fittest first."""
        most, genes = self.sizes[-1], len(self.low)
        parents = (dice("parents", 2, search.tournament) * len(ranked)).astype(int).min(axis=2)
        crossed = (dice("crossover", 1) < search.crossover) & (dice("swaps", most) < 0.5)
        mutated, noise = (
            dice("mutations", most, genes) < search.mutation,
            np.zeros((len(ranked), most, genes)),
        )
        noise[mutated] = search.spread * ndtri(dice("noise", most, genes)[mutated].clip(min=2.0**-53))
        resized, lost = dice("resizing", 2) < search.resize, dice("loss")
        gained, children = self.genes(dice("gain", 1, genes)), list(ranked[: search.elite])
        for i in range(search.elite, len(ranked)):
            child, other = ranked[parents[i, 0]].copy(), ranked[parents[i, 1]]
            swapped = np.flatnonzero(crossed[i, : min(len(child), len(other))])
            child[swapped] = other[swapped]
            child += noise[i, : len(child)] * (self.high - self.low)
            child[:, self.wraps] %= self.high[self.wraps]
            child = child.clip(self.low, self.high)
            if resized[i, 0] and len(child) + 1 in self.sizes:
                child = np.concatenate([child, gained[i]])
            if resized[i, 1] and len(child) - 1 in self.sizes:
                child = np.delete(child, int(lost[i] * len(child)), axis=0)
            children.append(child)
        return children


GENERATORS = Species(
    np.array([low for low, _ in GENES.values()], float),
    np.array([high for _, high in GENES.values()], float),
    [list(GENES).index("angle")],
    range(4, 13),
    range(1, MOST_GAUSSIANS + 1),
)
