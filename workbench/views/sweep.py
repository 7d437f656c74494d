"""Sweep: fits and effects over one or two parameters."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

import workbench
from workbench.charts import fits as fit_charts
from workbench.charts import sweeps as charts
from workbench.design.design import Design
from workbench.design.variables import is_variable
from workbench.errors import InputError
from workbench.grid import Vary, divided
from workbench.models.lineup import Lineup, targets
from workbench.results.results import Results
from workbench.views import address, controls, figures, jobs, outcome, page_file, parameters, text
from workbench.views.controls import Setup

POINTS, FEWER_POINTS, FEWEST_POINTS, MOST_POINTS = 25, 7, 3, 200  # for one parameter, for two, for images
MOST_PANELS = 10


def page() -> None:
    if st.session_state.pop("open the fit", False):
        st.switch_page(page_file("fit"))
    setup = controls.setup(controls.experiment(), axes=_axes)
    setup.heading()
    results, command = _sweep(setup)
    if not len(results.fits):
        st.info("This experiment has no human data to fit.")
    else:
        _fits(results, setup, command)
    _curves(results, list(setup.vary), command)
    if len(results.effects):
        first, *others = setup.vary
        text.section("Where each effect holds")
        effects = _slice(results.effects, others, "effects")
        figures.show(
            "effects", charts.verdicts(effects, first), results.effects, command, _opener(effects, setup)
        )


def _sweep(setup: Setup) -> tuple[Results, str]:
    stored = bool(setup.design.source.record.get("vary"))
    results = outcome.saved(setup) if stored else None
    if results is None:
        options: dict[str, Any] = {
            "models": list(setup.declared),
            "parameters": setup.parameters,
            "curves": True,
        }
        results = jobs.result(
            "sweep",
            setup.key,
            lambda progress: workbench.sweep(setup.design, setup.vary, progress=progress, **options),
        )
    flags = [] if stored else [*("--vary", f"{key}={values}") for key, values in setup.vary.items()]
    return results, setup.command(
        "sweep", *flags, *outcome.curves_flag(setup.design, results), "--out", "results"
    )


def _axes(design: Design, models: Lineup) -> Vary:
    """What to vary, as `--vary` would take it. A saved sweep keeps its own."""
    if stored := design.source.record.get("vary"):
        return dict(stored)
    numeric = list(
        dict.fromkeys(key for model in models.values() for key, v in model if type(v) in (int, float))
    )
    if not numeric:
        raise InputError("these models have no numeric parameter to vary")
    usual = [*(key for model in models.values() for key in getattr(model, "free", ())), "alpha", *numeric]
    default = next(key for key in usual if key in numeric)
    keys = address.choices("Vary", "vary", numeric, [default], max_selections=2, select_all=False)[:2]
    points = POINTS if len(keys) == 1 else FEWER_POINTS
    if any(group.stimuli.image for group in design.groups):
        points = FEWEST_POINTS
    return {key: _axis(models, key, points, titled=len(keys) > 1) for key in keys}


def _axis(models: Lineup, key: str, points: int, titled: bool) -> str:
    model = models[targets(models, key)[0][0]]
    field, kind = type(model).model_fields[key], type(getattr(model, key))
    least, most = map(kind, parameters.bounds(field))
    if titled:
        st.caption(text.escaped(key))
    ends, columns = [], st.columns(3, gap="xsmall")
    for column, end, value in zip(
        columns, ("from", "to"), parameters.usual_range(field, getattr(model, key)), strict=False
    ):
        with column:
            shown = "%g" if kind is float else "%d"
            ends.append(
                address.number(end.capitalize(), f"{key}.{end}", kind(value), least, most, format=shown)
            )
    with columns[2]:
        points = address.number("Points", f"{key}.points", points, 2, MOST_POINTS)
    return f"{ends[0]:.12g}:{ends[1]:.12g}:{points}{':log' if min(ends) > 0 else ''}"


def _opener(table: pd.DataFrame, setup: Setup) -> Callable[[int], None]:
    def open_fit(row: int) -> None:
        for key in divided(setup.design, setup.vary)[1]:
            address.write(
                {f"{label}.{name}": table[key][row] for label, name in targets(setup.declared, key)}
            )
        st.session_state["open the fit"] = True  # a callback can't change the page itself

    return open_fit


def _slice(table: pd.DataFrame, columns: list[str], where: str) -> pd.DataFrame:
    """The rows at one chosen level of each column."""
    for column in columns:
        if len(levels := table[column].drop_duplicates().tolist()) > 1:
            label, key = f"For {text.escaped(column)}", f"{where}.{column}"
            first = levels[0] if column == "model" else levels[len(levels) // 2]
            level = address.choice(label, key, levels, first, format_func=parameters.short, width=320)
            table = table[table[column] == level]
    return table


def _fits(results: Results, setup: Setup, command: str) -> None:
    varied = list(setup.vary)
    with st.container(horizontal=True):
        name = address.choice("Comparison", "comparison", list(results.fits.comparison.unique()), width=320)
        fits = results.fits[results.fits.comparison == name]
        options = [statistic for statistic in charts.STATISTICS if fits[statistic].notna().any()]
        statistic = address.buttons(
            "Measure of fit", "statistic", options or ["spearman"], charts.STATISTICS.get
        )
    if len(varied) == 1:
        st.caption("Click a point to open its fit. The band is a 95% interval over simulated participants.")
        marks = _marks(setup, varied[0], fits[varied[0]])
        chart = charts.profile(fits, varied[0], statistic, results.best(name, statistic), marks)
    else:
        fits = _slice(fits, ["model", *varied[2:]], "map")
        st.caption(
            "Click a cell to open its fit. A cell is blank where the model gives every item one answer."
        )
        best = results.best(name, statistic)
        chart = charts.heat_map(fits, varied[:2], statistic, best[best.index.isin(fits.index)])
    figures.show("sweep", chart, fits, command, _opener(fits, setup))


def _marks(setup: Setup, key: str, values: pd.Series) -> dict[str, float]:
    """The published value, or else the file's, if the sweep covers it."""
    if is_variable(setup.design.spec, key):
        return {}
    label, name = targets(setup.declared, key)[0]
    note, value = "the file's", getattr(setup.declared[label], name)
    if key in setup.design.spec.published:
        note, value = "published", setup.design.spec.published[key]
    return {note: value} if type(value) in (int, float) and values.min() <= value <= values.max() else {}


def _curves(results: Results, varied: list[str], command: str) -> None:
    if (name := outcome.pick_curve(results)) is None:
        return
    (first, *others), spec, means = varied, results.comparisons[name], outcome.means_of(results, name)
    shown = _slice(means, [*others, "model"], "curves")
    values = shown[first].drop_duplicates().tolist()
    spread = [values[round(i * (len(values) - 1) / (MOST_PANELS - 1))] for i in range(MOST_PANELS)]
    shown = shown[shown[first].isin(spread)]
    panels = shown[first].map(
        lambda value: f"{first} {value:.3g}" if isinstance(value, float) else f"{first} {value}"
    )
    st.caption(outcome.curve_note(means, spec))
    figures.show("curves", fit_charts.curves(shown, spec, panels), means, command)


if __name__ == "__main__":
    page()
