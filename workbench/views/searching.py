"""What the pages that fit share: their controls, and a job that waits to be started."""

import shlex
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.design.design import Design
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.fitting.search import FEWEST_EVALUATIONS, MOST_EVALUATIONS
from workbench.models.lineup import lineup
from workbench.results.findings import Findings
from workbench.views import address, catalogue, controls, figures, jobs, text


@dataclass
class Call:
    """A function's keywords, and the command that says the same."""

    verb: str
    names: list[str]
    keywords: dict[str, Any] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    def add(self, keyword: str, value: Any, flag: str = "") -> None:
        """None and an empty list leave the default, and a list repeats the flag."""
        if value not in (None, []):
            self.keywords[keyword] = value
            for each in value if isinstance(value, list) else [value]:
                self.flags += [flag or f"--{keyword.replace('_', '-')}", str(each)]

    def switch(self, keyword: str, value: bool, default: bool) -> bool:
        if value != default:
            self.keywords[keyword] = value
            self.flags.append(f"--{keyword}" if value else f"--no-{keyword}")
        return value

    @property
    def designs(self) -> list[Design]:
        return [catalogue.design(name) for name in self.names]

    @property
    def command(self) -> str:
        return shlex.join(
            ["workbench", self.verb, *map(controls.argument, self.names), *self.flags, "--out", "results"]
        )

    def result(
        self, function: Callable[..., Findings], button: str | None, *more: Hashable
    ) -> Findings | None:
        """With a `button`, nothing starts until it is pressed. `more` is whatever else the result depends on."""
        designs, started = self.designs, st.session_state.setdefault("started", set())
        key = self.command, *designs, *more
        if button and key not in started:
            jobs.stop(self.verb)
            st.button(button, type="primary", icon=":material/play_arrow:", on_click=started.add, args=[key])
            st.caption(
                "This takes from seconds to minutes. For a long job, the command can go on after a break:"
            )
            st.code(self.command, "bash", wrap_lines=True)
            return None
        return jobs.result(
            self.verb,
            key,
            lambda progress: function(designs, progress=progress, **self.keywords),
            "Finished {:,} of {:,} pieces",
        )


def models(call: Call, options: Sequence[str], default: list[str]) -> list[str]:
    labels = address.choices("Models", "model", options, default, select_all=False)
    call.add("models", labels, "--model")
    return labels


def search(call: Call, labels: list[str]) -> None:
    """The free parameters, their bounds, and the effort."""
    chosen = [*lineup(design, labels).values() for design in call.designs]
    numeric = list(
        dict.fromkeys(name for model in chosen for name, value in model if type(value) in (int, float))
    )
    free = address.choices(
        "Free parameters", "free", numeric, [], placeholder="Each model's usual ones", select_all=False
    )
    call.add("free", free)
    with st.expander("Bounds and effort"):
        bounds = {}
        for name in free:
            key = f"{name}.bounds"
            given = address.parsed(key, str, "")
            address.widget(
                st.text_input, f"Bounds of {text.escaped(name)}", key, given, placeholder="LOW:HIGH"
            )
            if given:
                bounds[name] = given
                call.flags += ["--bounds", f"{name}={given}"]
        call.keywords["bounds"] = bounds
        if not free:
            st.caption("Choose free parameters to set their bounds.")
        effort(call)


def effort(call: Call) -> None:
    _whole(
        call,
        "Evaluations in a search",
        "evaluations",
        FEWEST_EVALUATIONS,
        MOST_EVALUATIONS,
        "50, and 100 a parameter",
    )


def sizes(call: Call, participants: bool = True) -> None:
    columns = st.columns(1 + participants)
    if participants:
        with columns[0]:
            _whole(call, "Participants", "participants", 1, MOST_PARTICIPANTS, "as in file")
    with columns[-1]:
        _whole(call, "Seed", "seed", 0, controls.LARGEST_SEED, "as in file")


def _whole(call: Call, label: str, key: str, low: int, high: int, usual: str) -> None:
    value = address.parsed(key, int, None)
    value = value if value is not None and low <= value <= high else None
    address.widget(
        partial(st.number_input, value=None),
        label,
        key,
        value,
        min_value=low,
        max_value=high,
        step=1,
        placeholder=usual,
    )
    call.add(key, value)


def table(name: str, rows: pd.DataFrame, command: str, hidden: Sequence[str] = (), **headings: str) -> None:
    with st.container(gap=None):
        figures.table(
            rows.drop(columns=list(hidden)),
            **{n: n.replace("_", " ") for n in rows} | {"aic": "AIC", "bic": "BIC"} | headings,
        )
        figures.export(name, rows, command)


def warnings(findings: Findings, command: str, hidden: Sequence[str] = ()) -> None:
    if len(findings.warnings):
        text.section("Warnings")
        table("warnings", findings.warnings, command, hidden)
