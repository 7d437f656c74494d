"""What the rival models share: the loop over trials, room to grow, and distances between stimuli."""

from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING, MOST_NUMBERS, Instances
from workbench.errors import InputError
from workbench.jit import inlined, kernel
from workbench.models.protocol import Answers, Model, Task, Trials

MOST_LESSONS = 100_000  # a trial can take time in proportion to those before it

type Vector = NDArray[np.float64]


class Rival(Model):
    """A classic model of stimuli with features."""

    impartial: ClassVar[bool] = True

    def check(self, task: Task, lessons: int) -> None:
        if task.image:
            raise InputError("it takes stimuli with features, not images")
        most = min(MOST_LESSONS, MOST_NUMBERS // max(1, sum(task.sizes) + task.numbers))
        if lessons > most:
            raise InputError(f"its limit is {most:,} lessons with these stimuli")


class NominalRival(Rival):
    """One that has no rule for numbers."""

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        if task.numeric:
            raise InputError(f"it takes nominal features only, and '{task.numeric[0]}' is numeric")


class Memory(Protocol):
    """A NamedTuple of parameters and arrays, under `jit.compiled_methods`."""

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        """Write the distribution of an attribute into `p`, and return the familiarity or NaN."""

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        """Learn a lesson. `primed`: it has just been predicted, and what that computed still holds."""


@kernel
def _run(
    memory: Memory, queries: Instances, lessons: Instances, attribute: int, p: Vector, familiarity: Vector
) -> None:
    for t in range(max(len(p), len(lessons.nominal))):
        if t < len(p):
            familiarity[t] = memory.predict(queries, t, attribute, p[t])
        if t < len(lessons.nominal):
            memory.study(lessons, t, t < len(p))


class Learner:
    """A participant with a memory. The arrays named `growing` always have a spare row of zeros."""

    def __init__(self, memory: Any, *growing: str) -> None:
        self.memory, self._growing = memory, growing

    def run(self, trials: Trials) -> Answers:
        for name in self._growing:
            rows, needed = getattr(self.memory, name), self.memory.size[0] + len(trials.lessons.nominal) + 1
            if len(rows) < needed:
                more = np.zeros((max(needed, 2 * len(rows)), *rows.shape[1:]), rows.dtype)
                more[: len(rows)] = rows
                self.memory = self.memory._replace(**{name: more})
        asked = len(trials.queries.nominal)
        answers = Answers(np.empty((asked, trials.values)), np.empty(asked))
        _run(self.memory, trials.queries, trials.lessons, trials.attribute, *answers)
        return answers


def starts(sizes: list[int]) -> NDArray[np.intp]:
    """With a column for each value of each attribute: where each attribute's columns start, and the end."""
    return np.cumsum([0, *sizes])


@inlined
def gap(stored: Any, row: int, shown: Instances, t: int, feature: int) -> float:
    """How far apart two stimuli are on a feature, in the order of `Task.features`; 0 if either lacks it."""
    nominal = shown.nominal.shape[1] - 1
    if feature < nominal:
        known, value = stored.nominal[row, feature], shown.nominal[t, feature]
        return 1.0 if (known != value) & (known != MISSING) & (value != MISSING) else 0.0
    difference: float = abs(stored.numeric[row, feature - nominal] - shown.numeric[t, feature - nominal])
    return 0.0 if np.isnan(difference) else difference


@inlined
def distance(stored: Any, row: int, shown: Instances, t: int, weights: Vector, metric: int) -> float:
    """Weighted, and city-block or Euclidean."""
    total = 0.0
    for feature in range(len(weights)):
        apart = gap(stored, row, shown, t, feature)
        total += weights[feature] * (apart if metric == 1 else apart * apart)
    return total if metric == 1 else float(np.sqrt(total))


@inlined
def _same(stored: Any, row: int, shown: Instances, t: int) -> bool:
    for a in range(shown.nominal.shape[1] - 1):
        if stored.nominal[row, a] != shown.nominal[t, a]:
            return False
    for a in range(stored.numeric.shape[1]):
        known, value = stored.numeric[row, a], shown.numeric[t, a]
        if known != value and not (np.isnan(known) and np.isnan(value)):
            return False
    return True


@inlined
def remember(stored: Any, shown: Instances, t: int) -> int:
    """The row of a stimulus, which is stored if it is new."""
    size: int = stored.size[0]
    for row in range(size):
        if _same(stored, row, shown, t):
            return row
    for a in range(stored.nominal.shape[1]):
        stored.nominal[size, a] = shown.nominal[t, a]
    for a in range(stored.numeric.shape[1]):
        stored.numeric[size, a] = shown.numeric[t, a]
    stored.size[0] += 1
    return size


@inlined
def normalize(p: Vector) -> None:
    total = 0.0
    for k in range(len(p)):
        total += p[k]
    for k in range(len(p)):
        p[k] /= total


@inlined
def softmax(outputs: Vector, decisiveness: float, p: Vector) -> None:
    highest = -np.inf
    for k in range(len(p)):
        highest = max(highest, outputs[k])
    for k in range(len(p)):
        p[k] = np.exp(decisiveness * (outputs[k] - highest))
    normalize(p)
