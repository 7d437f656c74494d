"""Fitting, comparing and recovering from Python. `Options` lists the keywords that they share."""

import hashlib
import os
from pathlib import Path
from typing import IO, Unpack

import pandas as pd

from workbench.design.files import decoded, read_text
from workbench.design.people import counts, read_people
from workbench.errors import InputError
from workbench.fitting import comparison, groups, individuals, recovery
from workbench.fitting.objectives import RESPONSE_RULE
from workbench.fitting.plan import Experiment, Experiments, Names, Options, Plan, names
from workbench.results.findings import Findings

type Data = str | os.PathLike[str] | IO[bytes] | pd.DataFrame


def fit(
    experiments: Experiments,
    *,
    data: Data | None = None,
    objective: str | None = None,
    comparisons: Names = None,
    cross_validate: str | None = None,
    folds: int = 5,
    **options: Unpack[Options],
) -> Findings:
    """Fit parameters to the human means of one experiment, or of several both at once and each alone.

    `objective` is `likelihood`, `sse` or `spearman`. `cross_validate` is the column whose levels are left out
    in turn, such as `item`, a tag, or `experiment`.

    With `data`, a table of participants' own trials, each person is fitted by likelihood.
    """
    plan = Plan.of(experiments, **options)
    if data is None:
        objective, chosen = groups.choose(plan.designs, objective, names(comparisons))
        details = {
            "objective": objective,
            "comparisons": chosen,
            "cross_validate": cross_validate,
            "folds": folds,
        }
        problems = groups.problems(plan, objective, chosen)
        return plan.carry_out(
            "fit", details, lambda workers: groups.fit(problems, workers, cross_validate, folds)
        )
    if objective not in (None, "likelihood") or comparisons or cross_validate or options.get("participants"):
        raise InputError(
            "participants' own trials are fitted by likelihood; "
            "objective, comparison, cross-validate and participants are for a fit to means"
        )
    design, models = plan.only("a fit to participants' own trials")
    name, text = _table(data)
    people, free = read_people(text, name, design), plan.spaces(RESPONSE_RULE["likelihood"])
    pairs = [(person, label) for person in people for label in models]
    conditions = {group.name: group for group in design.groups}
    counted = pd.DataFrame(
        {"condition": p.condition, "participant": p.name} | counts(p, conditions[p.condition]) for p in people
    )
    return plan.carry_out(
        "fit",
        {"data": name, "sha256": hashlib.sha256(text.encode()).hexdigest(), "people": len(people)},
        lambda workers: (
            individuals.fit(design, pairs, models, free, plan.evaluations, workers) | {"counts": counted}
        ),
    )


def compare(
    experiments: Experiments | None = None,
    *,
    fit: bool = True,
    disagreement: bool = False,
    phases: Names = None,
    power: float = 0.8,
    **options: Unpack[Options],
) -> Findings:
    """The grid of models by fits and effects. By default, of every rival on every bundled study.

    Each model is first fitted to each experiment, unless `fit` is false. For a design without human data, or for
    all with `disagreement`, it also ranks the items of `phases` by how far the models differ, and gives the
    participants who would tell the models apart with probability `power`.
    """
    plan = Plan.of(experiments or comparison.studies(), comparison.rivals, **options)
    questions = comparison.questions(plan, disagreement, names(phases), power)
    details = {"fit": fit, "disagreement": disagreement, "phases": names(phases), "power": power}
    details["questions"] = {
        name: {"participants": question.design.spec.participants, "phases": question.phases}
        for name, question in questions.items()
    }
    return plan.carry_out(
        "compare",
        details,
        lambda workers: comparison.compare(plan, fit, questions, workers),
    )


def recover(
    experiment: Experiment, *, people: int = 40, confusion: bool = True, **options: Unpack[Options]
) -> Findings:
    """Simulate `people` of each model with parameters drawn between the bounds, and fit them as `fit` would.

    With `confusion`, every model is fitted to every person, to see whether the true one wins.
    """
    if options.get("participants"):
        raise InputError("a recovery counts people, not participants")
    plan = Plan.of(experiment, **options)
    design, models = plan.only("a recovery")
    free = plan.spaces(RESPONSE_RULE["likelihood"])
    return plan.carry_out(
        "recover",
        {"people": people, "confusion": confusion},
        lambda workers: recovery.recover(design, models, free, people, confusion, plan.evaluations, workers),
    )


def _table(data: Data) -> tuple[str, str]:
    """Its name and its text."""
    if isinstance(data, str | os.PathLike):
        return os.fspath(data), read_text(Path(data))
    if isinstance(data, pd.DataFrame):
        return "the table", data.convert_dtypes().to_csv(index=False)
    name = str(getattr(data, "name", "the table"))
    return name, decoded(data.read(), Path(name))
