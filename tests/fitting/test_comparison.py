"""The grid, and what it takes to tell models apart."""

import numpy as np
import pandas as pd
import pytest
from examples import CLASSICS, experiment

import workbench
from workbench import InputError
from workbench.fitting.comparison import studies

PAIR = ["context", "prototype"]


def test_the_grid_shows_plain_runs_at_the_fitted_values():
    found = workbench.compare("medin_schaffer_2", models=PAIR, participants=6, evaluations=20)
    grid = found.grid.set_index(["kind", "name"])
    assert grid.loc["count", "free parameters"][PAIR].tolist() == ["6", "5"]
    for label, own in found.parameters.groupby("model"):
        values = dict(zip(own.parameter, own.value, strict=True))
        run = workbench.run("medin_schaffer_2", models=label, parameters=values, participants=6, seed=1)
        assert grid[label]["effect"].tolist() == run.effects.verdict.tolist()
        assert grid[label]["Spearman"].astype(float).tolist() == pytest.approx(
            run.fits.spearman.tolist(), abs=0.005
        )


def test_every_rival_on_every_study_or_a_reason():
    found = workbench.compare(fit=False, participants=20)
    assert set(CLASSICS) <= set(studies()) == set(found.grid.experiment)
    assert set(found.grid.columns) >= {"cobweb", "context", "prototype", "rational", "alcove", "sustain"}
    assert found.parameters.empty
    recognition = found.fits.query("experiment == 'hayes_roth' and comparison == 'recognition'").set_index(
        "model"
    )
    assert np.isnan(recognition.spearman["alcove"])
    assert recognition.note["alcove"] == "the model gives no familiarity"


def test_a_model_that_does_not_suit_a_design_is_named():
    found = workbench.compare("medin_schaffer_1", models=["cobweb", "convolutional"], fit=False)
    assert found.warnings.warning.tolist() == ["not run: it needs images as stimuli"]
    assert found.grid.convolutional.isna().all()


def test_items_are_ranked_by_how_far_the_models_differ():
    design = experiment(participants=400, response="sample")
    items = workbench.compare(design, models=PAIR).items.set_index("item")
    responses = workbench.run(design, models=PAIR).responses.query("phase == 'transfer'")
    means = responses.pivot_table("p_A", "item", "model")
    assert items.distance.to_dict() == pytest.approx((means.context - means.prototype).abs().to_dict())
    assert items.distance.is_monotonic_decreasing


def test_the_participants_needed_have_the_power_promised():
    needed = workbench.compare(
        experiment(), models=PAIR, participants=4000, power=0.9
    ).participants.participants.item()
    design = experiment(participants=needed * 600, response="sample", seed=7)
    responses = workbench.run(design, models=PAIR).responses.query("phase == 'transfer'")
    means = responses.pivot_table("p_A", "item", "model")
    ratios = {
        "A": np.log(means.context / means.prototype),
        "B": np.log((1 - means.context) / (1 - means.prototype)),
    }
    keys = pd.MultiIndex.from_frame(responses[["response", "item"]])
    evidence = pd.Series(pd.concat(ratios).loc[keys].to_numpy(), responses.index)
    studies = evidence.groupby([responses.model, (responses.participant - 1) // needed]).sum()
    power = min((studies["context"] > 0).mean(), (studies["prototype"] < 0).mean())
    assert power == pytest.approx(0.9, abs=0.05)


def test_no_number_tells_a_model_from_itself():
    design = experiment(models={"context": {}, "twin": {"model": "context"}})
    assert workbench.compare(design, models=["context", "twin"]).participants.participants.isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"power": 1}, "power must lie"),
        ({"phases": "tranfser"}, "did you mean 'transfer'"),
        ({"participants": 3}, "at least 20"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        workbench.compare(experiment(), **options)


def test_the_command(cli):
    done = cli("compare", "medin_schaffer_2", "--no-fit", "--disagreement", "--participants", 20)
    assert "free parameters" in done.stdout
    assert "participants needed" in done.stdout
