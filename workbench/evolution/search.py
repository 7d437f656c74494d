"""The searches for a good start in life. All have the same budget, and see only validation scores."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.chance import uniform
from workbench.competitive.network import Floats
from workbench.evolution.breeding import GENERATORS, Dice, Species
from workbench.evolution.world import Lives, World

type Birth = Callable[[Floats, Lives], Floats]  # from a genome to the newborn networks


class Outcome(NamedTuple):
    champion: Floats
    fitness: float  # the champion's, on the final lives
    history: Floats  # (generations, population)


def dice(world: World, count: int, *purpose: str | int) -> Dice:
    return lambda name, *shape: uniform(world.keys(count, *purpose, name), *shape)


@dataclass(frozen=True)
class Searches:
    world: World
    pool: Executor
    advance: Callable[[], None] = lambda: None  # called after each generation

    def evolve_generator(self) -> Outcome:
        return self._evolve(GENERATORS, self.world.biased, "generators")

    def evolve_weights(self) -> Outcome:
        return self._evolve(Species.of_weights(*self.world.layout), self.world.innate, "weights")

    def select_weights(self) -> Outcome:
        """Random weights, a population at a time. All are scored on the same lives."""
        world, search = self.world, self.world.spec.evolution
        species, lives = Species.of_weights(*world.layout), world.lives(search.lives, "selection")
        best: list[tuple[float, Floats]] = []
        history = []
        for batch in range(search.generations):
            genomes = species.founders(dice(world, search.population, "selection", batch))
            history.append(self._fitness(genomes, world.innate, lives))
            best += zip(history[-1], genomes, strict=True)
            best = sorted(best, key=lambda scored: -scored[0])[: search.finalists]
            self.advance()
        return self._final([genome for _, genome in best], world.innate, history)

    def _evolve(self, species: Species, birth: Birth, name: str) -> Outcome:
        world, search = self.world, self.world.spec.evolution
        ranked: list[Floats] = []
        history = []
        for generation in range(search.generations):
            luck = dice(world, search.population, "breeding", name, generation)
            genomes = species.next_generation(ranked, search, luck) if ranked else species.founders(luck)
            history.append(self._fitness(genomes, birth, world.lives(search.lives, "evolution", generation)))
            ranked = [genomes[i] for i in np.argsort(-history[-1], kind="stable")]
            self.advance()
        return self._final(ranked[: search.finalists], birth, history)

    def _final(self, finalists: list[Floats], birth: Birth, history: list[Floats]) -> Outcome:
        scores = self._fitness(
            finalists, birth, self.world.lives(self.world.spec.evolution.final_lives, "final")
        )
        return Outcome(finalists[scores.argmax()], float(scores.max()), np.array(history))

    def _fitness(self, genomes: Sequence[Floats], birth: Birth, lives: Lives) -> Floats:
        return np.array(
            list(self.pool.map(lambda genome: self.world.fitness(birth(genome, lives), lives), genomes))
        )
