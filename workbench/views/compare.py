"""Compare: the grid of models by fits and effects, and where a new design tells them apart."""

import streamlit as st

import workbench
from workbench.charts import findings as charts
from workbench.fitting import notes
from workbench.fitting.comparison import rivals, studies
from workbench.models.lineup import usable
from workbench.results.findings import Findings
from workbench.views import address, catalogue, figures, searching, text
from workbench.views.searching import Call


def page() -> None:
    text.heading("Models side by side")
    with st.sidebar:
        names = [name for name in catalogue.names() if not catalogue.has_images(name)]
        call = Call(
            "compare",
            address.choices(
                "Experiments",
                "experiments",
                names,
                [],
                placeholder="Every bundled study",
                format_func=catalogue.title,
                select_all=False,
            )
            or studies(),
        )
        options = list(dict.fromkeys(*[*rivals(design), *usable(design)] for design in call.designs))
        call.add(
            "models",
            address.choices("Models", "rivals", options, [], placeholder="Every rival", select_all=False),
            "--model",
        )
        fit = call.switch("fit", address.switch("Fit each model first", "fitted"), True)
        call.switch("disagreement", address.switch("Show where they disagree", "disagreement"), False)
        if fit:
            searching.effort(call)
        searching.sizes(call)
    if not (findings := call.result(workbench.compare, "Fit and compare" if fit else None)):
        return
    st.caption(notes.grid(findings))
    experiments = list(findings.grid.experiment.unique())
    if len(experiments) > 1 and len(findings.overview):
        text.section("Effects that hold")
        figures.show("overview", charts.overview(findings.overview), findings.overview, call.command)
    text.section("Fits and effects")
    name = (
        address.choice("Experiment", "shown", experiments, width=320)
        if len(experiments) > 1
        else experiments[0]
    )
    figures.show(
        "grid", charts.grid(findings.grid[findings.grid.experiment == name]), findings.grid, call.command
    )
    if "items" in findings.tables and name in set(findings.items.experiment):
        _disagreement(findings, name, call.command)
    if len(findings.parameters):
        text.section("Fitted parameters")
        searching.table(
            "parameters",
            findings.parameters[findings.parameters.experiment == name],
            call.command,
            ["experiment"],
            low="lower bound",
            high="upper bound",
        )
    searching.warnings(findings, call.command)


def _disagreement(findings: Findings, name: str, command: str) -> None:
    items, pairs = (table[table.experiment == name] for table in (findings.items, findings.participants))
    text.section("Where the models disagree most", notes.ITEMS)
    figures.show("items", charts.disagreement(items), items, command)
    text.section("Participants needed in each condition", notes.participants(findings))
    searching.table("participants", notes.needed(pairs), command, ["experiment"])


if __name__ == "__main__":
    page()
