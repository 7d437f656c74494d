"""Each participant's trials, drawn for many participants at once.

Every draw has its own stream, keyed by seed, condition, participant, phase and purpose. So a participant is the
same person in any company and for any model, and changing one phase leaves the others as they were.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING
from workbench.design.conditions import Group
from workbench.design.schedule import Plan
from workbench.design.stimuli import Stimuli

EMPTY = -1

type Chance = Callable[..., NDArray[np.float64]]  # (purpose, *shape) to (participants, *shape) in [0, 1)


@dataclass(frozen=True)
class Sequences:
    """Arrays of (participants, slots, ...), in the numbering of the stimulus set."""

    item: NDArray[np.intp]  # EMPTY where a block is short
    category: NDArray[np.int32]  # as drawn for this presentation
    answer: NDArray[np.int32]  # the right value of what is asked for
    queries: NDArray[np.int32]  # what is shown before the response: (..., attributes)
    lessons: NDArray[np.int32]  # what is shown after it
    luck: NDArray[np.float64]  # for choosing the response

    @classmethod
    def draw(cls, group: Group, seed: int, participants: range) -> Self:
        shape = len(participants), len(group.timeline)
        lessons = np.empty((*shape, len(group.stimuli.attributes)), np.int32)
        category, answer = np.empty((2, *shape), np.int32)
        drawn = cls(
            np.empty(shape, np.intp), category, answer, np.empty_like(lessons), lessons, np.empty(shape)
        )
        chosen: dict[str, NDArray[np.intp]] = {}
        for plan, slots in zip(group.timeline.plans, group.timeline.slots, strict=True):

            def chance(purpose: str, *shape: int, phase: str = plan.name) -> NDArray[np.float64]:
                return uniform(streams(participants, seed, group.name, phase, purpose), *shape)

            entries = _choose(plan, [chosen[name] for name in plan.spec.exclude], chance, len(participants))
            chosen[plan.name] = np.append(plan.pool, EMPTY)[entries]
            items = _arrange(plan, entries, chance).reshape(len(participants), -1)
            contiguous = not (plan.host or plan.spec.probe)
            drawn._present(
                group.stimuli,
                plan,
                items,
                chance,
                slice(slots[0, 0], slots[-1, -1] + 1) if contiguous else slots.ravel(),
            )
        return drawn

    def _present(
        self,
        stimuli: Stimuli,
        plan: Plan,
        items: NDArray[np.intp],
        chance: Chance,
        slots: slice | NDArray[np.intp],
    ) -> None:
        spec, length = plan.spec, items.shape[1]
        shown = stimuli.codes.take(items, axis=0)
        if (stimuli.chances[plan.pool] % 1).any():
            bounds = stimuli.chances.cumsum(axis=1)[items]
            drawn = (chance("category", length)[..., None] * bounds[..., -1:] >= bounds).sum(axis=2)
            shown[..., -1] = np.where(bounds[..., -1] > 0, drawn, MISSING)
        for name in stimuli.distractors:
            shown[..., stimuli.position(name)] = chance(f"distractor {name}", length) * len(
                stimuli.attributes[name]
            )
        self.item[:, slots], self.luck[:, slots] = items, chance("response", length)
        self.category[:, slots], self.answer[:, slots] = shown[..., -1], shown[..., plan.attribute]
        shown[..., [stimuli.position(name) for name in spec.hide if name in stimuli.attributes]] = MISSING
        if spec.feedback < 1:
            shown[..., plan.attribute][chance("feedback", length) >= spec.feedback] = MISSING
        self.lessons[:, slots] = shown
        shown[..., plan.attribute] = MISSING
        self.queries[:, slots] = shown


def _choose(
    plan: Plan, excluded: list[NDArray[np.intp]], chance: Chance, participants: int
) -> NDArray[np.intp]:
    """The places in the pool of each participant's items: (participants, most drawn), padded with EMPTY."""
    spec, size = plan.spec, len(plan.pool)
    chosen = np.ones((participants, size), bool)
    for items in excluded:
        chosen &= [~np.isin(plan.pool, own) for own in items]
    if wanted := spec.sample or spec.per_category:
        priority, chosen = np.where(chosen, chance("sample", size), np.inf), np.zeros_like(chosen)
        strata = plan.strata if spec.per_category else np.zeros_like(plan.strata)
        for stratum in range(strata.max() + 1):
            members = np.flatnonzero(strata == stratum)
            first = np.argpartition(priority[:, members], wanted - 1, axis=1)[:, :wanted]
            np.put_along_axis(chosen, members[first], True, axis=1)
    return _repeated(np.broadcast_to(np.arange(size), chosen.shape), chosen, plan.most_drawn)


def _repeated(
    values: NDArray[np.intp], times: NDArray[np.integer | np.bool_], length: int
) -> NDArray[np.intp]:
    """Row by row, each value so many times, and then EMPTY up to the length."""
    rows = np.full((len(values), length), EMPTY)
    rows[np.arange(length) < times.sum(axis=1, keepdims=True)] = np.repeat(
        values, times.ravel().astype(np.intp)
    )
    return rows


def _arrange(plan: Plan, entries: NDArray[np.intp], chance: Chance) -> NDArray[np.intp]:
    """The items in order: (participants, blocks, length)."""
    spec, items = plan.spec, np.tile(plan.pool[entries], plan.spec.repeats)
    times = np.tile(np.where(entries == EMPTY, 0, plan.copies[entries] // spec.repeats), spec.repeats)
    if spec.order == "blocked":
        strata, count = np.tile(plan.strata[entries], spec.repeats), plan.strata.max() + 1
        each = np.stack([_repeated(items, times * (strata == s), plan.length) for s in range(count)], axis=1)
        order = chance("categories", count).argsort(axis=1).repeat(spec.blocks, axis=1)
        blocks = np.take_along_axis(each, order[..., None], axis=1)
    else:
        blocks = _repeated(items, times, plan.length)[:, None].repeat(plan.blocks, axis=1)
    if spec.order == "listed":
        return blocks
    priority = chance("order", plan.blocks, plan.length)
    if plan.ragged:
        priority[blocks == EMPTY] = np.inf
    return np.take_along_axis(blocks, priority.argsort(axis=2), axis=2)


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

    def applied(self, shown: NDArray[np.int32]) -> NDArray[np.int32]:
        """`shown`: (slots, attributes)."""
        changed = np.empty_like(shown)
        for attribute, (column, values) in enumerate(zip(self.columns, self.values, strict=True)):
            changed[:, column] = np.append(values, MISSING)[shown[:, attribute]]
        return changed
