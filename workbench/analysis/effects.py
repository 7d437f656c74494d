"""Verdicts on ordinal claims."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.analysis.intervals import difference
from workbench.analysis.scores import Sample, Scores
from workbench.design.cells import Cells
from workbench.design.questions import Effect, Side

VERDICTS = ("fails", "undecided", "holds")
UNTESTABLE = "untestable"

type Obstacle = Callable[[str, Cells], str | None]  # why a model has no values for some cells


def judge(effect: Effect, scores: Scores, labels: list[str], obstacle: Obstacle) -> list[dict[str, Any]]:
    """A row for each model; or one row if every side names its models; or none if those were not run."""
    named = [cells.models for cells in effect.cells if cells.models]
    if not {*models for models in named} <= set(labels):
        return []
    if len(named) == len(effect.cells):
        return [
            {"model": " + ".join(named[0]), "effect": effect.name} | _weakest(effect, scores, "", obstacle)
        ]
    return [
        {"model": label, "effect": effect.name} | _weakest(effect, scores, label, obstacle)
        for label in labels
    ]


def _weakest(effect: Effect, scores: Scores, label: str, obstacle: Obstacle) -> dict[str, Any]:
    for needed in effect.cells:
        for model in needed.models or [label]:
            if reason := obstacle(model, needed):
                return {"n": 0, "verdict": UNTESTABLE, "note": reason}

    def sample(side: Side) -> Sample | float:
        cells = side.value
        return scores.of(cells, cells.models or [label]) if isinstance(cells, Cells) else cells

    parts = []
    for greater, lesser in effect.pairs:
        n, mean, low, high = difference(*map(sample, (greater, lesser, *effect.minus)))
        if (within := effect.spec.within) is None:
            worst, best = low - effect.spec.at_least, high - effect.spec.at_least
        else:
            worst, best = within - np.maximum(-low, high), within - np.maximum(low, -high)
        verdicts = 1 + (worst > 0) - (best < 0)
        cell = np.lexsort((worst, verdicts))[0]
        cells = greater.value if isinstance(greater.value, Cells) else lesser.value
        where = f", at {cells.describe(cell)}" if isinstance(cells, Cells) and cells.by else ""
        row = {
            "n": n[cell],
            "difference": mean[cell],
            "low": low[cell],
            "high": high[cell],
            "verdict": VERDICTS[verdicts[cell]],
        }
        minus = f", minus {' against '.join(side.text for side in effect.minus)}" if effect.minus else ""
        part = f"{greater.text} against {lesser.text}{minus}{where}"
        if not n[cell]:
            part += ", where a side has no responses"
        parts.append(((verdicts[cell], np.nan_to_num(worst[cell], nan=-np.inf)), row | {"weakest": part}))
    return min(parts, key=lambda part: part[0])[1]
