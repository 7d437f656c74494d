"""Estimate: parameters fitted to people's means, or to each person's trials."""

import hashlib
import io
from functools import partial

import streamlit as st

import workbench
from workbench.charts import findings as charts
from workbench.charts import fits as fit_charts
from workbench.fitting import folds, notes
from workbench.models.lineup import usable
from workbench.results.findings import Findings
from workbench.views import address, catalogue, controls, figures, searching, text
from workbench.views.searching import Call


def page() -> None:
    call = Call("fit", [controls.experiment(lambda name: not catalogue.has_images(name))])
    (design,) = call.designs
    text.heading(design.spec.title or design.source.name, design.spec.source)
    own_trials = (
        address.buttons(
            "Fit to",
            "data",
            ["means", "trials"],
            {"means": "The study's means", "trials": "Each person's trials"}.get,
        )
        == "trials"
    )
    with st.sidebar:
        if not own_trials:
            others = [
                name
                for name in catalogue.names()
                if name not in call.names and not catalogue.has_images(name)
            ]
            call.names += address.choices(
                "Together with",
                "together",
                others,
                [],
                placeholder="No other experiment",
                select_all=False,
                format_func=catalogue.title,
            )
        options = [label for label in usable(design) if all(label in usable(other) for other in call.designs)]
        labels = searching.models(
            call, options, [label for label in design.spec.models if label in options] or options[:1]
        )
        searching.search(call, labels)
        searching.sizes(call, participants=not own_trials)
    _people(call) if own_trials else _means(call)


def _means(call: Call) -> None:
    offered = [c for design in call.designs for c in design.comparisons if c.human]
    if not offered:
        st.info("This experiment has no human data. Fit each person's trials, or plan it under Compare.")
        return
    columns = [*(c.cells.by for c in offered), *(design.columns.tags for design in call.designs)]
    columns.append([folds.EXPERIMENT] * (len(call.names) > 1))
    with st.container(horizontal=True):
        names = list(dict.fromkeys(c.name for c in offered))
        call.add(
            "comparisons",
            address.choices(
                "Comparisons", "comparisons", names, [], placeholder="The usual one", select_all=False
            ),
            "--comparison",
        )
        call.add(
            "objective",
            address.optional_choice(
                "Objective",
                "objective",
                list(notes.OBJECTIVES),
                format_func=notes.OBJECTIVES.get,
                placeholder="The best that the data allow",
            ),
        )
        call.add(
            "cross_validate",
            address.optional_choice(
                "Cross-validate by",
                "folds",
                list(dict.fromkeys(*own for own in columns)),
                placeholder="Nothing",
            ),
        )
    if not (findings := call.result(workbench.fit, "Fit")):
        return
    hidden = ["fitted_to"] * (len(call.names) == 1)
    text.section(notes.OBJECTIVES[findings.record["objective"]], notes.scores(findings.models))
    searching.table("models", findings.models, call.command, [*hidden, "objective", "answers", "evaluations"])
    searching.warnings(findings, call.command, hidden)
    text.section("Parameters")
    searching.table(
        "parameters", findings.parameters, call.command, hidden, low="lower bound", high="upper bound"
    )
    _at_the_values(findings, call)


def _at_the_values(findings: Findings, call: Call) -> None:
    text.section("At the fitted values", "On a fresh seed. Comparisons that were not fitted are predictions.")
    designs = dict(zip(findings.record["experiments"], call.designs, strict=True))
    with st.container(horizontal=True):
        name = (
            address.choice("In", "shown", list(designs), width=240)
            if len(designs) > 1
            else next(iter(designs))
        )
        means = findings.means[findings.means.experiment == name]
        if len(scopes := list(means.fitted_to.unique())) > 1:
            means = means[means.fitted_to == address.choice("Fitted to", "scope", scopes, width=240)]
        specs = {c.name: c.spec for c in designs[name].comparisons if c.human}
        chosen = address.choice(
            "Comparison", "comparison", list(specs), findings.record["comparisons"][name][0], width=240
        )
    means = means[means.comparison == chosen]
    with st.columns([3, 2])[0]:
        figures.show("scatter", fit_charts.scatter(means, specs[chosen]), means, call.command)
    if len(findings.effects):
        hidden = ["n", "weakest", *["fitted_to", "experiment"] * (len(designs) == 1)]
        searching.table("effects", findings.effects, call.command, hidden)


def _people(call: Call) -> None:
    upload = st.file_uploader(
        "A row for each trial, with the columns participant, item, response and category (as shown)",
        ["csv", "tsv", "txt", "xlsx"],
    )
    if upload is None:
        return
    data = io.BytesIO(upload.getvalue())
    data.name = upload.name
    call.flags += ["--data", upload.name]
    digest = hashlib.sha256(upload.getvalue()).digest()
    if not (findings := call.result(partial(workbench.fit, data=data), "Fit", digest)):
        return
    text.section("Summed over people", notes.PEOPLE)
    searching.table("models", findings.models, call.command)
    hidden = ["condition"] * (findings.people.condition.nunique() == 1)
    text.section("Each person's best model")
    if len(findings.models) > 1:
        figures.show("people", charts.weights(findings.people), findings.people, call.command)
    searching.table("best", notes.best_models(findings), call.command, [*hidden, "best", "free", "aic"])
    text.section("Parameters")
    searching.table(
        "parameters", findings.parameters, call.command, hidden, low="lower bound", high="upper bound"
    )
    searching.warnings(findings, call.command, hidden)


if __name__ == "__main__":
    page()
