"""Responses reduced to one number for each participant and cell, which is all that the statistics need."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.design.cells import Cells
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.jit import kernel
from workbench.models.limits import declined_in
from workbench.simulate.responses import SILENT, Responses

type Matrix = NDArray[np.float64]  # (participants, cells); NaN where a participant has no response in a cell
type Sample = Mapping[Group, Matrix]


@kernel
def _tally(
    state: NDArray[np.int8],
    item: NDArray[np.int32],
    of_items: NDArray[np.int64],
    of_others: NDArray[np.int64],
    places: NDArray[np.intp],
    values: Matrix,
    sums: Matrix,
    counts: Matrix,
) -> None:
    for row in range(len(state)):
        others = of_others[row if len(of_others) > 1 else 0]
        for slot in range(state.shape[1]):
            key, value = of_items[item[row, slot]] + others[slot], values[row, slot]
            if key >= 0 and state[row, slot] != SILENT and not np.isnan(value) and places[key] >= 0:
                sums[row, places[key]] += value
                counts[row, places[key]] += 1


def score(responses: Responses, wanted: list[Cells]) -> dict[Cells, Matrix]:
    """Where trials are pooled, a matrix holds the sums and then the counts, which `Scores` turns into scores."""
    measures: dict[str, Matrix] = {}
    matrices = {}
    for cells in wanted:
        if responses.group not in cells.groups or responses.model not in (cells.models or [responses.model]):
            continue
        sums, counts = np.zeros((2, len(responses.participants), len(cells)))
        if not declined_in(cells, responses.group, responses.declined):  # a mean of the rest would mislead
            of_items, of_others = (
                cells.of_items(responses.group),
                np.zeros((1, responses.item.shape[1]), np.int64),
            )
            for column, numbers in cells.numbers.items():
                if column != "answer" and column not in cells.columns.of_items:
                    of_others = of_others + numbers[responses.numbered(column)]
            for key, values in _values(responses, cells, measures):
                _tally(
                    responses.state,
                    responses.item,
                    of_items + key,
                    of_others,
                    cells.places,
                    values,
                    sums,
                    counts,
                )
        if cells.pooled:
            matrices[cells] = np.hstack([sums, counts])
        else:
            matrices[cells] = ratio(sums, counts > 0 if cells.measure == "errors" else counts)
    return matrices


def _values(responses: Responses, cells: Cells, measures: dict[str, Matrix]) -> Iterable[tuple[int, Matrix]]:
    """The measure of each response, with a part of its key: once, or once for each answer."""
    if "answer" in cells.numbers:
        levels = np.flatnonzero(cells.numbers["answer"][:-1] >= 0)
        return zip(cells.numbers["answer"][levels], responses.of_answers(cells.measure, levels), strict=True)
    if cells.measure not in measures:
        measures[cells.measure] = np.ascontiguousarray(responses.measure(cells.measure))
    return [(0, measures[cells.measure])]


def _pooled(sample: Sample) -> Sample:
    """From sums beside counts to scores whose mean is that of all trials, with that ratio's sampling error.

    Each score is the ratio plus the participant's first-order influence on it (the delta method).
    """
    halves = {group: np.hsplit(matrix, 2) for group, matrix in sample.items()}
    reached = {group: counts.any(axis=0) for group, (_, counts) in halves.items()}
    total, trials = np.hsplit(np.sum([matrix.sum(axis=0) for matrix in sample.values()], axis=0), 2)
    people = np.sum([len(sample[group]) * cells for group, cells in reached.items()], axis=0)
    mean, usual = ratio(total, trials), ratio(trials, people)
    return {
        group: np.where(reached[group], mean + ratio(sums - mean * counts, usual), np.nan)
        for group, (sums, counts) in halves.items()
    }


def ratio(top: ArrayLike, bottom: ArrayLike) -> NDArray[np.float64]:
    """NaN, and no warning, for 0 / 0."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.divide(top, bottom), np.float64)


class Scores:
    """Every participant's scores, filled in chunk by chunk."""

    def __init__(self, design: Design) -> None:
        self._participants = design.spec.participants
        self._samples: dict[tuple[str, Cells], dict[Group, Matrix]] = {}

    def add(self, model: str, group: Group, participants: range, matrices: Mapping[Cells, Matrix]) -> None:
        for cells, matrix in matrices.items():
            sample = self._samples.setdefault((model, cells), {})
            if group not in sample:
                sample[group] = np.empty((self._participants, matrix.shape[1]))
            sample[group][participants.start - 1 : participants.stop - 1] = matrix

    def of(self, cells: Cells, models: list[str]) -> Sample:
        """With several models, each participant's mean over them."""
        samples: list[Sample] = [self._samples[model, cells] for model in models]
        samples = [_pooled(sample) for sample in samples] if cells.pooled else samples
        if len(samples) == 1:
            return samples[0]
        stacks = {group: np.stack([sample[group] for sample in samples]) for group in samples[0]}
        return {group: ratio(np.nansum(s, axis=0), (~np.isnan(s)).sum(axis=0)) for group, s in stacks.items()}
