import json
import math
import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from naive import NaiveCobweb, NaiveCobweb3, NaiveGaussian, softmax

from workbench import Cobweb, InputError
from workbench.cobweb import steps, variants
from workbench.cobweb.centroids import Centroids
from workbench.cobweb.counts import Counts
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.parameters import Cobweb3Parameters, Cobweb4VParameters
from workbench.cobweb.statistics import Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.tree import Tree

NOMINAL, NUMERIC = ["label", "mark"], ["x", "y", "z", "flat"]


def stream(seed, length=40, gaps=True):
    """Three loose clusters, with repeated rows, a constant, and for odd seeds gaps from the middle on."""
    rng, rows = random.Random(seed), []
    for t in range(length):
        label = rng.randrange(3)
        row = {"label": label, "mark": rng.randrange(2), "flat": 0.5}
        row |= {a: round(rng.gauss(label * (i - 1), 0.7), 1) for i, a in enumerate("xyz")}
        row = {a: v for a, v in row.items() if not (gaps and seed % 2 and t > 12 and rng.random() < 0.2)}
        rows.append(dict(rng.choice(rows)) if t % 7 == 6 else row)
    return rows


def encoded(row):
    nominal = np.array([[row.get(a, -1) for a in NOMINAL]], np.int32)
    return Instances(nominal, np.array([[row.get(a, np.nan) for a in NUMERIC]]))


def without(row, attribute):
    return {a: v for a, v in row.items() if a != attribute}


def shape(taxonomy):
    return {c["id"]: (c["parent"], c["count"]) for c in taxonomy.concepts.to_dict("records")}


def pair(kind, seed):
    """A tree and its literal twin."""
    if kind in ("cobweb3", "scaled"):
        unit = 0.8 if kind == "cobweb3" else None
        return Tree(variants.cobweb3(Cobweb3Parameters(unit=unit), [3, 2], 4), seed, True), NaiveCobweb3(
            seed, unit
        )
    if kind == "nominal":
        return Tree(Counts.empty(0.01, [3, 2]), seed), NaiveCobweb(0.01, seed)
    if kind == "centroids":
        stats = Mixed(Counts.empty(0.1, [3, 2]), Centroids.empty(4, 0.2), 2.0)
        return Tree(stats, seed), NaiveGaussian(0.1, seed, "shared", 0.2, weight=2)
    parameters = Cobweb4VParameters(variance=kind, prior_variance=0.2, alpha=0.1, label_weight=2)
    return Tree(variants.cobweb4v(parameters, [3, 2], 4), seed), NaiveGaussian(0.1, seed, kind, 0.2, weight=2)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ["own", "parent", "shared", "centroids", "cobweb3", "scaled"])
def test_same_tree_and_predictions_as_the_literal_twin(kind, seed):
    (tree, twin), max_nodes = pair(kind, seed), [3, 12, 100][seed % 3]
    for t, row in enumerate(stream(seed, gaps=kind != "centroids")):
        query = without(row, "label")
        p, familiarity, _ = tree.run(encoded(query), encoded(row), 0, 3, max_nodes)
        if t and tree.greedy:
            expected = twin.guess(query, "label") or dict.fromkeys(range(3), 1 / 3)
        elif t:
            expected, score = twin.predict(query, "label", max_nodes)
            assert familiarity[0] == pytest.approx(score, abs=1e-9)
        if t:
            assert p[0] == pytest.approx([expected.get(label, 0) for label in range(3)], abs=1e-9)
        twin.learn(row)
    assert shape(Taxonomy.of(tree, {}, np.empty(0, np.uint32), [])) == twin.shape()


@pytest.mark.parametrize("kind", ["nominal", "own", "parent", "scaled"])
def test_steps_are_those_of_the_literal_twin(kind):
    actions = set()
    for seed in range(8 if kind == "nominal" else 4):
        tree, twin = pair(kind, seed)
        for row in stream(seed, 45):
            row = {a: v for a, v in row.items() if kind != "nominal" or a in NOMINAL}
            table, _ = steps.decisions(tree, encoded(row))
            twin.learn(row)
            actions.update(table.action)
            for step, (*expected, scores) in zip(
                table.dropna(subset="best").itertuples(), twin.decisions, strict=True
            ):
                assert [step.concept, step.best, step.second, step.action] == expected
                utilities = [step.insert, step.create, step.merge, step.split]
                assert utilities == pytest.approx(
                    [scores.get(i, np.nan) for i in range(4)], abs=1e-9, nan_ok=True
                )
        query = without(row, "label")
        table = steps.expansions(tree, encoded(query), 9)
        found = dict.fromkeys(twin.path(query)) if tree.greedy else twin.search(query, 9)
        assert table.concept.tolist() == [concept.id for concept in found]
        weights = [0] * (len(found) - 1) + [1] if tree.greedy else list(softmax(found).values())
        assert table.weight.tolist() == pytest.approx(weights)
    assert actions == set(steps.ACTIONS)


@pytest.mark.parametrize("seed", range(8))
def test_mixed_tables_against_the_literal_twin(seed):
    """For some seeds the first numeric column arrives late, and another later still."""
    late = {"x": 5, "y": 5, "flat": 5, "z": 20} if seed % 4 > 1 else {}
    rows = [{a: v for a, v in row.items() if t >= late.get(a, 0)} for t, row in enumerate(stream(seed))]
    twin, stepwise = (
        NaiveGaussian(0.01, seed, "own", 0.25, relative=True),
        Cobweb(0.01, 10, seed, nominal=NOMINAL),
    )
    for t, row in enumerate(rows):
        if t > 6:
            p, familiarity = twin.predict(without(row, "label"), "label", 10)
            assert stepwise.infer(row, "label").iloc[0].to_dict() == pytest.approx(p, abs=1e-9)
            assert stepwise.score_samples(without(row, "label"))[0] == pytest.approx(familiarity, abs=1e-9)
            assert stepwise.predict(row, "x")[0] == pytest.approx(
                twin.expect(without(row, "x"), "x", 10), abs=1e-9
            )
        twin.learn(row)
        stepwise.partial_fit(row)
    assert shape(stepwise.taxonomy()) == twin.shape()
    assert shape(Cobweb(seed=seed, nominal=NOMINAL).fit(pd.DataFrame(rows)).taxonomy()) == twin.shape()


@pytest.mark.parametrize("factor", [1e-30, 1e6, 1e60])
def test_nothing_depends_on_units(factor):
    table = pd.DataFrame(stream(1, 200))
    changed = table.assign(x=(table.x + 100) * factor, flat=table.flat * factor)
    usual, other = (Cobweb(label="label").fit(t[:150]) for t in (table, changed))
    assert shape(usual.taxonomy()) == shape(other.taxonomy())
    assert other.infer(changed[150:]).to_numpy() == pytest.approx(usual.infer(table[150:]).to_numpy())
    assert other.score_samples(changed[150:]) == pytest.approx(usual.score_samples(table[150:]))


def test_an_entropy_whose_product_overflows():
    rows = np.random.default_rng(0).normal(size=(2, 600)) * 1e9
    tree = Tree(variants.cobweb4v(Cobweb4VParameters(variance="own", prior_variance=1), [], 600), 0)
    tree.learn(Instances.of_numbers(rows))
    assert tree.concepts()["cost"][tree.root] == pytest.approx(np.log1p(rows.var(axis=0)).sum() / 2)


def test_kinds_of_column():
    table = pd.DataFrame(
        {
            "float": [1.5, np.nan],
            "int": [1, 2],
            "nullable": pd.array([1, None], "Int64"),
            "objects": pd.Series([1.5, None], dtype=object),
            "listed": [1, 2],
            "text": ["1", "2"],
            "truth": [True, False],
            "categorical": pd.Categorical([1, 2]),
            "empty": np.nan,
        }
    )
    taxonomy = Cobweb(nominal="listed").fit(table).taxonomy()
    assert taxonomy.means.iloc[0].to_dict() == {"float": 1.5, "int": 1.5, "nullable": 1, "objects": 1.5}
    assert list(taxonomy.value_counts) == ["listed", "text", "truth", "categorical"]
    assert str(taxonomy).splitlines()[0] == "2  float=1.5, int=1.5±0.5, nullable=1, objects=1.5"
    assert [c["deviations"] for c in json.loads(taxonomy.to_json())["concepts"]][-1] == {"int": 0}


def test_cuts():
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.repeat([0, 1, 2], [50, 30, 20]))
    model = Cobweb().fit(pd.DataFrame(np.eye(3)[truth].repeat(2, axis=1) * 10 + rng.normal(size=(100, 6))))
    assert model.cut(3).tolist() == truth.tolist()
    cuts = [model.taxonomy().cut(k) for k in range(1, 101)]
    for k, (coarse, fine) in enumerate(pairwise(cuts), 2):
        assert set(fine) == set(range(k))
        assert len(set(zip(coarse, fine, strict=True))) == k  # nested


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda m: m.partial_fit([{"x": 1}, {"x": math.inf, "new": "a"}]), "column 'x' holds inf in row 1"),
        (lambda m: m.infer({"y": -math.inf}, "label"), "column 'y' holds -inf"),
        (lambda m: m.partial_fit({"x": "tall"}), "'x' was learned as numbers"),
        (lambda m: m.infer({}, "x"), "'x' is numeric"),
        (lambda m: m.predict({}), "has no label"),
        (lambda m: m.fit([{"lable": 1, "mark": 1}]), "did you mean 'lable'"),
        (lambda m: m.cut(0), "k must be a whole number from 1 to 35"),
        (lambda m: m.cut(36), "k must be"),
    ],
)
def test_mistakes_change_nothing(act, message):
    model = Cobweb(nominal=NOMINAL).fit(stream(0))
    before = model.taxonomy().to_json()
    with pytest.raises(InputError, match=message):
        act(model)
    assert model.taxonomy().to_json() == before
