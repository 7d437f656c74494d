"""The keys of a stimulus set."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from workbench.design.schema.values import (
    KEYS,
    LIST,
    MOST_GENERATED,
    MOST_TRIALS,
    MOST_VALUES,
    ONE,
    Names,
    Share,
    Text,
    Versioned,
    by_shape,
    distinct,
    shape,
)
from workbench.errors import unknown
from workbench.validation import Mistake, Strict


class Distractor(Strict):
    """A feature that is drawn anew on each presentation."""

    random: int = Field(ge=1, le=MOST_VALUES, description="how many values it is drawn from")


_FEATURES = "a list of values, numeric, or {random: N}"


def _numeric(word: Any) -> Any:
    if word != "numeric":
        raise Mistake(f"expected {_FEATURES}")
    return word


Feature = Annotated[
    Annotated[list[Text], Field(min_length=1, max_length=MOST_VALUES), AfterValidator(distinct), LIST]
    | Annotated[Literal["numeric"], BeforeValidator(_numeric), ONE]
    | Annotated[Distractor, KEYS],
    by_shape(_FEATURES),
]


class Member(Strict):
    """What listed and generated items have in common."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text] = Field(init=False)

    id: Text = Field(description="its name, which is unique in the set")
    category: (
        Annotated[
            Annotated[Text, ONE] | Annotated[dict[Text, Share], KEYS], by_shape("a name, or probabilities")
        ]
        | None
    ) = Field(None, description="a name, or probabilities (`{A: 0.25, B: 0.75}`) drawn on each presentation")
    frequency: float = Field(
        1,
        ge=0,
        le=MOST_TRIALS,
        description="presentations in each `train` or `observe` block; under `trials`, its weight in the draw",
    )
    answers: dict[Text, Names] = Field(
        {}, description="this item's own names for the categories, such as `{common: C1}`, for `by: answer`"
    )

    @model_validator(mode="before")
    @classmethod
    def _no_list_under_another_key(cls, data: Any) -> Any:
        """A tag or a feature has one value, so this is a misspelt key."""
        for key, value in data.items() if isinstance(data, Mapping) else ():
            if key not in cls.model_fields and shape(value) != "<one>":
                raise Mistake(
                    f"{key} takes one value if it is a tag or a feature; else {unknown('key', key, cls.model_fields)}",
                    key,
                )
        return data


class Item(Member):
    """One stimulus. Its other keys are its tags, and features given by name."""

    code: (
        Annotated[
            Annotated[Text, ONE] | Annotated[list[Text], LIST], by_shape("characters, or a list of values")
        ]
        | None
    ) = Field(None, description="one character a feature, or a list of values; `_` means not shown")
    pair: Annotated[list[Text], Field(min_length=2, max_length=2)] | None = Field(
        None, description="in place of features: the ids of two items to choose between"
    )


Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Deviation = Annotated[float, Field(ge=0, le=1e9)]


class Generator(Member):
    """Items that are drawn for each participant. Its other keys are their tags, and nominal features to fix."""

    id: Text = Field(description="names the items `ID_1`, `ID_2` and so on; a single one is `ID`")
    n: int = Field(1, ge=1, le=MOST_GENERATED, description="how many items")
    prototype: Text | None = Field(
        None, description="the item that they vary around: a listed one, or one generated above"
    )
    mean: list[Number] = Field([], description="in place of a prototype: the centre of each numeric feature")
    between: list[list[Number]] = Field(
        [], description="in place of both: each numeric feature's `[low, high]`, or one such range for all"
    )
    sd: (
        Annotated[
            Annotated[Deviation, ONE] | Annotated[list[Deviation], LIST], by_shape("a number or a list")
        ]
        | None
    ) = Field(None, description="of independent Gaussian noise: one number, or one for each numeric feature")
    cov: list[list[float]] = Field([], description="in place of `sd`: the covariance matrix of the noise")
    distort: Share | None = Field(
        None, description="the chance that each nominal feature takes another value"
    )

    @field_validator("between", mode="before", json_schema_input_type=list[float] | list[list[float]])
    @classmethod
    def _one_range_for_all(cls, value: Any) -> Any:
        return [value] if shape(value) == "<list>" and value and shape(value[0]) == "<one>" else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = [key for key in ("prototype", "mean", "between") if getattr(self, key)]
        if len(given) > 1:
            raise Mistake(f"give {given[0]} or {given[1]}, not both", given[1])
        if self.sd is not None and self.cov:
            raise Mistake("give sd or cov, not both", "cov")
        if self.between and (self.sd is not None or self.cov):
            raise Mistake("between spreads the items evenly, and takes no sd or cov", "between")
        if any(len(ends) != 2 or ends[0] > ends[1] for ends in self.between):
            raise Mistake("a range is [low, high]", "between")
        spread = self.sd is not None or self.cov or self.distort is not None
        if self.n > 1 and (self.mean or self.prototype) and not spread:
            ways = "sd or cov (sd: 0" if self.mean else "sd, cov or distort (0"
            raise Mistake(
                f"the {self.n:,} items would not vary around their {given[0]}; give {ways} for copies)", "n"
            )
        return self


Items = Annotated[
    Annotated[Text, ONE] | Annotated[list[Item], LIST], by_shape("a list of items, or a CSV file")
]


class StimulusSet(Versioned):
    """Features, categories and items."""

    features: dict[Text, Feature] = Field(
        {},
        description="in order, each with a list of its values, `numeric`, or `{random: N}` for a distractor",
    )
    categories: Names = Field([], max_length=MOST_VALUES, description="the labels to be learned")
    tags: Names = Field([], description="further keys that items may carry, to select and group by")
    items: Items = Field([], description="a list, or the path of a CSV file with the same keys as columns")
    generate: list[Generator] = Field([], description="further items, drawn anew for each participant")
    unlisted: Text = Field(
        "_", description="the value of a feature that an item leaves out, such as `absent`; `_` is not shown"
    )
    images: Text | None = Field(
        None,
        description="in place of features and items: `mnist`, or the path of IDX files, an .npz or folders of pictures",
    )
    sha256: Text | None = Field(
        None, description="of the images; a saved run has it, and refuses changed ones"
    )

    @model_validator(mode="after")
    def _features_or_images(self) -> Self:
        for key in ("features", "categories", "tags", "items", "generate") if self.images else ():
            if getattr(self, key):
                raise Mistake(f"images bring their own {key}; leave this key out", key)
        if not self.images and not self.features:
            raise Mistake(
                "the key 'features' is missing or empty; a stimulus set needs it, or 'images'", "features"
            )
        return self


Stimuli = Annotated[
    Annotated[Text, ONE] | Annotated[StimulusSet, KEYS],
    by_shape("a bundled name, a path, or a stimulus set"),
]
