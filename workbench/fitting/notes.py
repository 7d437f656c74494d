"""Findings put into words, the same for the command line and the app."""

from collections.abc import Callable

import pandas as pd

from workbench.errors import listing
from workbench.fitting.individuals import WHO
from workbench.fitting.recovery import RECOVERED, UNTOLD, WEAK
from workbench.fitting.space import significant
from workbench.results.findings import Findings

OBJECTIVES = {"likelihood": "Log likelihood", "sse": "Sum of squared errors", "spearman": "Spearman's ρ"}
PEOPLE = (
    "Guessing is the log likelihood of even choices. A person's best model has the lowest BIC, "
    "and its weight says how clear that choice is, from 0 to 1."
)
COUNTS = (
    "The trials that each person learned from and was tested on, beside the most that the schedule gives."
)
ITEMS = "Distance is the total variation between the two models that lie farthest apart on the item."
CONFUSION = (
    "Each row shows how a model's simulated people divide among the models that fit them best, by BIC."
)
_ADVICE = {
    ("not recovered",): "This design does not recover {}: don't interpret one person's value.",
    ("weak", "at most weak"): "This design recovers {} weakly at best: don't interpret one person's value.",
    ("at least weak", UNTOLD): "Simulate more people to tell whether this design recovers {}.",
}


def scores(models: pd.DataFrame) -> str:
    lines = [
        "Start: before the fit. Searched: on the simulated participants that the search saw.",
        "Fresh: on new simulated participants, which is the figure to report.",
    ]
    if models.cross_validated.notna().any():
        lines.append("Cross-validated: each cell predicted by values that were fitted without it.")
    return "\n".join(lines)


def grid(findings: Findings) -> str:
    if findings.models.empty:
        return "No parameter was fitted: each model has the file's values, or its defaults."
    return (
        "Each model was fitted to one comparison of each experiment, the one marked as fitted, "
        "and then run on a fresh seed."
    )


def needed(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.assign(participants=pairs.participants.astype("str").fillna("too alike"))


def participants(findings: Findings) -> str:
    return (
        f"With so many, the likelihood ratio favours the true one of the two with probability {findings.record['power']:g}. "
        "That takes their parameters as known, so it is a lower limit: check it with a recovery. "
        "Too alike: the difference is within simulation error; more simulated participants may show one."
    )


def best_models(findings: Findings) -> pd.DataFrame:
    """Each person's best model, with its parameters in one column."""
    keys, found = [*WHO, "model"], findings.parameters
    texts = [
        f"{name} {significant(value, 3)}" for name, value in zip(found.parameter, found.value, strict=True)
    ]
    values = found.assign(values=texts).groupby(keys)["values"].agg(", ".join).reset_index()
    return findings.people[findings.people.best].merge(values, how="left", on=keys)


def recovery(findings: Findings, quoted: Callable[[str], str] = str) -> str:
    """`quoted` is applied to users' names."""
    table = findings.parameters
    lines = [
        (
            f"The rank correlation of true and fitted values over {findings.record['people']:,} people, with its 95% "
            f"interval. A verdict holds over the whole interval: recovered from {RECOVERED}, weak from {WEAK}."
        )
    ]
    for verdicts, sentence in _ADVICE.items():
        for label, own in table[table.verdict.isin(verdicts)].groupby("model", sort=False):
            lines.append(sentence.format(f"{quoted(listing(own.parameter))} of {quoted(str(label))}"))
    return "\n".join(lines)
