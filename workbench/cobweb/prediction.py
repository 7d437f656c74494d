"""Prediction: find the concepts that suit an instance, best first or by one descent, and mix them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.ablations import BEST, PATH, POSTERIOR, PRIOR, Ablations
from workbench.cobweb.concepts import NONE, Hierarchy, luckier, tied
from workbench.cobweb.learning import focus, rank
from workbench.cobweb.statistics import Statistics
from workbench.jit import inlined, prefetch

CACHED = 4096  # concepts: a smaller tree stays in the processor's cache
MATCH = np.dtype([("score", np.float64), ("concept", np.uint32), ("id", np.uint32)])

type Matches = NDArray[Any]
type Match = tuple[float, int, int]


@inlined
def _get(matches: Matches, i: int) -> Match:
    match = matches[np.uint64(i)]
    return match["score"], match["concept"], match["id"]


@inlined
def _put(matches: Matches, i: int, value: Match) -> None:
    match = matches[np.uint64(i)]
    match["score"], match["concept"], match["id"] = value


@inlined
def _precedes(tree: Hierarchy, a: Match, b: Match) -> bool:
    return luckier(tree, a[2], b[2]) if tied(a[0], b[0]) else a[0] > b[0]


@inlined
def _sift_up(tree: Hierarchy, heap: Matches, i: int, match: Match) -> None:
    while i > 0 and _precedes(tree, match, _get(heap, (i - 1) >> 1)):
        _put(heap, i, _get(heap, (i - 1) >> 1))
        i = (i - 1) >> 1
    _put(heap, i, match)


@inlined
def _replace_top(tree: Hierarchy, heap: Matches, size: int, match: Match) -> None:
    # Sinking the gap to the bottom first needs no branch that the processor could guess wrongly.
    i, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += _precedes(tree, _get(heap, child + 1), _get(heap, child))
        _put(heap, i, _get(heap, child))
        i, child = child, 2 * child + 1
    _sift_up(tree, heap, i, match)


@inlined
def _match(tree: Hierarchy, stats: Statistics, c: int) -> Match:
    concept = tree.concepts[c]
    parent = c if concept["parent"] == NONE else concept["parent"]
    score = stats.log_likelihood(c, concept["count"], parent, tree.concepts[parent]["count"])
    return score, c, concept["id"]


@inlined
def _visit(tree: Hierarchy, stats: Statistics, c: int) -> Match:
    """Score a concept, while the two that can follow it are loaded."""
    for following in tree.concepts[c]["sibling"], tree.concepts[c]["child"]:
        if following != NONE and tree.state[0]["size"] > CACHED:
            prefetch(tree.concepts, following, 1)
            stats.anticipate(following)
    return _match(tree, stats, c)


@inlined
def search(tree: Hierarchy, stats: Statistics, heap: Matches, found: Matches) -> int:
    """Fill `found` with concepts in the order that the search expands them, and return how many."""
    size = 0
    match = _match(tree, stats, tree.state[0]["root"])
    for i in range(len(found)):
        _put(found, i, match)
        child = tree.concepts[match[1]]["child"]
        if child == NONE:
            if size == 0:
                return i + 1
            size -= 1
            match = _get(heap, size)
        else:
            # The best child is often next, so it stays out of the heap until that is known.
            match = _visit(tree, stats, child)
            child = tree.concepts[child]["sibling"]
            while child != NONE:
                other = _visit(tree, stats, child)
                if _precedes(tree, other, match):
                    match, other = other, match
                _sift_up(tree, heap, size, other)
                size += 1
                child = tree.concepts[child]["sibling"]
        if size > 0 and _precedes(tree, _get(heap, 0), match):
            top = _get(heap, 0)
            _replace_top(tree, heap, size, match)
            match = top
    return len(found)


@inlined
def descend(tree: Hierarchy, stats: Statistics, levels: int) -> int:
    """Follow the child that would gain most from x, for so many levels or down to a leaf."""
    c: int = tree.state[0]["root"]
    for _ in range(levels):
        if tree.concepts[c]["child"] == NONE:
            break
        focus(tree, stats, c, True)
        c = rank(tree, stats, c)[0]
    return c


@inlined
def gather(tree: Hierarchy, stats: Statistics, heap: Matches | None, found: Matches) -> int:
    """The concepts that `search` finds, in any order; or, with no heap, the leaf that `descend` reaches."""
    if heap is None:
        leaf = descend(tree, stats, tree.state[0]["size"])
        _put(found, 0, (0.0, leaf, tree.concepts[leaf]["id"]))
        return int(leaf != NONE)
    return _likeliest(tree, stats, heap, found)


@inlined
def _likeliest(tree: Hierarchy, stats: Statistics, heap: Matches, found: Matches) -> int:
    """If the search would reach every concept, none is needed."""
    if tree.state[0]["size"] > len(found):
        return search(tree, stats, heap, found)
    size = 0
    for c in range(1, tree.state[0]["rows"]):
        if tree.concepts[c]["count"] > 0:
            _put(found, size, _match(tree, stats, c))
            size += 1
    return size


@inlined
def gather_ablated(
    tree: Hierarchy, stats: Statistics, heap: Matches, found: Matches, ablations: Ablations
) -> int:
    """As `search`. The heap is free afterwards, and holds each concept's log weight at the concept's row."""
    root = tree.state[0]["root"]
    if root == NONE:
        return 0
    size = _dive(tree, stats, found) if ablations.greedy else search(tree, stats, heap, found)
    highest, heap[root]["score"] = _highest(found, size, None), 0.0
    for i in range(size):
        score, c, _ = _get(found, i)
        if ablations.weights == PATH:  # a parent is always found before its children
            _pass_down(tree, stats, c, heap)
        elif ablations.weights == BEST:
            heap[c]["score"] = 0.0 if tied(highest, score) else -math.inf
        elif ablations.weights == PRIOR:
            heap[c]["score"] = math.log(tree.concepts[c]["count"])
        elif ablations.weights == POSTERIOR:
            heap[c]["score"] = math.log(tree.concepts[c]["count"]) + score
        else:
            heap[c]["score"] = score
    return size


@inlined
def _dive(tree: Hierarchy, stats: Statistics, found: Matches) -> int:
    """The search with no going back: only the best child of the last concept can come next."""
    match = _match(tree, stats, tree.state[0]["root"])
    for i in range(len(found)):
        _put(found, i, match)
        first = child = tree.concepts[match[1]]["child"]
        if first == NONE:
            return i + 1
        while child != NONE:
            other = _match(tree, stats, child)
            if child == first or _precedes(tree, other, match):
                match = other
            child = tree.concepts[child]["sibling"]
    return len(found)


@inlined
def _pass_down(tree: Hierarchy, stats: Statistics, parent: int, weights: Matches) -> None:
    """Divide a concept's weight among its children, in proportion to their posteriors."""
    total, child = -math.inf, tree.concepts[parent]["child"]
    while child != NONE:
        weights[child]["score"] = math.log(tree.concepts[child]["count"]) + _match(tree, stats, child)[0]
        total, child = np.logaddexp(total, weights[child]["score"]), tree.concepts[child]["sibling"]
    child = tree.concepts[parent]["child"]
    while child != NONE:
        weights[child]["score"] += weights[parent]["score"] - total
        child = tree.concepts[child]["sibling"]


@inlined
def _log_weight(found: Matches, i: int, weights: Matches | None) -> float:
    if weights is None:
        return float(found[i]["score"])
    return float(weights[found[i]["concept"]]["score"])


@inlined
def _highest(found: Matches, size: int, weights: Matches | None) -> float:
    highest = -math.inf
    for i in range(size):
        highest = max(highest, _log_weight(found, i, weights))
    return highest


@inlined
def mixture(
    tree: Hierarchy,
    stats: Statistics,
    found: Matches,
    size: int,
    weights: Matches | None,
    attribute: int,
    p: NDArray[np.float64],
) -> float:
    """Write the distribution of an attribute into `p`, which may be empty, and return the familiarity.

    The concepts' scores are their log weights, unless `gather_ablated` has left others in `weights`.
    """
    highest = _highest(found, size, weights)
    for value in range(len(p)):
        p[value] = 0
    total = familiarity = mass = 0.0
    for i in range(size):
        weight = math.exp(_log_weight(found, i, weights) - highest)
        total += weight
        familiarity += weight * found[i]["score"]
        if len(p):
            c = found[i]["concept"]
            mass += stats.mix(c, tree.concepts[c]["count"], weight, attribute, p)
    for value in range(len(p)):
        p[value] = p[value] / mass if mass > 0 else 1 / len(p)
    return familiarity / total if size else 0.0
