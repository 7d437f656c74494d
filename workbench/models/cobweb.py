"""Cobweb, Cobweb/3 and Cobweb/4V as participants."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from workbench.cobweb import variants
from workbench.cobweb.guesses import SmoothedGuesses
from workbench.cobweb.parameters import (
    AblationParameters,
    Cobweb3Parameters,
    Cobweb4VParameters,
    CobwebParameters,
)
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree
from workbench.errors import InputError
from workbench.models.protocol import Answers, Model, Seeing, Task, Trials


class CobwebModel(Model, AblationParameters, CobwebParameters):
    """A taxonomy of probabilistic concepts, learned by information gain (Fisher, 1987; MacLellan et al., 2026)."""

    trees: ClassVar[int] = 1
    free: ClassVar[tuple[str, ...]] = ("alpha",)
    has_familiarity: ClassVar[bool] = True
    has_typicality: ClassVar[bool] = True
    infers_features: ClassVar[bool] = True

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        if self.utility == "guesses" and task.numbers:
            raise InputError("utility: guesses takes nominal features only; for numbers there is cobweb3")

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        empty, ablations = variants.cobweb(self, task.sizes, task.numbers), variants.ablations(self)
        if self.utility == "guesses":
            empty = SmoothedGuesses.empty(self.alpha, task.sizes)
        return (Learner(Tree(empty, seed, ablations=ablations), task, self.max_nodes) for seed in seeds)


class Cobweb3Model(Seeing, Cobweb3Parameters):
    """Cobweb/3: concepts scored by expected correct guesses, and an answer from one leaf."""

    trees: ClassVar[int] = 1
    infers_features: ClassVar[bool] = True

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        empty = variants.cobweb3(self, task.sizes, task.numbers)
        return (Learner(Tree(empty, seed, greedy=True), task, 1) for seed in seeds)


class Cobweb4VModel(Seeing, Cobweb4VParameters):
    """Cobweb/4V: Gaussian concepts with a fixed prior variance, and an answer from many."""

    trees: ClassVar[int] = 1
    free: ClassVar[tuple[str, ...]] = ("alpha",)
    has_familiarity: ClassVar[bool] = True
    has_typicality: ClassVar[bool] = True
    infers_features: ClassVar[bool] = True

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        empty = variants.cobweb4v(self, task.sizes, task.numbers)
        return (Learner(Tree(empty, seed), task, self.max_nodes) for seed in seeds)


class Learner:
    def __init__(self, tree: Tree[Any], task: Task, max_nodes: int) -> None:
        self.tree, self.max_nodes, self._task = tree, max_nodes, task
        self._leaves = [np.empty(0, np.uint32)]

    def run(self, trials: Trials) -> Answers:
        p, familiarity, leaves = self.tree.run(*trials, self.max_nodes)
        self._leaves.append(leaves)
        return Answers.of(p) if self.tree.greedy else Answers(p, familiarity)

    def taxonomy(self, names: Sequence[object]) -> Taxonomy:
        values, leaves = self._task.attributes, np.concatenate(self._leaves)
        return Taxonomy.of(self.tree, dict(values.items()), leaves, names, self._task.numeric)
