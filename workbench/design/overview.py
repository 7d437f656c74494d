"""A design as tables to look at."""

import numpy as np
import pandas as pd

from workbench.design.conditions import Group
from workbench.design.trials import EMPTY, Sequences
from workbench.errors import listing


def items(group: Group) -> pd.DataFrame:
    stimuli = group.stimuli
    names = [
        "item",
        *(n for n in list(stimuli.attributes)[:-1] if n not in stimuli.distractors),
        *stimuli.numeric,
    ]
    columns = {name: stimuli.values(name) for name in names}
    for name in stimuli.varying:
        assert stimuli.generation
        columns[name] = np.where(stimuli.generation.drawn, "drawn", np.array(columns[name], object)).tolist()
    if stimuli.pairs:
        columns["pair"] = [listing(stimuli.pairs.get(item, ())) or None for item in stimuli.ids]
    tags = {tag: stimuli.values(tag) for tag in stimuli.tags}
    columns["category"] = stimuli.values("category")
    for row in np.flatnonzero((stimuli.chances % 1).any(axis=1)):
        chances = zip(stimuli.categories, stimuli.chances[row], strict=True)
        columns["category"][row] = ", ".join(f"{name} {chance:.3g}" for name, chance in chances if chance)
    table = pd.DataFrame(columns | tags)
    frequency = stimuli.frequency if (stimuli.frequency % 1).any() else stimuli.frequency.astype(int)
    return table.assign(frequency=frequency) if (stimuli.frequency != 1).any() else table


def phases(group: Group, seed: int) -> pd.DataFrame:
    drawn = Sequences.draw(group, seed, range(1, 2)).item[0]
    rows = []
    for plan, slots in zip(group.timeline.plans, group.timeline.slots, strict=True):
        shown = drawn[slots.ravel()]
        first = [group.stimuli.ids[row] for row in shown[shown != EMPTY][:6]]
        rows.append(
            {
                "phase": plan.name,
                "kind": "probe" if plan.host else plan.spec.kind,
                "items": len(set(plan.pool))
                if plan.most_drawn == len(plan.pool)
                else f"{plan.most_drawn} of {len(plan.pool)}",
                "blocks": _at_most(plan.blocks, bool((plan.host or plan).spec.until)),
                "trials": _at_most(slots.size, plan.ragged or bool((plan.host or plan).spec.until)),
                "participant 1 starts with": listing(first),
            }
        )
    return pd.DataFrame(rows).astype(str)


def trials(group: Group, seed: int, most: int) -> pd.DataFrame:
    """The first trials that are drawn for participant 1, who may meet a criterion and skip some."""
    drawn, stimuli, known = Sequences.draw(group, seed, range(1, 2)), group.stimuli, group.timeline.columns
    slots = np.flatnonzero(drawn.item[0] != EMPTY)[:most]
    table = pd.DataFrame(
        {
            "phase": [group.timeline.plans[phase].name for phase in known["phase"][slots]],
            "block": known["block"][slots] + 1,
            "item": [stimuli.ids[row] for row in drawn.item[0, slots]],
        }
    )
    for place, (name, values) in enumerate(stimuli.attributes.items()):
        options = [*values, None]
        table[name] = pd.array([options[code] for code in drawn.lessons[0, slots, place]], "str")
    numbers = drawn.own(0).numbers[drawn.item[0, slots]] if stimuli.numeric else np.empty((0, 0))
    return table.assign(**dict(zip(stimuli.numeric, numbers.T, strict=True)))


def _at_most(number: int, varies: bool) -> str:
    return f"up to {number:,}" if varies else f"{number:,}"
