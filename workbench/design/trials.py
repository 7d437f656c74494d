"""Each participant's trials, drawn for many participants at once.

Every draw has its own stream, keyed by seed, condition, participant, phase and purpose. So a participant is the
same person in any company and for any model, and changing one phase leaves the others as they were.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING
from workbench.design.conditions import Group
from workbench.design.orders import EMPTY, Chance, arrange, choose
from workbench.design.plans import Plan
from workbench.design.prompts import modal
from workbench.design.stimuli import ALONE, SECOND, Stimuli

__all__ = ["EMPTY", "Counterbalancing", "Sequences"]


@dataclass(frozen=True)
class Sequences:
    """Arrays of (participants, slots, ...), in the numbering of the stimulus set."""

    stimuli: Stimuli
    generated: (
        tuple[NDArray[np.int32], NDArray[np.float64]] | None
    )  # each participant's `codes` and `numbers`
    item: NDArray[np.intp]  # EMPTY where a block is short
    prompt: NDArray[np.int32]  # its place among the phase's
    category: NDArray[np.int32]  # as drawn for this presentation
    answer: NDArray[np.int32]  # the right value of what is asked for
    queries: NDArray[np.int32]  # what is shown before the response: (..., attributes); of a pair, the first
    lessons: NDArray[np.int32]  # what is shown after it; of a pair, the second
    feedback: NDArray[np.bool_]  # whether a response is followed by the answer
    luck: NDArray[np.float64]  # for choosing the response

    @classmethod
    def draw(cls, group: Group, seed: int, participants: range) -> Self:
        stimuli, shape = group.stimuli, (len(participants), len(group.timeline))
        lessons = np.empty((*shape, len(stimuli.attributes)), np.int32)
        drawn = cls(
            stimuli,
            stimuli.generation.draw(seed, group.name, participants) if stimuli.generation else None,
            item=np.empty(shape, np.intp),
            prompt=np.zeros(shape, np.int32),
            category=np.empty(shape, np.int32),
            answer=np.full(shape, MISSING, np.int32),
            queries=np.empty_like(lessons),
            lessons=lessons,
            feedback=np.zeros(shape, np.bool_),
            luck=np.empty(shape),
        )
        chosen: dict[str, NDArray[np.intp]] = {}
        for plan, slots in zip(group.timeline.plans, group.timeline.slots, strict=True):

            def chance(purpose: str, *shape: int, phase: str = plan.name) -> NDArray[np.float64]:
                return uniform(streams(participants, seed, group.name, phase, purpose), *shape)

            entries = choose(plan, [chosen[name] for name in plan.spec.exclude], chance, len(participants))
            chosen[plan.name] = np.append(plan.pool, EMPTY)[entries]
            items = arrange(plan, entries, chance).reshape(len(participants), -1)
            contiguous = not (plan.host or plan.spec.probe)
            span = slice(slots[0, 0], slots[-1, -1] + 1) if contiguous else slots.ravel()
            drawn._present(plan, items, chance, span)
        return drawn

    def own(self, row: int) -> Stimuli:
        """The stimuli of one participant."""
        if not self.generated:
            return self.stimuli
        return replace(self.stimuli, codes=self.generated[0][row], numbers=self.generated[1][row])

    def feature(self, name: str, levels: list[str]) -> NDArray[Any]:
        """Each slot's item's value: its place among `levels` or, if there are none, its number."""
        stimuli = self.stimuli
        codes, numbers = self.generated or (stimuli.codes[None], stimuli.numbers[None])
        values: NDArray[Any]
        if levels and name in stimuli.attributes:
            places = np.array([*map(levels.index, stimuli.attributes[name]), MISSING], np.int32)
            values = places[codes[..., stimuli.position(name)]]
        elif not levels and name in stimuli.numeric:
            values = numbers[..., list(stimuli.numeric).index(name)]
        else:  # only another condition has it
            values = np.full((1, len(stimuli.ids)), MISSING if levels else np.nan)
        return np.take_along_axis(values, self.item, axis=1)

    @property
    def distractors(self) -> dict[str, NDArray[np.int32]]:
        """By column, the code that each slot shows."""
        stimuli, found = self.stimuli, {}
        for name in stimuli.distractors:
            found[name] = self.queries[..., stimuli.position(name)].copy()
            if stimuli.pairs:
                paired = stimuli.options[self.item, 0] != ALONE
                found[SECOND + name] = np.where(paired, self.lessons[..., stimuli.position(name)], MISSING)
        return found

    def _present(
        self, plan: Plan, items: NDArray[np.intp], chance: Chance, slots: slice | NDArray[np.intp]
    ) -> None:
        spec, stimuli, length = plan.spec, plan.stimuli, items.shape[1]
        category = _categories(plan, items, chance)
        self.item[:, slots], self.category[:, slots] = items, category
        self.luck[:, slots] = chance("response", length)
        if plan.kind == "pair":
            for side, option in enumerate((self.queries, self.lessons)):
                option[:, slots] = self._shown(plan, stimuli.options[items, side], category, chance, side)
            return
        shown = self._shown(plan, items, category, chance)
        if plan.kind == "sort":
            shown[..., -1] = MISSING
            self.queries[:, slots] = self.lessons[:, slots] = shown
            return
        prompt = _prompts(plan, items, chance)
        attribute = np.array([p.attribute for p in plan.prompts])[prompt]
        asked = (
            (..., attribute) if len(plan.prompts) == 1 else (*np.indices(items.shape, sparse=True), attribute)
        )
        answer = shown[asked].copy()
        self.prompt[:, slots], self.answer[:, slots] = prompt, answer
        if spec.correct == "modal":
            self.answer[:, slots] = np.where(attribute == shown.shape[2] - 1, modal(stimuli)[items], answer)
        if spec.feedback < 1:
            shown[asked] = np.where(chance("feedback", length) < spec.feedback, answer, MISSING)
        if spec.train:
            self.feedback[:, slots] = shown[asked] != MISSING
        self.lessons[:, slots] = shown
        shown[asked] = MISSING
        self.queries[:, slots] = shown

    def _shown(
        self, plan: Plan, items: NDArray[np.intp], category: NDArray[np.int32], chance: Chance, side: int = 0
    ) -> NDArray[np.int32]:
        stimuli = plan.stimuli
        if self.generated:
            shown = self.generated[0][np.arange(len(items))[:, None], items]
        else:
            shown = stimuli.codes.take(items, axis=0)
        shown[..., -1] = category
        for name in stimuli.distractors:
            luck = chance(f"distractor {name}" + " of the second" * side, items.shape[1])
            shown[..., stimuli.position(name)] = luck * len(stimuli.attributes[name])
        shown[..., [stimuli.position(name) for name in plan.spec.hide if name in stimuli.attributes]] = (
            MISSING
        )
        return shown


def _categories(plan: Plan, items: NDArray[np.intp], chance: Chance) -> NDArray[np.int32]:
    stimuli = plan.stimuli
    if not (stimuli.chances[plan.pool] % 1).any():
        return stimuli.codes[:, -1].take(items)
    # A category at a time, since sums along a short last axis are slow.
    *bounds, total = stimuli.chances.cumsum(axis=1).T
    luck, drawn = chance("category", items.shape[1]) * total.take(items), np.zeros(items.shape, np.int32)
    for bound in bounds:
        drawn += luck >= bound.take(items)
    return np.where(total.take(items) > 0, drawn, np.int32(MISSING))


def _prompts(plan: Plan, items: NDArray[np.intp], chance: Chance) -> NDArray[np.intp] | int:
    """For each trial, one of those that suit its item."""
    if len(plan.prompts) == 1:
        return 0
    suits = np.transpose([prompt.suits for prompt in plan.prompts])
    place = (chance("ask", items.shape[1]) * suits.sum(axis=1).take(items)).astype(np.intp)
    return np.asarray(np.argsort(~suits, axis=1, stable=True)[items, place])


@dataclass(frozen=True)
class Counterbalancing:
    """How the stimulus set's features and values appear to one participant."""

    columns: NDArray[np.intp]  # where each attribute appears
    values: list[NDArray[np.intp]]  # as what each of its values appears

    @classmethod
    def draw(cls, group: Group, seed: int, participant: int) -> Self:
        stimuli = group.stimuli
        sizes = [len(values) for values in stimuli.attributes.values()]
        luck = uniform(
            streams([participant], seed, group.name, "counterbalancing"), len(sizes), max(sizes) + 1
        )[0]
        fixed = [name == "category" or name in stimuli.distractors for name in stimuli.attributes]
        # Only features with equally many values can trade places.
        kinds = [-1 - a if fixed[a] else size for a, size in enumerate(sizes)]
        columns = np.empty(len(sizes), np.intp)
        columns[np.argsort(kinds, stable=True)] = np.lexsort((luck[:, -1], kinds))
        return cls(
            columns, [np.arange(n) if fixed[a] else luck[a, :n].argsort() for a, n in enumerate(sizes)]
        )

    @cached_property
    def _table(self) -> NDArray[np.int32]:
        """`values`, with a last column that keeps MISSING as it is."""
        table = np.full((len(self.values), max(map(len, self.values)) + 1), MISSING, np.int32)
        for row, values in zip(table, self.values, strict=True):
            row[: len(values)] = values
        return table

    def applied(self, shown: NDArray[np.int32]) -> NDArray[np.int32]:
        """`shown`: (slots, attributes)."""
        changed = np.empty_like(shown)
        changed[:, self.columns] = self._table[np.arange(len(self.columns)), shown]
        return changed
