"""The measures that a design offers, and the trials that have a value of each."""

import numpy as np
from numpy.typing import NDArray

from workbench.design.conditions import Columns
from workbench.design.plans import Plan
from workbench.design.prompts import Prompt

SCORED = ("p_correct", "p_error", "accuracy", "error_rate", "errors")  # need a right answer
OF_ANY_ANSWER = ("p", "chose")  # the column `answer` says which
JUDGED = ("typicality", "category_utility")  # take further questions to the model, so only a test has them
SORTED_BY, ONE_FEATURE = "sorted_by_", "one_feature"
UNBOUNDED = ("familiarity", "errors", "blocks", *JUDGED)  # all others are shares


def offered(columns: Columns) -> list[str]:
    sorts = any(plan.spec.sort for group in columns.groups for plan in group.timeline.plans)
    return [
        *SCORED,
        *("familiarity", "blocks", *JUDGED, *OF_ANY_ANSWER),
        *(f"{kind}_{answer}" for kind in OF_ANY_ANSWER for answer in columns.answers),
        *(SORTED_BY + name for name in (ONE_FEATURE, "category", *list(columns.of_items)[1:]) if sorts),
    ]


def counted(measure: str) -> str | None:
    """The answer that a measure counts, as A in p_A."""
    kind, _, answer = measure.partition("_")
    return answer if answer and kind in OF_ANY_ANSWER and measure not in SCORED else None


def valued(measure: str, plan: Plan, prompt: Prompt) -> NDArray[np.bool_]:
    """Which items of the pool have a value when they come with this prompt."""
    suits = prompt.suits[plan.pool] & (not plan.spec.observe)
    if measure in SCORED:
        return suits & prompt.scored[plan.pool]
    if measure in JUDGED:
        return suits & plan.stimuli.chances[plan.pool].any(axis=1) & judges(plan)
    if measure == "familiarity":
        return suits & (prompt.kind == "attribute")
    if measure.startswith(SORTED_BY):
        return suits & (prompt.kind == "sort")
    return suits & (counted(measure) in (None, *prompt.answers))


def judges(plan: Plan) -> bool:
    """Whether it is a plain test of categories."""
    return bool(plan.spec.test) and [prompt.name for prompt in plan.prompts] == ["category"]
