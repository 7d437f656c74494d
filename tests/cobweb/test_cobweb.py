import json
import random

import numpy as np
import pandas as pd
import pytest
from naive import NaiveCobweb

from workbench import Cobweb, InputError
from workbench.cobweb import counts
from workbench.cobweb.counts import Counts
from workbench.cobweb.statistics import Instances
from workbench.cobweb.tree import Tree

SHAPES = [
    dict(zip(["shape", "color", "size"], row.split(), strict=True))
    for row in [
        "circle red small",
        "square blue large",
        "circle red large",
        "square blue small",
        "circle red small",
        "triangle blue large",
    ]
]


def shape(model):
    return {c["id"]: (c["parent"], c["count"]) for c in model.taxonomy().concepts.to_dict("records")}


def stream(seed, length=45):
    """Few values, so that ties and repeats are common; some arrive late, and some go missing late."""
    rng = random.Random(seed)
    sizes = [rng.choice([1, 2, 2, 2, 3, 4]) for _ in range(rng.randint(2, 5))]
    first_gap = [rng.choice([0, 20, length, length]) for _ in sizes]
    rows = [
        {
            f"a{a}": f"v{rng.randrange(size + (seed % 3 == 0 and t > 25))}"
            for a, size in enumerate(sizes)
            if t < first_gap[a] or rng.random() > 0.25
        }
        for t in range(length)
    ]
    for row in rows[30 :: 1 + seed % 4] if seed % 2 else ():
        row["late"] = rng.choice("xy")
    return rng.choice([0.01, 0.1, 0.5, 1, 2]), rows


@pytest.mark.parametrize("seed", range(5))
def test_worked_example(seed):
    model = Cobweb(alpha=0.5, seed=seed).fit(SHAPES)
    concepts = model.taxonomy().concepts
    assert sorted(zip(concepts.depth, concepts["count"], strict=True)) == [
        *[(0, 6), (1, 3), (1, 3), (2, 1), (2, 1), (2, 2), (2, 2), (3, 1), (3, 1)]
    ]
    root, children = concepts.entropy[0], concepts[concepts.depth == 1]
    assert root == pytest.approx(2.4300514, abs=5e-8)
    assert (root - children.entropy.mean()) / 2 == pytest.approx(0.2907022, abs=5e-8)
    assert model.infer({"shape": "circle"}, "color").loc[0, "red"] == pytest.approx(0.6290698, abs=5e-8)
    assert model.score_samples({"shape": "circle"})[0] == pytest.approx(-0.7576851, abs=5e-8)
    assert concepts.basic.equals(concepts.depth == 1)


@pytest.mark.parametrize("seed", range(60))
def test_same_tree_and_predictions_as_the_literal_twin(seed):
    alpha, rows = stream(seed)
    max_nodes = [1, 4, 12, 100][seed % 4]
    twin, stepwise = NaiveCobweb(alpha, seed), Cobweb(alpha, max_nodes, seed)
    for t, row in enumerate(rows):
        if t % 4 == 3 and "a0" in twin.values:
            query = {a: v for a, v in row.items() if a != "a0"}
            p, familiarity = twin.predict(query, "a0", max_nodes)
            assert stepwise.infer(row, "a0").iloc[0].to_dict() == pytest.approx(p, abs=1e-12)
            assert stepwise.score_samples(query)[0] == pytest.approx(familiarity, abs=1e-12)
        twin.learn(row)
        stepwise.partial_fit(row)
    assert shape(stepwise) == twin.shape()
    assert shape(Cobweb(alpha, seed=seed).fit(pd.DataFrame(rows))) == twin.shape()


def test_the_random_streams_use_every_operator():
    used = set()
    for seed in range(6):
        alpha, rows = stream(seed)
        twin = NaiveCobweb(alpha, seed)
        for row in rows:
            twin.learn(row)
        used.update(twin.operators)
    assert used == {"insert", "create", "merge", "split"}


def test_chance_breaks_ties():
    corners = [dict(zip("abc", f"{i:03b}", strict=True)) for i in range(8)]
    assert len({str(shape(Cobweb(seed=seed).fit(corners))) for seed in range(10)}) > 1


def test_counts_beyond_the_table_of_logs(monkeypatch):
    alpha, rows = stream(1)
    expected = shape(Cobweb(alpha).fit(rows))
    monkeypatch.setattr(counts, "MOST_TABULATED", 20)
    monkeypatch.setattr(counts, "_tables", counts._tables.__wrapped__)
    assert shape(Cobweb(alpha).fit(rows)) == expected


def test_counts_beyond_16_bits():
    model = Cobweb().fit(pd.DataFrame({"same": "x", "rare": ["a"] * 69_999 + ["b"]}))
    model.partial_fit({"same": "y"})
    assert model.taxonomy().value_counts["rare"].iloc[0].to_dict() == {"a": 69_999, "b": 1}


def test_counts_add_up_in_a_large_tree():
    table = pd.DataFrame(np.random.default_rng(0).choice(["a", "b", "c", None], (9000, 8)))
    taxonomy = Cobweb().fit(table).taxonomy()
    for attribute, values in taxonomy.value_counts.items():
        assert values.iloc[0].to_dict() == table[attribute].value_counts().to_dict()
        below = values[1:].groupby(taxonomy.parents[1:]).sum()
        assert (below.to_numpy() == values.loc[below.index].to_numpy()).all()


def test_a_tree_5000_deep_learns_predicts_and_exports():
    family = np.where(np.eye(5, 4), "x", "o")  # a prototype and its four neighbours
    table = pd.DataFrame(np.tile(family, (5200, 1)), columns=list("stuv"))
    model = Cobweb(alpha=2).fit(table)
    taxonomy = model.taxonomy()
    assert taxonomy.concepts.depth.max() >= 5000
    assert model.infer(table[:5], "s").sum(axis=1).tolist() == pytest.approx([1] * 5)
    assert len(json.loads(taxonomy.to_json())["concepts"]) == len(taxonomy)
    unfolded = taxonomy.to_text(fold=False).splitlines()
    assert len(unfolded) == len(taxonomy)
    assert max(map(len, unfolded)) < 250
    assert "a chain of" in taxonomy.to_text()


def test_outline():
    assert str(Cobweb(alpha=0.5).fit(SHAPES).taxonomy()).splitlines()[:4] == [
        "6",
        "├─ 3  shape=circle, color=red, size=small (67%)",
        "│  ├─ 2  shape=circle, color=red, size=small  [0, 4]",
        "│  └─ 1  shape=circle, color=red, size=large  [2]",
    ]


def test_what_was_never_seen_is_left_out_of_a_query():
    model = Cobweb().fit(SHAPES)
    plain = model.infer({"shape": "circle"}, "color")
    assert model.infer({"shape": "circle", "size": "vast", "smell": "none"}, "color").equals(plain)


def test_fit_starts_again_and_a_refused_batch_changes_nothing():
    model = Cobweb().fit(SHAPES).fit(SHAPES[:2])
    for learn in model.fit, model.partial_fit:
        with pytest.raises(InputError, match="column 'serial' has 10,000 distinct values"):
            learn(pd.DataFrame({"serial": [f"s{i}" for i in range(10_000)], "shape": "star"}))
    assert shape(model) == shape(Cobweb().fit(SHAPES[:2]))
    assert list(model.infer({}, "shape")) == ["circle", "square"]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Cobweb(alpha=0), "alpha must be at least"),
        (lambda: Cobweb(alpha=float("nan")), "alpha must be a finite number"),
        (lambda: Cobweb(max_nodes=0), "max_nodes must be at least 1"),
        (lambda: Cobweb().infer(SHAPES, "color"), "nothing has been learned"),
        (lambda: Cobweb().fit(SHAPES).infer(SHAPES, "colour"), "did you mean 'color'"),
        (lambda: Cobweb().fit([[1, 2]]), "a list of dicts"),
        (lambda: Cobweb().fit([{"a": [1]}]), "column 'a' holds"),
    ],
)
def test_mistakes(act, message):
    with pytest.raises(InputError, match=message):
        act()


@pytest.mark.parametrize(("blocks", "expected"), [(1, 0.69), (20, 0.17)])
def test_copies_with_a_gap_outvote_a_complete_item_as_the_equations_have_it(blocks, expected):
    items = ["blue A small", "red A medium", "red B large", "red B"]
    rows = [dict(zip(["color", "kind", "size"], item.split(), strict=False)) for item in items] * blocks
    literal, query = NaiveCobweb(0.01), {"color": "red", "size": "medium"}
    for row in rows:
        literal.learn(row)
    p = Cobweb().fit(rows).infer(query, "kind").A[0]
    assert p == pytest.approx(literal.predict(query, "kind")[0]["A"])
    assert round(p, 2) == expected


@pytest.mark.parametrize("batch", [1, 7, 9000])
def test_there_is_room_for_every_concept_and_it_is_reserved_once(batch):
    """Kernels check no index, and rows that all differ make the most concepts."""
    codes = np.random.default_rng(batch).integers(2, size=(min(300 * batch, 9000), 24), dtype=np.int32)
    lessons, tree = Instances(codes, np.empty((len(codes), 0))), Tree(Counts.empty(0.01, [2] * 24), 0)
    for start in range(0, len(codes), batch):
        tree.learn(lessons.part(slice(start, start + batch)))
        assert tree.hierarchy.state["rows"][0] <= 2 * tree.learned < len(tree.hierarchy.concepts)
    assert len(tree.hierarchy.concepts) <= (2 if batch == len(codes) else 4) * len(codes) + 1
