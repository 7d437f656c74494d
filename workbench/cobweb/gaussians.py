"""Numeric attributes: for each, how many values a concept has seen, their mean and their scatter.

Scatter is the sum of squared deviations, M2. With k values among n instances, an attribute costs

    OWN       k/n * 1/2 log(1 + M2 / (k prior))       the entropy, above that of a single value
    PARENT    1/2 M2 / (n variance of the parent)
    SHARED    1/2 M2 / (n prior)
    GUESSES   -(k/n)^2 / sqrt(1 + s^2 / prior)        Cobweb/3, with s the unbiased standard deviation

so a missing value costs nothing. A *relative* prior is a fraction of each attribute's variance over all the
instances learned, x included. Then no result depends on an attribute's units.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.concepts import NONE
from workbench.cobweb.statistics import Arrays, Instances, checked, grown
from workbench.jit import compiled_methods, inlined, prefetch, vectorized

OWN, PARENT, SHARED, GUESSES = range(4)
CONSTANT = 1e-100  # an attribute with no more variance than this is skipped by a relative prior

STATE = np.dtype(
    [
        ("rows", np.uint32),
        ("gaps", np.uint32),  # 1 once a missing value has been learned
        ("partial", np.uint32),  # 1 if x has one
    ]
)
MEAN, SCATTER, KNOWN = range(3)  # the rows of `overall`, and the first two those of a concept's `moments`
# The rows of `work`: x, or 0 where missing; 1 where it is not; 1 / prior; 1 / the parent's variance; scratch
X, SHOWN, PRECISION, WEIGHT, RATIO = range(5)

# s^2 / M2 for a small sample: 1 / (k - 1), over the square of c4(k)
_UNBIASED = np.array([0, 0, *((math.gamma((k - 1) / 2) / math.gamma(k / 2)) ** 2 / 2 for k in range(2, 30))])

type Concept = tuple[np.int64, np.int64]  # its row and its count
type Moments = tuple[float, float, float]  # mean, scatter, number of values


@inlined
def _concept(c: int, n: int) -> Concept:
    """In one type, so that each loop is compiled once."""
    return np.int64(c), np.int64(n)


@inlined
def _pooled(a: Moments, b: Moments) -> Moments:
    share, gap = b[2] / max(a[2] + b[2], 1.0), b[0] - a[0]
    return a[0] + share * gap, a[1] + b[1] + a[2] * share * gap * gap, a[2] + b[2]


@inlined
def _unbiased(k: float) -> float:
    return _UNBIASED[np.uint64(k)] if k < len(_UNBIASED) else 1 / (k - 1)


@compiled_methods
class Gaussians(NamedTuple):
    rule: int
    prior: float
    relative: bool
    state: NDArray[Any]  # (1,) STATE
    overall: NDArray[np.float64]  # (3, attributes) of all the instances learned
    work: NDArray[np.float64]  # (5, attributes)
    moments: NDArray[np.float64]  # (capacity, 2, attributes)
    absent: NDArray[np.int32]  # (capacity, attributes) n - k; unwritten, so taking no memory, until a gap

    @classmethod
    def empty(cls, attributes: int, rule: int, prior: float, relative: bool = False) -> Self:
        work = np.zeros((5, attributes))
        work[PRECISION] = work[WEIGHT] = 0 if relative else 1 / prior
        rows = np.zeros((1, 2, attributes)), np.zeros((1, attributes), np.int32)
        return cls(
            rule, float(prior), relative, np.array([(1, 0, 0)], STATE), np.zeros((3, attributes)), work, *rows
        )

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        used, gaps, _ = old.state[0].item()
        rows = grown(old.moments, used, capacity), grown(old.absent, used if gaps else 1, capacity)
        return cls._make([*old[:3], *(array.copy() for array in old[3:6]), *rows])

    @classmethod
    def widened(cls, old: Self, kept: int, attributes: int, sizes: NDArray[np.uint32]) -> Self:
        """The moments of `kept` attributes, and after them others, which concepts of these sizes never saw."""
        used = len(sizes)
        new = cls.resized(cls.empty(attributes, *old[:3]), used, 0, 0)
        new.state[0] = used, sizes.any(), 0
        new.moments[:], new.absent[:] = 0, sizes[:, None]
        if kept:
            new.overall[:, :kept], new.work[:, :kept] = old.overall, old.work
            new.moments[..., :kept] = old.moments[:used]
            new.absent[:, :kept] = old.absent[:used] if old.state["gaps"][0] else 0
        return new

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        absent = stats.absent[: rows if stats.state["gaps"][0] else 0]
        return {
            "overall": stats.overall,
            "work": stats.work,
            "moments": stats.moments[:rows],
            "absent": absent,
        }

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        overall, work = checked(arrays, "overall", empty.overall), checked(arrays, "work", empty.work)
        moments, gaps = checked(arrays, "moments", empty.moments, len(sizes)), len(arrays["absent"]) > 0
        absent = checked(arrays, "absent", empty.absent, len(sizes)) if gaps else empty.absent
        if gaps and ((absent < 0) | (absent > sizes[:, None]))[sizes > 0].any():
            raise ValueError("more values are missing than a concept has instances")
        return cls._make(
            [*empty[:3], np.array([(len(sizes), gaps, 0)], STATE), overall, work, moments, absent]
        )

    @property
    def means(self) -> NDArray[np.float64]:
        return self.moments[:, MEAN]

    @classmethod
    def summary(cls, stats: Self, rows: NDArray[np.intp], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
        """(2, concepts, attributes): the means and the standard deviations; NaN where there is no value."""
        known = sizes[:, None] - (stats.absent[rows] if stats.state["gaps"][0] else 0)
        deviations = np.sqrt(stats.moments[rows, SCATTER] / np.maximum(known, 1))
        return np.where(known > 0, [stats.means[rows], deviations], np.nan)

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        partial = False
        for d in range(self.work.shape[1]):
            value = instances.numeric[row, d]
            self.work[X, d], self.work[SHOWN, d] = (0.0, 0.0) if math.isnan(value) else (value, 1.0)
            partial |= math.isnan(value)
        self.state[0]["partial"] = partial
        if learning:
            _notice(self)
        return learning and self.relative

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        if self.rule == PARENT:
            _weigh(self, _concept(parent, n), joined)
        return self.rule == PARENT

    def anticipate(self, c: int) -> None:
        prefetch(self.moments, c, 2 * self.work.shape[1])

    def clear(self, c: int) -> None:
        self.state[0]["rows"] = max(self.state[0]["rows"], c + 1)
        for d in range(self.work.shape[1]):
            self.moments[c, MEAN, d] = self.moments[c, SCATTER, d] = 0
        for d in range(self.work.shape[1] if self.state[0]["gaps"] else 0):
            self.absent[c, d] = 0

    def add(self, c: int, n: int) -> None:
        _extend(self, _concept(c, n), _concept(NONE, 0), True)

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        _extend(self, _concept(c, n), _concept(other, m), False)

    def matches(self, c: int, n: int) -> bool:
        gaps = self.state[0]["gaps"] != 0
        for d in range(self.work.shape[1]):
            if _read(self, gaps, _concept(c, n), d) != (self.work[X, d], 0.0, n * self.work[SHOWN, d]):
                return False
        return True

    def cost(self, c: int, n: int) -> float:
        return _cost(self, _concept(c, n), _concept(NONE, 0), False)

    def cost_with(self, c: int, n: int) -> float:
        return _cost(self, _concept(c, n), _concept(NONE, 0), True)

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        return _cost(self, _concept(c, n), _concept(other, m), True)

    def log_likelihood(self, c: int, n: int, parent: int, m: int) -> float:
        source = _concept(c, n) if self.rule == OWN else _concept(parent, m)
        return _log_likelihood(self, _concept(c, n), _concept(NONE, 1) if self.rule == SHARED else source)

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        mean, _, k = _read(self, self.state[0]["gaps"] != 0, _concept(c, n), attribute)
        p[0] += weight * (mean if k else self.overall[MEAN, attribute])
        return weight


@inlined
def _uneven(g: Gaussians) -> bool:
    """Whether attributes can differ in their numbers of values, once x has joined a concept."""
    return bool(g.state[0]["gaps"] | g.state[0]["partial"])


@inlined
def _read(g: Gaussians, gaps: bool, concept: Concept, d: int) -> Moments:
    c, n = concept
    absent = g.absent[c if g.state[0]["gaps"] else NONE, d] if gaps else 0
    return g.moments[c, MEAN, d], g.moments[c, SCATTER, d], float(n - absent)


@inlined
def _union(g: Gaussians, gaps: bool, c: Concept, other: Concept, joined: bool, d: int) -> tuple[float, float]:
    """An attribute's scatter and number of values in C + other, and x too if `joined`."""
    (a, scatter_a, i), (b, scatter_b, j) = _read(g, gaps, c, d), _read(g, gaps, other, d)
    x, one = g.work[X, d], joined * (g.work[SHOWN, d] if gaps else 1.0)
    share = 1 / max(i + j + one, 1.0)
    between = i * j * (a - b) ** 2 + i * one * (a - x) ** 2 + j * one * (b - x) ** 2
    return scatter_a + scatter_b + share * between, i + j + one


@vectorized
def _notice(g: Gaussians) -> None:
    """Count x among all the instances."""
    state, overall, work = g.state[0], g.overall, g.work
    if state["partial"] and not state["gaps"]:
        state["gaps"] = 1
        for c in range(state["rows"]):
            for d in range(work.shape[1]):
                g.absent[c, d] = 0
    for d in range(work.shape[1]):
        before = overall[MEAN, d], overall[SCATTER, d], overall[KNOWN, d]
        overall[MEAN, d], overall[SCATTER, d], overall[KNOWN, d] = _pooled(
            before, (work[X, d], 0.0, work[SHOWN, d])
        )
    for d in range(work.shape[1] if g.relative else 0):
        k = overall[KNOWN, d]
        variance = overall[SCATTER, d] * (_unbiased(k) if g.rule == GUESSES else 1 / max(k, 1.0))
        work[PRECISION, d] = work[WEIGHT, d] = 1 / (g.prior * variance) if variance > CONSTANT else 0.0


@vectorized
def _extend(g: Gaussians, c: Concept, other: Concept, joined: bool) -> None:
    gaps = g.state[0]["gaps"] != 0
    for d in range(g.work.shape[1]):
        more = (g.work[X, d], 0.0, g.work[SHOWN, d]) if joined else _read(g, gaps, other, d)
        g.moments[c[0], MEAN, d], g.moments[c[0], SCATTER, d], k = _pooled(_read(g, gaps, c, d), more)
        if gaps:
            g.absent[c[0], d] = c[1] + other[1] + joined - k


@vectorized
def _weigh(g: Gaussians, parent: Concept, joined: bool) -> None:
    gaps = _uneven(g)
    for d in range(g.work.shape[1]):
        scatter, k = _union(g, gaps, parent, _concept(NONE, 0), joined, d)
        g.work[WEIGHT, d] = g.work[PRECISION, d] / (1 + g.work[PRECISION, d] * scatter / max(k, 1.0))


@vectorized
def _sum_of_logs(g: Gaussians) -> float:
    """Of the ratios, which are at least 1. A product and one log cost far less than a log each."""
    total = 0.0
    for start in range(0, g.work.shape[1], 256):
        ratios, product = g.work[RATIO][start : start + 256], 1.0
        for d in range(len(ratios)):
            product *= ratios[d]
        if product < math.inf:
            total += math.log(product)
            continue
        for d in range(len(ratios)):
            total += math.log(ratios[d])
    return total


@vectorized
def _cost(g: Gaussians, c: Concept, other: Concept, joined: bool) -> float:
    """With `gaps` a constant, the usual loops divide just once, and not for each attribute."""
    return _cost_of(g, True, c, other, joined) if _uneven(g) else _cost_of(g, False, c, other, joined)


@inlined
def _cost_of(g: Gaussians, gaps: bool, c: Concept, other: Concept, joined: bool) -> float:
    size, total = c[1] + other[1] + joined, 0.0
    if g.rule == GUESSES:
        for d in range(g.work.shape[1]):
            scatter, k = _union(g, gaps, c, other, joined, d)
            total -= k * k / math.sqrt(1 + g.work[PRECISION, d] * scatter * _unbiased(k))
        return total / size**2
    if g.rule != OWN:
        for d in range(g.work.shape[1]):
            total += g.work[WEIGHT, d] * _union(g, gaps, c, other, joined, d)[0]
        return total / (2 * size)
    if gaps:
        for d in range(g.work.shape[1]):
            scatter, k = _union(g, True, c, other, joined, d)
            total += k * math.log(1 + g.work[PRECISION, d] * scatter / max(k, 1.0))
        return total / (2 * size)
    for d in range(g.work.shape[1]):
        g.work[RATIO, d] = 1 + g.work[PRECISION, d] * _union(g, False, c, other, joined, d)[0] * (1 / size)
    return _sum_of_logs(g) / 2


@vectorized
def _log_likelihood(g: Gaussians, c: Concept, source: Concept) -> float:
    """With the mean of C and the variance of `source`. A concept that lacks an attribute uses everyone's.

    Under a relative prior this is the density of x in units of each attribute's overall deviation.
    """
    gaps, distance, shown = g.state[0]["gaps"] != 0, 0.0, 0.0
    for d in range(g.work.shape[1]):
        mean, _, k = _read(g, gaps, c, d)
        _, scatter, known = _read(g, gaps, source, d)
        precision = g.work[SHOWN, d] * g.work[PRECISION, d]
        if gaps and k == 0:
            mean, scatter, known = g.overall[MEAN, d], g.overall[SCATTER, d], g.overall[KNOWN, d]
            precision, known = (precision, known) if known else (0.0, 1.0)
        g.work[RATIO, d] = ratio = 1 + precision * scatter * (1 / known)
        distance += precision * (g.work[X, d] - mean) ** 2 / ratio
        shown += 1.0 if precision > 0 else 0.0
    return -(shown * math.log(2 * math.pi * g.prior) + _sum_of_logs(g) + distance) / 2
