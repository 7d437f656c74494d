"""Choosing one simulated participant and a moment in their learning."""

from dataclasses import dataclass

import streamlit as st

import workbench
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.errors import InputError
from workbench.simulate.replay import Replay
from workbench.views import address, controls, jobs

OF_ONE_TREE = ("concept", "open", "top")  # state that means nothing in another participant's tree


@dataclass(frozen=True)
class Person:
    setup: controls.Setup
    replay: Replay
    flags: tuple[object, ...]

    def command(self, verb: str, *more: object) -> str:
        return self.setup.command(verb, *self.flags, *more)

    def trial(self, label: str, first: int, default: int) -> int:
        return address.number(label, "trial", default, first, len(self.replay.items), draw=st.slider)


def choose(*trees: int) -> Person:
    """Of a model that learns so many trees."""
    setup = controls.setup(controls.experiment(), trees=trees)
    conditions = [group.name for group in setup.design.groups]
    with st.sidebar:
        condition = (
            address.choice("Condition", "condition", conditions, forget=OF_ONE_TREE)
            if len(conditions) > 1
            else None
        )
        number = address.number("Participant", "participant", 1, 1, MOST_PARTICIPANTS, forget=OF_ONE_TREE)
    setup.heading()
    replay = jobs.result(
        "replay",
        (setup.key, condition, number),
        lambda _: workbench.replay(
            setup.design,
            number,
            condition=condition,
            model=next(iter(setup.declared)),
            parameters=setup.parameters,
        ),
    )
    if not replay.items:
        raise InputError("this participant learns nothing: the schedule has only tests")
    flags = ("--participant", number)
    return Person(setup, replay, (*flags, "--condition", condition) if condition else flags)
