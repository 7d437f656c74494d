"""Every model on every experiment: a grid of fits and effects."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import pandas as pd

from workbench.design.design import Design
from workbench.design.files import Source, bundled
from workbench.errors import InputError
from workbench.fitting import disagreement, groups
from workbench.fitting.groups import Problem, Target
from workbench.fitting.objectives import RESPONSE_RULE
from workbench.fitting.plan import Plan
from workbench.fitting.space import with_values
from workbench.fitting.units import Units
from workbench.models.lineup import Lineup
from workbench.models.plugins import available
from workbench.models.protocol import Model, Seeing, Task
from workbench.results.findings import Tables
from workbench.simulate.pieces import Workers

HEADINGS = ["experiment", "kind", "name"]


def studies() -> list[str]:
    """The bundled experiments that have human data."""
    comparisons = {name: Source.of(name).document.data.get("comparisons", {}) for name in bundled()}
    return [name for name, own in comparisons.items() if any("human" in spec for spec in own.values())]


def rivals(design: Design) -> list[str]:
    """The file's models, and the theories of human learning: those with free parameters, and not for images."""
    theories = [name for name, kind in available().items() if kind.free and not issubclass(kind, Seeing)]
    images = any(group.stimuli.image for group in design.groups)
    return list(dict.fromkeys([*design.spec.models, *([] if images else theories)]))


def questions(
    plan: Plan, everywhere: bool, phases: Sequence[str], power: float
) -> dict[str, disagreement.Question]:
    """For the experiments on which to tell the models apart."""
    return {
        name: disagreement.Question.of(design, phases, power, plan.options.get("participants"))
        for name, design in plan.designs.items()
        if everywhere or not any(comparison.human for comparison in design.comparisons)
    }


def compare(plan: Plan, fit: bool, planned: Mapping[str, disagreement.Question], workers: Workers) -> Tables:
    for label in plan.versions.keys() & HEADINGS:
        raise InputError(f"the grid has a column '{label}' of its own; give the model another label")
    models: dict[str, Lineup] = {}
    problems, notes = [], []
    for name, design in plan.designs.items():
        models[name], wanted = {}, None
        with suppress(InputError):  # there are no human data to fit
            wanted = groups.choose({name: design}, None, []) if fit else None
        for label, model in plan.models[name].items():
            if reason := _unsuited(design, model):
                notes.append((label, name, f"not run: {reason}"))
                continue
            models[name][label] = model
            if wanted:
                objective, chosen = wanted
                target = Target(name, design, label, model, chosen[name])
                if reason := target.obstacle(objective):
                    notes.append((label, name, f"not fitted: {reason}"))
                    continue
                free = plan.request.space(label, [model], RESPONSE_RULE[objective], Units([design]))
                problems.append(Problem([target], free, objective, plan.evaluations))
    if not any(models.values()):
        raise InputError(f"{notes[0][0]} on {notes[0][1]}: {notes[0][2]}")
    best, tables = groups.solve(problems, workers)
    for problem, values in zip(problems, best, strict=True):
        models[problem.scope][problem.label] = with_values(problem.targets[0].model, values)
    fitted = {problem.scope for problem in problems}
    runs = [
        ({"experiment": name}, groups.with_fresh_seed(design) if name in fitted else design, models[name])
        for name, design in plan.designs.items()
        if models[name]
    ]
    answers = []
    for name, question in planned.items():
        reasons = {label: question.obstacle(model) for label, model in models[name].items()}
        notes += [(label, name, f"not told apart: {reason}") for label, reason in reasons.items() if reason]
        if len(able := {label: model for label, model in models[name].items() if not reasons[label]}) > 1:
            answers.append(
                {
                    kind: groups.under({"experiment": name}, table)
                    for kind, table in question.answer(able, workers).items()
                }
            )
    warnings = pd.DataFrame(notes, columns=tables["warnings"].columns, dtype="str")
    tables["warnings"] = groups.stacked([warnings, tables["warnings"]])
    tables = {kind: table.rename(columns={"fitted_to": "experiment"}) for kind, table in tables.items()}
    tables |= groups.summarize(runs, workers)
    tables |= {
        kind: groups.stacked([own[kind] for own in answers]) for kind in (answers[0] if answers else ())
    }
    labels = list(plan.versions)
    rows = [*_rows(name, list(own), tables) for name, own in models.items()]
    return {
        "grid": pd.DataFrame(rows, columns=[*HEADINGS, *labels], dtype="str"),
        "overview": _overview(tables["effects"], labels),
        **tables,
    }


def _overview(effects: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """An effect that a model can't be tested on counts as one that it does not show."""
    effects = effects[effects.model.isin(labels)]
    holding = (effects.verdict == "holds").groupby([effects.experiment, effects.model], sort=False)
    return holding.agg(holds="sum", effects="size").reset_index()


def _unsuited(design: Design, model: Model) -> str | None:
    try:
        for group in design.groups:
            model.check(Task.of(group.stimuli), group.timeline.lessons)
    except InputError as error:
        return str(error)
    return None


def _rows(experiment: str, labels: list[str], tables: Tables) -> Iterator[dict[str, str]]:
    """One experiment's part of the grid, as text to read. The other tables have the numbers."""
    models, fits, effects = (
        tables[kind][tables[kind].experiment == experiment] for kind in ("models", "fits", "effects")
    )

    def row(
        kind: str, name: object, who: Sequence[str], cells: Sequence[object], form: str = ""
    ) -> dict[str, str]:
        texts = {label: format(cell, form) for label, cell in zip(who, cells, strict=True) if pd.notna(cell)}
        return dict(zip(HEADINGS, (experiment, kind, str(name)), strict=True)) | texts

    free = dict(zip(models.model, models.free, strict=True))
    yield row("count", "free parameters", labels, [free.get(label, 0) for label in labels])
    for (name, objective), own in models.groupby(["comparisons", "objective"]):
        if objective == "likelihood":
            yield row("BIC", name, own.model, own.bic, ".1f")
        elif objective == "sse":
            yield row("SSE", name, own.model, own.fresh, ".3f")
    for name, own in fits.groupby("comparison", sort=False):
        title = f"{name} (fitted)" if name in set(models.comparisons) else name
        yield row("Spearman", title, own.model, own.spearman, "z.2f")
    effects = effects[effects.model.isin(labels)]  # not those between two models
    for name, own in effects.groupby("effect", sort=False):
        yield row("effect", name, own.model, own.verdict)
