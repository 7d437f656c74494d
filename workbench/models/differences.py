"""Parameters that are drawn for each participant, around the model's own."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import ndtr, ndtri

from workbench.chance import streams, uniform
from workbench.design.design import Design
from workbench.design.schema import Spread
from workbench.models.protocol import Model
from workbench.validation import Mistake


def spreads(design: Design, label: str, model: Model) -> dict[str, Spread]:
    """By name of parameter. One that is given for the label wins over one for all models."""
    given = design.spec.individual_differences
    found = {}
    for name in type(model).model_fields if given else ():
        key = f"{label}.{name}" if f"{label}.{name}" in given else name
        if key in given:
            value = getattr(model, name)
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise Mistake(f"{name} is no number in the model '{label}', so it can't be drawn", key)
            if given[key].log_sd and value <= 0:
                raise Mistake(f"log_sd needs a value above 0 to vary around, and {name} is {value:g}", key)
            found[name] = given[key]
    return found


def drawn(
    design: Design, condition: str, label: str, model: Model, participants: range
) -> dict[str, NDArray[np.float64]]:
    """Each participant's values, from a distribution that is cut off at the parameter's limits."""
    values = {}
    for name, spread in spreads(design, label, model).items():
        limits = _limits(model, name)
        centre, ends = np.float64(getattr(model, name)), np.array(limits)
        if spread.log_sd:
            centre, ends = np.log(centre), np.log(np.maximum(ends, 1e-300))
        deviation = spread.log_sd or spread.sd
        low, high = ndtr((ends - centre) / deviation)
        luck = uniform(streams(participants, design.spec.seed, condition, "parameter", name), 1)[:, 0]
        own = centre + deviation * ndtri(low + (high - low) * luck)
        own = np.clip(np.exp(own) if spread.log_sd else own, *limits)
        values[name] = own.round() if _is_whole(model, name) else own
    return values


def individual(model: Model, values: Mapping[str, NDArray[np.float64]], row: int) -> Model:
    own = {name: int(v[row]) if _is_whole(model, name) else float(v[row]) for name, v in values.items()}
    return model.model_copy(update=own) if own else model


def _is_whole(model: Model, name: str) -> bool:
    return type(model).model_fields[name].annotation is int


def _limits(model: Model, name: str) -> tuple[float, float]:
    low, high = -1e18, 1e18
    for bound in type(model).model_fields[name].metadata:
        low, high = getattr(bound, "ge", low), getattr(bound, "le", high)
        low = math.nextafter(bound.gt, math.inf) if hasattr(bound, "gt") else low
        high = math.nextafter(bound.lt, -math.inf) if hasattr(bound, "lt") else high
    return low, high
