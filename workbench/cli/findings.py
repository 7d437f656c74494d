"""A fit, a comparison or a recovery as tables to read."""

from collections.abc import Mapping

import pandas as pd

from workbench.cli.terminal import say, show
from workbench.fitting import notes
from workbench.results.findings import Findings

MOST_PEOPLE, MOST_ITEMS = 40, 12  # that are printed


def print_findings(findings: Findings) -> None:
    record = findings.record
    say(f"{record['command'].capitalize()}: {', '.join(record['experiments'])}", "bold")
    printers = {"fit": _people if "data" in record else _fit, "compare": _comparison, "recover": _recovery}
    printers[record["command"]](findings)


def _show(title: str, table: pd.DataFrame, forms: Mapping[str, str], note: str = "") -> None:
    """`forms` has the columns to show, each with its format."""
    rows = [
        [None if pd.isna(row[name]) else format(row[name], form) for name, form in forms.items()]
        for row in table.to_dict("records")
    ]
    if rows:
        show(title, [name.replace("_", " ") for name in forms], rows, note)


def _fit(findings: Findings) -> None:
    models, several = findings.models, len(findings.record["experiments"]) > 1
    keys = {"model": ""} | ({"fitted_to": ""} if several else {})
    objective = findings.record["objective"]
    _show(
        "Parameters",
        findings.parameters,
        keys | {"parameter": ""} | dict.fromkeys(["value", "low", "high"], ".15g"),
    )
    _show(
        f"{notes.OBJECTIVES[objective]}: {'; '.join(dict.fromkeys(models.comparisons.str.split('; ').explode()))}",
        models.rename(columns={"aic": "AIC", "bic": "BIC"}),
        keys
        | {"free": ""}
        | dict.fromkeys(
            ["start", "searched", "fresh", "cross_validated"], ".1f" if objective == "likelihood" else "z.3f"
        )
        | {"AIC": ".1f", "BIC": ".1f"},
        notes.scores(models),
    )
    keys |= {"experiment": ""} if several else {}
    statistics = {"spearman": "z.3f", "pearson": "z.3f", "rmse": ".3f"}
    _show(
        "Every comparison, at the fitted values",
        findings.fits,
        keys | {"comparison": ""} | statistics | {"note": ""},
    )
    _show("Effects, at the fitted values", findings.effects, keys | {"effect": "", "verdict": ""})
    _show("Warnings", findings.warnings, {"model": "", "fitted_to": "", "warning": ""})


def _people(findings: Findings) -> None:
    trials = (
        findings.counts
        if findings.counts.condition.nunique() > 1
        else findings.counts.drop(columns="condition")
    )
    cut = f" These are the first {MOST_PEOPLE}; --out saves all." * (len(trials) > MOST_PEOPLE)
    _show("Each person's trials", trials[:MOST_PEOPLE], dict.fromkeys(trials, ""), notes.COUNTS + cut)
    totals = dict.fromkeys(["log_likelihood", "guessing", "AIC", "BIC"], ".1f")
    models = findings.models.rename(columns={"aic": "AIC", "bic": "BIC"})
    _show(
        "Summed over people", models, {"model": "", "free": ""} | totals | {"best_for": ".4g"}, notes.PEOPLE
    )
    best = notes.best_models(findings)
    columns = {"condition": ""} if best.condition.nunique() > 1 else {}
    columns |= {
        "participant": "",
        "model": "",
        "weight": ".2f",
        "log_likelihood": ".1f",
        "guessing": ".1f",
        "values": "",
    }
    more = f"These are the first {MOST_PEOPLE} rows; --out saves all." if len(best) > MOST_PEOPLE else ""
    _show("Each person's best model", best[:MOST_PEOPLE], columns, more)
    counts = findings.warnings.groupby(["model", "warning"]).size().reset_index(name="people")
    _show("Warnings", counts, {"model": "", "people": "", "warning": ""})


def _comparison(findings: Findings) -> None:
    for experiment, grid in findings.grid.groupby("experiment", sort=False):
        grid = grid.drop(columns="experiment")
        rows = grid.astype(object).where(grid.notna(), None).itertuples(index=False)
        show(str(experiment), ["", "", *grid.columns[2:]], rows)
    if len(findings.record["experiments"]) > 1 and len(findings.overview):
        totals = findings.overview.groupby("model", sort=False).sum(numeric_only=True).reset_index()
        _show("Effects that hold", totals, {"model": "", "holds": "", "effects": ""})
    say()
    say(notes.grid(findings), "dim")
    if "items" in findings.tables:
        for experiment, items in findings.items.groupby("experiment", sort=False):
            columns = {"condition": ""} if items.condition.nunique() > 1 else {}
            columns |= {
                "phase": "",
                "item": "",
                "distance": ".3f",
                "answer": "",
                "model": "",
                "p": ".3f",
                "rival": "",
                "p_rival": ".3f",
            }
            _show(
                f"{experiment}: the items on which the models disagree most",
                items[:MOST_ITEMS],
                columns,
                notes.ITEMS,
            )
            pairs = findings.participants[findings.participants.experiment == experiment]
            _show(
                f"{experiment}: participants needed in each condition",
                notes.needed(pairs),
                {"model": "", "rival": "", "participants": ""},
                notes.participants(findings),
            )
    _show("Warnings", findings.warnings, {"experiment": "", "model": "", "warning": ""})


def _recovery(findings: Findings) -> None:
    columns = {
        "model": "",
        "parameter": "",
        "spearman": "z.2f",
        "low": "z.2f",
        "high": "z.2f",
        "at_bound": ".0%",
        "verdict": "",
    }
    _show("Parameter recovery", findings.parameters, columns, notes.recovery(findings))
    if "confusion" in findings.tables:
        shares = findings.confusion.groupby("true_model", sort=False).share
        rows = [[label, *(f"{share:.2f}" for share in own)] for label, own in shares]
        show("Model recovery", ["true model", *findings.confusion.chosen.unique()], rows, notes.CONFUSION)
