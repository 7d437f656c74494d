"""Fits to mean data."""

import math

import pandas as pd
import pytest
from examples import experiment
from scipy.stats import binom

import workbench
from workbench import InputError

QUICK = {"models": "context", "free": "s_x", "evaluations": 40}


def study(s_x, n="100", **keys):
    """With human data that the context model made."""
    cells = {"phase": "transfer", "measure": "p_A", "by": "item"}
    means = workbench.run(
        experiment(comparisons={"choices": cells}), models="context", parameters={"s_x": s_x}
    ).means
    rows = [{"item": row.item, "p_A": f"{row.mean:.4f}"} for row in means.itertuples()]
    human = {"human": {"rows": rows}, "scale": "same"} | ({"n": n} if n else {})
    return experiment(comparisons={"choices": cells | human}, **{"participants": 2} | keys)


@pytest.mark.parametrize("objective", ["likelihood", "sse"])
def test_a_known_value_comes_back(objective):
    found = workbench.fit(study(0.08, n="10000"), objective=objective, **QUICK)
    assert found.parameters.value.item() == pytest.approx(0.08, rel=0.02)
    assert found.warnings.empty
    assert found.fits.rmse.item() < 0.002


def test_the_likelihood_and_the_criteria_are_the_textbook_ones():
    found = workbench.fit(study(0.08), **QUICK)
    (model,), means = found.models.itertuples(), found.means
    expected = binom.logpmf((means.human * 100).round(), 100, means["mean"]).sum()
    assert (model.objective, model.fresh) == ("likelihood", pytest.approx(expected))
    assert (model.aic, model.bic) == pytest.approx((2 - 2 * expected, math.log(700) - 2 * expected))


def test_the_scores_are_those_of_plain_runs():
    found = workbench.fit("medin_schaffer_1", participants=6, seed=3, evaluations=20)
    values = {"alpha": float(f"{found.parameters.value.item():g}")}  # as printed

    def plain(seed, parameters):
        return workbench.run(
            "medin_schaffer_1", participants=6, seed=seed, parameters=parameters
        ).fits.spearman[0]

    scores = found.models[["start", "searched", "fresh"]].iloc[0].tolist()
    assert scores == pytest.approx([plain(3, {}), plain(3, values), plain(4, values)])


def test_bounds_hold_and_are_reported():
    found = workbench.fit(study(0.08), bounds={"s_x": (0.5, 0.9)}, **QUICK)
    assert found.parameters[["value", "at_bound"]].iloc[0].tolist() == [0.5, "low"]
    assert found.warnings.warning.tolist() == ["s_x is at its lower bound, 0.5"]


def test_several_experiments_at_once_and_alone():
    found = workbench.fit([study(0.03, "10000"), study(0.8, "10000")], cross_validate="experiment", **QUICK)
    shared, first, second = found.parameters.value
    assert (first, second) == pytest.approx((0.03, 0.8), rel=0.03)
    assert first < shared < second
    models = found.models.set_index("fitted_to")
    assert models.free.tolist() == [1, 2, 1, 1]
    assert models.fresh["each alone"] == pytest.approx(models.fresh.iloc[2:].sum())
    assert models.bic["each alone"] < models.bic["all at once"]
    assert models.cross_validated["all at once"] < models.fresh["all at once"]


def test_cross_validation_predicts_each_fold_from_the_others():
    design = study(0.08, n=None)
    rows = design["comparisons"]["choices"]["human"]["rows"]
    rows[-2]["p_A"] = "0.9"
    errors = 0
    for left_out in rows[:5], rows[5:]:  # the roles old and new
        design["comparisons"]["choices"]["human"]["rows"] = [
            {"item": r["item"]} if r in left_out else r for r in rows
        ]
        means = workbench.fit(design, **QUICK).means.set_index("item")["mean"]
        errors += sum((means[r["item"]] - float(r["p_A"])) ** 2 for r in left_out)
    design["comparisons"]["choices"]["human"]["rows"] = rows
    found = workbench.fit(design, cross_validate="role", **QUICK).models
    assert found.cross_validated.item() == pytest.approx(errors)
    assert found.fresh.item() < errors


def test_gamma_is_free_only_where_it_adds_something():
    found = workbench.fit(study(0.1), models=["context", "prototype"], parameters={"s_z": 1}, evaluations=10)
    free = found.parameters.groupby("model").parameter.agg(list)
    assert free.to_dict() == {
        "context": ["s_x", "s_y", "gamma", "lapse"],
        "prototype": ["s_x", "s_y", "lapse"],
    }


def test_saved_findings_come_back_whole():
    found = workbench.fit(study(0.1), out="out", **QUICK)
    loaded = workbench.Findings.load("out")
    assert loaded.record == found.record
    for name, table in found.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[name], table)
    with pytest.raises(InputError, match="earlier results"):
        workbench.fit(study(0.1), out="out", **QUICK)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"free": "alpah"}, "did you mean 'alpha'"),
        ({"bounds": {"alpha": "2:1"}}, "must be below the upper"),
        ({"bounds": {"alpha": "-1:1"}}, "alpha must be at least"),
        ({"bounds": {"alpha": "nan:1"}}, "the bounds of cobweb.alpha"),
        ({"bounds": {"alpha": "1"}}, "must be LOW:HIGH"),
        ({"free": "alpha", "parameters": {"alpha": 1}}, "both set and free"),
        ({"objective": "likelihood"}, "needs proportions with 'n'"),
        ({"comparisons": "rating"}, "did you mean 'ratings'"),
        ({"cross_validate": "colour"}, "unknown column to cross-validate by"),
        ({"evaluations": 1}, "evaluations must be from"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        workbench.fit("medin_schaffer_1", **options)


def test_a_model_that_lacks_the_measure_says_so():
    with pytest.raises(
        InputError, match="alcove can't be fitted to hayes_roth: the model gives no familiarity"
    ):
        workbench.fit("hayes_roth", models="alcove", comparisons="recognition")


def test_the_command(cli):
    done = cli(
        "fit",
        "medin_schaffer_2",
        "--participants",
        4,
        "--evaluations",
        10,
        "--bounds",
        "alpha=5:6",
        "--free",
        "alpha",
    )
    assert "alpha is at its lower bound, 5" in done.stdout
    assert "BIC" in done.stdout


def lines(unit):
    """Six lines whose lengths span 160 units."""
    shown = [
        (100, "A", 0.9),
        (140, "A", 0.8),
        (160, None, 0.6),
        (200, None, 0.4),
        (220, "B", 0.2),
        (260, "B", 0.1),
    ]
    items = [{"id": f"l{n}", "length": n * unit} | ({"category": c} if c else {}) for n, c, _ in shown]
    human = {"rows": [{"item": f"l{n}", "p_A": p} for n, _, p in shown]}
    return experiment(
        stimuli={"features": {"length": "numeric"}, "categories": ["A", "B"], "items": items},
        comparisons={"c": {"phase": "transfer", "measure": "p_A", "by": "item", "n": 20, "human": human}},
        participants=2,
    )


@pytest.mark.parametrize(("model", "free"), [("context", "s"), ("prototype", "s"), ("alcove", "c")])
def test_the_fit_does_not_depend_on_a_features_units(model, free):
    fits = [workbench.fit(lines(unit), models=model, free=free, evaluations=60) for unit in (1 / 160, 1, 1e4)]
    scores = [found.models.searched.item() for found in fits]
    assert scores == pytest.approx([scores[0]] * 3, abs=0.01)
    assert all(found.parameters.at_bound.isna().all() for found in fits)


def test_the_narrower_of_set_and_free_wins():
    def fitted(free, **fixed):
        options = QUICK | {"free": free, "parameters": fixed, "evaluations": 10}
        return workbench.fit(study(0.08), **options).parameters.parameter.tolist()

    assert fitted("s", s_x=0.2) == ["s_y", "s_z"]
    assert fitted("s_x", s=0.2) == ["s_x"]


def test_responses_are_fitted_only_if_they_are_sampled():
    design = study(0.08)
    design["comparisons"]["choices"] |= {"measure": "chose_A", "column": "p_A"}
    with pytest.raises(InputError, match="use 'measure: p_A' or 'response: sample'"):
        workbench.fit(design, **QUICK)
    assert "response: sample" in workbench.compare(design, **QUICK).warnings.warning.item()
    assert workbench.fit(design | {"response": "sample"}, **QUICK).models.answers.item() == 700
