import numpy as np
import pandas as pd
import pytest

import workbench
from workbench import Cobweb, InputError
from workbench.design.design import Design
from workbench.models import MODELS
from workbench.simulate.replay import Replay

TABLE = pd.DataFrame(
    {
        "size": [1.0, 2, 1.5, 8, 9, np.nan],
        "hue": ["red", "blue", "red", "blue", "red", "blue"],
        "weight": [-3, 0.5, 2, 1, 4, 7],
        "category": list("AAABBB"),
    }
)


def experiment(*schedule, size=lambda value: f"{value:g}", **keys):
    items = [
        {
            "id": i,
            "code": ["_" if np.isnan(row.size) else size(row.size), row.hue, row.weight],
            "category": row.category,
        }
        for i, row in enumerate(TABLE.itertuples())
    ]
    features = {"size": "numeric", "hue": ["red", "blue"], "weight": "numeric"}
    stimuli = {"features": features, "categories": ["A", "B"], "items": items}
    return {"stimuli": stimuli, "participants": 3, "schedule": list(schedule)} | keys


LEARN = {"observe": "learning", "order": "listed"}


def test_the_model_answers_as_the_estimator_does():
    spec = experiment(LEARN, {"test": "test", "order": "listed", "hide": "weight"}, counterbalance=True)
    responses = workbench.run(spec, out="results").responses
    expected = Cobweb().fit(TABLE).infer(TABLE.drop(columns="weight"), "category")
    assert responses.p_A.tolist() == pytest.approx(expected.A.tolist() * 3)
    assert workbench.run("results").responses.equals(responses)


@pytest.mark.parametrize(
    ("model", "same"), [("cobweb", True), ("cobweb3", True), ("cobweb4v", False), ("nearest", False)]
)
def test_which_models_depend_on_units(model, same):
    schedule = {"train": "learning", "blocks": 2}
    usual, other = (
        workbench.run(experiment(schedule, size=lambda v, by=by: f"{v * by:g}"), models=model).responses.p_A
        for by in (1, 1e-6)
    )
    assert np.allclose(usual, other) == same


def test_nearest_neighbour_on_mixed_features():
    test = {"test": "test", "order": "listed", "hide": ["size", "weight"]}
    assert workbench.run(experiment(LEARN, test), models="nearest").responses.p_A[:2].tolist() == [
        2 / 3,
        1 / 3,
    ]


def test_numeric_features_select_and_group():
    spec = experiment(LEARN, {"test": "test", "items": {"size": {"from": 1.5, "to": 8}}})
    means = workbench.run(spec | {"comparisons": {"c": {"measure": "p_A", "by": "size"}}}).means
    assert means["size"].tolist() == ["2", "1.5", "8"]


def test_a_replay_steps_through_learning_and_prediction():
    replay = Replay(
        Design.read(experiment(LEARN | {"hide": "weight"})), "cobweb", MODELS["cobweb"](), 1, None
    )
    taxonomy = replay.taxonomy()
    assert taxonomy.means.iloc[0].tolist() == pytest.approx([TABLE["size"].mean(), np.nan], nan_ok=True)
    assert [replay.decisions(trial).action.tolist() for trial in (1, 2)] == [["join"], ["fork"]]
    concepts, _, p, _ = replay.search({"size": 8.5, "hue": "red"}, max_nodes=4)
    counts = taxonomy.value_counts["category"].set_axis(taxonomy.ids).loc[concepts.concept] + 0.01
    assert len(concepts) == 4
    assert p.tolist() == pytest.approx(
        concepts.weight.to_numpy() @ counts.div(counts.sum(axis=1), axis=0).to_numpy()
    )
    assert replay.search({}, trials=0).found.empty
    with pytest.raises(InputError, match="unknown hue 'green'"):
        replay.search({"hue": "green"})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (experiment(LEARN, size=lambda _: "inf"), "item '0': size must be a finite number"),
        (experiment(LEARN, size=lambda _: "nan"), "not 'nan'"),
        (experiment(LEARN, size=lambda _: "big"), "not 'big'"),
        (experiment({"test": "test", "ask": "size"}), "only a nominal feature can be asked for"),
        (
            experiment(LEARN, stimuli={"images": "mnist", "categories": ["A"]}),
            "images bring their own categories",
        ),
    ],
)
def test_mistakes(spec, message):
    with pytest.raises(InputError, match=message):
        workbench.run(spec)
