"""Getting a run's results, and the parts of a page that show them."""

from pathlib import Path

import pandas as pd
import streamlit as st

import workbench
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

MARKS = {"holds": "✔ holds", "undecided": "? undecided", "fails": "✘ fails"}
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
    if not varied and (results := saved(setup)):
        return results, setup.command("run", "--out", "results")
    # Of a saved sweep, one point is run.
    pinned = {
        key: getattr(setup.models[label], name)
        for key in varied
        for label, name in targets(setup.models, key)[:1]
    }
    options = {"models": list(setup.declared), "parameters": pinned | setup.parameters, "curves": True}
    results = jobs.result(
        "run", (setup.key, "run"), lambda progress: workbench.run(setup.design, progress=progress, **options)
    )  # type: ignore[arg-type]
    sets = [
        *("--set", f"{key}={value}")
        for key, value in pinned.items()
        if f"{next(iter(setup.declared))}.{key}" not in setup.parameters or len(setup.declared) > 1
    ]
    return results, setup.command("run", *sets, *curves_flag(setup.design, results), "--out", "results")


def curves_flag(design: Design, results: Results) -> list[str]:
    return ["--curves"] * (len(results.comparisons) > len(design.comparisons))


def means_of(results: Results, name: str) -> pd.DataFrame:
    """Without the `by` columns of other comparisons."""
    others = {*spec.by for spec in results.comparisons.values()} - set(results.comparisons[name].by)
    return results.means[results.means.comparison == name].drop(columns=list(others))


def pick_curve(results: Results) -> tuple[str, Comparison] | None:
    """One of the comparisons over time; at first the one with the fewest lines."""
    sizes = results.means.comparison.value_counts()
    names = [name for name, spec in results.comparisons.items() if charts.time_column(spec) and name in sizes]
    if not names:
        return None
    name = min(names, key=sizes.__getitem__)
    if len(names) > 1:
        name = address.choice("Curve", "curve", names, name, label_visibility="collapsed", width=320)
    return name, results.comparisons[name]


def curves(results: Results, command: str) -> None:
    if not any(map(charts.time_column, results.comparisons.values())):
        return
    text.section("Learning curves")
    if picked := pick_curve(results):
        name, spec = picked
        means = means_of(results, name)
        st.caption(curve_note(means, spec))
        figures.show("curves", charts.curves(means, spec), means, command)


def curve_note(means: pd.DataFrame, spec: Comparison) -> str:
    smoothed = "smooth" in means and means.smooth.notna().any()
    model = (
        "Lines are the model, smoothed; dots are its means."
        if smoothed
        else "Lines are the model, with 95% bands."
    )
    return model + " Open circles are people." * bool(
        means.human.notna().any() and spec.scale == "same" and not spec.reverse
    )


def effects(results: Results, command: str) -> None:
    if table := results.effects.size and results.effects.assign(
        verdict=results.effects.verdict.map(MARKS)
    ).to_dict("list"):
        text.section(
            "Effects",
            "A claim holds if the 95% interval of its difference clears the margin. One with several parts shows its weakest.",
        )
        columns = [
            "effect",
            *["model"] * (results.effects.model.nunique() > 1),
            "verdict",
            "difference",
            "low",
            "high",
        ]
        figures.table(pd.DataFrame(table)[columns])
        figures.export("effects", results.effects, command, charts.effects(results.effects))


def design(design: Design) -> None:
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
        figures.table(overview.items(group)[:MOST_ITEMS])
    with phases:
        figures.table(overview.phases(group, design.spec.seed))
    with trials:
        figures.table(overview.trials(group, design.spec.seed, MOST_ITEMS))
