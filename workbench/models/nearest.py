"""The nearest stored instance: the baseline that any learner has to beat."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.cobweb.parameters import PooledParameters
from workbench.cobweb.pooled import Pooled
from workbench.cobweb.statistics import MISSING, Instances, grown
from workbench.errors import InputError
from workbench.jit import kernel, vectorized
from workbench.models.protocol import Answers, Seeing, Task, Trials


class NearestModel(Seeing):
    """One nearest neighbour. Distance is squared for numbers, and 1 for each nominal value that differs."""

    infers_features: ClassVar[bool] = True

    features: Literal["raw", "pooled"] = Field(
        "raw",
        description="pooled: compare images by the features that pooled_convolutional learns by default",
    )

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        if self.features == "pooled" and not task.image:
            raise InputError("pooled features need images as stimuli")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Memory]:
        return (PooledMemory(task, seed) if self.features == "pooled" else Memory(task) for seed in seeds)


@vectorized
def _squared(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    total = 0.0
    for d in range(len(a)):
        square = (a[d] - b[d]) ** 2
        total += 0.0 if np.isnan(square) else square
    return total


@kernel
def _distances(stored: Instances, query: Instances, out: NDArray[np.float64]) -> None:
    """Over the attributes that both instances have."""
    for row in range(len(out)):
        out[row] = _squared(stored.numeric[row], query.numeric[0])
        for a in range(stored.nominal.shape[1]):
            known, shown = stored.nominal[row, a], query.nominal[0, a]
            out[row] += known != shown and known != MISSING and shown != MISSING


class Memory:
    def __init__(self, task: Task) -> None:
        self._stored = Instances(np.empty((0, len(task.sizes)), np.int32), np.empty((0, task.numbers)))
        self._size = 0

    def run(self, trials: Trials) -> Answers:
        queries, lessons = trials.queries, trials.lessons
        p = np.zeros((len(queries.nominal), trials.values))
        for t in range(max(len(p), len(lessons.nominal))):
            if len(p):
                p[t] = self.answer(queries.part(slice(t, t + 1)), trials.attribute, trials.values)
            if len(lessons.nominal):
                self.learn(lessons.part(slice(t, t + 1)))
        return Answers.of(p)

    def answer(self, query: Instances, attribute: int, values: int) -> NDArray[np.float64]:
        """Equally near instances share the vote. Those that lack the attribute have none."""
        distances, known = np.empty(self._size), self._stored.nominal[: self._size, attribute]
        _distances(self._stored, query, distances)
        distances, known = distances[known != MISSING], known[known != MISSING]
        if not len(known):
            return np.ones(values) / values
        nearest = known[distances <= distances.min() * (1 + 1e-10)]
        return np.bincount(nearest, minlength=values) / len(nearest)

    def learn(self, lesson: Instances) -> None:
        if self._size == len(self._stored.nominal):
            nominal, numeric, capacity = *self._stored, 2 * self._size + 1
            self._stored = Instances(
                grown(nominal, self._size, capacity), grown(numeric, self._size, capacity)
            )
        self._stored.nominal[self._size], self._stored.numeric[self._size] = lesson
        self._size += 1


class PooledMemory(Memory):
    """Sees through a pooled Convolutional Cobweb that learns beside it."""

    def __init__(self, task: Task, seed: int) -> None:
        super().__init__(task._replace(image=()))
        self._task, self._pooled = task, Pooled(PooledParameters(), task.image, task.sizes[-1], seed)

    def answer(self, query: Instances, attribute: int, values: int) -> NDArray[np.float64]:
        return super().answer(self._encoded(query), attribute, values)

    def learn(self, lesson: Instances) -> None:
        pooled, image = self._pooled, self._task.images(lesson)
        filters, earlier = pooled.filters, list(pooled.images)
        pooled.run(image, lesson.nominal[:, -1], answer=False)
        if pooled.filters is filters:
            super().learn(self._encoded(lesson))
        else:
            features = pooled.encode(np.array([*earlier, *image]))
            self._stored, self._size = Instances.of_numbers(features, np.array(pooled.labels)), len(features)

    def _encoded(self, shown: Instances) -> Instances:
        return shown._replace(numeric=self._pooled.encode(self._task.images(shown)))
