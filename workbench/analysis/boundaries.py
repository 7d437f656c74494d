"""The line on a grid along which the likeliest answer changes."""

import itertools

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]


def boundary(xs: Array, ys: Array, p: Array) -> Array:
    """(pieces, 4): the x and y of each one's two ends. `p` is (xs, ys, answers).

    In each square of the grid, the crossings of its sides are joined at their mean.
    """
    winner, pieces = p.round(9).argmax(axis=2), []  # rounding must not draw a line through a tie
    for i, j in itertools.product(range(len(xs) - 1), range(len(ys) - 1)):
        crossings = []
        for a, b in itertools.pairwise([(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1), (i, j)]):
            if winner[a] != winner[b]:
                ahead, behind = (p[at][winner[a]] - p[at][winner[b]] for at in (a, b))
                start, end = (np.array([xs[at[0]], ys[at[1]]]) for at in (a, b))
                crossings.append(start + (end - start) * np.clip(ahead / (ahead - behind), 0, 1))
        pieces += [[*crossing, *np.mean(crossings, axis=0)] for crossing in crossings]
    return np.reshape(pieces, (-1, 4)).astype(float)
