"""The keys of an experiment and its conditions."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from workbench.design.schema.phases import Phase
from workbench.design.schema.questions import Comparison, Effect
from workbench.design.schema.stimuli import Item, Stimuli
from workbench.design.schema.values import KEYS, LIST, MOST_PARTICIPANTS, ONE, Filter, Text, Versioned, shape
from workbench.validation import Mistake, Strict


def _condition_items(value: Any) -> str:
    is_ids = shape(value) == "<list>" and not any(shape(entry) == "<keys>" for entry in value)
    return "<ids>" if is_ids else shape(value)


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


class Spread(Strict):
    """How a parameter varies over participants, around its value in `models`."""

    sd: float | None = Field(None, gt=0, le=1e6, description="normal: the standard deviation")
    log_sd: float | None = Field(None, gt=0, le=100, description="lognormal: that of its natural logarithm")

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.sd is None) == (self.log_sd is None):
            raise Mistake("give either sd or log_sd")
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
    individual_differences: dict[Text, Spread] = Field(
        {}, description="parameters to draw for each participant, such as `{alpha: {log_sd: 1}}`"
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
