"""Topics, their words and their metrics, against their definitions."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from corpora import THEMES, corpus, embedded
from sklearn.feature_extraction.text import CountVectorizer

from workbench import InputError
from workbench.text import TopicModel, evaluation, metrics
from workbench.text.words import Lexicon, tokens

TABLE = corpus(300)


@pytest.fixture(scope="module")
def model():
    return TopicModel().partial_fit(TABLE.text, embedded(TABLE), batch_size=100, details=TABLE[["label"]])


def test_topics_are_the_themes_and_unseen_documents_find_them(model):
    topics, unseen = model.topics("budget", 3), corpus(30, seed=1)
    themes = {topic: TABLE.label[topics.examples(topic)[0]] for topic in topics.ids}
    assert (TABLE.label == [themes[topic] for topic in topics.labels]).mean() > 0.95  # early ones can stray
    assert all(set(topics.words(topic, 8)) == set(THEMES[theme]) for topic, theme in themes.items())
    assert [themes[topic] for topic in topics.predict(embedded(unseen))] == unseen.label.tolist()
    assert len(model.index) == 300


def test_ids_last_and_a_replay_gives_what_the_stream_gave():
    model, live = TopicModel(), []
    for part in TABLE[:100], TABLE[100:200], TABLE[200:]:
        live.append(model.partial_fit(part.text, embedded(part)).topics("budget", 3))
    assert live[0].labels.tolist() == live[2].labels[:100].tolist()
    history = model.history("budget", 3)
    for batch, topics in enumerate(live, 1):
        assert model.topics("budget", 3, batch=batch).labels.tolist() == topics.labels.tolist()
        assert history[history.batch == batch].words.tolist() == topics.to_frame().words.tolist()
    with pytest.raises(InputError, match="has grown"):
        live[0].predict(embedded(TABLE[:1]))


@pytest.mark.parametrize("seed", range(3))
def test_the_level_cut(seed):
    points = np.random.default_rng(seed).normal(size=(1500, 2 + 3 * seed))
    model = TopicModel().partial_fit([""] * 1500, points)
    concepts = model.index.taxonomy().concepts
    concepts = concepts.assign(inner=concepts.id.isin(concepts.parent))
    levels = [level for _, level in concepts.groupby("depth")]
    fit = itertools.takewhile(lambda level: level.inner.sum() < 100 and level.inner.mean() >= 0.8, levels)
    level = list(fit)[-1]
    topics = model.topics()
    assert set(topics.ids) == set(level.id[level["count"] >= 5])
    assert Counter(topics.labels[topics.labels >= 0]) == dict(zip(topics.ids, topics.counts, strict=True))


@pytest.mark.parametrize("budget", [1, 2, 7, 20, 500])
def test_the_budget_cut(model, budget):
    tree, points = model.index.taxonomy(), model.index.vectors.astype(float)

    def total(c):
        variances = points[tree.under(c)].var(axis=0) + model.index.space.prior_variance
        return tree.counts[c] * np.log(2 * np.pi * np.e * variances).sum() / 2

    def gain(c):
        return (total(c) - sum(map(total, tree.children[c]))) / (len(tree.children[c]) - 1)

    cut, tried = {0}, set()
    while untried := cut - tried:
        tried.add(best := max(untried, key=gain))
        large = {child for child in tree.children[best] if tree.counts[child] >= 5}
        if large and len(cut) - 1 + len(large) <= budget:
            cut = cut - {best} | large
    assert set(model.topics("budget", budget).ids) == set(tree.ids[list(cut)])


def test_words_of_any_concept(model):
    topics, analyse = model.topics("budget", 20), CountVectorizer(stop_words="english").build_analyzer()
    overall = Counter(word for text in TABLE.text[topics.labels >= 0] for word in analyse(text))
    for concept in model.index.taxonomy().ids[::7]:
        own = Counter(word for row in topics.rows(concept) for word in analyse(model.texts[row]))
        weights = {
            w: n * math.log1p(overall.total() / len(topics) / max(overall[w], 1)) for w, n in own.items()
        }
        assert topics.words(concept) == sorted(weights, key=lambda word: (-weights[word], word))[:10]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The cat's 2 BIG_toys, in 2004", ["cat", "big_toys", "2004"]),
        ("Cafe\N{COMBINING ACUTE ACCENT} Привет", ["café", "привет"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("مرحبا بالعالم", ["مرحبا", "بالعالم"]),
        ("机器学习GPU。猫", ["机器", "器学", "学习", "gpu"]),
        ("", []),
    ],
)
def test_words_in_any_script(text, words):
    assert tokens(text) == words


def test_coherence():
    rng, vocabulary = np.random.default_rng(0), [f"w{i}" for i in range(150)]
    documents = [list(rng.choice(vocabulary, size)) for size in (0, 3, 40, 40, 110, 111, 300)]
    topics, lexicon = [documents[2][:6], documents[6][:9], ["w1"]], Lexicon(map(" ".join, documents))
    topics = [list(dict.fromkeys(words)) for words in topics]

    def matrices(size):
        windows = [set(d[i : i + size]) for d in documents for i in range(max(1, len(d) - size + 1))]

        def npmi(a, b):
            p_a, p_b, p_both = (np.mean([words <= w for w in windows]) for words in ({a}, {b}, {a, b}))
            return np.log((p_both + 1e-12) / p_a / p_b) / -np.log(p_both + 1e-12)

        return [np.array([[npmi(a, b) for b in words] for a in words]) for words in topics[:2]]

    pairs = [np.mean([m[a, b] for a in range(len(m)) for b in range(a)]) for m in matrices(999)]
    cosines = [
        np.mean([row @ m.sum(0) / np.linalg.norm(row) / np.linalg.norm(m.sum(0)) for row in m])
        for m in matrices(110)
    ]
    assert metrics.npmi(topics, lexicon) == pytest.approx(np.mean(pairs))
    assert metrics.c_v(topics, lexicon) == pytest.approx(np.mean(cosines))
    assert metrics.npmi([["aa", "bb"]], Lexicon(["aa bb", "bb aa"])) == 1
    assert metrics.diversity([["a", "b"], ["b", "c"], ["z"]]) == 0.75


def test_ranks():
    hits = np.array([[4, 5], [6, 7], [8, 9], [1, 1]])
    assert metrics.recall_and_mrr(hits, np.array([4, 7, 0, 1])) == (0.75, 0.625)
    documents, queries = np.random.default_rng(0).normal(size=(2, 30, 4))
    assert (evaluation.exact_search(documents, queries, 5) == np.argsort(-queries @ documents.T)[:, :5]).all()


def test_evaluation(model):
    quality = evaluation.topic_quality(model, TABLE.label, "budget", 3).set_index("method")
    assert quality.topics.tolist() == [3, 3, 3]
    assert (quality.loc["cobweb", ["nmi", "least_ari"]] > 0.9).all()
    assert quality.index.tolist() == ["cobweb", "k-means", "lda"]
    assert quality.notna().all(axis=None)
    withheld = evaluation.withheld_category(model, TABLE.label, "space", budget=6).set_index("method")
    assert withheld.capture["cobweb, budget cut"] > 0.9
    shuffled = np.random.default_rng(0).permutation(TABLE.label)
    assert evaluation.withheld_category(model, shuffled, "space", budget=3).capture[0] == 0


def test_too_few_documents_for_a_topic():
    model = TopicModel().partial_fit(["red fox", "", "red hen"], np.eye(3))
    topics = model.topics()
    assert topics.labels.tolist() == [-1] * 3 == topics.predict(np.eye(3)).tolist()
    assert model.search([1, 0, 0], 1)[1].words.tolist() == ["red, fox, hen", "fox, red"]
    assert model.history().empty


def test_text_is_embedded_once(encoders):
    model = TopicModel("words").partial_fit(["cat dog", "moon", "cat dog"]).partial_fit(["moon", "soup"])
    assert encoders("words").seen == ["cat dog", "moon", "soup"]
    assert model.index.vectors == pytest.approx(encoders("words").encode(model.texts), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("one text", np.ones((1, 24))), "list of texts"),
        ((["a", None], np.ones((2, 24))), "document 1 .* not text"),
        ((["a", "b"], np.ones((3, 24))), "2 documents but 3 vectors"),
        ((["a"],), "own vectors and no encoder"),
    ],
)
def test_a_bad_batch_changes_nothing(model, arguments, message):
    with pytest.raises(InputError, match=message):
        model.partial_fit(*arguments)
    assert len(model) == len(model.index) == model.batches[-1] == 300
