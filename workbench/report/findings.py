"""The figures and tables of a fit, a comparison or a recovery."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.charts import findings as charts
from workbench.charts.fits import confusions
from workbench.design.schema import Comparison
from workbench.fitting import notes
from workbench.report import runs
from workbench.report.paper import Figure, Table
from workbench.results.findings import Findings
from workbench.validation import validated

CAPTIONS = {
    "grid": "Each model's fits and effects.",
    "overview": "How many of each experiment's effects each model shows.",
    "models": "Each model's fit.",
    "parameters": "The fitted values, and the bounds of the search.",
    "people": f"Each participant under each model. {notes.PEOPLE}",
    "counts": notes.COUNTS,
    "fits": f"Every comparison with human data. {runs.INTERVALS}",
    "effects": "The effects. Of a claim with several parts, the weakest is given.",
    "means": f"The simulated means. {runs.INTERVALS}",
    "items": f"Where the models disagree. {notes.ITEMS}",
    "participants": "The participants needed to tell two models apart; empty if they are too alike.",
    "estimates": "Each simulated person's true and fitted values.",
    "confusion": notes.CONFUSION,
    "warnings": "Warnings.",
}


def grid(findings: Findings) -> Iterator[Figure]:
    if len(findings.record["experiments"]) > 1:
        yield Figure("overview", CAPTIONS["overview"], charts.overview(findings.overview), wide=True)
    for name, own in findings.grid.groupby("experiment", sort=False):
        yield Figure(
            f"grid {name}",
            f"{name}: each model's fits and effects. {notes.grid(findings)}",
            charts.grid(own),
            wide=True,
        )
    for name, own in findings.items.groupby("experiment", sort=False) if "items" in findings.tables else ():
        yield Figure(
            f"items {name}", f"{name}: the items on which the models disagree most.", charts.disagreement(own)
        )


def recovery(findings: Findings) -> Iterator[Figure]:
    for label, own in findings.estimates.groupby("model", sort=False):
        caption = f"The fitted parameters of {label} against the true ones, for each simulated person."
        yield Figure(f"recovery {label}", caption, charts.recovery(own), wide=own.parameter.nunique() > 1)
    if "confusion" in findings.tables:
        shares = findings.confusion.rename(columns={"true_model": "category", "chosen": "response"})
        yield Figure("confusion", notes.CONFUSION, confusions(shares, "True model", "Best-fitting model"))


def people(findings: Findings) -> Iterator[Figure]:
    if "people" in findings.tables and len(findings.models) > 1:
        caption = f"Each model's BIC weight, for up to {charts.MOST_PEOPLE} participants."
        yield Figure("people", caption, charts.weights(findings.people), wide=True)


def fitted(findings: Findings) -> Iterator[Figure]:
    if "means" not in findings.tables:
        return
    means = findings.means
    for (scope, experiment, name), own in means.groupby(
        ["fitted_to", "experiment", "comparison"], sort=False
    ):
        spec = validated(Comparison, findings.record["experiments"][experiment]["comparisons"][name])
        for figure in runs.comparison(name, spec, own) if spec.human else ():
            where = (
                f"{experiment}, fitted to {scope}"
                if scope != experiment
                else f"{experiment}, at the fitted values"
            )
            yield replace(figure, name=f"{where} {figure.name}", caption=f"{where}. {figure.caption}")


def tables(findings: Findings) -> Iterator[Table]:
    record, captions = findings.record, dict(CAPTIONS)
    if record["command"] == "recover":
        captions["parameters"] = notes.recovery(findings)
    elif "data" in record:
        captions["models"] = f"Summed over participants. {notes.PEOPLE}"
    else:
        captions["models"] += f" {notes.scores(findings.models)}"
    by = [
        *own.get("by", ())
        for spec in record["experiments"].values()
        for own in spec.get("comparisons", {}).values()
    ]
    for name in sorted(findings.tables, key=lambda name: [*captions, name].index(name)):
        table = findings.tables[name]
        if name == "fits":
            table = table.rename(columns={"n": "cells"}).filter(
                ["experiment", "fitted_to", "comparison", "model", "cells", *runs.FITS]
            )
        if name == "effects":
            table = table.filter(["experiment", "fitted_to", "effect", "model", *runs.EFFECTS])
        if len(record["experiments"]) == 1:
            table = table.drop(columns=["experiment", "fitted_to"], errors="ignore")
        # Beside a parameter's value, low and high are no interval.
        verbatim = {"grid": list(table), "means": by}.get(
            name, ["value", "true", "low", "high"] * ("value" in table)
        )
        yield Table(name, captions.get(name, f"{name.capitalize()}."), table, verbatim)
