"""The likelihood of one person's responses, for a model that is shown that person's trials."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING, Instances
from workbench.design.design import Design
from workbench.design.people import NONE, Person
from workbench.fitting.objectives import FLOOR
from workbench.models.protocol import Model, Participant, Task, Trials
from workbench.simulate.respond import respond

REPLAYS = 8  # of a model that has chance of its own, such as ties


class _Stretch(NamedTuple):
    """Trials in a row that are all of one kind."""

    span: slice
    trials: Trials
    allowed: NDArray[np.bool_]
    columns: NDArray[np.intp]


class Likelihood:
    def __init__(self, design: Design, person: Person) -> None:
        self._design, self._person = design, person
        self._group = next(group for group in design.groups if group.name == person.condition)
        self.task = Task.of(self._group.stimuli)
        self._seeds = streams(range(REPLAYS), design.spec.seed, "replay").tolist()
        self._stretches = list(self._divide())
        self._answered = np.flatnonzero(np.array(person.responses) != NONE)
        self._responses = np.array(person.responses)[self._answered]

    @property
    def responses(self) -> int:
        return len(self._responses)

    @property
    def guessing(self) -> float:
        """The log likelihood for someone who picks evenly among the allowed answers."""
        options = np.concatenate([np.full(s.span.stop - s.span.start, s.allowed.sum()) for s in self._stretches])
        return -float(np.log(options[self._answered]).sum())

    def log(self, model: Model) -> float:
        """Each response's probability is its mean over the replays. If the first two agree, they stand for all."""
        replays: list[NDArray[np.float64]] = []
        for participant in model.participants(self.task, self._seeds):
            replays.append(self._replay(model, participant))
            if len(replays) == 2 and np.array_equal(*replays):
                break
        return float(np.log(np.maximum(np.mean(replays, axis=0), FLOOR)).sum())

    def _replay(self, model: Model, participant: Participant) -> NDArray[np.float64]:
        count = len(self._person.items)
        p, unused = np.empty((count, len(self._design.columns.answers))), np.empty(count, np.int32)
        for span, trials, allowed, columns in self._stretches:
            if self.task.numbers:
                queries, lessons = (
                    Instances(shown.nominal, model.perceive(self.task, shown.numeric)) if len(shown.numeric) else shown
                    for shown in trials[:2]
                )
                trials = trials._replace(queries=queries, lessons=lessons)
            raw, _ = participant.run(trials)
            respond(raw, allowed, columns, True, np.zeros(len(raw)), p[span], unused[span])
        return p[self._answered, self._responses]

    def _divide(self) -> Iterator[_Stretch]:
        person, stimuli, plans = self._person, self._group.stimuli, self._group.timeline.plans
        shown = stimuli.codes[person.items]
        shown[:, -1] = [MISSING if category == NONE else category for category in person.categories]
        for name in stimuli.distractors:  # the table does not say which values were shown
            luck = uniform(streams([0], self._design.spec.seed, "replay", name), len(shown))[0]
            shown[:, stimuli.position(name)] = luck * len(stimuli.attributes[name])
        kinds = [
            (phase, category != NONE if phase == NONE else not plans[phase].spec.test)
            for phase, category in zip(person.phases, person.categories, strict=True)
        ]
        start = 0
        for (phase, learns), alike in itertools.groupby(kinds):
            span = slice(start, start := start + len(list(alike)))
            spec = None if phase == NONE else plans[phase].spec
            asked, hide = (spec and spec.ask) or "category", spec.hide if spec else []
            answers, attribute = stimuli.attributes[asked], stimuli.position(asked)
            lessons, numbers = shown[span], stimuli.numbers_of(np.array(person.items[span]), hide)
            lessons[:, [stimuli.position(name) for name in hide if name in stimuli.attributes]] = MISSING
            queries = lessons.copy()
            queries[:, attribute] = MISSING
            nothing = Instances(lessons[:0], numbers[:0])
            trials = Trials(
                nothing if spec and spec.observe else Instances(queries, numbers),
                Instances(lessons, numbers) if learns else nothing,
                attribute,
                len(answers),
            )
            allowed = np.isin(answers, (spec and spec.choices) or answers)
            yield _Stretch(span, trials, allowed, self._design.columns.answer_numbers(answers))
