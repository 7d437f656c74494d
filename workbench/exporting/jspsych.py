"""Timeline variables for jsPsych, block by block, with a script and a page that run them."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from workbench.design.conditions import Group
from workbench.design.people import variable
from workbench.errors import InputError

SUFFIX = ".js"  # rather than JSON, which a page can't fetch from a local file
FORMAT = 1
# The page's data have these columns, in place of any of the trial's own.
_RECORDED = {"rt", "stimulus", "trial_type", "trial_index", "time_elapsed", "plugin_version", "workbench"}


def trial_list(table: pd.DataFrame, group: Group) -> str:
    for name in sorted(_RECORDED & {*map(variable, (*group.stimuli.varying, *group.stimuli.distractors))}):
        raise InputError(f"jsPsych's data have a column '{name}' already; rename that feature")
    hosts = {plan.name: plan.host.name for plan in group.timeline.plans if plan.host}
    blocks = []
    for (phase, _), trials in table.groupby(["phase", "block"], sort=False):
        rows = trials.astype(object).where(trials.notna(), None).to_dict("records")
        blocks.append({"phase": phase, "ends_with": hosts.get(phase, phase), "timeline_variables": rows})
    features = [*list(group.stimuli.attributes)[:-1], *group.stimuli.numeric]
    data = {
        "format": FORMAT,
        "features": {name: variable(name) for name in features},
        "images": bool(group.stimuli.image),
        "blocks": blocks,
    }
    return f"const trialList = {json.dumps(data, separators=(',', ':'))};\n"


def shared() -> Iterator[tuple[str, bytes]]:
    for name in "timeline.js", "index.html":
        yield name, Path(__file__).with_name(name).read_bytes()
