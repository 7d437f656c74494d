"""Fitting each model to each person's own responses."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.design.design import Design
from workbench.design.people import Person
from workbench.fitting.likelihood import Likelihood
from workbench.fitting.objectives import criteria
from workbench.fitting.search import Found, search
from workbench.fitting.space import ESTIMATE, Free, estimates, values_of, with_values
from workbench.models.lineup import Lineup
from workbench.models.protocol import Model
from workbench.results.findings import Tables
from workbench.simulate.pieces import Workers

WHO = ["condition", "participant"]
TIED = 1e-6  # BICs this close are equal


def fit_people(
    design: Design,
    pairs: Sequence[tuple[Person, str]],
    models: Lineup,
    free: Mapping[str, list[Free]],
    evaluations: int | None,
    workers: Workers,
) -> Tables:
    """The tables `people`, `parameters` and `warnings`, for some pairs of a person and a model's label."""
    work = [partial(_fit, design, person, models[label], free[label], evaluations) for person, label in pairs]
    people, parameters, warnings = [], [], []
    for (person, label), (found, facts) in zip(pairs, workers.finish(work), strict=True):
        about = {"condition": person.condition, "participant": person.name, "model": label}
        count, log_likelihood = len(free[label]), -found["loss"]
        scores = {"log_likelihood": log_likelihood} | criteria(log_likelihood, count, facts["responses"])
        people.append(about | facts | {"free": count} | scores)
        parameters += [about | row for row in estimates(free[label], found)]
        warnings += [about | {"warning": text} for text in found["warnings"]]
    return {
        "people": _with_best(pd.DataFrame(people)),
        "parameters": pd.DataFrame(parameters, columns=[*WHO, "model", *ESTIMATE]).astype(ESTIMATE),
        "warnings": pd.DataFrame(warnings, columns=[*WHO, "model", "warning"], dtype="str"),
    }


def totals(people: pd.DataFrame) -> pd.DataFrame:
    """Each model over all people. `best_for` counts a tie between two models as a half for each."""
    sums = people.groupby(["model", "free"], sort=False)[["log_likelihood", "aic", "bic"]].sum().reset_index()
    return sums.assign(best_for=sums.model.map(wins(people).groupby(people.model).sum()))


def wins(people: pd.DataFrame) -> pd.Series:
    return people.best / people.groupby(WHO).best.transform("sum")


def _fit(design: Design, person: Person, model: Model, free: list[Free], evaluations: int | None) -> tuple[Found, dict[str, Any]]:
    """A piece."""
    likelihood = Likelihood(design, person)
    found = search(lambda values: -likelihood.log(with_values(model, values)), free, values_of(model, free), evaluations)
    return found, {"responses": likelihood.responses, "guessing": likelihood.guessing}


def _with_best(people: pd.DataFrame) -> pd.DataFrame:
    """By BIC, with Schwarz's weights to say how clear the choice is."""
    excess = people.bic - people.groupby(WHO).bic.transform("min")
    people = people.assign(weight=np.exp(-excess / 2), best=excess <= TIED)
    return people.assign(weight=people.weight / people.groupby(WHO).weight.transform("sum"))
