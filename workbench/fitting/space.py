"""Which parameters a fit may change, and between which bounds."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import InputError, listing, unknown
from workbench.fitting.units import Units
from workbench.models.protocol import Model
from workbench.validation import validated

WIDE = 20  # a range whose ends differ by this factor is searched on a log scale
MOST_FREE = 100
# The columns of a row of `estimates`.
ESTIMATE = {"parameter": "str", "value": "float64", "low": "float64", "high": "float64", "at_bound": "str"}

type Values = dict[str, float]
type Bounds = str | Sequence[float]  # "LOW:HIGH", or the pair
type Versions = Mapping[str, Sequence[Model]]  # for each label, the model as each experiment has it


@dataclass(frozen=True)
class Free:
    """A parameter, whose range is mapped onto shares from 0 to 1."""

    name: str
    low: float
    high: float
    whole: bool = False
    span: float = 0  # above 0 for a similarity per unit, which acts as value ** span

    def value(self, share: float) -> float:
        """To six digits, so that the value as it is printed gives the same results."""
        if not 0 < share < 1:
            return self.low if share <= 0 else self.high
        if self.span:
            steepness = self._steepness(self.low) * (1 - share) + self._steepness(self.high) * share
            exact = math.exp(-math.expm1(steepness) / self.span)
        elif self._logarithmic:
            exact = self.low * (self.high / self.low) ** share
        else:
            exact = self.low + (self.high - self.low) * share
        rounded = (
            round(exact) if self.whole else float(significant(exact, 6) if self.span else f"{exact:.6g}")
        )
        return min(max(rounded, self.low), self.high)

    def share(self, value: float) -> float:
        if self.span:
            low, high = self._steepness(self.low), self._steepness(self.high)
            return (self._steepness(value) - low) / (high - low)
        if self._logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def _steepness(self, value: float) -> float:
        """A log scale for how fast similarity falls across the feature, which still reaches a value of 1."""
        return math.log1p(-math.log(value) * self.span)

    @property
    def _logarithmic(self) -> bool:
        return 0 < self.low * WIDE <= self.high


def significant(value: float, digits: int) -> str:
    """The nines of a value just below 1 don't count, since all that a similarity per unit says follows them."""
    nines = int(-math.log10(1 - value)) if 0.99 < value < 1 else 0
    return f"{value:.{min(digits + nines, 15)}g}"


@dataclass(frozen=True)
class Request:
    """What the user asks for. A key is `alpha` or `LABEL.alpha`, and `s` stands for every `s_FEATURE`."""

    free: Sequence[str] = ()
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def check(self, models: Versions) -> None:
        known = [
            key
            for label, versions in models.items()
            for model in versions
            for name in (*type(model).model_fields, *model.by_feature, *model.by_category)
            for key in (name, f"{label}.{name}")
        ]
        for key in (*self.free, *self.bounds, *self.fixed):
            if key not in known:
                raise InputError(unknown("parameter", key, known))

    def settled(self, label: str, model: Model) -> Model:
        return with_values(model, _meant(self.fixed, label, model))

    def space(
        self, label: str, versions: Sequence[Model], response: Sequence[str], units: Units
    ) -> list[Free]:
        """A model that `free` does not mention has its usual parameters, and those of the `response` rule."""
        free: dict[str, Free] = {}
        for model in versions:
            fixed, bounds = _meant(self.fixed, label, model), _meant(self.bounds, label, model)
            chosen = _meant(dict.fromkeys(self.free), label, model)
            for name in fixed.keys() & {*chosen, *bounds}:
                setting = _narrowness(self.fixed, label, model, name)
                freeing = _narrowness([*self.free, *self.bounds], label, model, name)
                if setting == freeing:
                    raise InputError(
                        f"{label}.{name} is both set and free; drop one, or say which model each is for, "
                        f"as in LABEL.{name}"
                    )
                if freeing > setting:
                    del fixed[name]
            usual = [*model.free, *(n for n in response if n != "gamma" or not model.scales_responses)]
            for name in (*(chosen or usual), *bounds):
                if name not in fixed and name not in free:
                    free[name] = _free(label, name, versions, bounds.get(name), units)
        if len(free) > MOST_FREE:
            raise InputError(
                f"{label} has over {MOST_FREE} free parameters, which is the limit: {listing(free)}"
            )
        return list(free.values())


def _meant[T](given: Mapping[str, T], label: str, model: Model) -> dict[str, T]:
    """By name of this model's parameters. Of two keys for one parameter, the narrower wins."""
    names = type(model).model_fields
    return {name: given[key] for name in names for key in _keys(label, model, name) if key in given}


def _keys(label: str, model: Model, name: str) -> list[str]:
    """Those that stand for a parameter, from the widest to the narrowest."""
    families = [family for family in (*model.by_feature, *model.by_category) if name.startswith(f"{family}_")]
    return [*(own, f"{label}.{own}") for own in (*families, name)]


def _narrowness(given: Collection[str], label: str, model: Model, name: str) -> int:
    return max(place for place, key in enumerate(_keys(label, model, name)) if key in given)


def _free(label: str, name: str, versions: Sequence[Model], given: Bounds | None, units: Units) -> Free:
    """The usual range is widened to hold the parameter's present value."""
    owners = [model for model in versions if name in type(model).model_fields]
    declared, present = type(owners[0]).model_fields[name], [getattr(model, name) for model in owners]
    if any(type(value) not in (int, float) for value in present):
        raise InputError(f"{label}.{name} is not a number, so it can't be fitted; a sweep can vary it")
    if given is None and not declared.examples:
        raise InputError(f"{label}.{name} has no usual range; give one, as in --bounds {name}=0.1:10")
    if given is None:
        ends = [*(float(significant(end, 6)) for end in units.usual(owners[0], name)), *present]
        given = min(ends), max(ends)
    try:
        low, high = map(float, given.split(":") if isinstance(given, str) else given)
    except TypeError, ValueError:
        raise InputError(f"the bounds of {name} must be LOW:HIGH, as in 0.1:10, not {given}") from None
    try:
        low, high = (getattr(with_values(owners[0], {name: end}), name) for end in (low, high))
    except InputError as error:
        raise InputError(f"the bounds of {label}.{name}: {error}") from None
    if not low < high:
        raise InputError(f"the lower bound of {name} must be below the upper; to fix it, use --set")
    return Free(name, low, high, declared.annotation is int, units.span(owners[0], name))


def with_values(model: Model, values: Mapping[str, Any]) -> Model:
    """In a fit to several experiments, some values are for features that this one lacks."""
    own = {name: value for name, value in values.items() if name in type(model).model_fields}
    return validated(type(model), dict(model) | own)


def values_of(model: Model, free: Sequence[Free]) -> Values:
    return {f.name: getattr(model, f.name) for f in free if f.name in type(model).model_fields}


def estimates(free: Sequence[Free], values: Values, at_bound: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    for f in free:
        yield dict(
            zip(ESTIMATE, (f.name, values.get(f.name), f.low, f.high, at_bound.get(f.name)), strict=True)
        )
