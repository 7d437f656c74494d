"""SUSTAIN in supervised classification: a cluster is recruited whenever the model is surprised."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import compiled_methods, inlined
from workbench.models.memory import Learner, NominalRival, Vector, softmax, starts
from workbench.models.protocol import Task

AHEAD = 1 + 1e-12  # rounding must not take a tie from the oldest cluster


class SustainModel(NominalRival):
    """Clusters that are recruited by error and compete to answer (Love, Medin & Gureckis, 2004)."""

    needs_labels: ClassVar[bool] = True
    free: ClassVar[tuple[str, ...]] = ("r", "beta", "d", "eta")
    scales_responses: ClassVar[bool] = True
    deterministic: ClassVar[bool] = True

    r: float = Field(9.01245, ge=0, le=100, examples=[0.5, 20], description="attentional focus")
    beta: float = Field(1.252233, ge=0, le=100, examples=[0.2, 10], description="competition among clusters")
    d: float = Field(16.924073, ge=0, le=1e3, examples=[1, 30], description="the decisiveness of a choice")
    eta: float = Field(0.092327, ge=0, le=1, examples=[0.01, 0.5], description="the learning rate")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        columns, features, categories = starts(task.sizes[:-1]), len(task.features), len(task.categories)
        for _ in seeds:
            empty = Recruits(
                float(self.r),
                float(self.beta),
                float(self.d),
                float(self.eta),
                columns,
                np.zeros(1, np.intp),
                np.ones(features),
                np.empty(features),
                np.zeros(0, np.int32),
                np.zeros((0, columns[-1])),
                np.zeros((0, categories)),
                np.zeros(0),
                np.zeros(1, np.intp),
                np.zeros(1),
                np.zeros(categories),
            )
            yield Learner(empty, "labels", "positions", "weights", "activations")


@compiled_methods
class Recruits(NamedTuple):
    r: float
    beta: float
    d: float
    eta: float
    starts: NDArray[np.intp]
    size: NDArray[np.intp]  # (1,) clusters
    tunings: Vector  # (features,) lambda
    attention: Vector  # (features,) each one's share of an activation
    labels: NDArray[np.int32]  # (capacity,) of the items that the clusters were recruited for
    positions: Vector  # (capacity, values)
    weights: Vector  # (capacity, categories)
    activations: Vector  # (capacity,) H
    winner: NDArray[np.intp]  # (1,)
    signal: Vector  # (1,) G: what competition leaves of the winner's activation
    outputs: Vector  # (categories,)

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        _compete(self, queries, t)
        softmax(self.outputs, self.d, p)
        return math.nan

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        if not primed:
            _compete(self, lessons, t)
        label, j, signal = lessons.nominal[t, -1], self.winner[0], self.signal[0]
        surprised = self.size[0] == 0
        for k in range(len(self.outputs)):
            surprised |= k != label and self.outputs[k] >= self.outputs[label]
        if surprised:
            j = _sitting_on(self, lessons, t)
            if j == self.size[0]:
                _recruit(self, lessons, t)
                signal = _inhibited(self, j)
            elif j != self.winner[0]:
                signal = 0.0
        for k in range(len(self.outputs)):  # the error is that of the answer given, before any recruitment
            output = self.outputs[k]
            target = max(1.0, output) if k == label else min(0.0, output)
            self.weights[j, k] += self.eta * (target - output) * signal
        for a in range(len(self.tunings)):
            value = lessons.nominal[t, a]
            if value == MISSING:
                continue
            scaled = self.tunings[a] * _apart(self, j, a, value)
            self.tunings[a] += self.eta * math.exp(-scaled) * (1 - scaled)
            for column in range(self.starts[a], self.starts[a + 1]):
                shown = 1.0 if column == self.starts[a] + value else 0.0
                self.positions[j, column] += self.eta * (shown - self.positions[j, column])


@inlined
def _apart(clusters: Recruits, j: int, a: int, value: int) -> float:
    """mu. A position sums to 1 on each feature, so half its absolute differences come to this."""
    return float(1 - clusters.positions[j, clusters.starts[a] + value])


@inlined
def _attend(clusters: Recruits, shown: Instances, t: int) -> None:
    """Share attention among the features that are shown."""
    attention, sharpest, total = clusters.attention, 0.0, 0.0
    for a in range(len(attention)):
        if shown.nominal[t, a] != MISSING:
            sharpest = max(sharpest, clusters.tunings[a])
    for a in range(len(attention)):
        attention[a] = (
            (clusters.tunings[a] / sharpest) ** clusters.r if shown.nominal[t, a] != MISSING else 0.0
        )
        total += attention[a]
    for a in range(len(attention) if total > 0 else 0):
        attention[a] /= total


@inlined
def _compete(clusters: Recruits, shown: Instances, t: int) -> None:
    _attend(clusters, shown, t)
    winner = 0
    for j in range(clusters.size[0]):
        activation = 0.0
        for a in range(len(clusters.tunings)):
            if shown.nominal[t, a] != MISSING:
                apart = _apart(clusters, j, a, shown.nominal[t, a])
                activation += clusters.attention[a] * math.exp(-clusters.tunings[a] * apart)
        clusters.activations[j] = activation
        if activation > clusters.activations[winner] * AHEAD:
            winner = j
    clusters.winner[0], clusters.signal[0] = winner, _inhibited(clusters, winner)
    for k in range(len(clusters.outputs)):
        clusters.outputs[k] = clusters.weights[winner, k] * clusters.signal[0]


@inlined
def _inhibited(clusters: Recruits, winner: int) -> float:
    highest, total = clusters.activations[winner], 0.0
    if highest == 0:
        return 0.0
    for j in range(clusters.size[0]):
        total += (clusters.activations[j] / highest) ** clusters.beta
    return float(highest / total)


@inlined
def _sitting_on(clusters: Recruits, lessons: Instances, t: int) -> int:
    """The cluster that is exactly on the item and has its label, or else the first free row."""
    for j in range(clusters.size[0]):
        exact = clusters.labels[j] == lessons.nominal[t, -1]
        for a in range(len(clusters.tunings)):
            value = lessons.nominal[t, a]
            exact &= value == MISSING or _apart(clusters, j, a, value) == 0
        if exact:
            return j
    return int(clusters.size[0])


@inlined
def _recruit(clusters: Recruits, lessons: Instances, t: int) -> None:
    """On a feature that is not shown, the new cluster is as near to one value as to another."""
    j = clusters.size[0]
    clusters.size[0] += 1
    clusters.labels[j], clusters.activations[j] = lessons.nominal[t, -1], 1.0
    for a in range(len(clusters.tunings)):
        start, stop = clusters.starts[a], clusters.starts[a + 1]
        if lessons.nominal[t, a] != MISSING:
            clusters.positions[j, start + lessons.nominal[t, a]] = 1
            continue
        for column in range(start, stop):
            clusters.positions[j, column] = 1 / (stop - start)
