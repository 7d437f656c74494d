"""The responses of a few participants, as arrays of (participants, slots)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.design.conditions import Columns, Group
from workbench.design.measures import ONE_FEATURE, SORTED_BY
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
    prompt: NDArray[np.int32]  # its place among the phase's
    category: NDArray[np.int32]
    answer: NDArray[np.int32]  # the right one
    response: NDArray[np.int32]
    feedback: NDArray[np.bool_]  # whether the answer followed
    p: NDArray[np.float64]  # (participants, slots, answers); NaN for those of another question
    familiarity: NDArray[np.float64]
    met_criterion: NDArray[np.int8]  # (participants,): 0 if they missed any
    declined: Mapping[str, str] = field(default_factory=dict)  # the phases that the model can't take, and why
    judged: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)  # those measures that are wanted
    features: Mapping[str, NDArray[Any]] = field(
        default_factory=dict
    )  # those that are drawn for each participant
    parameters: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)  # the same; (participants,)
    distractors: Mapping[str, NDArray[np.int32]] = field(default_factory=dict)  # by column

    @property
    def nbytes(self) -> int:
        arrays = [
            *vars(self).values(),
            *self.judged.values(),
            *self.features.values(),
            *self.distractors.values(),
        ]
        return sum(array.nbytes for array in arrays if isinstance(array, np.ndarray))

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
            case "asked":
                return np.take(
                    [self.columns.asked(p) for p in timeline.prompts], timeline.first_prompts + self.prompt
                )
            case _ if column in self.features:
                return self.features[column]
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
            case _ if name in self.judged:
                return self.judged[name]
            case _ if name.startswith(SORTED_BY):
                return self._sorted_by(name.removeprefix(SORTED_BY))
        kind, _, answer = name.partition("_")
        number = self.columns.answers.index(answer)
        p = self.p[..., number]
        return p if kind == "p" else np.where(np.isnan(p), np.nan, self.response == number)

    def of_answers(self, measure: str, levels: Iterable[int]) -> Iterator[NDArray[np.float64]]:
        """For some levels of the column `answer`: `p` or `chose`, or NaN where that is no possible answer."""
        columns, timeline = self.columns, self.group.timeline
        allowed = np.zeros((len(timeline.prompts), len(columns.answers)), bool)
        for row, prompt in zip(allowed, timeline.prompts, strict=True):
            row[columns.answer_numbers(prompt.answers)[:-1]] = prompt.allowed
        recoded = columns.recoded(self.group.stimuli)[self.item]
        recoded[~allowed[timeline.first_prompts + self.prompt]] = -1
        values = self.p if measure == "p" else self.response[..., None] == np.arange(len(columns.answers))
        for level in levels:
            counts = recoded == level
            yield np.where(counts.any(axis=2), values.sum(axis=2, where=counts), np.nan)

    def _sorted_by(self, column: str) -> NDArray[np.float64]:
        """Whether the groups are just the levels of a column, or of any one nominal feature."""
        stimuli, timeline = self.group.stimuli, self.group.timeline
        features = [name for name in list(stimuli.attributes)[:-1] if name not in stimuli.distractors]
        candidates = [self.numbered(name) for name in (features if column == ONE_FEATURE else [column])]
        found = np.full(self.item.shape, np.nan)
        for plan, phase in zip(timeline.plans, timeline.slots, strict=True):
            for row in range(len(found)) if plan.spec.sort else ():
                slots = phase[self.state[row, phase] == ANSWERED]
                groups = self.response[row, slots].tolist()
                found[row, slots] = any(_same_partition(groups, c[row, slots].tolist()) for c in candidates)
        return found

    def _p_correct(self) -> NDArray[np.float64]:
        width = self.p.shape[2]
        if not width:
            return np.full(self.item.shape, np.nan)
        places = np.arange(0, self.p.size, width).reshape(self.item.shape) + self.answer
        return np.where(self.answer < 0, np.nan, self.p.ravel()[places])


def _same_partition(one: list[int], other: list[int]) -> bool:
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))
