"""One replication: the evolved generator and its five controls, tested on the same lives."""

from typing import NamedTuple

import numpy as np

from workbench.competitive.network import Floats, unit_length
from workbench.evolution.breeding import GENERATORS
from workbench.evolution.data import Dataset
from workbench.evolution.search import Outcome, Searches, dice
from workbench.evolution.world import Lives, Score, World

UNBIASED, EVOLVED = "unbiased", "evolved generator"
SELECTED_WEIGHTS, EVOLVED_WEIGHTS = "selected weights", "evolved weights"
SEARCHES = 3


class Replication(NamedTuple):
    """By name of condition."""

    searches: dict[str, Outcome]
    at_birth: dict[str, Score]
    grown: dict[str, Score]


def replicate(searches: Searches, data: Dataset) -> Replication:
    world = searches.world
    found = {
        EVOLVED: searches.evolve_generator(),
        SELECTED_WEIGHTS: searches.select_weights(),
        EVOLVED_WEIGHTS: searches.evolve_weights(),
    }
    lives, test = lives_for_test(world), world.test(data)
    newborn = newborn_controls(world, lives) | {
        SELECTED_WEIGHTS: world.innate(found[SELECTED_WEIGHTS].champion, lives),
        EVOLVED_WEIGHTS: world.innate(found[EVOLVED_WEIGHTS].champion, lives),
        EVOLVED: world.biased(found[EVOLVED].champion, lives),
    }
    at_birth = {name: world.score(networks, test) for name, networks in newborn.items()}
    grown = searches.pool.map(
        lambda networks: world.score(world.grown(networks, lives), test), newborn.values()
    )
    return Replication(found, at_birth, dict(zip(newborn, grown, strict=True)))


def lives_for_test(world: World) -> Lives:
    return world.lives(world.spec.test_lives, "test")


def newborn_controls(world: World, lives: Lives) -> dict[str, Floats]:
    """Those that need no search."""
    return {
        UNBIASED: lives.weights,
        "random generator": _randomly_biased(world, lives),
        "sample images": _sampled(world, lives),
    }


def _randomly_biased(world: World, lives: Lives) -> Floats:
    """Each life has a generator of its own."""
    genomes = GENERATORS.founders(dice(world, len(lives.orders), "test", "generators"))
    return np.concatenate([world.biased(genome, lives.only(life)) for life, genome in enumerate(genomes)])


def _sampled(world: World, lives: Lives) -> Floats:
    """Each unit starts as another training image."""
    inputs = world.training.inputs
    shuffled = dice(world, len(lives.orders), "test")("samples", len(inputs)).argsort()
    return unit_length(inputs[shuffled[:, : world.layout[0]]])
