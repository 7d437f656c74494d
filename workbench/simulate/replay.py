"""One participant's knowledge at any moment, worked out again from the seed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from workbench.cobweb import steps
from workbench.cobweb.images import Images
from workbench.cobweb.parameters import CobwebParameters
from workbench.cobweb.statistics import LARGEST, MISSING, Instances
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.design import Design
from workbench.design.schema import MOST_PARTICIPANTS
from workbench.design.trials import EMPTY
from workbench.errors import InputError, unknown
from workbench.models.cobweb import Learner
from workbench.models.convolutional import Viewer
from workbench.models.lineup import check
from workbench.models.protocol import Model, Taxonomist, Trials
from workbench.simulate.session import Session, seeds
from workbench.validation import validated


class Search(NamedTuple):
    """How one prediction was made."""

    found: pd.DataFrame  # the `concept`s in the order of their expansion, with `score` and `weight`
    p: pd.DataFrame  # each one's own distribution of the attribute
    mixture: pd.Series
    familiarity: float

    def to_frame(self) -> pd.DataFrame:
        return pd.concat([self.found, self.p.add_prefix("p_")], axis=1)


class Replay:
    """The lessons that one participant had, as the stimulus set describes them (not counterbalanced).

    Trials are those of learning, counted from 1 across phases. `trials=None` means after all of them.
    """

    def __init__(
        self, design: Design, label: str, model: Model, participant: int, condition: str | None
    ) -> None:
        groups = {group.name: group for group in design.groups}
        if condition is not None and condition not in groups:
            raise InputError(unknown("condition", condition, groups))
        if not 1 <= participant <= MOST_PARTICIPANTS:
            raise InputError(f"participant must be from 1 to {MOST_PARTICIPANTS:,}, not {participant}")
        if not model.trees:
            raise InputError(f"the model '{label}' does not learn a tree")
        check(design, {label: model})
        group, alone = groups[condition or design.groups[0].name], range(participant, participant + 1)
        session, plans = Session(design, group, label, model, alone), group.timeline.plans
        subject = next(session.subjects())
        self.label, self.model, self.stimuli, self.task = label, subject.model, subject.stimuli, subject.task
        self._seeds = seeds(design, group, alone)
        taken = session.sequences.item[0] != EMPTY
        if any(plan.spec.until for plan in plans):  # only the responses tell which trials there were
            session.run()
            taken = session.taken[0]
        slots, self.lessons = session.lessons(0, subject, taken)
        self.items = [group.stimuli.ids[row] for row in session.sequences.item[0, slots]]

    def lesson(self, trial: int) -> dict[str, str | float]:
        """What was shown on a trial, but for pixels."""
        nominal, numeric = self._lesson(trial)
        named = zip(self.task.numeric, numeric[0].tolist(), strict=False)
        coded = zip(self.task.attributes.items(), nominal[0], strict=True)
        numbers = {name: number for name, number in named if not np.isnan(number)}
        return {**numbers, **{name: values[code] for (name, values), code in coded if code != MISSING}}

    def taxonomy(self, trials: int | None = None) -> Taxonomy:
        """With images as stimuli it has `pictures`. Convolutional Cobweb gives its classification tree."""
        taxonomy = self._after(trials).taxonomy(self.items[:trials])
        return taxonomy.pictured(self.task.images(self.lessons)[:trials]) if self.task.image else taxonomy

    def filter_taxonomy(self, trials: int | None = None) -> Taxonomy:
        return self._viewer(trials).trees.filter_taxonomy()

    def filters(self, trials: int | None = None) -> Images:
        """Those that Convolutional Cobweb was then using."""
        return self._viewer(trials).trees.filter_pictures()

    def decisions(self, trial: int) -> pd.DataFrame:
        """How a trial's lesson was sorted. See `steps.decisions`."""
        lesson = self._lesson(trial)
        return steps.decisions(self._learner(trial - 1).tree, lesson)[0]

    def search(
        self,
        shown: Mapping[str, str | float],
        attribute: str = "category",
        trials: int | None = None,
        max_nodes: int | None = None,
    ) -> Search:
        """Predict a nominal attribute from some features' values, or from those of `{"item": ID}`."""
        askable = [name for name, values in self.task.attributes.items() if values]
        if attribute not in askable:
            raise InputError(unknown("nominal attribute", attribute, askable))
        learner, query = self._learner(trials), self.query(shown)
        position, values = (
            self.stimuli.position(attribute),
            pd.Index(self.task.attributes[attribute], name=attribute),
        )
        query.nominal[0, position] = MISSING
        most = (
            learner.max_nodes
            if max_nodes is None
            else validated(CobwebParameters, {"max_nodes": max_nodes}).max_nodes
        )
        p, familiarity, _ = learner.tree.run(query, query.part(slice(0)), position, len(values), most)
        found = steps.expansions(learner.tree, query, most)
        each = steps.distributions(learner.tree, found.concept.tolist(), position, len(values))
        return Search(
            found,
            pd.DataFrame(each, columns=values),
            pd.Series(p[0], values),
            np.nan if learner.tree.greedy else familiarity[0],
        )

    def query(self, shown: Mapping[str, str | float]) -> Instances:
        """As the model perceives it."""
        stimuli, values = self.stimuli, self.task.attributes
        nominal, numeric = (
            np.full((1, len(values)), MISSING, np.int32),
            np.full((1, self.task.numbers), np.nan),
        )
        if "item" in shown:
            if str(shown["item"]) not in stimuli.ids:
                raise InputError(unknown("item", shown["item"], stimuli.ids))
            rows = stimuli.select([str(shown["item"])])
            nominal, numeric = stimuli.codes[rows], self.model.perceive(self.task, stimuli.numbers_of(rows))
        elif self.task.image:
            raise InputError("an image is given by its id, as item=ID")
        for name, value in shown.items():
            if name in self.task.numeric:
                numeric[0, self.task.numeric.index(name)] = _number(name, value)
            elif name in values and str(value) in values[name]:
                nominal[0, stimuli.position(name)] = values[name].index(str(value))
            elif name != "item":
                known = [*values, *self.task.numeric]
                raise InputError(
                    unknown(name, value, values[name]) if name in values else unknown("feature", name, known)
                )
        return Instances(nominal, numeric)

    def _lesson(self, trial: int) -> Instances:
        if not 1 <= trial <= len(self.items):
            raise InputError(f"trial must be from 1 to {len(self.items):,}")
        return self.lessons.part(slice(trial - 1, trial))

    def _after(self, trials: int | None) -> Taxonomist:
        if trials is not None and not 0 <= trials <= len(self.items):
            raise InputError(f"trial must be from 0 to {len(self.items):,}: this participant learned no more")
        participant = next(self.model.participants(self.task, self._seeds))
        assert isinstance(participant, Taxonomist)
        participant.run(Trials(self.lessons.part(slice(0)), self.lessons.part(slice(trials)), 0, 0))
        return participant

    def _viewer(self, trials: int | None) -> Viewer:
        if self.model.trees != 2:
            raise InputError(f"the model '{self.label}' learns no filters")
        return cast(Viewer, self._after(trials))

    def _learner(self, trials: int | None) -> Learner:
        if self.model.trees != 1:
            raise InputError(f"the model '{self.label}' has two trees, and can't be stepped through")
        return cast(Learner, self._after(trials))


def _number(name: str, value: str | float) -> float:
    with suppress(ValueError):
        if abs(number := float(value)) <= LARGEST:
            return number
    raise InputError(f"{name} must be a finite number, not '{value}'")
