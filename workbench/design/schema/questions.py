"""The keys of comparisons and effects."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    model_validator,
)

from workbench.design.schema.values import KEYS, LIST, ONE, TIME, Choice, Filter, Names, Text, by_shape, shape
from workbench.validation import Mistake, Strict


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
    pool: Literal["participants", "trials"] = Field(
        "participants",
        description="what counts equally in a mean: each of the `participants`, or of their `trials`",
    )


class Comparison(Question):
    """The model's means, and their fit to human data."""

    by: Names = Field([], description="the columns that make the cells")
    human: (
        Annotated[
            Annotated[Text, ONE] | Annotated[HumanTable, KEYS], by_shape("a path, or {file, where, rename}")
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
Side = Annotated[Constant | Annotated[Filter, KEYS], by_shape("a filter or a number")]
Rank = Annotated[
    Constant | Annotated[Filter, KEYS] | Annotated[list[Side], Field(min_length=1), LIST],
    Discriminator(shape),
]


class Contrast(Strict):
    """A difference between two sides."""

    greater: Side = Field(description="a filter, or a constant")
    than: Side = Field(description="a filter, or a constant")


class Effect(Question):
    """An ordinal claim about a measure."""

    greater: Side | None = Field(None, description="a filter, or a constant")
    than: Side | None = Field(None, description="a filter, or a constant")
    ranking: list[Rank] = Field(
        [], description="in their place: filters from high to low; an inner list is unordered"
    )
    minus: Contrast | None = Field(
        None, description="a second `greater` and `than`, whose difference is subtracted: an interaction"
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
        if self.minus and self.ranking:
            raise Mistake("minus goes with greater and than, not with a ranking", "minus")
        if self.within and self.at_least != Effect.model_fields["at_least"].default:
            raise Mistake("give within or at_least, not both", "within")
        return self
