"""From a model's probabilities to a response."""

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.concepts import tied
from workbench.jit import kernel


@kernel
def respond(
    raw: NDArray[np.float64],
    allowed: NDArray[np.bool_],
    columns: NDArray[np.intp],
    sample: bool,
    gamma: float,
    lapse: float,
    luck: NDArray[np.float64],
    p: NDArray[np.float64],
    responses: NDArray[np.int32],
) -> None:
    """Renormalize each row of `raw` over the `allowed` values, write it to `p`'s `columns`, and choose one.

    Probabilities are raised to the power `gamma` first. With the chance `lapse`, the response is a guess.
    """
    for t in range(len(raw) if len(allowed) else 0):
        total, options = 0.0, 0
        for v in range(len(allowed)):
            total += raw[t, v] * allowed[v]
            options += allowed[v]
        highest = 0.0
        for v in range(len(allowed)):
            p[t, columns[v]] = allowed[v] * (raw[t, v] / total if total > 0 else 1 / options)
            highest = max(highest, p[t, columns[v]])
        if gamma != 1:
            total = 0.0
            for v in range(len(allowed)):
                p[t, columns[v]] = (p[t, columns[v]] / highest) ** gamma  # the likeliest can't underflow
                total += p[t, columns[v]]
            for v in range(len(allowed)):
                p[t, columns[v]] /= total
            highest = 1 / total
        # Both rules are a lottery: by probability, or evenly among the likeliest.
        tickets = 0.0
        for v in range(len(allowed)):
            tickets += p[t, columns[v]] if sample else tied(highest, p[t, columns[v]])
        left = luck[t] * tickets
        for v in range(len(allowed)):
            share = p[t, columns[v]] if sample else tied(highest, p[t, columns[v]])
            if lapse > 0:
                guess = lapse * allowed[v] / options
                share = (1 - lapse) * share + guess * tickets
                p[t, columns[v]] = (1 - lapse) * p[t, columns[v]] + guess
            if share > 0 and left >= 0:
                responses[t] = columns[v]
            left -= share
