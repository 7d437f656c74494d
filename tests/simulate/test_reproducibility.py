import naive
import numpy as np
import pandas as pd
import pytest
from examples import CLASSICS, experiment, responses

import workbench
from workbench import chance
from workbench.simulate import executor
from workbench.simulate.respond import respond

TABLES = ["responses", "means", "fits", "effects"]


def assert_same(one, other):
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)


@pytest.mark.parametrize("name", CLASSICS)
def test_neither_jobs_nor_chunks_change_the_tables(name, monkeypatch):
    expected = workbench.run(name, participants=7, jobs=1)
    monkeypatch.setattr(executor, "CHUNK_SIZE", 3000)
    assert_same(workbench.run(name, participants=7, jobs=2), expected)


def test_a_participant_is_the_same_in_any_company_and_a_seed_matters():
    few, many = responses(participants=3), responses(participants=40)
    pd.testing.assert_frame_equal(few, many[: len(few)])
    assert not few.item.equals(responses(participants=3, seed=1).item)


def test_a_phase_keeps_its_trials_when_another_changes():
    short, long = (responses({"train": "a", "blocks": n}, {"train": "b"}) for n in (1, 4))
    assert short[short.phase == "b"].item.tolist() == long[long.phase == "b"].item.tolist()


def test_each_point_of_a_sweep_is_the_run_with_those_parameters():
    swept = workbench.sweep("medin_schaffer_2", {"alpha": [0.1, 2], "max_nodes": "1:9:2"})
    single = workbench.run("medin_schaffer_2", parameters={"alpha": 2, "max_nodes": 9})
    for name in TABLES:
        point = (
            getattr(swept, name).query("alpha == 2 and max_nodes == 9").drop(columns=["alpha", "max_nodes"])
        )
        pd.testing.assert_frame_equal(point.reset_index(drop=True), getattr(single, name))


def test_models_see_the_same_trials_and_take_their_own_settings():
    design = experiment(models={"cobweb": {}, "n.1": {"model": "cobweb", "max_nodes": 1}})
    results = workbench.run(design, parameters={"n.1.alpha": 3, "alpha": 2})
    assert [model["alpha"] for model in results.record["experiment"]["models"].values()] == [2, 3]
    wide, narrow = (table for _, table in results.responses.groupby("model"))
    assert wide.item.tolist() == narrow.item.tolist()
    assert wide.p_A.tolist() != narrow.p_A.tolist()


def test_responses_too_large_to_keep_are_simulated_again(monkeypatch):
    expected = workbench.run("hayes_roth", participants=5)
    monkeypatch.setattr("workbench.study.MOST_KEPT", 0)
    assert_same(workbench.run("hayes_roth", participants=5), expected)


def test_a_replayed_tree_holds_that_participants_trials():
    own = workbench.run("medin_schaffer_1").responses.query("participant == 3 and phase == 'learning'")
    replay = workbench.replay("medin_schaffer_1", 3)
    assert replay.taxonomy().names == own.item.tolist()
    assert replay.taxonomy(4).counts[0] == 4
    assert str(replay.taxonomy(0)) == "(nothing learned)"


def test_a_whole_participant_agrees_with_the_literal_twin():
    results = workbench.run(experiment(participants=2, models={"cobweb": {"alpha": 1, "max_nodes": 4}}))
    codes = {item["id"]: item["code"] for item in experiment()["stimuli"]["items"]}
    twin = naive.NaiveCobweb(1, int(chance.streams([2], 0, "all", "model")[0]))
    for row in results.responses.query("participant == 2").itertuples():
        instance = dict(enumerate(codes[row.item]))
        p, familiarity = twin.predict(instance, "category", 4)
        assert (row.p_A, row.familiarity) == pytest.approx((p.get("A", 0) if p else 0.5, familiarity))
        if row.phase == "learning":
            twin.learn(instance | {"category": row.category})


def test_the_generator_is_splitmix64():
    # The first outputs for the seed 1234567, as every implementation of it gives them.
    outputs = chance.draw(np.uint64(1234567), np.arange(2, dtype=np.uint64))
    assert outputs.tolist() == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize("sample", [False, True])
def test_the_response_rule_agrees_with_its_twin(sample):
    rng = np.random.default_rng(0)
    raw, luck, allowed = (
        rng.integers(0, 3, (300, 4)) / 8,
        rng.random(300),
        np.array([True, False, True, True]),
    )
    p, chosen = np.zeros((300, 4)), np.zeros(300, np.int32)
    respond(raw, allowed, np.arange(4), sample, 1.0, 0.0, luck, p, chosen)
    for row, u, own, choice in zip(raw * allowed, luck, p, chosen, strict=True):
        expected = row / row.sum() if row.any() else allowed / 3
        tickets = expected if sample else expected == expected.max()
        assert own == pytest.approx(expected)
        assert choice == np.searchsorted(np.cumsum(tickets), u * tickets.sum(), side="right")
