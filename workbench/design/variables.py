"""The keys of a phase that can be set or varied like a parameter, as PHASE.KEY."""

from collections.abc import Mapping
from typing import Any

from workbench.design.schema import Experiment, Phase, Runs
from workbench.errors import InputError, unknown
from workbench.validation import under, validated

# Those that leave the tables' columns as they are. `repeat` stands for `order: {repeat: ...}`.
COUNTS = ("blocks", "repeats", "trials", "sample", "per_category")
KEYS = (*COUNTS, "feedback", "order", "repeat")


def phases(spec: Experiment) -> list[str]:
    schedules = [spec.schedule, *(own.schedule for own in spec.conditions.values() if own)]
    return [*(phase.name for phase in schedule) for schedule in schedules]


def is_variable(spec: Experiment, key: str) -> bool:
    """A model's label wins over a phase of the same name, for any key that no phase has."""
    phase, _, name = key.rpartition(".")
    if phase not in phases(spec):
        return False
    if name not in KEYS and phase not in spec.models:
        raise InputError(f"{key}: {unknown('key to vary in a phase', name, KEYS)}")
    return name in KEYS


def typed(key: str, value: Any) -> Any:
    """A value as the schema reads it."""
    name = key.rpartition(".")[2]
    if name == "repeat":
        return validated(Runs, {name: value}).repeat
    return getattr(validated(Phase, {"train": "any", name: value}), name)


def changed(spec: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """In every phase of that name, whatever its condition."""

    def schedule(phases: list[Phase], *at: str) -> list[Phase]:
        with under(*at, "schedule"):
            return [_changed(phase, changes, place) for place, phase in enumerate(phases)]

    conditions = {
        name: own and own.model_copy(update={"schedule": schedule(own.schedule, "conditions", name)})
        for name, own in spec.conditions.items()
    }
    return spec.model_copy(update={"schedule": schedule(spec.schedule), "conditions": conditions})


def _changed(phase: Phase, changes: Mapping[str, Any], place: int) -> Phase:
    own = {
        key.rpartition(".")[2]: value
        for key, value in changes.items()
        if key.rpartition(".")[0] == phase.name
    }
    if "repeat" in own:
        own["order"] = {"repeat": own.pop("repeat")}
    return validated(Phase, dict(phase) | own, place) if own else phase
