"""Choice by summed similarity, to exemplars or to prototypes.

A feature's parameter s is the similarity of two stimuli that differ on it alone, by one unit. In the
generalized context model's terms s = exp(-c w^(shape / metric)), so the two forms are one model.
"""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from workbench.cobweb.statistics import MISSING, Instances
from workbench.jit import inlined
from workbench.models.memory import Rival, Vector, distance, normalize
from workbench.models.protocol import Task


class Similarity(NamedTuple):
    weights: Vector  # (features,)
    biases: Vector  # (categories,)
    c: float
    metric: int
    shape: int


class SimilarityModel(Rival):
    has_familiarity: ClassVar[bool] = True
    log_familiarity: ClassVar[bool] = False
    has_typicality: ClassVar[bool] = True
    free: ClassVar[tuple[str, ...]] = ("s",)
    by_feature: ClassVar[Mapping[str, Any]] = {
        "s": Field(
            0.3,
            ge=1e-9,
            le=1,
            examples=[0.01, 1],
            description="the similarity left by a mismatch on this feature, or by one unit of it",
        )
    }
    by_category: ClassVar[Mapping[str, Any]] = {
        "bias": Field(1.0, ge=1e-6, le=1e6, examples=[0.2, 5], description="multiplies its evidence")
    }

    c: float = Field(
        1,
        ge=1e-9,
        le=1e6,
        examples=[0.1, 10],
        description="sensitivity: raises every similarity to this power",
    )
    metric: int = Field(
        1, ge=1, le=2, examples=[1, 2], description="1 for city-block distance, 2 for Euclidean"
    )
    shape: int = Field(
        1,
        ge=1,
        le=2,
        examples=[1, 2],
        description="similarity falls off as an exponential (1) or a Gaussian (2)",
    )

    def similarity(self, task: Task) -> Similarity:
        weights = np.abs(np.log(self.each("s", task.features))) ** (self.metric / self.shape)
        return Similarity(weights, self.each("bias", task.categories), float(self.c), self.metric, self.shape)


@inlined
def choose(memory: Any, queries: Instances, t: int, p: Vector) -> float:
    """Luce's rule over the evidence for each category. Returns the summed similarity to all that is stored,
    or, if the query has a label, to what is stored under it.

    The last column of `memory.strengths` counts the presentations that had no label.
    """
    rule, strengths, label = memory.rule, memory.strengths, queries.nominal[t, -1]
    for k in range(len(p)):
        p[k] = 0
    familiarity, nearest = 0.0, math.inf
    for row in range(memory.size[0]):
        apart = distance(memory, row, queries, t, rule.weights, rule.metric)
        decay = rule.c * (apart if rule.shape == 1 else apart * apart)
        labelled = 0.0
        for k in range(len(p)):
            labelled += strengths[row, k]
        stored = labelled + strengths[row, len(p)] if label == MISSING else strengths[row, label]
        familiarity += stored * math.exp(-decay)
        if labelled == 0:
            continue
        # Evidence is kept relative to the nearest row, so that it survives where every similarity underflows.
        if decay < nearest:
            for k in range(len(p)):
                p[k] *= math.exp(decay - nearest)
            nearest = decay
        relative = math.exp(nearest - decay)
        for k in range(len(p)):
            p[k] += strengths[row, k] * relative
    for k in range(len(p)):
        p[k] = rule.biases[k] * (p[k] if nearest < math.inf else 1.0)
    normalize(p)
    return familiarity
