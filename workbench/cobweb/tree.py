"""A Cobweb tree: the owner of the arrays, and the one way from Python into the kernels."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.ablations import Ablations
from workbench.cobweb.concepts import CONCEPT, NONE, STATE, Hierarchy
from workbench.cobweb.learning import cost, cover, focus, learn
from workbench.cobweb.prediction import MATCH, Matches, descend, gather, gather_ablated, mixture
from workbench.cobweb.statistics import Instances, Statistics, grown
from workbench.jit import kernel

SLICE = 4096  # instances to a call of the kernel, which Ctrl-C can't interrupt


@kernel
def _run(
    tree: Hierarchy,
    stats: Statistics,
    heap: Matches | None,
    found: Matches,
    queries: Instances,
    attribute: int,
    p: NDArray[np.float64],
    familiarity: NDArray[np.float64],
    lessons: Instances,
    leaves: NDArray[np.uint32],
    ablations: Ablations | None,
) -> None:
    for row in range(max(len(familiarity), len(leaves))):
        if row < len(familiarity):
            stats.present(queries, row, False)
            if ablations is None:
                size = gather(tree, stats, heap, found)
                familiarity[row] = mixture(tree, stats, found, size, None, attribute, p[row])
            else:
                size = gather_ablated(tree, stats, heap, found, ablations)  # type: ignore[arg-type]
                familiarity[row] = mixture(tree, stats, found, size, heap, attribute, p[row])
        if row < len(leaves):
            leaves[row] = learn(tree, stats, lessons, row, None, ablations)


@kernel
def _refresh_costs(tree: Hierarchy, stats: Statistics) -> None:
    focus(tree, stats, tree.state[0]["root"], False)
    for c in range(1, tree.state[0]["rows"]):
        if tree.concepts[c]["count"] > 0:
            cost(tree, stats, c)


@kernel
def _classify(tree: Hierarchy, stats: Statistics, queries: Instances, found: NDArray[np.uint32]) -> None:
    for row in range(len(found)):
        stats.present(queries, row, False)
        found[row] = descend(tree, stats, 1)


@kernel
def _recount(tree: Hierarchy, stats: Statistics, lessons: Instances, leaves: NDArray[np.uint32]) -> None:
    for c in range(1, tree.state[0]["rows"]):
        stats.clear(c)
        tree.concepts[c]["count"] = 0
    for row in range(len(leaves)):
        stats.present(lessons, row, True)
        stats.add(leaves[row], tree.concepts[leaves[row]]["count"])
        tree.concepts[leaves[row]]["count"] += 1
    c, descending = tree.state[0]["root"], True
    while True:  # children before their parents
        concept = tree.concepts[c]
        if descending and concept["child"] != NONE:
            c = concept["child"]
            continue
        if concept["parent"] == NONE:
            break
        cover(tree, stats, concept["parent"], c)
        descending = concept["sibling"] != NONE
        c = concept["sibling"] if descending else concept["parent"]
    tree.state[0]["epoch"] += 1


@kernel
def _repeat(tree: Hierarchy, stats: Statistics, lesson: Instances, c: int) -> None:
    tree.state[0]["epoch"] += stats.present(lesson, 0, True)
    tree.state[0]["learned"] += 1
    while c != NONE:
        concept = tree.concepts[c]
        stats.add(c, concept["count"])
        concept["count"] += 1
        concept["epoch"] = -1
        c = concept["parent"]


class Tree[S: Statistics]:
    """A tree of concepts with one kind of statistics. It is not safe to share between threads."""

    def __init__(self, stats: S, seed: int, greedy: bool = False, ablations: Ablations | None = None) -> None:
        """`stats` must be empty. It is copied before it is changed, so many trees can start from one.

        A `greedy` tree answers from the one leaf that it descends to, and gives no familiarity.
        """
        state = np.array([(seed, 0, 0, 1, 0, 0, 0, 0)], STATE)
        self.hierarchy = Hierarchy(np.zeros(1, CONCEPT), state)
        self.stats, self.greedy, self.ablations = stats, greedy, ablations
        self._room = 0  # instances that can be learned before the arrays have to be looked at again
        self.heap = np.empty(0, MATCH)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """joblib may hand over read-only arrays, and even a prediction writes to some."""
        vars(self).update(copy.deepcopy(state))

    def reserve(self, instances: int) -> None:
        """Make room for more instances: a leaf for each at most, and fewer inner concepts than leaves."""
        concepts, state = self.hierarchy
        _, learned, _, rows, _, size, _, _ = state[0].item()
        capacity, leaves = len(concepts), min(size, learned)  # at most
        if 2 * (leaves + instances) >= capacity:
            capacity = max(capacity, 2 * (leaves + max(instances, leaves, 32)) + 1)
        if len(self.heap) < capacity:
            self.heap = np.empty(capacity, MATCH)
        self._room = min(capacity // 2 - leaves, SLICE)
        self.hierarchy = Hierarchy(grown(concepts, rows, capacity), state)
        self.stats = self.stats.resized(self.stats, capacity, learned, self._room)

    @property
    def root(self) -> int:
        return int(self.hierarchy.state["root"][0])

    @property
    def learned(self) -> int:
        return int(self.hierarchy.state["learned"][0])

    def concepts(self) -> NDArray[Any]:
        """A copy of the rows in use, with fresh costs. A row whose count is 0 is not in the tree."""
        fresh = Hierarchy(
            self.hierarchy.concepts[: self.hierarchy.state["rows"][0]].copy(), self.hierarchy.state
        )
        _refresh_costs(fresh, self.stats)
        return fresh.concepts

    def children(self, row: int) -> list[int]:
        concepts, children = self.hierarchy.concepts, []
        child = int(concepts["child"][row])
        while child != NONE:
            children.append(child)
            child = int(concepts["sibling"][child])
        return children

    def make_room(self, now: int, in_all: int) -> None:
        """Get ready for a kernel to learn `now` instances, the first of `in_all`."""
        if now > self._room or not len(self.heap):
            self.reserve(in_all)
        self._room -= now

    def recount(self, empty: S, lessons: Instances, leaves: NDArray[np.uint32]) -> None:
        """Keep the tree's shape, but describe every instance learned anew, in other attributes."""
        self.replace_statistics(empty.resized(empty, len(self.hierarchy.concepts), 0, self.learned))
        _recount(self.hierarchy, self.stats, lessons, leaves)

    def classify(self, queries: Instances) -> NDArray[np.uint32]:
        """For each query, the child of the root that would gain most from it, or a root with none."""
        found = np.empty(len(queries.nominal), np.uint32)
        self.make_room(0, 0)
        _classify(self.hierarchy, self.stats, queries, found)
        return found

    def replace_statistics(self, stats: S) -> None:
        """Go on with the same concepts laid out anew."""
        self.stats, self._room = stats, 0

    def learn(self, lessons: Instances) -> NDArray[np.uint32]:
        return self.run(lessons.part(slice(0)), lessons)[2]

    def repeat(self, lesson: Instances, leaf: int) -> None:
        """Count one more copy of an instance in the leaf that has it, and leave the tree's shape alone."""
        self.make_room(1, 1)
        _repeat(self.hierarchy, self.stats, lesson, leaf)

    def run(
        self,
        queries: Instances,
        lessons: Instances,
        attribute: int = 0,
        values: int = 0,
        max_nodes: int = 1,
    ) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.uint32]]:
        """Row by row, answer a query and then learn a lesson. Either may have no rows.

        Returns each query's distribution over the `values` of `attribute`, its familiarity, and each
        lesson's leaf. Numeric attributes are numbered after the nominal ones, and have one value: the mean.
        """
        asked, taught = len(queries.nominal), len(lessons.nominal)
        p, familiarity, leaves = np.empty((asked, values)), np.empty(asked), np.empty(taught, np.uint32)
        for start in range(0, max(asked, taught), SLICE):
            part = slice(start, start + SLICE)
            self.make_room(len(leaves[part]), max(taught - start, 0))
            heap, found = None if self.greedy else self.heap, np.empty(min(max_nodes, len(self.heap)), MATCH)
            asking = queries.part(part), attribute, p[part], familiarity[part]
            _run(
                self.hierarchy,
                self.stats,
                heap,
                found,
                *asking,
                lessons.part(part),
                leaves[part],
                self.ablations,
            )
        return p, familiarity, leaves
