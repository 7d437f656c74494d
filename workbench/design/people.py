"""Participants' own trials, from a table with a row for each."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress, groupby, product

from workbench.cobweb.statistics import LARGEST, MISSING
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.document import Document
from workbench.design.filters import as_number
from workbench.design.plans import Plan
from workbench.design.stimuli import ALONE, SECOND, Stimuli
from workbench.design.table import NO_NUMBER, numbers, parse_table
from workbench.errors import InputError, listing, unknown

REQUIRED = ("participant", "item", "response", "category")
OPTIONAL = ("condition", "phase", "trial", "trial_number", "asked", "feedback")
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
    prompts: list[int] = field(default_factory=list)  # places among the phase's; empty if all are the first
    withheld: list[int] = field(default_factory=list)  # the trials that didn't reveal the feature asked for
    # What was drawn for this person: by feature for some items, and by column on each trial.
    generated: dict[str, dict[int, float]] = field(default_factory=dict)
    distractors: dict[str, list[int]] = field(default_factory=dict)


def variable(name: str) -> str:
    """A column's name as an exported file has it: PsychoPy makes a variable of each."""
    plain = re.sub(r"\W", "_", name, flags=re.ASCII)
    return plain if plain[0].isalpha() else f"x{plain}"


def read_people(text: str, name: str, design: Design) -> list[Person]:
    drawn = (*design.columns.varying, *design.columns.distractors)
    table = parse_table(text, name, "participant", (*REQUIRED, *OPTIONAL, *drawn))
    for column in (*REQUIRED, *["condition"] * (len(design.groups) > 1)):
        if column not in table.columns:
            raise InputError(f"{name}: the column '{column}' is missing; it has {listing(table.columns)}")
    for plan in (*group.timeline.plans for group in design.groups):
        plain = [prompt.name for prompt in plan.prompts] == ["category"] and plan.prompts[0].allowed.all()
        if "phase" not in table.columns and (plan.spec.hide or plan.spec.choices or not plain):
            raise InputError(
                f"{name}: the column 'phase' is missing; it is needed to tell which trials are of '{plan.name}'"
            )
        if plan.spec.ask and plan.spec.feedback < 1 and "feedback" not in table.columns:
            raise InputError(
                f"{name} can't say on which trials of '{plan.name}' the feature was shown; "
                "add a column 'feedback' of 1 and 0"
            )
    if "phase" not in table.columns:
        _check_unnamed_phases(table, design)
    groups = {group.name: group for group in design.groups}
    rows: dict[tuple[str, str], list[int]] = {}
    for row, cells in enumerate(table.data):
        if not cells.keys() & {"item", "response", "category", "phase", "trial"}:
            continue  # no trial: PsychoPy gives a screen of instructions a row too
        if "participant" not in cells:
            raise table.error("the participant is empty", row)
        condition = cells.get("condition", "") if design.spec.conditions else design.groups[0].name
        condition = condition or (design.groups[0].name if len(groups) == 1 else "")
        if condition not in groups:
            raise table.error(unknown("condition", condition, groups), row)
        rows.setdefault((condition, cells["participant"]), []).append(row)
    if not rows:
        raise InputError(f"{name}: no row has an item")
    if len(rows) > MOST_PEOPLE:
        raise InputError(f"{name}: more than {MOST_PEOPLE:,} participants, which is the limit")
    trials = numbers(table, "trial" if "trial" in table.columns else "trial_number")  # as an export calls it
    reader = _Reader(table, design)
    return [reader.person(who, groups[condition], own, trials) for (condition, who), own in rows.items()]


def counts(person: Person, group: Group) -> dict[str, int]:
    """The person's lessons and tests, beside the most that the schedule gives."""
    timeline = group.timeline
    lessons = sum(
        category != NONE if phase == NONE else not timeline.plans[phase].spec.test
        for phase, category in zip(person.phases, person.categories, strict=True)
    )
    return {
        "lessons": lessons,
        "scheduled_lessons": timeline.lessons,
        "tests": len(person.items) - lessons,
        "scheduled_tests": len(timeline) - timeline.lessons,
    }


def _check_unnamed_phases(table: Document, design: Design) -> None:
    """Without `phase`, every trial with a category is learned from, even if another column calls it a test."""
    names = {plan.name for group in design.groups for plan in group.timeline.plans}
    for column in [c for c in table.columns if c not in (*REQUIRED, *OPTIONAL)]:
        values = {cells[column] for cells in table.data if column in cells}
        if len(values) > 1 and values <= names:
            raise InputError(f"{table.name}: the column '{column}' holds the phases' names; call it 'phase'")


def _stages(plans: list[Plan]) -> list[int]:
    """Each phase's rank in time. A probe has that of its host, and tests in a row share one."""
    stages, learned = [], 0
    for plan in plans:
        learned += not (plan.spec.test or plan.host)
        stages.append(2 * learned - (not (plan.host or plan).spec.test))
    return stages


def _in_order(table: Document, phases: dict[int, int], trials: list[float], plans: list[Plan]) -> list[int]:
    """The rows, which are the keys of `phases`, by `trial` if that numbers all of a person's trials or of each phase's.

    If it starts again within a phase, as in each block, they keep their order.
    """
    rows = list(phases)
    numbered = [row for row in rows if not math.isnan(trials[row])]
    if len({trials[row] for row in numbered}) == len(rows):
        return sorted(rows, key=trials.__getitem__)
    once = len({(phases[row], trials[row]) for row in numbered}) == len(rows)
    if once and not any(plan.host for plan in plans):
        return sorted(rows, key=lambda row: (phases[row], trials[row]))
    first = min((trials[row] for row in numbered), default=0)
    last: dict[str | None, float] = {}  # in each phase
    for row in numbered:
        phase = table.data[row].get("phase")
        if first < trials[row] <= last.get(phase, first):
            raise table.error(
                f"trial {trials[row]:g} follows trial {last[phase]:g}, so the order is unclear; put each "
                "participant's rows in order and drop the trials' numbers, or number their trials straight through",
                row,
            )
        last[phase] = trials[row]
    return rows


class _Reader:
    def __init__(self, table: Document, design: Design) -> None:
        self._table, self._answers = table, _places(design.columns.answers)
        self._numbers: dict[str, list[float]] = {}

    def person(self, name: str, group: Group, rows: list[int], trials: list[float]) -> Person:
        stimuli, plans, named = group.stimuli, group.timeline.plans, "phase" in self._table.columns
        phases, items, categories = map(_places, ([p.name for p in plans], stimuli.ids, stimuli.categories))
        phase_of = {row: self._place(row, "phase", phases, named) for row in rows}
        rows = _in_order(self._table, phase_of, trials, plans)
        person = Person(
            name,
            group.name,
            [phase_of[row] for row in rows],
            [self._place(row, "item", items, True) for row in rows],
            [self._place(row, "category", categories) for row in rows],
            [],
        )
        allowed = {
            prompt: {answer: self._answers[answer] for answer in compress(prompt.answers, prompt.allowed)}
            for prompt in group.timeline.prompts
        }
        any_category = {category: self._answers[category] for category in stimuli.categories}
        for trial, (row, phase, item) in enumerate(zip(rows, person.phases, person.items, strict=True)):
            plan = None if phase == NONE else plans[phase]
            if (stimuli.options[item, 0] != ALONE) != bool(plan and plan.kind == "pair"):
                raise self._table.error(f"item '{stimuli.ids[item]}' is of the wrong kind for its phase", row)
            person.prompts.append(self._prompt(row, plan))
            answers = allowed[plan.prompts[person.prompts[-1]]] if plan else any_category
            person.responses.append(self._response(row, plan, answers))
            withholds = plan and plan.spec.ask and plan.spec.feedback < 1
            if withholds and not self._place(row, "feedback", {"0": 0, "1": 1}, True):
                person.withheld.append(trial)
            self._add_generated(person, stimuli, row, item, plan.spec.hide if plan else [])
        if max(person.responses) == NONE:
            raise self._table.error(f"participant {name} has no response to fit", rows[0])
        self._check_lessons(person, group, rows)
        if named:
            self._check_order(person, plans, rows)
        for prefix, feature in product(("", SECOND), sorted(stimuli.distractors)):
            if (column := self._column(prefix + feature)) in self._table.columns:
                values = _places(stimuli.attributes[feature])
                person.distractors[prefix + feature] = [self._place(row, column, values) for row in rows]
        return person

    def _check_lessons(self, person: Person, group: Group, rows: list[int]) -> None:
        """Fewer than the schedule's can be right, as for someone who met a criterion or left early."""
        lessons, most = counts(person, group)["lessons"], group.timeline.lessons
        if lessons > most or (most and not lessons):
            if not lessons:
                advice = "a model has to be shown the learning trials too, with their categories"
            elif NONE in person.phases:
                advice = "add a column 'phase', or leave 'category' empty on tests"
            else:
                advice = "remove any repeated rows, or correct the schedule"
            raise self._table.error(
                f"participant {person.name} has {lessons:,} learning trials, where the schedule has {most:,}; {advice}",
                rows[0],
            )

    def _check_order(self, person: Person, plans: list[Plan], rows: list[int]) -> None:
        stages, runs, before = _stages(plans), Counter[int](), person.phases[0]
        for phase, run in groupby(zip(person.phases, rows, strict=True), key=lambda pair: pair[0]):
            runs[phase] += 1
            too_often = plans[phase].host and runs[phase] > plans[phase].blocks
            if stages[phase] < stages[before] or too_often:
                raise self._table.error(
                    f"participant {person.name} has a trial of '{plans[phase].name}' after one of "
                    f"'{plans[before].name}', against the schedule; number their trials straight through, "
                    "in the order in which they came",
                    next(run)[1],
                )
            before = phase

    def _prompt(self, row: int, plan: Plan | None) -> int:
        if not plan or len(plan.prompts) == 1:
            return 0
        return self._place(row, "asked", _places(str(prompt.name) for prompt in plan.prompts), True)

    def _response(self, row: int, plan: Plan | None, answers: Mapping[str, int]) -> int:
        response = self._place(row, "response", answers)
        if plan and response != NONE and plan.spec.observe:
            raise self._table.error(f"there is a response in '{plan.name}', which is an observe phase", row)
        if plan and response != NONE and plan.spec.sort:
            raise self._table.error(
                f"the sort '{plan.name}' has no likelihood trial by trial; leave its responses empty", row
            )
        return response

    def _add_generated(self, person: Person, stimuli: Stimuli, row: int, item: int, hide: list[str]) -> None:
        """The table has to say what was drawn: the seed and the person's name prove nothing."""
        if not stimuli.generation:
            return
        options = stimuli.options[item].tolist()
        shown = [("", item)] if options[0] == ALONE else zip(("", SECOND), options, strict=True)
        for (prefix, own), feature in product(shown, stimuli.varying):
            if feature in hide or not stimuli.generation.drawn[own]:
                continue
            value = self._feature(row, self._column(prefix + feature), stimuli, feature, own)
            known = person.generated.setdefault(feature, {})
            if value is not None and known.setdefault(own, value) != value:
                raise self._table.error(
                    f"item '{stimuli.ids[own]}' had another {feature} on an earlier trial of this participant",
                    row,
                )

    def _feature(self, row: int, column: str, stimuli: Stimuli, feature: str, item: int) -> float | None:
        if column not in self._table.columns:
            raise InputError(
                f"{self._table.name}: the column '{column}' is missing; it is needed because items are "
                "generated for each participant, and `workbench export` writes it"
            )
        if feature not in stimuli.numeric:
            needed = bool(stimuli.column(feature)[item] != MISSING)
            return self._place(row, column, _places(stimuli.attributes[feature]), needed) if needed else None
        if math.isnan(stimuli.column(feature)[item]):
            return None
        if column not in self._numbers:
            self._numbers[column] = numbers(self._table, column)
        if not abs(number := self._numbers[column][row]) <= LARGEST:
            raise self._table.error(f"{column} must be a number within ±{LARGEST:g}", row)
        return number

    def _column(self, name: str) -> str:
        return variable(name) if variable(name) in self._table.columns else name

    def _place(self, row: int, column: str, known: Mapping[str, int], needed: bool = False) -> int:
        text = self._table.data[row].get(column)
        if text in NO_NUMBER and text not in known:
            text = None
        if text is None and needed:
            raise self._table.error(f"the {column} is empty", row)
        if text is None or text in known:
            return NONE if text is None else known[text]
        # PsychoPy and spreadsheets give back 0110 as 110, and 1 as 1.0.
        if len(same := [name for name in known if as_number(name) == as_number(text)]) == 1:
            return known[same[0]]
        hint = "" if needed else " (leave the cell empty if there was none)"
        raise self._table.error(unknown(column, text, known) + hint, row)


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
