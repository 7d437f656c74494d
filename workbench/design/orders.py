"""Which items each participant gets in a phase, and in what order."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.design.plans import Plan
from workbench.design.schema import Runs

EMPTY = -1

type Chance = Callable[..., NDArray[np.float64]]  # (purpose, *shape) to (participants, *shape) in [0, 1)


def choose(
    plan: Plan, excluded: list[NDArray[np.intp]], chance: Chance, participants: int
) -> NDArray[np.intp]:
    """The places in the pool of each participant's items: (participants, most drawn), padded with EMPTY."""
    spec, size = plan.spec, len(plan.pool)
    chosen = np.ones((participants, size), bool)
    for items in excluded:
        chosen &= [~np.isin(plan.pool, own) for own in items]
    if wanted := spec.sample or spec.per_category:
        priority, chosen = np.where(chosen, chance("sample", size), np.inf), np.zeros_like(chosen)
        strata = plan.strata if spec.per_category else np.zeros_like(plan.strata)
        for stratum in range(strata.max() + 1):
            members = np.flatnonzero(strata == stratum)
            first = np.argpartition(priority[:, members], wanted - 1, axis=1)[:, :wanted]
            np.put_along_axis(chosen, members[first], True, axis=1)
    return _repeated(np.broadcast_to(np.arange(size), chosen.shape), chosen, plan.most_drawn)


def _repeated(
    values: NDArray[np.intp], times: NDArray[np.integer | np.bool_], length: int
) -> NDArray[np.intp]:
    """Row by row, each value so many times, and then EMPTY up to the length."""
    rows = np.full((len(values), length), EMPTY)
    rows[np.arange(length) < times.sum(axis=1, keepdims=True)] = np.repeat(
        values, times.ravel().astype(np.intp)
    )
    return rows


def arrange(plan: Plan, entries: NDArray[np.intp], chance: Chance) -> NDArray[np.intp]:
    """The items in order: (participants, blocks, length)."""
    if plan.spec.trials:
        return _with_replacement(plan, entries, chance)
    spec, items = plan.spec, np.tile(plan.pool[entries], plan.spec.repeats)
    times = np.tile(np.where(entries == EMPTY, 0, plan.copies[entries] // spec.repeats), spec.repeats)
    if spec.order == "blocked":
        strata, count = np.tile(plan.strata[entries], spec.repeats), plan.strata.max() + 1
        each = np.stack([_repeated(items, times * (strata == s), plan.length) for s in range(count)], axis=1)
        order = chance("categories", count).argsort(axis=1).repeat(spec.blocks, axis=1)
        blocks = np.take_along_axis(each, order[..., None], axis=1)
    else:
        blocks = _repeated(items, times, plan.length)[:, None].repeat(plan.blocks, axis=1)
    if spec.order == "listed":
        return blocks
    priority = chance("order", plan.blocks, plan.length)
    if plan.ragged:
        priority[blocks == EMPTY] = np.inf
    shuffled = np.take_along_axis(blocks, priority.argsort(axis=2), axis=2)
    return _in_runs(plan, shuffled, spec.order.repeat, chance) if isinstance(spec.order, Runs) else shuffled


def _with_replacement(plan: Plan, entries: NDArray[np.intp], chance: Chance) -> NDArray[np.intp]:
    items = plan.pool[entries]
    bounds = np.where(entries == EMPTY, 0, plan.stimuli.frequency[items]).cumsum(axis=1)
    bounds /= bounds[:, -1:]
    luck = chance("trials", plan.blocks, plan.length)
    return np.array(
        [own[ends.searchsorted(u, side="right")] for own, ends, u in zip(items, bounds, luck, strict=True)]
    )


def _in_runs(plan: Plan, shuffled: NDArray[np.intp], repeat: float, chance: Chance) -> NDArray[np.intp]:
    """Cut each category's trials at random into equally many runs, and deal one of each in every round.

    Deciding trial by trial would use up a category early, and so miss the share that was asked for.
    """
    categories, wanted = len(plan.tallies), plan.runs(repeat)
    runs = np.floor(wanted + chance("runs", plan.blocks, 1)).clip(1, min(plan.tallies))
    places = _dealt(chance("rounds", plan.blocks, int(wanted) + 1, categories + 1))
    strata = np.zeros(len(plan.stimuli.ids), np.intp)
    strata[plan.pool] = plan.strata
    grouped = np.take_along_axis(shuffled, strata[shuffled].argsort(axis=2, stable=True), axis=2)
    keys = []
    for stratum, trials in enumerate(plan.tallies):
        cuts = chance(f"cuts {stratum}", plan.blocks, trials - 1).argsort(axis=2).argsort(axis=2) < runs - 1
        rounds = np.cumulative_sum(cuts, axis=2, dtype=np.intp, include_initial=True)
        keys.append(rounds * categories + np.take_along_axis(places[..., stratum], rounds, axis=2))
    return np.take_along_axis(grouped, np.concatenate(keys, axis=2).argsort(axis=2, stable=True), axis=2)


def _dealt(luck: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each category's place in each round. No round starts with the category that ended the one before."""
    order = luck[..., :-1].argsort(axis=3)
    others = 1 + (luck[..., -1] * (order.shape[3] - 1)).astype(np.intp)
    for turn in range(1, order.shape[2]):
        this = order[:, :, turn]
        clash = np.nonzero(this[..., 0] == order[:, :, turn - 1, -1])
        first, other = (*clash, 0), (*clash, others[:, :, turn][clash])
        this[first], this[other] = this[other], this[first]
    return order.argsort(axis=3)
