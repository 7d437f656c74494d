"""Each published Cobweb as a choice of statistics. `sizes` are the nominal attributes' numbers of values."""

import math
from collections.abc import Sequence

from workbench.cobweb.ablations import WEIGHTS, Ablations
from workbench.cobweb.counts import Counts
from workbench.cobweb.gaussians import GUESSES, OWN, PARENT, SHARED, Gaussians
from workbench.cobweb.guesses import Guesses
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.parameters import (
    AblationParameters,
    Cobweb3Parameters,
    Cobweb4VParameters,
    CobwebParameters,
)


def cobweb(parameters: CobwebParameters, sizes: Sequence[int], numeric: int) -> Counts | Mixed:
    counts = Counts.empty(parameters.alpha, sizes)
    return (
        Mixed(counts, Gaussians.empty(numeric, OWN, parameters.prior, relative=True)) if numeric else counts
    )


def ablations(parameters: AblationParameters) -> Ablations | None:
    """None for the theory itself."""
    fields = AblationParameters.model_fields
    if all(getattr(parameters, name) == field.default for name, field in fields.items()):
        return None
    return Ablations(
        flat=parameters.structure == "flat",
        merge=parameters.merge,
        split=parameters.split,
        divide_by_k=parameters.divide_by_k,
        greedy=parameters.search == "greedy",
        weights=WEIGHTS.index(parameters.weights),
    )


def cobweb3(parameters: Cobweb3Parameters, sizes: Sequence[int], numeric: int) -> Mixed:
    """A variance of 1 / (4 pi) squared units makes a constant attribute score 1, as a certain value does."""
    prior = (parameters.unit or 2) ** 2 / (4 * math.pi)
    return Mixed(
        Guesses.empty(sizes), Gaussians.empty(numeric, GUESSES, prior, relative=parameters.unit is None)
    )


def cobweb4v(parameters: Cobweb4VParameters, sizes: Sequence[int], numeric: int) -> Mixed:
    rule = {"own": OWN, "parent": PARENT, "shared": SHARED}[parameters.variance]
    gaussians = Gaussians.empty(numeric, rule, parameters.prior_variance)
    return Mixed(Counts.empty(parameters.alpha, sizes), gaussians, float(parameters.label_weight))
