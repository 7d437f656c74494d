"""Cobweb for tables."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb import archive, variants
from workbench.cobweb.counts import Counts
from workbench.cobweb.encoding import Data, Table, Vocabulary
from workbench.cobweb.gaussians import Gaussians
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.parameters import CobwebParameters
from workbench.cobweb.statistics import MOST_NUMBERS, Arrays
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree
from workbench.errors import InputError, unknown
from workbench.validation import validated

MOST_COUNTS = 2 * 10**9  # rows times distinct values


class _Settings(CobwebParameters):
    seed: int
    nominal: list[Hashable]
    label: Hashable = None


class Cobweb:
    """Learns a taxonomy from a DataFrame or a list of dicts, one row at a time.

    Columns of numbers are numeric, unless they are listed as `nominal` or are the `label`, which is what
    `infer` and `predict` ask for by default. None, NaN and an absent key all mean that an attribute is
    missing. The same rows in the same order, with the same `seed`, give the same tree, however they are
    divided among calls.
    """

    def __init__(
        self,
        alpha: float = 0.01,
        max_nodes: int = 100,
        seed: int = 0,
        *,
        prior: float = 0.25,
        nominal: str | Iterable[Hashable] = (),
        label: Hashable = None,
    ) -> None:
        listed = [nominal] if isinstance(nominal, str) else list(nominal)
        given = {"alpha": alpha, "max_nodes": max_nodes, "seed": seed, "prior": prior}
        self.settings = validated(_Settings, given | {"nominal": listed, "label": label})
        self.vocabulary = Vocabulary()
        self._tree: Tree[Any] = Tree(variants.cobweb(self.settings, [], 0), self.settings.seed % 2**64)
        self._batches: list[tuple[NDArray[np.uint32], pd.Index]] = []

    def __setattr__(self, name: str, value: object) -> None:
        if name in _Settings.model_fields:
            raise AttributeError(f"{name} is fixed when a Cobweb is made; make a new one with it")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"Cobweb({', '.join(f'{name}={value!r}' for name, value in self.settings)})"

    @property
    def learned(self) -> int:
        """How many rows."""
        return self._tree.learned

    def fit(self, data: Data) -> Self:
        """Learn the rows, in place of anything learned before."""
        table = Table.of(data)
        for name in self._listed - table.columns.keys():
            raise InputError(unknown("column", name, table.columns))
        new = type(self)(**dict(self.settings))
        new._learn(table, isinstance(data, pd.DataFrame))
        vars(self).update(vars(new))
        return self

    def partial_fit(self, data: Data) -> Self:
        """Learn the rows, on top of anything learned before. They may bring new attributes and values."""
        self._learn(Table.of(data), isinstance(data, pd.DataFrame))
        return self

    def infer(self, data: Data, attribute: Hashable = None) -> pd.DataFrame:
        """For each row, the probability of each value of a nominal attribute. Its own value is not used."""
        attribute = self.asked(attribute)
        if attribute in self.vocabulary.numeric:
            raise InputError(f"'{attribute}' is numeric: call predict for its mean, or list it as nominal")
        values = pd.Index(list(self.vocabulary.numbers[attribute]), name=attribute, tupleize_cols=False)
        return self._mixture(data, attribute, values)

    def predict(self, data: Data, attribute: Hashable = None) -> pd.Series:
        """For each row, an attribute's likeliest value, or its expected value if it is numeric."""
        attribute = self.asked(attribute)
        if attribute in self.vocabulary.numeric:
            return self._mixture(data, attribute, pd.Index([0]))[0].rename(attribute)
        p = self.infer(data, attribute)
        return pd.Series(p.columns[p.to_numpy().argmax(axis=1)], p.index, name=attribute)

    def score_samples(self, data: Data) -> NDArray[np.float64]:
        """Each row's familiarity: its mean log likelihood under the concepts that the search finds."""
        self._check_learned()
        queries = self.vocabulary.encode(Table.of(data))
        return self._tree.run(queries, queries.part(slice(0)), max_nodes=self.settings.max_nodes)[1]

    def taxonomy(self) -> Taxonomy:
        """The tree as it is now."""
        values = {name: list(numbers) for name, numbers in self.vocabulary.numbers.items()}
        return Taxonomy.of(self._tree, values, self._leaves, self._names, self.vocabulary.numeric)

    def cut(self, k: int) -> pd.Series:
        """The cluster of each row learned, from 0 to k - 1. See `Taxonomy.cut`."""
        return pd.Series(self.taxonomy().cut(k), self._names, name="cluster")

    def save(self, file: archive.File, *, force: bool = False) -> None:
        """Write the tree to a file, which holds the rows learned too. `force` replaces an earlier one."""
        archive.save(file, "Cobweb", *self.packed(), force)

    @classmethod
    def load(cls, file: archive.File) -> Self:
        """What `save` wrote. It predicts and goes on learning as the saved one would have."""
        with archive.opened(file, "Cobweb") as (header, arrays):
            return cls.unpacked(header, arrays)

    def packed(self) -> tuple[dict[str, Any], Arrays]:
        plain = archive.plain
        header = {
            "settings": dict(self.settings)
            | {"nominal": plain(self.settings.nominal), "label": plain([self.settings.label])[0]},
            "nominal": [plain([name, *values]) for name, values in self.vocabulary.numbers.items()],
            "numeric": plain(self.vocabulary.numeric),
            "names": [name if isinstance(name, str | int) else str(name) for name in self._names],
        }
        return header, {"leaves": self._leaves, **archive.packed(self._tree, "tree")}

    @classmethod
    def unpacked(cls, header: dict[str, Any], arrays: Arrays) -> Self:
        model = cls(**header["settings"])
        numbers = {
            name: {v: i for i, v in enumerate(dict.fromkeys(values))} for name, *values in header["nominal"]
        }
        model.vocabulary = known = Vocabulary(numbers, list(header["numeric"]))
        model._tree.replace_statistics(variants.cobweb(model.settings, known.sizes, len(known.numeric)))
        archive.unpack(model._tree, "tree", arrays)
        leaves = pd.Series(archive.leaves_of(model._tree, arrays["leaves"]), header["names"])
        model._batches = [(leaves.to_numpy(), leaves.index)]
        return model

    @property
    def _listed(self) -> set[Hashable]:
        return {*self.settings.nominal, self.settings.label} - {None}

    @property
    def _leaves(self) -> NDArray[np.uint32]:
        return np.concatenate([np.empty(0, np.uint32), *(leaves for leaves, _ in self._batches)])

    @property
    def _names(self) -> list[Hashable]:
        return [*index for _, index in self._batches]

    def _learn(self, table: Table, named: bool) -> None:
        vocabulary, start = self.vocabulary.including(table, self._listed), self._tree.learned
        _check_size(vocabulary, start + len(table.index))
        lessons = vocabulary.encode(table)
        self._widen(vocabulary)
        self._batches.append((self._tree.learn(lessons), table.index if named else table.index + start))

    def _widen(self, new: Vocabulary) -> None:
        old, tree = self.vocabulary, self._tree
        if (old.sizes, old.numeric) != (new.sizes, new.numeric):
            counts = tree.stats.nominal if old.numeric else tree.stats
            if old.sizes != new.sizes:
                counts = Counts.widened(counts, new.sizes, tree.learned)
            stats = variants.cobweb(self.settings, [], len(new.numeric))
            if isinstance(stats, Mixed):
                numeric = tree.stats.numeric if old.numeric else stats.numeric
                if old.numeric != new.numeric:
                    sizes = tree.hierarchy.concepts["count"][: tree.hierarchy.state["rows"][0]]
                    numeric = Gaussians.widened(numeric, len(old.numeric), len(new.numeric), sizes)
                counts = Mixed(counts, numeric)
            tree.replace_statistics(counts)
        self.vocabulary = new

    def _check_learned(self) -> None:
        if not self._tree.learned:
            raise InputError("nothing has been learned yet; call fit or partial_fit first")

    def asked(self, attribute: Hashable) -> Hashable:
        """The attribute to predict, which by default is the label."""
        self._check_learned()
        if attribute is None and self.settings.label is None:
            raise InputError("name the attribute to predict: this tree has no label")
        attribute = self.settings.label if attribute is None else attribute
        self.vocabulary.position(attribute)
        return attribute

    def _mixture(self, data: Data, attribute: Hashable, values: pd.Index) -> pd.DataFrame:
        table = Table.of(data)
        queries = self.vocabulary.encode(table, hidden=attribute)
        asked = self.vocabulary.position(attribute), len(values), self.settings.max_nodes
        return pd.DataFrame(self._tree.run(queries, queries.part(slice(0)), *asked)[0], table.index, values)


def _check_size(vocabulary: Vocabulary, rows: int) -> None:
    if rows * sum(vocabulary.sizes) > MOST_COUNTS:
        widest = max(vocabulary.numbers, key=lambda name: len(vocabulary.numbers[name]))
        raise InputError(
            f"{rows:,} rows times {sum(vocabulary.sizes):,} distinct values is over the limit of "
            f"{MOST_COUNTS:,}; the column '{widest}' has the most values"
        )
    if rows * len(vocabulary.numeric) > MOST_NUMBERS:
        raise InputError(
            f"{rows:,} rows times {len(vocabulary.numeric):,} numeric columns is over the limit of {MOST_NUMBERS:,}"
        )
