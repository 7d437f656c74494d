"""The responses of a few participants, as arrays of (participants, slots)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.design.conditions import Columns, Group
from workbench.design.trials import EMPTY

SILENT, ANSWERED, CREDITED = range(3)  # credited: skipped after the criterion, under `then: correct`


@dataclass(frozen=True, eq=False)
class Responses:
    """Categories, answers and responses are numbered as in `Columns.answers`, with -1 for none."""

    columns: Columns
    group: Group
    model: str
    participants: range
    state: NDArray[np.int8]
    item: NDArray[np.int32]
    category: NDArray[np.int32]
    answer: NDArray[np.int32]  # the right one
    response: NDArray[np.int32]
    p: NDArray[np.float64]  # (participants, slots, answers); NaN for those of another question
    familiarity: NDArray[np.float64]
    met_criterion: NDArray[np.int8]  # (participants,): 0 if they missed any
    declined: Mapping[str, str] = field(default_factory=dict)  # the phases that the model can't take, and why

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values() if isinstance(array, np.ndarray))

    def numbered(self, column: str) -> NDArray[Any]:
        """The number of each response's level in a column, in a shape that broadcasts."""
        known, timeline = self.columns.known[self.group], self.group.timeline
        match column:
            case "participant":
                return np.subtract(self.participants, 1).reshape(-1, 1)
            case "category" | "response":
                return self.category if column == "category" else self.response
            case "correct":
                return np.where(self.answer < 0, np.int8(-1), self.response == self.answer)
            case "met_criterion":
                return self.met_criterion[:, None]
            case "trial" if any(plan.ragged for plan in timeline.plans):
                trial = np.empty(self.item.shape, np.intp)
                for slots in map(np.ravel, timeline.slots):
                    trial[:, slots] = (self.item[:, slots] != EMPTY).cumsum(axis=1) - 1
                return trial
        return known[column][self.item] if column in self.columns.of_items else known[column]

    def measure(self, name: str) -> NDArray[np.float64]:
        """Each response's value, or NaN if it has none."""
        match name:
            case "familiarity":
                return self.familiarity
            case "p_correct" | "p_error":
                p = self._p_correct()
                return p if name == "p_correct" else 1 - p
            case "accuracy" | "error_rate" | "errors":
                return np.where(
                    self.answer < 0, np.nan, (self.response == self.answer) == (name == "accuracy")
                )
            case "blocks":
                blocks = np.empty(self.item.shape)
                for slots in self.group.timeline.slots:
                    taken = (self.state[:, slots] == ANSWERED).any(axis=2).sum(axis=1)
                    blocks[:, slots.ravel()] = taken[:, None]
                return blocks
        kind, _, answer = name.partition("_")
        number = self.columns.answers.index(answer)
        p = self.p[..., number]
        return p if kind == "p" else np.where(np.isnan(p), np.nan, self.response == number)

    def _p_correct(self) -> NDArray[np.float64]:
        width = self.p.shape[2]
        if not width:
            return np.full(self.item.shape, np.nan)
        places = np.arange(0, self.p.size, width).reshape(self.item.shape) + self.answer
        return np.where(self.answer < 0, np.nan, self.p.ravel()[places])
