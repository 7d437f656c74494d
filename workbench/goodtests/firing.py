"""Which rules fire for an object, and the support that each class gets from them."""

import numpy as np
from numpy.typing import NDArray

from workbench.goodtests.bits import NONE, ZERO, Bits, Words, counterexample, having, popcount, within
from workbench.goodtests.search import Tests
from workbench.jit import kernel


@kernel
def extents(table: Bits, tests: Tests, out: Words) -> None:
    for t in range(len(tests.labels)):
        for w in range(len(table.objects)):
            out[t, w] = having(table, tests.values[t], tests.values[t], table.objects[w], w)


@kernel
def fire(
    table: Bits,
    tests: Tests,
    values: Words,
    by_girts: bool,
    fired: NDArray[np.bool_],
    scores: NDArray[np.int64],
) -> None:
    """A class scores one for each object that supports some firing rule of its own."""
    for t in range(len(tests.labels)):
        # An object holds one of a GMRT's GIRTs just if what it shares with the GMRT is still a test.
        test = tests.values[t]
        fired[t] = (
            counterexample(table, tests.labels[t], test, values) == NONE if by_girts else within(test, values)
        )
    for label in range(len(scores)):
        scores[label] = 0
    for w in range(len(table.objects)):
        counted = ZERO  # no object supports rules of two classes
        for t in range(len(tests.labels)):
            if fired[t]:
                new = having(table, tests.values[t], tests.values[t], table.objects[w] & ~counted, w)
                scores[tests.labels[t]] += popcount(new)
                counted |= new
