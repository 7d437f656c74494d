"""A bounded search for the least loss: a scan of the whole box, then Nelder-Mead from its best points.

A simulated model's loss has steps and plateaus, so the search uses no gradient. It moves in a unit cube that
`Free` maps onto the bounds, and so can't leave them.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.stats import qmc

from workbench.errors import InputError, listing
from workbench.fitting.space import Free, Values, significant
from workbench.simulate.pieces import check_stop

FEWEST_EVALUATIONS, MOST_EVALUATIONS = 10, 100_000
STARTS = 3
STEP, PRECISION = 0.15, 0.002  # the first simplex and the last, as shares of each range
NEAR = 0.005  # to a bound, as a share of the range
SAME = 1e-9  # losses this close are equal
UNDEFINED = 1e100  # stands for a loss of NaN, since the simplex subtracts losses

type Place = NDArray[np.float64]


class Found(TypedDict):
    values: Values
    loss: float
    start_loss: float
    evaluations: int
    at_bound: dict[str, str]  # "low" or "high"
    warnings: list[str]


def check_budget(evaluations: int | None) -> None:
    if evaluations is not None and not FEWEST_EVALUATIONS <= evaluations <= MOST_EVALUATIONS:
        raise InputError(
            f"evaluations must be from {FEWEST_EVALUATIONS} to {MOST_EVALUATIONS:,}, not {evaluations}"
        )


def search(
    loss: Callable[[Values], float], free: Sequence[Free], start: Values, evaluations: int | None
) -> Found:
    """`start` is what the model has now. It is a candidate only if it lies within the bounds."""
    walk, budget = _Walk(loss, free), evaluations or 50 + 100 * len(free)
    inside = all(f.low <= start.get(f.name, math.nan) <= f.high for f in free)
    start_loss = walk.at_values({f.name: start[f.name] for f in free}) if inside else loss({})
    settled = True
    if free:
        scan = qmc.Sobol(len(free), rng=0).random_base2(int(math.log2(budget / 4)))
        promising = sorted(scan, key=walk)[:STARTS]
        for place in promising:
            walk.descend(place, (budget - len(scan)) // (2 * STARTS))
        walk.try_the_ends()
        settled = walk.descend(walk.best_place, budget - len(walk.losses))
        while walk.try_the_ends():  # it ends, since each pass that goes on has lowered the loss
            settled = walk.descend(walk.best_place, budget - len(walk.losses))
    if walk.least >= UNDEFINED:
        warning = "nothing was fitted: the model's means are constant or missing at every point tried"
        return Found(
            values={},
            loss=math.nan,
            start_loss=math.nan,
            evaluations=len(walk.losses),
            at_bound={},
            warnings=[warning],
        )
    inert, at_bound = walk.diagnose()
    warnings = list(_warnings(free, walk.best, inert, at_bound))
    if free and inside and start_loss <= walk.least + SAME:
        warnings.append("no point tried fits better than the starting values, so those are reported")
    if not settled:
        warnings.append(f"the search had not settled; allow more than {budget} with --evaluations")
    return Found(
        values=walk.best,
        loss=walk.least,
        start_loss=start_loss if start_loss < UNDEFINED else math.nan,
        evaluations=len(walk.losses),
        at_bound=at_bound,
        warnings=warnings,
    )


class _Walk:
    """The points tried so far. Of equally good ones, the first is the best."""

    def __init__(self, loss: Callable[[Values], float], free: Sequence[Free]) -> None:
        self._loss, self._free = loss, free
        self.losses: dict[tuple[float, ...], float] = {}
        self.best: Values = {}
        self.least = math.inf

    def __call__(self, place: Place) -> float:
        return self.at_values({f.name: f.value(share) for f, share in zip(self._free, place, strict=True)})

    def at_values(self, values: Values) -> float:
        point = tuple(values.values())
        if point not in self.losses:
            check_stop()
            loss = self._loss(values)
            self.losses[point] = loss if math.isfinite(loss) else UNDEFINED
            if self.losses[point] < self.least - SAME:
                self.best, self.least = values, self.losses[point]
        return self.losses[point]

    @property
    def best_place(self) -> Place:
        return np.array([f.share(self.best[f.name]) for f in self._free])

    def descend(self, place: Place, evaluations: int) -> bool:
        """Whether the simplex shrank to a point in time."""
        # An angle has no walls for the simplex to collapse against, and still reaches both ends of a range.
        angles = np.arccos(1 - 2 * np.clip(place, 0, 1)) / np.pi
        inward = np.diag(np.where(angles < 0.5, STEP, -STEP))
        options: dict[str, Any] = {
            "initial_simplex": np.vstack([angles, angles + inward]),
            "maxfev": max(evaluations, len(place) + 2),
            "xatol": PRECISION,
            "fatol": math.inf,
        }
        found = minimize(
            lambda at: self((1 - np.cos(np.pi * at)) / 2), angles, method="Nelder-Mead", options=options
        )
        return bool(found.success)

    def try_the_ends(self) -> bool:
        """Whether moving one parameter to an end or to the middle did better."""
        before = self.least
        for f in self._free:
            self._along(f)
        return self.least < before

    def diagnose(self) -> tuple[list[str], dict[str, str]]:
        """The parameters that make no difference, and those that are at a bound or would do as well there."""
        inert, at_bound = [], {}
        for f in self._free:
            low, middle, high = (loss <= self.least + SAME for loss in self._along(f))
            share = f.share(self.best[f.name])
            if low and middle and high:
                inert.append(f.name)
            elif low or share <= NEAR:
                at_bound[f.name] = "low"
            elif high or share >= 1 - NEAR:
                at_bound[f.name] = "high"
        return inert, at_bound

    def _along(self, f: Free) -> list[float]:
        return [self.at_values(self.best | {f.name: f.value(share)}) for share in (0, 0.5, 1)]


def _warnings(
    free: Sequence[Free], best: Values, inert: list[str], at_bound: Mapping[str, str]
) -> Iterator[str]:
    if inert:
        yield f"the fit does not depend on {listing(inert)}, so the value reported is arbitrary"
    for f in free:
        if f.name in at_bound:
            side, bound = ("lower", f.low) if at_bound[f.name] == "low" else ("upper", f.high)
            near = abs(f.share(best[f.name]) - f.share(bound)) <= NEAR
            yield f"{f.name} {'is' if near else 'fits as well'} at its {side} bound, {significant(bound, 6)}"
