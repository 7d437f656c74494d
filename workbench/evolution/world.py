"""One learner on one division of the images: how its networks are born, trained and scored."""

from typing import NamedTuple

import numpy as np

from workbench.chance import Keys, streams, uniform
from workbench.competitive import network
from workbench.competitive.generator import gestate
from workbench.competitive.network import Floats, Indices, unit_length, with_bias
from workbench.evolution.configuration import Configuration
from workbench.evolution.data import Dataset

DEAD = 0.01  # a unit that wins a smaller share of the training images
NO_LABEL = -1


class Part(NamedTuple):
    inputs: Floats
    labels: Indices


class Lives(NamedTuple):
    """All that chance decides, with a row for each life."""

    weights: Floats  # (lives, units, inputs) at conception
    luck: Floats  # (lives, patterns) picks each prenatal pattern
    orders: Indices  # (lives, lessons) of the training images

    def only(self, life: int) -> Lives:
        return Lives(self.weights[[life]], self.luck[[life]], self.orders[[life]])


class World:
    """The test images are not in here, so nothing that is given a world can be selected on them."""

    def __init__(self, spec: Configuration, learner: str, seed: int, data: Dataset) -> None:
        assert spec.units
        self.spec, self.seed, self.categories = spec, seed, len(data.categories)
        self.shape = data.pixels.shape[1:]
        learning, (training, validation, _) = spec.learners[learner], data.parts(spec.split, seed)
        self.mean = data.pixels[training].mean(axis=0).ravel() if learning.centred else 0.0
        self.training, self.validation = self._part(data, training), self._part(data, validation)
        self.rates = learning.rates(spec.passes * len(training))
        self.layout = spec.units, self.training.inputs.shape[1]  # of a network's weights

    def _part(self, data: Dataset, images: Indices) -> Part:
        return Part(with_bias(data.pixels[images].reshape(len(images), -1), self.mean), data.labels[images])

    def test(self, data: Dataset) -> Part:
        return self._part(data, data.parts(self.spec.split, self.seed)[2])

    def keys(self, count: int, *purpose: str | int) -> Keys:
        """The same for every learner."""
        return streams(range(count), self.seed, *purpose)

    def lives(self, count: int, *purpose: str | int) -> Lives:
        shuffles = uniform(self.keys(count, *purpose, "orders"), self.spec.passes, len(self.training.labels))
        return Lives(
            unit_length(uniform(self.keys(count, *purpose, "weights"), *self.layout)),
            uniform(self.keys(count, *purpose, "patterns"), self.spec.prenatal.patterns),
            shuffles.argsort().reshape(count, -1),
        )

    def biased(self, genome: Floats, lives: Lives) -> Floats:
        """The networks at birth, after a generator's patterns."""
        networks = lives.weights.copy()
        gestate(networks, genome, lives.luck, self.spec.prenatal.rate, self.shape, self.mean)
        return networks

    def innate(self, weights: Floats, lives: Lives) -> Floats:
        """The networks at birth, if all inherit these weights."""
        return np.repeat(unit_length(weights)[None], len(lives.orders), axis=0)

    def grown(self, newborn: Floats, lives: Lives, lessons: slice = slice(None)) -> Floats:
        networks = newborn.copy()
        orders = np.ascontiguousarray(lives.orders[:, lessons])
        network.train(networks, self.training.inputs, orders, self.rates[lessons])
        return networks

    def score(self, networks: Floats, part: Part) -> Score:
        trained, held_out = (network.wins(networks, *each, self.categories) for each in (self.training, part))
        return Score(trained, held_out)

    def fitness(self, newborn: Floats, lives: Lives) -> float:
        return self.score(self.grown(newborn, lives), self.validation).accuracy


class Score(NamedTuple):
    """Frozen networks' wins, each shaped (networks, units, categories)."""

    trained: Indices  # on the training images, which give the units their labels
    held_out: Indices

    @property
    def labels(self) -> Indices:
        return np.where(self.trained.any(axis=2), self.trained.argmax(axis=2), NO_LABEL)

    @property
    def shares(self) -> Floats:
        """Of the training images that each unit wins."""
        shares: Floats = self.trained.sum(axis=2) / self.trained[0].sum()
        return shares

    @property
    def dead(self) -> float:
        return float((self.shares < DEAD).sum(axis=1).mean())

    @property
    def correct(self) -> Indices:
        """For each network."""
        own = self.labels[..., None] == np.arange(self.trained.shape[2])
        counts: Indices = (self.held_out * own).sum(axis=(1, 2))
        return counts

    @property
    def accuracy(self) -> float:
        return float(self.correct.sum() / self.held_out.sum())

    @property
    def confusions(self) -> Floats:
        """(categories, answers): the share of each category. The last answer is that of an unlabelled unit."""
        categories = self.trained.shape[2]
        counts = np.zeros((categories + 1, categories))
        np.add.at(counts, self.labels, self.held_out)
        shares: Floats = (counts / counts.sum(axis=0)).T
        return shares

    def separation(self, first: int, second: int) -> Floats:
        """For each network: 0 if two categories go to the same units in the same shares, 1 if they share none."""
        shares = self.held_out / self.held_out.sum(axis=1, keepdims=True)
        apart: Floats = 1 - np.minimum(shares[..., first], shares[..., second]).sum(axis=1)
        return apart
