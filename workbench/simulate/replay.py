"""One participant's knowledge at any moment, worked out again from the seed."""

import numpy as np

from workbench.cobweb.statistics import Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.design import Design
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.errors import InputError, unknown
from workbench.models.protocol import Model, Task, Taxonomist, Trials
from workbench.simulate.session import Session, seeds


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
        session = Session(design, group, label, model, alone)
        session.run()
        learns = np.array([not plan.spec.test for plan in group.timeline.plans])
        slots = np.flatnonzero(session.taken[0] & learns[group.timeline.columns["phase"]])
        self.label, self.model, self.task = label, model, Task.of(group.stimuli)
        self.lessons = Instances(session.sequences.lessons[0, slots])
        self.items = [group.stimuli.ids[row] for row in session.sequences.item[0, slots]]
        self._seeds = seeds(design, group, alone)

    def after(self, trials: int | None = None) -> Taxonomist:
        """The participant after so many learning trials, or after all."""
        if trials is not None and not 0 <= trials <= len(self.items):
            raise InputError(f"trial must be from 0 to {len(self.items):,}: this participant learned no more")
        participant = next(self.model.participants(self.task, self._seeds))
        if not isinstance(participant, Taxonomist):
            raise InputError(f"the model '{self.label}' does not learn a tree")
        participant.run(Trials(self.lessons.part(slice(0)), self.lessons.part(slice(trials)), 0, 0))
        return participant

    def taxonomy(self, trials: int | None = None) -> Taxonomy:
        return self.after(trials).taxonomy(self.items[:trials])
