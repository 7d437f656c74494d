"""The figures and tables of a fit, a comparison or a recovery."""

from collections.abc import Iterator
from dataclasses import replace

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
    "fits": f"Every comparison with human data. {runs.INTERVALS}",
    "effects": "The effects. Of a claim with several parts, the weakest is given.",
    "means": f"The simulated means. {runs.INTERVALS}",
    "items": f"Where the models disagree. {notes.ITEMS}",
    "participants": "The participants needed to tell two models apart; empty if they are too alike.",
    "estimates": "Each simulated person's true and fitted values.",
    "confusion": notes.CONFUSION,
    "warnings": "Warnings.",
}


def figures(findings: Findings) -> Iterator[Figure]:
    if findings.record["command"] != "fit" or "means" not in findings.tables:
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
