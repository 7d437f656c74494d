"""The shape of a tree: concepts as rows of one array, and the links between them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.chance import draw
from workbench.jit import inlined

NONE = 0  # Row 0 is an empty concept that is in no tree. A link to it means "no concept".

CONCEPT = np.dtype(
    [
        ("parent", np.uint32),
        ("child", np.uint32),  # the first child
        ("sibling", np.uint32),  # the parent's next child; in a freed row, the next freed row
        ("children", np.uint32),  # how many
        ("count", np.uint32),  # instances
        ("id", np.uint32),  # in order of creation. A row is reused after a split, an id never.
        ("epoch", np.int64),  # when `cost` was computed
        ("cost", np.float64),  # H(C), or whatever the statistics put in its place
    ]
)
STATE = np.dtype(
    [
        ("seed", np.uint64),
        ("learned", np.int64),  # instances
        ("root", np.uint32),
        ("rows", np.uint32),  # ever used
        ("freed", np.uint32),  # the first freed row
        ("size", np.uint32),  # concepts in the tree
        ("created", np.int64),  # concepts ever made
        ("epoch", np.int64),  # moves on whenever every cached cost goes stale
    ]
)


class Hierarchy(NamedTuple):
    concepts: NDArray[Any]  # (capacity,) CONCEPT
    state: NDArray[Any]  # (1,) STATE


@inlined
def new_concept(tree: Hierarchy) -> int:
    """The row of a new, empty concept. Its statistics are the caller's to clear."""
    state = tree.state[0]
    row: int = state["freed"]
    if row == NONE:
        row = state["rows"]
        state["rows"] += 1
    else:
        state["freed"] = tree.concepts[row]["sibling"]
    concept = tree.concepts[row]
    concept["parent"] = concept["child"] = concept["sibling"] = NONE
    concept["children"] = concept["count"] = 0
    concept["id"] = state["created"]
    concept["epoch"] = -1
    state["created"] += 1
    state["size"] += 1
    return row


@inlined
def attach(tree: Hierarchy, parent: int, child: int) -> None:
    above, below = tree.concepts[parent], tree.concepts[child]
    below["parent"] = parent
    below["sibling"] = above["child"]
    above["child"] = child
    above["children"] += 1


@inlined
def detach(tree: Hierarchy, child: int) -> None:
    below = tree.concepts[child]
    above = tree.concepts[below["parent"]]
    above["children"] -= 1
    if above["child"] == child:
        above["child"] = below["sibling"]
        return
    before = tree.concepts[above["child"]]
    while before["sibling"] != child:
        before = tree.concepts[before["sibling"]]
    before["sibling"] = below["sibling"]


@inlined
def interpose(tree: Hierarchy, child: int, above: int) -> None:
    """Put the new concept `above` in the place of `child`, with `child` under it."""
    parent = tree.concepts[child]["parent"]
    if parent == NONE:
        tree.state[0]["root"] = above
    else:
        detach(tree, child)
        attach(tree, parent, above)
    attach(tree, above, child)


@inlined
def dissolve(tree: Hierarchy, row: int) -> None:
    """Replace a concept by its children, and free its row."""
    concept, state = tree.concepts[row], tree.state[0]
    detach(tree, row)
    child = concept["child"]
    while child != NONE:
        following = tree.concepts[child]["sibling"]
        attach(tree, concept["parent"], child)
        child = following
    concept["count"] = 0
    concept["sibling"] = state["freed"]
    state["freed"] = row
    state["size"] -= 1


@inlined
def tied(a: float, b: float) -> bool:
    """Symmetric stimuli make exact ties common. Chance has to break them, and rounding must not."""
    return abs(a - b) <= 1e-10 * max(1.0, abs(a))


@inlined
def luckier(tree: Hierarchy, a: int, b: int) -> bool:
    """Break a tie between two ids or two operators, by a hash of them, the seed and the instances learned."""
    key = draw(tree.state[0]["seed"], np.uint64(tree.state[0]["learned"]))
    return bool(draw(key, np.uint64(a)) > draw(key, np.uint64(b)))
