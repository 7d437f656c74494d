"""The figures and tables of a run or a sweep."""

from collections.abc import Iterator

import pandas as pd

from workbench.charts import fits as charts
from workbench.charts import sweeps as sweep_charts
from workbench.charts.style import measure_title
from workbench.design.schema import Comparison
from workbench.report.paper import Figure, Table
from workbench.results.results import Results

INTERVALS = "Intervals are 95%, over simulated participants."
FITS = ["spearman", "spearman_low", "spearman_high", "pearson", "rmse", "baseline", "ceiling", "note"]
EFFECTS = ["difference", "low", "high", "verdict", "note"]
MOST_CELLS = 60  # that a figure lists one by one


def fits(results: Results) -> Iterator[Table]:
    varied, table = list(results.record["vary"]), results.fits.rename(columns={"n": "cells"})
    caption = f"Each model's fit to the human data. {INTERVALS}"
    if table.baseline.notna().any():
        caption += " The baseline is the ρ of knowing only each item's category."
    if table.ceiling.notna().any():
        caption += " The ceiling is the ρ that a perfect model could expect."
    yield Table("fits", caption, table[["comparison", "model", *varied, "cells", *FITS]], varied)


def sweeps(results: Results) -> Iterator[Figure]:
    """Of one parameter or two."""
    varied = list(results.record["vary"])
    for name, own in results.fits.dropna(subset="spearman").groupby("comparison", sort=False):
        best = results.best(name)
        if len(varied) == 1:
            caption = f"The fit to “{name}” against {varied[0]}, with its 95% band."
            yield Figure(f"sweep {name}", caption, sweep_charts.profile(own, varied[0], "spearman", best, {}))
        for label, rows in own.groupby("model", sort=False) if len(varied) == 2 else ():
            chart = sweep_charts.heat_map(rows, varied, "spearman", best[best.model == label])
            yield Figure(f"sweep {name} {label}", f"The fit of {label} to “{name}” at each point.", chart)


def comparisons(results: Results) -> Iterator[Figure]:
    for name, spec in results.comparisons.items() if not results.record["vary"] else ():
        yield from comparison(name, spec, results.means[results.means.comparison == name])


def comparison(name: str, spec: Comparison, means: pd.DataFrame) -> Iterator[Figure]:
    means, measure = means.dropna(subset="mean"), measure_title(spec.measure)
    if means.empty:
        return
    if spec.measure == "familiarity" and means.model.nunique() > 1:  # each model has a scale of its own
        for label, own in means.groupby("model", sort=False):
            yield from comparison(f"{name}, {label}", spec, own)
        return
    people, same = means.human.notna().any(), spec.scale == "same" and not spec.reverse
    if people:
        caption = f"“{name}”: each cell's simulated mean against the human value. {INTERVALS}"
        yield Figure(f"fit {name}", caption, charts.scatter(means, spec))
    if time := charts.time_column(spec):
        apart = len(spec.by) > 1 and (people or means.model.nunique() > 1)
        caption = f"“{name}”: {measure} by {time}. Lines are simulated"
        caption += " and smoothed." if spec.smooth else ", with 95% bands."
        caption += " Open circles are people." * (people and same)
        if apart and len(means.drop_duplicates([n for n in spec.by if n != time])) > charts.MOST_PANELS:
            caption += f" The first {charts.MOST_PANELS} curves are shown."
        chart = charts.curves_apart(means, spec) if apart else charts.curves(means, spec)
        yield Figure(f"curves {name}", caption, chart, wide=len(spec.by) > 1)
    elif means.groupby("model").size().max() <= MOST_CELLS:
        by = f" by {' and '.join(spec.by)}" if spec.by else ""
        yield Figure(
            f"means {name}",
            f"“{name}”: {measure}{by}. {INTERVALS}",
            charts.cells(means, spec),
            people and not same,
        )


def effects(results: Results) -> Iterator[Figure | Table]:
    varied, table = list(results.record["vary"]), results.effects
    caption = (
        "A claim holds if the 95% interval of its difference clears its margin, and fails if it falls short."
    )
    if len(tested := table.dropna(subset="difference")) and len(varied) < 2:
        chart = sweep_charts.verdicts(tested, varied[0]) if varied else charts.effects(tested)
        yield Figure("effects", f"The effects. {caption}", chart, wide=True)
    caption = f"The effects. {caption} Of a claim with several parts, the weakest is given."
    yield Table("effects", caption, table.reindex(columns=["effect", "model", *varied, *EFFECTS]), varied)


def means(results: Results) -> Iterator[Table]:
    for name, spec in results.comparisons.items():
        keys = [*results.record["vary"], *spec.by]
        columns = dict.fromkeys(["model", *keys, "n", "mean", "low", "high", "human", "note"])
        table = results.means[results.means.comparison == name].reindex(columns=list(columns))
        yield Table(f"means {name}", f"“{name}”: {measure_title(spec.measure)}. {INTERVALS}", table, keys)
