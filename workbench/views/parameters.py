"""Controls for a model's parameters, made from their declarations."""

import math
from collections.abc import Collection
from typing import Any, Literal, get_args, get_origin

import numpy as np
import streamlit as st
from pydantic.fields import FieldInfo

from workbench.errors import InputError
from workbench.models.lineup import Lineup, adjusted
from workbench.views import address, text

STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # of a slider within one power of ten


def changes(models: Lineup, left_out: Collection[tuple[str, str]]) -> dict[str, Any]:
    """The parameters that differ from the file's, as `LABEL.name`. One model's are in view at a time."""
    values = {
        (label, name): _value(models, label, name)
        for label, model in models.items()
        for name in type(model).model_fields
        if (label, name) not in left_out and name not in model.files  # a URL must not name a file to read
    }
    label = next(iter(models))
    if len(models) > 1:
        label = address.choice("Parameters of", "editing", list(models))
    names = [name for owner, name in values if owner == label]
    main = [name for name in names if name in getattr(models[label], "free", ["alpha"])][:3]
    for name in main:
        _control(models, label, name, values[label, name])
    if others := [name for name in names if name not in main]:
        with st.expander("Other parameters"):
            for name in others:
                _control(models, label, name, values[label, name])
    return {f"{label}.{name}": v for (label, name), v in values.items() if v != getattr(models[label], name)}


def _value(models: Lineup, label: str, name: str) -> Any:
    """That of the URL, if the model accepts it."""
    key, given = f"{label}.{name}", getattr(models[label], name)
    try:
        return (
            getattr(adjusted(models, {key: texts[0]})[label], name) if (texts := address.read(key)) else given
        )
    except InputError:
        return given


def _control(models: Lineup, label: str, name: str, value: Any) -> None:
    field, given = type(models[label]).model_fields[name], getattr(models[label], name)
    title, key = text.escaped(name), f"{label}.{name}"
    if isinstance(value, bool):
        address.widget(st.toggle, title, key, value, help=field.description)
    elif get_origin(field.annotation) is Literal:
        address.widget(
            st.selectbox, title, key, value, options=get_args(field.annotation), help=field.description
        )
    elif isinstance(value, int | float):
        # A slider tells its stops apart by their labels.
        stops = {short(stop): stop for stop in (*_stops(field, given or value), given or 0, value)}
        options = sorted(stop for stop in stops.values() if bounds(field)[0] <= stop)
        address.widget(
            st.select_slider, title, key, value, options=options, format_func=short, help=field.description
        )


def _stops(field: FieldInfo, given: float) -> list[float]:
    low, high = usual_range(field, given)
    if low <= 0:
        return [type(given)(round(stop, 6)) for stop in np.linspace(low, high, 21).tolist()]
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    stops = [float(f"{step}e{power}") for power in powers for step in STEPS]
    return [type(given)(stop) for stop in stops if low <= stop <= high]


def short(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def bounds(field: FieldInfo) -> tuple[float, float]:
    limits = {
        name: getattr(rule, name) for rule in field.metadata for name in ("ge", "le") if hasattr(rule, name)
    }
    return limits.get("ge", -1e12), limits.get("le", 1e12)


def usual_range(field: FieldInfo, given: float) -> tuple[float, float]:
    """For a slider or a sweep: the parameter's two `examples`, or a factor of 10 each way."""
    least, most = bounds(field)
    low, high = field.examples or ((given / 10, given * 10) if given > 0 else (given, given + 1))
    return max(low, least), min(high, most)
