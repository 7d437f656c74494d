"""Means and differences with 95% intervals over simulated participants."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from workbench.analysis.scores import Matrix, Sample, ratio
from workbench.chance import streams, uniform
from workbench.design.conditions import Group

RESAMPLES = 1000
MOST_BATCHES = 500

type Vector = NDArray[np.float64]


class Estimate(NamedTuple):
    """For each cell."""

    n: NDArray[np.int64]
    mean: Vector
    low: Vector
    high: Vector


def mean(sample: Sample) -> Estimate:
    """Over all the participants with a score. Conditions are fixed, so their differences are not error."""
    moments = [_moments(matrix) for matrix in sample.values()]
    everyone = sum(n for n, _, _ in moments)
    return _sum_of_means((n, ratio(n * m, everyone), ratio(n * n * v, everyone**2)) for n, m, v in moments)


def bootstrap(sample: Sample, estimate: Estimate, seed: int) -> Estimate:
    """The same means with percentile intervals, wherever Student's exists."""
    exists = ~np.isnan(estimate.low)
    low, high = np.full((2, len(exists)), np.nan)
    if exists.any():
        low[exists], high[exists] = np.nanquantile(
            resampled_means(sample, seed)[:, exists], [0.025, 0.975], axis=0
        )
    return estimate._replace(low=low, high=high)


def difference(greater: Sample | float, lesser: Sample | float) -> Estimate:
    """Paired where a condition is on both sides, and unpaired across conditions."""
    sides = [(sign, side) for sign, side in ((1, greater), (-1, lesser)) if not isinstance(side, float)]
    constant = sum(sign * side for sign, side in ((1, greater), (-1, lesser)) if isinstance(side, float))
    groups = dict.fromkeys(group for _, side in sides for group in side)
    # A side that has nobody in a condition's cell is not on that cell; else both scores are needed.
    scored = [{group: ~np.isnan(matrix) for group, matrix in side.items()} for _, side in sides]
    usable = {
        g: np.logical_and.reduce([has[g] | ~has[g].any(axis=0) for has in scored if g in has])
        & np.logical_or.reduce([has[g] for has in scored if g in has])
        for g in groups
    }
    contrasts: dict[Group, Matrix] = {group: np.where(usable[group], 0.0, np.nan) for group in groups}
    empty = np.zeros(1, bool)
    for (sign, side), has in zip(sides, scored, strict=True):
        sizes = {group: (usable[group] & has[group]).sum(axis=0) for group in side}
        everyone = sum(sizes.values())
        empty = empty | (everyone == 0)
        for group, matrix in side.items():
            contrasts[group] += sign * np.nan_to_num(matrix * ratio(sizes[group], everyone))
    n, *estimates = _sum_of_means(map(_moments, contrasts.values()))
    return Estimate(n, *(np.where(empty, np.nan, estimate + constant) for estimate in estimates))


def _moments(matrix: Matrix) -> tuple[NDArray[np.int64], Vector, Vector]:
    """Each column's count, mean and variance, without its NaNs."""
    present = ~np.isnan(matrix)
    n = present.sum(axis=0)
    means = ratio(matrix.sum(axis=0, where=present), n)
    deviations = matrix - means
    return n, means, ratio(np.square(deviations, out=deviations).sum(axis=0, where=present), n - 1)


def _sum_of_means(parts: Iterable[tuple[NDArray[np.int64], Vector, Vector]]) -> Estimate:
    """Student's interval for one mean, and Welch's for a sum of independent ones."""
    n, means, variances = map(np.array, zip(*parts, strict=True))
    errors = ratio(variances, n)
    total = np.where(n.any(axis=0), means.sum(axis=0, where=n > 0), np.nan)
    error = errors.sum(axis=0, where=n > 0)
    freedom = ratio(error**2, ratio(errors**2, n - 1).sum(axis=0, where=n > 0))
    margin = np.where(error < 1e-100, 0, stdtrit(freedom, 0.975) * np.sqrt(error))
    return Estimate(n.sum(axis=0), total, total - margin, total + margin)


def resampled_means(sample: Sample, seed: int) -> Matrix:
    """(resamples, cells): the means of participants drawn with replacement within each condition.

    Very many participants are first pooled into batches, which are as independent as they are.
    """
    sums = counts = np.zeros(1)
    for group, matrix in sample.items():
        batches = np.array_split(matrix, MOST_BATCHES) if len(matrix) > MOST_BATCHES else None
        totals = np.array([np.nansum(b, axis=0) for b in batches]) if batches else np.nan_to_num(matrix)
        sizes = np.array([(~np.isnan(b)).sum(axis=0) for b in batches]) if batches else ~np.isnan(matrix)
        weights = _weights(seed, group.name, len(totals))
        sums, counts = sums + weights @ totals, counts + weights @ sizes.astype(float)
    return ratio(sums, counts)


@functools.lru_cache(maxsize=16)
def _weights(seed: int, condition: str, size: int) -> Matrix:
    """How often each resample draws each participant."""
    drawn = (uniform(streams(range(RESAMPLES), seed, condition, "bootstrap"), size) * size).astype(int)
    tally = np.bincount((drawn + size * np.arange(RESAMPLES)[:, None]).ravel(), minlength=RESAMPLES * size)
    return tally.reshape(RESAMPLES, size).astype(float)
