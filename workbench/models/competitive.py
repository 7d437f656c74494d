"""A participant who is a competitive network, perhaps biased before birth by a pattern generator."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, WithJsonSchema

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING, MOST_NUMBERS, Instances
from workbench.competitive.generator import Generator, gestate
from workbench.competitive.network import (
    MOST_UNITS,
    Floats,
    Indices,
    Learning,
    present,
    unit_length,
    winner,
    wins,
    with_bias,
)
from workbench.errors import InputError
from workbench.jit import kernel
from workbench.models.memory import starts
from workbench.models.protocol import Answers, Model, Task, Trials


class CompetitiveModel(Model, Learning):
    """Units compete for each stimulus and the winner learns, with no use of labels until it answers."""

    free: ClassVar[tuple[str, ...]] = ("rate", "units")
    impartial: ClassVar[bool] = True
    files: ClassVar[Mapping[str, Any]] = {"generator": Generator.from_json}

    units: int = Field(10, ge=1, le=MOST_UNITS, examples=[2, 40], description="how many compete")
    generator: Annotated[Generator | None, WithJsonSchema({"type": ["string", "object"]})] = Field(
        None, description="a champion's file from `workbench evolve`, for a prenatal phase; images only"
    )

    def check(self, task: Task, lessons: int) -> None:
        if self.generator and not task.image:
            raise InputError("a generator's patterns are pictures, so it needs images as stimuli")
        most = MOST_NUMBERS // (sum(task.sizes) + task.numbers)
        if max(lessons, self.units) > most:
            raise InputError(f"its limit is {most:,} lessons or units with these stimuli")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Network]:
        return (Network(self, task, seed) for seed in seeds)


class Network:
    """It answers with the labels of the lessons that the winning unit has won."""

    def __init__(self, model: CompetitiveModel, task: Task, seed: int) -> None:
        self._model, self._task, self._seed = model, task, seed
        self._starts = starts(task.sizes[:-1])
        self._labelled: list[tuple[Floats, Indices]] = []
        self._learned = self._counted = 0

    def foresee(self, lessons: Instances) -> None:
        """A falling rate needs the number of lessons, and centring needs their mean."""
        model, numbers = self._model, self._numbers(lessons)
        known = np.maximum((~np.isnan(numbers)).sum(axis=0), 1)
        self._mean = np.nansum(numbers, axis=0) / known if model.centred else 0.0
        self._rates = model.rates(len(numbers))
        self._weights = unit_length(
            uniform(streams([self._seed], "weights"), model.units, numbers.shape[1] + 1)
        )
        self._wins = np.zeros((model.units, len(self._task.categories)), np.int64)
        if generator := model.generator:
            luck = uniform(streams([self._seed], "patterns"), generator.patterns)
            gestate(self._weights, generator.genome, luck, generator.rate, self._task.image[:2], self._mean)

    def run(self, trials: Trials) -> Answers:
        queries, lessons = self._inputs(trials.queries), self._inputs(trials.lessons)
        labels = trials.lessons.nominal[:, -1].astype(np.int64)
        if not len(lessons) and self._counted < self._learned:
            self._recount()
        p = np.empty((len(queries), trials.values))
        _run(self._weights[0], self._wins, queries, lessons, labels, self._rates[self._learned :], p)
        if len(lessons):
            self._labelled.append((lessons[labels != MISSING], labels[labels != MISSING]))
            self._learned += len(lessons)
        return Answers.of(p)

    def _recount(self) -> None:
        """Units drift as they learn, so for a test they compete again for all lessons, with frozen weights."""
        self._labelled = [
            (np.concatenate([x for x, _ in self._labelled]), np.concatenate([y for _, y in self._labelled]))
        ]
        self._wins = wins(self._weights, *self._labelled[0], len(self._task.categories))[0]
        self._counted = self._learned

    def _numbers(self, shown: Instances) -> Floats:
        """Grey pixels, or else one input for each nominal value and each number. NaN where it is missing."""
        if self._task.image:
            rows, columns, channels = self._task.image
            grey: Floats = shown.numeric.reshape(-1, rows * columns, channels).mean(axis=2)
            return grey
        owners = np.repeat(np.arange(len(self._starts) - 1), np.diff(self._starts))
        values = shown.nominal[:, owners]
        shown_values = np.where(
            values == MISSING, np.nan, values + self._starts[owners] == np.arange(len(owners))
        )
        return np.column_stack([shown_values, shown.numeric])

    def _inputs(self, shown: Instances) -> Floats:
        inputs = with_bias(self._numbers(shown), self._mean)
        return np.ascontiguousarray(np.where(np.isnan(inputs), 0.0, inputs))


@kernel
def _run(
    weights: Floats, won: Indices, queries: Floats, lessons: Floats, labels: Indices, rates: Floats, p: Floats
) -> None:
    for t in range(max(len(queries), len(lessons))):
        if t < len(queries):
            counts, total = won[winner(weights, queries[t])], 0
            for label in range(len(counts)):
                total += counts[label]
            for label in range(len(counts)):
                p[t, label] = counts[label] / total if total else 1 / len(counts)
        if t < len(lessons):
            unit = present(weights, lessons[t], rates[t])
            if labels[t] != MISSING:
                won[unit, labels[t]] += 1
