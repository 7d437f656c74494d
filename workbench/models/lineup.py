"""Which models take part in a run, under which labels and with which parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.design.design import Design
from workbench.errors import InputError, unknown
from workbench.models import MODELS
from workbench.models.protocol import Model
from workbench.validation import Mistake, validated

type Lineup = dict[str, Model]


def lineup(design: Design, labels: Sequence[str] | None = None) -> Lineup:
    """The experiment's models, or those of `labels`: each a label in the file or any model's name."""
    with design.source.document.located("models"):
        declared = {label: _model(label, settings or {}) for label, settings in design.spec.models.items()}
    for label in labels or ():
        if label not in declared and label not in MODELS:
            raise InputError(unknown("model", label, declared | MODELS))
    return {label: declared[label] if label in declared else MODELS[label]() for label in labels or declared}


def _model(label: str, settings: Mapping[str, Any]) -> Model:
    name = str(settings.get("model", label))
    if name not in MODELS:
        hint = "" if "model" in settings else " (a label of your own needs 'model: NAME')"
        raise Mistake(unknown("model", name, MODELS) + hint, label, "model")
    return validated(MODELS[name], {key: value for key, value in settings.items() if key != "model"}, label)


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
    return {"model": next(name for name, kind in MODELS.items() if kind is type(model))} | model.model_dump()
