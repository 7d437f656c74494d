"""A measure, a filter and a grouping, worked out against the design before anything is simulated.

Each level of each column is given a number, such that the numbers of a response's levels add up to the key
of its cell. A level that the filter refuses has a number so low that the sum is negative.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.design.conditions import Columns, Group
from workbench.design.filters import keeps
from workbench.design.measures import JUDGED, OF_ANY_ANSWER, SCORED, counted, offered, valued
from workbench.design.plans import Plan
from workbench.design.prompts import Prompt
from workbench.design.schema import TIME, Choice
from workbench.errors import listing, unknown
from workbench.validation import Mistake, Path, under

REFUSED = -(2**40)
MOST_KEYS = 10_000_000  # combinations of the levels of the `by` columns
BY_SLOT = ("condition", "phase", "block", "segment", "trial")

type Filters = Sequence[tuple[Mapping[str, Choice], Path]]  # each with its place in the file
type Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Cells:
    columns: Columns
    measure: str
    by: list[str]
    numbers: dict[str, Numbers]  # for each column that matters, by level
    models: list[str] | None  # if the filter names any
    pooled: bool  # every trial counts equally in a mean, rather than every participant

    @classmethod
    def of(
        cls,
        columns: Columns,
        measure: str,
        filters: Filters,
        by: list[str],
        labels: list[str],
        pooled: bool = False,
    ) -> Self:
        """`by` must be columns; `labels` are the experiment's models."""
        if measure not in offered(columns):
            raise Mistake(unknown("measure", measure, offered(columns)), "measure")
        if pooled and measure in ("errors", "blocks"):
            raise Mistake(f"{measure} is a count for each participant, so trials can't be pooled", "pool")
        numbers, stride, models = {}, 1, None
        for name in reversed(by):
            numbers[name] = stride * np.arange(len(columns.levels[name]) + 1)
            if (stride := stride * len(numbers[name])) > MOST_KEYS:
                raise Mistake(f"these columns make more than {MOST_KEYS:,} cells, which is the limit")
        for conditions, path in filters:
            for name, choice in conditions.items():
                with under(*path, name):
                    if name == "model":
                        named = np.compress(keeps(name, labels, choice)[:-1], labels).tolist()
                        models = [label for label in named if models is None or label in models]
                    elif name in columns.levels:
                        _check_responds(columns, name, choice)
                        kept = keeps(name, columns.levels[name], choice)
                        numbers[name] = np.where(kept, numbers.get(name, 0), REFUSED)
                    else:
                        raise Mistake(columns.unknown(name, "model"))
        cells = cls(columns, measure, by, numbers, models, pooled)
        cells._check_measure()
        if not len(cells) or models == []:
            raise Mistake(
                f"the filter selects nothing: no response has a value of {measure} and passes "
                + ("every filter on " + listing(numbers) + " at once" if len(numbers) > 1 else "it")
                + " (only a test of items with a category has that measure)" * (measure in JUDGED),
                *filters[-1][1],
            )
        if measure == "blocks":
            cells._check_whole_phases()
        return cells

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def answer(self) -> str | None:
        return counted(self.measure)

    @cached_property
    def keys(self) -> Numbers:
        """Of the cells that the design can fill, in order."""
        return np.unique(np.concatenate([np.empty(0, np.int64), *self._keys_of.values()]))

    @cached_property
    def groups(self) -> list[Group]:
        """Those with responses in any cell."""
        return [group for group, keys in self._keys_of.items() if len(keys)]

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """The cell of each key."""
        places = np.full(math.prod(self._shape), -1)
        places[self.keys] = np.arange(len(self))
        return places

    @cached_property
    def labels(self) -> dict[str, list[str | int | None]]:
        """Each cell's level in each `by` column."""
        numbers = np.unravel_index(self.keys, self._shape or (1,))
        options = {name: [*self.columns.levels[name], None] for name in self.by}
        return {
            name: [options[name][i] for i in levels] for name, levels in zip(self.by, numbers, strict=False)
        }

    def describe(self, cell: int | np.integer) -> str:
        levels = ((name, levels[cell]) for name, levels in self.labels.items())
        return ", ".join(f"no {name}" if level is None else f"{name} {level}" for name, level in levels)

    def phases(self, group: Group) -> list[str]:
        """The names of those with responses in any cell."""
        return list(dict.fromkeys(p[0].name for p in self._prompts(group) if len(self._keys(group, *p))))

    def of_items(self, group: Group) -> Numbers:
        """Each item's part of the key."""
        return self._sum(group, list(self.columns.of_items), len(group.stimuli.ids))

    def by_category(self) -> NDArray[np.float64] | None:
        """Each cell's measure for someone who knows the items' categories and nothing else."""
        if self.answer is None:
            return None
        total, count = np.zeros(len(self)), np.zeros(len(self))
        for group in self.groups:
            for plan, prompt, slots in self._prompts(group):
                if prompt.name != "category":
                    return None
                chances = plan.stimuli.chances[plan.pool] * prompt.allowed
                chances = np.where(chances.any(axis=1, keepdims=True), chances, prompt.allowed)
                share = chances[:, prompt.answers.index(self.answer)] / chances.sum(axis=1)
                of_items = self.of_items(group)[plan.pool]
                for key, value in sorted(set(zip(of_items, share, strict=True))):
                    alike = (of_items == key) & (share == value)
                    cells = self.places[self._keys(group, plan, prompt, slots, alike)]
                    total[cells] += value * alike.sum()
                    count[cells] += alike.sum()
        return total / count

    def _check_measure(self) -> None:
        if self.measure in OF_ANY_ANSWER and "answer" not in self.numbers:
            raise Mistake(
                f"{self.measure} needs 'answer' in by or in a filter, to say of which answer", "measure"
            )
        if self.measure not in OF_ANY_ANSWER and "answer" in self.numbers:
            raise Mistake(
                f"the column 'answer' goes with the measures p and chose, not {self.measure}", "measure"
            )
        if self.measure == "category_utility" and any(g.stimuli.numbers.size for g in self.groups):
            raise Mistake("category_utility is defined for nominal features only", "measure")

    def _check_whole_phases(self) -> None:
        """The number of blocks belongs to one whole phase."""
        for name in TIME:
            if name in self.by:
                raise Mistake(f"blocks counts over a whole phase, so it can't be taken by {name}", "measure")
        for group in self.groups if "phase" not in self.by else ():
            names = self.phases(group)
            if len(names) > 1:
                raise Mistake(
                    f"blocks counts over one phase; choose among {listing(names)} with 'phase'", "measure"
                )

    @property
    def _shape(self) -> tuple[int, ...]:
        return tuple(len(self.numbers[name]) for name in self.by)

    @cached_property
    def _keys_of(self) -> dict[Group, Numbers]:
        return {
            group: np.concatenate(
                [np.empty(0, np.int64), *(self._keys(group, *p) for p in self._prompts(group))]
            )
            for group in self.columns.groups
        }

    def _prompts(self, group: Group) -> Iterator[tuple[Plan, Prompt, NDArray[np.intp]]]:
        for plan, slots in zip(group.timeline.plans, group.timeline.slots, strict=True):
            for prompt in plan.prompts:
                if valued(self.measure, plan, prompt).any():
                    yield plan, prompt, slots

    def _sum(self, group: Group, names: Sequence[str], length: int) -> Numbers:
        known = self.columns.known[group]
        return sum(
            (self.numbers[n][known[n]] for n in names if n in self.numbers), np.zeros(length, np.int64)
        )

    def _keys(
        self,
        group: Group,
        plan: Plan,
        prompt: Prompt,
        slots: NDArray[np.intp],
        among: NDArray[np.bool_] | bool = True,
    ) -> Numbers:
        """The keys that a prompt can give, with the items of its phase's pool that are `among`."""
        columns, stimuli, spec = self.columns, plan.stimuli, plan.spec
        has_answer = prompt.scored[plan.pool]
        of_items = np.where(
            among & valued(self.measure, plan, prompt), self.of_items(group)[plan.pool], REFUSED
        )
        of_slots = self._sum(group, BY_SLOT, len(group.timeline))[slots]
        items, allowed = plan.pool, columns.answer_numbers(prompt.answers)[:-1][prompt.allowed]
        if spec.order == "listed" and plan.most_drawn == len(plan.pool) and not plan.ragged:
            # The slot settles the item.
            entries = np.repeat(np.arange(len(items)), plan.copies // spec.repeats)
            entries = np.tile(entries, spec.repeats * plan.blocks)
            items, of_items, of_slots = (
                items[entries],
                of_items[entries] + of_slots.ravel(),
                np.zeros(1, np.int64),
            )
        if "category" in self.numbers:
            possible = stimuli.chances[items] > 0
            rows, categories = np.nonzero(np.c_[possible, ~possible.any(axis=1)])
            of_categories = self.numbers["category"][columns.answer_numbers(stimuli.categories)]
            items, of_items = items[rows], of_items[rows] + of_categories[categories]
        if "answer" in self.numbers:
            levels = columns.recoded(stimuli)[items][:, allowed]
            of_items = (of_items[:, None] + self.numbers["answer"][levels])[levels >= 0]
        drawn: dict[str, Any] = {
            "participant": np.arange(columns.participants),
            "asked": [columns.asked(prompt)] if "asked" in self.numbers else [],
            "response": allowed if prompt.answers else [-1],
            "correct": [0, 1] * int(has_answer.any())
            + [-1] * int(not has_answer.all() and self.measure not in SCORED),
            "met_criterion": [0, 1] if any(p.spec.until for p in group.timeline.plans) else [1],
        }
        keys = np.zeros(1, np.int64)
        for part in (
            of_slots,
            of_items,
            *(self.numbers[n][levels] for n, levels in drawn.items() if n in self.numbers),
        ):
            keys = np.add.outer(keys, np.unique(part[part >= 0])).ravel()
        return keys


def _check_responds(columns: Columns, column: str, choice: Choice) -> None:
    for plan in (plan for group in columns.groups for plan in group.timeline.plans):
        if (column, choice) == ("phase", plan.name) and plan.name not in columns.levels["phase"]:
            raise Mistake(f"'{plan.name}' is an observe phase, in which nobody responds")
