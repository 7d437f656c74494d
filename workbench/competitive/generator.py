"""A pattern generator: a few oriented Gaussians, of which each prenatal pattern shows one."""

import json
import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from workbench.competitive.network import Floats, Indices, Rate, train, with_bias
from workbench.errors import InputError
from workbench.validation import Mistake, Strict, validated

FORMAT = 1
SIDE = 8  # genes are in the pixels of a grid with this side, which stretches over an image of any size
MOST_GAUSSIANS = 16
# A genome has a row for each Gaussian, and a column for each of these.
GENES = {
    "x": (0, SIDE - 1),
    "y": (0, SIDE - 1),
    "angle": (0, math.pi),
    "length": (0.5, 4),
    "width": (0.5, 4),
    "weight": (0.01, 1),
}


def _gene(name: str) -> Any:
    return Field(ge=GENES[name][0], le=GENES[name][1])


class Gaussian(Strict):
    x: float = _gene("x")
    y: float = _gene("y")
    angle: float = _gene("angle")
    length: float = _gene("length")
    width: float = _gene("width")
    weight: float = _gene("weight")


class Prenatal(Strict):
    patterns: int = Field(200, ge=1, le=100_000, description="how many are shown before birth")
    rate: Rate = Field(0.3, description="the learning rate for them")


class Generator(Prenatal):
    """A genome, with the prenatal phase that it evolved for."""

    gaussians: Annotated[list[Gaussian], Field(min_length=1, max_length=MOST_GAUSSIANS)]

    @classmethod
    def of(cls, genome: Floats, prenatal: Prenatal) -> Self:
        gaussians = [Gaussian(**dict(zip(GENES, genes, strict=True))) for genes in genome.tolist()]
        return cls(**dict(prenatal), gaussians=gaussians)

    @property
    def genome(self) -> Floats:
        return np.array([[getattr(gaussian, gene) for gene in GENES] for gaussian in self.gaussians])

    def to_json(self, origin: Mapping[str, Any]) -> str:
        """`origin` says where it came from, for the reader."""
        return json.dumps({"format": FORMAT, "origin": origin, **self.model_dump()}, indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str, name: str) -> Self:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}: cut short, damaged, or not a saved generator ({error})") from None
        if not isinstance(data, dict) or "gaussians" not in data or not isinstance(data.get("format"), int):
            raise InputError(f"{name}: not a generator that `workbench evolve` saved")
        if data["format"] > FORMAT:
            raise InputError(
                f"{name}: format {data['format']} is newer than this workbench reads; upgrade it"
            )
        try:
            return validated(cls, {key: data[key] for key in data if key not in ("format", "origin")})
        except Mistake as mistake:
            raise InputError(f"{name}, {'.'.join(map(str, mistake.path))}: {mistake}") from None


def pictures(genome: Floats, rows: int, columns: int) -> Floats:
    """(Gaussians, rows, columns), from 0 to 1."""
    x, y, angle, length, width, _ = genome.T[..., None, None]
    across = (np.arange(columns) + 0.5) * SIDE / columns - 0.5 - x
    down = (np.arange(rows)[:, None] + 0.5) * SIDE / rows - 0.5 - y
    cosine, sine = np.cos(angle), np.sin(angle)
    along, aside = across * cosine + down * sine, down * cosine - across * sine
    drawn: Floats = np.exp(-((along / length) ** 2 + (aside / width) ** 2) / 2)
    return drawn


def probabilities(genome: Floats) -> Floats:
    shares: Floats = genome[:, -1] / genome[:, -1].sum()
    return shares


def choices(genome: Floats, luck: Floats) -> Indices:
    """The Gaussian that each number from 0 to 1 picks."""
    return np.searchsorted(probabilities(genome).cumsum()[:-1], luck, side="right")


def gestate(
    networks: Floats, genome: Floats, luck: Floats, rate: float, shape: tuple[int, ...], mean: Floats | float
) -> None:
    """The prenatal phase. `luck` has a row for each network, and `shape` is the images' rows and columns."""
    patterns = with_bias(pictures(genome, *shape).reshape(len(genome), -1), mean)
    train(networks, patterns, choices(genome, luck), np.full(luck.shape[1], float(rate)))
