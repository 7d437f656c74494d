"""What a model has to provide."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.cobweb.images import Images, straighten
from workbench.cobweb.statistics import MOST_NUMBERS, Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.stimuli import Stimuli
from workbench.errors import InputError
from workbench.validation import Strict


class Trials(NamedTuple):
    """On each trial the participant responds to the query, and then learns the lesson.

    A phase without responses has no queries, and one without learning has no lessons.
    """

    queries: Instances
    lessons: Instances
    attribute: int  # the nominal attribute that is asked for; the last is the category
    values: int  # how many it has


class Answers(NamedTuple):
    p: NDArray[np.float64]  # (queries, values)
    familiarity: NDArray[np.float64]  # (queries,); NaN from a model that has none

    @classmethod
    def of(cls, p: NDArray[np.float64]) -> Answers:
        return cls(p, np.full(len(p), np.nan))


class Participant(Protocol):
    def run(self, trials: Trials) -> Answers: ...


@runtime_checkable
class Taxonomist(Protocol):
    """A participant whose knowledge is a tree."""

    def taxonomy(self, names: Sequence[object]) -> Taxonomy:
        """`names`: what to call each lesson so far."""


class Task(NamedTuple):
    """What a participant knows beforehand."""

    attributes: Mapping[
        str, Sequence[str]
    ]  # the values of each nominal feature, and last those of "category"
    numeric: Sequence[str] = ()  # the names of the numeric features
    image: tuple[int, ...] = ()  # rows, columns and channels, if the numbers are pixels from 0 to 1

    @classmethod
    def of(cls, stimuli: Stimuli) -> Task:
        return cls(stimuli.attributes, list(stimuli.numeric), stimuli.image)

    @property
    def sizes(self) -> list[int]:
        return [len(values) for values in self.attributes.values()]

    @property
    def numbers(self) -> int:
        """How many an instance has."""
        return math.prod(self.image) if self.image else len(self.numeric)

    def images(self, shown: Instances) -> Images:
        return shown.numeric.reshape(-1, *self.image)


class Model(Strict):
    """Its fields are its parameters, and the first line of its docstring describes it."""

    extra: ClassVar[str | None] = None  # the optional package that it needs, and the extra that installs it
    trees: ClassVar[int] = 0  # that a participant learns: with 2, the first is of filters

    def check(self, task: Task, lessons: int) -> None:
        """Raise InputError if the model can't do the task, or learn so many lessons."""
        if lessons * task.numbers > MOST_NUMBERS:
            raise InputError(
                f"its limit is {MOST_NUMBERS // task.numbers:,} lessons with stimuli of this size"
            )

    def perceive(self, task: Task, numbers: NDArray[np.float64]) -> NDArray[np.float64]:
        """Preprocess the numbers of some stimuli, a row each."""
        return numbers

    @abstractmethod
    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Participant]:
        """A new participant for each seed."""


class Seeing(Model):
    """A model that can take images."""

    straighten: bool = Field(
        False, description="first centre each image's figure, and even out its slant and size"
    )

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        if self.straighten and not task.image:
            raise InputError("straighten needs images as stimuli")

    def perceive(self, task: Task, numbers: NDArray[np.float64]) -> NDArray[np.float64]:
        return (
            straighten(numbers.reshape(-1, *task.image)).reshape(numbers.shape)
            if self.straighten
            else numbers
        )


class ImageModel(Seeing):
    """A model that takes nothing else."""

    def check(self, task: Task, lessons: int) -> None:
        if not task.image:
            raise InputError("it needs images as stimuli")
