"""Before there are data: where models disagree, and how many participants would tell them apart."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from workbench.analysis.scores import ratio
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.errors import InputError, unknown
from workbench.fitting.groups import with_fresh_seed
from workbench.models.limits import declined
from workbench.models.lineup import Lineup
from workbench.models.protocol import Model
from workbench.results.findings import Tables, typed
from workbench.simulate.pieces import Workers, simulated
from workbench.simulate.responses import ANSWERED, Responses

SIMULATED, FEWEST = 400, 20  # participants in each condition: unless the user says otherwise, and at least
MOST_COUNTS = 20_000_000  # participants times phases times items times answers, for one model
CLEAR = 3  # standard errors by which the evidence must favour the true model, or it is simulation error
FLOOR = 1e-3  # the least probability of an answer: real people slip, and one slip must not settle it

type Array = NDArray[np.float64]
type Profile = dict[str, Array]  # for each condition, the mean probabilities: (phases, items, answers)


@dataclass(frozen=True)
class Question:
    design: Design
    phases: list[str]
    power: float

    @classmethod
    def of(cls, design: Design, phases: Sequence[str], power: float, participants: int | None) -> Question:
        """By default the test phases count, or all if there are none."""
        name, known = design.source.name, list(map(str, design.columns.levels["phase"]))
        if not 0.5 < power < 1:
            raise InputError(f"power must lie between 0.5 and 1, not {power}")
        if participants and participants < FEWEST:
            raise InputError(f"telling models apart needs at least {FEWEST} simulated participants")
        for phase in [phase for phase in phases if phase not in known]:
            raise InputError(f"{name}: {unknown('phase', phase, known)}")
        tests = [plan.name for group in design.groups for plan in group.timeline.plans if plan.spec.test]
        phases = list(dict.fromkeys(phases or tests or known))
        size, participants = (
            sum(math.prod(_shape(design, group, phases)) for group in design.groups),
            participants or SIMULATED,
        )
        if not size:
            raise InputError(f"{name} asks for no responses on which models could disagree")
        if size * participants > MOST_COUNTS:
            raise InputError(
                f"{name}: participants times items times answers is over the limit of {MOST_COUNTS:,}"
            )
        return cls(Design.read(design, participants, design.spec.seed), phases, power)

    def obstacle(self, model: Model) -> str | None:
        reasons = {**declined(model, group) for group in self.design.groups}
        return next((reasons[phase] for phase in self.phases if phase in reasons), None)

    def answer(self, models: Lineup, workers: Workers) -> Tables:
        """The tables `items` and `participants`."""
        done = workers.finish(
            [partial(_predict, self.design, model, self.phases) for model in models.values()]
        )
        profiles, counts = {}, {}
        for label, (profile, tallies) in zip(models, done, strict=True):
            profiles[label] = {name: np.array(means, float) for name, means in profile.items()}
            counts[label] = {name: np.array(tally, float) for name, tally in tallies.items()}
        items = pd.DataFrame(_items(self.design, self.phases, profiles))
        pairs = []
        for one, other in itertools.combinations(models, 2):
            both = [
                _needed(profiles[a], profiles[b], counts[a], self.power)
                for a, b in ((one, other), (other, one))
            ]
            pairs.append(
                {
                    "model": one,
                    "rival": other,
                    "participants": None if None in both else max(filter(None, both)),
                }
            )
        return {
            "items": items.sort_values("distance", ascending=False, kind="stable", ignore_index=True),
            "participants": typed(pairs, {"model": "str", "rival": "str", "participants": "Int64"}),
        }


def _shape(design: Design, group: Group, phases: list[str]) -> tuple[int, int, int]:
    return len(phases), len(group.stimuli.ids), len(design.columns.answers)


def _predict(design: Design, model: Model, phases: list[str]) -> tuple[Profile, dict[str, Array]]:
    """A piece: the model's profile, and how often each of some other participants gave each answer."""
    sampling = replace(design, spec=design.spec.model_copy(update={"response": "sample"}))

    def tallies(design: Design, chosen: bool) -> dict[str, Array]:
        parts = list(
            simulated(
                design,
                {"": model},
                lambda r: (r.group, _tally(r, _shape(design, r.group, phases), phases, chosen)),
            )
        )
        return {g.name: np.concatenate([part for group, part in parts if group is g]) for g in design.groups}

    sums = {name: tally.sum(axis=0) for name, tally in tallies(sampling, False).items()}
    profile = {name: ratio(own, own.sum(axis=-1, keepdims=True)) for name, own in sums.items()}
    return profile, tallies(with_fresh_seed(sampling), True)


def _tally(responses: Responses, shape: tuple[int, int, int], phases: list[str], chosen: bool) -> Array:
    """(participants, phases, items, answers): the sums of the probabilities, or the counts of the answers."""
    timeline = responses.group.timeline
    places = np.array([phases.index(plan.name) if plan.name in phases else -1 for plan in timeline.plans])
    phase = places[timeline.columns["phase"]]
    rows, slots = np.nonzero((responses.state == ANSWERED) & (phase >= 0) & (responses.response >= 0))
    amounts = (
        np.eye(shape[2])[responses.response[rows, slots]]
        if chosen
        else np.nan_to_num(responses.p[rows, slots])
    )
    tally = np.zeros((len(responses.participants), *shape))
    np.add.at(tally, (rows, phase[slots], responses.item[rows, slots]), amounts)
    return tally


def _items(design: Design, phases: list[str], profiles: Mapping[str, Profile]) -> Iterator[dict[str, Any]]:
    """`distance` is the total variation between the two models that lie farthest apart."""
    labels, pairs = list(profiles), list(itertools.combinations(range(len(profiles)), 2))
    for group in design.groups:
        p = np.stack([profiles[label][group.name] for label in labels], axis=2)
        for phase, item in np.argwhere(~np.isnan(p).any(axis=(2, 3))):
            gaps = p[phase, item, :, None] - p[phase, item, None]
            distances = np.abs(gaps).sum(axis=2) / 2
            one, other = max(pairs, key=distances.__getitem__)
            answer = np.abs(gaps[one, other]).round(9).argmax()
            yield {
                "condition": group.name,
                "phase": phases[phase],
                "item": group.stimuli.ids[item],
                "distance": distances[one, other],
                "answer": design.columns.answers[answer],
                "model": labels[one],
                "p": p[phase, item, one, answer],
                "rival": labels[other],
                "p_rival": p[phase, item, other, answer],
            }


def _needed(true: Profile, rival: Profile, counts: Mapping[str, Array], power: float) -> int | None:
    """Participants in each condition for the likelihood ratio to favour the true model with probability `power`.

    The ratio's spread is taken over whole participants, whose answers are not independent.
    """
    mean = variance = error = 0.0
    for name, tally in counts.items():
        weights = np.nan_to_num(np.log(np.maximum(true[name], FLOOR) / np.maximum(rival[name], FLOOR)))
        evidence = (tally * weights).sum(axis=(1, 2, 3))
        mean, variance = mean + evidence.mean(), variance + evidence.var()
        error += evidence.var() / (len(evidence) - 1)
    if mean <= max(CLEAR * math.sqrt(error), 1e-9):
        return None
    return max(1, math.ceil(ndtri(power) ** 2 * variance / mean**2))
