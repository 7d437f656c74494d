"""The keys of a stimulus set."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from workbench.design.schema.values import (
    KEYS,
    LIST,
    MOST_TRIALS,
    MOST_VALUES,
    ONE,
    Names,
    Share,
    Text,
    Versioned,
    by_shape,
    distinct,
)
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


class Item(Strict):
    """One stimulus. Its other keys are its tags, and features given by name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text] = Field(init=False)

    id: Text = Field(description="its name, which is unique in the set")
    code: (
        Annotated[
            Annotated[Text, ONE] | Annotated[list[Text], LIST], by_shape("characters, or a list of values")
        ]
        | None
    ) = Field(None, description="one character a feature, or a list of values; `_` means not shown")
    category: (
        Annotated[
            Annotated[Text, ONE] | Annotated[dict[Text, Share], KEYS], by_shape("a name, or probabilities")
        ]
        | None
    ) = Field(None, description="a name, or probabilities (`{A: 0.25, B: 0.75}`) drawn on each presentation")
    frequency: int = Field(
        1, ge=0, le=MOST_TRIALS, description="presentations in each `train` or `observe` block"
    )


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
    by_shape("a bundled name, a path, or a stimulus set"),
]
