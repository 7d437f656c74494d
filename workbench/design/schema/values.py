"""The kinds of value that the keys take."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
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
MOST_GENERATED = 100_000  # items in a set


def shape(value: Any) -> str:
    return (
        "<list>"
        if isinstance(value, list | tuple)
        else "<keys>"
        if isinstance(value, Mapping | Strict)
        else "<one>"
    )


def by_shape(expected: str) -> Discriminator:
    """Choose a union's arm by the shape of the input, so that a mistake gets one message and not one an arm."""
    return Discriminator(shape, custom_error_type="shape", custom_error_message=f"expected {expected}")


def distinct(names: list[str]) -> list[str]:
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
    BeforeValidator(lambda v: [v] if shape(v) == "<one>" else v, json_schema_input_type=Text | list[Text]),
    AfterValidator(distinct),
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
    by_shape("a value, a list or a range"),
]
Filter = dict[str, Choice]
Selection = Annotated[
    Annotated[list[Text], LIST] | Annotated[Filter, KEYS],
    by_shape("a list of ids, or a filter such as {role: old}"),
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
