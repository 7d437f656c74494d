"""Putting any kind of trial to a model's participant, which only answers queries and learns lessons."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING, Instances
from workbench.design.prompts import Prompt
from workbench.design.schema import Phase
from workbench.design.stimuli import Stimuli
from workbench.design.trials import Counterbalancing
from workbench.models.plugins import checked
from workbench.models.protocol import Answers, Model, Participant, Task, Taxonomist, Trials

type Codes = NDArray[np.int32]  # (trials, attributes)
type Items = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Subject:
    """All that goes in and comes out is in the stimulus set's terms. Counterbalancing stays inside."""

    participant: Participant
    model: Model
    task: Task
    stimuli: Stimuli  # their own
    balance: Counterbalancing | None = None

    def perceived(self, codes: Codes, numbers: NDArray[np.float64]) -> Instances:
        return Instances(self.balance.applied(codes) if self.balance else codes, numbers)

    def numbers(self, items: Items, hide: Sequence[str]) -> NDArray[np.float64]:
        if not self.task.numbers:
            return np.empty((len(items), 0))
        return self.model.perceive(self.task, self.stimuli.numbers_of(items, hide))

    def take(self, spec: Phase, prompt: Prompt, items: Items, before: Codes, after: Codes) -> Answers:
        """Trials with one prompt. `before` and `after` are the queries and lessons of `Sequences`."""
        if prompt.kind == "pair":
            return self._choose(spec, prompt, items, before, after)
        numbers = self.numbers(items, spec.hide)
        nothing = Instances(before[:0], numbers[:0])
        queries = nothing if spec.observe or spec.sort else self.perceived(before, numbers)
        answers = self.run(
            queries, nothing if spec.test else self.perceived(after, numbers), prompt.attribute
        )
        return self._sort(items, spec.groups) if spec.sort else answers

    def run(self, queries: Instances, lessons: Instances, attribute: int) -> Answers:
        balance = self.balance
        place = int(balance.columns[attribute]) if balance else attribute
        trials = Trials(queries, lessons, place, self.task.sizes[attribute])
        answers = checked(self.model, trials, self.participant.run(trials))
        return answers._replace(p=answers.p.take(balance.values[attribute], axis=1)) if balance else answers

    def ask(self, codes: Codes, numbers: NDArray[np.float64], attribute: int) -> Answers:
        """Without learning."""
        queries = self.perceived(codes, numbers)
        return self.run(queries, queries.part(slice(0)), attribute)

    def typicality(self, spec: Phase, prompt: Prompt, items: Items, labelled: Codes) -> NDArray[np.float64]:
        """The familiarity of each item together with its label."""
        if not self.model.has_typicality:
            return np.full(len(items), np.nan)
        familiarity = self.ask(labelled, self.numbers(items, spec.hide), prompt.attribute).familiarity
        return np.where(labelled[:, -1] == MISSING, np.nan, familiarity)

    def category_utility(
        self, spec: Phase, prompt: Prompt, items: Items, labelled: Codes
    ) -> NDArray[np.float64]:
        """That of each item's category among the allowed ones, by what the model expects from a label alone."""
        if not self.model.infers_features or self.task.numbers:
            return np.full(len(items), np.nan)
        labels = np.flatnonzero(prompt.allowed)
        cues = np.full((len(labels), labelled.shape[1]), MISSING, np.int32)
        numbers = np.empty((len(labels), 0))
        shares = self.ask(cues[:1], numbers[:1], prompt.attribute).p[0, labels]
        shares = shares / shares.sum() if shares.any() else np.full(len(labels), 1 / len(labels))
        cues[:, -1], gain = labels, np.zeros(len(labels))
        for attribute, name in enumerate(list(self.task.attributes)[:-1]):
            if name not in (*spec.hide, *self.stimuli.distractors):
                p = self.ask(cues, numbers, attribute).p
                gain += (p**2).sum(axis=1) - ((shares @ p) ** 2).sum()
        utility = np.full(len(prompt.answers) + 1, np.nan)
        utility[labels] = shares * gain
        return utility[labelled[:, -1]]

    def _choose(self, spec: Phase, prompt: Prompt, items: Items, first: Codes, second: Codes) -> Answers:
        options = zip((first, second), self.stimuli.options[items].T, strict=True)
        judged = [self.ask(codes, self.numbers(rows, spec.hide), prompt.attribute) for codes, rows in options]
        return preference(self.model, *judged)

    def _sort(self, items: Items, groups: int) -> Answers:
        """Cut the tree. Groups are numbered by their first item in the stimulus set."""
        taxonomy = cast(Taxonomist, self.participant).taxonomy(())
        clusters = taxonomy.cut(min(groups, len(np.unique(taxonomy.leaves))))[-len(items) :].tolist()
        in_order = list(dict.fromkeys(clusters[place] for place in items.argsort(stable=True)))
        return Answers.of(np.eye(groups)[[in_order.index(cluster) for cluster in clusters]])


def preference(model: Model, *options: Answers) -> Answers:
    """Luce's rule over the options' familiarities, as likelihoods or as summed similarities."""
    strengths = np.column_stack([option.familiarity for option in options])
    if model.log_familiarity:
        strengths = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return Answers.of(strengths)


def stretches[T](kinds: Sequence[T], start: int = 0) -> Iterator[tuple[T, slice]]:
    """Each run of trials of one kind."""
    for kind, alike in itertools.groupby(kinds):
        yield kind, slice(start, start := start + len(list(alike)))
