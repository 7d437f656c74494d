"""Cobweb beside its baselines: exact search, k-means and LDA, on the same documents in the same batches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
lazy from sklearn.cluster import MiniBatchKMeans
lazy from sklearn.decomposition import LatentDirichletAllocation
lazy from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from workbench.errors import InputError, unknown
from workbench.text import metrics
from workbench.text.index import METHODS, Index, whole_number
from workbench.text.model import TopicModel
from workbench.text.search import Integers
from workbench.text.topics import NO_TOPIC
from workbench.text.vectors import Vectors, as_vectors
from workbench.text.words import Describer, top_words

WITHHELD = 500  # documents of the new category
MOST_SCORES = 2**24  # that exact search holds at a time


def exact_search(documents: NDArray[np.floating], queries: NDArray[np.floating], k: int) -> Integers:
    """The rows with the highest dot products, best first."""
    k, step, hits = min(k, len(documents)), max(1, MOST_SCORES // len(documents)), []
    for start in range(0, len(queries), step):
        scores = queries[start : start + step] @ documents.T
        best = np.argpartition(scores, -k, axis=1)[:, -k:]
        hits.append(np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1), 1))
    return np.concatenate(hits)


def retrieval(index: Index, queries: ArrayLike, targets: ArrayLike, k: int = 5) -> pd.DataFrame:
    """Recall and MRR at `k`, where each query should find one row, or any copy of it."""
    asked, wanted = as_vectors(queries, index.dimensions, "queries"), np.asarray(targets, int)
    if len(asked) != len(wanted):
        raise InputError(f"there are {len(wanted):,} queries but {len(asked):,} vectors for them")
    hits = {"dot product": exact_search(index.vectors, asked, whole_number("k", k))}
    if index.settings.whiten:
        hits["whitened dot product"] = exact_search(index.space(index.vectors), index.space(asked), k)
    hits |= {method: index.search(asked, k, method) for method in METHODS}
    leaves = index.taxonomy().leaves
    rows = [(name, *metrics.recall_and_mrr(leaves[found], leaves[wanted])) for name, found in hits.items()]
    return pd.DataFrame(rows, columns=["method", "recall", "mrr"])


def topic_quality(
    model: TopicModel,
    gold: Sequence[object] | None = None,
    cut: str | None = None,
    budget: int | None = None,
    seed: int = 0,
    lda: bool = True,
) -> pd.DataFrame:
    """A row for each method. The baselines are given the number of topics that Cobweb ends with."""
    lexicon, final = model.lexicon, model.topics(cut, budget)
    if not len(final) or not lexicon.numbers:
        raise InputError("there are no topics to evaluate yet: a topic needs five documents, and words")
    steps = [topics.labels for _, topics in model.replay(cut, budget)]
    runs = {"cobweb": (steps, [final.words(topic) for topic in final.ids])}
    steps = list(_k_means(model.index.vectors, model.batches, len(final), seed))
    describer = Describer(lexicon, steps[-1])
    runs["k-means"] = (
        steps,
        [describer.words(np.flatnonzero(steps[-1] == topic)) for topic in np.unique(steps[-1])],
    )
    if lda:  # which takes longer than all the rest
        runs["lda"] = _lda(model, len(final), seed)
    truth = pd.factorize(pd.Series([None] * len(model) if gold is None else gold))[0]
    known, rows = truth >= 0, []
    for method, (steps, words) in runs.items():
        stability = pd.Series([_retention(before, after) for before, after in pairwise(steps)], dtype=float)
        rows.append(
            {
                "method": method,
                "topics": len(words),
                "c_v": metrics.c_v(words, lexicon),
                "npmi": metrics.npmi(words, lexicon),
                "diversity": metrics.diversity(words),
                "nmi": normalized_mutual_info_score(truth[known], steps[-1][known])
                if known.any()
                else np.nan,
                "mean_ari": stability.mean(),
                "least_ari": stability.min(),
            }
        )
    return pd.DataFrame(rows)


def withheld_category(
    model: TopicModel, gold: Sequence[object], category: object, budget: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Learn every other category anew, and then a batch of this one.

    `capture` is the share of that batch in topics where it is the majority. `retention` is the ARI between
    the older documents' topics before and after it.
    """
    labels = pd.Series(gold)
    old, new = np.flatnonzero(labels != category), np.flatnonzero(labels == category)[:WITHHELD]
    if not len(new):
        raise InputError(unknown("category", category, labels.dropna().unique()))
    if not len(old):
        raise InputError(f"every document is in the category '{category}', so it can't be withheld")
    order, size = np.r_[old, new], model.batches[0]
    vectors, ends = model.index.vectors[order], [*range(size, len(old), size), len(old), len(order)]
    again = TopicModel(**dict(model.index.settings))
    for start, stop in pairwise([0, *ends]):
        again.partial_fit([""] * (stop - start), vectors[start:stop])
    runs = {
        f"cobweb, {cut} cut": [
            topics.labels for _, topics in again.replay(cut, budget, [len(ends) - 1, len(ends)])
        ]
        for cut in ("budget", "level")
    }
    clusters = max(1, len(set(runs["cobweb, budget cut"][-1]) - {NO_TOPIC}))
    runs["k-means"] = list(_k_means(vectors, ends, clusters, seed))[-2:]
    rows = []
    for method, (before, after) in runs.items():
        newcomers = pd.Series(np.arange(len(after)) >= len(old)).groupby(after).transform("mean").to_numpy()
        captured = (newcomers > 0.5) & (after != NO_TOPIC)
        rows.append((method, captured[len(old) :].mean(), _retention(before, after)))
    return pd.DataFrame(rows, columns=["method", "capture", "retention"])


def _retention(before: Integers, after: Integers) -> float:
    return float(adjusted_rand_score(before, after[: len(before)]))


def _k_means(vectors: Vectors, ends: Sequence[int], clusters: int, seed: int) -> Iterator[Integers]:
    """Every document's cluster after each batch. It can't start before it has a document for each."""
    learner, start = MiniBatchKMeans(clusters, random_state=seed), 0
    for stop in ends:
        if stop < clusters:
            yield np.full(stop, NO_TOPIC)
            continue
        yield learner.partial_fit(vectors[start:stop]).predict(vectors[:stop])
        start = stop


def _lda(model: TopicModel, topics: int, seed: int) -> tuple[list[Any], list[list[str]]]:
    """Every document's likeliest topic after each batch, and the topics' words at the end."""
    counts = model.lexicon.counts(len(model))
    counts.sum_duplicates()
    learner = LatentDirichletAllocation(topics, total_samples=len(model), random_state=seed)
    steps = [
        learner.partial_fit(counts[start:stop]).transform(counts[:stop]).argmax(axis=1)
        for start, stop in pairwise([0, *model.batches])
    ]
    words = list(model.lexicon.numbers)
    return steps, [top_words(weights, words) for weights in learner.components_]
