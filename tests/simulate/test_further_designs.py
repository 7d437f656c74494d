"""The further kinds of trial and of measure, against calculations by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from examples import ROOT, experiment
from scipy import stats

import workbench
from workbench.design.design import Design
from workbench.design.document import parse_yaml
from workbench.design.files import TEMPLATES, bundled
from workbench.errors import InputError
from workbench.models import MODELS

STUDY = {"observe": "study", "items": {"role": "old"}}
OLD = {"000": "A", "001": "A", "010": "A", "111": "B", "110": "B"}


def summed(code, category=None):
    """The context model's similarity to the old items, with its default of .3 for a mismatch."""
    return sum(
        0.3 ** sum(map(str.__ne__, code, old, strict=True)) for old in OLD if category in (None, OLD[old])
    )


def with_pair(*schedule, **keys):
    spec = experiment(*schedule)
    spec["stimuli"]["items"].append({"id": "pair", "pair": ["n1", "n2"], **keys})
    return spec


@pytest.mark.parametrize("category", [None, "B"])
def test_a_pair_is_decided_by_summed_similarity(category):
    spec = with_pair(STUDY, {"test": "t", "items": ["pair"]}, category=category)
    table = workbench.run(spec, models="context").responses
    first, second = summed("100", category), summed("011", category)
    assert table.p_first.tolist() == pytest.approx([first / (first + second)] * 12)
    assert table.correct.isna().all()


@pytest.mark.parametrize("model", ["cobweb", "rational"])
def test_a_pair_is_decided_by_likelihood(model):
    spec = with_pair(STUDY, {"test": "t", "items": ["pair"]}, {"test": "alone"}) | {"counterbalance": True}
    table = workbench.run(spec, models=model).responses
    first, second = (np.exp(table.familiarity[table.item == item].to_numpy()) for item in ("n1", "n2"))
    assert table.p_first.dropna().tolist() == pytest.approx(first / (first + second))


def test_typicality_is_the_similarity_to_the_items_own_category():
    comparisons = {"c": {"measure": "typicality", "by": "item"}}
    results = workbench.run(
        experiment(STUDY, {"test": "t"}, comparisons=comparisons), models=["context", "alcove"]
    )
    means = results.means.set_index("model")
    assert means["mean"]["context"].tolist() == pytest.approx([summed(*old) for old in OLD.items()])
    assert set(means.note["alcove"]) == {"the model gives no typicality"}


def test_asking_for_typicality_and_utility_changes_nothing_else():
    schedule = {"train": "a", "blocks": 3, "probe": {"test": "p"}}, {"test": "t"}
    comparisons = {name: {"measure": name} for name in ("typicality", "category_utility")}
    models = ["cobweb", "rational", "good_tests"]
    plain, more = (
        workbench.run(experiment(*schedule, comparisons=c), models=models) for c in ({}, comparisons)
    )
    pd.testing.assert_frame_equal(plain.responses, more.responses.drop(columns=list(comparisons)))


def test_a_list_of_features_gives_what_each_gives_alone():
    tests = [{"test": name, "ask": name, "items": {"role": "old"}} for name in "xy"]
    mixed = {"test": "mixed", "ask": ["x", "y"], "items": {"role": "old"}, "blocks": 3}
    spec = experiment(STUDY, *tests, mixed, counterbalance=True)
    table = workbench.run(spec, models=["cobweb", "rational", "nearest", "good_tests"]).responses
    both = table[table.phase == "mixed"].merge(
        table[table.phase != "mixed"], on=["model", "participant", "item", "asked"]
    )
    assert len(both) == 4 * 12 * 15
    assert both.p_correct_x.tolist() == pytest.approx(both.p_correct_y.tolist())


def test_finishers_are_credited_with_the_feature_that_would_have_been_asked():
    until = {"accuracy": 0, "then": "correct"}
    phase = {"train": "a", "ask": ["x", "category"], "blocks": 2, "until": until}
    by = {"measure": "p", "where": {"block": 2, "item": "b1"}, "by": ["asked", "answer"]}
    means = workbench.run(experiment(phase, comparisons={"c": by})).means
    assert means.set_index(["asked", "answer"])["mean"].to_dict() == {
        ("x", "0"): 0,
        ("x", "1"): 1,
        ("category", "A"): 0,
        ("category", "B"): 1,
    }


@pytest.mark.parametrize("measure", ["p", "chose"])
def test_answers_are_recoded_for_each_item(measure):
    items = {"n1": {"answers": {"near": "A", "far": "B"}}, "n2": {"answers": {"near": "B"}}}
    by = {"measure": measure, "where": {"role": "new"}, "by": "answer"}
    results = workbench.run(experiment(items=items, comparisons={"c": by}, response="sample"))
    table = results.responses.assign(chose_A=lambda t: t.response == "A", chose_B=lambda t: t.response == "B")
    a, b = (table.groupby("item")[f"{measure}_{answer}"].mean() for answer in "AB")
    expected = {"near": (a["n1"] + b["n2"]) / 2, "far": b["n1"]}
    assert results.means.set_index("answer")["mean"].to_dict() == pytest.approx(expected)


def test_pooled_trials_give_the_ratio_and_its_interval():
    by = {"measure": "accuracy", "by": "item", "pool": "trials"}
    spec = experiment({"train": "a", "trials": 6}, comparisons={"c": by}, participants=40, response="sample")
    results = workbench.run(spec)
    for cell in results.means.itertuples():
        own = results.responses[results.responses.item == cell.item].groupby("participant").correct
        right, trials = (
            part.reindex(range(1, 41), fill_value=0).astype(float) for part in (own.sum(), own.size())
        )
        ratio = right.sum() / trials.sum()
        error = (right - ratio * trials).std() / trials.mean() / np.sqrt(40)  # Cochran's ratio estimator
        assert (cell.mean, cell.high) == pytest.approx((ratio, ratio + stats.t.ppf(0.975, 39) * error))


def test_an_interaction_is_a_paired_difference_of_differences():
    minus = {"greater": {"item": "a1", "block": 3}, "than": {"item": "b2", "block": 3}}
    effect = {
        "measure": "p_correct",
        "greater": {"item": "a1", "block": 1},
        "than": {"item": "b2", "block": 1},
    }
    results = workbench.run(experiment({"train": "a", "blocks": 3}, effects={"e": effect | {"minus": minus}}))
    p = results.responses.pivot(index="participant", columns=["item", "block"], values="p_correct")
    each = (p["a1", 1] - p["b2", 1]) - (p["a1", 3] - p["b2", 3])
    low, high = stats.ttest_1samp(each, 0).confidence_interval()
    assert results.effects.loc[0, ["difference", "low", "high"]].tolist() == pytest.approx(
        [each.mean(), low, high]
    )


def test_a_sort_finds_clear_clusters_and_never_sees_the_labels():
    codes = {"00000": "A", "00001": "B", "00010": "A", "11111": "B", "11110": "A", "11101": "B"}
    stimuli = {"features": dict.fromkeys("vwxyz", ["0", "1"]), "categories": ["A", "B"]}  # noqa: RUF024
    stimuli["items"] = [{"id": code, "code": code, "category": category} for code, category in codes.items()]
    names = "v", "z", "category", "one_feature"
    spec = {"stimuli": stimuli, "schedule": [{"observe": "o", "blocks": 2, "feedback": 0}, {"sort": "s"}]}
    spec["comparisons"] = {name: {"measure": f"sorted_by_{name}"} for name in names}
    results = workbench.run(spec, models=["cobweb", "context"])
    table, means = results.responses, results.means.set_index("model")
    assert (table.response == table.item.str[0].map({"0": "group1", "1": "group2"})).all()
    assert means["mean"]["cobweb"].tolist() == [1, 0, 0, 1]
    assert means.note["context"].str.contains("no tree").all()
    assert not any("category" in workbench.replay(spec).lesson(trial) for trial in range(1, 19))


def test_a_participant_with_drawn_parameters_is_one_with_those_set():
    differences = {"alpha": {"log_sd": 1}, "max_nodes": {"sd": 50}, "lapse": {"sd": 0.2}}
    spec = experiment(individual_differences=differences, models={"cobweb": {"alpha": 0.5}}, participants=400)
    table = workbench.run(spec).responses
    own = table.groupby("participant")[[f"own_{name}" for name in differences]].first()
    assert stats.kstest(np.log(own.own_alpha / 0.5), "norm").pvalue > 1e-3
    assert stats.kstest(own.own_lapse / 0.2, "halfnorm").pvalue > 1e-3
    parameters = dict(zip(differences, own.loc[7], strict=True))
    alone = workbench.run(experiment(), participants=7, parameters=parameters).responses
    assert table.p_A[table.participant == 7].tolist() == alone.p_A[alone.participant == 7].tolist()
    assert workbench.replay(spec, 7).model.alpha == parameters["alpha"]


def test_the_responses_and_a_replay_hold_the_items_that_the_model_saw():
    results = workbench.run("rule_or_integration", participants=3, models="nearest")
    own = results.responses.query("condition == 'rule-based' and participant == 2")
    points = own[["frequency_of_bars", "orientation"]].to_numpy()
    for trial in range(1, 200, 9):
        nearest = ((points[:trial] - points[trial]) ** 2).sum(axis=1).argmin()
        assert own.response.iloc[trial] == own.category.iloc[nearest]
    replay = workbench.replay("rule_or_integration", 2)
    assert np.array_equal(replay.lessons.numeric, points)
    assert np.array_equal(replay.query({"item": own.item.iloc[5]}).numeric[0], points[5])


@pytest.mark.parametrize("keep", [False, True])
def test_a_varied_design_gives_what_the_edited_file_gives(keep):
    by = {"measure": "p_correct", "phase": "a", "by": "block"}

    def spec(blocks):
        return experiment({"train": "a", "blocks": blocks}, comparisons={"c": by})

    swept = workbench.sweep(spec(2), {"alpha": "0.1,1", "a.blocks": "1:3:2"}, keep_responses=keep, out="r")
    for (alpha, blocks), means in swept.means.groupby(["alpha", "a.blocks"]):
        edited = workbench.run(spec(blocks), parameters={"alpha": alpha})
        assert means["mean"].tolist() == edited.means["mean"].tolist()
    assert len(swept.responses) == 2 * 12 * 5 * (1 + 3)
    pd.testing.assert_frame_equal(workbench.sweep("r").means, swept.means)
    assert len(workbench.run(spec(2), parameters={"a.blocks": 5}).means) == 5
    with pytest.raises(InputError, match=r"with a\.sample=9.*only 5 are available"):
        workbench.sweep(spec(2), {"a.sample": "2,9"})
    with pytest.raises(InputError, match="did you mean 'blocks'"):
        workbench.sweep(spec(2), {"a.block": "2,9"})


@pytest.mark.parametrize("name", [n for n in bundled() | bundled(TEMPLATES) if "mnist" not in n])
def test_every_model_runs_or_says_why_not(name):
    design, ran = (
        Design.read(name, participants=12 if name in ("gluck_bower", "weather_prediction") else 2),
        [],
    )
    for model in MODELS:
        try:
            results = workbench.run(design, models=model, jobs=1)
        except InputError as error:
            refusals = "needs images|nominal features only|can't run without the extra"
            assert re.search(refusals, str(error)), model  # noqa: PT017
            continue
        ran.append(model)
        means = results.means
        accounted = means["mean"].notna() | (means.note.notna() if "note" in means else False)
        assert accounted.all(), model
    assert {"cobweb", "context", "prototype", "alcove"} <= set(ran)


@pytest.mark.parametrize("name", bundled(TEMPLATES))
def test_a_template_says_that_it_has_no_human_data_and_can_be_copied(name, cli):
    assert cli("new", "mine", "--from", name).returncode == 0
    design = Design.read("mine.yaml")
    assert "no human data" in design.spec.title
    assert not any(comparison.human for comparison in design.comparisons)
    assert cli("check", "mine.yaml").returncode == 0


@pytest.mark.parametrize(
    "text",
    re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/how.md").read_text(), re.DOTALL),
    ids=lambda text: str(len(text)),
)
def test_the_designs_in_the_manual_run(text):
    results = workbench.run(parse_yaml(text, "how.md").data, participants=8)
    assert len(results.responses)
    assert results.means["mean"].notna().all()
