"""A schedule as a timeline of slots, which is the same for every participant of a condition.

Blocks are as long as the longest that a participant could draw. A shorter one leaves its last slots empty.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.design.plans import Plan
from workbench.design.prompts import Prompt
from workbench.design.schema import MOST_TRIALS, Phase
from workbench.design.stimuli import Stimuli
from workbench.validation import Mistake, under

MOST_IN_STEP = 20_000  # trials times attributes in one call to a model; Ctrl-C waits for the call to end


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
                plans.append(Plan.of(spec, stimuli, plans, None))
                if spec.probe:
                    with under("probe"):
                        plans.append(Plan.of(spec.probe, stimuli, plans, plans[-1]))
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
    def prompts(self) -> list[Prompt]:
        """Those of every phase in turn."""
        return [*plan.prompts for plan in self.plans]

    @cached_property
    def first_prompts(self) -> NDArray[np.int32]:
        """For each slot, where those of its phase start."""
        starts = np.cumsum([0, *(len(plan.prompts) for plan in self.plans)])
        return starts.astype(np.int32)[self.columns["phase"]]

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
    if plan.spec.sort:  # the groups are formed at the end, of all the items
        most = plan.length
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
