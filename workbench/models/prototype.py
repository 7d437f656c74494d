"""The multiplicative prototype model."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.chance import draw
from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import compiled_methods, inlined
from workbench.models.memory import Learner, Vector, starts
from workbench.models.protocol import Task
from workbench.models.similarity import Similarity, SimilarityModel, choose


class PrototypeModel(SimilarityModel):
    """Similarity to each category's modal or mean stimulus, by the context model's rule."""

    scales_responses: ClassVar[bool] = True

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        rule, columns, categories = self.similarity(task), starts(task.sizes[:-1]), len(task.categories)
        for seed in seeds:
            yield Learner(
                Prototypes(
                    rule,
                    np.array([categories]),
                    np.full((categories, len(task.sizes) - 1), MISSING, np.int32),
                    np.full((categories, task.numbers), np.nan),
                    np.zeros((categories, categories + 1)),
                    columns,
                    np.zeros((categories + 1, columns[-1]), np.int64),
                    np.zeros((categories, task.numbers), np.int64),
                    draw(np.uint64(seed), np.arange(columns[-1], dtype=np.uint64)),
                )
            )


@compiled_methods
class Prototypes(NamedTuple):
    rule: Similarity
    size: NDArray[np.intp]  # (1,) categories
    nominal: NDArray[np.int32]  # (categories, nominal features) the modes
    numeric: Vector  # (categories, numeric features) the means
    strengths: Vector  # (categories, categories + 1) 1 on the diagonal, once a category has been seen
    starts: NDArray[np.intp]
    counts: NDArray[np.int64]  # (categories + 1, values) the last row is for all of them together
    measured: NDArray[np.int64]  # (categories, numeric features) how many numbers are in each mean
    luck: NDArray[np.uint64]  # (values,)

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        return choose(self, queries, t, p)

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        label = lessons.nominal[t, -1]
        if label == MISSING:
            return
        self.strengths[label, label] = 1
        for a in range(self.nominal.shape[1]):
            if lessons.nominal[t, a] != MISSING:
                column = self.starts[a] + lessons.nominal[t, a]
                self.counts[label, column] += 1
                self.counts[-1, column] += 1
                for category in range(len(self.nominal)):
                    self.nominal[category, a] = _mode(self, category, a)
        for a in range(self.numeric.shape[1]):
            value, mean = lessons.numeric[t, a], self.numeric[label, a]
            if not np.isnan(value):
                self.measured[label, a] += 1
                n = self.measured[label, a]
                self.numeric[label, a] = value if n == 1 else mean + (value - mean) / n


@inlined
def _mode(memory: Prototypes, category: int, a: int) -> int:
    """The commonest value. A tie goes to the one that is rarer in the other categories, and then to chance."""
    best, counts, start = MISSING, memory.counts, memory.starts[a]
    for value in range(memory.starts[a + 1] - start):
        new, old = start + value, start + best
        if counts[category, new] == 0:
            continue
        if best == MISSING or (counts[category, new], -counts[-1, new], memory.luck[new]) > (
            counts[category, old],
            -counts[-1, old],
            memory.luck[old],
        ):
            best = value
    return best
