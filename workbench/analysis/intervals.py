"""Means and differences with 95% intervals over simulated participants."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from workbench.analysis.scores import Matrix, Sample, ratio
from workbench.chance import streams, uniform
from workbench.design.conditions import Group

RESAMPLES = 1000
MOST_BATCHES = 500
FEWEST_RESAMPLED = 10

type Vector = NDArray[np.float64]


class Estimate(NamedTuple):
    """For each cell."""

    n: NDArray[np.int64]
    mean: Vector
    low: Vector
    high: Vector


def mean(sample: Sample) -> Estimate:
    """Over all the participants with a score. Conditions are fixed, so their differences are not error."""
    return _contrast([(1, sample)])


def bootstrap(sample: Sample, estimate: Estimate, seed: int) -> Estimate:
    """The same means with percentile intervals. Of a few participants those are far too narrow, so Student's stay."""
    exists = ~np.isnan(estimate.low) & (estimate.n >= FEWEST_RESAMPLED)
    low, high = estimate.low.copy(), estimate.high.copy()
    if exists.any():
        low[exists], high[exists] = np.nanquantile(
            resampled_means(sample, seed)[:, exists], [0.025, 0.975], axis=0
        )
    return estimate._replace(low=low, high=high)


def difference(greater: Sample | float, lesser: Sample | float, *minus: Sample | float) -> Estimate:
    """The difference of the two means, less that of two more if they are given. `n` is that of the smallest side."""
    signed = list(zip((1, -1, -1, 1), (greater, lesser, *minus), strict=False))
    constant = sum(sign * side for sign, side in signed if isinstance(side, float))
    n, *estimates = _contrast([(sign, side) for sign, side in signed if not isinstance(side, float)])
    return Estimate(n, *(estimate + constant for estimate in estimates))


def _contrast(sides: list[tuple[int, Sample]]) -> Estimate:
    """A signed sum of means, whose variance comes from each participant's part in it.

    That gives Student's interval for one mean or for paired sides, and Welch's for sides in different
    conditions. A participant who has a score on only one side counts there.
    """
    total, sizes = np.zeros(1), []
    parts: dict[Group, Matrix] = {}
    fewest: dict[Group, Vector] = {}  # participants on any side that the condition has a part in
    for sign, sample in sides:
        counts = {group: (~np.isnan(matrix)).sum(axis=0) for group, matrix in sample.items()}
        sizes.append(everyone := np.sum(list(counts.values()), axis=0))
        for group, matrix in sample.items():
            n, sums = counts[group], matrix.sum(axis=0, where=~np.isnan(matrix))
            total = total + sign * ratio(sums, everyone)
            part = matrix - ratio(sums, n)
            part *= sign * ratio(np.sqrt(ratio(n, np.maximum(n - 1, 1))), everyone)
            part[np.isnan(part)] = 0
            parts[group] = part + parts[group] if group in parts else part
            fewest[group] = np.minimum(fewest.get(group, np.inf), np.where(n > 0, n, np.inf))
    errors = np.array([np.einsum("pc,pc->c", part, part) for part in parts.values()])
    freedoms, error = np.array(list(fewest.values())) - 1, errors.sum(axis=0)
    freedom = ratio(error**2, ratio(errors**2, freedoms).sum(axis=0))
    margin = np.where(error < 1e-100, 0, stdtrit(freedom, 0.975) * np.sqrt(error))
    margin[(freedoms == 0).any(axis=0)] = np.nan  # one participant shows no spread
    return Estimate(np.min(sizes, axis=0), total, total - margin, total + margin)


def resampled_means(sample: Sample, seed: int) -> Matrix:
    """(resamples, cells): the means of participants drawn with replacement within each condition.

    Very many participants are first pooled into batches, which are as independent as they are.
    """
    sums = counts = np.zeros(1)
    for group, matrix in sample.items():
        batches = np.array_split(matrix, MOST_BATCHES) if len(matrix) > MOST_BATCHES else None
        totals = np.array([np.nansum(b, axis=0) for b in batches]) if batches else np.nan_to_num(matrix)
        sizes = np.array([(~np.isnan(b)).sum(axis=0) for b in batches]) if batches else ~np.isnan(matrix)
        # After a matrix product the threads of BLAS would spin, on the cores that the simulation needs.
        resample = functools.partial(np.einsum, "rp,pc->rc", _weights(seed, group.name, len(totals)))
        sums, counts = sums + resample(totals), counts + resample(sizes.astype(float))
    return ratio(sums, counts)


@functools.lru_cache(maxsize=16)
def _weights(seed: int, condition: str, size: int) -> Matrix:
    """How often each resample draws each participant."""
    drawn = (uniform(streams(range(RESAMPLES), seed, condition, "bootstrap"), size) * size).astype(int)
    tally = np.bincount((drawn + size * np.arange(RESAMPLES)[:, None]).ravel(), minlength=RESAMPLES * size)
    return tally.reshape(RESAMPLES, size).astype(float)
