"""Participants' own trials, from a table with a row for each."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.document import Document
from workbench.design.schedule import Plan
from workbench.design.table import NO_NUMBER, numbers, parse_table
from workbench.errors import InputError, listing, unknown

REQUIRED = ("participant", "item", "response", "category")
OPTIONAL = ("condition", "phase", "trial")
NONE = -1
MOST_PEOPLE = 10_000


@dataclass(frozen=True)
class Person:
    """One person's trials, in their order."""

    name: str
    condition: str
    phases: list[int]  # places in the timeline's plans; NONE if the table names no phases
    items: list[int]  # rows of the stimulus set
    categories: list[int]  # as shown; NONE without feedback
    responses: list[int]  # places among the design's answers; NONE if there was none


def read_people(text: str, name: str, design: Design) -> list[Person]:
    table = parse_table(text, name, "participant", (*REQUIRED, *OPTIONAL))
    for column in (*REQUIRED, *["condition"] * (len(design.groups) > 1)):
        if column not in table.columns:
            raise InputError(f"{name}: the column '{column}' is missing; it has {listing(table.columns)}")
    for plan in (*group.timeline.plans for group in design.groups):
        if "phase" not in table.columns and (plan.spec.hide or plan.spec.ask or plan.spec.choices):
            raise InputError(
                f"{name}: the column 'phase' is missing; it is needed to tell which trials are of '{plan.name}'"
            )
        if plan.spec.ask and plan.spec.feedback < 1:
            raise InputError(f"{name} can't say on which trials of '{plan.name}' the feature was shown")
    groups = {group.name: group for group in design.groups}
    rows: dict[tuple[str, str], list[int]] = {}
    for row, cells in enumerate(table.data):
        if "participant" not in cells:
            raise table.error("the participant is empty", row)
        condition = cells.get("condition", "") if design.spec.conditions else design.groups[0].name
        condition = condition or (design.groups[0].name if len(groups) == 1 else "")
        if condition not in groups:
            raise table.error(unknown("condition", condition, groups), row)
        rows.setdefault((condition, cells["participant"]), []).append(row)
    if len(rows) > MOST_PEOPLE:
        raise InputError(f"{name}: more than {MOST_PEOPLE:,} participants, which is the limit")
    trials = numbers(table, "trial")
    return [
        _person(table, who, design, groups[condition], _in_order(table, own, trials))
        for (condition, who), own in rows.items()
    ]


def _in_order(table: Document, rows: list[int], trials: list[float]) -> list[int]:
    """By `trial` if that numbers all of a person's trials. If it starts again, as in each block, by row."""
    numbered = [row for row in rows if not math.isnan(trials[row])]
    if len({trials[row] for row in numbered}) == len(rows):
        return sorted(rows, key=trials.__getitem__)
    first = min((trials[row] for row in numbered), default=0)
    last: dict[str | None, float] = {}  # in each phase
    for row in numbered:
        phase = table.data[row].get("phase")
        if first < trials[row] <= last.get(phase, first):
            raise table.error(
                f"trial {trials[row]:g} follows trial {last[phase]:g}, so the order is unclear; put each "
                "participant's rows in order and drop the column 'trial', or number their trials straight through",
                row,
            )
        last[phase] = trials[row]
    return rows


def _person(table: Document, name: str, design: Design, group: Group, rows: list[int]) -> Person:
    stimuli, plans = group.stimuli, group.timeline.plans
    phases, items, categories = map(_places, ([plan.name for plan in plans], stimuli.ids, stimuli.categories))
    places = _places(design.columns.answers)
    answers = [{answer: places[answer] for answer in _allowed(plan)} for plan in plans]
    answers.append({category: places[category] for category in stimuli.categories})  # for NONE

    def place(row: int, column: str, known: Mapping[str, int], needed: bool = False) -> int:
        text = table.data[row].get(column)
        if text in NO_NUMBER and text not in known:
            text = None
        if text is None and needed:
            raise table.error(f"the {column} is empty", row)
        if text is not None and text not in known:
            hint = "" if needed else " (leave the cell empty if there was none)"
            raise table.error(unknown(column, text, known) + hint, row)
        return NONE if text is None else known[text]

    own = [place(row, "phase", phases, "phase" in table.columns) for row in rows]
    person = Person(
        name,
        group.name,
        own,
        [place(row, "item", items, True) for row in rows],
        [place(row, "category", categories) for row in rows],
        [place(row, "response", answers[phase]) for row, phase in zip(rows, own, strict=True)],
    )
    if max(person.responses) == NONE:
        raise table.error(f"participant {name} has no response to fit", rows[0])
    for row, phase, response in zip(rows, own, person.responses, strict=True):
        if phase != NONE and plans[phase].spec.observe and response != NONE:
            raise table.error(f"there is a response in '{plans[phase].name}', which is an observe phase", row)
    return person


def _places(names: list[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def _allowed(plan: Plan) -> list[str]:
    return plan.spec.choices or plan.answers
