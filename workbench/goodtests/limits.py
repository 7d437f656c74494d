"""A small table can have exponentially many rules, so every search has limits."""

from typing import Annotated

from pydantic import Field

from workbench.errors import InputError
from workbench.validation import Strict

MOST_RULES = 10_000
MOST_STEPS = 4 * 10**9  # each about one operation on a word of 64 bits: some seconds in all


class Limits(Strict):
    min_support: Annotated[int, Field(ge=1, le=10**9)] = 1
    max_rules: Annotated[int, Field(ge=1, le=10**7)] = MOST_RULES
    max_steps: Annotated[int, Field(ge=1, le=10**15)] = MOST_STEPS

    def exceeded(self, what: str, too_many: bool, advice: str = " or a higher min_support") -> InputError:
        cause, limit = (
            (f"there are more than {self.max_rules:,} {what}", "max_rules")
            if too_many
            else (f"the search for {what} takes more than {self.max_steps:,} steps", "max_steps")
        )
        return InputError(f"{cause}, which is the limit; use fewer attributes{advice}, or raise {limit}")
