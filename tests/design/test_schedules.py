"""Every phase key does what the reference says."""

import random

import numpy as np
import pandas as pd
import pytest
from examples import STIMULI, experiment, responses

import workbench
from workbench.design.design import Design
from workbench.design.trials import Counterbalancing, Sequences

OLD = ["a1", "a2", "a3", "b1", "b2"]


def sequences(*schedule, **keys):
    return Sequences.draw(Design.read(experiment(*schedule, **keys)).groups[0], 0, range(1, 401))


def blocks(table):
    return [list(items) for _, items in table.groupby(["participant", "block"]).item]


def test_defaults():
    table = responses()
    learning, transfer = table[table.phase == "learning"], table[table.phase == "transfer"]
    assert all(sorted(block) == OLD for block in blocks(learning))
    assert len({tuple(block) for block in blocks(learning)}) > 20
    assert all(len(set(block)) == 7 for block in blocks(transfer))
    assert learning.trial.tolist() == list(range(1, 16)) * 12
    assert transfer.correct.isna().equals(transfer.role == "new")
    assert list(table) == [
        *("model", "condition", "participant", "phase", "block", "trial", "item", "category", "response"),
        *("correct", "p_A", "p_B", "p_correct", "familiarity", "role"),
    ]


def test_orders_are_equally_likely():
    items = sequences({"train": "t", "blocks": 10}).item.reshape(-1, 5)
    shares = np.array([np.bincount(column) for column in items.T]) / len(items)
    assert np.abs(shares - 0.2).max() < 0.025


def test_the_first_responses_follow_from_the_labels_seen():
    table = responses({"train": "t", "items": ["a1", "b1"], "order": "listed"}, participants=200)
    assert set(table[table.trial == 1].p_A) == {0.5}
    assert 0.4 < (table[table.trial == 1].response == "A").mean() < 0.6
    assert set(table[table.trial == 2].p_B) == {0}


def test_frequency_counts_in_learning_only():
    table = responses(
        {"train": "t", "repeats": 2}, {"test": "u"}, items={"a1": {"frequency": 3}, "b2": {"frequency": 0}}
    )
    assert sorted(blocks(table[table.phase == "t"])[0]) == ["a1"] * 6 + ["a2", "a2", "a3", "a3", "b1", "b1"]
    assert len(blocks(table[table.phase == "u"])[0]) == 7


def test_listed_order_and_filters():
    assert blocks(responses({"test": "t", "items": ["n1", "a1", "n1"], "order": "listed"}))[0] == [
        "n1",
        "a1",
        "n1",
    ]
    assert set(responses({"test": "t", "items": {"category": "A", "y": "0"}}).item) == {"a1", "a2"}


def test_blocked_order():
    table = responses({"train": "t", "order": "blocked", "blocks": 2})
    orders = {"".join(categories) for _, categories in table.groupby("participant").category}
    assert orders == {"AAAAAABBBB", "BBBBAAAAAA"}
    assert table.trial.tolist() == list(range(1, 11)) * 12
    assert {tuple(sorted(block)) for block in blocks(table)} == {("a1", "a2", "a3"), ("b1", "b2")}


@pytest.mark.parametrize("seed", range(20))
def test_draws_come_out_as_declared(seed):
    rng = random.Random(seed)
    frequency = {item: rng.randint(1, 3) for item in OLD}
    draw = rng.choice([{"sample": 2}, {"per_category": 1}, {"sample": 1}])
    order, repeats = rng.choice(["random", "listed", "blocked"]), rng.randint(1, 2)
    table = responses(
        {"train": "first", "blocks": 2, "order": order, "repeats": repeats, **draw},
        {"test": "rest", "exclude": "first"},
        {"test": "some", "exclude": ["first"], "sample": 3},
        items={item: {"frequency": count} for item, count in frequency.items()},
        seed=seed,
    )
    drawn = set()
    for _, own in table.groupby("participant"):
        first, rest, some = (own[own.phase == phase] for phase in ("first", "rest", "some"))
        counts = first.item.astype(str).value_counts().to_dict()
        assert counts == {item: 2 * repeats * frequency[item] for item in counts}
        assert len(counts) == draw.get("sample", 2)
        assert "sample" in draw or set(first.category) == {"A", "B"}
        assert sorted([*counts, *rest.item]) == [*OLD, "n1", "n2"]
        assert some.item.nunique() == len(some) == 3
        assert set(some.item) <= set(rest.item)
        drawn.add(frozenset(counts))
    assert len(drawn) > 1


def test_observing_teaches_as_training_does_and_testing_teaches_nothing():
    study = {"items": OLD, "order": "listed"}
    final = {"test": "final"}
    trained = responses({"train": "t", **study}, {"test": "between"}, final)
    observed = responses({"observe": "t", **study}, final)
    assert set(observed.phase) == {"final"}
    assert observed.p_A.tolist() == trained[trained.phase == "final"].p_A.tolist()


def test_probes_follow_each_block_and_change_nothing():
    plain = responses({"train": "t", "blocks": 4, "segment": 2})
    probed = responses({"train": "t", "blocks": 4, "segment": 2, "probe": {"test": "p", "items": ["n1"]}})
    assert probed[probed.phase == "t"].p_A.tolist() == plain.p_A.tolist()
    own = probed[probed.participant == 1]
    assert "".join(own.phase) == "tttttp" * 4
    assert own[own.phase == "p"][["block", "segment"]].to_numpy().tolist() == [[1, 1], [2, 1], [3, 2], [4, 2]]


@pytest.mark.parametrize(
    ("until", "needed", "run"), [({"perfect_blocks": 2}, 1, 2), ({"accuracy": 0.8}, 0.8, 1)]
)
def test_until_gives_a_prefix_that_ends_at_the_criterion(until, needed, run):
    phase, keys = (
        {"train": "t", "blocks": 5, "probe": {"test": "p"}},
        {"response": "sample", "participants": 60},
    )
    keys["models"] = {"cobweb": {"alpha": 0.3}}
    full, stopped = responses(phase, **keys), responses(phase | {"until": until}, **keys)
    for participant, own in full.groupby("participant"):
        passed = own[own.phase == "t"].groupby("block").correct.mean() >= needed
        met = passed.astype(int).rolling(run).sum() == run
        theirs = stopped[stopped.participant == participant]
        assert (
            theirs.response.tolist() == own[own.block <= (met.idxmax() if met.any() else 5)].response.tolist()
        )
        assert set(theirs.met_criterion) == {met.any()}
    assert stopped.groupby("participant").block.max().nunique() > 2


def test_hidden_features_are_neither_shown_nor_learned():
    drawn = sequences({"train": "t", "hide": ["y"]})
    assert (drawn.lessons[..., 1] == -1).all()
    assert (drawn.queries[..., [1, 3]] == -1).all()
    assert (drawn.lessons[..., [0, 2, 3]] >= 0).all()


def test_feedback_withholds_labels_but_not_features():
    drawn = sequences({"train": "t", "blocks": 5, "feedback": 0.3})
    assert (drawn.lessons[..., 3] >= 0).mean() == pytest.approx(0.3, abs=0.02)
    assert (drawn.lessons[..., :3] >= 0).all()
    assert (drawn.answer >= 0).all()


def test_probabilistic_categories_and_distractors():
    stimuli = STIMULI | {"features": STIMULI["features"] | {"name": {"random": 4}}}
    stimuli["items"] = [{"id": "a", "code": "0_1", "category": {"A": 0.25, "B": 0.75}}, {"id": "b", "y": "1"}]
    drawn = sequences({"observe": "t", "blocks": 20}, stimuli=stimuli)
    first, second = drawn.lessons[drawn.item == 0], drawn.lessons[drawn.item == 1]
    assert first[:, 4].mean() == pytest.approx(0.75, abs=0.02)
    assert np.bincount(first[:, 3]) / len(first) == pytest.approx([0.25] * 4, abs=0.02)
    assert np.unique(first[:, :3], axis=0).tolist() == [[0, -1, 1]]
    assert np.unique(second[:, [0, 1, 2, 4]], axis=0).tolist() == [[-1, 1, -1, -1]]


def test_choices_renormalize_and_are_equal_if_all_are_zero():
    stimuli = STIMULI | {"categories": ["A", "B", "C", "D"]}
    schedule = {"train": "t"}, {"test": "one", "choices": ["A", "C"]}, {"test": "none", "choices": ["C", "D"]}
    table = responses(*schedule, stimuli=stimuli)
    columns = ["p_A", "p_B", "p_C", "p_D"]
    assert (table[table.phase == "one"][columns] == [1, 0, 0, 0]).all(axis=None)
    assert (table[table.phase == "none"][columns] == [0, 0, 0.5, 0.5]).all(axis=None)
    assert set(table[table.phase == "none"].response) == {"C", "D"}


def test_ask_infers_a_feature_as_the_estimator_does():
    table = responses(
        {"observe": "t", "items": OLD, "order": "listed"}, {"test": "u", "ask": "x", "items": ["b2"]}
    )
    rows = [dict(zip("xyz", i["code"], strict=True), category=i["category"]) for i in STIMULI["items"][:5]]
    assert table.p_1.tolist() == pytest.approx(
        [workbench.Cobweb().fit(rows).infer(rows[4], "x")["1"][0]] * 12
    )
    assert table.p_correct.equals(table.p_1)
    assert table.p_A.isna().all()


def test_sampled_responses_match_the_probabilities():
    table = responses(response="sample", participants=500, models={"cobweb": {"alpha": 1}})
    likely = table[table.p_A > 0.5]
    assert (likely.response == "A").mean() == pytest.approx(likely.p_A.mean(), abs=0.02)


def test_counterbalancing_permutes_what_the_model_sees_and_is_undone_in_the_table():
    schedule = {"train": "t", "blocks": 2}, {"test": "u", "ask": "y", "hide": "x"}
    pd.testing.assert_frame_equal(responses(*schedule, counterbalance=True), responses(*schedule))
    stimuli = STIMULI | {"features": STIMULI["features"] | {"y": ["0", "1", "2"]}}
    group = Design.read(experiment(stimuli=stimuli)).groups[0]
    shown = np.array([[0, 2, -1, 1]], np.int32)
    seen = {tuple(Counterbalancing.draw(group, 0, k).applied(shown)[0]) for k in range(200)}
    assert seen == {row for a in (0, 1) for y in (0, 1, 2) for row in ((a, y, -1, 1), (-1, y, a, 1))}


def test_conditions():
    other = {
        "features": {"w": ["p", "q"]},
        "categories": ["B", "C"],
        "items": [{"id": "w", "w": "p", "category": "C"}],
    }
    conditions = {
        "plain": None,
        "fewer": {"items": {"category": "A"}},
        "other items": {"items": [{"id": "a1", "code": "111", "category": "B"}]},
        "other stimuli": {"stimuli": other},
        "longer": {"schedule": [{"train": "t", "blocks": 2}]},
    }
    table = responses({"train": "t"}, conditions=conditions, participants=2)
    assert table.groupby("condition").size().tolist() == [10, 6, 2, 2, 20]
    assert table[table.condition == "other items"].category.tolist() == ["B", "B"]
    assert table[table.condition == "other stimuli"].p_correct.tolist() == [0.5, 0.5]
    assert table.p_A.isna().equals(table.condition == "other stimuli")


def test_a_set_without_categories_gives_familiarity():
    stimuli = {
        "features": {"x": ["0", "1"]},
        "items": [{"id": "a", "code": "0", "frequency": 5}, {"id": "b", "code": "1"}],
    }
    table = responses({"observe": "t"}, {"test": "u"}, stimuli=stimuli)
    assert table.response.isna().all()
    assert table.groupby("item").familiarity.mean().is_monotonic_decreasing
