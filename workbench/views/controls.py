"""The sidebar that the pages share, and the command that says the same."""

import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from workbench.design.design import Design
from workbench.design.files import PASTED
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.grid import Vary, divided
from workbench.models.lineup import Lineup, adjusted, lineup, targets, usable
from workbench.models.plugins import FILES
from workbench.views import address, catalogue, parameters, text

FIRST = "medin_schaffer_2"
QUICK = 1_000_000  # participants times trials times attributes that a page starts without being asked
LARGEST_SEED = 2**53 - 1  # that a browser can hold


@dataclass(frozen=True)
class Setup:
    name: str
    design: Design  # with the chosen participants and seed
    declared: Lineup  # the chosen models as the file has them
    parameters: dict[str, Any]  # what was changed in them
    vary: Vary
    flags: tuple[str, ...]  # the participants, seed and models as options, where they differ from the file's

    @property
    def models(self) -> Lineup:
        return adjusted(self.declared, divided(self.design, self.parameters)[1])

    @property
    def key(self) -> tuple[Any, ...]:
        """All that results depend on."""
        return self.design, tuple(self.declared), str(self.parameters), str(self.vary)

    @property
    def argument(self) -> str:
        return argument(self.name)

    def command(self, verb: str, *more: object) -> str:
        words = ["workbench", verb, self.argument, *self.flags]
        for file in dict.fromkeys(plugin.path for plugin in FILES.values()):
            words += ["--plugin", str(file)]
        for key, value in self.parameters.items():
            short = key.removeprefix(f"{next(iter(self.declared))}.")
            words += ["--set", f"{key if len(self.declared) > 1 else short}={value}"]
        return shlex.join([*words, *map(str, more)])

    def heading(self) -> None:
        text.heading(self.design.spec.title or self.design.source.name, self.design.spec.source)


def argument(name: str) -> str:
    """An experiment, as a command takes it."""
    name = PASTED if name == catalogue.DRAFT else name
    return f"./{name}" if name.startswith("-") else name


def experiment(suits: Callable[[str], bool] = bool, first: str = FIRST) -> str:
    """One of the experiments that suit the page."""
    everything = catalogue.names()
    names, wanted = list(filter(suits, everything)), address.parsed("experiment", str, first)
    if wanted not in everything:
        st.warning(f"{text.literal(wanted)} is not in this working directory or this tab.")
    if wanted not in names:
        address.write({"experiment": first}, forget="*")
    with st.sidebar:
        return address.choice(
            "Experiment", "experiment", names, first, format_func=catalogue.title, forget="*"
        )


def setup(
    name: str, *, trees: Collection[int] = (), axes: Callable[[Design, Lineup], Vary] | None = None
) -> Setup:
    """With `trees`, one model that learns so many is chosen, and no participants. `axes` draws a sweep's controls."""
    design = catalogue.design(name)
    with st.sidebar:
        labels, flags = _models(design, trees)
        declared = lineup(design, labels)
        vary = axes(design, declared) if axes else {}
        changes = parameters.changes(declared, {*targets(declared, key) for key in divided(design, vary)[1]})
        sizes = _sizes(design, counted=not trees)
    flags += [*(f"--{key}", str(value)) for key, value in sizes.items()]
    return Setup(name, catalogue.design(name, **sizes), declared, changes, vary, tuple(flags))


def _models(design: Design, trees: Collection[int]) -> tuple[Sequence[str], list[str]]:
    """The chosen labels, and the options that choose them."""
    models = lineup(design, usable(design))
    options = [label for label, model in models.items() if not trees or model.trees in trees]
    usual = list(design.source.record.get("models") or design.spec.models)
    # Those from an extra, the networks, take longer than all others together.
    quick = [label for label in options if design.source.record or not models[label].extra]
    default = [label for label in usual if label in quick] or options[:1]
    if trees:
        labels, usual = [address.choice("Model", "model", options, default[0])], usual[:1]
    else:
        labels = address.choices("Models", "model", options, default, select_all=False)
    return labels, [] if labels == usual else [*("--model", label) for label in labels]


def _sizes(design: Design, counted: bool) -> dict[str, int]:
    """The participants and seed, where they differ from the file's."""
    usual = {"participants": design.spec.participants, "seed": min(design.spec.seed, LARGEST_SEED)}
    chosen, columns = {}, st.columns(1 + counted)
    if counted:
        quick = max(4, QUICK // sum(len(group.timeline) * group.stimuli.width for group in design.groups))
        default = usual["participants"] if design.source.record else min(usual["participants"], quick)
        with columns[0]:
            chosen["participants"] = address.number(
                "Participants", "participants", default, 1, MOST_PARTICIPANTS
            )
        if chosen["participants"] == default < usual["participants"]:
            st.caption(
                f"To answer quickly, this starts with {default:,} of the file's {usual['participants']:,} participants."
            )
    with columns[-1]:
        chosen["seed"] = address.number("Seed", "seed", usual["seed"], 0, LARGEST_SEED)
    return {key: value for key, value in chosen.items() if value != usual[key]}
