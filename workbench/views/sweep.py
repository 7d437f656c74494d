"""Sweep: fits and effects over one or two parameters."""

from typing import Any

import pandas as pd
import streamlit as st

import workbench
from workbench.charts import fits as fit_charts
from workbench.charts import sweeps as charts
from workbench.charts.style import joined
from workbench.errors import InputError
from workbench.models.lineup import Lineup, targets
from workbench.results.results import Results
from workbench.views import address, catalogue, controls, figures, jobs, outcome, page_file, text

POINTS, FEWER_POINTS, MOST_POINTS = 25, 7, 200
MOST_PANELS = 10


def page() -> None:
    name, vary = controls.experiment(), {}
    stored = catalogue.design(name).source.record.get("vary")
    setup = controls.setup(name, varied=lambda models: vary.update(stored or _axes(models, name)) or vary)  # type: ignore[func-returns-value]
    if point := st.session_state.pop("opened point", None):
        changes = {
            f"{label}.{name}": value
            for key, value in point.items()
            for label, name in targets(setup.declared, key)
        }
        address.write(changes)
        st.switch_page(page_file("fit"))
    setup.heading()
    results = (stored and outcome.saved(setup)) or jobs.result(
        "sweep",
        (setup.key, str(vary)),
        lambda progress: workbench.sweep(
            setup.design,
            vary,
            models=list(setup.declared),
            parameters=setup.parameters,
            curves=True,
            progress=progress,
        ),
    )
    flags = [] if stored else [*("--vary", f"{key}={values}") for key, values in vary.items()]
    command = setup.command("sweep", *flags, *outcome.curves_flag(setup.design, results), "--out", "results")
    varied = list(vary)
    if len(results.fits) and len(varied) <= 2:
        _fits(results, setup, varied, command)
    elif not len(results.fits):
        st.info("This experiment has no human data to fit.")
    if len(results.effects):
        text.section("Where each effect holds")
        effects = _slice(results.effects, varied[1:], "effects")
        figures.show(
            "effects", charts.verdicts(effects, varied[0]), results.effects, command, _opener(effects, varied)
        )
    _curves(results, varied, command)


def _axes(models: Lineup, name: str) -> dict[str, str]:
    """The sidebar's choice of what to vary, as `--vary` would take it."""
    fields = {
        key: (type(model).model_fields[key], value)
        for model in reversed(models.values())
        for key, value in model
        if type(value) in (int, float)
    }
    if not fields:
        raise InputError("these models have no numeric parameter to vary")
    keys = address.choices(
        "Vary",
        "vary",
        list(fields),
        ["alpha" if "alpha" in fields else next(iter(fields))],
        max_selections=2,
        select_all=False,
    )[:2]
    heavy = any(group.stimuli.image for group in catalogue.design(name).groups)
    axes = {}
    for key in keys:
        field, given = fields[key]
        (least, most), (low, high), kind = (
            controls.bounds(field),
            controls.usual_range(field, given),
            type(given),
        )
        style: dict[str, Any] = {"format": "%g"} if kind is float else {}
        with st.container(horizontal=True):
            ends = [
                address.number(
                    f"{text.literal(key)} {end}" if len(keys) > 1 else end.capitalize(),
                    f"{key}.{end}",
                    kind(value),
                    kind(least),
                    kind(most),
                    **style,
                )
                for end, value in (("from", low), ("to", high))
            ]
        count = 3 if heavy else POINTS if len(keys) == 1 else FEWER_POINTS
        count = address.number("Points", f"{key}.points", count, 2, MOST_POINTS)
        axes[key] = f"{ends[0]:g}:{ends[1]:g}:{count}" + ":log" * (min(ends) > 0)
    return axes


def _opener(table: pd.DataFrame, varied: list[str]) -> Any:
    def open_fit(row: int) -> None:
        st.session_state["opened point"] = {
            key: table[key][row].item() if hasattr(table[key][row], "item") else table[key][row]
            for key in varied
        }

    return open_fit


def _slice(table: pd.DataFrame, columns: list[str], where: str) -> pd.DataFrame:
    """The rows at one chosen level of each column."""
    for column in columns:
        if len(levels := table[column].drop_duplicates().tolist()) > 1:
            shown = "{:.3g}".format if isinstance(levels[0], float) else str
            level = address.choice(
                f"At {text.literal(column)}", f"{where}.{column}", levels, format_func=shown, width=320
            )
            table = table[table[column] == level]
    return table


def _fits(results: Results, setup: controls.Setup, varied: list[str], command: str) -> None:
    with st.container(horizontal=True):
        name = address.choice("Comparison", "comparison", list(results.fits.comparison.unique()), width=320)
        fits = results.fits[results.fits.comparison == name]
        options = [statistic for statistic in charts.STATISTICS if fits[statistic].notna().any()] or [
            "spearman"
        ]
        statistic = address.choice(
            "Measure of fit",
            "statistic",
            options,
            draw=st.segmented_control,
            format_func=charts.STATISTICS.get,
            required=True,
        )
    best = results.best(name, statistic)
    if len(varied) == 2:
        fits = _slice(fits, ["model"], "map")
        chart = charts.heat_map(fits, varied, statistic, best[best.model.isin(fits.model)])
    else:
        label, parameter = targets(setup.declared, varied[0])[0]
        published, own = setup.design.spec.published.get(varied[0]), getattr(setup.declared[label], parameter)
        marks = {"in the file": own} if published is None else {"published": published}
        inside = {
            k: v
            for k, v in marks.items()
            if type(v) in (int, float) and fits[varied[0]].min() <= v <= fits[varied[0]].max()
        }
        chart = charts.profile(fits, varied[0], statistic, best, inside)
    st.caption(
        "Click a point to open its fit."
        + " The band is a 95% interval over simulated participants." * (len(varied) == 1)
    )
    figures.show("sweep", chart, fits, command, _opener(fits, varied))


def _curves(results: Results, varied: list[str], command: str) -> None:
    if not any(map(fit_charts.time_column, results.comparisons.values())):
        return
    text.section("Learning curves")
    if picked := outcome.pick_curve(results):
        name, spec = picked
        means = outcome.means_of(results, name)
        shown = _slice(means, [*varied[1:], "model"], "curves")
        values = shown[varied[0]].drop_duplicates().tolist()
        kept = {values[round(i * (len(values) - 1) / (MOST_PANELS - 1))] for i in range(MOST_PANELS)}
        shown = shown[shown[varied[0]].isin(kept)]
        labels = shown[varied[0]].map(lambda value: f"{value:.3g}" if isinstance(value, float) else value)
        st.caption(outcome.curve_note(means, spec))
        panels = f"{varied[0]} " + joined(labels.to_frame(), varied[:1])
        figures.show("curves", fit_charts.curves(shown, spec, panels), means, command)


if __name__ == "__main__":
    page()
