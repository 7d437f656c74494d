"""What a model has to provide."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.stimuli import Stimuli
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


class Participant(Protocol):
    def run(self, trials: Trials) -> Answers: ...


@runtime_checkable
class Taxonomist(Protocol):
    """A participant whose knowledge is a tree."""

    def taxonomy(self, names: Sequence[object]) -> Taxonomy:
        """`names`: what to call each lesson so far."""


class Task(NamedTuple):
    """What a participant knows beforehand."""

    attributes: Mapping[str, Sequence[str]]  # the values of each feature, and last those of "category"

    @classmethod
    def of(cls, stimuli: Stimuli) -> Task:
        return cls(stimuli.attributes)


class Model(Strict):
    """Its fields are its parameters, and the first line of its docstring describes it."""

    @abstractmethod
    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Participant]:
        """A new participant for each seed."""
