"""The YAML format. Validation, defaults, the JSON Schema and the reference tables all come from here."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    WithJsonSchema,
    model_validator,
)

from workbench.validation import Mistake, Strict

FORMAT = 1
MOST_PARTICIPANTS = 1_000_000
MOST_TRIALS = 10_000_000  # for one participant
TIME = ("segment", "block", "trial")  # the columns that a learning curve runs along
MOST_VALUES = 2_000  # of a feature


def _shape(value: Any) -> str:
    return (
        "<list>"
        if isinstance(value, list | tuple)
        else "<keys>"
        if isinstance(value, Mapping | Strict)
        else "<one>"
    )


def _by_shape(expected: str) -> Discriminator:
    """Choose a union's arm by the shape of the input, so that a mistake gets one message and not one an arm."""
    return Discriminator(_shape, custom_error_type="shape", custom_error_message=f"expected {expected}")


def _distinct(names: list[str]) -> list[str]:
    seen = set()
    for place, name in enumerate(names):
        if name in seen:
            raise Mistake(f"'{name}' is listed twice", place)
        seen.add(name)
    return names


def _not_a_truth_value(value: Any) -> Any:
    if str(value).lower() in ("true", "false", "yes", "no"):
        raise Mistake(f"expected a share from 0 (never) to 1 (always), not '{value}'")
    return value


ONE, LIST, KEYS = Tag("<one>"), Tag("<list>"), Tag("<keys>")

# An editor reads 0110 as a number and `no` as a Boolean, and has to accept both as text.
Text = Annotated[
    str,
    StringConstraints(min_length=1),
    Field(coerce_numbers_to_str=True),
    WithJsonSchema({"type": ["string", "number", "boolean"]}),
]
Names = Annotated[
    list[Text],
    BeforeValidator(lambda v: [v] if _shape(v) == "<one>" else v, json_schema_input_type=Text | list[Text]),
    AfterValidator(_distinct),
]
Count = Annotated[int, Field(ge=1, le=MOST_TRIALS)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_a_truth_value)]


class Range(Strict):
    """Numbers between two ends, both included."""

    start: float | None = Field(None, alias="from", description="the lowest")
    to: float | None = Field(None, description="the highest")


Choice = Annotated[
    Annotated[Text, BeforeValidator(lambda v: str(v).lower() if isinstance(v, bool) else v), ONE]
    | Annotated[list[Text], LIST]
    | Annotated[Range, KEYS],
    _by_shape("a value, a list or a range"),
]
Filter = dict[str, Choice]
Selection = Annotated[
    Annotated[list[Text], LIST] | Annotated[Filter, KEYS],
    _by_shape("a list of ids, or a filter such as {role: old}"),
]


class Distractor(Strict):
    """A feature that is drawn anew on each presentation."""

    random: int = Field(ge=1, le=MOST_VALUES, description="how many values it is drawn from")


_FEATURES = "a list of values, numeric, or {random: N}"


def _numeric(word: Any) -> Any:
    if word != "numeric":
        raise Mistake(f"expected {_FEATURES}")
    return word


Feature = Annotated[
    Annotated[list[Text], Field(min_length=1, max_length=MOST_VALUES), AfterValidator(_distinct), LIST]
    | Annotated[Literal["numeric"], BeforeValidator(_numeric), ONE]
    | Annotated[Distractor, KEYS],
    _by_shape(_FEATURES),
]


class Item(Strict):
    """One stimulus. Its other keys are its tags, and features given by name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text] = Field(init=False)

    id: Text = Field(description="its name, which is unique in the set")
    code: (
        Annotated[
            Annotated[Text, ONE] | Annotated[list[Text], LIST], _by_shape("characters, or a list of values")
        ]
        | None
    ) = Field(None, description="one character a feature, or a list of values; `_` means not shown")
    category: (
        Annotated[
            Annotated[Text, ONE] | Annotated[dict[Text, Share], KEYS], _by_shape("a name, or probabilities")
        ]
        | None
    ) = Field(None, description="a name, or probabilities (`{A: 0.25, B: 0.75}`) drawn on each presentation")
    frequency: int = Field(
        1, ge=0, le=MOST_TRIALS, description="presentations in each `train` or `observe` block"
    )


Items = Annotated[
    Annotated[Text, ONE] | Annotated[list[Item], LIST], _by_shape("a list of items, or a CSV file")
]


class Versioned(Strict):
    format: int = Field(FORMAT, ge=1, description="the version of this file format")
    title: Text | None = Field(None, description="shown with the results")
    source: Text | None = Field(None, description="whom to credit")

    @model_validator(mode="before")
    @classmethod
    def _not_from_the_future(cls, data: Any) -> Any:
        version = str(data.get("format", "")) if isinstance(data, Mapping) else ""
        if version.isdecimal() and int(version[:9]) > FORMAT:
            raise Mistake(
                f"format {version} is newer than this workbench reads ({FORMAT}); upgrade it", "format"
            )
        return data


class StimulusSet(Versioned):
    """Features, categories and items."""

    features: dict[Text, Feature] = Field(
        {},
        description="in order, each with a list of its values, `numeric`, or `{random: N}` for a distractor",
    )
    categories: Names = Field([], max_length=MOST_VALUES, description="the labels to be learned")
    tags: Names = Field([], description="further keys that items may carry, to select and group by")
    items: Items = Field([], description="a list, or the path of a CSV file with the same keys as columns")
    images: Text | None = Field(
        None,
        description="in place of all four: `mnist`, or the path of IDX files, an .npz or folders of pictures",
    )
    sha256: Text | None = Field(
        None, description="of the images; a saved run has it, and refuses changed ones"
    )

    @model_validator(mode="after")
    def _features_or_images(self) -> Self:
        for key in ("features", "categories", "tags", "items") if self.images else ():
            if getattr(self, key):
                raise Mistake(f"images bring their own {key}; leave this key out", key)
        if not self.images and not self.features:
            raise Mistake(
                "the key 'features' is missing or empty; a stimulus set needs it, or 'images'", "features"
            )
        return self


Stimuli = Annotated[
    Annotated[Text, ONE] | Annotated[StimulusSet, KEYS],
    _by_shape("a bundled name, a path, or a stimulus set"),
]


class Criterion(Strict):
    """When training stops early."""

    perfect_blocks: Count | None = Field(None, description="so many blocks in a row without an error")
    accuracy: Share | None = Field(None, description="at least this share correct in one block")
    then: Literal["drop", "correct"] = Field(
        "drop",
        description="in the blocks that finishers skip: `drop` leaves them out, `correct` counts no errors",
    )

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.perfect_blocks is None) == (self.accuracy is None):
            raise Mistake("until needs either perfect_blocks or accuracy")
        return self


_NOT_IN = {"train": (), "observe": ("until", "choices", "ask"), "test": ("until", "feedback")}


class Phase(Strict):
    """One part of a schedule. It has exactly one of `train`, `observe` and `test`."""

    train: Text | None = Field(None, description="names a phase in which participants respond and then learn")
    observe: Text | None = Field(None, description="names a phase in which they learn without responding")
    test: Text | None = Field(None, description="names a phase in which they respond and learn nothing")
    items: Selection | None = Field(
        None,
        description="a list of ids, or a filter on tags, features and `category`. "
        "By default `train` takes the items with a category, and the others take all",
    )
    blocks: Count = Field(1, description="passes over the items")
    repeats: Count = Field(1, description="copies of each item, shuffled together in a block")
    order: Literal["random", "listed", "blocked"] = Field(
        "random",
        description="`random`: anew each block. `listed`: as written. "
        "`blocked`: all the blocks of one category, then the next, in an order drawn for each participant",
    )
    sample: Count | None = Field(None, description="draw so many of the items for each participant")
    per_category: Count | None = Field(None, description="draw so many items of each category")
    exclude: Names = Field([], description="earlier phases, whose items this participant is not shown here")
    until: Criterion | None = Field(None, description="stop early; `blocks` is then the most")
    hide: Names = Field([], description="features that are neither shown nor learned")
    choices: Names = Field([], description="the answers allowed; probabilities are renormalized over them")
    ask: Text | None = Field(
        None, description="a feature to infer in place of the category, which is then shown"
    )
    feedback: Share = Field(
        1, description="the chance that a trial's answer is shown; its features are learned anyway"
    )
    segment: Count | None = Field(None, description="blocks to a segment; adds a `segment` column")
    probe: Phase | None = Field(None, description="a `test` phase to run after each block")

    @property
    def kind(self) -> str:
        return next(kind for kind in _NOT_IN if getattr(self, kind))

    @property
    def name(self) -> str:
        return str(getattr(self, self.kind))

    def _sets(self, key: str) -> bool:
        return bool(getattr(self, key) != Phase.model_fields[key].default)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(map(self._sets, _NOT_IN)) != 1:
            raise Mistake(
                "a phase needs exactly one of train, observe and test, with a name: 'train: learning'"
            )
        for key in filter(self._sets, _NOT_IN[self.kind]):
            raise Mistake(f"{key} has no meaning in {'an' if self.observe else 'a'} {self.kind} phase", key)
        if self.sample and self.per_category:
            raise Mistake("give sample or per_category, not both", "per_category")
        if self.until and (self.until.perfect_blocks or 1) > self.blocks:
            raise Mistake(
                f"the criterion can't be met in {self.blocks} block(s); set blocks to the most allowed",
                "until",
            )
        if self.until and self.order == "blocked":
            raise Mistake(
                "until can't be used with blocked order: later categories would never be shown", "until"
            )
        if self.probe and not self.probe.test:
            raise Mistake("a probe must be a test phase", "probe")
        for key in filter(self.probe._sets, ("blocks", "segment", "probe")) if self.probe else ():
            raise Mistake(f"a probe runs once after each block, and can't set {key}", "probe", key)
        if self.probe and self.probe.order == "blocked":
            raise Mistake("a probe is one block, and can't have blocked order", "probe", "order")
        return self


def _condition_items(value: Any) -> str:
    is_ids = _shape(value) == "<list>" and not any(_shape(entry) == "<keys>" for entry in value)
    return "<ids>" if is_ids else _shape(value)


class Condition(Strict):
    """What differs for one group of participants."""

    stimuli: Stimuli | None = Field(None, description="in place of the experiment's")
    items: (
        Annotated[
            Annotated[Text, ONE]
            | Annotated[list[Item], LIST]
            | Annotated[list[Text], Tag("<ids>")]
            | Annotated[Filter, KEYS],
            Discriminator(_condition_items),
        ]
        | None
    ) = Field(
        None,
        description="items (or a CSV file) in place of the set's; or ids or a filter, to keep only those",
    )
    schedule: list[Phase] = Field([], description="in place of the experiment's")


class HumanTable(Strict):
    """Human data, a row for each cell."""

    file: Text | None = Field(None, description="a CSV file")
    rows: list[dict[Text, Text]] = Field([], description="the rows themselves, in place of a file")
    where: Filter = Field({}, description="a filter on the table's rows")
    rename: dict[Text, Text] = Field({}, description="maps the table's name for a column to the experiment's")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.file) == bool(self.rows):
            raise Mistake("human data need either file or rows")
        return self


class Question(Strict):
    phase: Choice | None = Field(None, description="the phase to look at; by default all are pooled")
    measure: Text = Field(description="what to average")
    where: Filter = Field({}, description="a filter on the responses")


class Comparison(Question):
    """The model's means, and their fit to human data."""

    by: Names = Field([], description="the columns that make the cells")
    human: (
        Annotated[
            Annotated[Text, ONE] | Annotated[HumanTable, KEYS], _by_shape("a path, or {file, where, rename}")
        ]
        | None
    ) = Field(None, description="a CSV file with the `by` columns, or `{file, where, rename}`")
    column: Text | None = Field(None, description="the human table's values; by default the measure's name")
    reverse: bool = Field(False, description="the human scale runs the other way")
    scale: Literal["ordinal", "same"] = Field("ordinal", description="only `same` gives an RMSE")
    n: Text | None = Field(
        None, description="human answers in a cell, as a number or a column; gives `ceiling`"
    )
    interval: Literal["student", "bootstrap"] = Field(
        "student", description="how the means' intervals are found"
    )
    smooth: int | None = Field(
        None,
        ge=3,
        description="adds a `smooth` column: a straight line fitted to so many cells along the last of `by`",
    )

    @model_validator(mode="after")
    def _has_human(self) -> Self:
        for key in ("column", "n") if self.human is None else ():
            if getattr(self, key):
                raise Mistake(f"{key} needs human data: add 'human: FILE'", key)
        if self.smooth and not (self.by and self.by[-1] in TIME):
            raise Mistake("smooth needs trial, block or segment as the last column of 'by'", "smooth")
        return self


def _constant(value: Any) -> Any:
    try:
        return float(value)
    except TypeError, ValueError:
        raise Mistake(f"expected a filter, such as {{item: {value}}}, or a number") from None


Constant = Annotated[float, BeforeValidator(_constant), ONE]
Side = Annotated[Constant | Annotated[Filter, KEYS], _by_shape("a filter or a number")]
Rank = Annotated[
    Constant | Annotated[Filter, KEYS] | Annotated[list[Side], Field(min_length=1), LIST],
    Discriminator(_shape),
]


class Effect(Question):
    """An ordinal claim about a measure."""

    greater: Side | None = Field(None, description="a filter, or a constant")
    than: Side | None = Field(None, description="a filter, or a constant")
    ranking: list[Rank] = Field(
        [], description="in their place: filters from high to low; an inner list is unordered"
    )
    each: Names = Field([], description="columns at every level of which the claim must hold")
    at_least: float = Field(0.005, ge=0, description="the smallest difference that counts")
    within: float | None = Field(
        None, gt=0, description="claims instead that the sides differ by less than this"
    )

    @model_validator(mode="after")
    def _two_sides(self) -> Self:
        sides = (self.greater is not None) + (self.than is not None)
        if not (sides == 0 and len(self.ranking) > 1) and not (sides == 2 and not self.ranking):
            raise Mistake("an effect needs either both greater and than, or a ranking of two or more")
        if self.within and self.at_least != Effect.model_fields["at_least"].default:
            raise Mistake("give within or at_least, not both", "within")
        return self


class Experiment(Versioned):
    """A design, the models that take part in it, and what to compare."""

    stimuli: Stimuli | None = Field(
        None, description="a bundled name, a path relative to this file, or the set itself"
    )
    participants: int = Field(32, ge=1, le=MOST_PARTICIPANTS, description="in each condition")
    seed: int = Field(0, ge=0, le=2**63 - 1, description="settles every draw")
    models: dict[Text, dict[str, Any] | None] = Field(
        {"cobweb": {}},
        min_length=1,
        description="maps a model's name to its parameters, or a label of your own to `model` and parameters",
    )
    published: dict[Text, float] = Field(
        {}, description="the parameters of a published simulation, which the app marks in a sweep"
    )
    schedule: list[Phase] = Field([], description="the phases, in order")
    conditions: dict[Text, Condition | None] = Field(
        {}, max_length=1000, description="between participants, by name"
    )
    counterbalance: bool = Field(
        False,
        description="for each participant, permute each feature's values, and features with equally many values",
    )
    response: Literal["max", "sample"] = Field(
        "max",
        description="`max`: the likeliest answer, ties by chance. `sample`: one drawn by its probability",
    )
    comparisons: dict[Text, Comparison] = Field({}, description="by name")
    effects: dict[Text, Effect] = Field({}, description="by name")
