"""ALCOVE: exemplars, with attention and association weights that are learned from error."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import compiled_methods, inlined, kernel
from workbench.models.memory import Learner, Rival, Vector, distance, gap, normalize, remember, softmax
from workbench.models.protocol import Task

SATURATED = 1e100  # high rates make learning diverge; weights stop here, long after every answer is 0 or 1


class AlcoveModel(Rival):
    """Exemplars with learned attention and association weights (Kruschke, 1992)."""

    free: ClassVar[tuple[str, ...]] = ("c", "phi", "attention_rate", "weight_rate")
    scales_responses: ClassVar[bool] = True
    deterministic: ClassVar[bool] = True

    c: float = Field(
        5.8219, ge=1e-9, le=1e6, examples=[0.5, 20], description="the specificity of a hidden node"
    )
    phi: float = Field(1.9539, ge=0, le=1e3, examples=[0.5, 10], description="the decisiveness of a choice")
    attention_rate: float = Field(
        0.9856, ge=0, le=10, examples=[0.001, 2], description="how fast attention is learned"
    )
    weight_rate: float = Field(
        0.0754, ge=0, le=2, examples=[0.005, 0.5], description="how fast associations are learned"
    )
    metric: int = Field(
        1, ge=1, le=2, examples=[1, 2], description="1 for city-block distance, 2 for Euclidean"
    )
    background: float = Field(
        0,
        ge=0,
        le=1e3,
        examples=[0.001, 1],
        description="above 0: the noise that replaces phi in the variant of Nosofsky et al. (1994)",
    )

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Covering]:
        return (Covering(self, task) for _ in seeds)


class Covering(Learner):
    """Has a hidden node at each of its training stimuli from the first trial on."""

    def __init__(self, model: AlcoveModel, task: Task) -> None:
        super().__init__(None)
        self._model, self._task = model, task

    def foresee(self, lessons: Instances) -> None:
        model, most = self._model, len(lessons.nominal)
        features, categories = len(self._task.features), len(self._task.categories)
        self.memory = Network(
            float(model.c),
            float(model.phi),
            float(model.attention_rate),
            float(model.weight_rate),
            float(model.background),
            model.metric,
            np.zeros(1, np.intp),
            np.empty((most, len(self._task.sizes) - 1), np.int32),
            np.empty((most, self._task.numbers)),
            np.full(features, 1 / features),
            np.zeros((most, categories)),
            np.empty(most),
            np.empty(categories),
            np.empty(features),
        )
        _place_nodes(self.memory, lessons)


@compiled_methods
class Network(NamedTuple):
    c: float
    phi: float
    attention_rate: float
    weight_rate: float
    background: float
    metric: int
    size: NDArray[np.intp]  # (1,) hidden nodes
    nominal: NDArray[np.int32]  # (capacity, nominal features) where they are
    numeric: Vector  # (capacity, numeric features)
    attention: Vector  # (features,)
    weights: Vector  # (capacity, categories)
    hidden: Vector  # (capacity,) activations
    outputs: Vector  # (categories,)
    shifts: Vector  # (features,) of attention

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        _activate(self, queries, t)
        if self.background == 0:
            softmax(self.outputs, self.phi, p)
        else:
            for k in range(len(p)):
                p[k] = self.outputs[k] + self.background
            normalize(p)
        return math.nan

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        label = lessons.nominal[t, -1]
        if label == MISSING:
            return
        if not primed:
            _activate(self, lessons, t)
        errors, wrong = self.outputs, -1.0 if self.background == 0 else 0.0
        for k in range(len(errors)):  # a humble teacher lets an output overshoot
            output = self.outputs[k]
            errors[k] = (max(1.0, output) if k == label else min(wrong, output)) - output
        for feature in range(len(self.shifts)):
            self.shifts[feature] = 0
        for j in range(self.size[0]):
            blame = 0.0
            for k in range(len(errors)):
                blame += errors[k] * self.weights[j, k]
                weight = self.weights[j, k] + self.weight_rate * errors[k] * self.hidden[j]
                self.weights[j, k] = min(max(weight, -SATURATED), SATURATED)
            blame *= self.attention_rate * self.c * self.hidden[j]
            for feature in range(len(self.shifts)):
                self.shifts[feature] -= blame * gap(self, j, lessons, t, feature)
        _shift_attention(self)


@kernel
def _place_nodes(network: Network, lessons: Instances) -> None:
    for t in range(len(lessons.nominal)):
        remember(network, lessons, t)


@inlined
def _activate(network: Network, shown: Instances, t: int) -> None:
    outputs = network.outputs
    for k in range(len(outputs)):
        outputs[k] = 0
    for j in range(network.size[0]):
        network.hidden[j] = math.exp(
            -network.c * distance(network, j, shown, t, network.attention, network.metric)
        )
        for k in range(len(outputs)):
            outputs[k] += network.weights[j, k] * network.hidden[j]
    if network.background > 0:
        for k in range(len(outputs)):
            outputs[k] = max(outputs[k], 0.0)


@inlined
def _shift_attention(network: Network) -> None:
    """Only the variant with background noise holds the total at 1."""
    attention, limited, mean = network.attention, network.background > 0, 0.0
    if limited:
        for feature in range(len(attention)):
            mean += network.shifts[feature] / len(attention)
    for feature in range(len(attention)):
        attention[feature] = min(max(attention[feature] + (network.shifts[feature] - mean), 0.0), SATURATED)
    if limited:
        normalize(attention)
