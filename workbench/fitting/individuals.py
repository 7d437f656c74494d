"""Fitting each model to each person's own responses."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.design.design import Design
from workbench.design.people import Person
from workbench.errors import InputError
from workbench.fitting.likelihood import Likelihood, obstacle
from workbench.fitting.objectives import criteria
from workbench.fitting.search import Found, search
from workbench.fitting.space import ESTIMATE, Free, estimates, values_of, with_values
from workbench.models.lineup import Lineup
from workbench.models.protocol import Model
from workbench.results.findings import Tables, typed
from workbench.simulate.pieces import Workers

WHO = ["condition", "participant"]
TIED = 1e-6  # BICs this close are equal


def fit(
    design: Design,
    pairs: Sequence[tuple[Person, str]],
    models: Lineup,
    free: Mapping[str, list[Free]],
    evaluations: int | None,
    workers: Workers,
) -> Tables:
    """The tables `models`, `people`, `parameters` and `warnings`, for some pairs of a person and a model's label."""
    for person, label in pairs:
        if reason := obstacle(design, person, models[label]):
            raise InputError(f"{label} can't be fitted to participant {person.name}: {reason}")
    work = [partial(_fit, design, person, models[label], free[label], evaluations) for person, label in pairs]
    people, parameters, warnings = [], [], []
    for (person, label), (found, facts) in zip(pairs, workers.finish(work), strict=True):
        about = {"condition": person.condition, "participant": person.name, "model": label}
        count, log_likelihood = len(free[label]), -found["loss"]
        scores = {"log_likelihood": log_likelihood} | criteria(log_likelihood, count, facts["responses"])
        people.append(about | facts | {"free": count} | scores)
        parameters += [about | row for row in estimates(free[label], found["values"], found["at_bound"])]
        warnings += [about | {"warning": text} for text in found["warnings"]]
    table, keys = _with_best(pd.DataFrame(people)), dict.fromkeys([*WHO, "model"], "str")
    return {
        "models": _totals(table),
        "people": table,
        "parameters": typed(parameters, keys | ESTIMATE),
        "warnings": typed(warnings, keys | {"warning": "str"}),
    }


def _totals(people: pd.DataFrame) -> pd.DataFrame:
    """Each model over all people. `best_for` counts a tie between two models as a half for each."""
    sums = (
        people.groupby(["model", "free"], sort=False)[["log_likelihood", "guessing", "aic", "bic"]]
        .sum(skipna=False)
        .reset_index()
    )
    return sums.assign(best_for=sums.model.map(wins(people).groupby(people.model).sum()))


def wins(people: pd.DataFrame) -> pd.Series:
    return people.best / people.groupby(WHO).best.transform("sum")


def _fit(
    design: Design, person: Person, model: Model, free: list[Free], evaluations: int | None
) -> tuple[Found, dict[str, Any]]:
    """A piece."""
    likelihood = Likelihood(design, person)
    found = search(
        lambda values: -likelihood.log(with_values(model, values)), free, values_of(model, free), evaluations
    )
    return found, {"responses": likelihood.responses, "guessing": likelihood.guessing}


def _with_best(people: pd.DataFrame) -> pd.DataFrame:
    """By BIC, with Schwarz's weights to say how clear the choice is."""
    excess = people.bic - people.groupby(WHO).bic.transform("min")
    people = people.assign(weight=np.exp(-excess / 2), best=excess <= TIED)
    return people.assign(weight=people.weight / people.groupby(WHO).weight.transform("sum"))
