"""The bundled studies, against figures from an independent implementation of the same theory."""

import functools

import numpy as np
import pandas as pd
import pytest
from examples import CLASSICS, ROOT

import workbench
from workbench.design.design import Design


@functools.cache
def run(name, **parameters):
    return workbench.run(name, participants=500, parameters=parameters)


def means(results, comparison, *by):
    return results.means[results.means.comparison == comparison].set_index(list(by))["mean"].sort_index()


@pytest.mark.parametrize(
    ("name", "items", "p_a"),
    [
        (
            "medin_schaffer_2",
            "4 7 15 13 5 12 2 14 10 1 6 9 11 3 8 16",
            ".813 .935 .941 .857 .859 .195 .194 .067 .058 .606 .893 .601 .607 .405 .407 .147",
        ),
        (
            "medin_schaffer_1",
            "6 9 7 13 5 4 3 8 14 15 16 10",
            ".883 .837 .837 .762 .762 .695 .466 .466 .428 .268 .108 .074",
        ),
    ],
)
def test_medin_schaffer(name, items, p_a):
    found = means(run(name), "ratings", "item")[items.split()]
    assert found.tolist() == pytest.approx(list(map(float, p_a.split())), abs=0.015)


def test_hayes_roth():
    types = ["prototype", "near_frequent", "near_rare", "far"]
    p, familiarity = (means(run("hayes_roth"), c, "club", "type") for c in ("classification", "recognition"))
    assert p["1"][types].tolist() == pytest.approx([0.721, 0.630, 0.629, 0.544], abs=0.015)
    assert p["2"][types].tolist() == pytest.approx([0.275, 0.368, 0.369, 0.455], abs=0.015)
    assert familiarity["1"][types].tolist() == pytest.approx([-3.35, -2.25, -3.60, -3.89], abs=0.04)


def test_the_recognition_interval_shows_that_chance_orders_the_mirrored_clubs():
    fit = run("hayes_roth").fits.set_index("comparison").loc["recognition"]
    assert fit.spearman >= 0.90
    assert fit.spearman_high - fit.spearman_low > 0.04


@pytest.mark.parametrize(
    ("alpha", "curve"),
    [
        (2, [0.360, 0.341, 0.343, 0.411, 0.469, 0.502, 0.524, 0.543, 0.557, 0.568]),
        (1, [0.345, 0.400, 0.435, 0.491, 0.516, 0.530, 0.539, 0.545, 0.547, 0.545]),
        (0.5, [0.445, 0.715, 0.813, 0.852, 0.872, 0.884, 0.893, 0.899, 0.904, 0.907]),
    ],
)
def test_smith_minda_exceptions(alpha, curve):
    found = means(run("smith_minda", alpha=alpha), "item types", "type", "segment")["exception"]
    assert found.tolist() == pytest.approx(curve, abs=0.015)


def test_shepard():
    found = means(run("shepard_six_types"), "overall error", "condition")
    assert found.tolist() == pytest.approx([0.062, 0.106, 0.101, 0.107, 0.131, 0.183], abs=0.015)


@pytest.mark.parametrize("name", CLASSICS[:4])
def test_the_published_comparisons_fit(name):
    assert run(name).fits.spearman[0] >= 0.93


def test_the_failures_of_the_theory_show():
    verdicts = pd.concat(run(name).effects for name in CLASSICS).set_index("effect").verdict
    assert verdicts["the unseen prototype beats every old A item"] == "fails"
    assert verdicts["type II is easier than III, IV and V"] == "fails"
    assert verdicts["similar exemplars beat a near prototype"] == "holds"


def people(design, measure):
    """The human values that stand for a measure, with each item's tags."""
    table = pd.read_csv(ROOT / "simulations" / "human" / f"{design.source.name}.csv", dtype={"item": str})
    stimuli = design.groups[0].stimuli
    if "item" in table:
        table = table.merge(pd.DataFrame({"item": stimuli.ids, **stimuli.tags}))
    if "classification" in table:  # z-scores from about -3 to 3, put on the model's scale
        table["p_club1"] = 0.5 - table.classification / 6
        table["p_correct"] = table.p_club1.where(table.club == "1", 1 - table.p_club1)
    stand_ins = {
        "p_A": "p_a",
        "errors": "learning_errors",
        "familiarity": "recognition",
        "p_correct": "rating",
    }
    return table.assign(value=table[measure if measure in table else stand_ins[measure]])


@pytest.mark.parametrize("name", CLASSICS)
def test_people_show_every_effect(name):
    design = Design.read(name)

    def value(side, table):
        cells = side.value
        if isinstance(cells, float):
            return cells
        for column, numbers in cells.numbers.items():
            if column != "phase":
                table = table[
                    table[column].isin(np.compress(numbers[:-1] >= 0, design.columns.levels[column]))
                ]
        return table.groupby(cells.by).value.mean() if cells.by else table.value.mean()

    for effect in design.effects:
        table = people(design, effect.spec.measure)
        for greater, lesser in effect.pairs:
            gap = value(greater, table) - value(lesser, table)
            assert np.all(abs(gap) < effect.spec.within if effect.spec.within else gap > 0), (
                effect.name,
                gap,
            )
