"""The parameters of each kind of Cobweb, shared by the estimators and the models."""

import math
from typing import Annotated, Literal

from pydantic import Field

from workbench.validation import Strict

MNIST_MEAN, MNIST_DEVIATION = 0.1313, 0.3086  # of pixels that run from 0 to 1

Positive = Annotated[float, Field(ge=1e-12, le=1e12)]
Alpha = Annotated[
    float,
    Field(
        ge=1e-12,
        le=1e6,
        examples=[0.01, 10],
        description="smoothing: the count that every seen value starts with",
    ),
]
MaxNodes = Annotated[
    int,
    Field(
        ge=1, le=10**9, examples=[1, 1000], description="concepts that the search expands for a prediction"
    ),
]
Weight = Annotated[
    float,
    Field(ge=0, le=1e6, description="in learning, the weight of the label and any other nominal attribute"),
]


class CobwebParameters(Strict):
    alpha: Alpha = 0.01
    max_nodes: MaxNodes = 100
    prior: float = Field(
        0.25,
        ge=1e-6,
        le=1e6,
        description="a concept's least variance, as a fraction of a numeric attribute's overall",
    )


class AblationParameters(Strict):
    """Each takes one assumption out of the theory. The defaults are the theory."""

    structure: Literal["tree", "flat"] = Field(
        "tree", description="flat: one partition under the root, grown by insert and create alone"
    )
    utility: Literal["information", "guesses"] = Field(
        "information", description="guesses: learn by Fisher's expected number of correct guesses"
    )
    merge: bool = Field(True, description="whether the merge operator is offered")
    split: bool = Field(True, description="whether the split operator is offered")
    divide_by_k: bool = Field(True, description="whether a partition's utility is divided by its size")
    search: Literal["best_first", "greedy"] = Field(
        "best_first", description="greedy: predict from the one path that always takes the likeliest child"
    )
    weights: Literal["likelihood", "posterior", "prior", "path", "best"] = Field(
        "likelihood", description="what the concepts that the search finds are mixed by"
    )


class Cobweb3Parameters(Strict):
    unit: Positive | None = Field(
        None,
        description="what numeric attributes are measured in; by default, twice each one's running deviation",
    )


class Cobweb4VParameters(Strict):
    variance: Literal["parent", "own", "shared"] = Field(
        "parent", description="whose variance a concept is scored with; shared is the prior alone"
    )
    prior_variance: Positive = Field(
        1 / (2 * math.pi * math.e),
        description="added to every variance; the default suits values from 0 to 1",
    )
    label_weight: Weight = 1
    alpha: Alpha = 0.01
    max_nodes: MaxNodes = 100


class ConvolutionalParameters(Strict):
    filter_size: int = Field(3, ge=1, le=15, description="the side of a patch, in pixels")
    unit: Positive = Field(MNIST_DEVIATION, description="what pixels are measured in")


class PooledParameters(Strict):
    filter_size: int = Field(5, ge=2, le=15, description="the side of a patch, in pixels")
    filters: int = Field(
        64, ge=1, le=1024, description="the least number of concepts cut from the filter tree"
    )
    filter_images: int = Field(
        1024, ge=1, le=4096, description="images after which the filters stay as they are"
    )
    whitening: float = Field(
        3,
        ge=0,
        le=1e6,
        description="how far to discount the ways in which images of one class differ; 0 for not at all",
    )
    specificity: float = Field(
        0,
        ge=0,
        le=1,
        description="in prediction, the share of a concept's own scatter that counts as distance from it",
    )
    shared_variance: Positive = Field(0.01, description="of every pooled feature in every concept")
    label_weight: Weight = 1
    alpha: Alpha = 0.01
    max_nodes: MaxNodes = 100
