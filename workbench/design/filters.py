"""Which levels of a column a filter keeps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.design.schema import Range
from workbench.errors import unknown
from workbench.validation import Mistake

# A column's values are numbered by their place among its levels. The number -1 means "has none", so a table
# that is indexed by these numbers has one entry more than there are levels.
type Levels = Sequence[str] | range


def place(levels: Levels, text: str) -> int | None:
    if isinstance(levels, range):
        found = as_number(text)
        return levels.index(int(found)) if found.is_integer() and int(found) in levels else None
    return levels.index(text) if text in levels else None


def keeps(column: str, levels: Levels, choice: str | list[str] | Range) -> NDArray[np.bool_]:
    kept = np.zeros(len(levels) + 1, bool)
    if isinstance(choice, Range):
        numbers = np.array(
            levels if isinstance(levels, range) else [as_number(level) for level in levels], float
        )
        low, high = (
            -np.inf if choice.start is None else choice.start,
            np.inf if choice.to is None else choice.to,
        )
        kept[:-1] = (low <= numbers) & (numbers <= high)
        return kept
    if column in ("correct", "met_criterion"):
        choice = choice.lower() if isinstance(choice, str) else [text.lower() for text in choice]
    places = {} if isinstance(levels, range) else {level: i for i, level in enumerate(levels)}
    for entry, text in enumerate([choice] if isinstance(choice, str) else choice):
        found = place(levels, text) if isinstance(levels, range) else places.get(text)
        if found is None:
            span = f"there is no {column} {text}; they run from 1 to {len(levels)}"
            cause = span if isinstance(levels, range) else unknown(column, text, levels)
            raise Mistake(f"the filter selects nothing: {cause}", entry)
        kept[found] = True
    return kept


def as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
