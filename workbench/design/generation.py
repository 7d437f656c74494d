"""Items whose features are drawn for each participant: a centre, and noise around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import ndtri

from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING
from workbench.design.schema import MOST_GENERATED, Generator
from workbench.errors import unknown
from workbench.validation import Mistake, under

MOST_DRAWN = 20_000_000  # items times features, for one participant

type Codes = NDArray[np.int32]
type Numbers = NDArray[np.float64]


class _Recipe(NamedTuple):
    spec: Generator
    rows: slice
    prototype: int | None
    factor: Numbers | None  # lower triangular; times its transpose, the covariance


@dataclass(frozen=True)
class Generation:
    """It draws all of a set's items, so that a condition can keep some without their prototypes."""

    recipes: list[_Recipe]
    codes: Codes  # (items, attributes): what is the same for everyone
    numbers: Numbers  # (items, numeric features)
    sizes: NDArray[np.intp]  # of the attributes; 0 for the category and for distractors
    kept: NDArray[np.intp]

    @classmethod
    def of(
        cls, specs: list[Generator], ids: list[str], codes: Codes, numbers: Numbers, sizes: list[int]
    ) -> Self:
        """The generated items are the last rows. The paths of mistakes start at a generator's place."""
        recipes, start = [], len(ids) - sum(spec.n for spec in specs)
        rows = {name: row for row, name in enumerate(ids)}
        for place, spec in enumerate(specs):
            with under(place):
                if (start + spec.n) * (len(sizes) + numbers.shape[1]) > MOST_DRAWN:
                    raise Mistake(f"items times features is over the limit of {MOST_DRAWN:,}", "n")
                if spec.prototype and rows.get(spec.prototype, start) >= start:
                    raise Mistake(unknown("earlier item", spec.prototype, ids[:start]), "prototype")
                if spec.distort and max(sizes) < 2:
                    raise Mistake("distort changes nominal features, and there are none; use sd", "distort")
                _check_lengths(spec, numbers.shape[1])
                factor = _factor(spec, numbers.shape[1])
            recipes.append(
                _Recipe(spec, slice(start, start + spec.n), rows.get(spec.prototype or ""), factor)
            )
            start += spec.n
        return cls(recipes, codes, numbers, np.array(sizes), np.arange(len(ids)))

    @cached_property
    def drawn(self) -> NDArray[np.bool_]:
        """Which of the kept items are generated."""
        return np.asarray(self.kept >= self.recipes[0].rows.start)

    @cached_property
    def varying(self) -> NDArray[np.bool_]:
        """Which attributes differ between participants."""
        varying = np.zeros(len(self.sizes), bool)
        for spec, rows, prototype, _ in self.recipes:
            varying |= bool(spec.distort) | ((self.codes[rows.start] == MISSING) & (prototype is None))
        return varying & (self.sizes > 0)

    def draw(self, seed: int, condition: str, participants: range) -> tuple[Codes, Numbers]:
        """Both are (participants, items, features)."""
        codes = self.codes[None].repeat(len(participants), axis=0)
        numbers = self.numbers[None].repeat(len(participants), axis=0)
        for recipe in self.recipes:
            key = seed, condition, "generate", recipe.spec.id
            if self.sizes.any():
                self._draw_codes(recipe, codes, streams(participants, *key, "nominal"))
            if numbers.shape[2]:
                _draw_numbers(recipe, numbers, streams(participants, *key, "numeric"))
        return codes.take(self.kept, axis=1), numbers.take(self.kept, axis=1)

    def _draw_codes(self, recipe: _Recipe, codes: Codes, keys: NDArray[np.uint64]) -> None:
        features = np.flatnonzero(self.sizes)
        sizes, fixed = self.sizes[features], codes[:, recipe.rows, features]
        value, whether, step = np.moveaxis(uniform(keys, recipe.spec.n, len(features), 3), -1, 0)
        centre = value * sizes if recipe.prototype is None else codes[:, recipe.prototype][:, None, features]
        centre = np.where(fixed == MISSING, centre.astype(np.int32), fixed)
        other = (centre + 1 + (step * (sizes - 1)).astype(np.int32)) % sizes
        changes = (whether < (recipe.spec.distort or 0)) & (centre != MISSING)
        codes[:, recipe.rows, features] = np.where(changes, other, centre)


def _draw_numbers(recipe: _Recipe, numbers: Numbers, keys: NDArray[np.uint64]) -> None:
    spec, own = recipe.spec, numbers[:, recipe.rows]
    if spec.between:
        low, high = np.transpose(spec.between)
        own[:] = low + (high - low) * uniform(keys, *own.shape[1:])
    else:
        own[:] = spec.mean if recipe.prototype is None else numbers[:, recipe.prototype, None]
    if recipe.factor is not None:
        noise = ndtri(np.maximum(uniform(keys, *own.shape[1:]), 2.0**-54))
        # Not a matrix product, whose rounding depends on how many participants are drawn together.
        for feature, source in np.argwhere(recipe.factor):
            own[..., feature] += recipe.factor[feature, source] * noise[..., source]


def generated_ids(specs: Sequence[Generator], listed: list[str]) -> list[str]:
    """The ids of the listed items, and then of the generated."""
    ids, total = dict.fromkeys(listed), 0
    for place, spec in enumerate(specs):
        if (total := total + spec.n) > MOST_GENERATED:
            raise Mistake(f"more than {MOST_GENERATED:,} generated items, which is the limit", place, "n")
        for name in [spec.id] if spec.n == 1 else (f"{spec.id}_{i + 1}" for i in range(spec.n)):
            if name in ids:
                raise Mistake(f"duplicate item id '{name}'", place, "id")
            ids[name] = None
    return list(ids)


def _check_lengths(spec: Generator, features: int) -> None:
    if features and not (spec.prototype or spec.mean or spec.between):
        raise Mistake("numeric features need a mean, a prototype, or a range under between")
    for key in "mean", "sd", "between", "cov":
        given = getattr(spec, key)
        if given not in (None, []) and not features:
            raise Mistake(f"{key} is for numeric features, and there are none", key)
        lengths = (0, 1, features) if key == "between" else (0, features)
        if isinstance(given, list) and len(given) not in lengths:
            raise Mistake(f"{key} has {len(given)} entries, but there are {features} numeric features", key)
    for row, entries in enumerate(spec.cov):
        if len(entries) != features:
            raise Mistake(
                f"each row of cov needs {features} numbers, and this has {len(entries)}", "cov", row
            )


def _factor(spec: Generator, features: int) -> Numbers | None:
    if not spec.cov:
        return None if spec.sd is None else np.diag(np.broadcast_to(spec.sd, features))
    cov = np.array(spec.cov)
    if np.abs(cov).max() > 1e18:
        raise Mistake("the entries of cov must lie within ±1e18", "cov")
    for row, column in np.argwhere(cov != cov.T):
        raise Mistake(
            f"the covariance is not symmetric: it has {cov[row, column]:g} in row {row + 1}, "
            f"and {cov[column, row]:g} in row {column + 1}",
            "cov",
        )
    # On the scale of correlations, so that rounding can't pass a singular matrix whatever the units.
    scale = np.sqrt(np.abs(cov.diagonal()))
    if cov.diagonal().min() <= 0 or np.linalg.eigvalsh(cov / np.outer(scale, scale))[0] < 1e-12:
        raise Mistake(
            "the covariance is not positive definite: variances must be above 0, "
            "and no feature may follow exactly from the others (a correlation lies between -1 and 1)",
            "cov",
        )
    return np.asarray(np.linalg.cholesky(cov), np.float64)
