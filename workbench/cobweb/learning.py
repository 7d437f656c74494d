"""Learning: an instance sinks through the tree, and at each level the best of four operators is applied."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.ablations import Ablations, is_flat, may_merge, may_split, per_child
from workbench.cobweb.concepts import (
    NONE,
    Hierarchy,
    attach,
    detach,
    dissolve,
    interpose,
    luckier,
    new_concept,
    tied,
)
from workbench.cobweb.statistics import Instances, Statistics
from workbench.jit import inlined

INSERT, CREATE, MERGE, SPLIT, JOIN, FORK = range(6)  # the four operators, and the two ends at a leaf
DECISION = np.dtype(
    [
        ("concept", np.uint32),  # an id, as are the next two
        ("best", np.uint32),
        ("second", np.uint32),
        ("action", np.uint32),
        ("utilities", np.float64, 4),
    ]
)

type Utilities = tuple[float, float, float, float]
type Log = NDArray[Any] | None  # of DECISION. With None, no logging is compiled.


@inlined
def cost(tree: Hierarchy, stats: Statistics, c: int) -> float:
    """H(C), from the cache if that is fresh."""
    concept, epoch = tree.concepts[c], tree.state[0]["epoch"]
    if concept["epoch"] != epoch:
        concept["cost"], concept["epoch"] = stats.cost(c, concept["count"]), epoch
    cached: float = concept["cost"]
    return cached


@inlined
def _weighted_cost(tree: Hierarchy, stats: Statistics, c: int) -> float:
    count: int = tree.concepts[c]["count"]
    return count * cost(tree, stats, c)


@inlined
def focus(tree: Hierarchy, stats: Statistics, parent: int, joined: bool) -> bool:
    """Get ready to score a concept's children. True if their costs depend on it, and so are stale."""
    stale = stats.focus(parent, tree.concepts[parent]["count"], joined)
    if stale:
        tree.state[0]["epoch"] += 1
    return stale


@inlined
def _cost_below(tree: Hierarchy, stats: Statistics, parent: int) -> float:
    total, child = 0.0, tree.concepts[parent]["child"]
    while child != NONE:
        stats.anticipate(child)  # most likely ranked next
        total += _weighted_cost(tree, stats, child)
        child = tree.concepts[child]["sibling"]
    return total


@inlined
def _outranks(tree: Hierarchy, a: int, gain_a: float, b: int, gain_b: float) -> bool:
    if not tied(gain_a, gain_b):
        return gain_a > gain_b
    first, second = tree.concepts[a], tree.concepts[b]
    if first["count"] != second["count"]:
        return bool(first["count"] > second["count"])
    return luckier(tree, first["id"], second["id"])


@inlined
def rank(tree: Hierarchy, stats: Statistics, parent: int) -> tuple[int, int, float, float]:
    """The two children that gain most from x; H(best + x); and the sum of n H over all the children."""
    best = second = child = tree.concepts[parent]["child"]
    best_gain = second_gain = -math.inf
    best_cost = total = 0.0
    while child != NONE:
        n = tree.concepts[child]["count"]
        before, after = _weighted_cost(tree, stats, child), stats.cost_with(child, n)
        gain = before - (n + 1) * after
        total += before
        if _outranks(tree, child, gain, best, best_gain):
            second, second_gain = best, best_gain
            best, best_gain, best_cost = child, gain, after
        elif _outranks(tree, child, gain, second, second_gain):
            second, second_gain = child, gain
        child = tree.concepts[child]["sibling"]
    return best, second, best_cost, total


@inlined
def _utilities(
    tree: Hierarchy,
    stats: Statistics,
    parent: int,
    ranking: tuple[int, int, float, float],
    parent_cost: float,
    lone_cost: float,
    ablations: Ablations | None,
) -> Utilities:
    """The utility of the partition that each operator would leave; -inf where it is not offered.

    `parent_cost` is H(parent + x) and `lone_cost` is H({x}).
    """
    best, second, best_cost, total = ranking
    n, k = tree.concepts[parent]["count"], tree.concepts[parent]["children"]
    n_best, n_second = tree.concepts[best]["count"], tree.concepts[second]["count"]
    rest = total - _weighted_cost(tree, stats, best)
    insert = per_child(ablations, parent_cost - (rest + (n_best + 1) * best_cost) / (n + 1), k)
    create = per_child(ablations, parent_cost - (total + lone_cost) / (n + 1), k + 1)
    merge = split = -math.inf
    if k > 2 and may_merge(ablations):
        merged = (n_best + n_second + 1) * stats.cost_merged(best, n_best, second, n_second)
        gain = parent_cost - (rest - _weighted_cost(tree, stats, second) + merged) / (n + 1)
        merge = per_child(ablations, gain, k - 1)
    if tree.concepts[best]["child"] != NONE and may_split(ablations):
        if focus(tree, stats, parent, False):
            rest = _cost_below(tree, stats, parent) - _weighted_cost(tree, stats, best)
        below = _cost_below(tree, stats, best)
        gain = cost(tree, stats, parent) - (rest + below) / n
        split = per_child(ablations, gain, k + tree.concepts[best]["children"] - 1)
    return insert, create, merge, split


@inlined
def _winner(tree: Hierarchy, utilities: Utilities) -> int:
    winner, highest = INSERT, utilities[INSERT]
    for operator in range(CREATE, SPLIT + 1):
        utility = utilities[operator]
        if luckier(tree, operator, winner) if tied(highest, utility) else utility > highest:
            winner, highest = operator, utility
    return winner


@inlined
def _add(tree: Hierarchy, stats: Statistics, c: int, new_cost: float) -> None:
    concept = tree.concepts[c]
    stats.add(c, concept["count"])
    concept["count"] += 1
    concept["cost"], concept["epoch"] = new_cost, tree.state[0]["epoch"]


@inlined
def cover(tree: Hierarchy, stats: Statistics, c: int, child: int) -> None:
    """Count a child's instances in the concept that has been put above it."""
    stats.absorb(c, tree.concepts[c]["count"], child, tree.concepts[child]["count"])
    tree.concepts[c]["count"] += tree.concepts[child]["count"]


@inlined
def _empty_concept(tree: Hierarchy, stats: Statistics) -> int:
    c = new_concept(tree)
    stats.clear(c)
    return c


@inlined
def _generalize(tree: Hierarchy, stats: Statistics, c: int) -> int:
    """Put a copy of a concept above it."""
    above = _empty_concept(tree, stats)
    interpose(tree, c, above)
    cover(tree, stats, above, c)
    return above


@inlined
def _note(
    tree: Hierarchy, log: Log, step: int, rows: tuple[int, int, int], action: int, u: Utilities
) -> None:
    if log is not None:
        entry = log[step]
        entry["concept"], entry["action"] = tree.concepts[rows[0]]["id"], action
        entry["best"], entry["second"] = tree.concepts[rows[1]]["id"], tree.concepts[rows[2]]["id"]
        for operator in range(4):
            entry["utilities"][operator] = u[operator]


@inlined
def learn(
    tree: Hierarchy, stats: Statistics, instances: Instances, row: int, log: Log, ablations: Ablations | None
) -> int:
    """Learn one instance, and return its leaf. The caller has left room for two concepts a leaf."""
    state = tree.state[0]
    if stats.present(instances, row, True):
        state["epoch"] += 1
    leaf = _sink(tree, stats, log, ablations)
    state["learned"] += 1
    return leaf


@inlined
def _sink(tree: Hierarchy, stats: Statistics, log: Log, ablations: Ablations | None) -> int:
    state = tree.state[0]
    if state["root"] == NONE:
        state["root"] = _empty_concept(tree, stats)
    c: int = state["root"]
    lone_cost = stats.cost_with(NONE, 0)
    new_cost = stats.cost_with(c, tree.concepts[c]["count"])  # always H(c + x)
    step = 0
    while tree.concepts[c]["child"] != NONE:
        if focus(tree, stats, c, True):
            new_cost = stats.cost_with(c, tree.concepts[c]["count"])
        ranking = rank(tree, stats, c)
        best, second, best_cost, _ = ranking
        utilities = _utilities(tree, stats, c, ranking, new_cost, lone_cost, ablations)
        operator = _winner(tree, utilities)
        _note(tree, log, step, (c, best, second), operator, utilities)
        step += 1
        if operator == SPLIT:
            dissolve(tree, best)
            continue
        if operator == CREATE:
            break
        _add(tree, stats, c, new_cost)
        c, new_cost = best, best_cost
        if operator == MERGE:
            c = _generalize(tree, stats, best)
            detach(tree, second)
            attach(tree, c, second)
            cover(tree, stats, c, second)
            new_cost = stats.cost_with(c, tree.concepts[c]["count"])
    else:
        n = tree.concepts[c]["count"]
        joins = n == 0 or stats.matches(c, n) or (is_flat(ablations) and c != state["root"])
        _note(
            tree, log, step, (c, c, c), JOIN if joins else FORK, (-math.inf, -math.inf, -math.inf, -math.inf)
        )
        if joins:
            _add(tree, stats, c, new_cost)
            return c
        c = _generalize(tree, stats, c)
    _add(tree, stats, c, new_cost)
    leaf = _empty_concept(tree, stats)
    attach(tree, c, leaf)
    _add(tree, stats, leaf, lone_cost)
    return leaf
