"""The likelihood of one person's responses, for a model that is shown that person's trials."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING, Instances
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.people import NONE, Person
from workbench.design.prompts import prompts
from workbench.design.schema import Phase
from workbench.design.stimuli import SECOND, Stimuli
from workbench.errors import InputError
from workbench.fitting.objectives import FLOOR
from workbench.models.limits import declined
from workbench.models.plugins import checked
from workbench.models.protocol import Model, Participant, Task, Trials
from workbench.simulate.respond import respond
from workbench.simulate.subject import preference, stretches

REPLAYS = 8  # of a model that has chance of its own, such as ties


class _Stretch(NamedTuple):
    """Trials in a row that are all of one kind."""

    span: slice
    trials: list[Trials]  # two, for the options of pairs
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
        shown = [[self._perceived(model, trials) for trials in stretch.trials] for stretch in self._stretches]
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

    def _replay(
        self, model: Model, participant: Participant, shown: list[list[Trials]]
    ) -> NDArray[np.float64]:
        if foresee := getattr(participant, "foresee", None):
            foresee(
                Instances(*map(np.concatenate, zip(*(trials[0].lessons for trials in shown), strict=True)))
            )
        count, rule = len(self._person.items), (float(model.gamma), float(model.lapse))
        p, unused = np.empty((count, len(self._design.columns.answers))), np.empty(count, np.int32)
        for (span, _, allowed, columns), trials in zip(self._stretches, shown, strict=True):
            answers = [checked(model, option, participant.run(option)) for option in trials]
            raw, _ = preference(model, *answers) if len(answers) > 1 else answers[0]
            respond(raw, allowed, columns, True, *rule, np.zeros(len(raw)), p[span], unused[span])
        return np.asarray(p[self._answered, self._responses])

    def _divide(self) -> Iterator[_Stretch]:
        person, plans = self._person, self._group.timeline.plans
        stimuli, items = _own(self._group.stimuli, person), np.array(person.items)
        labels = np.array([MISSING if category == NONE else category for category in person.categories])
        kinds = [
            (phase, prompt, category != NONE if phase == NONE else not plans[phase].spec.test)
            for phase, category, prompt in zip(
                person.phases, person.categories, person.prompts or [0] * len(items), strict=True
            )
        ]
        for (phase, number, learns), span in stretches(kinds):
            spec = Phase(train="any") if phase == NONE else plans[phase].spec
            prompt = prompts(spec, stimuli, items[span])[0] if phase == NONE else plans[phase].prompts[number]
            rows = stimuli.options[items[span]].T if prompt.kind == "pair" else [items[span]]
            shown = [self._shown(stimuli, own, span, spec.hide, side) for side, own in enumerate(rows)]
            for codes, _ in shown:
                codes[:, -1] = MISSING if spec.sort or "category" in spec.hide else labels[span]
            lessons, nothing = shown[0], shown[0].part(slice(0))
            if prompt.kind == "attribute":
                withheld = np.isin(range(span.start, span.stop), person.withheld)
                lessons.nominal[withheld, prompt.attribute] = MISSING
                shown = [lessons._replace(nominal=lessons.nominal.copy())]
                shown[0].nominal[:, prompt.attribute] = MISSING
            asked = prompt.attribute, self.task.sizes[prompt.attribute]
            yield _Stretch(
                span,
                [
                    Trials(
                        nothing if spec.observe or spec.sort else queries,
                        lessons if learns else nothing,
                        *asked,
                    )
                    for queries in shown
                ],
                prompt.allowed,
                self._design.columns.answer_numbers(prompt.answers),
            )

    def _shown(
        self, stimuli: Stimuli, rows: NDArray[np.intp], span: slice, hide: list[str], side: int
    ) -> Instances:
        codes = stimuli.codes[rows]
        for name in stimuli.distractors:
            if given := self._person.distractors.get(SECOND * side + name):
                codes[:, stimuli.position(name)] = given[span]
            else:  # the table does not say which values were shown
                luck = uniform(streams([side], self._design.spec.seed, "replay", name), span.stop)[0, span]
                codes[:, stimuli.position(name)] = luck * len(stimuli.attributes[name])
        codes[:, [stimuli.position(name) for name in hide if name in stimuli.attributes]] = MISSING
        return Instances(codes, stimuli.numbers_of(rows, hide))


def _own(stimuli: Stimuli, person: Person) -> Stimuli:
    """With the items that were generated for this person."""
    if not person.generated:
        return stimuli
    own = replace(stimuli, codes=stimuli.codes.copy(), numbers=stimuli.numbers.copy())
    for name, values in person.generated.items():
        own.column(name)[list(values)] = list(values.values())
    return own
