"""The points of a sweep."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from workbench.design import variables
from workbench.design.design import Design
from workbench.errors import InputError, unknown
from workbench.models.lineup import Lineup, adjusted, targets
from workbench.models.plugins import available

MOST_POINTS = 100_000

type Vary = Mapping[str, str | Iterable[Any]]


def axes(design: Design, models: Lineup, vary: Vary) -> dict[str, list[Any]]:
    """The values of each parameter or key of a phase, checked and in its own type."""
    checked, taken = {}, set[tuple[str, str]]()
    for key, given in vary.items():
        if _of_phase(design, key):
            whole = key.rpartition(".")[2] in variables.COUNTS
            values = [variables.typed(key, value) for value in _listed(key, given, whole)]
        else:
            aims = targets(models, key)
            if not taken.isdisjoint(aims):
                raise InputError(f"{key} is varied twice")
            taken.update(aims)
            label, name = aims[0]
            if name in models[label].files:
                raise InputError(
                    f"{key} is a file and can't be varied; give each file a model under its own label"
                )
            whole = isinstance(getattr(models[label], name), int)
            values = [getattr(adjusted(models, {key: v})[label], name) for v in _listed(key, given, whole)]
        checked[key] = list(dict.fromkeys(values))
        if not checked[key]:
            raise InputError(f"there are no values of {key} to try")
    if math.prod(map(len, checked.values())) > MOST_POINTS:
        raise InputError(f"the sweep has more than {MOST_POINTS:,} points, which is the limit")
    return checked


def points(axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def divided(design: Design, settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of phases, and those of models."""
    of_phases = {key: value for key, value in settings.items() if _of_phase(design, key)}
    return of_phases, {key: value for key, value in settings.items() if key not in of_phases}


def _of_phase(design: Design, key: str) -> bool:
    if variables.is_variable(design.spec, key):
        return True
    owner, _, name = key.rpartition(".")
    if owner and name in variables.KEYS and owner not in (*design.spec.models, *available()):
        known = [f"{phase}.{name}" for phase in variables.phases(design.spec)]
        raise InputError(unknown("phase in", key, known))
    return False


def _listed(key: str, given: Any, whole: bool) -> Iterable[Any]:
    if isinstance(given, str):
        return _spelled(key, given, whole)
    return given if isinstance(given, Iterable) else [given]


def _spelled(key: str, text: str, whole: bool) -> list[Any]:
    """`0.1,0.5,1`, or a range: `FROM:TO:POINTS`, with `:log` for equal ratios."""
    if ":" not in text:
        return [value.strip() for value in text.split(",")]
    logarithmic = text.endswith(":log")
    try:
        first, last, count = text.removesuffix(":log").split(":")
        start, stop, number = float(first), float(last), int(count)
        if not (2 <= number <= MOST_POINTS and math.isfinite(start - stop)) or (
            logarithmic and min(start, stop) <= 0
        ):
            raise ValueError
    except ValueError:
        raise InputError(
            f"{key}={text}: a range is FROM:TO:POINTS or FROM:TO:POINTS:log, with 2 to {MOST_POINTS:,} points "
            "and, on a log scale, both ends above 0"
        ) from None
    values = (np.geomspace if logarithmic else np.linspace)(start, stop, number)
    return [round(value) if whole else float(f"{value:.12g}") for value in values.tolist()]
