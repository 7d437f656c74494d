"""Cobweb as a participant."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.cobweb.counts import Counts
from workbench.cobweb.parameters import CobwebParameters
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree
from workbench.models.protocol import Answers, Model, Task, Trials


class CobwebModel(Model, CobwebParameters):
    """A taxonomy of probabilistic concepts, learned by information gain (Fisher, 1987; MacLellan et al., 2026)."""

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        empty = Counts.empty(self.alpha, [len(values) for values in task.attributes.values()])
        return (Learner(Tree(empty, seed), task, self.max_nodes) for seed in seeds)


class Learner:
    def __init__(self, tree: Tree[Counts], task: Task, max_nodes: int) -> None:
        self._tree, self._task, self._max_nodes = tree, task, max_nodes
        self._leaves = [np.empty(0, np.uint32)]

    def run(self, trials: Trials) -> Answers:
        p, familiarity, leaves = self._tree.run(*trials, self._max_nodes)
        self._leaves.append(leaves)
        return Answers(p, familiarity)

    def taxonomy(self, names: Sequence[object]) -> Taxonomy:
        return Taxonomy.of(
            self._tree, dict(self._task.attributes.items()), np.concatenate(self._leaves), names
        )
