"""Anderson's rational model, in which each item joins its likeliest cluster for good."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.chance import draw
from workbench.cobweb.concepts import tied
from workbench.cobweb.parameters import Alpha
from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import compiled_methods, inlined
from workbench.models.memory import Learner, NominalRival, Vector, normalize, starts
from workbench.models.protocol import Task


class RationalModel(NominalRival):
    """A flat set of clusters, in which the label is one more feature (Anderson, 1991)."""

    has_familiarity: ClassVar[bool] = True
    has_typicality: ClassVar[bool] = True
    infers_features: ClassVar[bool] = True
    free: ClassVar[tuple[str, ...]] = ("coupling", "alpha", "label_alpha")

    coupling: float = Field(
        0.3,
        ge=1e-6,
        le=1 - 1e-6,
        examples=[0.05, 0.95],
        description="the prior chance that two items share a cluster",
    )
    alpha: Alpha = Field(1, description="smoothing: the count that every value of a feature starts with")
    label_alpha: Alpha = Field(1, description="the same for the label")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        columns = starts(task.sizes)
        alphas = np.array([self.alpha] * (len(task.sizes) - 1) + [self.label_alpha], float)
        for seed in seeds:
            empty = Clusters(
                float(self.coupling),
                alphas,
                columns,
                np.array([seed, 0], np.uint64),
                np.zeros(1, np.intp),
                np.zeros(0, np.int32),
                np.zeros((0, columns[-1]), np.int32),
                np.zeros((0, len(alphas)), np.int32),
                np.zeros(0),
            )
            yield Learner(empty, "members", "counts", "totals", "scores")


@compiled_methods
class Clusters(NamedTuple):
    """The row after the last cluster is empty, and stands for a new one."""

    coupling: float
    alphas: Vector  # (attributes,)
    starts: NDArray[np.intp]
    clock: NDArray[np.uint64]  # the seed, and the items so far
    size: NDArray[np.intp]  # (1,) clusters
    members: NDArray[np.int32]  # (capacity,)
    counts: NDArray[np.int32]  # (capacity, values)
    totals: NDArray[np.int32]  # (capacity, attributes) members with any value
    scores: Vector  # (capacity,) logs, for the stimulus at hand

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        highest, total = _score(self, queries, t), 0.0
        for value in range(len(p)):
            p[value] = 0
        for j in range(self.size[0] + 1):
            weight = math.exp(self.scores[j] - highest)
            total += weight
            for value in range(len(p)):
                p[value] += weight * _chance(self, j, attribute, value)
        normalize(p)
        return highest + math.log(total)

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        highest, key = _score(self, lessons, t), draw(self.clock[0], self.clock[1])
        best = -1
        for j in range(self.size[0] + 1):
            if tied(highest, self.scores[j]) and (
                best < 0 or draw(key, np.uint64(j)) > draw(key, np.uint64(best))
            ):
                best = j
        self.size[0] = max(self.size[0], best + 1)
        self.clock[1] += np.uint64(1)
        self.members[best] += 1
        for a in range(len(self.alphas)):
            if lessons.nominal[t, a] != MISSING:
                self.counts[best, self.starts[a] + lessons.nominal[t, a]] += 1
                self.totals[best, a] += 1


@inlined
def _chance(clusters: Clusters, j: int, a: int, value: int) -> float:
    alpha, start = clusters.alphas[a], clusters.starts[a]
    values = clusters.starts[a + 1] - start
    return float((clusters.counts[j, start + value] + alpha) / (clusters.totals[j, a] + values * alpha))


@inlined
def _score(clusters: Clusters, shown: Instances, t: int) -> float:
    """Fill in the log of each cluster's prior times likelihood, and return the highest."""
    c, highest = clusters.coupling, -math.inf
    for j in range(clusters.size[0] + 1):
        prior = c * clusters.members[j] if j < clusters.size[0] else 1 - c
        log, product = 0.0, prior / (1 - c + c * clusters.clock[1])
        for a in range(len(clusters.alphas)):
            if shown.nominal[t, a] != MISSING:
                product *= _chance(clusters, j, a, shown.nominal[t, a])
            if product < 1e-200:  # a log is slow, so take one only before the product can underflow
                log, product = log + math.log(product), 1.0
        clusters.scores[j] = log + math.log(product)
        highest = max(highest, clusters.scores[j])
    return highest
