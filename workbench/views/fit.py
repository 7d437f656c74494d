"""Fit: the models beside people."""

import math
import shlex

import pandas as pd
import streamlit as st

from workbench.charts import fits as charts
from workbench.errors import counted
from workbench.results.results import Results
from workbench.views import address, controls, figures, outcome, text, transfer

YARDSTICKS = {
    "pearson": ("Pearson's r", None),
    "rmse": ("RMSE", "Root mean squared error, where the model and people are on one scale."),
    "baseline": ("Baseline", "The Spearman from knowing only each item's category."),
    "ceiling": (
        "Ceiling",
        "The Spearman that a perfect model could expect, given the number of human answers.",
    ),
}


def page() -> None:
    setup = controls.setup(controls.experiment())
    setup.heading()
    results, command = outcome.run(setup)
    if names := list(results.means.comparison.unique()):
        name = address.choice("Comparison", "comparison", names, width=320) if len(names) > 1 else names[0]
        _comparison(results, name, command)
    outcome.curves(results, command)
    transfer.generalization(setup)
    transfer.profiles(setup, results)
    outcome.effects(results, command)
    if len(results.fits):
        text.section(
            "All fits", "Intervals are 95%, over simulated participants: simulation error, not human noise."
        )
        columns = [
            "comparison",
            "model",
            "n",
            "spearman",
            "spearman_low",
            "spearman_high",
            *YARDSTICKS,
            "note",
        ]
        headings = {name: title for name, (title, _) in YARDSTICKS.items()}
        figures.table(
            results.fits[columns],
            n="cells",
            spearman="Spearman's ρ",
            spearman_low="low",
            spearman_high="high",
            **headings,
        )
        figures.export("fits", results.fits, command)
    text.section("The design")
    outcome.design(setup.design, shlex.join(["workbench", "check", setup.argument]))


def _comparison(results: Results, name: str, command: str) -> None:
    spec, means = results.comparisons[name], outcome.means_of(results, name)
    if len(fits := results.fits[results.fits.comparison == name]):
        plot, numbers = st.columns([3, 2], gap="large")
        with plot:
            figures.show("scatter", charts.scatter(means, spec), means, command)
        with numbers:
            _numbers(fits)
    if not charts.time_column(spec):
        text.section("Item by item" if spec.by == ["item"] else "Cell by cell")
        figures.show("means", charts.cells(means, spec), means, command)
    elif len(spec.by) > 1:
        text.section(
            "Item by item" if "item" in spec.by else "Curve by curve", outcome.curve_note(means, spec)
        )
        figures.show("means", charts.curves_apart(means, spec), means, command)


def _numbers(fits: pd.DataFrame) -> None:
    for fit in fits.to_dict("records"):
        label = f"Spearman's ρ of {text.literal(fit['model'])}" if len(fits) > 1 else "Spearman's ρ"
        if math.isnan(fit["spearman"]):
            st.metric(label, None, border=True)
            st.caption(f"{fit['note'].capitalize()}.")
            continue
        note = counted(fit["n"], "cell")
        if not math.isnan(fit["spearman_low"]):
            note = f"95% interval {fit['spearman_low']:.3f} to {fit['spearman_high']:.3f}, {note}"
        with st.container(border=True, gap=None):
            st.metric(label, f"{fit['spearman']:.3f}")
            st.caption(note)
    fit = fits.iloc[0]
    shown = [
        name
        for name in (YARDSTICKS if len(fits) == 1 else ("baseline", "ceiling"))
        if not math.isnan(fit[name])
    ]
    for pair in shown[:2], shown[2:]:
        for column, name in zip(st.columns(2) if pair else (), pair, strict=False):
            column.metric(YARDSTICKS[name][0], f"{fit[name]:.3f}", help=YARDSTICKS[name][1], border=True)


if __name__ == "__main__":
    page()
