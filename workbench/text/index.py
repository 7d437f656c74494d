"""A search index: one Cobweb tree of embeddings."""

import hashlib
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, Self, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.cobweb import archive
from workbench.cobweb.gaussians import OWN, Gaussians
from workbench.cobweb.parameters import Positive
from workbench.cobweb.statistics import MOST_NUMBERS, Arrays, Instances, checked, grown
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import SLICE, Tree
from workbench.errors import InputError, unknown
from workbench.text import search
from workbench.text.layout import Layout, Query, scaled
from workbench.text.search import ENTRY, Integers
from workbench.text.space import Space
from workbench.text.vectors import Vectors, as_vectors
from workbench.validation import Strict, validated

METHODS = ("bfs", "pathsum")
WARM_UP, WHITENING_WARM_UP = 10, 2000  # distinct vectors that the space is fitted to, at the least
NO_HIT = -1

type Progress = Callable[[int, int], object]


class _Settings(Strict):
    whiten: bool
    prior_variance: Positive | None = None
    seed: int


def whole_number(name: str, value: object) -> int:
    if not isinstance(value, int | np.integer) or value < 1:
        raise InputError(f"{name} must be a whole number from 1, not {value!r}")
    return int(value)


class Index:
    """Finds the vectors that suit a query, and the concepts that lead to each. Rows count from 0.

    `prior_variance` is added to every concept's variances. By default it is a quarter of the mean variance
    of a dimension. That and the whitening are fitted to the vectors held until there are enough of them
    (see `settled`), and from then on stay as they are.
    """

    def __init__(self, whiten: bool = False, prior_variance: float | None = None, seed: int = 0) -> None:
        self.settings = validated(
            _Settings, {"whiten": whiten, "prior_variance": prior_variance, "seed": seed}
        )
        self._buffer: Vectors = np.empty((0, 0), np.float32)  # with rows to spare
        self._originals: list[int] = []  # for each row, the first with the same vector
        self._seen: dict[bytes, int] = {}
        self._grown: _Grown | None = None  # in the warm-up, not until it is needed

    def __len__(self) -> int:
        return len(self._originals)

    @property
    def dimensions(self) -> int | None:
        return self._buffer.shape[1] if len(self) else None

    @property
    def vectors(self) -> Vectors:
        """As they were added, in single precision."""
        held = self._buffer[: len(self)]
        held.flags.writeable = False
        return held

    @property
    def settled(self) -> bool:
        """Whether the warm-up is over. Until then each `add` leads to a new tree."""
        if self.settings.whiten:
            return len(self._seen) >= max(WHITENING_WARM_UP, 5 * self._buffer.shape[1])
        return len(self._seen) >= (1 if self.settings.prior_variance else WARM_UP)

    @property
    def space(self) -> Space:
        return self._ready().space

    def add(self, vectors: ArrayLike, progress: Progress | None = None) -> Self:
        """Learn more rows, in order. Equal vectors keep their own rows and share a leaf."""
        new = as_vectors(vectors, self.dimensions)
        if (len(self) + len(new)) * new.shape[1] > MOST_NUMBERS:
            raise InputError(
                f"{len(self) + len(new):,} vectors times {new.shape[1]:,} dimensions is over the limit of {MOST_NUMBERS:,}"
            )
        if not self.settled:
            self._grown = None
        self._hold(new)
        if self.settled:
            self._ready(progress)
        return self

    def rebuild(self) -> Self:
        """Fit the prior variance and the whitening to every vector, and grow the tree again."""
        self._grown = None
        self._ready()
        return self

    def rewound(self, rows: int) -> Self:
        """Another index in the same space, with the tree as it was after so many rows."""
        earlier = type(self)(**dict(self.settings))
        earlier._grown = _Grown(self.space, self._buffer.shape[1], self.settings.seed)
        earlier.catch_up(self, rows)
        return earlier

    def catch_up(self, later: Self, rows: int) -> None:
        """Move an index that `later.rewound` made on to so many rows."""
        self._hold(later.vectors[len(self) : rows])

    @overload
    def search(
        self,
        queries: ArrayLike,
        k: int = ...,
        method: str = ...,
        *,
        paths: Literal[False] = ...,
        max_nodes: int | None = ...,
    ) -> Integers: ...

    @overload
    def search(
        self,
        queries: ArrayLike,
        k: int = ...,
        method: str = ...,
        *,
        paths: Literal[True],
        max_nodes: int | None = ...,
    ) -> tuple[Integers, pd.DataFrame]: ...

    def search(
        self,
        queries: ArrayLike,
        k: int = 10,
        method: str = "bfs",
        *,
        paths: bool = False,
        max_nodes: int | None = None,
    ) -> Integers | tuple[Integers, pd.DataFrame]:
        """Each query's `k` best rows, best first; all of them if there are fewer. One vector gives one list.

        `bfs` searches best first, and leaves -1 where it finds no more within `max_nodes` concepts.
        `pathsum` ranks every leaf by the mean score of its path. With `paths`, a table of the concepts from
        the root to each hit is returned too.
        """
        rows = self._search(queries, k, method, max_nodes)[0]
        hits = rows[0] if np.ndim(queries) == 1 else rows
        return (hits, self._paths(queries, rows)) if paths else hits

    def effort(self, queries: ArrayLike, k: int = 10) -> Integers:
        """How many concepts best-first search takes off its queue, for each query."""
        return self._search(queries, k, "bfs", None)[1]

    def taxonomy(self) -> Taxonomy:
        """The tree as it is now."""
        return self._ready().taxonomy

    def scores(self, queries: ArrayLike, concepts: ArrayLike) -> NDArray[np.float64]:
        """(queries, concepts): log likelihoods under the concepts at these positions in the taxonomy."""
        tree, taxonomy, at = self._ready().tree, self.taxonomy(), np.asarray(concepts, int)
        points = self.space(as_vectors(queries, self.dimensions, "queries"))
        means, deviations = Gaussians.summary(tree.stats, taxonomy.rows[at], taxonomy.counts[at])
        variances = deviations**2 + self.space.prior_variance
        scores: NDArray[np.float64] = np.tile(np.log(2 * math.pi * variances).sum(axis=1), (len(points), 1))
        for column, (mean, variance) in enumerate(zip(means, variances, strict=True)):
            scores[:, column] += (points - mean) ** 2 @ (1 / variance)
        return -scores / 2

    def save(self, file: archive.File, *, force: bool = False) -> None:
        """Write one file, whole or not at all. `force` replaces an earlier one."""
        archive.save(file, "text index", *self.packed(), force)

    @classmethod
    def load(cls, file: archive.File) -> Self:
        with archive.opened(file, "text index") as (header, arrays):
            return cls.unpacked(header, arrays)

    def packed(self) -> tuple[dict[str, Any], Arrays]:
        """The vectors and the tree's shape. Its statistics, five times the size, follow from them."""
        own = self._ready()
        arrays = {"vectors": self.vectors, "leaves": own.leaves, **archive.packed_shape(own.tree, "tree")}
        if own.space.centre is not None and own.space.whitening is not None:
            arrays |= {"centre": own.space.centre, "whitening": own.space.whitening}
        return {"index": dict(self.settings), "prior_variance": own.space.prior_variance}, arrays

    @classmethod
    def unpacked(cls, header: dict[str, Any], arrays: Arrays) -> Self:
        index = cls(**header["index"])
        index._hold(as_vectors(arrays["vectors"]))
        dimensions, space = index._buffer.shape[1], Space(float(header["prior_variance"]))
        if "whitening" in arrays:
            like = np.empty((dimensions, arrays["whitening"].shape[1]))
            parts = checked(arrays, "centre", like[:, 0]), checked(arrays, "whitening", like)
            space = Space(space.prior_variance, *parts)
        if not 0 < space.prior_variance < math.inf or arrays["leaves"].shape != (len(index),):
            raise ValueError("its vectors do not fit its tree")
        own = index._grown = _Grown(space, dimensions, index.settings.seed)
        archive.unpack_shape(own.tree, "tree", arrays)
        leaves = archive.leaves_of(own.tree, arrays["leaves"])
        own.tree.recount(own.tree.stats, Instances.of_numbers(space(index.vectors)), leaves)
        own.leaf_list = leaves.tolist()
        return index

    def _hold(self, new: Vectors) -> None:
        start, stop = len(self), len(self) + len(new)
        if not start:
            self._buffer = np.empty_like(new)
        elif stop > len(self._buffer):
            self._buffer = grown(self._buffer, start, 2 * stop)
        np.add(new, np.float32(0), out=self._buffer[start:stop])  # which turns -0.0 into 0.0
        for row in range(start, stop):
            key = hashlib.sha256(self._buffer[row].data).digest()
            self._originals.append(self._seen.setdefault(key, row))

    def _ready(self, progress: Progress | None = None) -> _Grown:
        """The tree, once it has learned every vector held."""
        if not len(self):
            raise InputError("there are no documents yet; add some first")
        if self._grown is None:
            space = Space.fit(self.vectors, self.settings.whiten, self.settings.prior_variance)
            self._grown = _Grown(space, self._buffer.shape[1], self.settings.seed)
        if self._grown.tree.learned != len(self._grown.leaf_list):  # Ctrl-C came between the two
            self._grown = _Grown(self._grown.space, self._buffer.shape[1], self.settings.seed)
        first = len(self._grown.leaf_list)
        if len(self) - first > SLICE:
            self._grown.tree.reserve(len(self) - first)
        for start in range(first, len(self), SLICE):
            part = slice(start, start + SLICE)
            self._grown.learn(self.vectors[part], self._originals[part])
            if progress:
                progress(len(self._grown.leaf_list) - first, len(self) - first)
        return self._grown

    def _search(self, queries: ArrayLike, k: int, method: str, most: int | None) -> tuple[Integers, Integers]:
        if method not in METHODS:
            raise InputError(unknown("method", method, METHODS))
        own = self._ready()
        layout, size = own.layout, len(own.taxonomy)
        most = size if most is None else min(whole_number("max_nodes", most), size)
        points = own.space(as_vectors(queries, self.dimensions, "queries"))
        hits = np.full((len(points), min(whole_number("k", k), len(self))), NO_HIT)
        heap, sums, taken = np.empty(size + 1, ENTRY), np.empty(size), np.full(len(points), size)
        for row, query in enumerate(map(Query, points, scaled(layout, points), strict=True)):
            if method == "bfs":
                taken[row] = search.best_first(layout, query, heap, hits[row], most)
            else:
                search.path_sum(layout, query, heap, hits[row], sums)
        return hits, taken

    def _paths(self, queries: ArrayLike, hits: Integers) -> pd.DataFrame:
        taxonomy, steps = self.taxonomy(), []
        for query, vector in enumerate(as_vectors(queries)):
            for rank, row in enumerate(hits[query][hits[query] != NO_HIT].tolist(), 1):
                path = taxonomy.path(taxonomy.leaves[row])
                concepts = zip(
                    taxonomy.ids[path], taxonomy.counts[path], self.scores(vector, path)[0], strict=True
                )
                steps += [(query, rank, row, depth, *concept) for depth, concept in enumerate(concepts)]
        return pd.DataFrame(steps, columns=["query", "rank", "row", "depth", "concept", "count", "score"])


class _Grown:
    """A tree in one space, and the views of it that hold until it learns more."""

    def __init__(self, space: Space, dimensions: int, seed: int) -> None:
        width = dimensions if space.whitening is None else space.whitening.shape[1]
        self.space, self.tree = space, Tree(Gaussians.empty(width, OWN, space.prior_variance), seed % 2**64)
        self.leaf_list: list[int] = []

    @property
    def leaves(self) -> NDArray[np.uint32]:
        return np.array(self.leaf_list, np.uint32)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy.of(self.tree, {}, self.leaves, range(len(self.leaf_list)))

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.taxonomy, self.tree.stats)

    def learn(self, vectors: Vectors, originals: list[int]) -> None:
        """Left to sink, a copy often misses its original's leaf, so it is sent there."""
        for view in "taxonomy", "layout":
            vars(self).pop(view, None)
        lessons, first = Instances.of_numbers(self.space(vectors)), len(self.leaf_list)
        copies = [row for row, original in enumerate(originals) if original != first + row]
        start = 0
        for copy in copies:
            self.leaf_list += self.tree.learn(lessons.part(slice(start, copy))).tolist()
            self.tree.repeat(lessons.part(slice(copy, copy + 1)), leaf := self.leaf_list[originals[copy]])
            self.leaf_list.append(leaf)
            start = copy + 1
        self.leaf_list += self.tree.learn(lessons.part(slice(start, None))).tolist()
