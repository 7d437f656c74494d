"""Convolutional Cobweb as MacLellan & Thakur (2021) describe it.

A filter tree learns every patch. A classification tree learns each image as one nominal attribute a patch,
whose value is the child of the filter tree's root that now stands above the patch's leaf. A concept never
loses a leaf, so those values change only when the root's children do. Counting again at just those times
gives exactly the scores of the paper's remapping inside every utility.
"""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb import archive
from workbench.cobweb.concepts import NONE, Hierarchy
from workbench.cobweb.images import Images, patches
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.parameters import Cobweb3Parameters, ConvolutionalParameters
from workbench.cobweb.statistics import MISSING, Arrays, Instances, checked
from workbench.cobweb.tree import Tree
from workbench.cobweb.two_trees import Labels, TwoTrees
from workbench.cobweb.variants import cobweb3
from workbench.errors import InputError
from workbench.jit import kernel

MOST_PIXELS = 5 * 10**7  # in all the patches learned: the filter tree keeps every distinct patch


@kernel
def _slots(
    tree: Hierarchy, filters: NDArray[np.uint32], rows: NDArray[np.uint32], out: NDArray[np.int32]
) -> None:
    """For each concept, which of the `filters` it is or lies under."""
    for i in range(len(rows)):
        c = rows[i]
        while tree.concepts[tree.concepts[c]["parent"]]["parent"] != NONE:
            c = tree.concepts[c]["parent"]
        for slot in range(len(filters)):
            if filters[slot] == c:
                out[i] = slot


class Convolutional(TwoTrees):
    def __init__(
        self, parameters: ConvolutionalParameters, shape: tuple[int, ...], classes: int, seed: int
    ) -> None:
        size = parameters.filter_size
        if size > min(shape[:2]):
            raise InputError(f"filter_size is {size}, but the images are only {shape[0]} × {shape[1]}")
        super().__init__(shape, size, classes)
        self.parameters = parameters
        self.positions = (shape[0] - size + 1) * (shape[1] - size + 1)
        pixels = cobweb3(Cobweb3Parameters(unit=parameters.unit), [], math.prod(self.patch_shape))
        self.filter_tree = Tree(pixels, seed, greedy=True)
        self.tree = Tree(self.empty(), seed, greedy=True)
        self.patch_leaves: list[NDArray[np.uint32]] = []

    def filters(self) -> list[int]:
        """The rows of the filter tree's concepts that the classification tree sees, the oldest first."""
        rows = self.filter_tree.children(self.filter_tree.root) or [self.filter_tree.root]
        return sorted(rows, key=self.filter_tree.hierarchy.concepts["id"].item)

    def empty(self) -> Mixed:
        return cobweb3(Cobweb3Parameters(unit=1), [self.classes, *[len(self.filters())] * self.positions], 0)

    def encode(self, concepts: NDArray[np.uint32], labels: list[int]) -> Instances:
        """Images, from a concept of the filter tree for each of their patches."""
        slots = np.zeros(concepts.size, np.int32)
        _slots(self.filter_tree.hierarchy, np.array(self.filters(), np.uint32), concepts.ravel(), slots)
        return Instances(np.c_[np.array(labels, np.int32), slots.reshape(len(labels), -1)])

    def run(self, images: Images, labels: Labels | None, answer: bool = True) -> NDArray[np.float64]:
        self.check_room(0 if labels is None else len(labels))
        p = np.empty((len(images) if answer else 0, self.classes))
        for i, image in enumerate(images):
            # Among thousands of blank patches, differences finer than 8 bits leave every utility tied. The
            # filter tree then grows a concept with thousands of children, at quadratic cost.
            squares = Instances.of_numbers(patches(np.rint(image * 255) / 255, self.parameters.filter_size))
            if answer:
                query = self.encode(self.filter_tree.classify(squares), [MISSING])
                p[i] = self.tree.run(query, query.part(slice(0)), 0, self.classes)[0]
            if labels is not None:
                self._learn(squares, int(labels[i]))
        return p

    def check_room(self, images: int) -> None:
        most = MOST_PIXELS // (self.positions * math.prod(self.patch_shape))
        if self.tree.learned + images > most:
            raise InputError(
                f"the paper's Convolutional Cobweb keeps every patch, so its limit is {most:,} images of this "
                "size; the pooled variant takes long streams"
            )

    def filter_pictures(self) -> Images:
        means: Images = self.filter_tree.stats.numeric.means[self.filters() if self.labels else []]
        return means.reshape(-1, *self.patch_shape)

    def _stored(self) -> Arrays:
        return {"patch_leaves": np.array(self.patch_leaves, np.uint32)}

    def _restore(self, arrays: Arrays, learned: int) -> None:
        leaves = checked(arrays, "patch_leaves", np.empty((learned, self.positions), np.uint32))
        self.patch_leaves = list(archive.leaves_of(self.filter_tree, leaves))

    def _filter_ids(self) -> list[int]:
        return list(self.filter_tree.hierarchy.concepts["id"][self.filters()])

    def _learn(self, squares: Instances, label: int) -> None:
        before = self._filter_ids()
        patch_leaves = self.filter_tree.learn(squares)
        if not self.labels:
            self.tree.replace_statistics(self.empty())
        elif self._filter_ids() != before:
            lessons = self.encode(np.array(self.patch_leaves), self.labels)
            self.tree.recount(self.empty(), lessons, np.array(self.leaves, np.uint32))
        self.leaves += self.tree.learn(self.encode(patch_leaves, [label])).tolist()
        self.labels.append(label)
        self.patch_leaves.append(patch_leaves)
