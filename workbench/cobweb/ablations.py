"""Departures from the theory, as the kernels see them.

A kernel that is given None in their place is compiled without any of them, so the theory pays nothing.
"""

from typing import NamedTuple

from workbench.jit import inlined

WEIGHTS = ("likelihood", "posterior", "prior", "path", "best")
LIKELIHOOD, POSTERIOR, PRIOR, PATH, BEST = range(len(WEIGHTS))


class Ablations(NamedTuple):
    flat: bool
    merge: bool
    split: bool
    divide_by_k: bool
    greedy: bool
    weights: int


@inlined
def is_flat(ablations: Ablations | None) -> bool:
    if ablations is None:
        return False
    return ablations.flat


@inlined
def may_merge(ablations: Ablations | None) -> bool:
    if ablations is None:
        return True
    return ablations.merge and not ablations.flat


@inlined
def may_split(ablations: Ablations | None) -> bool:
    if ablations is None:
        return True
    return ablations.split


@inlined
def per_child(ablations: Ablations | None, gain: float, k: int) -> float:
    if ablations is None:
        return gain / k
    return gain / k if ablations.divide_by_k else gain
