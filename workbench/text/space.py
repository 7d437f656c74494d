"""The space in which the tree sees embeddings: their whitening, if any, and the variance added to all."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.decomposition import FastICA
lazy from sklearn.exceptions import ConvergenceWarning

from workbench.text.vectors import Vectors

PRIOR_SHARE = 0.25  # of the mean variance of a dimension
LEAST_VARIANCE = 1e-12
KEPT_VARIANCE = 0.96  # the share that whitening keeps
MOST_FITTED = 20_000  # vectors that whitening is fitted to, evenly spaced


@dataclass(frozen=True)
class Space:
    prior_variance: float
    centre: NDArray[np.float64] | None = None  # (dimensions,)
    whitening: NDArray[np.float64] | None = None  # (dimensions, components)

    @classmethod
    def fit(cls, vectors: Vectors, whiten: bool, prior_variance: float | None) -> Self:
        # One variance for all: an encoder may have dead dimensions, whose own variance is next to 0.
        variance = float(vectors.var(axis=0, dtype=float).mean())
        if variance < LEAST_VARIANCE:
            return cls(prior_variance or PRIOR_SHARE)
        if not whiten:
            return cls(prior_variance or PRIOR_SHARE * variance)
        sample = vectors[:: -(-len(vectors) // MOST_FITTED)].astype(float)
        centre = sample.mean(axis=0)
        return cls(prior_variance or PRIOR_SHARE, centre, _whitening(sample - centre))

    def __call__(self, vectors: Vectors) -> NDArray[np.float64]:
        if self.centre is None or self.whitening is None:
            return vectors.astype(float)
        return (vectors - self.centre) @ self.whitening


def _whitening(centred: NDArray[np.float64]) -> NDArray[np.float64]:
    """Principal components of variance 1, rotated to be as independent as the tree takes them to be."""
    variances, axes = (part[..., ::-1] for part in np.linalg.eigh(centred.T @ centred / len(centred)))
    kept = np.searchsorted(np.cumsum(variances), KEPT_VARIANCE * variances.sum()) + 1
    sphering: NDArray[np.float64] = axes[:, :kept] / np.sqrt(variances[:kept])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # any rotation is white
        rotation = FastICA(whiten=False, tol=1e-3, max_iter=200, random_state=0).fit(centred @ sphering)
    return sphering @ np.asarray(rotation.components_, float).T
