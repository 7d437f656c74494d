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
from workbench.fitting.objectives import OBJECTIVES, RESPONSE_RULE, Mask, Observed, Vector
from workbench.fitting.plan import Plan
from workbench.fitting.search import Found, search
from workbench.fitting.space import ESTIMATE, Free, Values, estimates, values_of, with_values
from workbench.models.limits import obstacle
from workbench.models.lineup import Lineup, check
from workbench.models.protocol import Model
from workbench.results.findings import Tables, typed
from workbench.results.folder import TABLES
from workbench.simulate.pieces import Workers
from workbench.study import rows_at, scored

ALL, EACH = "all at once", "each alone"  # in place of an experiment's name
KEYS = {"model": "str", "fitted_to": "str"}
SCORES = ["start", "searched", "fresh", "cross_validated"]
MODEL_COLUMNS = (
    KEYS
    | {"comparisons": "str", "free": "int64", "objective": "str"}
    | dict.fromkeys([*SCORES, "aic", "bic"], "float64")
    | {"answers": "Int64", "evaluations": "int64"}
)


@dataclass(frozen=True)
class Target:
    """One experiment's human data, and the model as that experiment has it."""

    name: str
    design: Design
    label: str
    model: Model
    chosen: list[str]  # the comparisons to fit

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for comparison in self.design.comparisons if comparison.name in self.chosen]

    def obstacle(self, objective: str) -> str | None:
        """Why the model can't be fitted to them."""
        for comparison in self.comparisons:
            if self.label not in (comparison.cells.models or [self.label]):
                return f"the comparison '{comparison.name}' is of other models"
            if reason := obstacle(self.model, comparison.cells):
                return reason
            if self.design.spec.response == "max" and (reason := objectives.unsampled(comparison, objective)):
                return reason
        return None


@dataclass(frozen=True)
class Problem:
    """One set of parameter values to find. Every evaluation simulates the same participants."""

    targets: list[Target]
    free: list[Free]
    objective: str
    evaluations: int | None

    @property
    def label(self) -> str:
        return self.targets[0].label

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
        return objectives.loss(
            self.objective, [Observed.of(c, m, kept) for (_, c), m, kept in each if kept.any()]
        )


def with_fresh_seed(design: Design) -> Design:
    """Other participants than those whose luck the search could have fitted."""
    return replace(design, spec=design.spec.model_copy(update={"seed": (design.spec.seed + 1) % 2**63}))


def choose(
    designs: Mapping[str, Design], objective: str | None, names: Sequence[str]
) -> tuple[str, dict[str, list[str]]]:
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
            raise InputError(
                f"{name} has no comparison {f'named {listing(names)}' if names else 'with human data'} to fit"
            )
    if not objective:
        objective = _usual(list(offered.values()), bool(names))
    chosen = {}
    for name, own in offered.items():
        suited = [c.name for c in own if objectives.suits(c, objective)]
        if len(suited) < (len(own) if names else 1):
            raise InputError(f"{name}: a fit by {objective} needs {OBJECTIVES[objective]}")
        chosen[name] = suited if names else suited[:1]
    return objective, chosen


def _usual(offered: list[list[Comparison]], named: bool) -> str:
    """Likelihood wherever there are counts; or else the best that each experiment's first comparison allows."""
    enough = all if named else any
    if all(enough(objectives.suits(c, "likelihood") for c in own) for own in offered):
        return "likelihood"
    leading = [*(own if named else own[:1]) for own in offered]
    return "sse" if all(objectives.suits(c, "sse") for c in leading) else "spearman"


def problems(plan: Plan, objective: str, chosen: Mapping[str, list[str]]) -> list[Problem]:
    """For each model: all its experiments at once, if there are several, and each alone."""
    for name, design in plan.designs.items():
        check(design, plan.models[name])
    made = []
    for label, free in plan.spaces(RESPONSE_RULE[objective]).items():
        targets = [
            Target(name, design, label, plan.models[name][label], chosen[name])
            for name, design in plan.designs.items()
            if label in plan.models[name]
        ]
        if len(targets) > 1:
            made.append(Problem(targets, free, objective, plan.evaluations))
        for target in targets:
            if reason := target.obstacle(objective):
                raise InputError(f"{label} can't be fitted to {target.name}: {reason}")
            own = [f for f in free if f.name in type(target.model).model_fields]
            made.append(Problem([target], own, objective, plan.evaluations))
    return made


def fit(problems: Sequence[Problem], workers: Workers, column: str | None, most_folds: int) -> Tables:
    """`solve`, and then each experiment's own tables at the fitted values, on a fresh seed."""
    best, tables = solve(problems, workers, column, most_folds)
    runs = [
        (
            {"fitted_to": problem.scope, "experiment": target.name},
            with_fresh_seed(target.design),
            {problem.label: with_values(target.model, values)},
        )
        for problem, values in zip(problems, best, strict=True)
        for target in problem.targets
    ]
    return tables | {"models": _with_totals(tables["models"])} | summarize(runs, workers)


def solve(
    problems: Sequence[Problem], workers: Workers, column: str | None = None, most_folds: int = 0
) -> tuple[list[Values], Tables]:
    """Each problem's best values, and the tables `models`, `parameters` and `warnings`.

    With a `column`, each is also fitted without each fold of its levels, to predict that fold.
    """
    joint = {problem.label for problem in problems if problem.scope == ALL}
    assigned = [
        []
        if not column or (column == folds.EXPERIMENT and problem.label in joint and problem.scope != ALL)
        else folds.assign(problem.comparisons, column, most_folds)
        for problem in problems
    ]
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
        parameters += [about | row for row in estimates(problem.free, found["values"], found["at_bound"])]
        warnings += [about | {"warning": text} for text in found["warnings"]]
    return best, {
        "models": typed(models, MODEL_COLUMNS),
        "parameters": typed(parameters, KEYS | ESTIMATE),
        "warnings": typed(warnings, KEYS | {"warning": "str"}),
    }


def summarize(runs: Sequence[tuple[Mapping[str, str], Design, Lineup]], workers: Workers) -> Tables:
    """The means, fits and effects of several runs, each under the columns that name it."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in TABLES}
    done = workers.finish([partial(rows_at, design, models, {}) for _, design, models in runs])
    for (about, design, _), rows in zip(runs, done, strict=True):
        summary = Summary(design)
        summary.add(rows)
        for name, table in summary.tables([]).items():
            parts[name].append(under(about, table))
    return {name: stacked(tables) for name, tables in parts.items()}


def under(about: Mapping[str, str], table: pd.DataFrame) -> pd.DataFrame:
    """With some constant columns in front. A tag of the same name gives way."""
    table = table.rename(columns={name: f"{name}_tag" for name in about})
    return pd.concat([pd.DataFrame(about, table.index, dtype="str"), table], axis=1)


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Experiments may give one name to numbers and to text, as with a tag called `segment`."""
    whole = pd.concat(tables, ignore_index=True)
    return whole.astype({name: "str" for name, kind in whole.dtypes.items() if kind == np.dtype(object)})


def _fit(problem: Problem, cells: list[Mask]) -> tuple[Found, list[Vector]]:
    """A piece: the best values for some cells, and the means that they give in all cells on a fresh seed."""
    starts = [values_of(target.model, problem.free) for target in problem.targets]
    start = {**own for own in starts}
    agreed = all(own.items() <= start.items() for own in starts)

    def loss(values: Values) -> float:
        return problem.loss(problem.means(values), cells)

    found = search(loss, problem.free, start if agreed else {}, problem.evaluations)
    return found, problem.means(found["values"], fresh=True)


def _training_sets(problem: Problem, assigned: list[NDArray[np.intp]]) -> list[list[Mask]]:
    count = max((int(own.max()) + 1 for own in assigned), default=0)
    sets = [[(own >= 0) & (own != fold) for own in assigned] for fold in range(count)]
    if problem.objective == "spearman" and any(0 < cells.sum() < 3 for each in sets for cells in each):
        raise InputError(
            f"{problem.scope}: leaving out a fold leaves fewer than 3 cells, too few for a correlation"
        )
    return sets


def _held_out(assigned: list[NDArray[np.intp]], means: list[list[Vector]]) -> list[Vector]:
    """Each cell's mean under the values that were fitted without it."""
    return [
        np.array([fold[place] for fold in means])[own, np.arange(len(own))]
        for place, own in enumerate(assigned)
    ]


def _scores(problem: Problem, found: Found, fresh: list[Vector], held_out: list[Vector]) -> dict[str, Any]:
    losses = {
        "start": found["start_loss"],
        "searched": found["loss"],
        "fresh": problem.loss([np.array(means) for means in fresh], problem.cells),
        "cross_validated": problem.loss(held_out, problem.cells) if held_out else np.nan,
    }
    scores = {name: objectives.statistic(problem.objective, loss) for name, loss in losses.items()}
    if problem.objective == "likelihood":
        each = zip(problem.comparisons, problem.cells, strict=True)
        answers = sum(Observed.of(c, np.zeros(len(cells)), cells).answers.sum() for (_, c), cells in each)
        scores |= {"answers": round(answers)} | objectives.criteria(
            scores["fresh"], len(problem.free), answers
        )
    return scores | {
        "comparisons": "; ".join(dict.fromkeys(comparison.name for _, comparison in problem.comparisons)),
        "free": len(problem.free),
        "objective": problem.objective,
        "evaluations": found["evaluations"],
    }


def _with_totals(models: pd.DataFrame) -> pd.DataFrame:
    """After each fit to all at once, the separate fits taken together: what sharing the values is to be set against."""
    rows = []
    for row in models.to_dict("records"):
        rows.append(row)
        if row["fitted_to"] == ALL:
            alone = models[(models.model == row["model"]) & (models.fitted_to != ALL)]
            total = row | {"fitted_to": EACH} | alone[["free", "evaluations"]].sum().to_dict()
            total |= (
                alone[SCORES].agg("mean" if row["objective"] == "spearman" else "sum", skipna=False).to_dict()
            )
            if row["objective"] == "likelihood":
                total |= objectives.criteria(total["fresh"], total["free"], total["answers"])
            rows.append(total)
    return typed(rows, MODEL_COLUMNS)
