"""A participant who holds the good tests of the lessons so far, and revises them after each one."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.cobweb.statistics import MISSING, Instances, grown
from workbench.errors import InputError
from workbench.goodtests.bits import ZERO, Bits, Words, assign, flip, has, toggle_object, within
from workbench.goodtests.firing import fire
from workbench.goodtests.limits import MOST_RULES, MOST_STEPS
from workbench.goodtests.search import FOUND, MIN_SUPPORT, STEPS_LEFT, Search, Tests, stopped
from workbench.goodtests.updates import build, edit_object
from workbench.jit import compiled_methods, inlined, vectorized
from workbench.models.memory import MOST_LESSONS, Learner, NominalRival, Vector, normalize, starts
from workbench.models.protocol import Answers, Task, Trials


class GoodTestsModel(NominalRival):
    """The most general rules that have had no exception (Naidenova), and a guess where none decides."""

    infers_features: ClassVar[bool] = True
    deterministic: ClassVar[bool] = True
    free: ClassVar[tuple[str, ...]] = ("min_support",)

    min_support: int = Field(
        1, ge=1, le=MOST_LESSONS, examples=[1, 30], description="the lessons that a rule needs behind it"
    )
    memory: int = Field(
        MOST_LESSONS,
        ge=1,
        le=MOST_LESSONS,
        examples=[1, 100],
        description="how many of the latest lessons count; by default all",
    )
    fires: Literal["gmrt", "girt"] = Field(
        "gmrt", description="a rule needs all values that its lessons share, or just enough to be a test"
    )

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Learner]:
        return (RuleLearner(self, task) for _ in seeds)


class RuleLearner(Learner):
    def __init__(self, model: GoodTestsModel, task: Task) -> None:
        table = Bits.empty(0, sum(task.sizes), max(task.sizes))
        search = Search.for_table(table, len(task.sizes), model.min_support, MOST_RULES, MOST_STEPS)
        rules = Rules(
            model.memory,
            model.fires == "girt",
            starts(task.sizes),
            np.array([0, 0, len(task.sizes) - 1]),
            np.empty((0, len(task.sizes)), np.int32),
            table,
            search,
            Tests(np.empty_like(search.found.values), np.empty_like(search.found.labels)),
            np.empty_like(table.rows[0]),
            np.empty(MOST_RULES + 1, bool),
            np.empty(len(table.members), np.int64),
        )
        super().__init__(rules)

    def run(self, trials: Trials) -> Answers:
        rules = self.memory
        needed = min(rules.span, rules.state[SEEN] + len(trials.lessons.nominal))
        if needed > len(rules.lessons):
            table = rules.table.copy_for(min(2 * needed, rules.span), 0, 0)
            covers = np.empty((len(rules.search.covers), len(table.objects)), np.uint64)
            self.memory = rules._replace(
                table=table,
                lessons=grown(rules.lessons, len(rules.lessons), len(table.rows)),
                search=rules.search._replace(covers=covers),
            )
        answers = super().run(trials)
        if stopped(rules.search):
            raise InputError(
                f"good_tests: these stimuli have too many rules to find (the limit is {MOST_RULES:,}); "
                "use fewer features, a higher min_support or a shorter memory"
            )
        return answers


# The places in `Rules.state`.
SEEN, HELD, ASKED = range(3)


@compiled_methods
class Rules(NamedTuple):
    """The rules are for the attribute that was asked for last, whose values are the table's classes."""

    span: int  # lesson number n is in place n % span
    by_girts: bool
    starts: NDArray[np.intp]
    state: NDArray[np.int64]
    lessons: NDArray[np.int32]  # (places, attributes)
    table: Bits
    search: Search
    held: Tests
    values: Words  # of the stimulus at hand
    fired: NDArray[np.bool_]
    scores: NDArray[np.int64]

    def predict(self, queries: Instances, t: int, attribute: int, p: Vector) -> float:
        if attribute != self.state[ASKED]:
            _turn_to(self, attribute)
        _encode(self, queries.nominal[t])
        fire(self.table, _held(self), self.values, self.by_girts, self.fired, self.scores)
        best = 0
        for label in range(len(p)):
            best = max(best, self.scores[label])
        for label in range(len(p)):
            p[label] = self.scores[label] == best
        normalize(p)
        return np.nan

    def study(self, lessons: Instances, t: int, primed: bool) -> None:
        place = self.state[SEEN] % self.span
        if has(self.table.objects, place):
            _toggle(self, place)
        for a in range(self.lessons.shape[1]):
            self.lessons[place, a] = lessons.nominal[t, a]
        self.state[SEEN] += 1
        if self.lessons[place, self.state[ASKED]] != MISSING:
            _toggle(self, place)


@inlined
def _held(rules: Rules) -> Tests:
    return Tests(rules.held.values[: rules.state[HELD]], rules.held.labels[: rules.state[HELD]])


@inlined
def _encode(rules: Rules, shown: NDArray[np.int32]) -> None:
    for v in range(len(rules.values)):
        rules.values[v] = ZERO
    for a in range(len(shown)):
        if shown[a] != MISSING and a != rules.state[ASKED]:
            flip(rules.values, rules.starts[a] + shown[a])


@vectorized
def _toggle(rules: Rules, place: int) -> None:
    """Learn the lesson in a place, or forget it."""
    label: Any = np.int64(rules.lessons[place, rules.state[ASKED]])
    _encode(rules, rules.lessons[place])
    if _is_familiar(rules, place, label) or not _restart(rules):
        toggle_object(rules.table, place, label, rules.values)
    else:
        edit_object(rules.table, rules.search, _held(rules), place, label, rules.values)
        _hold(rules)


@inlined
def _is_familiar(rules: Rules, place: int, label: int) -> bool:
    """With enough others just like it, a lesson changes the rules' support but not the rules."""
    wanted = rules.search.counts[MIN_SUPPORT]
    for other in range(min(rules.state[SEEN], rules.span)):
        row = rules.table.rows[other]
        if other != place and has(rules.table.members[label], other):
            wanted -= within(row, rules.values) and within(rules.values, row)
        if not wanted:
            return True
    return False


@vectorized
def _turn_to(rules: Rules, attribute: int) -> None:
    _toggle_all(rules)
    rules.state[ASKED] = attribute
    _toggle_all(rules)
    if _restart(rules):
        build(rules.table, rules.search)
        _hold(rules)


@inlined
def _toggle_all(rules: Rules) -> None:
    for place in range(min(rules.state[SEEN], rules.span)):
        label = rules.lessons[place, rules.state[ASKED]]
        if label != MISSING:
            _encode(rules, rules.lessons[place])
            toggle_object(rules.table, place, label, rules.values)


@inlined
def _restart(rules: Rules) -> bool:
    """False once a search has reached a limit, which `RuleLearner.run` then reports."""
    if stopped(rules.search):
        return False
    rules.search.counts[FOUND], rules.search.counts[STEPS_LEFT] = 0, MOST_STEPS
    return True


@inlined
def _hold(rules: Rules) -> None:
    rules.state[HELD] = rules.search.counts[FOUND]
    for t in range(rules.state[HELD]):
        assign(rules.held.values[t], rules.search.found.values[t])
        rules.held.labels[t] = rules.search.found.labels[t]
