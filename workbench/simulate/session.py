"""Taking participants through their schedule."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from threading import Event

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams
from workbench.cobweb.statistics import Instances
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.measures import JUDGED, judges
from workbench.design.plans import Plan
from workbench.design.prompts import Prompt
from workbench.design.schema import Criterion
from workbench.design.trials import EMPTY, Counterbalancing, Sequences
from workbench.models import differences
from workbench.models.limits import declined
from workbench.models.protocol import Foreseeing, Model, Task
from workbench.simulate.respond import respond
from workbench.simulate.responses import ANSWERED, CREDITED, Responses
from workbench.simulate.subject import Subject, stretches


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
        self._parameters = differences.drawn(design, group.name, label, model, participants)
        columns, timeline, shape = design.columns, group.timeline, drawn.item.shape
        self._columns = {prompt: columns.answer_numbers(prompt.answers) for prompt in timeline.prompts}
        answer = np.empty(shape, np.int32)
        for plan, slots in zip(timeline.plans, timeline.slots, strict=True):
            numbers = np.full((len(plan.prompts), len(plan.answers) + 1), -1, np.int32)
            for row, prompt in zip(numbers, plan.prompts, strict=True):
                row[: len(prompt.answers)] = self._columns[prompt][:-1]
            answer[:, slots] = numbers[
                drawn.prompt[:, slots] if len(numbers) > 1 else 0, drawn.answer[:, slots]
            ]
        names = dict.fromkeys(key.rpartition(".")[2] for key in design.spec.individual_differences)
        self.taken = np.zeros(shape, np.bool_)  # the slots that were presented
        self.responses = Responses(
            columns,
            group,
            label,
            participants,
            state=np.zeros(shape, np.int8),
            item=drawn.item.astype(np.int32),
            prompt=drawn.prompt,
            category=columns.answer_numbers(group.stimuli.categories).astype(np.int32).take(drawn.category),
            answer=answer,
            response=np.full(shape, -1, np.int32),
            feedback=drawn.feedback,
            p=np.full((*shape, len(columns.answers)), np.nan),
            familiarity=np.full(shape, np.nan),
            met_criterion=np.ones(shape[0], np.int8),
            declined=declined(model, group),
            judged={name: np.full(shape, np.nan) for name in JUDGED if name in design.measures},
            features={name: drawn.feature(name, levels) for name, levels in columns.varying.items()},
            parameters={name: self._parameters.get(name, np.full(shape[0], np.nan)) for name in names},
            distractors=drawn.distractors,
        )

    def run(self, stop: Event | None = None) -> Responses:
        responses, timeline = self.responses, self.group.timeline
        for row, subject in enumerate(self.subjects()):
            self.attend(row, subject, stop)
        for plan, slots in zip(timeline.plans, timeline.slots, strict=True):
            if not plan.spec.observe:
                responses.state[:, slots] = self.taken[:, slots] * ANSWERED
            if plan.spec.until and plan.spec.until.then == "correct" and plan.name not in responses.declined:
                for number, prompt in enumerate(plan.prompts):
                    self._credit(slots.ravel(), number, self._columns[prompt][:-1])
        return responses

    def subjects(self) -> Iterator[Subject]:
        """The participants before their first trial."""
        design, group, model = self.design, self.group, self.model
        numbers = seeds(design, group, self.responses.participants)
        alike = model.participants(self.task, numbers)
        for row, number in enumerate(self.responses.participants):
            own = differences.individual(model, self._parameters, row)
            participant = next(alike if own is model else own.participants(self.task, numbers[row : row + 1]))
            balanced = design.spec.counterbalance and not model.impartial
            balance = Counterbalancing.draw(group, design.spec.seed, number) if balanced else None
            yield Subject(participant, own, self.task, self.sequences.own(row), balance)

    def lessons(
        self, row: int, subject: Subject, taken: NDArray[np.bool_]
    ) -> tuple[NDArray[np.intp], Instances]:
        """Those of the `taken` slots that a participant learns from, and what they show."""
        timeline = self.group.timeline
        learns = np.array([not plan.spec.test for plan in timeline.plans])
        slots = np.flatnonzero(taken & learns[timeline.columns["phase"]])
        numbers, phases = np.empty((len(slots), self.task.numbers)), timeline.columns["phase"][slots]
        for phase, plan in enumerate(timeline.plans if self.task.numbers else ()):
            items = self.sequences.item[row, slots[phases == phase]]
            numbers[phases == phase] = subject.numbers(items, plan.spec.hide)
        return slots, Instances(self.sequences.lessons[row, slots], numbers)

    def attend(self, row: int, subject: Subject, stop: Event | None = None) -> None:
        """Take one participant through the schedule."""
        timeline, responses = self.group.timeline, self.responses
        if isinstance(subject.participant, Foreseeing):
            coming = self.lessons(row, subject, responses.item[row] != EMPTY)[1]
            subject.participant.foresee(subject.perceived(*coming))
        streaks = {phase: 0 for phase, plan in enumerate(timeline.plans) if plan.spec.until}
        finished: dict[int, int] = {}  # for a phase and its probe, the block in which the criterion was met
        for phase, block, start, end, ends_block in timeline.steps:
            plan, spec = timeline.plans[phase], timeline.plans[phase].spec
            if block > finished.get(phase, block) or (responses.declined and plan.name in responses.declined):
                continue
            if stop and stop.is_set():
                raise CancelledError
            if plan.ragged:
                end = start + int(np.count_nonzero(responses.item[row, start:end] != EMPTY))
            if len(plan.prompts) == 1:
                self._take(row, subject, plan, plan.prompts[0], slice(start, end))
            else:
                for prompt, span in stretches(responses.prompt[row, start:end].tolist(), start):
                    self._take(row, subject, plan, plan.prompts[prompt], span)
            if spec.until and ends_block:
                whole = timeline.slots[phase][block]
                whole = whole[self.taken[row, whole]]
                passed = _passes(spec.until, responses.response[row, whole], responses.answer[row, whole])
                streaks[phase] = streaks[phase] + 1 if passed else 0
                if streaks[phase] == (spec.until.perfect_blocks or 1):
                    finished |= dict.fromkeys(range(phase, phase + 1 + bool(spec.probe)), block)
        if streaks.keys() - finished.keys():
            responses.met_criterion[row] = 0

    def _take(self, row: int, subject: Subject, plan: Plan, prompt: Prompt, span: slice) -> None:
        drawn, responses, at = self.sequences, self.responses, (row, span)
        raw, familiarity = subject.take(
            plan.spec, prompt, drawn.item[at], drawn.queries[at], drawn.lessons[at]
        )
        self.taken[at] = True
        if plan.spec.observe:
            return
        responses.familiarity[at] = familiarity
        respond(
            raw,
            prompt.allowed,
            self._columns[prompt],
            self.design.spec.response == "sample",
            float(subject.model.gamma),
            float(subject.model.lapse),
            drawn.luck[at],
            responses.p[at],
            responses.response[at],
        )
        for name, values in responses.judged.items():
            if judges(plan):
                values[at] = getattr(subject, name)(plan.spec, prompt, drawn.item[at], drawn.lessons[at])

    def _credit(self, slots: NDArray[np.intp], prompt: int, columns: NDArray[np.intp]) -> None:
        """Count the trials that finishers skipped as answered rightly and with certainty."""
        responses = self.responses
        skipped = (
            ~self.taken[:, slots] & (responses.item[:, slots] != EMPTY) & (responses.answer[:, slots] >= 0)
        )
        rows, places = np.nonzero(skipped & (responses.prompt[:, slots] == prompt))
        at = rows, slots[places]
        responses.state[at], responses.response[at] = CREDITED, responses.answer[at]
        responses.p[rows[:, None], at[1][:, None], columns] = responses.answer[at][:, None] == columns


def _passes(criterion: Criterion, responses: NDArray[np.int32], answers: NDArray[np.int32]) -> bool:
    right, scored = np.count_nonzero(responses == answers), np.count_nonzero(answers >= 0)
    return bool(scored and right / scored >= (1 if criterion.accuracy is None else criterion.accuracy))
