"""The search finds known minima, keeps to its bounds, and says when its answer means little."""

import math

import numpy as np
import pytest

from workbench.fitting.search import search
from workbench.fitting.space import Free

A, B = Free("a", 0.01, 10), Free("b", -1, 1)


def bowl(a, b):
    return lambda v: math.log(v.get("a", 1) / a) ** 2 + (v.get("b", 0) - b) ** 2


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_the_minimum_or_the_nearest_bound_and_never_leaves_the_box(seed):
    chance = np.random.default_rng(seed)
    a, b, tried = 10 ** chance.uniform(-3, 2), chance.uniform(-1.5, 1.5), []
    found = search(lambda v: tried.append(v) or bowl(a, b)(v), [A, B], {"a": 1, "b": 0}, None)
    assert all(0.01 <= v["a"] <= 10 and -1 <= v["b"] <= 1 for v in tried)
    assert found["values"]["a"] == pytest.approx(np.clip(a, 0.01, 10), rel=0.03)
    assert found["values"]["b"] == pytest.approx(np.clip(b, -1, 1), abs=0.01)
    outside = {"a"} if not 0.01 < a < 10 else set()
    assert outside | ({"b"} if abs(b) > 1 else set()) <= found["at_bound"].keys()
    assert len(found["warnings"]) == len(found["at_bound"])


def test_a_start_outside_the_bounds_is_never_the_answer():
    found = search(bowl(1, 0), [Free("a", 2, 5)], {"a": 1}, None)
    assert (found["values"], found["start_loss"]) == ({"a": 2}, 0)
    assert found["warnings"] == ["a is at its lower bound, 2"]


def test_it_leaves_a_plateau():
    found = search(lambda v: -float(3 < v["a"] < 5), [A], {"a": 0.1}, None)
    assert 3 < found["values"]["a"] < 5


def test_it_says_when_it_returns_the_start():
    found = search(bowl(1, 0), [A], {"a": 1}, None)
    assert found["values"] == {"a": 1}
    assert "starting values" in found["warnings"][0]


def test_it_names_a_parameter_that_makes_no_difference():
    found = search(lambda v: (v["b"] - 0.3) ** 2, [A, B], {"a": 1, "b": 0}, None)
    assert found["warnings"] == ["the fit does not depend on a, so the value reported is arbitrary"]


def test_an_undefined_loss_gives_no_values():
    found = search(lambda v: math.nan, [A], {"a": 1}, None)
    assert found["values"] == {}
    assert found["warnings"][0].startswith("nothing was fitted")


def test_it_says_when_it_runs_out():
    assert "had not settled" in search(bowl(0.3, 0.4), [A, B], {"a": 1, "b": 0}, 10)["warnings"][-1]


def test_a_whole_parameter_stays_whole():
    found = search(lambda v: abs(v["n"] - 7.2), [Free("n", 1, 1000, True)], {"n": 100}, None)
    assert found["values"] == {"n": 7}
