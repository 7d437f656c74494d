"""The published targets of the further studies, and that people show their effects."""

import numpy as np
import pandas as pd
import pytest
from examples import ROOT

import workbench
from workbench.design.design import Design
from workbench.design.trials import Sequences


def means(results, comparison):
    return results.means[results.means.comparison == comparison]


@pytest.mark.parametrize(
    ("name", "comparison", "printed", "tolerance"),
    [
        (
            "medin_schaffer_3",
            "choices, correct",
            ".93 .99 .99 .73 .70 .65 .72 .99 .99 .81 .95 .24 .48 .45 .81 .90",
            0.005,
        ),
        (  # the paper's values for items 15 and 14 do not follow from its parameters
            "medin_schaffer_4",
            "choices, correct",
            ".74 .90 .80 .72 .78 nan .70 .73 .73 .72 .69 .88 .56 .83 .62 nan",
            0.01,
        ),
        (
            "medin_altom_3",
            "choices",
            ".40 .47 .47 .32 .56 .65 .66 .48 .66 .30 .40 .42 .40 .58 .41 .53 .49 .59 .60 .41",
            0.007,
        ),
        (
            "medin_altom_4",
            "choices",
            ".85 .86 .76 .73 .15 .14 .24 .27 .56 .54 .73 .66 .46 .44 .34 .27",
            0.006,
        ),
    ],
)
def test_the_context_model_gives_the_papers_predictions(name, comparison, printed, tolerance):
    found = means(workbench.run(name, models="context", participants=2), comparison)["mean"].to_numpy()
    printed = np.array(printed.split(), float)
    assert np.nanmax(np.abs(found - printed)) <= tolerance


def test_nosofskys_frequency_study_by_alcove_and_the_context_model():
    results = workbench.run("nosofsky_frequency", models=["alcove", "context"], participants=300)
    sse = 36 * results.fits.set_index(["model", "comparison"]).rmse ** 2
    assert sse["alcove", "during training"] == pytest.approx(0.4965, abs=0.01)  # catlearn's
    assert sse["context", "after training"] == pytest.approx(0.121, abs=0.001)
    assert (results.effects.difference > 0).all()


def test_cobweb_and_the_context_model_miss_the_inverse_base_rate_effect():
    results = workbench.run("kruschke_base_rates", models=["cobweb", "context"], participants=10)
    p = results.means.query("model == 'context' and type == 'PC+PR'").set_index("answer")["mean"]
    assert p["C"] == pytest.approx(3 * p["R"])
    assert set(results.effects.query("effect == 'the inverse base-rate effect'").verdict) == {"fails"}


def test_exact_frequencies_give_corter_and_glucks_utilities():
    results = workbench.run("murphy_smith", models="nearest", participants=2)
    utility = means(results, "matches, by category utility").groupby("phase")["mean"].mean()
    assert utility.to_dict() == pytest.approx(
        {"subordinate": 0.296875, "basic": 0.46875, "superordinate": 0.3125}
    )


@pytest.mark.parametrize(
    ("experiment", "weights"), [(0, [0.430, -0.043, -0.306, -0.771]), (1, [0.18, 0.76, -0.94, -0.20])]
)
def test_gluck_and_bowers_trials_give_their_delta_rule_weights(experiment, weights):
    group = Design.read("gluck_bower").groups[experiment]
    lessons = Sequences.draw(group, 0, range(1, 1001)).lessons[:, :250].reshape(-1, 5)
    found = np.linalg.lstsq(lessons[:, :4], np.where(lessons[:, 4] == 0, 1, -1))[0]
    assert found == pytest.approx(weights, abs=0.015)


def human(name):
    return pd.read_csv(ROOT / "simulations" / "human" / f"{name}.csv", dtype={"item": str})


def people(design, effect):
    """The human values that stand for an effect's measure."""
    name, measure = design.source.name, effect.spec.measure
    table = human("gluck_bower_estimates" if effect.spec.phase == "estimates" else name)
    stimuli = design.groups[0].stimuli
    if "item" in table:
        table = table.merge(
            pd.DataFrame({"item": stimuli.ids, "category": stimuli.values("category"), **stimuli.tags})
        )
    if "rt_ms" in table:  # by the links that the file states
        matches = table[table.answer == "member"]
        return table.assign(value=table.rt_ms) if measure == "p" else matches.assign(value=-matches.rt_ms)
    if measure == "p_second":
        return table.assign(value=1 - table.p_first)
    return table.assign(value=table[{"p_A": "p_a", "errors": "learning_errors"}.get(measure, measure)])


@pytest.mark.parametrize(
    "name",
    [
        *("medin_schaffer_3", "medin_altom_1", "medin_altom_3", "medin_altom_4"),
        *("gluck_bower", "nosofsky_frequency", "kruschke_base_rates", "murphy_smith"),
    ],
)
def test_people_show_every_effect(name):
    design = Design.read(name)

    def value(side, table):
        cells = side.value
        if isinstance(cells, float):
            return cells
        for column in cells.numbers.keys() & set(table):
            kept = np.compress(cells.numbers[column][:-1] >= 0, design.columns.levels[column])
            table = table[table[column].isin(kept)]
        return table.groupby(cells.by).value.mean() if cells.by else table.value.mean()

    for effect in design.effects:
        table = people(design, effect)
        minus = value(effect.minus[0], table) - value(effect.minus[1], table) if effect.minus else 0
        for greater, lesser in effect.pairs:
            gap = value(greater, table) - value(lesser, table) - minus
            assert np.all(abs(gap) < effect.spec.within if effect.spec.within else gap > 0), effect.name
