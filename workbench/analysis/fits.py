"""How well a model's means agree with people's."""

from functools import cached_property
from typing import Any

import numpy as np

from workbench.analysis.correlation import Values, is_constant, pearson, spearman
from workbench.analysis.intervals import RESAMPLES, Estimate, resampled_means
from workbench.analysis.scores import Sample
from workbench.design.questions import Comparison
from workbench.validation import Mistake


class Fitter:
    """One comparison's human data, and what follows from them whatever the model."""

    def __init__(self, comparison: Comparison, seed: int) -> None:
        assert comparison.human is not None
        self.comparison, self.data, self.seed = comparison, comparison.human, seed
        self.filled = ~np.isnan(self.data.values)
        human = self.data.values[self.filled]
        self.human: Values = 1 - human if comparison.spec.reverse else human

    def fit(self, sample: Sample, estimate: Estimate) -> dict[str, Any]:
        for cell in np.flatnonzero(self.filled & (estimate.n == 0)):
            raise Mistake(
                f"the human data have {self.comparison.cells.describe(cell)}, but no simulated participant "
                "responded there (rare cells need more participants; after 'until', 'then: correct' keeps those "
                "who finished early)"
            )
        means = estimate.mean[self.filled]
        row: dict[str, Any] = {
            "n": len(means),
            "left_out": self.data.left_out,
            "note": self._obstacle(means),
        }
        statistics = {} if row["note"] else {"spearman": spearman, "pearson": pearson}
        if self.comparison.spec.scale == "same" and len(means):
            statistics["rmse"] = rmse
        enough = all(len(matrix) > 1 for matrix in sample.values())
        resamples = resampled_means(sample, self.seed)[:, self.filled]
        for name, statistic in statistics.items():
            row[name] = float(statistic(means, self.human))
            if enough:
                row[f"{name}_low"], row[f"{name}_high"] = _interval(
                    statistic(resamples, self.human), row[name]
                )
        return row | self._yardsticks

    def _obstacle(self, means: Values) -> str | None:
        if len(means) < 3:
            return "no correlation: fewer than 3 cells"
        if is_constant(self.human):
            return "no correlation: the human values are constant"
        return "no correlation: the model's means are constant" if is_constant(means) else None

    @cached_property
    def _yardsticks(self) -> dict[str, float]:
        yardsticks = {}
        if len(self.human) >= 3 and (knowing := self.comparison.cells.by_category()) is not None:
            yardsticks["baseline"] = float(spearman(knowing[self.filled], self.human))
        if len(self.human) >= 3 and self.data.answers is not None:
            # A perfect model has the true proportions, for which the observed ones stand in.
            answers = self.data.answers[self.filled].astype(int)
            samples = np.random.default_rng(self.seed).binomial(
                answers, self.human, (RESAMPLES, len(answers))
            )
            reached = spearman(samples / answers, self.human)
            yardsticks["ceiling"] = np.nan if np.isnan(reached).all() else float(np.nanmedian(reached))
        return yardsticks


def rmse(x: Values, y: Values) -> Values:
    return np.asarray(np.sqrt(np.mean((x - y) ** 2, axis=-1)))


def _interval(resamples: Values, observed: float) -> tuple[float, float]:
    """By the percentile bootstrap, widened to hold the estimate, which noise can put past every resample."""
    resamples = resamples[~np.isnan(resamples)]
    if len(resamples) < RESAMPLES / 2:
        return np.nan, np.nan
    low, high = np.quantile(resamples, [0.025, 0.975])
    return min(low, observed), max(high, observed)
