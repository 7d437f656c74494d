"""A phase applied to a stimulus set: which items it shows, how often, and what it asks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING
from workbench.design.filters import as_number
from workbench.design.prompts import Prompt, prompts
from workbench.design.schema import Phase, Runs
from workbench.design.stimuli import ALONE, Stimuli
from workbench.errors import unknown
from workbench.validation import Mistake, under


@dataclass(frozen=True)
class Plan:
    spec: Phase
    stimuli: Stimuli  # with this phase's labels and frequencies
    pool: NDArray[np.intp]  # the rows of the items that it can show
    copies: NDArray[np.int64]  # of each of them in a block, unless `trials` are drawn
    strata: NDArray[np.intp]  # the number of each one's category among the pool's, if that matters; else 0
    blocks: int
    length: int  # slots in a block
    ragged: bool  # whether slots can be empty
    prompts: list[Prompt]  # what a trial can ask
    host: Plan | None  # the phase after whose blocks this one is a probe

    @classmethod
    def of(cls, spec: Phase, stimuli: Stimuli, earlier: list[Plan], host: Plan | None) -> Self:
        if spec.name in (plan.name for plan in earlier):
            raise Mistake(f"there is already a phase named '{spec.name}'", spec.kind)
        _check_keys(spec, stimuli)
        with under("label"):
            stimuli = stimuli.relabelled(spec.label) if spec.label else stimuli
        with under("frequency"):
            stimuli = stimuli.reweighted(spec.frequency) if spec.frequency else stimuli
        excluded = _excluded(spec, earlier)
        pool = _pool(spec, stimuli, excluded)
        copies, strata = _copies(spec, stimuli, pool), _strata(spec, stimuli, pool)
        drawn = [plan for plan in excluded if plan.spec.sample or plan.spec.per_category or plan.spec.exclude]
        _check_enough(spec, stimuli, pool, strata, drawn)
        length, ragged = (spec.trials, False) if spec.trials else _block(spec, copies, strata, bool(drawn))
        blocks = host.blocks if host else spec.blocks
        blocks *= int(strata.max()) + 1 if spec.order == "blocked" else 1
        plan = cls(
            spec, stimuli, pool, copies, strata, blocks, length, ragged, prompts(spec, stimuli, pool), host
        )
        if isinstance(spec.order, Runs):
            with under("order"):
                plan._check_runs(spec.order.repeat)
        if spec.sort and spec.groups > length:
            raise Mistake(f"{length} item(s) can't be sorted into {spec.groups} groups", "groups")
        return plan

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def kind(self) -> str:
        """Of its responses: one of those of a `Prompt`."""
        return self.prompts[0].kind

    @property
    def withholds(self) -> bool:
        """Whether some responses are not followed by the answer."""
        return bool(self.spec.train) and self.spec.feedback < 1

    @property
    def answers(self) -> list[str]:
        """To any of its prompts."""
        return list(dict.fromkeys(*prompt.answers for prompt in self.prompts))

    @property
    def most_drawn(self) -> int:
        """Of the pool's items, for one participant."""
        per_category = (self.spec.per_category or 0) * (int(self.strata.max()) + 1)
        return self.spec.sample or per_category or len(self.pool)

    @property
    def tallies(self) -> list[int]:
        """The most trials of each stratum in a block."""
        return _tallies(self.spec, self.copies, self.strata)

    def runs(self, repeat: float) -> float:
        """How many runs each category needs, on average, for that share of a block's steps to stay in one."""
        return (self.length - repeat * (self.length - 1)) / len(self.tallies)

    def _check_runs(self, repeat: float) -> None:
        categories = len(self.tallies)
        if categories < 2:
            raise Mistake("repeat needs items of two or more categories")
        if self.ragged:
            raise Mistake(
                "repeat needs each category to have as many trials for one participant as for another"
            )
        if not 1 - 1e-9 <= self.runs(repeat) <= min(self.tallies) + 1e-9:
            low, high = ((self.length - categories * r) / (self.length - 1) for r in (min(self.tallies), 1))
            raise Mistake(
                f"with these items, repeat can be from {np.ceil(low * 1000) / 1000:g} to "
                f"{np.floor(high * 1000) / 1000:g}, not {repeat:g}",
                "repeat",
            )


def _check_keys(spec: Phase, stimuli: Stimuli) -> None:
    if spec.frequency and spec.frequency not in stimuli.tags and as_number(spec.frequency) >= 0:
        raise Mistake(
            "a phase's frequency names a tag that holds each item's number; "
            f"to show every item more often, write 'repeats: {spec.frequency}'",
            "frequency",
        )
    if (
        spec.train
        and spec.feedback < 1
        and "feedback" in (*stimuli.tags, *stimuli.attributes, *stimuli.numeric)
    ):
        raise Mistake("this adds a column 'feedback', so rename the tag or feature of that name", "feedback")


def _weighs(spec: Phase) -> bool:
    """Whether the items' frequencies count."""
    return bool(spec.train or spec.observe or spec.trials or spec.frequency)


def _copies(spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp]) -> NDArray[np.int64]:
    if spec.trials or not _weighs(spec):
        return np.full(len(pool), spec.repeats)
    for row in pool[stimuli.frequency[pool] % 1 > 0]:
        raise Mistake(
            f"item '{stimuli.ids[row]}' can't be shown {stimuli.frequency[row]:g} times in a block; "
            "give whole frequencies, or draw by them with 'trials: N'",
            "frequency",
        )
    return spec.repeats * stimuli.frequency[pool].astype(np.int64)


def _tallies(spec: Phase, copies: NDArray[np.int64], strata: NDArray[np.intp]) -> list[int]:
    most = spec.per_category or spec.sample or len(copies)
    return [int(np.sort(copies[strata == s])[-most:].sum()) for s in range(strata.max() + 1)]


def _block(
    spec: Phase, copies: NDArray[np.int64], strata: NDArray[np.intp], thinned: bool
) -> tuple[int, bool]:
    """The longest that a participant can draw, and whether some are shorter. `thinned`: by `exclude`."""
    most, tops = spec.per_category or spec.sample or len(copies), _tallies(spec, copies, strata)
    blocked = spec.order == "blocked"
    length = max(tops) if blocked else sum(tops) if spec.per_category else int(np.sort(copies)[-most:].sum())
    uneven = bool((spec.sample or spec.per_category) and copies.min() < copies.max())
    lopsided = blocked and (min(tops) < length or bool(spec.sample))
    return length, uneven or (thinned and most == len(copies)) or lopsided


def _excluded(spec: Phase, earlier: list[Plan]) -> list[Plan]:
    plans = {plan.name: plan for plan in earlier}
    for place, name in enumerate(spec.exclude):
        if name not in plans:
            raise Mistake(unknown("earlier phase", name, plans), "exclude", place)
    return [plans[name] for name in spec.exclude]


def _pool(spec: Phase, stimuli: Stimuli, excluded: list[Plan]) -> NDArray[np.intp]:
    with under("items"):
        pool = (
            np.flatnonzero(stimuli.options[:, 0] == ALONE)
            if spec.items is None
            else stimuli.select(spec.items)
        )
    if spec.train and spec.items is None:
        pool = pool[stimuli.chances[pool].any(axis=1)]
    if _weighs(spec):
        pool = pool[stimuli.frequency[pool] > 0]
    if not len(pool):
        raise Mistake(
            "no item to "
            + ("show" if spec.test else "learn from")
            + ": none has a frequency above 0"
            + " and a category" * bool(spec.train)
        )
    if (spec.sample or spec.per_category) and len(np.unique(pool)) < len(pool):
        raise Mistake("items to draw from can't be listed twice", "items")
    for plan in excluded:
        if not (plan.spec.sample or plan.spec.per_category or plan.spec.exclude):
            pool = pool[~np.isin(pool, plan.pool)]
    if not len(pool):
        raise Mistake("exclude leaves no items", "exclude")
    return pool


def _strata(spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp]) -> NDArray[np.intp]:
    if not spec.per_category and spec.order in ("random", "listed"):
        return np.zeros(len(pool), np.intp)
    categories = stimuli.codes[pool, -1]
    for row in pool[categories == MISSING]:
        key = "per_category" if spec.per_category else "order"
        raise Mistake(
            f"{key} needs one certain category for each item, and '{stimuli.ids[row]}' has none", key
        )
    return np.unique(categories, return_inverse=True)[1]


def _check_enough(
    spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp], strata: NDArray[np.intp], drawn: list[Plan]
) -> None:
    """Every participant must have enough items left, whatever the excluded phases drew."""
    groups = [pool[strata == s] for s in range(strata.max() + 1)] if spec.per_category else [pool]
    for group in groups:
        left = len(np.unique(group))
        for plan in drawn:
            shared = np.bincount(plan.strata[np.isin(plan.pool, group)])
            left -= min(plan.most_drawn, np.minimum(shared, plan.spec.per_category or shared).sum())
        if left < (needed := spec.per_category or spec.sample or 1):
            key = "per_category" if spec.per_category else "sample" if spec.sample else "exclude"
            of = (
                f" of category {stimuli.categories[stimuli.codes[group[0], -1]]}" if spec.per_category else ""
            )
            sure = "are sure to be left after exclude" if drawn else "are available"
            raise Mistake(f"{needed:,} item(s){of} are needed, but only {max(left, 0):,} {sure}", key)
