"""The context model, and on numeric features the generalized context model."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import compiled_methods
from workbench.models.memory import Learner, Vector, remember
from workbench.models.protocol import Task
from workbench.models.similarity import Similarity, SimilarityModel, choose


class ContextModel(SimilarityModel):
    """Summed similarity to every stored exemplar (Medin & Schaffer, 1978; Nosofsky, 1986)."""

    deterministic: ClassVar[bool] = True

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        rule = self.similarity(task)
        nominal, numeric = np.zeros((0, len(task.sizes) - 1), np.int32), np.zeros((0, task.numbers))
        strengths = np.zeros((0, len(task.categories) + 1))
        for _ in seeds:
            empty = Exemplars(rule, np.zeros(1, np.intp), nominal, numeric, strengths)
            yield Learner(empty, "nominal", "numeric", "strengths")


@compiled_methods
class Exemplars(NamedTuple):
    rule: Similarity
    size: NDArray[np.intp]  # (1,) distinct stimuli so far
    nominal: NDArray[np.int32]  # (capacity, nominal features)
    numeric: Vector  # (capacity, numeric features)
    strengths: Vector  # (capacity, categories + 1) presentations with each label, and with none

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        return choose(self, queries, t, p)

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        label = lessons.nominal[t, -1]
        self.strengths[remember(self, lessons, t), len(self.rule.biases) if label == MISSING else label] += 1
