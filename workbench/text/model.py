"""Lifelong topics: an index, the texts that it holds, and the batches in which they came."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.cobweb import archive
from workbench.errors import InputError, unknown
from workbench.text.encoder import Encoder
from workbench.text.index import Index, Progress, whole_number
from workbench.text.search import Integers
from workbench.text.topics import Topics
from workbench.text.vectors import Vectors, as_vectors
from workbench.text.words import Lexicon

KIND = "text store"
RESERVED = ("rank", "row", "text", "batch", "topic")  # the columns that tables of documents have already


class TopicModel:
    """Learns a hierarchy of topics from batches of documents, with no number of topics given.

    With no `encoder`, the first batch decides: text alone is embedded by all-MiniLM-L6-v2, and if it comes
    with vectors then so must all later documents and queries. The other arguments are those of `Index`.
    """

    def __init__(
        self,
        encoder: str | os.PathLike[str] | Encoder | None = None,
        whiten: bool = False,
        prior_variance: float | None = None,
        seed: int = 0,
    ) -> None:
        self.encoder = encoder if isinstance(encoder, Encoder | None) else Encoder(encoder)
        self.index = Index(whiten, prior_variance, seed)
        self.texts: list[str] = []
        self.batches: list[int] = []  # how many documents there were after each
        self._details: dict[str, list[str | None]] = {}
        self._lexicon = Lexicon()

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def lexicon(self) -> Lexicon:
        self._lexicon.extend(self.texts[len(self._lexicon) :])
        return self._lexicon

    @property
    def documents(self) -> pd.DataFrame:
        """Each one's row, batch, details and text."""
        rows = np.arange(len(self))
        texts = {
            name: pd.Series(cells, dtype="str")
            for name, cells in (self._details | {"text": self.texts}).items()
        }
        return pd.DataFrame({"row": rows, "batch": np.searchsorted(self.batches, rows, "right") + 1, **texts})

    def labelled(self, topics: Topics) -> pd.DataFrame:
        """The documents that there were when these topics were cut, each with its topic."""
        table = self.documents[: len(topics.labels)]
        table.insert(1, "topic", topics.labels)
        return table

    def column(self, name: str) -> pd.Series:
        """One of the documents' details, named in any case."""
        for known in name, *self._details:
            if known in self._details and known.casefold() == name.casefold():
                return pd.Series(self._details[known], dtype="str")
        raise InputError(unknown("column", name, self._details))

    def vector(self, row: int) -> Vectors:
        if row not in range(len(self)):
            raise InputError(f"there is no row {row}: the rows run from 0 to {len(self) - 1:,}")
        return self.index.vectors[row : row + 1]

    def batches_up_to(self, last: int | None = None, most: int | None = None) -> list[int]:
        """The numbers of the batches; or of so many at most, evenly spaced and with the last among them."""
        last = last or len(self.batches)
        return list(range(last, 0, -math.ceil(last / (most or last))))[::-1]

    def partial_fit(
        self,
        texts: Iterable[str],
        vectors: ArrayLike | None = None,
        *,
        batch_size: int | None = None,
        details: Mapping[str, Iterable[object]] | pd.DataFrame | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn one more batch, or several of `batch_size`. `details` are other columns, to keep as text."""
        texts, start = _checked(texts), len(self)
        size = len(texts) if batch_size is None else whole_number("batch_size", batch_size)
        columns = _columns(details, len(texts))
        spellings = {name.casefold(): name for name in self._details}
        for name in [name for name in columns if name not in self._details]:
            if (usual := spellings.get(name.casefold(), name)) not in columns:
                columns[usual] = columns.pop(name)
        if not texts:
            return self
        vectors = self.embed(texts) if vectors is None else as_vectors(vectors, self.index.dimensions)
        if len(vectors) != len(texts):
            raise InputError(f"there are {len(texts):,} documents but {len(vectors):,} vectors")
        try:
            self.index.add(vectors, progress)
        finally:
            if len(self.index) > start:  # even if it was interrupted: it learns the rest when it is next used
                self.texts += texts
                self.batches += [*range(start + size, len(self), size), len(self)]
                for name in self._details | columns:
                    self._details.setdefault(name, [None] * start).extend(
                        columns.get(name, [None] * len(texts))
                    )
        return self

    def embed(
        self,
        texts: Iterable[str],
        *,
        queries: bool = False,
        cache: Path | None = None,
        progress: Progress | None = None,
    ) -> Vectors:
        """As `Encoder.embed`, but a document that has been learned keeps its vector."""
        texts = _checked(texts)
        if self.encoder is None and len(self):
            raise InputError(
                "the documents came with their own vectors and no encoder, so give vectors here too"
            )
        held = {} if queries else {text: row for row, text in enumerate(self.texts)}
        rows = np.array([held.get(text, -1) for text in texts], int)
        if not texts:
            raise InputError("there are no texts to embed")
        if (rows >= 0).all():
            return np.take(self.index.vectors, rows, axis=0)
        new = [text for text in texts if text not in held]
        encoder = self.encoder or Encoder()
        fresh = as_vectors(
            encoder.embed(new, queries=queries, cache=cache, progress=progress), self.index.dimensions
        )
        self.encoder = encoder
        vectors: Vectors = self.index.vectors[rows] if held else fresh
        vectors[rows < 0] = fresh
        return vectors

    def topics(
        self, cut: str | None = None, budget: int | None = None, *, batch: int | None = None
    ) -> Topics:
        """By the `level` cut, or the cut that a `budget` implies; now, or as they were after a batch."""
        if batch is not None and whole_number("batch", batch) > len(self.batches):
            raise InputError(f"there is no batch {batch:,}: the last is {len(self.batches):,}")
        latest = batch is None or batch == len(self.batches)
        index = self.index if latest or batch is None else self.index.rewound(self.batches[batch - 1])
        return Topics(index, self.lexicon, cut, budget)

    def predict(self, texts: Iterable[str], cut: str | None = None, budget: int | None = None) -> Integers:
        """The topics of documents, which are not learned. `Topics.predict` takes vectors."""
        return self.topics(cut, budget).predict(self.embed(texts))

    def replay(
        self, cut: str | None = None, budget: int | None = None, batches: Sequence[int] | None = None
    ) -> Iterator[tuple[int, Topics]]:
        """The topics after each batch, or after each of some, in one pass. Batches count from 1."""
        index = self.index.rewound(0)
        for batch, rows in enumerate(self.batches, 1):
            if batches is None or batch in batches:
                index.catch_up(self.index, rows)
                yield batch, Topics(index, self.lexicon, cut, budget)

    def history(
        self, cut: str | None = None, budget: int | None = None, batches: Sequence[int] | None = None
    ) -> pd.DataFrame:
        """Each topic's size and words after each batch."""
        tables = {batch: topics.to_frame() for batch, topics in self.replay(cut, budget, batches)}
        return pd.concat(tables, names=["batch"]).reset_index("batch").reset_index(drop=True)

    def search(
        self, query: str | ArrayLike, k: int = 10, method: str = "bfs", topics: Topics | None = None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """For one text or vector: the documents found, and the concepts on the path to each, with their words."""
        if isinstance(query, str) and not query.strip():
            raise InputError("the query is empty")
        vectors = (
            self.embed([query], queries=True) if isinstance(query, str) else as_vectors(query, what="queries")
        )
        if len(vectors) != 1:
            raise InputError(f"give one query, not {len(vectors):,}")
        topics = self.topics() if topics is None else topics
        rows, paths = topics.current_index().search(vectors[0], k, method, paths=True)
        words = {concept: ", ".join(topics.words(concept, 5)) for concept in paths.concept.unique()}
        hits = self.labelled(topics).iloc[rows].reset_index(drop=True)
        hits.insert(0, "rank", hits.index + 1)
        return hits, paths.drop(columns="query").assign(words=paths.concept.map(words).astype("str"))

    def save(self, file: archive.File, *, force: bool = False) -> None:
        """Write a store: one file with the texts, their vectors and the tree. `force` replaces an earlier one."""
        header, arrays = self.index.packed()
        encoder = self.encoder and {"name": self.encoder.name, "fingerprint": self.encoder.fingerprint}
        header |= {"encoder": encoder, "batches": self.batches, "details": self._details, "texts": self.texts}
        archive.save(file, KIND, header, arrays, force)

    @classmethod
    def load(cls, file: archive.File) -> Self:
        with archive.opened(file, KIND) as (header, arrays):
            model = cls(header["encoder"] and header["encoder"]["name"])
            if model.encoder:
                model.encoder.fingerprint = header["encoder"]["fingerprint"]
            model.index, model.texts = Index.unpacked(header, arrays), _checked(header["texts"])
            model.batches, model._details = (
                list(map(int, header["batches"])),
                _columns(header["details"], len(model)),
            )
            rising = all(before < after for before, after in pairwise([0, *model.batches]))
            if not rising or not len(model) == len(model.index) == model.batches[-1]:
                raise ValueError("its texts do not fit its vectors")
        return model


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | pd.DataFrame):
        raise InputError("give the documents as a list of texts")
    listed: list[object] = list(texts)
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"document {row:,} (counted from 0) is {text!r}, not text")
    return list(map(str, listed))


def _columns(
    details: Mapping[str, Iterable[object]] | pd.DataFrame | None, rows: int
) -> dict[str, list[str | None]]:
    columns = {}
    for name, cells in () if details is None else details.items():
        kept = [None if pd.isna(cell) else str(cell) for cell in cells]
        if len(kept) != rows:
            raise InputError(f"there are {rows:,} documents but {len(kept):,} values of '{name}'")
        columns[f"{name} (given)" if name in RESERVED else str(name)] = kept
    return columns
