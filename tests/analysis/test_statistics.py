"""Means, fits and effects, against pandas and SciPy on the responses table."""

import numpy as np
import pandas as pd
import pytest
from examples import experiment
from scipy import stats

import workbench
from workbench.analysis.correlation import ranks
from workbench.analysis.intervals import difference, mean, resampled_means
from workbench.design.design import Design

NOISY = {"response": "sample", "models": {"cobweb": {"alpha": 0.5}}, "participants": 30}
UNTIL = {"train": "learning", "blocks": 6, "until": {"perfect_blocks": 1}}
CONDITIONS = {"one": None, "two": {"schedule": [{"train": "learning"}, {"test": "transfer"}]}}


def run(*schedule, **keys):
    return workbench.run(experiment(*schedule, **NOISY | keys))


def with_measures(table):
    correct = table.correct.astype(float)
    blocks = table.groupby(["condition", "participant", "phase"]).block.transform("max")
    return table.assign(
        accuracy=correct,
        errors=1 - correct,
        p_error=1 - table.p_correct,
        chose_B=table.response == "B",
        blocks=blocks,
    )


@pytest.mark.parametrize(
    "measure", ["p_A", "p_correct", "p_error", "familiarity", "chose_B", "accuracy", "errors", "blocks"]
)
@pytest.mark.parametrize(
    "by", [["item"], ["phase", "block"], ["met_criterion", "category"], ["role", "response"], ["trial"]]
)
def test_means(measure, by):
    if measure == "blocks":
        by = ["phase", *(name for name in by if name not in ("phase", "block", "trial"))]
    comparison = {"measure": measure, "by": by, "where": {"trial": {"to": 9}}}
    results = run(UNTIL | {"blocks": 3}, {"test": "transfer"}, comparisons={"c": comparison})
    table = with_measures(results.responses).query("trial <= 9").dropna(subset=measure)
    table[by] = table[by].astype(str).fillna("").apply(lambda column: column.str.lower())
    own = table.groupby([*by, "participant"])[measure].agg("sum" if measure == "errors" else "mean")
    expected = own.astype(float).groupby(by).agg(["count", "mean", "sem"])
    means = results.means[results.means.n > 0].copy()
    means[by] = means[by].astype(str).fillna("").apply(lambda column: column.str.lower())
    means = means.set_index(by).sort_index()
    assert means.index.equals(expected.index)
    assert means.n.tolist() == expected["count"].tolist()
    np.testing.assert_allclose(means["mean"], expected["mean"])
    margin = stats.t.ppf(0.975, expected["count"] - 1) * expected["sem"]
    np.testing.assert_allclose(means.high - means["mean"], margin, atol=1e-9)


def test_finishers_count_as_error_free_on_request():
    comparisons = {"curve": {"measure": "p_error", "by": "block"}}
    dropped = run(UNTIL, comparisons=comparisons).means
    kept = run(UNTIL | {"until": {"perfect_blocks": 1, "then": "correct"}}, comparisons=comparisons)
    assert dropped.n.iloc[-1] < 30 == kept.means.n.min()
    np.testing.assert_allclose(kept.means["mean"], dropped["mean"].fillna(0) * dropped.n / 30)
    assert len(kept.responses) == 5 * dropped.n.sum()


def fit(values, **keys):
    rows = [
        {"item": item, "people": value}
        for item, value in zip(["a1", "a2", "a3", "b1", "b2", "n1", "n2"], values, strict=True)
    ]
    rows = [{key: value for key, value in row.items() if value is not None} for row in rows]
    comparison = {
        "phase": "transfer",
        "measure": "p_A",
        "by": "item",
        "human": {"rows": rows},
        "column": "people",
    }
    results = run(comparisons={"c": comparison | keys})
    return results.fits.iloc[0], results.means.dropna(subset="human")


def test_fits():
    row, means = fit([0.9, 0.7, 0.7, 0.1, None, 0.6, 0.2], scale="same", n=20)
    assert (row.n, row.left_out) == (6, 1)
    assert row.spearman == pytest.approx(stats.spearmanr(means["mean"], means.human).statistic)
    assert row.pearson == pytest.approx(stats.pearsonr(means["mean"], means.human).statistic)
    assert row.rmse == pytest.approx(((means["mean"] - means.human) ** 2).mean() ** 0.5)
    assert row.baseline == pytest.approx(stats.spearmanr([1, 1, 1, 0, 0.5, 0.5], means.human).statistic)
    assert row.spearman_low <= row.spearman <= row.spearman_high
    assert 0.8 < row.ceiling < fit([0.9, 0.7, 0.7, 0.1, None, 0.6, 0.2], n=2000)[0].ceiling


def test_a_reversed_scale():
    values = np.array([0.9, 0.7, 0.7, 0.1, 0.3, 0.6, 0.2])
    plain, mirrored = (
        fit(values.tolist(), scale="same")[0],
        fit((1 - values).tolist(), scale="same", reverse=True)[0],
    )
    for column in "spearman", "pearson", "rmse", "baseline":
        assert mirrored[column] == pytest.approx(plain[column])


def test_a_constant_column_gives_no_correlation_and_says_why():
    row, _ = fit([0.5] * 7, scale="same")
    assert row[["spearman", "spearman_low", "pearson"]].isna().all()
    assert "human values are constant" in row.note
    assert row.rmse > 0
    assert "model's means are constant" in fit(range(7), measure="blocks")[0].note


def test_a_human_cell_that_nobody_reaches_is_an_error():
    human = {"rows": [{"block": block, "accuracy": 0.5} for block in range(1, 7)]}
    with pytest.raises(workbench.InputError, match=r"have block \d, but no simulated participant"):
        run(
            UNTIL,
            response="max",
            models={"cobweb": {}},
            comparisons={"c": {"measure": "accuracy", "by": "block", "human": human}},
        )


def test_intervals_of_a_few_participants_are_students_and_stay_possible():
    kinds = {
        kind: {"measure": "accuracy", "by": "item", "interval": kind} for kind in ("student", "bootstrap")
    }
    kinds["student"].pop("interval")
    means = workbench.run(experiment(comparisons=kinds, response="sample"), participants=3).means
    student, bootstrap = (
        means[means.comparison == kind][["low", "high"]].dropna().to_numpy() for kind in kinds
    )
    assert bootstrap.tolist() == student.tolist()
    assert (student.min(), student.max()) == (0, 1)


def test_ranks():
    values = np.random.default_rng(0).integers(0, 6, (50, 12)) / 10
    assert (
        ranks(values + np.random.default_rng(1).normal(0, 1e-13, values.shape))
        == stats.rankdata(values, axis=1)
    ).all()


@pytest.mark.parametrize("participants", [200, 3000])
def test_the_bootstrap_has_the_spread_of_the_mean(participants):
    sample = {Design.read(experiment()).groups[0]: np.random.default_rng(0).normal(size=(participants, 3))}
    estimate = mean(sample)
    assert resampled_means(sample, 0).std(axis=0) * 1.96 == pytest.approx(
        estimate.high - estimate.mean, rel=0.12
    )


def effect(**claim):
    models = {"cobweb": {"alpha": 0.5}, "flat": {"model": "cobweb", "alpha": 5}}
    results = run(
        effects={"e": {"phase": "transfer", "measure": "p_A"} | claim}, conditions=CONDITIONS, models=models
    )
    return results.effects, results.responses.query("phase == 'transfer'")


def scores(table, **levels):
    for column, level in ({"model": "cobweb", "condition": "one"} | levels).items():
        table = table[table[column] == level]
    return table.groupby("participant").p_A.mean()


def test_differences_are_paired_across_items_and_models_and_unpaired_across_conditions():
    effects, table = effect(greater={"item": "a1"}, than={"item": "n1"}, where={"condition": "one"})
    expected = stats.ttest_rel(scores(table, item="a1"), scores(table, item="n1"))
    assert effects.model.tolist() == ["cobweb", "flat"]
    assert [effects.low[0], effects.high[0]] == pytest.approx(expected.confidence_interval())

    effects, table = effect(
        greater={"model": "cobweb"}, than={"model": "flat"}, where={"condition": "one", "item": "a1"}
    )
    expected = stats.ttest_rel(scores(table, item="a1"), scores(table, item="a1", model="flat"))
    assert effects[["low", "high"]].to_numpy().tolist() == [pytest.approx(expected.confidence_interval())]

    effects, table = effect(greater={"condition": "one"}, than={"condition": "two"}, where={"item": "a1"})
    expected = stats.ttest_ind(
        scores(table, item="a1"), scores(table, item="a1", condition="two"), equal_var=False
    )
    assert [effects.low[0], effects.high[0]] == pytest.approx(expected.confidence_interval())


def test_verdicts_follow_the_interval():
    claim = {"greater": {"item": "a1"}, "than": 0.5}
    row = effect(**claim)[0].iloc[0]
    edges = row.low - 1e-6, row.difference, row.high + 1e-6
    assert [effect(**claim, at_least=edge)[0].verdict[0] for edge in edges] == ["holds", "undecided", "fails"]
    assert [effect(**claim, within=edge)[0].verdict[0] for edge in edges] == ["fails", "undecided", "holds"]


def test_a_claim_with_several_parts_reports_its_weakest():
    ranking = [[{"item": "a1"}, {"item": "b1"}], {"item": "b2"}]
    row = effect(ranking=ranking, each="condition")[0].iloc[0]
    parts = [
        effect(greater={"item": "b1"}, than={"item": "b2"}, where={"condition": c})[0][:1] for c in CONDITIONS
    ]
    assert row.verdict != "holds"
    assert row.low == pytest.approx(pd.concat(parts).low.min())
    assert row.weakest.startswith("item b1 against item b2, at condition")


def test_one_participant_decides_nothing():
    results = workbench.run("medin_schaffer_2", participants=1)
    assert set(results.effects.verdict) == {"undecided"}
    assert results.means.low.isna().all()
    assert results.fits.spearman_low.isna().all()


def test_sides_that_few_participants_share_give_the_difference_of_the_means_and_an_honest_interval():
    rng, group = np.random.default_rng(0), Design.read(experiment()).groups[0]
    own = rng.normal(size=(40, 4000))  # each column is a replication, with a true difference of 0
    a, b = (np.where(rng.random(own.shape) < 0.5, own + rng.normal(size=own.shape), np.nan) for _ in "ab")
    found = difference({group: a}, {group: b})
    np.testing.assert_allclose(found.mean, np.nanmean(a, axis=0) - np.nanmean(b, axis=0))
    assert ((found.low < 0) & (found.high > 0)).mean() == pytest.approx(0.955, abs=0.015)


def test_a_condition_without_a_criterion_has_missed_none():
    comparison = {"measure": "p_A", "by": "condition", "where": {"met_criterion": "True"}}
    assert run(UNTIL, conditions=CONDITIONS, comparisons={"c": comparison}).means.n[1] == 30


def test_familiarity_with_novel_values_gets_a_caution(caplog):
    asks = {"c": {"measure": "familiarity", "by": "item"}}
    run(comparisons=asks)
    run({"train": "t", "items": ["a1"]}, {"test": "u"}, comparisons=asks, models={"context": {}})
    assert not caplog.text
    run({"train": "t", "items": ["a1"]}, {"test": "u"}, comparisons=asks)
    assert "rates the more novel items as more familiar" in caplog.text
