"""The line on a grid along which the likeliest answer changes."""

import itertools

import numpy as np
from numpy.typing import NDArray

INDIFFERENT = 0.001  # a lead that changes by less than this is no boundary, as where a model only guesses

type Array = NDArray[np.float64]


def boundary(xs: Array, ys: Array, p: Array) -> Array:
    """(pieces, 4): the x and y of each one's two ends. `p` is (xs, ys, answers).

    In each square of the grid, the crossings of its sides are joined at their mean.
    """
    winner, pieces = p.argmax(axis=2), []
    for i, j in itertools.product(range(len(xs) - 1), range(len(ys) - 1)):
        crossings = []
        for a, b in itertools.pairwise([(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1), (i, j)]):
            ahead, behind = (p[at][winner[a]] - p[at][winner[b]] for at in (a, b))
            if ahead - behind > INDIFFERENT:
                start, end = (np.array([xs[at[0]], ys[at[1]]]) for at in (a, b))
                crossings.append(start + (end - start) * ahead / (ahead - behind))
        pieces += [[*crossing, *np.mean(crossings, axis=0)] for crossing in crossings]
    return np.reshape(pieces, (-1, 4)).astype(float)
