from pathlib import Path

import naive_prenatal as naive
import numpy as np
import pandas as pd
import pytest
import yaml
from examples import CLASSICS, experiment

import workbench
from workbench.chance import streams, uniform
from workbench.cobweb.statistics import MISSING, Instances
from workbench.competitive.generator import Generator, Prenatal
from workbench.design.design import Design
from workbench.design.files import TEMPLATES, Source, bundled
from workbench.models.competitive import CompetitiveModel
from workbench.models.lineup import lineup
from workbench.models.protocol import Task, Trials

GENOME = np.array([[2, 3, 0.5, 3, 1, 1], [5, 5, 2, 1, 2, 0.4], [4, 1, 0, 2, 0.5, 0.7]])
GENERATOR = Generator.of(GENOME, Prenatal(patterns=50, rate=0.4))
DIGITS = {
    "stimuli": "mnist",
    "participants": 2,
    "schedule": [{"train": "learning", "sample": 40}, {"test": "transfer", "sample": 20}],
}


def shares(winners, labels, unit):
    counts = np.bincount(
        [y for w, y in zip(winners, labels, strict=False) if w == unit and y >= 0], minlength=3
    )
    return counts / counts.sum() if counts.any() else np.full(3, 1 / 3)


@pytest.mark.parametrize("centred", [False, True])
def test_a_participant_equals_plain_numpy(centred):
    draw = np.random.default_rng(1)
    pixels, labels = draw.random((60, 64)) ** 4, draw.integers(MISSING, 3, 60)
    lessons = Instances.of_numbers(pixels, labels)
    model = CompetitiveModel(units=4, rate=0.5, final_rate=0.05, centred=centred, generator=GENERATOR)
    participant = next(model.participants(Task({"category": "abc"}, image=(8, 8, 1)), [7]))
    participant.foresee(lessons)
    parts = [lessons.part(rows) for rows in (slice(25), slice(25, 60))]
    during = np.concatenate([participant.run(Trials(part, part, 0, 3)).p for part in parts])
    after = participant.run(Trials(lessons, lessons.part(slice(0)), 0, 3)).p

    mean, weights = pixels.mean(axis=0) * centred, uniform(streams([7], "weights"), 4, 65)[0]
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    weights = naive.gestate(weights, GENOME, uniform(streams([7], "patterns"), 50)[0], 0.4, mean)
    inputs, winners = np.column_stack([pixels - mean, np.ones(60)]), []
    for t, x in enumerate(inputs):
        unit = (weights @ x).argmax()
        assert during[t] == pytest.approx(shares(winners, labels, unit))
        winners.append(unit)
        weights = naive.learn(weights, [x], [0.5 * 0.1 ** (t / 59)])
    frozen = (inputs @ weights.T).argmax(axis=1)
    assert after == pytest.approx(np.array([shares(frozen, labels, unit) for unit in frozen]))


@pytest.mark.parametrize("name", CLASSICS)
def test_it_runs_the_classic_studies(name):
    assert workbench.run(name, participants=5, models=["competitive"]).fits.spearman.notna().any()


def test_features_are_inputs():
    parameters = {"centred": True, "rate": 0.3}
    table = workbench.run(experiment(), models=["competitive"], parameters=parameters).responses
    assert table[table.phase == "transfer"].p_correct.mean() > 0.8


def test_a_saved_generator_is_found_beside_the_experiment_and_kept_in_the_record():
    Path("study").mkdir()
    Path("study/g.json").write_text(GENERATOR.to_json({}))
    Path("study/e.yaml").write_text(yaml.dump(DIGITS | {"models": {"competitive": {"generator": "g.json"}}}))
    biased = workbench.run("study/e.yaml", out="saved").responses
    by_option = workbench.run(DIGITS, models=["competitive"], parameters={"generator": "study/g.json"})
    pd.testing.assert_frame_equal(by_option.responses, biased)
    assert not workbench.run(DIGITS, models=["competitive"]).responses.equals(biased)
    with pytest.raises(workbench.InputError, match="needs images"):
        workbench.run(experiment(), models=["competitive"], parameters={"generator": "study/g.json"})
    with pytest.raises(workbench.InputError, match="can't be varied"):
        workbench.sweep("study/e.yaml", {"generator": ["study/g.json"]})
    Path("study/g.json").unlink()
    pd.testing.assert_frame_equal(workbench.run("saved").responses, biased)
    with pytest.raises(workbench.InputError, match=r"e\.yaml, line \d+: unknown file 'g\.json'"):
        workbench.run("study/e.yaml")


def test_a_pasted_experiment_reads_no_generator_from_elsewhere():
    text = yaml.dump(DIGITS | {"models": {"competitive": {"generator": "../g.json"}}})
    with pytest.raises(workbench.InputError, match="outside the working directory"):
        lineup(Design.read(Source.pasted(text, Path(), {})))


@pytest.mark.parametrize("model", ["competitive", "good_tests"])
@pytest.mark.parametrize("name", bundled(TEMPLATES))
def test_both_learners_take_every_template_or_say_why_not(name, model):
    if (model, name) in {("good_tests", "dot_distortions"), ("good_tests", "rule_or_integration")}:
        with pytest.raises(workbench.InputError, match="nominal features only"):
            workbench.run(name, participants=2, models=[model])
    else:
        means = workbench.run(name, participants=2, models=[model]).means
        assert len(means)
        assert means["mean"].notna().any() or means.note.notna().all()
