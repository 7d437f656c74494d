"""Recover: whether a design reveals a person's parameters and model."""

import streamlit as st

import workbench
from workbench.charts import findings as charts
from workbench.charts import fits as fit_charts
from workbench.design.people import MOST_PEOPLE
from workbench.fitting import notes
from workbench.fitting.recovery import FEWEST_PEOPLE
from workbench.models.lineup import usable
from workbench.views import address, catalogue, controls, figures, searching, text
from workbench.views.searching import Call

PEOPLE = 20


def page() -> None:
    call = Call("recover", [controls.experiment(lambda name: not catalogue.has_images(name))])
    (design,) = call.designs
    text.heading(
        design.spec.title or design.source.name,
        "Simulate people with known parameters, and fit them as if they were real.",
    )
    with st.sidebar:
        labels = searching.models(call, usable(design), list(design.spec.models))
        searching.search(call, labels)
        call.add(
            "people", address.number("People of each model", "people", PEOPLE, FEWEST_PEOPLE, MOST_PEOPLE)
        )
        searching.sizes(call, participants=False)
    if not (findings := call.result(workbench.recover, "Simulate and fit")):
        return
    if len(findings.parameters):
        text.section("Parameter recovery", notes.recovery(findings, text.literal))
        searching.table(
            "recovery",
            findings.parameters,
            call.command,
            ["people"],
            spearman="Spearman's ρ",
            at_bound="share at a bound",
        )
        fitted = list(findings.estimates.model.unique())
        label = address.choice("Model", "shown", fitted, width=320) if len(fitted) > 1 else fitted[0]
        estimates = findings.estimates[findings.estimates.model == label]
        figures.show("estimates", charts.recovery(estimates), estimates, call.command)
    if "confusion" in findings.tables:
        text.section("Model recovery", notes.CONFUSION)
        shares = findings.confusion.rename(columns={"true_model": "category", "chosen": "response"})
        figures.show(
            "confusion",
            fit_charts.confusions(shares, "True model", "Best-fitting model"),
            findings.confusion,
            call.command,
        )


if __name__ == "__main__":
    page()
