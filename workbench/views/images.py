"""Images: incremental learning of pictures."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import workbench
from workbench.charts import fits as charts
from workbench.charts.pictures import gallery
from workbench.results.results import Results
from workbench.views import address, catalogue, controls, figures, jobs, outcome, text

FIRST = "incremental_mnist"
MOST_FILTERS = 128


def page() -> None:
    setup = controls.setup(controls.experiment(catalogue.has_images, FIRST))
    setup.heading()
    results, command = outcome.run(setup)
    names = [
        name
        for name in results.means.comparison.unique()
        if not charts.time_column(results.comparisons[name])
    ]
    if names:
        text.section(
            "Overall", f"Means over {setup.design.spec.participants:,} sequences, with 95% intervals."
        )
        name = (
            address.choice("Comparison", "comparison", names, width=320, label_visibility="collapsed")
            if len(names) > 1
            else names[0]
        )
        means = outcome.means_of(results, name)
        figures.show("means", charts.cells(means, results.comparisons[name]), means, command)
    outcome.curves(results, command)
    outcome.effects(results, command)
    _confusions(results, command)
    _filters(setup)


def _confusions(results: Results, command: str) -> None:
    text.section("Confusions", "For each true category, the share of responses that went to each answer.")
    table = jobs.result("confusions", (results, "confusions"), lambda _: results.confusions())
    with st.container(horizontal=True):
        for column in "model", "condition", "phase":
            if len(levels := list(table[column].unique())) > 1:
                table = table[
                    table[column]
                    == address.choice(column.capitalize(), f"confusions.{column}", levels, width=280)
                ]
    if len(table):
        figures.show("confusions", charts.confusions(table), table, command)


def _filters(setup: controls.Setup) -> None:
    labels = [label for label, model in setup.models.items() if model.trees == 2]
    if not labels:
        return
    text.section(
        "Learned filters",
        "Participant 1's, after the last image. The Taxonomy page has the whole filter tree.",
    )
    label = address.choice(
        "Model", "filters.model", labels, labels[-1], width=280, label_visibility="collapsed"
    )
    own = {key: value for key, value in setup.parameters.items() if key.rpartition(".")[0] == label}
    filters = jobs.result(
        "filters",
        (setup.key, label, "filters"),
        lambda _: workbench.replay(setup.design, model=label, parameters=own).filters(),
    )[:MOST_FILTERS]
    alone = replace(setup, declared={label: setup.declared[label]}, parameters=own, flags=("--model", label))
    command = alone.command("tree", "--seed", setup.design.spec.seed, "--filters", "--out", "filters.svg")
    table = pd.DataFrame(filters.reshape(len(filters), -1)).add_prefix("pixel ")
    figures.show("filters", gallery(filters, range(1, len(filters) + 1)), table, command)


if __name__ == "__main__":
    page()
