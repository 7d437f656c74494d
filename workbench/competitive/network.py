"""Units compete for each input, and only the winner learns. Every unit's weights have length 1."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.jit import inlined, kernel, vectorized
from workbench.validation import Strict

type Floats = NDArray[np.float64]
type Indices = NDArray[np.int64]

TIE = 1e-10  # so that rounding, which differs between processors, never picks the winner
MOST_UNITS = 1_000

Rate = Annotated[float, Field(ge=1e-6, le=1)]


class Learning(Strict):
    """How a network learns after birth."""

    rate: Rate = Field(0.05, examples=[0.01, 0.9], description="how far the winner moves towards an input")
    final_rate: Rate | None = Field(
        None,
        examples=[0.001, 0.5],
        description="if given, the rate falls geometrically to this by the last lesson",
    )
    centred: bool = Field(False, description="subtract the training set's mean from every input")

    def rates(self, lessons: int) -> Floats:
        return np.geomspace(self.rate, self.final_rate or self.rate, lessons)


def with_bias(numbers: Floats, mean: Floats | float) -> Floats:
    """Rows of numbers as inputs, whose last element is always 1."""
    return np.column_stack([numbers - mean, np.ones(len(numbers))])


def unit_length(weights: Floats) -> Floats:
    """Along the last axis. Weights that are all 0 stay so."""
    lengths = np.linalg.norm(weights, axis=-1, keepdims=True)
    return np.ascontiguousarray(weights / np.where(lengths > 0, lengths, 1))


@vectorized
def winner(weights: Floats, x: Floats) -> int:
    """The most active unit, or the first of those that tie."""
    best, highest = 0, -1e300
    for unit in range(len(weights)):
        activity = 0.0
        for i in range(len(x)):
            activity += weights[unit, i] * x[i]
        if activity > highest + TIE:
            best, highest = unit, activity
    return best


@vectorized
def move(weights: Floats, x: Floats, rate: float) -> None:
    """One unit's weights, towards an input."""
    squares = 0.0
    for i in range(len(x)):
        weights[i] += rate * (x[i] - weights[i])
        squares += weights[i] * weights[i]
    scale = 1 / math.sqrt(squares)
    for i in range(len(x)):
        weights[i] *= scale


@inlined
def present(weights: Floats, x: Floats, rate: Any) -> int:
    unit = winner(weights, x)
    move(weights[unit], x, rate)
    return unit


@kernel
def train(networks: Floats, inputs: Floats, orders: Indices, rates: Floats) -> None:
    """Each of some networks, on the inputs in its own row of `orders`."""
    for n in range(len(networks)):
        for t in range(len(rates)):
            present(networks[n], inputs[orders[n, t]], rates[t])


@kernel
def _tally(networks: Floats, inputs: Floats, labels: Indices, wins: Indices) -> None:
    for n in range(len(networks)):
        for i in range(len(inputs)):
            wins[n, winner(networks[n], inputs[i]), labels[i]] += 1


def wins(networks: Floats, inputs: Floats, labels: Indices, categories: int) -> Indices:
    """(networks, units, categories): how many inputs of each category each unit wins, with no learning."""
    counts = np.zeros((*networks.shape[:2], categories), np.int64)
    _tally(networks, inputs, labels, counts)
    return counts
