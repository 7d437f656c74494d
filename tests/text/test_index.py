"""The index, against searches that are written as they are defined."""

import heapq
from pathlib import Path

import numpy as np
import pytest

from workbench import InputError
from workbench.cobweb.tree import Tree
from workbench.text import Index

METHODS = ["bfs", "pathsum"]


def clustered(size, dimensions=12, seed=0):
    rng = np.random.default_rng(seed)
    centres = 2 * np.random.default_rng(0).normal(size=(5, dimensions))
    return (centres[rng.integers(5, size=size)] + rng.normal(size=(size, dimensions))).astype(np.float32)


def gaussians(index):
    """From each concept's own documents, not from the tree's statistics."""
    points, taxonomy = index.space(index.vectors), index.taxonomy()
    groups = [points[taxonomy.under(concept)] for concept in range(len(taxonomy))]
    variances = np.array([group.var(axis=0) for group in groups]) + index.space.prior_variance
    return np.array([group.mean(axis=0) for group in groups]), variances


def literal(index, queries, k, method):
    taxonomy, (means, variances) = index.taxonomy(), gaussians(index)
    for query in index.space(queries):
        scores = -(np.log(2 * np.pi * variances) + (query - means) ** 2 / variances).sum(axis=1) / 2
        if method == "pathsum":
            leaves = sorted(
                set(taxonomy.leaves), key=lambda c: (-scores[taxonomy.path(c)].mean(), taxonomy.ids[c])
            )
        else:
            leaves, queue = [], [(0, 0, 0)]
            while queue:
                concept = heapq.heappop(queue)[2]
                leaves += [] if taxonomy.children[concept] else [concept]
                for child in taxonomy.children[concept]:
                    heapq.heappush(queue, (-scores[child], taxonomy.ids[child], child))
        yield [*taxonomy.under(leaf).tolist() for leaf in leaves[:k]][:k]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("dimensions", "scale", "shift", "whiten"),
    [(1, 1, 0, False), (2, 1e-4, 0, False), (12, 1, 1000, False), (70, 1e5, 0, False), (12, 1, 5, True)],
)
def test_searches_match_their_definitions(method, dimensions, scale, shift, whiten):
    vectors, queries = (clustered(n, dimensions, n) * scale + shift for n in (200, 20))
    index = Index(whiten).add(vectors).add(vectors[:30:3])
    for k in 1, 7, 500:
        assert index.search(queries, k, method).tolist() == list(literal(index, queries, k, method))


@pytest.mark.parametrize("method", METHODS)
def test_near_copies_are_told_apart_though_their_bytes_are_equal(method):
    rng = np.random.default_rng(1)
    vectors = (np.repeat(clustered(20), 8, axis=0) + rng.normal(0, 1e-3, (160, 12))).astype(np.float32)
    index = Index().add(rng.permutation(vectors))
    assert index.search(vectors[::9], 5, method).tolist() == list(literal(index, vectors[::9], 5, method))


def test_a_worked_example():
    rows, paths = Index(prior_variance=1).add([[0, 0], [2, 4]]).search([1, 1], 2, "pathsum", paths=True)
    assert rows.tolist() == [0, 1]
    assert paths.groupby("row").score.mean().tolist() == pytest.approx([-2.963523, -4.963523], abs=1e-6)


def test_a_paths_mean_score_is_one_quadratic_form_of_the_query():
    index, query = Index().add(clustered(40)), clustered(1, seed=9)[0].astype(float)
    taxonomy, (means, variances) = index.taxonomy(), gaussians(index)
    constants = -(np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1) / 2
    weights = np.c_[means / variances, -1 / (2 * variances), constants]
    folded = [
        weights[taxonomy.path(leaf)].mean(axis=0) @ np.r_[query, query**2, 1] for leaf in taxonomy.leaves
    ]
    rows, paths = index.search(query, 40, "pathsum", paths=True)
    assert paths.groupby("row").score.mean().tolist() == pytest.approx(folded, abs=1e-9)
    assert rows.tolist() == np.argsort(folded)[::-1].tolist()
    assert (paths[paths.depth == 0]["count"] == 40).all()


@pytest.mark.parametrize("method", METHODS)
def test_ties_go_to_the_older_document(method):
    assert Index(prior_variance=1).add([[1], [-1]]).search([0], 1, method).tolist() == [0]
    assert Index(prior_variance=1).add([[-1], [1]]).search([0], 2, method).tolist() == [0, 1]


def test_copies_share_a_leaf():
    vectors = clustered(300)
    index = Index().add(vectors).add(vectors[::-1])
    leaves = index.taxonomy().leaves
    assert leaves[:300].tolist() == leaves[300:][::-1].tolist()
    assert index.search(vectors[7], 2).tolist() == [7, 592]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("size", [1, 12])
def test_one_vector_over_and_over(method, whiten, size):
    assert Index(whiten).add(np.ones((size, 3))).search([0, 1, 2], 99, method).tolist() == list(range(size))


def test_a_limit_on_concepts_leaves_gaps():
    index, query = Index().add(clustered(100)), clustered(1, seed=3)
    needed = int(index.effort(query, 3)[0])
    assert index.search(query, 3, max_nodes=needed).tolist() == index.search(query, 3).tolist()
    rows, paths = index.search(query, 3, max_nodes=needed - 1, paths=True)
    assert rows[0, 2] == -1
    assert set(paths.row) == set(rows[0, :2])


def test_the_prior_variance_waits_for_enough_vectors_and_then_stays():
    vectors, index = clustered(60), Index()
    for row, vector in enumerate(vectors):
        assert row in index.add(vector).search(vector, 10)
    assert index.space.prior_variance == pytest.approx(vectors[:10].var(axis=0).mean() / 4)
    assert index.taxonomy().to_json() == Index().add(vectors[:10]).add(vectors[10:]).taxonomy().to_json()
    assert index.rebuild().space.prior_variance == pytest.approx(vectors.var(axis=0).mean() / 4)


def test_whitening_is_white_and_is_frozen_after_its_warm_up():
    vectors = clustered(2100) * np.r_[np.ones(11), 0]
    index = Index(whiten=True).add(vectors[:100])
    early = index.space
    settled = index.add(vectors[100:2000]).space
    assert early is not settled is index.add(vectors[2000:]).space
    points = settled(index.vectors[:2000])
    assert 4 <= points.shape[1] <= 11
    np.testing.assert_allclose(points.T @ points / 2000, np.eye(points.shape[1]), atol=1e-6)


@pytest.mark.parametrize("whiten", [False, True])
def test_a_loaded_index_goes_on_as_the_saved_one(whiten):
    vectors, queries = clustered(2300 if whiten else 400), clustered(10, seed=1)
    index = Index(whiten, seed=3).add(vectors[:-200]).add(vectors[:5])
    index.save("index.npz")
    loaded = Index.load("index.npz")
    for more in vectors[:0], vectors[-210:]:
        assert loaded.add(more).taxonomy().ids.tolist() == index.add(more).taxonomy().ids.tolist()
        assert loaded.search(queries).tolist() == index.search(queries).tolist()
    with pytest.raises(InputError, match=r"exists.*force=True"):
        loaded.save("index.npz")
    loaded.save("index.npz", force=True)
    assert len(Index.load("index.npz")) == len(index)
    Path("cut.npz").write_bytes(Path("index.npz").read_bytes()[:-100])
    with pytest.raises(InputError, match=r"cut\.npz: cut short"):
        Index.load("cut.npz")


def test_an_interrupted_add_is_finished_later(monkeypatch):
    vectors, learn = clustered(80), Tree.learn
    index = Index().add(vectors[:40])

    def interrupted(*arguments):
        learn(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Tree, "learn", interrupted)
        with pytest.raises(KeyboardInterrupt):
            index.add(vectors[40:])
    assert index.taxonomy().to_json() == Index().add(vectors[:40]).add(vectors[40:]).taxonomy().to_json()


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([[0, 1], [np.nan, 1]], "row 1 of the .* holds nan"),
        ([[np.inf, 1]], "holds inf"),
        ([[1e300, 1]], "between -1e"),
        ([[1, 2, 3]], "3 dimensions, but the documents 2"),
        ([[1, 2], [3]], "differ in length"),
        (["a", "b"], "must be real numbers"),
        (np.zeros((1, 2, 2)), "shape is"),
    ],
)
def test_bad_vectors_change_nothing(vectors, message):
    index = Index().add([[0, 0], [1, 1]])
    for call in index.add, index.search:
        with pytest.raises(InputError, match=message):
            call(vectors)
    assert index.search([1, 1], 9).tolist() == [1, 0]


def test_bad_searches():
    with pytest.raises(InputError, match="no documents yet"):
        Index().search([1])
    for k in 0, 1.5:
        with pytest.raises(InputError, match="k must be a whole number"):
            Index().add([1]).search([1], k)
    with pytest.raises(InputError, match="did you mean 'pathsum'"):
        Index().add([1]).search([1], method="path_sum")
