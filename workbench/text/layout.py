"""A copy of a tree of Gaussians, laid out to be searched quickly.

A query's time goes into reading memory, so the copy is about the size of the vectors themselves. An inner
concept is a mean and a precision in single precision. A leaf is a byte for each dimension, which gives a
lower bound on its distance; only the few leaves that their bounds don't rule out are read from the tree.

*Misfit* is -2 log likelihood, less that of a leaf at its own mean.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.gaussians import Gaussians
from workbench.cobweb.taxonomy import Taxonomy
from workbench.jit import inlined, vectorized

CHUNK = 256  # concepts that are copied at a time
ROUNDING = 1e-4  # more than the relative error of a distance in single precision

INNER = np.dtype(
    [
        ("id", np.int32),
        ("parent", np.int32),
        ("inner", np.int32, 2),  # the range of its children that are inner concepts
        ("leaves", np.int32, 2),  # and of the others
        ("offset", np.float64),  # its misfit at its own mean
    ]
)
LEAF = np.dtype(
    [
        ("id", np.int32),
        ("parent", np.int32),
        ("documents", np.int32, 2),  # a range
        ("row", np.int32),  # in the tree
        ("length", np.int32),  # of its path
        ("step", np.float32),  # what its codes are multiples of
        ("slack", np.float32),  # how far that leaves it from its true place, at most
    ]
)

type Floats = NDArray[np.float32]


class Layout(NamedTuple):
    """Parents come before their children, and siblings side by side. Inner concept 0 stands above the root."""

    inner: NDArray[Any]  # INNER
    leaves: NDArray[Any]  # LEAF
    gaussians: Floats  # (inner concepts, 2, dimensions): means and precisions
    codes: NDArray[np.int8]  # (leaves, dimensions)
    documents: NDArray[np.intp]
    means: NDArray[np.float64]  # the tree's own
    origin: NDArray[np.float64]  # `gaussians` and `codes` are measured from the root's mean,
    unit: float  # in the prior's deviation

    @classmethod
    def of(cls, taxonomy: Taxonomy, stats: Gaussians) -> Self:
        parents, documents = taxonomy.parents, np.argsort(taxonomy.leaves, stable=True)
        order = np.argsort(parents, stable=True)
        is_leaf = np.isin(order, taxonomy.leaves)
        above, below = np.r_[-1, order[~is_leaf]], order[is_leaf]  # as positions in the taxonomy
        slots = np.zeros(len(taxonomy) + 1, int)
        slots[above] = range(len(above))
        inner, leaves = np.zeros(len(above), INNER), np.zeros(len(below), LEAF)
        for table, concepts in (inner[1:], above[1:]), (leaves, below):
            table["id"], table["parent"] = taxonomy.ids[concepts], slots[parents[concepts]]
        inner["inner"], inner["leaves"] = (
            1 + _ranges(parents[above[1:]], above),
            _ranges(parents[below], above),
        )
        leaves["documents"] = _ranges(taxonomy.leaves[documents], below)
        leaves["row"], leaves["length"] = taxonomy.rows[below], taxonomy.concepts.depth.to_numpy()[below] + 1
        origin = stats.means[taxonomy.rows[0]].astype(float)
        gaussians = np.zeros((len(inner), 2, len(origin)), np.float32)
        codes = np.empty((len(leaves), len(origin)), np.int8)
        layout = cls(inner, leaves, gaussians, codes, documents, stats.means, origin, math.sqrt(stats.prior))
        for start in range(1, len(inner), CHUNK):
            part = slice(start, start + CHUNK)
            means, deviations = Gaussians.summary(
                stats, taxonomy.rows[above[part]], taxonomy.counts[above[part]]
            )
            variances = 1 + (deviations / layout.unit) ** 2
            gaussians[part, 0], gaussians[part, 1] = scaled(layout, means), 1 / variances
            inner["offset"][part] = np.log(variances).sum(axis=1)
        for start in range(0, len(leaves), CHUNK):
            _encode(layout, slice(start, start + CHUNK))
        return layout


class Query(NamedTuple):
    point: NDArray[np.float64]  # as the tree would see it
    scaled: Floats


def scaled(layout: Layout, points: NDArray[np.float64]) -> Floats:
    """Rounded, since the squares of an encoder's dead dimensions would be subnormal, which is slow."""
    return ((points - layout.origin) / layout.unit).round(15).astype(np.float32)


def _ranges(owners: NDArray[np.int64], concepts: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each concept starts and stops occurring among the sorted `owners`."""
    return np.searchsorted(owners, concepts[:, None] + [0, 1])


def _encode(layout: Layout, part: slice) -> None:
    leaves = layout.leaves[part]
    points = scaled(layout, layout.means[leaves["row"]])
    steps = np.maximum(np.abs(points).max(axis=1, keepdims=True) / 127, 1e-15)
    layout.codes[part] = codes = np.rint(points / steps)
    error, size = (np.linalg.norm(rows, axis=1) for rows in (points - codes * steps, points))
    leaves["step"], leaves["slack"] = steps[:, 0], error + ROUNDING * (1 + size)


@vectorized
def _weighted_distance(query: Floats, gaussian: Floats) -> float:
    total = np.float32(0)
    for d in range(len(query)):
        gap = query[d] - gaussian[0, d]
        total += gap * gap * gaussian[1, d]
    return float(total)


@vectorized
def _coded_distance(query: Floats, codes: NDArray[np.int8], step: np.float32) -> float:
    total = np.float32(0)
    for d in range(len(query)):
        gap = query[d] - step * np.float32(codes[d])
        total += gap * gap
    return float(total)


@inlined
def inner_misfit(layout: Layout, query: Query, c: int) -> float:
    return float(layout.inner[c]["offset"] + _weighted_distance(query.scaled, layout.gaussians[c]))


@inlined
def least_misfit(layout: Layout, query: Query, c: int) -> float:
    """A lower bound on `leaf_misfit`."""
    leaf = layout.leaves[c]
    distance = math.sqrt(_coded_distance(query.scaled, layout.codes[c], leaf["step"]))
    return float(max(0.0, distance * (1 - ROUNDING) - leaf["slack"]) ** 2)


@inlined
def leaf_misfit(layout: Layout, query: Query, c: int) -> float:
    row, total = layout.leaves[c]["row"], 0.0
    for d in range(len(query.point)):
        total += (query.point[d] - layout.means[row, d]) ** 2
    return total / layout.unit**2
