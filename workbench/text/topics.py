"""The topics of a tree at one moment."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import InputError, counted, unknown
from workbench.text.cuts import budget_cut, level_cut
from workbench.text.index import Index, whole_number
from workbench.text.search import Integers
from workbench.text.vectors import as_vectors
from workbench.text.words import TOP_WORDS, Describer, Lexicon

CUTS = ("level", "budget")
BUDGET = 50
NO_TOPIC = -1


class Topics:
    """A cut through the tree. A topic is a concept, named by the id that it keeps for as long as it exists."""

    def __init__(
        self, index: Index, lexicon: Lexicon, cut: str | None = None, budget: int | None = None
    ) -> None:
        self.cut = cut = cut or ("level" if budget is None else "budget")
        if cut not in CUTS:
            raise InputError(unknown("cut", cut, CUTS))
        self._index, self._lexicon, self._taxonomy = index, lexicon, index.taxonomy()
        taxonomy, budget = self._taxonomy, whole_number("budget", BUDGET if budget is None else budget)
        found = level_cut(taxonomy) if cut == "level" else budget_cut(taxonomy, budget)
        self._positions = sorted(
            found, key=lambda concept: (-taxonomy.counts[concept], taxonomy.ids[concept])
        )
        self.ids: Integers = taxonomy.ids[self._positions]  # the largest first
        self.counts: Integers = taxonomy.counts[self._positions]
        self.labels: Integers = np.full(len(taxonomy.leaves), NO_TOPIC)  # each document's topic
        for topic, concept in zip(self.ids, self._positions, strict=True):
            self.labels[taxonomy.under(concept)] = topic

    def __len__(self) -> int:
        return len(self.ids)

    def words(self, concept: int, most: int = TOP_WORDS) -> list[str]:
        """The words that set a topic apart, or any other concept, given its id."""
        return self._describer.words(self.rows(concept), whole_number("most", most))

    def rows(self, concept: int) -> Integers:
        """A concept's documents."""
        return self._taxonomy.under(self._position(concept))

    def examples(self, concept: int, most: int | None = 3) -> Integers:
        """The rows of a concept's documents, those nearest to its mean first, without copies."""
        rows = self.rows(concept)
        points = self._index.space(self._index.vectors[rows])
        distinct = np.sort(np.unique(self._taxonomy.leaves[rows], return_index=True)[1])
        distances = np.linalg.norm(points - points.mean(axis=0), axis=1)[distinct]
        return rows[distinct[np.argsort(distances, stable=True)[:most]]]

    def current_index(self) -> Index:
        """The index that was cut, so long as it has learned nothing since."""
        if self._index.taxonomy() is not self._taxonomy:
            raise InputError(
                "the tree has grown since these topics were cut; ask the model for its topics again"
            )
        return self._index

    def predict(self, vectors: ArrayLike) -> Integers:
        """The likeliest topic for each vector, which is not learned."""
        if not len(self):
            return np.full(len(as_vectors(vectors, self._index.dimensions)), NO_TOPIC)
        scores = self.current_index().scores(vectors, self._positions) + np.log(self.counts)
        return np.take(self.ids, scores.argmax(axis=1))

    def summary(self) -> str:
        outside = len(self.labels) - self.counts.sum()
        rest = f", {outside:,} of them in none" if outside else ""
        return f"{counted(len(self), 'topic')} among {counted(len(self.labels), 'document')}{rest}"

    def to_frame(self) -> pd.DataFrame:
        words = pd.Series([", ".join(self.words(topic)) for topic in self.ids], dtype="str")
        return pd.DataFrame({"topic": self.ids, "documents": self.counts, "words": words})

    def taxonomy(self, columns: Mapping[Hashable, ArrayLike] | None = None) -> Taxonomy:
        """The whole tree, described by words. `columns` give each document values that concepts then count."""
        taxonomy, tallies = self._taxonomy, {}
        for name, values in (columns or {}).items():
            codes, names = pd.factorize(pd.Series(values), sort=True)
            tally = np.zeros((len(taxonomy), len(names)), np.int64)
            np.add.at(tally, (taxonomy.leaves[codes >= 0], codes[codes >= 0]), 1)
            for concept in range(len(taxonomy) - 1, 0, -1):
                tally[taxonomy.parents[concept]] += tally[concept]
            tallies[name] = pd.DataFrame(tally, columns=names)
        return replace(
            taxonomy,
            value_counts=tallies,
            names=[f"row {row}" for row in range(len(self.labels))],
            caption=lambda concept: ", ".join(self.words(taxonomy.ids[concept], 3)),
        )

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._lexicon, self.labels)

    def _position(self, concept: int) -> int:
        if concept not in self._taxonomy.positions:
            raise InputError(f"there is no concept {concept} in the tree as it is now")
        return self._taxonomy.positions[concept]
