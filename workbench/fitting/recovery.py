"""Whether a design can reveal a person's parameters and model: simulate people, and fit them as real ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.correlation import spearman
from workbench.chance import streams, uniform
from workbench.design.design import Design
from workbench.design.people import MOST_PEOPLE, NONE, Person
from workbench.errors import InputError
from workbench.fitting import individuals
from workbench.fitting.individuals import WHO, wins
from workbench.fitting.space import Free, Values, with_values
from workbench.models.limits import declined
from workbench.models.lineup import Lineup, check
from workbench.models.protocol import Model
from workbench.results.findings import Tables, typed
from workbench.simulate.pieces import Workers
from workbench.simulate.session import Session

FEWEST_PEOPLE = 5
WEAK, RECOVERED = 0.4, 0.7  # the least rank correlation for each
UNTOLD = "too few people to tell"
COLUMNS = (
    {"model": "str", "parameter": "str", "people": "int64"}
    | dict.fromkeys(["spearman", "low", "high", "at_bound"], "float64")
    | {"verdict": "str"}
)


def recover(
    design: Design,
    models: Lineup,
    free: Mapping[str, list[Free]],
    count: int,
    confusion: bool,
    evaluations: int | None,
    workers: Workers,
) -> Tables:
    """`count` people of each model. Without `confusion`, each is fitted by their own model only."""
    if not FEWEST_PEOPLE <= count <= MOST_PEOPLE:
        raise InputError(f"people must be from {FEWEST_PEOPLE} to {MOST_PEOPLE:,}, not {count}")
    check(design, models)
    for label, model in models.items():
        for reason in (*declined(model, group).values() for group in design.groups):
            raise InputError(f"{label} can't be recovered: {reason}")
    pairs, makers, truths = [], {}, []
    for label, model in models.items():
        for number in range(1, count + 1):
            values = _drawn(free[label], design.spec.seed, label, number)
            person = simulate_person(design, with_values(model, values), number, f"{label} {number}")
            makers[person.name] = label
            pairs += [(person, other) for other in (models if confusion else [label])]
            truths += [(label, person.name, name, value) for name, value in values.items()]
    fitted = individuals.fit(design, pairs, models, free, evaluations, workers)
    keys = ["model", "participant", "parameter"]
    true = pd.DataFrame(truths, columns=[*keys, "true"]).astype(dict.fromkeys(keys, "str") | {"true": float})
    estimates = true.merge(fitted["parameters"].astype(dict.fromkeys(keys, "str")), on=keys)
    people = fitted["people"]
    people.insert(len(WHO), "true_model", people.participant.map(makers))
    rows = [
        {"model": label, "parameter": name} | _agreement(own)
        for (label, name), own in estimates.groupby(["model", "parameter"], sort=False)
    ]
    tables = {"parameters": typed(rows, COLUMNS), "estimates": estimates, "people": people}
    if confusion and len(models) > 1:
        shares = wins(people).groupby([people.true_model, people.model], sort=False).sum() / count
        tables["confusion"] = shares.rename_axis(["true_model", "chosen"]).reset_index(name="share")
    return tables


def simulate_person(design: Design, model: Model, number: int, name: str) -> Person:
    """Conditions take turns. Responses are drawn by their probability, as the likelihood assumes."""
    group = design.groups[(number - 1) % len(design.groups)]
    changes = {"response": "sample", "counterbalance": False, "individual_differences": {}}
    design = replace(design, spec=design.spec.model_copy(update=changes))
    session = Session(design, group, name, model, range(number, number + 1))
    responses, taken, drawn, timeline = session.run(), session.taken[0], session.sequences, group.timeline
    phases, lessons, own = timeline.columns["phase"][taken], drawn.lessons[0, taken], drawn.own(0)
    sorts = np.take([bool(plan.spec.sort) for plan in timeline.plans], phases)
    given = np.where(sorts, NONE, responses.response[0, taken])
    if not (given >= 0).any():
        raise InputError(f"{design.source.name} asks for no responses, so there is nothing to fit")
    asked = np.take(
        [p.attribute for p in timeline.prompts], (timeline.first_prompts + drawn.prompt[0])[taken]
    )
    return Person(
        name,
        group.name,
        phases.tolist(),
        responses.item[0, taken].tolist(),
        np.where(lessons[:, -1] < 0, NONE, lessons[:, -1]).tolist(),
        given.tolist(),
        drawn.prompt[0, taken].tolist(),
        np.flatnonzero(lessons[np.arange(len(asked)), asked] < 0).tolist(),
        {feature: dict(enumerate(own.column(feature).tolist())) for feature in own.varying},
        {column: codes[0, taken].tolist() for column, codes in drawn.distractors.items()},
    )


def _drawn(free: list[Free], seed: int, label: str, number: int) -> Values:
    """Evenly between the bounds, on the scale of the search."""
    return {f.name: f.value(uniform(streams([number], seed, "true", label, f.name), 1).item()) for f in free}


def _agreement(estimates: pd.DataFrame) -> dict[str, Any]:
    """The interval is Fisher's, with Bonett and Wright's (2000) variance for ranks."""
    n, rho = len(estimates), float(spearman(estimates.true.to_numpy(float), estimates.value.to_numpy(float)))
    margin = 1.959964 * np.sqrt((1 + rho**2 / 2) / (n - 3))
    most = 1 - 12 / (n**3 - n)  # with one pair of ranks swapped: a perfect order would leave no interval
    low, high = np.tanh(np.arctanh(np.clip(rho, -most, most)) + np.array([-margin, margin]))
    low, high = np.minimum(low, rho), np.maximum(high, rho)
    at_bound = estimates.at_bound.notna().mean()
    return {
        "people": n,
        "spearman": rho,
        "low": low,
        "high": high,
        "at_bound": at_bound,
        "verdict": verdict(low, high),
    }


def verdict(low: float, high: float) -> str:
    """Only what holds over the whole interval. There is none if everyone's fitted value is the same."""
    if not high >= WEAK:
        return "not recovered"
    if low >= RECOVERED:
        return "recovered"
    if low >= WEAK:
        return "weak" if high < RECOVERED else "at least weak"
    return "at most weak" if high < RECOVERED else UNTOLD
