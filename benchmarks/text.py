"""Retrieval, topics and speed on real text, beside the baselines and the targets.

    python benchmarks/text.py AG_NEWS.tsv [CLINC150.tsv] [--cache DIR] [--only retrieval gpt2 topics speed]

docs/text.md describes the corpora. The first run embeds them, which takes some minutes and the extra `text`;
the vectors are kept in the cache. Times are CPU time on one thread. It exits with 1 if a target is missed.
"""

import argparse
import importlib.util
import math
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits

from workbench.text import Encoder, Index, TopicModel, evaluation
from workbench.text.corpus import Corpus

PARTS = ["retrieval", "gpt2", "topics", "speed"]
EVERY, K, BATCH, RUNS = 4, 5, 500, 3
GPT2, GPT2_DOCUMENTS = "openai-community/gpt2", 1500
LARGE = 100_000
REFERENCE_VARIANCE = 1 / (2 * math.pi * math.e)  # which the C++ has built in

missed = []


def target(wording, met):
    if not met:
        missed.append(wording)
    return f"{wording}: {'met' if met else 'MISSED'}"


def table(title, header, rows):
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print("|", *(f"{cell} |" for cell in row), flush=True)


def read(file, column):
    corpus = Corpus.read(file, column)
    return corpus.details.assign(text=corpus.texts)


def embedded(news, encoder, cache):
    """The descriptions, and the title of every fourth."""
    titles = news.title[::EVERY].tolist()
    return encoder.embed(news.text.tolist(), cache=cache), encoder.embed(titles, queries=True, cache=cache)


def retrieval(name, documents, queries, slack):
    """`slack` is how many points of recall each search may lose to the dot product."""
    rows, targets = [], range(0, len(documents), EVERY)
    for whiten in False, True:
        index = Index(whiten).add(documents)
        scores = evaluation.retrieval(index, queries, targets, K).set_index("method") * 100
        dot = scores.recall["dot product"]
        effort = f"{index.effort(queries, K).mean():,.0f} of {len(index.taxonomy()):,}"
        for method, (recall, mrr) in scores.drop(["dot product"] if whiten else []).iterrows():
            label, verdict = f"whitened {method}" if whiten and "dot" not in method else method, ""
            if label in slack:
                verdict = target(f"≥ dot - {slack[label]}", recall >= dot - slack[label])
            elif slack and label == "dot product":
                verdict = target("≥ 77", recall >= 77)
            rows.append((label, f"{recall:.2f}", f"{mrr:.2f}", effort if method == "bfs" else "", verdict))
    title = f"{name}: {len(queries):,} titles look for their descriptions among {len(documents):,}"
    table(title, ["search", f"recall@{K}", f"MRR@{K}", "concepts taken", "target"], rows)


def topics(name, corpus, vectors, gold, withheld, required):
    qualities, withholdings = [], []
    for run in range(RUNS):
        order = np.random.default_rng(run).permutation(len(corpus))
        model, labels = TopicModel(), corpus[gold].to_numpy()[order]
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            model.partial_fit(corpus.text.to_numpy()[batch], vectors[batch])
        qualities.append(evaluation.topic_quality(model, labels, seed=run, lda=run == 0))
        withholdings.append(evaluation.withheld_category(model, labels, withheld, seed=run))
    runs = pd.concat(qualities).groupby("method", sort=False)
    means = runs.mean().assign(least_ari=runs.least_ari.min()).T
    ours, rival = means["cobweb"], means["k-means"]
    verdicts = {
        "c_v": target("≥ k-means - .03", ours.c_v >= rival.c_v - 0.03),
        "npmi": target("≥ k-means - .03, > LDA", rival.npmi - 0.03 <= ours.npmi > means["lda"].npmi),
        "diversity": target("≥ .70", ours.diversity >= 0.7),
        "nmi": target("≥ k-means - .08", ours.nmi >= rival.nmi - 0.08),
        "mean_ari": target("≥ .80", ours.mean_ari >= 0.8),
    }
    rows = [
        (measure, *(f"{value:.3f}" for value in row), verdicts.get(measure, ""))
        for measure, row in means.iterrows()
    ]
    table(f"{name}: topics, over {RUNS} orders (LDA, one)", ["measure", *means, "target"], rows)
    rows = []
    for method, scores in pd.concat(withholdings).groupby("method", sort=False):
        cells = [
            f"{s.mean():.2f} ({s.min():.2f} to {s.max():.2f})" for s in (scores.capture, scores.retention)
        ]
        met = scores.capture.mean() >= 0.55 and scores.retention.mean() >= 0.75
        rows.append(
            (method, *cells, target("≥ .55 and ≥ .75", met) if required and "budget" in method else "")
        )
    table(f"{name}: withholding {withheld}", ["method", "capture", "retention", "target"], rows)


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def search_speed(documents, queries, targets, limits):
    """`targets` gives the document that each row is, or is a copy of."""
    index, wanted = Index().add(documents), EVERY * np.arange(len(queries))

    def exact(query):
        scores = documents @ query
        best = np.argpartition(scores, -K)[-K:]
        return best[np.argsort(-scores[best])]

    searches = {
        "exact, NumPy": exact,
        "pathsum": lambda query: index.search(query, K, "pathsum"),
        "bfs": lambda query: index.search(query, K, "bfs"),
    }
    seconds, recall = dict.fromkeys(searches, math.inf), {}
    for _ in range(3):  # in turns, so that the machine's state is the same for all
        for name, search in searches.items():
            taken, hits = timed(list, map(search, queries))
            seconds[name] = min(seconds[name], taken / len(queries))
            recall[name] = (targets[np.array(hits)] == wanted[:, None]).any(axis=1).mean()
    for name, taken in seconds.items():
        ratio = taken / seconds["exact, NumPy"]
        verdict = target(f"≤ {limits[name]}×", ratio <= limits[name]) if name in limits else ""
        yield (
            f"{len(documents):,}",
            name,
            f"{taken * 1e3:.2f}",
            f"{ratio:.1f}×",
            f"{recall[name]:.2f}",
            verdict,
        )


def insertion_speed(documents):
    def ours(variance):
        return min(timed(Index(prior_variance=variance).add, documents)[0] for _ in range(3))

    def theirs(vectors, variance_from):
        from cobweb.cobweb_continuous import CobwebContinuousTree

        tree = CobwebContinuousTree(vectors.shape[1], covar_from=variance_from)
        return timed(list, map(tree.ifit, vectors))[0]

    # Scaling the vectors gives the C++ our prior variance, in effect.
    scaled = documents * np.float32(
        math.sqrt(REFERENCE_VARIANCE / Index().add(documents).space.prior_variance)
    )
    default, fixed = ours(None), ours(REFERENCE_VARIANCE)
    for setting, own, vectors, variance_from in [
        ("our prior variance", default, scaled, 1),
        ("its prior variance", fixed, documents, 1),
        ("each one's defaults; it scores by the parent's variance", default, documents, 2),
    ]:
        cells = ["absent", "", ""]
        if importlib.util.find_spec("cobweb"):
            peer = min(theirs(vectors, variance_from) for _ in range(2))
            cells = [
                f"{peer / len(documents) * 1e6:.0f}",
                f"{peer / own:.1f}×",
                target("≥ 2×", peer >= 2 * own),
            ]
        yield setting, f"{own / len(documents) * 1e6:.0f}", *cells


def speed(documents, queries):
    rng = np.random.default_rng(0)
    originals = rng.permutation(np.arange(LARGE) % len(documents))
    copies = documents[originals] + 0.01 * rng.standard_normal((LARGE, documents.shape[1]), np.float32)
    copies /= np.linalg.norm(copies, axis=1, keepdims=True)
    rows = [
        *search_speed(documents, queries[:400], np.arange(len(documents)), {"pathsum": 5, "bfs": 10}),
        *search_speed(copies, queries[:60], originals, {"pathsum": 3}),
    ]
    header = ["documents", "search", "ms a query", "against exact", f"recall@{K}", "target"]
    table("One query at a time", header, rows)
    header = ["setting", "workbench, µs", "C++ reference, µs", "ratio", "target"]
    table(f"Inserting a document of {documents.shape[1]} dimensions", header, insertion_speed(documents))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ag_news", type=Path)
    parser.add_argument("clinc", type=Path, nargs="?")
    parser.add_argument("--cache", type=Path, default=user_cache_path("cobweb-workbench") / "benchmark")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    news, encoder = read(given.ag_news, "description"), Encoder()
    documents, queries = embedded(news, encoder, given.cache)
    gpt2 = embedded(news[:GPT2_DOCUMENTS], Encoder(GPT2), given.cache) if "gpt2" in given.only else None
    with threadpool_limits(1):
        if "retrieval" in given.only:
            retrieval("MiniLM", documents, queries, {"bfs": 1, "pathsum": 8, "whitened bfs": 9})
        if gpt2:
            retrieval("GPT-2", *gpt2, {})
        if "topics" in given.only:
            topics("AG News", news, documents, "label", "Sports", required=True)
        if "topics" in given.only and given.clinc:
            requests = read(given.clinc, "text").query("split == 'test' and domain != 'oos'")
            vectors = encoder.embed(requests.text.tolist(), cache=given.cache)
            topics("CLINC150", requests, vectors, "domain", "travel", required=False)
        if "speed" in given.only:
            speed(documents, queries)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
