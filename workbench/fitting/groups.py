"""Fitting models to the mean data of one experiment, or of several at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis import intervals
from workbench.analysis.tables import Summary
from workbench.design.design import Design
from workbench.design.questions import Comparison
from workbench.errors import InputError, listing, unknown
from workbench.fitting import folds, objectives
from workbench.fitting.objectives import OBJECTIVES, Mask, Observed, Vector
from workbench.fitting.search import Found, search
from workbench.fitting.space import ESTIMATE, Free, Values, estimates, values_of, with_values
from workbench.models.lineup import Lineup
from workbench.models.protocol import Model
from workbench.results.findings import Tables
from workbench.results.folder import TABLES
from workbench.simulate.pieces import Workers
from workbench.study import rows_at, scored

ALL = "all"  # in place of an experiment's name, for the fit to all at once


@dataclass(frozen=True)
class Target:
    """One experiment's human data, and the model as that experiment has it."""

    name: str
    design: Design
    model: Model
    chosen: list[str]  # the comparisons to fit

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for comparison in self.design.comparisons if comparison.name in self.chosen]


@dataclass(frozen=True)
class Problem:
    """One set of parameter values to find. Every evaluation simulates the same participants."""

    label: str
    targets: list[Target]
    free: list[Free]
    objective: str
    evaluations: int | None

    @property
    def scope(self) -> str:
        return self.targets[0].name if len(self.targets) == 1 else ALL

    @property
    def comparisons(self) -> list[tuple[str, Comparison]]:
        return [(target.name, comparison) for target in self.targets for comparison in target.comparisons]

    @property
    def cells(self) -> list[Mask]:
        return [objectives.filled(comparison) for _, comparison in self.comparisons]

    def means(self, values: Values, fresh: bool = False) -> list[Vector]:
        means = []
        for target in self.targets:
            design = with_fresh_seed(target.design) if fresh else target.design
            wanted = [comparison.cells for comparison in target.comparisons]
            scores = scored(design, {self.label: with_values(target.model, values)}, wanted)
            means += [intervals.mean(scores.of(cells, [self.label])).mean for cells in wanted]
        return means

    def loss(self, means: Sequence[Vector], cells: Sequence[Mask]) -> float:
        each = zip(self.comparisons, means, cells, strict=True)
        return objectives.loss(self.objective, [Observed.of(c, m, kept) for (_, c), m, kept in each if kept.any()])


def with_fresh_seed(design: Design) -> Design:
    """Other participants than those whose luck the search could have fitted."""
    return replace(design, spec=design.spec.model_copy(update={"seed": (design.spec.seed + 1) % 2**63}))


def choose(designs: Mapping[str, Design], objective: str | None, names: Sequence[str]) -> tuple[str, dict[str, list[str]]]:
    """The objective, and each experiment's comparisons: those named, or else the first that suits.

    Only one by default, because an experiment's comparisons often score the same answers in several ways.
    """
    if objective not in (None, *OBJECTIVES):
        raise InputError(unknown("objective", objective, OBJECTIVES))
    known = [c.name for design in designs.values() for c in design.comparisons if c.human]
    for name in [name for name in names if name not in known]:
        raise InputError(unknown("comparison with human data", name, known))
    offered = {}
    for name, design in designs.items():
        offered[name] = [c for c in design.comparisons if c.human and (not names or c.name in names)]
        if not offered[name]:
            raise InputError(f"{name} has no comparison {f'named {listing(names)}' if names else 'with human data'} to fit")
    for candidate in [objective] if objective else OBJECTIVES:
        suited = {name: [c.name for c in own if objectives.suits(c, candidate)] for name, own in offered.items()}
        wanting = [name for name, own in offered.items() if len(suited[name]) < (len(own) if names else 1)]
        if not wanting:
            return candidate, {name: own if names else own[:1] for name, own in suited.items()}
    raise InputError(f"{wanting[0]}: a fit by {candidate} needs {OBJECTIVES[candidate]}")


def solve(problems: Sequence[Problem], workers: Workers, column: str | None = None, most_folds: int = 0) -> tuple[list[Values], Tables]:
    """Each problem's best values, and the tables `models`, `parameters` and `warnings`.

    With a `column`, each is also fitted without each fold of its levels, to predict that fold.
    """
    assigned = [folds.assign(problem.comparisons, column, most_folds) if column else [] for problem in problems]
    work = [
        [partial(_fit, problem, cells) for cells in (problem.cells, *_training_sets(problem, own))]
        for problem, own in zip(problems, assigned, strict=True)
    ]
    done = iter(workers.finish([*pieces for pieces in work]))
    best, models, parameters, warnings = [], [], [], []
    for problem, own, pieces in zip(problems, assigned, work, strict=True):
        (found, fresh), *without = [next(done) for _ in pieces]
        about = {"model": problem.label, "fitted_to": problem.scope}
        best.append(found["values"])
        models.append(about | _scores(problem, found, fresh, _held_out(own, [means for _, means in without])))
        parameters += [about | row for row in estimates(problem.free, found)]
        warnings += [about | {"warning": text} for text in found["warnings"]]
    keys = ["model", "fitted_to"]
    return best, {
        "models": pd.DataFrame(models),
        "parameters": pd.DataFrame(parameters, columns=[*keys, *ESTIMATE]).astype(ESTIMATE),
        "warnings": pd.DataFrame(warnings, columns=[*keys, "warning"], dtype="str"),
    }


def summarize(runs: Sequence[tuple[Mapping[str, str], Design, Lineup]], workers: Workers) -> Tables:
    """The means, fits and effects of several runs, each under the columns that name it."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in TABLES}
    done = workers.finish([partial(rows_at, design, models, {}) for _, design, models in runs])
    for (about, design, _), rows in zip(runs, done, strict=True):
        summary = Summary(design)
        summary.add(rows)
        for name, table in summary.tables([]).items():
            parts[name].append(pd.concat([pd.DataFrame(about, table.index, dtype="str"), table], axis=1))
    return {name: stacked(tables) for name, tables in parts.items()}


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Experiments may give one name to numbers and to text, as with a tag called `segment`."""
    whole = pd.concat(tables, ignore_index=True)
    return whole.astype({name: "str" for name, kind in whole.dtypes.items() if kind == np.dtype(object)})


def _fit(problem: Problem, cells: list[Mask]) -> tuple[Found, list[Vector]]:
    """A piece: the best values for some cells, and the means that they give in all cells on a fresh seed."""
    starts = [values_of(target.model, problem.free) for target in problem.targets]
    start = starts[0] if all(own == starts[0] for own in starts) else {}
    try:
        found = search(lambda values: problem.loss(problem.means(values), cells), problem.free, start, problem.evaluations)
    except InputError as error:
        raise InputError(f"{problem.label} on {problem.scope}: {error}") from None
    return found, problem.means(found["values"], fresh=True)


def _training_sets(problem: Problem, assigned: list[NDArray[np.intp]]) -> list[list[Mask]]:
    count = max((int(own.max()) + 1 for own in assigned), default=0)
    sets = [[(own >= 0) & (own != fold) for own in assigned] for fold in range(count)]
    if problem.objective == "spearman" and any(0 < cells.sum() < 3 for each in sets for cells in each):
        raise InputError(f"{problem.scope}: leaving out a fold leaves fewer than 3 cells, too few for a correlation")
    return sets


def _held_out(assigned: list[NDArray[np.intp]], means: list[list[Vector]]) -> list[Vector]:
    """Each cell's mean under the values that were fitted without it."""
    return [np.array([fold[place] for fold in means])[own, np.arange(len(own))] for place, own in enumerate(assigned)]


def _scores(problem: Problem, found: Found, fresh: list[Vector], held_out: list[Vector]) -> dict[str, Any]:
    losses = {
        "start": found["start_loss"],
        "searched": found["loss"],
        "fresh": problem.loss([np.array(means) for means in fresh], problem.cells),
        "cross_validated": problem.loss(held_out, problem.cells) if held_out else np.nan,
    }
    scores = {name: objectives.statistic(problem.objective, loss) for name, loss in losses.items()}
    criteria = {"aic": np.nan, "bic": np.nan}
    if problem.objective == "likelihood":
        each = zip(problem.comparisons, problem.cells, strict=True)
        answers = sum(Observed.of(c, np.zeros(len(cells)), cells).answers.sum() for (_, c), cells in each)
        criteria = objectives.criteria(scores["fresh"], len(problem.free), answers)
    return {
        "comparisons": "; ".join(dict.fromkeys(comparison.name for _, comparison in problem.comparisons)),
        "free": len(problem.free),
        "objective": problem.objective,
        **scores,
        **criteria,
        "evaluations": found["evaluations"],
    }
