"""Which models take part in a run, under which labels and with which parameters."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.cobweb.parameters import AblationParameters
from workbench.design.design import Design
from workbench.errors import InputError, listing, unknown
from workbench.models.differences import spreads
from workbench.models.plugins import ORIGINS, available
from workbench.models.protocol import Model, Task, tailored
from workbench.validation import Mistake, under, validated

type Lineup = dict[str, Model]

# Settings that a description can leave out: the response rule and Cobweb's ablations, where they change nothing.
UNREMARKABLE = [
    (name, field.default) for name, field in (Model.model_fields | AblationParameters.model_fields).items()
]


def lineup(design: Design, labels: Sequence[str] | None = None) -> Lineup:
    """The experiment's models, or those of `labels`: each a label in the file or any model's name."""
    with design.source.document.located("models"):
        declared = {
            label: _model(design, label, settings or {}) for label, settings in design.spec.models.items()
        }
    for label in labels or ():
        if label not in declared and label not in available():
            raise InputError(unknown("model", label, declared | available()))
    return {
        label: declared[label] if label in declared else _model(design, label, {})
        for label in labels or declared
    }


def _model(design: Design, label: str, settings: Mapping[str, Any]) -> Model:
    name = str(settings.get("model", label))
    if name not in available():
        hint = "" if "model" in settings else "a label of your own needs 'model: NAME', and "
        hint = f" ({hint}a model of your own needs --plugin FILE)"
        raise Mistake(unknown("model", name, available()) + hint, label, "model")
    parameters = {key: value for key, value in settings.items() if key != "model"}
    for key, parse in available()[name].files.items():
        if isinstance(parameters.get(key), str | Path):
            with under(label, key):
                path, text = design.source.read(str(parameters[key]), design.source.folder)
            parameters[key] = parse(text, str(path))
    return validated(tailored(available()[name], *_names(design)), parameters, label)


def _names(design: Design) -> tuple[tuple[str, ...], ...]:
    """The features, distractors and categories of all conditions."""
    sets = [group.stimuli for group in design.groups]
    features = dict.fromkeys(*Task.of(stimuli).features for stimuli in sets)
    meaningful = {*(set(Task.of(stimuli).features) - stimuli.distractors) for stimuli in sets}
    return (
        tuple(name for name in features if name in meaningful),
        tuple(name for name in features if name not in meaningful),
        tuple(map(str, design.columns.levels["category"])),
    )


def lacking(models: Lineup) -> tuple[list[str], str]:
    """The labels of the models whose optional package is not installed, and what to say about them."""
    extras = {
        label: model.extra for label, model in models.items() if model.extra and not find_spec(model.extra)
    }
    names = ",".join(dict.fromkeys(extras.values()))
    return (
        list(extras),
        f"{listing(extras)} can't run without the extra '{names}': pip install -e '.[{names}]' in the workbench's folder",
    )


def check(design: Design, models: Lineup) -> None:
    """Refuse, before anything is simulated, a model that does not suit the design."""
    with design.source.document.located("individual_differences"):
        for key in design.spec.individual_differences:
            try:
                targets(lineup(design), key)
            except InputError as error:
                raise Mistake(str(error), key) from None
        for label, model in models.items():
            spreads(design, label, model)
    for label, model in models.items():
        for group in design.groups:
            try:
                model.check(Task.of(group.stimuli), group.timeline.lessons)
            except InputError as error:
                raise design.source.document.error(f"the model '{label}': {error}", "models", label) from None


def usable(design: Design) -> list[str]:
    """The labels that can be run here: the file's, then the names of the other models that suit the design."""
    declared = lineup(design)
    suited = dict(declared)
    for name in [name for name in available() if name not in declared]:
        with suppress(InputError):
            check(design, default := {name: available()[name]()})
            suited |= default
    return [label for label in suited if label not in lacking({label: suited[label]})[0]]


def targets(models: Lineup, key: str) -> list[tuple[str, str]]:
    """The (label, parameter) pairs that `alpha` or `narrow.alpha` stands for."""
    known: dict[str, list[tuple[str, str]]] = {}
    for label, model in models.items():
        for name in type(model).model_fields:
            known.setdefault(name, []).append((label, name))
            known[f"{label}.{name}"] = [(label, name)]
    if key not in known:
        raise InputError(unknown("parameter", key, known))
    return known[key]


def adjusted(models: Lineup, parameters: Mapping[str, Any]) -> Lineup:
    """A setting for one label wins over a setting for all."""
    changed = dict(models)
    for key in sorted(parameters, key=lambda key: "." in key):
        for label, name in targets(models, key):
            changed[label] = validated(type(models[label]), dict(changed[label]) | {name: parameters[key]})
    return changed


def settings(model: Model) -> dict[str, Any]:
    """As an experiment file would give them."""
    return {"model": name_of(model)} | model.model_dump()


def name_of(model: Model) -> str:
    return next(name for name, kind in available().items() if kind is model.kind())


def origins(models: Lineup) -> dict[str, str]:
    """Where the code of users' own models came from."""
    return {name: ORIGINS[name] for name in map(name_of, models.values()) if name in ORIGINS}
