"""The easy way to write a model: plain Python, one trial at a time, with names in place of codes."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.cobweb.statistics import MISSING, Instances
from workbench.errors import InputError, unknown
from workbench.models.protocol import Answers, Model, Task, Trials

type Stimulus = dict[str, str | float]  # the features that are shown


class TrialModel(Model):
    """A model in plain Python. Its fields are its parameters; all that one participant learns is in `memory`."""

    @abstractmethod
    def start(self, task: Task, rng: np.random.Generator) -> Any:
        """A new participant's memory. Keep `rng` in it if the model needs chance."""

    @abstractmethod
    def predict(self, memory: Any, stimulus: Stimulus) -> Mapping[str, float]:
        """Each category's strength. They are normalized; one that is left out has none."""

    @abstractmethod
    def learn(self, memory: Any, stimulus: Stimulus, category: str | None) -> None:
        """Change the memory. `category` is None on a trial without feedback."""

    def familiarity(self, memory: Any, stimulus: Stimulus) -> float:
        """Define it, and set `has_familiarity`, for a model of recognition."""
        return math.nan

    def check(self, task: Task, lessons: int) -> None:
        if task.image:
            raise InputError("it takes stimuli with features, not images")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Stepper]:
        return (Stepper(self, task, self.start(task, np.random.default_rng(seed))) for seed in seeds)


class Stepper:
    def __init__(self, model: TrialModel, task: Task, memory: Any) -> None:
        self._model, self._task, self.memory = model, task, memory

    def run(self, trials: Trials) -> Answers:
        model, memory = self._model, self.memory
        queries, lessons = self._named(trials.queries), self._named(trials.lessons)
        answers = Answers(np.empty((len(queries), trials.values)), np.empty(len(queries)))
        for t in range(max(len(queries), len(lessons))):
            if queries:
                answers.p[t] = self._in_order(model.predict(memory, queries[t]))
                answers.familiarity[t] = model.familiarity(memory, queries[t])
            if lessons:
                category = lessons[t].pop("category", None)
                model.learn(memory, lessons[t], category)
        return answers

    def _named(self, shown: Instances) -> list[dict[str, Any]]:
        stimuli: list[dict[str, Any]] = [{} for _ in shown.nominal]
        for (name, values), codes in zip(
            self._task.attributes.items(), shown.nominal.T.tolist(), strict=True
        ):
            for stimulus, code in zip(stimuli, codes, strict=True):
                if code != MISSING:
                    stimulus[name] = values[code]
        for name, numbers in zip(self._task.numeric, shown.numeric.T.tolist(), strict=True):
            for stimulus, number in zip(stimuli, numbers, strict=True):
                if not math.isnan(number):
                    stimulus[name] = number
        return stimuli

    def _in_order(self, strengths: Mapping[str, float]) -> list[float]:
        name, categories = type(self._model).__name__, self._task.categories
        if not isinstance(strengths, Mapping):
            raise InputError(f"{name}.predict must return a dict from categories to strengths")
        for category in strengths.keys() - set(categories):
            raise InputError(f"{name}.predict: {unknown('category', category, categories)}")
        return [strengths.get(category, 0) for category in categories]
