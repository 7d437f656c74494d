"""A schedule as a timeline of slots, which is the same for every participant of a condition.

Blocks are as long as the longest that a participant could draw. A shorter one leaves its last slots empty.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING
from workbench.design.schema import MOST_TRIALS, Phase
from workbench.design.stimuli import Stimuli
from workbench.errors import unknown
from workbench.validation import Mistake, under

MOST_IN_STEP = 20_000  # trials times attributes in one call to a model; Ctrl-C waits for the call to end


@dataclass(frozen=True)
class Plan:
    """A phase, applied to a stimulus set."""

    spec: Phase
    pool: NDArray[np.intp]  # the rows of the items that it can show
    copies: NDArray[np.int64]  # of each of them in a block
    strata: NDArray[np.intp]  # the number of each one's category among the pool's, if that matters; else 0
    blocks: int
    length: int  # slots in a block
    ragged: bool  # whether slots can be empty
    attribute: int  # the one that is asked for
    answers: list[str]  # its values
    host: Plan | None  # the phase after whose blocks this one is a probe

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def most_drawn(self) -> int:
        """Of the pool's items, for one participant."""
        per_category = (self.spec.per_category or 0) * (int(self.strata.max()) + 1)
        return self.spec.sample or per_category or len(self.pool)


class Step(NamedTuple):
    """The slots that a model is given at once."""

    phase: int
    block: int  # the first, from 0
    start: int
    stop: int
    ends_block: bool


@dataclass(frozen=True)
class Timeline:
    plans: list[Plan]
    slots: list[NDArray[np.intp]]  # of each phase: (blocks, length)
    steps: list[Step]

    @classmethod
    def of(cls, schedule: list[Phase], stimuli: Stimuli) -> Self:
        plans: list[Plan] = []
        slots: list[NDArray[np.intp]] = []
        steps: list[Step] = []
        start = 0
        for place, spec in enumerate(schedule):
            with under(place):
                first = len(plans)
                plans.append(_plan(spec, stimuli, plans, None))
                if spec.probe:
                    with under("probe"):
                        plans.append(_plan(spec.probe, stimuli, plans, plans[-1]))
                period, blocks = sum(plan.length for plan in plans[first:]), plans[first].blocks
                if start + blocks * period > MOST_TRIALS:
                    raise Mistake(
                        f"more than {MOST_TRIALS:,} trials for a participant, which is the limit", "blocks"
                    )
            starts = start + period * np.arange(blocks)[:, None]
            for plan in plans[first:]:
                slots.append(starts + (plan.host.length if plan.host else 0) + np.arange(plan.length))
            steps += _steps(plans, slots, first, max(1, MOST_IN_STEP // stimuli.width))
            start += blocks * period
        return cls(plans, slots, steps)

    def __len__(self) -> int:
        return self.steps[-1].stop

    @property
    def lessons(self) -> int:
        """The most trials that a participant learns from."""
        return sum(
            slots.size for plan, slots in zip(self.plans, self.slots, strict=True) if not plan.spec.test
        )

    @cached_property
    def columns(self) -> dict[str, NDArray[np.intp]]:
        """Each slot's phase, block, segment and trial, from 0. `trial` is right only where none is empty."""
        columns = {name: np.full(len(self), -1) for name in ("phase", "block", "segment", "trial")}
        for phase, (plan, slots) in enumerate(zip(self.plans, self.slots, strict=True)):
            columns["phase"][slots], columns["block"][slots] = phase, np.arange(plan.blocks)[:, None]
            columns["trial"][slots] = np.arange(slots.size).reshape(slots.shape)
            if segment := (plan.host or plan).spec.segment:
                columns["segment"][slots] = columns["block"][slots] // segment
        return columns


def _steps(plans: list[Plan], slots: list[NDArray[np.intp]], first: int, most: int) -> list[Step]:
    plan = plans[first]
    if plan.spec.until or plan.spec.probe or plan.ragged:
        phases = range(first, len(plans))
        spans = [(phase, block, slots[phase][block]) for block in range(plan.blocks) for phase in phases]
    else:
        spans = [(first, 0, slots[first].ravel())]
    return [
        Step(phase, block, start, min(start + most, stop), start + most >= stop)
        for phase, block, span in spans
        for stop in [int(span[-1]) + 1]
        for start in range(span[0], stop, most)
    ]


def _plan(spec: Phase, stimuli: Stimuli, earlier: list[Plan], host: Plan | None) -> Plan:
    if spec.name in (plan.name for plan in earlier):
        raise Mistake(f"there is already a phase named '{spec.name}'", spec.kind)
    excluded = _excluded(spec, earlier)
    pool = _pool(spec, stimuli, excluded)
    copies = spec.repeats * (np.ones(len(pool), np.int64) if spec.test else stimuli.frequency[pool])
    strata = _strata(spec, stimuli, pool)
    drawn = [plan for plan in excluded if plan.spec.sample or plan.spec.per_category or plan.spec.exclude]
    _check_enough(spec, stimuli, pool, strata, drawn)
    # The longest block: the items with most copies, of one category if the order is blocked.
    most = spec.per_category or spec.sample or len(pool)
    tops = [int(np.sort(copies[strata == s])[-most:].sum()) for s in range(strata.max() + 1)]
    blocked = spec.order == "blocked"
    length = max(tops) if blocked else sum(tops) if spec.per_category else int(np.sort(copies)[-most:].sum())
    uneven = bool((spec.sample or spec.per_category) and copies.min() < copies.max())
    ragged = (
        uneven or bool(drawn and most == len(pool)) or (blocked and (min(tops) < length or bool(spec.sample)))
    )
    blocks = host.blocks if host else spec.blocks * (len(tops) if blocked else 1)
    return Plan(spec, pool, copies, strata, blocks, length, ragged, *_question(spec, stimuli), host)


def _excluded(spec: Phase, earlier: list[Plan]) -> list[Plan]:
    plans = {plan.name: plan for plan in earlier}
    for place, name in enumerate(spec.exclude):
        if name not in plans:
            raise Mistake(unknown("earlier phase", name, plans), "exclude", place)
    return [plans[name] for name in spec.exclude]


def _pool(spec: Phase, stimuli: Stimuli, excluded: list[Plan]) -> NDArray[np.intp]:
    with under("items"):
        pool = np.arange(len(stimuli.ids)) if spec.items is None else stimuli.select(spec.items)
    if spec.train and spec.items is None:
        pool = pool[stimuli.chances.any(axis=1)]
    if not spec.test:
        pool = pool[stimuli.frequency[pool] > 0]
    if not len(pool):
        raise Mistake(
            "no item to learn from: none has a frequency above 0" + " and a category" * bool(spec.train)
        )
    if (spec.sample or spec.per_category) and len(np.unique(pool)) < len(pool):
        raise Mistake("items to draw from can't be listed twice", "items")
    for plan in excluded:
        if not (plan.spec.sample or plan.spec.per_category or plan.spec.exclude):
            pool = pool[~np.isin(pool, plan.pool)]
    if not len(pool):
        raise Mistake("exclude leaves no items", "exclude")
    return pool


def _strata(spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp]) -> NDArray[np.intp]:
    if not spec.per_category and spec.order != "blocked":
        return np.zeros(len(pool), np.intp)
    categories = stimuli.codes[pool, -1]
    for row in pool[categories == MISSING]:
        key = "per_category" if spec.per_category else "order"
        raise Mistake(
            f"{key} needs one certain category for each item, and '{stimuli.ids[row]}' has none", key
        )
    return np.unique(categories, return_inverse=True)[1]


def _check_enough(
    spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp], strata: NDArray[np.intp], drawn: list[Plan]
) -> None:
    """Every participant must have enough items left, whatever the excluded phases drew."""
    groups = [pool[strata == s] for s in range(strata.max() + 1)] if spec.per_category else [pool]
    for group in groups:
        left = len(np.unique(group))
        for plan in drawn:
            shared = np.bincount(plan.strata[np.isin(plan.pool, group)])
            left -= min(plan.most_drawn, np.minimum(shared, plan.spec.per_category or shared).sum())
        if left < (needed := spec.per_category or spec.sample or 1):
            key = "per_category" if spec.per_category else "sample" if spec.sample else "exclude"
            of = (
                f" of category {stimuli.categories[stimuli.codes[group[0], -1]]}" if spec.per_category else ""
            )
            sure = "are sure to be left after exclude" if drawn else "are available"
            raise Mistake(f"{needed:,} item(s){of} are needed, but only {max(left, 0):,} {sure}", key)


def _question(spec: Phase, stimuli: Stimuli) -> tuple[int, list[str]]:
    features = [name for name in stimuli.attributes if name != "category"]
    askable = [name for name in features if name not in stimuli.distractors]
    features += stimuli.numeric
    if spec.ask in stimuli.numeric:
        raise Mistake(f"{spec.ask} is numeric, and only a nominal feature can be asked for", "ask")
    if spec.ask and spec.ask not in askable:
        raise Mistake(unknown("feature", spec.ask, askable), "ask")
    for place, name in enumerate(spec.hide):
        if name == spec.ask:
            raise Mistake(f"{name} is asked for, so it is hidden until the response already", "hide", place)
        if name not in features + ["category"] * bool(spec.ask):
            raise Mistake(unknown("feature", name, features), "hide", place)
    answers = stimuli.attributes[spec.ask or "category"]
    for place, choice in enumerate(spec.choices):
        if choice not in answers:
            raise Mistake(unknown(spec.ask or "category", choice, answers), "choices", place)
    for answer in {"correct", "error"} & set(answers) if not spec.observe else ():
        raise Mistake(f"an answer can't be named '{answer}', because p_{answer} is a measure")
    return stimuli.position(spec.ask or "category"), answers
