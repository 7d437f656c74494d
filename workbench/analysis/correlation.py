"""Correlations along the last axis, so that a thousand resamples take one call. A constant gives NaN."""

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.scores import ratio

DECIMALS = 9  # values that agree to here are tied, and differ only by rounding

type Values = NDArray[np.float64]


def pearson(x: Values, y: Values) -> Values:
    x, y = (v - v.mean(axis=-1, keepdims=True) for v in (x, y))
    r = ratio(np.vecdot(x, y), np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)))
    return np.where(is_constant(x) | is_constant(y), np.nan, np.clip(r, -1, 1))


def spearman(x: Values, y: Values) -> Values:
    return pearson(ranks(x), ranks(y))


def is_constant(values: Values) -> NDArray[np.bool_]:
    return np.asarray(np.ptp(values, axis=-1) < 10.0**-DECIMALS)


def ranks(values: Values) -> Values:
    """Ties share their mean rank. (scipy.stats would take longer to import than a study takes to run.)"""
    order = values.argsort(axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    steps = np.diff(ordered, axis=-1, prepend=-np.inf, append=np.inf) >= 10.0**-DECIMALS
    places = np.arange(values.shape[-1])
    first = np.maximum.accumulate(np.where(steps[..., :-1], places, 0), axis=-1)
    last = np.minimum.accumulate(np.where(steps[..., 1:], places, len(places))[..., ::-1], axis=-1)[..., ::-1]
    result = np.empty(values.shape)
    np.put_along_axis(result, order, (first + last) / 2 + 1, axis=-1)
    return np.where(np.isnan(ordered[..., -1:]), np.nan, result)
