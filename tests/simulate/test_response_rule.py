import numpy as np
import pytest
from examples import experiment

import workbench


def run(model="cobweb", response="max", **parameters):
    spec = experiment(response=response, participants=300)
    return workbench.run(spec, models=model, parameters=parameters).responses


@pytest.mark.parametrize("model", ["cobweb", "context", "sustain"])
def test_gamma_and_then_lapse_transform_the_probabilities(model):
    p = run(model).p_A.to_numpy()
    scaled = p**3 / (p**3 + (1 - p) ** 3)
    assert run(model, gamma=3, lapse=0.2).p_A.to_numpy() == pytest.approx(0.1 + 0.8 * scaled)


def test_under_max_only_a_lapse_changes_a_response():
    plain = run("context")
    assert run("context", gamma=0.3).response.equals(plain.response)
    decided = ~np.isclose(plain.p_A, 0.5)
    changed = (run("context", lapse=0.4).response != plain.response)[decided]
    assert changed.mean() == pytest.approx(0.2, abs=0.02)


def test_sampled_responses_follow_the_transformed_probabilities():
    responses = run("context", "sample", gamma=3, lapse=0.4).dropna(subset="correct")
    assert responses.correct.mean() == pytest.approx(responses.p_correct.mean(), abs=0.02)


def test_a_lapse_guesses_only_among_the_choices():
    spec = experiment({"train": "learning"}, {"test": "transfer", "choices": "A"})
    responses = workbench.run(spec, parameters={"lapse": 1}).responses.query("phase == 'transfer'")
    assert set(responses.response) == {"A"}
    assert set(responses.p_A) == {1}
