"""The sidebar that all pages share: which experiment, models and parameters. And the command that says the same."""

import math
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from workbench.design.design import Design
from workbench.design.files import PASTED
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.models.lineup import Lineup, adjusted, lineup, targets, usable
from workbench.views import address, catalogue, text

FIRST = "medin_schaffer_2"
QUICK = 1_000_000  # participants times trials times attributes that a page starts without being asked
STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # of a slider within one power of ten


@dataclass(frozen=True)
class Setup:
    name: str
    design: Design  # with the chosen participants and seed
    declared: Lineup  # the chosen models as the file has them
    parameters: dict[str, Any]  # what was changed in them
    flags: tuple[str, ...]  # the participants, seed and models as options, where they differ from the file's

    @property
    def models(self) -> Lineup:
        return adjusted(self.declared, self.parameters)

    @property
    def key(self) -> tuple[Any, ...]:
        return self.design, tuple(self.declared), tuple(self.parameters.items())

    def command(self, verb: str, *more: object) -> str:
        alone = len(self.declared) == 1
        sets = [*("--set", f"{k.rpartition('.')[2] if alone else k}={v}") for k, v in self.parameters.items()]
        name = PASTED if self.name == catalogue.DRAFT else self.name
        return shlex.join(
            ["workbench", verb, f"./{name}" if name[0] == "-" else name, *self.flags, *sets, *map(str, more)]
        )

    def heading(self) -> None:
        text.heading(self.design.spec.title or self.design.source.name, self.design.spec.source)


def experiment(names: Sequence[str] | None = None, first: str = FIRST) -> str:
    names = names or catalogue.names()
    wanted = address.parsed("experiment", str, first)
    if wanted not in names and wanted not in catalogue.names():
        st.warning(f"{text.literal(wanted)} is not in this working directory or this tab.")
    if wanted not in names:
        address.write({"experiment": first}, forget="*")
    with st.sidebar:
        return address.choice(
            "Experiment", "experiment", names, first, format_func=catalogue.title, forget="*"
        )


def setup(
    name: str, *, trees: Collection[int] = (), varied: Callable[[Lineup], Collection[str]] = lambda _: ()
) -> Setup:
    """With `trees`, one model that learns so many is chosen, and no participants. `varied` draws a sweep's controls."""
    design = catalogue.design(name)
    saved, flags = design.source.record, []
    options = [
        label for label, model in lineup(design, usable(design)).items() if not trees or model.trees in trees
    ]
    usual = list(saved.get("models") or design.spec.models)
    own = [label for label in usual if label in options] or options[:1]
    with st.sidebar:
        if trees:
            labels = [address.choice("Model", "model", options, own[0])]
        else:
            labels = address.choices("Models", "model", options, own, select_all=False)
        flags += (
            [*("--model", label) for label in labels] if labels != (usual[:1] if trees else usual) else []
        )
        declared = lineup(design, labels)
        left_out = {aim for key in varied(declared) for aim in targets(declared, key)}
        parameters = _parameters(declared, left_out)
        with st.container(horizontal=True):
            participants = None if trees else _participants(design)
            seed = address.number("Seed", "seed", min(design.spec.seed, 2**53 - 1), 0, 2**53 - 1)
    changed = {
        key: value
        for key, value, usual in (
            ("participants", participants, design.spec.participants),
            ("seed", seed, min(design.spec.seed, 2**53 - 1)),
        )
        if value not in (None, usual)
    }
    flags += [*(f"--{key}", str(value)) for key, value in changed.items()]
    return Setup(name, catalogue.design(name, **changed), declared, parameters, tuple(flags))


def _participants(design: Design) -> int:
    size = sum(len(group.timeline) * group.stimuli.width for group in design.groups)
    usual = design.spec.participants
    default = usual if design.source.record else min(usual, max(4, QUICK // size))
    return address.number(
        "Participants",
        "participants",
        default,
        1,
        MOST_PARTICIPANTS,
        help=f"In each condition. The file has {usual:,}.",
    )


def _parameters(models: Lineup, left_out: Collection[tuple[str, str]]) -> dict[str, Any]:
    """The first model's first parameter is always in view."""
    aims = [
        (label, name)
        for label, model in models.items()
        for name in type(model).model_fields
        if (label, name) not in left_out
    ]
    front = [aim for aim in aims if aim[1] == "alpha"][:2] if len(models) <= 2 else []
    changed, places = (
        {},
        (
            st.container(),
            st.expander("Other parameters" if front else "Parameters") if len(aims) > len(front) else None,
        ),
    )
    for label, name in aims:
        given = getattr(models[label], name)
        with places[(label, name) not in front] or st.container():
            title = name if len(models) == 1 else f"{name} of {text.literal(label)}"
            value = _parameter(
                title.replace(name, name.replace("_", r"\_"), 1),
                f"{label}.{name}",
                given,
                type(models[label]).model_fields[name],
            )
        if value != given:
            changed[f"{label}.{name}"] = value
    return changed


def _parameter(label: str, key: str, given: Any, field: FieldInfo) -> Any:
    if isinstance(given, bool):
        return address.switch(label, key, given)
    if get_origin(field.annotation) is Literal:
        return address.choice(label, key, get_args(field.annotation), given, help=field.description)
    if not isinstance(given, int | float):
        return given  # it can be changed in the file
    least, most = bounds(field)
    value = address.parsed(key, type(given), given)
    value = value if least <= value <= most else given
    low, high = usual_range(field, given)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = {type(given)(float(f"{step}e{power}")) for power in powers for step in STEPS}
    options = sorted(
        {step for step in steps if low <= step <= high}
        | {given, value}
        | ({type(given)(0)} if least == 0 else set())
    )
    return address.choice(
        label,
        key,
        options,
        value,
        draw=st.select_slider,
        format_func="{:.3g}".format if isinstance(given, float) else str,
        help=field.description,
    )


def bounds(field: FieldInfo) -> tuple[float, float]:
    limits = {
        name: getattr(rule, name) for rule in field.metadata for name in ("ge", "le") if hasattr(rule, name)
    }
    return limits.get("ge", -math.inf), limits.get("le", math.inf)


def usual_range(field: FieldInfo, given: float) -> tuple[float, float]:
    """For a slider or a sweep: the ends of the parameter's `examples`, or a factor of 10 each way."""
    least, most = bounds(field)
    low, high = field.examples or ((given or 1) / 10, (given or 1) * 10)
    return max(low, least), min(high, most)
