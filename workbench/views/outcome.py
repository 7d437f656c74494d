"""Getting a run's results, and the parts of a page that show them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import workbench
from workbench import grid
from workbench.charts import fits as charts
from workbench.charts.pictures import gallery
from workbench.cobweb.images import scaled
from workbench.design import overview
from workbench.design.design import Design
from workbench.design.schema import Comparison
from workbench.models.lineup import targets
from workbench.results.results import Results
from workbench.views import address, catalogue, figures, jobs, text
from workbench.views.controls import Setup

MARKS = {"holds": "✔ holds", "undecided": "? undecided", "fails": "✘ fails", "untestable": "untestable"}
MOST_ITEMS = 2000


def saved(setup: Setup) -> Results | None:
    """The results in the chosen folder, if nothing has been changed since."""
    if not catalogue.is_saved(setup.name) or setup.flags or setup.parameters:
        return None
    folder = Path(setup.name).parent
    return jobs.result("load", (setup.design, "load"), lambda _: workbench.load(folder))


def run(setup: Setup) -> tuple[Results, str]:
    """With the command that gives the same."""
    varied = setup.design.source.record.get("vary", {})
    results = None if varied else saved(setup)
    # Of a saved sweep, one point is run.
    of_phases, varied = grid.divided(setup.design, varied)
    aims = [*targets(setup.models, key) for key in varied]
    pinned = {f"{label}.{name}": getattr(setup.models[label], name) for label, name in aims}
    pinned |= {key: values[0] for key, values in of_phases.items()}
    setup = replace(setup, parameters=pinned | setup.parameters)
    if results is None:
        options: dict[str, Any] = {
            "models": list(setup.declared),
            "parameters": setup.parameters,
            "curves": True,
        }
        results = jobs.result(
            "run", setup.key, lambda progress: workbench.run(setup.design, progress=progress, **options)
        )
    return results, setup.command("run", *curves_flag(setup.design, results), "--out", "results")


def curves_flag(design: Design, results: Results) -> list[str]:
    return ["--curves"] if len(results.comparisons) > len(design.comparisons) else []


def means_of(results: Results, name: str) -> pd.DataFrame:
    """Without the `by` columns of other comparisons."""
    others = {*spec.by for spec in results.comparisons.values()} - set(results.comparisons[name].by)
    return results.means[results.means.comparison == name].drop(columns=list(others))


def pick_curve(results: Results) -> str | None:
    """Start the section on learning curves, if there are any. At first it shows the one with fewest lines."""
    sizes = results.means.comparison.value_counts()
    names = [name for name, spec in results.comparisons.items() if charts.time_column(spec) and name in sizes]
    if not names:
        return None
    text.section("Learning curves")
    if len(names) == 1:
        return names[0]
    simplest = min(names, key=lambda name: sizes[name])
    return address.choice("Curve", "curve", names, simplest, label_visibility="collapsed", width=320)


def curves(results: Results, command: str) -> None:
    if name := pick_curve(results):
        spec, means = results.comparisons[name], means_of(results, name)
        st.caption(curve_note(means, spec))
        figures.show("curves", charts.curves(means, spec), means, command)


def curve_note(means: pd.DataFrame, spec: Comparison) -> str:
    notes = ["Lines are the model, smoothed." if spec.smooth else "Lines are the model, with 95% bands."]
    if means.human.notna().any() and spec.scale == "same" and not spec.reverse:
        notes.append("Open circles are people.")
    if means.n.nunique() > 1:
        notes.append("Not every participant is at every point: those who meet a criterion leave the curve.")
    return " ".join(notes)


def effects(results: Results, command: str) -> None:
    table = results.effects
    if table.empty:
        return
    text.section(
        "Effects",
        "A claim holds if the 95% interval of its difference clears the margin. Of several parts, the weakest is shown.",
    )
    columns = ["effect", "model", "verdict", "difference", "low", "high"]
    shown = table[columns] if table.model.nunique() > 1 else table[columns].drop(columns="model")
    with st.container(gap=None):
        figures.table(shown.assign(verdict=table.verdict.map(MARKS)))
        figures.export("effects", table, command, charts.effects(table))


def design(design: Design, command: str) -> None:
    """The stimuli and phases of one condition, and one participant's trials."""
    groups = {group.name: group for group in design.groups}
    group = (
        groups[address.choice("Condition", "condition", list(groups), width=320)]
        if len(groups) > 1
        else design.groups[0]
    )
    items, phases, trials = st.tabs(["Stimuli", "Phases", "Participant 1's trials"])
    with items:
        if group.stimuli.image:
            rows = slice(None, None, max(1, len(group.stimuli.ids) // 32))
            st.altair_chart(
                gallery(scaled(group.stimuli.numbers[rows][:32]), group.stimuli.ids[rows][:32]),
                width="content",
            )
        _preview("stimuli", overview.items(group), command)
    with phases:
        _preview("phases", overview.phases(group, design.spec.seed), command)
    with trials:
        _preview("trials", overview.trials(group, design.spec.seed, MOST_ITEMS), command)


def _preview(name: str, table: pd.DataFrame, command: str) -> None:
    figures.table(table[:MOST_ITEMS])
    figures.export(name, table, command)
