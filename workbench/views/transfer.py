"""The parts of a page that show what participants make of new items."""

import streamlit as st

import workbench
from workbench.charts import transfer as charts
from workbench.errors import InputError
from workbench.results.results import Results
from workbench.transfer import can_map, transfer_items
from workbench.views import address, figures, jobs, text
from workbench.views.controls import Setup


def generalization(setup: Setup) -> None:
    if not can_map(setup.design):
        return
    text.section("Generalization map", charts.MAP_NOTE)
    names = list(setup.design.groups[0].stimuli.numeric)
    features = names[:2]
    if len(names) > 2:
        with st.container(horizontal=True):
            x = address.choice("Across", "map.x", names, width=200)
            features = [x, address.choice("Up", "map.y", [name for name in names if name != x], width=200)]
    try:
        found = jobs.result(
            "map",
            (*setup.key, "map", *features),
            lambda progress: workbench.generalization_map(
                setup.design,
                features,
                models=list(setup.declared),
                parameters=setup.parameters,
                progress=progress,
            ),
        )
    except InputError as error:
        st.caption(text.literal(str(error)))
        return
    flags = [*("--feature", name) for name in features if features != names[:2]]
    figures.show("map", charts.generalization(found), found.probabilities, setup.command("map", *flags))


def profiles(setup: Setup, results: Results) -> None:
    if not (phases := list(transfer_items(setup.design))):
        return
    text.section("Transfer profiles", "A profile is one participant's answers to several items.")
    phase = address.choice("Test", "profiles", phases, width=320) if len(phases) > 1 else phases[0]
    try:
        table = jobs.result(
            "profiles", (*setup.key, "profiles", phase), lambda _: workbench.transfer_profiles(results, phase)
        )
    except InputError as error:
        st.caption(text.literal(str(error)))
        return
    command = setup.command("profiles", "--phase", phase, "--out", "profiles.svg")
    figures.show("profiles", charts.profiles(table), table, command)
