"""What both Convolutional Cobwebs are: a tree of patches, and a tree of labelled images built on it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb import archive
from workbench.cobweb.images import Images
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.statistics import MISSING, Arrays
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree

type Labels = NDArray[np.int32]  # the number of each image's class, or MISSING


class TwoTrees(ABC):
    filter_tree: Tree[Mixed]
    tree: Tree[Mixed]  # its first attribute is the label

    def __init__(self, shape: tuple[int, ...], filter_size: int, classes: int) -> None:
        self.shape, self.patch_shape, self.classes = shape, (filter_size, filter_size, shape[2]), classes
        self.labels: list[int] = []
        self.leaves: list[int] = []

    @abstractmethod
    def run(self, images: Images, labels: Labels | None, answer: bool = True) -> NDArray[np.float64]:
        """For each image in turn, give the probability of each class if asked to, then learn it if it has an
        entry in `labels`."""

    @abstractmethod
    def empty(self) -> Mixed:
        """The classification tree's statistics under the present filters."""

    @abstractmethod
    def filter_pictures(self) -> Images:
        """The filters through which the classification tree now sees."""

    @abstractmethod
    def _stored(self) -> Arrays:
        """What a file has to hold beside the trees."""

    @abstractmethod
    def _restore(self, arrays: Arrays, learned: int) -> None:
        """The inverse of `_stored`. The filter tree is in place."""

    def taxonomy(self, label: Hashable, classes: Sequence[Hashable], names: Sequence[object]) -> Taxonomy:
        return Taxonomy.of(self.tree, {label: classes}, np.array(self.leaves, np.uint32), names)

    def filter_taxonomy(self) -> Taxonomy:
        """The filter tree, with each concept's mean patch as its picture."""
        taxonomy = Taxonomy.of(self.filter_tree, {}, np.empty(0, np.uint32), [])
        means = self.filter_tree.stats.numeric.means[taxonomy.rows]
        return replace(taxonomy, pictures=means.reshape(-1, *self.patch_shape).astype(np.float32))

    def packed(self) -> Arrays:
        arrays = {"labels": np.array(self.labels, np.int32), "leaves": np.array(self.leaves, np.uint32)}
        trees = archive.packed(self.filter_tree, "filter_tree"), archive.packed(self.tree, "tree")
        return {**part for part in (arrays, *trees, self._stored())}

    def unpack(self, arrays: Arrays) -> None:
        labels = arrays["labels"].astype(np.int32, casting="safe")
        archive.unpack(self.filter_tree, "filter_tree", arrays)
        self._restore(arrays, len(labels))
        self.tree.replace_statistics(self.empty())
        archive.unpack(self.tree, "tree", arrays)
        leaves = archive.leaves_of(self.tree, arrays["leaves"])
        if labels.shape != leaves.shape or ((labels < MISSING) | (labels >= self.classes)).any():
            raise ValueError("the labels do not fit the images")
        self.labels, self.leaves = labels.tolist(), leaves.tolist()
