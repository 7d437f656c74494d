"""How well a search ranks its targets, and how well a topic's words hang together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
lazy from scipy import sparse

from workbench.text.words import Lexicon

C_V_WINDOW = 110  # words
SMOOTHING = 1e-12

type WordLists = Sequence[Sequence[str]]


def recall_and_mrr(hits: NDArray[np.integer], targets: NDArray[np.integer]) -> tuple[float, float]:
    """The share of queries that find their target, and the mean of 1 / its rank, which is 0 for a miss."""
    right = hits == targets[:, None]
    found = right.any(axis=1)
    return float(found.mean()), float(np.mean(found / (right.argmax(axis=1) + 1)))


def diversity(topics: WordLists) -> float:
    """The share of the topics' words that are distinct."""
    words = [*words for words in topics if len(words) > 1]
    return len(set(words)) / len(words) if words else np.nan


def npmi(topics: WordLists, lexicon: Lexicon) -> float:
    """Normalised pointwise mutual information within documents, averaged over pairs of words, then topics."""
    matrices = _npmi_matrices(topics, lexicon, None)
    return _mean([matrix[np.triu_indices(len(matrix), 1)].mean() for matrix in matrices])


def c_v(topics: WordLists, lexicon: Lexicon) -> float:
    """The mean cosine between a word's NPMI with each word of its topic, and the sum of those profiles."""
    cosines = []
    for matrix in _npmi_matrices(topics, lexicon, C_V_WINDOW):
        total = matrix.sum(axis=0)
        cosines.append(np.mean(matrix @ total / (np.linalg.norm(matrix, axis=1) * np.linalg.norm(total))))
    return _mean(cosines)


def _mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else np.nan


def _npmi_matrices(topics: WordLists, lexicon: Lexicon, window: int | None) -> list[NDArray[np.float64]]:
    """Probabilities are shares of the windows, which slide by a word. A short document is one window."""
    tokens, bounds = lexicon.sequences(len(lexicon))
    lengths = np.diff(bounds)
    window = window or int(lengths.max())
    windows = np.maximum(lengths - window + 1, 1)
    # Each token lies in a run of windows, numbered through all the documents.
    document = np.repeat(np.arange(len(lengths)), lengths)
    place = np.arange(len(tokens)) - bounds[document]
    earliest = np.maximum(place - window + 1, 0)
    runs = np.minimum(place, windows[document] - 1) - earliest + 1
    earliest += (np.cumsum(windows) - windows)[document]
    matrices = []
    for words in (words for words in topics if len(words) > 1):
        columns = np.full(len(lexicon.numbers), -1)
        columns[[lexicon.numbers[word] for word in words]] = range(len(words))
        own = np.flatnonzero(columns[tokens] >= 0)
        rows = np.repeat(earliest[own] - np.cumsum(runs[own]) + runs[own], runs[own]) + np.arange(
            runs[own].sum()
        )
        cells = rows, np.repeat(columns[tokens[own]], runs[own])
        present = sparse.csr_array((np.ones(len(rows)), cells), (windows.sum(), len(words))).sign()
        both = (present.T @ present).toarray() / windows.sum()
        each, smoothed = both.diagonal(), both + SMOOTHING
        scores = np.log(smoothed / np.outer(each, each)) / -np.log(smoothed)
        matrices.append(np.where(both == 1, 1.0, scores))  # the limit, for words that are in every window
    return matrices
