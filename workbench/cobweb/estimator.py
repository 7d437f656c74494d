"""Cobweb for tables."""

from collections.abc import Hashable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb.counts import Counts
from workbench.cobweb.encoding import Data, Table, Vocabulary
from workbench.cobweb.parameters import CobwebParameters
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree
from workbench.errors import InputError
from workbench.validation import validated

MOST_COUNTS = 2 * 10**9  # rows times distinct values


class _Settings(CobwebParameters):
    seed: int


class Cobweb:
    """Learns a taxonomy from a DataFrame or a list of dicts, one row at a time.

    None, NaN and an absent key all mean that an attribute is missing. The same rows in the same order,
    with the same `seed`, give the same tree, however they are divided among calls.
    """

    def __init__(self, alpha: float = 0.01, max_nodes: int = 100, seed: int = 0) -> None:
        self.settings = validated(_Settings, {"alpha": alpha, "max_nodes": max_nodes, "seed": seed})
        self._forget()

    def _forget(self) -> None:
        self._vocabulary = Vocabulary()
        self._tree = Tree(Counts.empty(self.settings.alpha, []), self.settings.seed % 2**64)
        self._batches: list[tuple[NDArray[np.uint32], pd.Index]] = []

    def __repr__(self) -> str:
        return f"Cobweb({', '.join(f'{name}={value}' for name, value in self.settings)})"

    def fit(self, data: Data) -> Self:
        """Learn the rows, in place of anything learned before."""
        vars(self).update(vars(type(self)(**dict(self.settings)).partial_fit(data)))
        return self

    def partial_fit(self, data: Data) -> Self:
        """Learn the rows, on top of anything learned before. They may bring new attributes and values."""
        table = Table.of(data)
        vocabulary = self._vocabulary.including(table)
        _check_size(vocabulary, self._tree.learned + len(table.index))
        if vocabulary.sizes != self._vocabulary.sizes:
            self._tree.replace_statistics(
                Counts.widened(self._tree.stats, vocabulary.sizes, self._tree.learned)
            )
        self._vocabulary = vocabulary
        lessons, start = vocabulary.encode(table), self._tree.learned
        _, _, leaves = self._tree.run(lessons.part(slice(0)), lessons)
        self._batches.append((leaves, table.index if isinstance(data, pd.DataFrame) else table.index + start))
        return self

    def infer(self, data: Data, attribute: Hashable) -> pd.DataFrame:
        """For each row, the probability of each value of `attribute`. The row's own value is not used."""
        table = self._query(data)
        position = self._vocabulary.position(attribute)
        values = list(self._vocabulary.numbers[attribute])
        queries = self._vocabulary.encode(table, hidden=attribute)
        p, _, _ = self._tree.run(
            queries, queries.part(slice(0)), position, len(values), self.settings.max_nodes
        )
        return pd.DataFrame(p, index=table.index, columns=pd.Index(values, name=attribute))

    def score_samples(self, data: Data) -> NDArray[np.float64]:
        """Each row's familiarity: its mean log likelihood under the concepts that the search finds."""
        queries = self._vocabulary.encode(self._query(data))
        return self._tree.run(queries, queries.part(slice(0)), max_nodes=self.settings.max_nodes)[1]

    def taxonomy(self) -> Taxonomy:
        """The tree as it is now."""
        leaves = np.concatenate([np.empty(0, np.uint32), *(leaves for leaves, _ in self._batches)])
        names = [name for _, index in self._batches for name in index]
        values = {name: list(numbers) for name, numbers in self._vocabulary.numbers.items()}
        return Taxonomy.of(self._tree, values, leaves, names)

    def _query(self, data: Data) -> Table:
        if not self._tree.learned:
            raise InputError("nothing has been learned yet; call fit or partial_fit first")
        return Table.of(data)


def _check_size(vocabulary: Vocabulary, rows: int) -> None:
    if rows * sum(vocabulary.sizes) > MOST_COUNTS:
        widest = max(vocabulary.numbers, key=lambda name: len(vocabulary.numbers[name]))
        raise InputError(
            f"{rows:,} rows times {sum(vocabulary.sizes):,} distinct values is over the limit of "
            f"{MOST_COUNTS:,}; the column '{widest}' has the most values"
        )
