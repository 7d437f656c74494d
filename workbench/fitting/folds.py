"""Dividing human data into folds for cross-validation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.design.questions import Comparison
from workbench.errors import InputError, unknown
from workbench.fitting.objectives import filled

EXPERIMENT = "experiment"


def assign(comparisons: Sequence[tuple[str, Comparison]], column: str, most: int) -> list[NDArray[np.intp]]:
    """For each comparison, given with its experiment's name, each cell's fold, or -1 if it has no human data.

    The cells of one level in one experiment stay together. Levels are dealt out in turn.
    """
    if most < 2:
        raise InputError(f"folds must be at least 2, not {most}")
    numbers: dict[tuple[str, object], int] = {}
    folds = []
    for experiment, comparison in comparisons:
        levels, fold = _levels(experiment, comparison, column), np.full(len(comparison.cells), -1)
        for cell in np.flatnonzero(filled(comparison)).tolist():
            fold[cell] = numbers.setdefault((experiment, levels[cell]), len(numbers)) % most
        folds.append(fold)
    if len(numbers) < 2:
        raise InputError(f"the human data have only one {column}, so none can be left out")
    return folds


def _levels(experiment: str, comparison: Comparison, column: str) -> Sequence[object]:
    cells = comparison.cells
    if column in cells.by:
        return cells.labels[column]
    if column == EXPERIMENT:
        return [experiment] * len(cells)
    of_items = cells.columns.of_items if "item" in cells.by else {}
    about = f"{experiment}, comparison '{comparison.name}'"
    if column not in of_items:
        raise InputError(f"{about}: {unknown('column to cross-validate by', column, [*cells.by, *of_items])}")
    conditions, levels = cells.labels.get("condition", [None] * len(cells)), []
    values = {g.name: dict(zip(g.stimuli.ids, g.stimuli.values(column), strict=True)) for g in cells.groups}
    for condition, item in zip(conditions, map(str, cells.labels["item"]), strict=True):
        found = {own[item] for name, own in values.items() if item in own and condition in (None, name)}
        if len(found) > 1:
            raise InputError(f"{about}: item {item} has another {column} in each condition")
        levels.append(found.pop())
    return levels
