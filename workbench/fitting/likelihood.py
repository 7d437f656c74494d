"""The likelihood of one person's responses, for a model that is shown that person's trials."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING, Instances
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.people import NONE, Person
from workbench.errors import InputError
from workbench.fitting.objectives import FLOOR
from workbench.models.limits import declined
from workbench.models.plugins import checked
from workbench.models.protocol import Model, Participant, Task, Trials
from workbench.simulate.respond import respond

REPLAYS = 8  # of a model that has chance of its own, such as ties


class _Stretch(NamedTuple):
    """Trials in a row that are all of one kind."""

    span: slice
    trials: Trials
    allowed: NDArray[np.bool_]
    columns: NDArray[np.intp]


def obstacle(design: Design, person: Person, model: Model) -> str | None:
    """Why the model can't be shown this person's trials."""
    group = _group(design, person)
    plans, reasons = group.timeline.plans, declined(model, group)
    try:
        model.check(Task.of(group.stimuli), len(person.items))
    except InputError as error:
        return str(error)
    for phase, category in dict.fromkeys(zip(person.phases, person.categories, strict=True)):
        if phase != NONE and plans[phase].name in reasons:
            return reasons[plans[phase].name]
        if phase != NONE and category == NONE and model.needs_labels and not plans[phase].spec.test:
            return (
                f"the model can't learn without a label, and a trial of '{plans[phase].name}' has no category"
            )
    return None


def _group(design: Design, person: Person) -> Group:
    return next(group for group in design.groups if group.name == person.condition)


class Likelihood:
    def __init__(self, design: Design, person: Person) -> None:
        self._design, self._person = design, person
        self._group = _group(design, person)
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
        options = np.concatenate(
            [np.full(s.span.stop - s.span.start, s.allowed.sum()) for s in self._stretches]
        )
        return -float(np.log(options[self._answered]).sum())

    def log(self, model: Model) -> float:
        return float(np.log(np.maximum(self.probabilities(model), FLOOR)).sum())

    def probabilities(self, model: Model) -> NDArray[np.float64]:
        """Of each response that the person gave: its mean over the replays."""
        shown = [self._perceived(model, stretch.trials) for stretch in self._stretches]
        seeds = self._seeds[:1] if model.deterministic else self._seeds
        replays = [
            self._replay(model, participant, shown) for participant in model.participants(self.task, seeds)
        ]
        return np.asarray(np.mean(replays, axis=0))

    def _perceived(self, model: Model, trials: Trials) -> Trials:
        if not self.task.numbers:
            return trials
        queries, lessons = (
            shown._replace(numeric=model.perceive(self.task, shown.numeric)) if len(shown.numeric) else shown
            for shown in (trials.queries, trials.lessons)
        )
        return trials._replace(queries=queries, lessons=lessons)

    def _replay(self, model: Model, participant: Participant, shown: list[Trials]) -> NDArray[np.float64]:
        if foresee := getattr(participant, "foresee", None):
            foresee(Instances(*map(np.concatenate, zip(*(trials.lessons for trials in shown), strict=True))))
        count, rule = len(self._person.items), (float(model.gamma), float(model.lapse))
        p, unused = np.empty((count, len(self._design.columns.answers))), np.empty(count, np.int32)
        for (span, _, allowed, columns), trials in zip(self._stretches, shown, strict=True):
            raw, _ = checked(model, trials, participant.run(trials))
            respond(raw, allowed, columns, True, *rule, np.zeros(len(raw)), p[span], unused[span])
        return np.asarray(p[self._answered, self._responses])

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
