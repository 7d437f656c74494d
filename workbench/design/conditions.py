"""Conditions, and the columns that responses have across all of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.design.filters import Levels, place
from workbench.design.prompts import Prompt
from workbench.design.schedule import Timeline
from workbench.design.stimuli import DRAWN, SECOND, Stimuli
from workbench.errors import unknown


@dataclass(frozen=True, eq=False)
class Group:
    """One condition: the participants who get the same stimuli and schedule."""

    name: str
    stimuli: Stimuli
    timeline: Timeline


@dataclass(frozen=True)
class Columns:
    """The levels of every column that responses can be selected or grouped by."""

    groups: list[Group]
    participants: int

    @cached_property
    def of_items(self) -> dict[str, list[str]]:
        each = [group.stimuli.levels() for group in self.groups]
        names = [name for name in _union(each) if name not in self.varying]
        return {name: _union(levels.get(name, ()) for levels in each) for name in names}

    @cached_property
    def varying(self) -> dict[str, list[str]]:
        """The features that are drawn for each participant, with the values of those that are nominal."""
        sets = [group.stimuli for group in self.groups]
        return {
            name: _union(stimuli.attributes.get(name, ()) for stimuli in sets)
            for name in _union(stimuli.varying for stimuli in sets)
        }

    @cached_property
    def distractors(self) -> dict[str, list[str]]:
        """By column, the values that can be shown. They count from 1, so a code means the same everywhere."""
        found: dict[str, list[str]] = {}
        for group in self.groups:
            paired = any(plan.kind == "pair" for plan in group.timeline.plans)
            for name, values in group.stimuli.attributes.items():
                for column in [name, *[SECOND + name] * paired] if name in group.stimuli.distractors else ():
                    found[column] = max(found.get(column, []), values, key=len)
        return found

    @cached_property
    def withholds(self) -> bool:
        return any(plan.withholds for group in self.groups for plan in group.timeline.plans)

    @cached_property
    def tags(self) -> list[str]:
        return _union(group.stimuli.tags for group in self.groups)

    @cached_property
    def answers(self) -> list[str]:
        """The categories, then whatever else a trial can be answered with."""
        plans = [plan for group in self.groups for plan in group.timeline.plans]
        return _union(
            [*(group.stimuli.categories for group in self.groups), *(plan.answers for plan in plans)]
        )

    @cached_property
    def levels(self) -> Mapping[str, Levels]:
        plans = [plan for group in self.groups for plan in group.timeline.plans if not plan.spec.observe]
        levels: dict[str, Levels] = {
            "condition": [group.name for group in self.groups],
            "participant": range(1, self.participants + 1),
            "phase": _union([[plan.name for plan in plans]]),
        }
        for name in "block", "segment", "trial":
            if last := max(int(group.timeline.columns[name].max()) + 1 for group in self.groups):
                levels[name] = range(1, last + 1)
        levels["category"] = _union(group.stimuli.categories for group in self.groups)
        if any(len(plan.prompts) > 1 for plan in plans):
            levels["asked"] = _union([p.name for p in plan.prompts if p.name] for plan in plans)
        own = [*group.stimuli.answers.values() for group in self.groups]
        levels |= {
            "response": self.answers,
            "answer": _union([*own, self.answers]),
            "correct": ["false", "true"],
        }
        if any(plan.spec.until for plan in plans):
            levels["met_criterion"] = ["false", "true"]
        return levels | self.of_items

    @cached_property
    def known(self) -> dict[Group, dict[str, NDArray[np.intp]]]:
        """For each group, the numbers of the levels that are known before any draw: by item or by slot."""
        phases = {name: number for number, name in enumerate(self.levels["phase"])}
        return {
            group: {name: group.stimuli.numbered(name, levels) for name, levels in self.of_items.items()}
            | group.timeline.columns
            | {
                "phase": np.array([phases.get(p.name, -1) for p in group.timeline.plans])[
                    group.timeline.columns["phase"]
                ],
                "condition": np.full(len(group.timeline), number),
            }
            for number, group in enumerate(self.groups)
        }

    def unknown(self, name: str, *others: str) -> str:
        """Why something is no column."""
        return (
            DRAWN.format(name) if name in self.varying else unknown("column", name, [*others, *self.levels])
        )

    def asked(self, prompt: Prompt) -> int:
        """The number of its level in that column."""
        found = place(self.levels["asked"], prompt.name or "")
        return -1 if found is None else found

    def recoded(self, stimuli: Stimuli) -> NDArray[np.intp]:
        """(items, answers): the level of the column `answer` that each counts as, or -1."""
        levels = {level: number for number, level in enumerate(self.levels["answer"])}
        recoded = np.tile([levels[answer] for answer in self.answers], (len(stimuli.ids), 1)).astype(np.intp)
        for row, item in enumerate(stimuli.ids if stimuli.answers else ()):
            if own := stimuli.answers.get(item):
                names = {
                    category: levels[name] for name, categories in own.items() for category in categories
                }
                places = self.answer_numbers(stimuli.categories)[:-1]
                recoded[row, places] = [names.get(category, -1) for category in stimuli.categories]
        return recoded

    def answer_numbers(self, values: list[str]) -> NDArray[np.intp]:
        """The place of each value among `answers`, and a last entry that keeps -1 as it is."""
        numbers = {answer: number for number, answer in enumerate(self.answers)}
        return np.array([*(numbers[value] for value in values), -1], np.intp)


def _union(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))
