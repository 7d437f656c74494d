"""How badly a model's means fit people's: the losses that a search can minimize."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from workbench.analysis.correlation import spearman
from workbench.design.questions import Comparison

FLOOR = 1e-9  # the least probability of a response, so that one surprise does not cost infinitely much
# What each needs of a comparison.
OBJECTIVES = {
    "likelihood": "proportions with 'n', the number of answers behind each",
    "sse": "human data with 'scale: same'",
    "spearman": "human data in at least 3 cells",
}
# The parameters of the response rule that are fitted along with a model's own. Ranks hardly depend on them.
RESPONSE_RULE = {"likelihood": ("gamma", "lapse"), "sse": ("gamma",), "spearman": ()}
_NO_SHARES = ("familiarity", "errors", "blocks")
# The measures of responses, each with its twin among those of probabilities.
_TWINS = {"chose": "p", "accuracy": "p_correct", "error_rate": "p_error", "errors": None, "blocks": None}

type Vector = NDArray[np.float64]
type Mask = NDArray[np.bool_]


class Observed(NamedTuple):
    """Some of a comparison's cells."""

    means: Vector  # the model's
    human: Vector
    answers: Vector

    @classmethod
    def of(cls, comparison: Comparison, means: Vector, cells: Mask) -> Observed:
        assert comparison.human is not None
        human, answers = comparison.human.values[cells], comparison.human.answers
        return cls(
            means[cells],
            1 - human if comparison.spec.reverse else human,
            np.zeros(len(human)) if answers is None else answers[cells],
        )


def filled(comparison: Comparison) -> Mask:
    assert comparison.human is not None
    return ~np.isnan(comparison.human.values)


def suits(comparison: Comparison, objective: str) -> bool:
    if comparison.human is None or not filled(comparison).any():
        return False
    if objective == "likelihood":
        return comparison.human.answers is not None and comparison.spec.measure not in _NO_SHARES
    if objective == "sse":
        return comparison.spec.scale == "same"
    return bool(filled(comparison).sum() >= 3)


def unsampled(comparison: Comparison, objective: str) -> str | None:
    """Why it can't be fitted under `response: max`, where gamma does nothing and a slight preference is total."""
    measure = comparison.spec.measure
    twins = _TWINS | (
        {measure: f"p_{measure.removeprefix('chose_')}"} if measure.startswith("chose_") else {}
    )
    if objective == "spearman" or measure not in twins:
        return None
    return (
        f"'{comparison.name}' measures {measure}, and under 'response: max' a model always gives its likeliest "
        f"answer, which is not on people's scale; use {f"'measure: {twins[measure]}' or " if twins[measure] else ''}"
        "'response: sample'"
    )


def loss(objective: str, comparisons: Sequence[Observed]) -> float:
    """Lower is better. Errors and likelihoods are summed over the comparisons, and correlations averaged."""
    if objective == "spearman":
        return -float(np.mean([spearman(cells.means, cells.human) for cells in comparisons]))
    if objective == "sse":
        return float(sum(np.sum((cells.means - cells.human) ** 2) for cells in comparisons))
    return -sum(_binomial(*cells) for cells in comparisons)


def statistic(objective: str, loss: float) -> float:
    """As it is reported: a correlation, a sum of squares, or a log likelihood."""
    return loss if objective == "sse" else -loss


def criteria(log_likelihood: float, free: int, responses: float) -> dict[str, float]:
    return {
        "aic": 2 * free - 2 * log_likelihood,
        "bic": free * float(np.log(responses)) - 2 * log_likelihood,
    }


def _binomial(p: Vector, human: Vector, n: Vector) -> float:
    k, p = np.round(human * n), np.clip(p, FLOOR, 1 - FLOOR)  # printed proportions are rounded counts
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return float(np.sum(ways + k * np.log(p) + (n - k) * np.log1p(-p)))
