"""A Cobweb tree: the owner of the arrays, and the one way from Python into the kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.concepts import CONCEPT, STATE, Hierarchy
from workbench.cobweb.learning import cost, learn
from workbench.cobweb.prediction import MATCH, Matches, gather, mixture
from workbench.cobweb.statistics import Instances, Statistics, grown
from workbench.jit import kernel

SLICE = 4096  # instances to a call of the kernel, which Ctrl-C can't interrupt


@kernel
def _run(
    tree: Hierarchy,
    stats: Statistics,
    heap: Matches,
    found: Matches,
    queries: Instances,
    attribute: int,
    p: NDArray[np.float64],
    familiarity: NDArray[np.float64],
    lessons: Instances,
    leaves: NDArray[np.uint32],
) -> None:
    for row in range(max(len(familiarity), len(leaves))):
        if row < len(familiarity):
            stats.present(queries, row, False)
            familiarity[row] = mixture(stats, found, gather(tree, stats, heap, found), attribute, p[row])
        if row < len(leaves):
            leaves[row] = learn(tree, stats, lessons, row)


@kernel
def _refresh_costs(tree: Hierarchy, stats: Statistics) -> None:
    for c in range(1, tree.state[0]["rows"]):
        if tree.concepts[c]["count"] > 0:
            cost(tree, stats, c)


class Tree[S: Statistics]:
    """A tree of concepts with one kind of statistics. It is not safe to share between threads."""

    def __init__(self, stats: S, seed: int) -> None:
        """`stats` must be empty. It is copied before it is changed, so many trees can start from one."""
        state = np.array([(seed, 0, 0, 1, 0, 0, 0, 0)], STATE)
        self.hierarchy = Hierarchy(np.zeros(1, CONCEPT), state)
        self.stats = stats
        self._room = 0  # instances that can be learned before the arrays have to be looked at again
        self._heap = np.empty(0, MATCH)

    def reserve(self, instances: int) -> None:
        """Make room for more instances: a leaf for each at most, and fewer inner concepts than leaves."""
        concepts, state = self.hierarchy
        _, learned, _, rows, _, size, _, _ = state[0].item()
        capacity = len(concepts)
        if 2 * (size + instances) >= capacity:
            capacity = 2 * (size + max(instances, size, 32)) + 1
            self._heap = np.empty(capacity, MATCH)
        self._room = min(capacity // 2 - size, SLICE)
        self.hierarchy = Hierarchy(grown(concepts, rows, capacity), state)
        self.stats = self.stats.resized(self.stats, capacity, learned, self._room)

    @property
    def learned(self) -> int:
        return int(self.hierarchy.state["learned"][0])

    def concepts(self) -> NDArray[Any]:
        """A copy of the rows in use, with fresh costs. A row whose count is 0 is not in the tree."""
        copy = Hierarchy(
            self.hierarchy.concepts[: self.hierarchy.state["rows"][0]].copy(), self.hierarchy.state
        )
        _refresh_costs(copy, self.stats)
        return copy.concepts

    def replace_statistics(self, stats: S) -> None:
        """Go on with the same concepts laid out anew."""
        self.stats, self._room = stats, 0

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
        lesson's leaf.
        """
        asked, taught = len(queries.nominal), len(lessons.nominal)
        p, familiarity, leaves = np.empty((asked, values)), np.empty(asked), np.empty(taught, np.uint32)
        for start in range(0, max(asked, taught), SLICE):
            part = slice(start, start + SLICE)
            if len(leaves[part]) > self._room or not len(self._heap):
                self.reserve(max(taught - start, 0))
            self._room -= len(leaves[part])
            found = np.empty(min(max_nodes, len(self._heap)), MATCH)
            asking = queries.part(part), attribute, p[part], familiarity[part]
            _run(self.hierarchy, self.stats, self._heap, found, *asking, lessons.part(part), leaves[part])
        return p, familiarity, leaves
