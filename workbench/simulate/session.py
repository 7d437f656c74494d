"""Taking participants through their schedule."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from threading import Event

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams
from workbench.cobweb.statistics import Instances
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.schema import Criterion
from workbench.design.trials import EMPTY, Counterbalancing, Sequences
from workbench.models.limits import declined
from workbench.models.plugins import checked
from workbench.models.protocol import Foreseeing, Model, Participant, Task, Trials
from workbench.simulate.respond import respond
from workbench.simulate.responses import ANSWERED, CREDITED, Responses


def seeds(design: Design, group: Group, participants: range) -> Sequence[int]:
    """For the model's own chance, such as ties. They are the same for every model."""
    numbers: list[int] = streams(participants, design.spec.seed, group.name, "model").tolist()
    return numbers


class Session:
    """A few participants of one condition, simulated by one model."""

    def __init__(self, design: Design, group: Group, label: str, model: Model, participants: range) -> None:
        self.design, self.group, self.model = design, group, model
        self.task = Task.of(group.stimuli)
        self.sequences = drawn = Sequences.draw(group, design.spec.seed, participants)
        columns, timeline, shape = design.columns, group.timeline, drawn.item.shape
        self._columns = [columns.answer_numbers(plan.answers) for plan in timeline.plans]
        self._allowed = [np.isin(plan.answers, plan.spec.choices or plan.answers) for plan in timeline.plans]
        category = columns.answer_numbers(group.stimuli.categories).astype(np.int32).take(drawn.category)
        answer = category.copy()
        for plan, slots, numbers in zip(timeline.plans, timeline.slots, self._columns, strict=True):
            if plan.spec.ask:
                answer[:, slots] = numbers[drawn.answer[:, slots]]
        self.taken = np.zeros(shape, np.bool_)  # the slots that were presented
        self.responses = Responses(
            columns,
            group,
            label,
            participants,
            state=np.zeros(shape, np.int8),
            item=drawn.item.astype(np.int32),
            category=category,
            answer=answer,
            response=np.full(shape, -1, np.int32),
            p=np.full((*shape, len(columns.answers)), np.nan),
            familiarity=np.full(shape, np.nan),
            declined=declined(model, group),
            met_criterion=np.ones(shape[0], np.int8),
        )

    def run(self, stop: Event | None = None) -> Responses:
        responses, timeline = self.responses, self.group.timeline
        numbers = seeds(self.design, self.group, responses.participants)
        for row, participant in enumerate(self.model.participants(self.task, numbers)):
            self._attend(row, participant, stop)
        for plan, slots, columns in zip(timeline.plans, timeline.slots, self._columns, strict=True):
            if not plan.spec.observe:
                responses.state[:, slots] = self.taken[:, slots] * ANSWERED
            if plan.spec.until and plan.spec.until.then == "correct" and plan.name not in responses.declined:
                self._credit(slots.ravel(), columns[:-1])
        return responses

    def numbers(self, row: int, slots: slice | NDArray[np.intp], hide: Sequence[str]) -> NDArray[np.float64]:
        """The numeric features or the pixels in a participant's slots, as the model perceives them."""
        items = self.sequences.item[row, slots]
        if not self.task.numbers:
            return np.empty((len(items), 0))
        return self.model.perceive(self.task, self.group.stimuli.numbers_of(items, hide))

    def lessons(self, row: int, taken: NDArray[np.bool_]) -> tuple[NDArray[np.intp], Instances]:
        """Those of the `taken` slots that a participant learns from, and what they show."""
        timeline = self.group.timeline
        learns = np.array([not plan.spec.test for plan in timeline.plans])
        slots = np.flatnonzero(taken & learns[timeline.columns["phase"]])
        numbers, phases = np.empty((len(slots), self.task.numbers)), timeline.columns["phase"][slots]
        for phase, plan in enumerate(timeline.plans if self.task.numbers else ()):
            numbers[phases == phase] = self.numbers(row, slots[phases == phase], plan.spec.hide)
        return slots, Instances(self.sequences.lessons[row, slots], numbers)

    def _attend(self, row: int, participant: Participant, stop: Event | None) -> None:
        design, timeline, responses = self.design, self.group.timeline, self.responses
        queries, lessons, luck = (
            self.sequences.queries[row],
            self.sequences.lessons[row],
            self.sequences.luck[row],
        )
        balance = None
        if design.spec.counterbalance and not self.model.impartial:
            balance = Counterbalancing.draw(self.group, design.spec.seed, responses.participants[row])
            queries, lessons = balance.applied(queries), balance.applied(lessons)
        if isinstance(participant, Foreseeing):
            coming = self.lessons(row, responses.item[row] != EMPTY)[1]
            participant.foresee(
                coming._replace(nominal=balance.applied(coming.nominal)) if balance else coming
            )
        streaks = {phase: 0 for phase, plan in enumerate(timeline.plans) if plan.spec.until}
        finished: dict[int, int] = {}  # for a phase and its probe, the block in which the criterion was met
        for phase, block, start, end, ends_block in timeline.steps:
            plan = timeline.plans[phase]
            if block > finished.get(phase, block) or plan.name in responses.declined:
                continue
            if stop and stop.is_set():
                raise CancelledError
            if plan.ragged:
                end = start + int(np.count_nonzero(responses.item[row, start:end] != EMPTY))
            spec, span = plan.spec, slice(start, end)
            numbers = self.numbers(row, span, spec.hide)
            trials = Trials(
                Instances(queries[:0], numbers[:0]) if spec.observe else Instances(queries[span], numbers),
                Instances(lessons[:0], numbers[:0]) if spec.test else Instances(lessons[span], numbers),
                int(balance.columns[plan.attribute]) if balance else plan.attribute,
                len(plan.answers),
            )
            raw, familiarity = checked(self.model, trials, participant.run(trials))
            self.taken[row, span] = True
            if spec.observe:
                continue
            responses.familiarity[row, span] = familiarity
            respond(
                raw.take(balance.values[plan.attribute], axis=1) if balance else raw,
                self._allowed[phase],
                self._columns[phase],
                design.spec.response == "sample",
                float(self.model.gamma),
                float(self.model.lapse),
                luck[span],
                responses.p[row, span],
                responses.response[row, span],
            )
            if spec.until and ends_block:
                whole = timeline.slots[phase][block]
                whole = whole[self.taken[row, whole]]
                passed = _passes(spec.until, responses.response[row, whole], responses.answer[row, whole])
                streaks[phase] = streaks[phase] + 1 if passed else 0
                if streaks[phase] == (spec.until.perfect_blocks or 1):
                    finished |= dict.fromkeys(range(phase, phase + 1 + bool(spec.probe)), block)
        if streaks.keys() - finished.keys():
            responses.met_criterion[row] = 0

    def _credit(self, slots: NDArray[np.intp], columns: NDArray[np.intp]) -> None:
        """Count the trials that finishers skipped as answered rightly and with certainty."""
        responses = self.responses
        skipped = (
            ~self.taken[:, slots] & (responses.item[:, slots] != EMPTY) & (responses.answer[:, slots] >= 0)
        )
        rows, places = np.nonzero(skipped)
        at = rows, slots[places]
        responses.state[at], responses.response[at] = CREDITED, responses.answer[at]
        responses.p[rows[:, None], at[1][:, None], columns] = responses.answer[at][:, None] == columns


def _passes(criterion: Criterion, responses: NDArray[np.int32], answers: NDArray[np.int32]) -> bool:
    right, scored = np.count_nonzero(responses == answers), np.count_nonzero(answers >= 0)
    return bool(scored and right / scored >= (1 if criterion.accuracy is None else criterion.accuracy))
