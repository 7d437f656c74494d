"""The bundled evolution at full size, on its five seeds."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from examples import ROOT

from workbench.evolution.api import Plan
from workbench.evolution.conditions import lives_for_test, newborn_controls
from workbench.evolution.configuration import source_of
from workbench.evolution.search import Searches
from workbench.evolution.world import World


def outcomes(learner):
    """Mean points. The two searches over weights are left out, which saves two thirds of the time."""
    _, spec, data = Plan.read(source_of("prenatal_digits"))
    rows = []
    with ThreadPoolExecutor(2) as pool:
        for seed in spec.seeds:
            world = World(spec, learner, seed, data)
            champion, _, history = Searches(world, pool).evolve_generator()
            lives = lives_for_test(world)
            newborn = newborn_controls(world, lives) | {"evolved": world.biased(champion, lives)}
            row = {
                name: world.score(world.grown(own, lives), world.test(data)).accuracy
                for name, own in newborn.items()
            }
            rows.append(row | {"rise": history[-5:].mean() - history[0].mean()})
    return 100 * pd.DataFrame(rows).mean()


@pytest.mark.parametrize("learner", ["plain", "annealed", "centred"])
def test_the_gain_depends_on_the_learner(learner):
    points = outcomes(learner)
    manual = (ROOT / "docs/prenatal.md").read_text()
    assert all(f"| {value:.1f} ±" in manual for value in points.drop("rise"))
    gain = points.evolved - points.unbiased
    assert points["sample images"] >= 65
    if learner == "plain":
        assert points.evolved >= 45
        assert gain >= 15
        assert points.evolved - points["random generator"] >= 10
        assert points.rise >= 8
    elif learner == "annealed":
        assert gain >= 3
    else:
        assert points.unbiased >= 65
        assert abs(gain) <= 3
