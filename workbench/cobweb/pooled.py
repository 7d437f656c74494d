"""Pooled Convolutional Cobweb: many filters, a soft code, and pooling over positions.

A filter tree learns patches of contrast, and a cut through it gives the filters. An image becomes the
strength of each filter in each of 5 × 5 overlapping cells, which a classification tree learns. After images
1, 2, 4, 8 and so on the filters are cut anew, and the classification tree keeps its shape while it counts
its images again: the paper's remapping, for soft codes. At the same times the features are whitened by the
scatter within classes, which gives all the concepts one full covariance.
"""

import heapq
import math

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.centroids import Centroids
from workbench.cobweb.counts import Counts
from workbench.cobweb.images import SIDE, Images, ground, patches
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.parameters import PooledParameters
from workbench.cobweb.statistics import MISSING, MOST_NUMBERS, Arrays, Instances, checked
from workbench.cobweb.tree import Tree
from workbench.cobweb.two_trees import Labels, TwoTrees
from workbench.errors import InputError

LEAST_CONTRAST = 0.06  # a patch whose pixels deviate no more than this is blank
STRIDE = 4  # the filter tree learns one patch in so many
SHARPNESS = 16  # of the softmax over filters
CELLS, SPACING, BLUR = 5, 4.0, 2.2  # along each axis; pixels between centres; the deviation of a cell
POWER = 0.4
PATIENCE = 16  # images, by which some patch must have shown contrast
BATCH = 256  # images encoded at a time


class Pooled(TwoTrees):
    def __init__(self, parameters: PooledParameters, shape: tuple[int, ...], classes: int, seed: int) -> None:
        super().__init__(shape, parameters.filter_size, classes)
        self.parameters = parameters
        self.cells = np.kron(_cells(shape[0]), _cells(shape[1]))  # (cells, positions)
        self.filters = np.empty((0, math.prod(self.patch_shape)))  # a copy, fixed between cuts
        self.nuisance = np.empty((0, 0))  # N, such that 1 - N'N whitens the features
        self.filter_tree = Tree(Mixed(Counts.empty(1, []), Centroids.empty(self.filters.shape[1], 1)), seed)
        self.tree = Tree(self.empty(), seed)
        self.images: list[NDArray[np.float64]] = []  # for as long as the filters may change

    def empty(self) -> Mixed:
        features = Centroids.empty(
            self._width(), self.parameters.shared_variance, self.parameters.specificity
        )
        return Mixed(
            Counts.empty(self.parameters.alpha, [self.classes]), features, float(self.parameters.label_weight)
        )

    def run(self, images: Images, labels: Labels | None, answer: bool = True) -> NDArray[np.float64]:
        self.check_room(0 if labels is None else len(labels))
        p, start = np.empty((len(images) if answer else 0, self.classes)), 0
        while start < len(images):
            due = self._next_cut() if labels is not None else None
            part = slice(start, start + min(BATCH, due - self.tree.learned if due else BATCH))
            features = self.encode(images[part])
            queries = Instances.of_numbers(features, np.full(len(features), MISSING))
            lessons = (
                queries.part(slice(0)) if labels is None else Instances.of_numbers(features, labels[part])
            )
            asking = queries.part(slice(None if answer else 0))
            p[part], _, leaves = self.tree.run(asking, lessons, 0, self.classes, self.parameters.max_nodes)
            self.leaves += leaves.tolist()
            self.labels += lessons.nominal[:, 0].tolist()
            if due:
                self._learn_filters(images[part])
            if due == self.tree.learned:
                self._refresh()
            start = part.stop
        return p

    def check_room(self, images: int) -> None:
        wanted = self.tree.learned + images
        if wanted > (most := MOST_NUMBERS // (len(self.cells) * self.parameters.filters)):
            raise InputError(f"with {self.parameters.filters} filters the limit is {most:,} images")
        patch_numbers = self.cells.shape[1] * math.prod(self.patch_shape) // STRIDE + 1
        if min(wanted, self.parameters.filter_images) > (most := MOST_NUMBERS // patch_numbers):
            raise InputError(
                f"filters can be learned from at most {most:,} images of this size; lower filter_images"
            )

    def encode(self, images: Images) -> NDArray[np.float64]:
        """Each image's features under the present filters, as a vector of length 1."""
        return self._whitened(self._pooled(images))

    def _width(self) -> int:
        """How many features an image has."""
        return len(self.cells) * len(self.filters)

    def _whitened(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        for row in features:  # one by one, so that an image's last digits don't depend on its company
            row -= (self.nuisance @ row) @ self.nuisance
        return _unit(features)

    def _pooled(self, images: Images) -> NDArray[np.float64]:
        features = np.zeros((len(images), len(self.cells) * len(self.filters)))
        for image, row in zip(images, features if features.size else (), strict=False):
            positions, contrasts, shapes = self._contrasts(image)
            code = np.exp(shapes @ (SHARPNESS * self.filters.T))
            weights = self.cells[:, positions] * (contrasts / code.sum(axis=1))
            row[:] = (weights @ code).ravel() ** POWER
        return _unit(features)

    def cut(self) -> list[int]:
        """Rows of the filter tree: from the root, the most scattered concept gives way to its children."""
        tree, scatters = self.filter_tree, self.filter_tree.stats.numeric.scatters
        cut = [(-scatters[tree.root], tree.root)] if tree.learned else []
        while 0 < len(cut) < self.parameters.filters and tree.children(cut[0][1]):
            for child in tree.children(heapq.heappop(cut)[1]):
                heapq.heappush(cut, (-scatters[child], child))
        return [row for _, row in sorted(cut)]

    def filter_pictures(self) -> Images:
        return self.filters.reshape(-1, *self.patch_shape)

    def _stored(self) -> Arrays:
        return {
            "filters": self.filters,
            "nuisance": self.nuisance,
            "images": np.reshape(self.images, (-1, *self.shape)),
        }

    def _restore(self, arrays: Arrays, learned: int) -> None:
        self.filters = checked(arrays, "filters", self.filters, len(arrays["filters"]))
        like = np.empty((len(arrays["nuisance"]), self._width()))
        self.nuisance = checked(arrays, "nuisance", like)
        kept = learned if learned < self.parameters.filter_images else 0
        self.images = list(checked(arrays, "images", np.empty((kept, *self.shape))))

    def _contrasts(
        self, image: NDArray[np.float64]
    ) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
        """The patches that are not blank: where each is, its contrast, and its shape at length 1."""
        size, (height, width, channels) = self.parameters.filter_size, image.shape
        padded = np.zeros((height + size - 1, width + size - 1, channels))
        padded[size // 2 :, size // 2 :][:height, :width] = image - ground(image)
        squares = patches(padded, size)
        centred = (squares - squares.mean(axis=(1, 2), keepdims=True)).reshape(len(squares), -1)
        lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
        kept = np.flatnonzero(lengths > LEAST_CONTRAST * math.sqrt(centred.shape[1]))
        return kept, lengths[kept], centred[kept] / lengths[kept, None]

    def _next_cut(self) -> int | None:
        learned, last = self.tree.learned, self.parameters.filter_images
        return min(1 << learned.bit_length(), last) if learned < last else None

    def _learn_filters(self, images: Images) -> None:
        for image in images:
            shapes = self._contrasts(image)[2]
            self.filter_tree.learn(Instances.of_numbers(shapes[len(self.images) % STRIDE :: STRIDE]))
            self.images.append(image.copy())

    def _cut_filters(self) -> None:
        self.filters = _unit(self.filter_tree.stats.numeric.means[self.cut()])

    def _fit_whitening(self, features: NDArray[np.float64], labels: Labels) -> None:
        self.nuisance = _nuisance(features, labels, self.parameters.whitening)

    def _refresh(self) -> None:
        if not self.filter_tree.learned and len(self.images) >= PATIENCE:
            raise InputError(
                f"the first {len(self.images)} images are blank or too faint to learn filters from; "
                "stretch the pixels to run from 0 to 255, or as floats from 0 to 1"
            )
        self._cut_filters()
        features, labels = self._pooled(np.array(self.images)), np.array(self.labels)
        self._fit_whitening(features, labels)
        lessons = Instances.of_numbers(self._whitened(features), labels)
        self.tree.recount(self.empty(), lessons, np.array(self.leaves, np.uint32))
        if not self._next_cut():
            self.images = []


def _nuisance(features: NDArray[np.float64], labels: Labels, strength: float) -> NDArray[np.float64]:
    """N such that 1 - N'N is (1 + strength S)^(-1/2), for the scatter S within classes.

    There are fewer images than features, so it comes from the eigenvectors of the images' products.
    """
    classes = [features[labels == label] for label in np.unique(labels) if label != MISSING and strength]
    residuals = np.concatenate([features[:0], *(members - members.mean(axis=0) for members in classes)])
    scatters, mixtures = np.linalg.eigh(residuals @ residuals.T)
    stretch = np.sqrt(1 + strength * scatters.clip(0))
    nuisance: NDArray[np.float64] = (mixtures * np.sqrt(strength / (stretch * (1 + stretch)))).T @ residuals
    return nuisance


def _cells(pixels: int) -> NDArray[np.float64]:
    """The weight of each pixel along an axis in each cell."""
    offsets = (np.arange(pixels) - (pixels - 1) / 2) * SIDE / pixels
    centres = (np.arange(CELLS) - (CELLS - 1) / 2) * SPACING
    return np.exp(-((offsets - centres[:, None]) ** 2) / (2 * BLUR**2))


def _unit(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    lengths: NDArray[np.float64] = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
