"""The keys of a phase."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from workbench.design.schema.values import (
    KEYS,
    MOST_VALUES,
    ONE,
    Count,
    Names,
    Selection,
    Share,
    Text,
    by_shape,
)
from workbench.errors import unknown
from workbench.validation import Mistake, Strict


class Criterion(Strict):
    """When training stops early."""

    perfect_blocks: Count | None = Field(None, description="so many blocks in a row without an error")
    accuracy: Share | None = Field(None, description="at least this share correct in one block")
    then: Literal["drop", "correct"] = Field(
        "drop",
        description="in the blocks that finishers skip: `drop` leaves them out, `correct` counts no errors",
    )

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.perfect_blocks is None) == (self.accuracy is None):
            raise Mistake("until needs either perfect_blocks or accuracy")
        return self


class Runs(Strict):
    """An order between blocked and interleaved."""

    repeat: Share = Field(
        description="the share of a block's trials that have the category of the one before"
    )


def _named_order(word: Any) -> Any:
    if word not in (names := ("random", "listed", "blocked")):
        raise Mistake(unknown("order", word, [*names, "{repeat: SHARE}"]))
    return word


# The kinds of phase, each with the keys that have no meaning in it.
_NOT_IN = {
    "train": ("groups",),
    "observe": ("until", "choices", "ask", "correct", "groups"),
    "test": ("until", "feedback", "groups"),
    "sort": (
        *("until", "choices", "ask", "correct", "feedback", "frequency"),
        *("blocks", "repeats", "trials", "segment", "probe"),
    ),
}


class Phase(Strict):
    """One part of a schedule. It has exactly one of `train`, `observe`, `test` and `sort`."""

    train: Text | None = Field(None, description="names a phase in which participants respond and then learn")
    observe: Text | None = Field(None, description="names a phase in which they learn without responding")
    test: Text | None = Field(None, description="names a phase in which they respond and learn nothing")
    sort: Text | None = Field(
        None, description="names a phase in which they see unlabelled items and group them"
    )
    items: Selection | None = Field(
        None,
        description="a list of ids, or a filter on tags, features and `category`. "
        "By default `train` takes the items with a category, and the others take all",
    )
    blocks: Count = Field(1, description="passes over the items")
    repeats: Count = Field(1, description="copies of each item, shuffled together in a block")
    trials: Count | None = Field(
        None, description="a block is so many items, drawn with replacement in proportion to their frequency"
    )
    frequency: Text | None = Field(
        None, description="a tag that replaces the frequency of the items that have it"
    )
    label: Text | None = Field(None, description="a tag that replaces the category of the items that have it")
    order: Annotated[
        Annotated[Literal["random", "listed", "blocked"], BeforeValidator(_named_order), ONE]
        | Annotated[Runs, KEYS],
        by_shape("random, listed, blocked or {repeat: SHARE}"),
    ] = Field(
        "random",
        description="`random`: anew each block. `listed`: as written. "
        "`blocked`: all the blocks of one category, then the next, in an order drawn for each participant. "
        "`{repeat: 0.75}`: that share of trials stays in the category of the one before",
    )
    sample: Count | None = Field(None, description="draw so many of the items for each participant")
    per_category: Count | None = Field(None, description="draw so many items of each category")
    exclude: Names = Field([], description="earlier phases, whose items this participant is not shown here")
    until: Criterion | None = Field(None, description="stop early; `blocks` is then the most")
    hide: Names = Field([], description="features that are neither shown nor learned")
    choices: Names = Field([], description="the answers allowed; probabilities are renormalized over them")
    ask: Names = Field(
        [],
        description="a feature to infer in place of the category, which is then shown. "
        "From a list, which may hold `category`, one is drawn on each trial",
    )
    never_ask: Text | None = Field(None, description="a tag that names the feature never to ask of each item")
    correct: Literal["drawn", "modal"] = Field(
        "drawn",
        description="if labels go by chance: score against the one `drawn`, or the likeliest (`modal`)",
    )
    groups: int = Field(2, ge=2, le=MOST_VALUES, description="how many a `sort` phase asks for")
    feedback: Share = Field(
        1, description="the chance that a trial's answer is shown; its features are learned anyway"
    )
    segment: Count | None = Field(None, description="blocks to a segment; adds a `segment` column")
    probe: Phase | None = Field(None, description="a `test` phase to run after each block")

    @property
    def kind(self) -> str:
        return next(kind for kind in _NOT_IN if getattr(self, kind))

    @property
    def name(self) -> str:
        return str(getattr(self, self.kind))

    def _sets(self, key: str) -> bool:
        return bool(getattr(self, key) != Phase.model_fields[key].default)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(map(self._sets, _NOT_IN)) != 1:
            raise Mistake(
                "a phase needs exactly one of train, observe, test and sort, with a name: 'train: learning'"
            )
        for key in filter(self._sets, _NOT_IN[self.kind]):
            raise Mistake(f"{key} has no meaning in {'an' if self.observe else 'a'} {self.kind} phase", key)
        for key in filter(self._sets, ("repeats", "order")) if self.trials else ():
            raise Mistake(f"trials are drawn one by one, so {key} has no meaning beside them", key)
        if self.never_ask and len(self.ask) < 2:
            raise Mistake("never_ask needs a list of features under ask", "never_ask")
        if self.sample and isinstance(self.order, Runs):
            raise Mistake("repeat needs a known number of items in each category; use per_category", "sample")
        if self.sample and self.per_category:
            raise Mistake("give sample or per_category, not both", "per_category")
        if self.until and (self.until.perfect_blocks or 1) > self.blocks:
            raise Mistake(
                f"the criterion can't be met in {self.blocks} block(s); set blocks to the most allowed",
                "until",
            )
        if self.until and self.order == "blocked":
            raise Mistake(
                "until can't be used with blocked order: later categories would never be shown", "until"
            )
        if self.probe and not self.probe.test:
            raise Mistake("a probe must be a test phase", "probe")
        for key in filter(self.probe._sets, ("blocks", "segment", "probe")) if self.probe else ():
            raise Mistake(f"a probe runs once after each block, and can't set {key}", "probe", key)
        if self.probe and self.probe.order == "blocked":
            raise Mistake("a probe is one block, and can't have blocked order", "probe", "order")
        return self
