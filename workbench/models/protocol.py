"""What a model has to provide."""

import functools
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, create_model, model_validator

from workbench.cobweb.images import Images, straighten
from workbench.cobweb.statistics import MOST_NUMBERS, Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.files import read_text
from workbench.design.stimuli import Stimuli
from workbench.errors import InputError
from workbench.validation import Mistake, Strict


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
class Foreseeing(Protocol):
    """A participant that is built around its training stimuli."""

    def foresee(self, lessons: Instances) -> None:
        """Called before the first trial, with every lesson that the schedule holds for this participant."""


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
    def features(self) -> list[str]:
        """The nominal ones, and then the numeric."""
        return [*list(self.attributes)[:-1], *self.numeric]

    @property
    def categories(self) -> Sequence[str]:
        return self.attributes["category"]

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
    free: ClassVar[tuple[str, ...]] = ()  # the parameters that are normally fitted, besides gamma and lapse
    scales_responses: ClassVar[bool] = False  # those do all that gamma does, so a fit leaves gamma alone
    deterministic: ClassVar[bool] = False  # it makes no use of its seed, so one replay of a person is enough
    has_familiarity: ClassVar[bool] = False
    log_familiarity: ClassVar[bool] = True  # it is a log likelihood, rather than a summed similarity
    has_typicality: ClassVar[bool] = False  # a query's label counts toward its familiarity
    infers_features: ClassVar[bool] = False  # it can take a phase with `ask`
    needs_labels: ClassVar[bool] = False  # it can't take a lesson without one
    impartial: ClassVar[bool] = False  # to the order of features and values, so it needs no counterbalancing
    # A Field under "s" here becomes the parameters s_color, s_size and so on: see `tailored`.
    by_feature: ClassVar[Mapping[str, Any]] = {}
    by_category: ClassVar[Mapping[str, Any]] = {}
    # Parameters that may be given as a file's name, each with its parser. The model holds what is in the file.
    files: ClassVar[Mapping[str, Callable[[str, str], Any]]] = {}
    tailoring: ClassVar[tuple[Any, ...]] = ()  # the arguments of `tailored`, in a class that it made

    gamma: float = Field(
        1,
        ge=0.01,
        le=100,
        examples=[0.2, 10],
        description="response scaling: probabilities are raised to this power and renormalized",
    )
    lapse: float = Field(
        0, ge=0, le=1, examples=[0.001, 0.5], description="the chance of a guess among the allowed answers"
    )

    @model_validator(mode="before")
    @classmethod
    def _read_files(cls, data: Any) -> Any:
        """Those named by a command or from Python. An experiment's own are read beside it, by `lineup`."""
        named = [
            key for key in cls.files if isinstance(data, Mapping) and isinstance(data.get(key), str | Path)
        ]
        for key in named:
            try:
                data = {**data, key: cls.files[key](read_text(Path(data[key])), str(data[key]))}
            except InputError as error:
                raise Mistake(str(error), key) from None
        return data

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Another process can't import a tailored class, but it can make it again."""
        return (_remade, (self.tailoring, dict(self))) if self.tailoring else super().__reduce_ex__(protocol)

    @classmethod
    def kind(cls) -> type[Model]:
        """The class as it was written, before any tailoring."""
        return cls.tailoring[0] if cls.tailoring else cls

    def each(self, prefix: str, names: Sequence[str]) -> NDArray[np.float64]:
        """The values of a parameter in `by_feature` or `by_category`."""
        default = {**self.by_feature, **self.by_category}[prefix].default
        return np.array([getattr(self, f"{prefix}_{name}", default) for name in names], float)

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


@functools.cache
def tailored(
    kind: type[Model], features: tuple[str, ...], distractors: tuple[str, ...], categories: tuple[str, ...]
) -> type[Model]:
    """The model with a scalar parameter for each feature and category. A distractor's is not free."""
    if not kind.by_feature and not kind.by_category:
        return kind
    fields: dict[str, Any] = {}
    for templates, names in (kind.by_feature, features + distractors), (kind.by_category, categories):
        fields |= {
            f"{prefix}_{name}": (float, field) for prefix, field in templates.items() for name in names
        }
    made: type[Model] = create_model(kind.__name__, __base__=kind, __doc__=kind.__doc__, **fields)
    spelled = {prefix: [f"{prefix}_{name}" for name in features] for prefix in kind.by_feature}
    spelled |= {prefix: [f"{prefix}_{name}" for name in categories] for prefix in kind.by_category}
    made.free = tuple(*spelled.get(name, [name]) for name in kind.free)
    made.tailoring = kind, features, distractors, categories
    return made


def _remade(tailoring: tuple[Any, ...], parameters: dict[str, Any]) -> Model:
    return tailored(*tailoring)(**parameters)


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
