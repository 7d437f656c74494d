"""Time one evolution beside the same loop in plain NumPy, and on one thread beside two. Needs two idle cores.

uv run python benchmarks/prenatal.py

NumPy lives every fourth generation, and its time is scaled up; --whole makes it live them all.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from workbench.evolution.api import Plan
from workbench.evolution.configuration import source_of
from workbench.evolution.search import Searches
from workbench.evolution.world import World

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import naive_prenatal as naive


def evolution(world, jobs):
    """Seconds on the clock and on the cores, and the outcome."""
    wall, cpu = time.perf_counter(), time.process_time()
    with ThreadPoolExecutor(jobs) as pool:
        outcome = Searches(world, pool).evolve_generator()
    return time.perf_counter() - wall, time.process_time() - cpu, outcome


def in_numpy(world, every):
    """The seconds that NumPy needs for the same genomes and lives, whose fitness must come out the same."""
    generations = []

    class Recording(Searches):
        def _fitness(self, genomes, birth, lives):
            generations.append((genomes, lives, super()._fitness(genomes, birth, lives)))
            return generations[-1][-1]

    with ThreadPoolExecutor(2) as pool:
        Recording(world, pool).evolve_generator()
    start, lived = time.perf_counter(), 0
    for genomes, lives, scores in generations[::every]:
        assert np.allclose([naive.fitness(world, genome, lives) for genome in genomes], scores)
        lived += len(genomes) * len(lives.orders)
    everyone = sum(len(genomes) * len(lives.orders) for genomes, lives, _ in generations)
    return (time.perf_counter() - start) * everyone / lived


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true")
    every = 1 if parser.parse_args().whole else 4
    _, spec, data = Plan.read(source_of("prenatal_digits"))
    world = World(spec, "plain", spec.seed, data)
    slow = in_numpy(world, every)
    one, two = (min((evolution(world, jobs) for _ in range(3)), key=lambda run: run[0]) for jobs in (1, 2))
    assert np.array_equal(one[2].champion, two[2].champion)
    print("| one evolution of 3,650 lives | time | ratio | cores busy |\n|---|---|---|---|")
    print(f"| plain NumPy{', scaled from a quarter' * (every > 1)} | {slow:.1f} s | | |")
    for name, (wall, cpu, _) in {"one thread": one, "two threads": two}.items():
        print(f"| {name} | {wall:.2f} s | 1/{slow / wall:.0f} of NumPy | {cpu / wall:.2f} |")


if __name__ == "__main__":
    main()
