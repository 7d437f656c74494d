"""One participant's knowledge at any moment, worked out again from the seed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.cobweb import steps
from workbench.cobweb.encoding import Table, Vocabulary
from workbench.cobweb.images import Images
from workbench.cobweb.parameters import CobwebParameters
from workbench.cobweb.statistics import Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.design import Design
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.errors import InputError, unknown
from workbench.models.cobweb import Learner
from workbench.models.convolutional import Viewer
from workbench.models.lineup import check
from workbench.models.protocol import Model, Task, Taxonomist, Trials
from workbench.simulate.session import Session, seeds
from workbench.validation import validated


class Replay:
    """The lessons that one participant had, as the stimulus set describes them (not counterbalanced)."""

    def __init__(
        self, design: Design, label: str, model: Model, participant: int, condition: str | None
    ) -> None:
        groups = {group.name: group for group in design.groups}
        if condition is not None and condition not in groups:
            raise InputError(unknown("condition", condition, groups))
        if not 1 <= participant <= MOST_PARTICIPANTS:
            raise InputError(f"participant must be from 1 to {MOST_PARTICIPANTS:,}, not {participant}")
        group, alone = groups[condition or design.groups[0].name], range(participant, participant + 1)
        self.label, self.model, self.task = label, model, Task.of(group.stimuli)
        self._seeds = seeds(design, group, alone)
        check(design, {label: model})
        if model.extra or not isinstance(next(model.participants(self.task, self._seeds)), Taxonomist):
            raise InputError(f"the model '{label}' does not learn a tree")
        session = Session(design, group, label, model, alone)
        session.run()
        learns = np.array([not plan.spec.test for plan in group.timeline.plans])
        slots = np.flatnonzero(session.taken[0] & learns[group.timeline.columns["phase"]])
        numbers, phases = np.empty((len(slots), self.task.numbers)), group.timeline.columns["phase"][slots]
        for phase, plan in enumerate(group.timeline.plans):
            numbers[phases == phase] = session.numbers(0, slots[phases == phase], plan.spec.hide)
        self.lessons = Instances(session.sequences.lessons[0, slots], numbers)
        self.items = [group.stimuli.ids[row] for row in session.sequences.item[0, slots]]

    def after(self, trials: int | None = None) -> Taxonomist:
        """The participant after so many learning trials, or after all."""
        if trials is not None and not 0 <= trials <= len(self.items):
            raise InputError(f"trial must be from 0 to {len(self.items):,}: this participant learned no more")
        participant = next(self.model.participants(self.task, self._seeds))
        assert isinstance(participant, Taxonomist)
        participant.run(Trials(self.lessons.part(slice(0)), self.lessons.part(slice(trials)), 0, 0))
        return participant

    def taxonomy(self, trials: int | None = None) -> Taxonomy:
        """With images as stimuli it has `pictures`. Convolutional Cobweb gives its classification tree."""
        taxonomy = self.after(trials).taxonomy(self.items[:trials])
        return taxonomy.pictured(self.task.images(self.lessons)[:trials]) if self.task.image else taxonomy

    def filters(self, trials: int | None = None) -> tuple[Taxonomy, Images]:
        """Convolutional Cobweb's filter tree, and the filters that it was then using."""
        participant = self.after(trials)
        if not isinstance(participant, Viewer):
            raise InputError(f"the model '{self.label}' learns no filters")
        return participant.trees.filter_taxonomy(), participant.trees.filter_pictures()

    def decisions(self, trial: int) -> pd.DataFrame:
        """How the lesson of a learning trial, counted from 1, was sorted. See `steps.decisions`."""
        if not 1 <= trial <= len(self.items):
            raise InputError(f"trial must be from 1 to {len(self.items):,}")
        return steps.decisions(self._learner(trial - 1).tree, self.lessons.part(slice(trial - 1, trial)))[0]

    def expansions(
        self,
        shown: Mapping[str, str | float],
        attribute: str = "category",
        trials: int | None = None,
        max_nodes: int | None = None,
    ) -> tuple[pd.DataFrame, pd.Series]:
        """For a partial instance, the concepts reached (see `steps.expansions`) and an attribute's mixture."""
        values, learner = self.task.attributes, self._learner(trials)
        if attribute not in values:
            raise InputError(unknown("nominal attribute", attribute, values))
        for name, value in shown.items():
            if name not in values and name not in self.task.numeric:
                raise InputError(unknown("feature", name, [*values, *self.task.numeric]))
            if name in values and value not in values[name]:
                raise InputError(unknown(name, value, values[name]))
        if self.task.image:
            raise InputError("an image can't be given feature by feature")
        most = validated(
            CobwebParameters, {"max_nodes": learner.max_nodes if max_nodes is None else max_nodes}
        ).max_nodes
        known = Vocabulary(
            {name: {v: i for i, v in enumerate(values[name])} for name in values}, list(self.task.numeric)
        )
        query = known.encode(Table.of(shown), hidden=attribute)
        p = learner.tree.run(
            query, query.part(slice(0)), known.position(attribute), len(values[attribute]), most
        )[0]
        return steps.expansions(learner.tree, query, most), pd.Series(p[0], values[attribute], name=attribute)

    def _learner(self, trials: int | None) -> Learner:
        participant = self.after(trials)
        if not isinstance(participant, Learner):
            raise InputError(f"the model '{self.label}' has two trees, and can't be stepped through")
        return participant
