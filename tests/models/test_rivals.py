import math
import pickle
from pathlib import Path

import naive_rivals as naive
import numpy as np
import pandas as pd
import pytest
from examples import experiment
from pytest import approx  # noqa: PT013

import workbench
from workbench.chance import draw
from workbench.cobweb.statistics import Instances
from workbench.design.design import Design
from workbench.models import MODELS
from workbench.models.lineup import lineup
from workbench.models.protocol import Task, Trials, tailored

RIVALS = ["context", "prototype", "rational", "alcove", "sustain"]
# Sixteen trials of Shepard's type I, with each model's P(A) from implementations that match catlearn.
CHECKS = pd.read_csv(Path(__file__).with_name("six_types_checks.csv"))
SIMILARITIES = {"s_color": 0.16, "s_form": 0.18, "s_size": 0.16, "s_number": 0.14}


def participant(name, sizes, numbers=0, seed=0, **parameters):
    """Features are named 0, 1 and so on. The last of `sizes` is the number of categories."""
    names = [*map(str, range(len(sizes) - 1)), "category"]
    attributes = {name: list(map(str, range(n))) for name, n in zip(names, sizes, strict=True)}
    task = Task(attributes, [str(len(sizes) - 1 + k) for k in range(numbers)])
    kind = tailored(MODELS[name], tuple(task.features), (), tuple(task.categories))
    return next(kind(**parameters).participants(task, [seed]))


def train(learner, nominal, numeric=None, categories=2, answer=True, learn=True):
    nominal = np.array(nominal, np.int32, order="C")
    lessons = Instances(nominal, np.empty((len(nominal), 0)) if numeric is None else np.array(numeric, float))
    queries, none = lessons._replace(nominal=nominal.copy()), lessons.part(slice(0))
    queries.nominal[:, -1] = -1
    if hasattr(learner, "foresee") and learner.memory is None:
        learner.foresee(lessons)
    attribute = nominal.shape[1] - 1
    return learner.run(Trials(queries if answer else none, lessons if learn else none, attribute, categories))


def transfer(model, **parameters):
    spec = {
        "stimuli": "medin_schaffer_2",
        "participants": 3,
        "counterbalance": True,  # must not move a parameter to another feature
        "models": {model: SIMILARITIES | parameters},
        "schedule": [{"observe": "study", "items": {"role": "old"}}, {"test": "transfer"}],
    }
    return workbench.run(spec).responses.groupby("item")[["p_A", "familiarity"]].mean()


def test_the_context_model_gives_medin_and_schaffers_predictions():
    items = ["4", "7", "6"]
    assert list(transfer("context").p_A[items]) == approx([0.793523, 0.938662, 0.930020], abs=1e-6)
    assert list(transfer("context", gamma=2).p_A[items]) == approx([0.936588, 0.995748, 0.994370], abs=1e-6)
    assert transfer("context").familiarity["4"] == approx(1.25 + 0.325253, abs=1e-6)


def test_the_gcm_with_strengths_and_a_bias_agrees_with_catlearn():
    s = {f"s_{k}": math.exp(-w) for k, w in enumerate([0.2, 0.3, 0.5])}
    learner = participant("context", [2], 3, c=3, bias_1=2, **s)
    train(learner, [[0]] * 4 + [[1]] * 6, [[0, 1, 1]] * 3 + [[1, 0, 2], [1, 0, 5]] + [[0, 1, 1]] * 5)
    p = train(learner, [[0]] * 4, [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]], learn=False).p
    assert p[:, 0] == approx([0.248063004, 0.233684163, 0.285261576, 0.240360372], abs=1e-9)


def test_the_prototype_model_learns_the_conventional_prototypes():
    assert list(transfer("prototype").p_A[["4", "7"]]) == approx([0.968135, 0.496063], abs=1e-6)


def test_the_nearest_exemplar_decides_where_every_similarity_underflows():
    learner = participant("context", [2], 1, c=1000)
    train(learner, [[0], [1]], [[0], [10]])
    assert train(learner, [[0], [0]], [[4], [6]], learn=False).p.tolist() == [[1, 0], [0, 1]]


def test_the_rational_model_follows_andersons_example():
    learner = participant("rational", [2] * 5, coupling=0.5)
    expected = {
        "11111": [0.031250],
        "10101": [0.016461, 0.015625],
        "10110": [0.023438, 0.010417],
        "00000": [0.002880, 0.007813],
        "01011": [0.003456, 0.003292, 0.006250],
        "01000": [0.001280, 0.010974, 0.005487, 0.005208],
    }
    for item, scores in expected.items():
        train(learner, [list(map(int, item))])
        assert np.exp(learner.memory.scores[: len(scores)]) == approx(scores, abs=1e-6)
    assert train(learner, [[1] * 5], learn=False).p[0, 1] == approx(0.585677, abs=1e-6)


def test_alcove_and_sustain_follow_the_reference_runs():
    trials = np.c_[CHECKS[["d1", "d2", "d3"]], CHECKS.category == "B"]
    alcove = participant("alcove", [2] * 4, c=2, phi=2, attention_rate=0.1, weight_rate=0.2)
    assert train(alcove, trials).p[:, 0] == approx(CHECKS.alcove_p_a.to_numpy(), abs=1e-8)
    assert alcove.memory.attention == approx([0.877153, 0.119154, 0.073383], abs=1e-6)
    sustain = participant("sustain", [2] * 4)
    assert train(sustain, trials).p[:, 0] == approx(CHECKS.sustain_p_a.to_numpy(), abs=1e-8)
    assert sustain.memory.size[0] == 2
    assert sustain.memory.tunings == approx([2.477232, 1.527723, 1.473505], abs=1e-6)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", RIVALS)
def test_each_kernel_agrees_with_its_literal_twin(name, seed):
    rng, sizes, length = np.random.default_rng(seed), [2, 3, 2, 3], 60
    numbers = 0 if name in ("rational", "sustain") else 2 * (seed % 2)
    nominal, numeric = rng.integers(0, sizes, (length, 4)), rng.integers(0, 3, (length, numbers)) / 2
    nominal[:, 1:3][rng.random((length, 2)) < 0.15] = -1
    numeric[rng.random(numeric.shape) < 0.15] = np.nan
    if name != "sustain":
        nominal[rng.random(length) < 0.15, -1] = -1
    plain = [[None if v < 0 else v for v in row] for row in nominal.tolist()]
    stimuli = [
        (*row[:-1], *(None if math.isnan(v) else v for v in more))
        for row, more in zip(plain, numeric.tolist(), strict=True)
    ]
    r, q = 1 + seed // 2 % 2, 1 + seed // 4

    def luck(*counters):
        key = np.array([seed], np.uint64)
        for counter in counters:
            key = draw(key, np.array([counter], np.uint64))
        return key[0]

    if name in ("context", "prototype"):
        w = rng.dirichlet([2] * (3 + numbers))
        parameters = {"c": 3, "metric": r, "shape": q, "bias_1": 2}
        parameters |= {f"s_{k}": math.exp(-(weight ** (q / r))) for k, weight in enumerate(w)}
        twin = (naive.Gcm if name == "context" else naive.Prototype)(3, 3, w, r, q, [1, 2, 1])
        twin.luck = [[luck(column) for column in columns] for columns in ((0, 1), (2, 3, 4), (5, 6))]
    elif name == "rational":
        parameters = {"coupling": rng.uniform(0.1, 0.5), "alpha": 0.5, "label_alpha": 0.1}
        twin = naive.Rational(sizes, parameters["coupling"], [0.5, 0.5, 0.5, 0.1], luck)
    elif name == "alcove":
        parameters = {"c": 3, "phi": 2, "attention_rate": 0.1, "weight_rate": 0.1, "metric": r}
        parameters["background"] = 0.1 * (q - 1)
        twin = naive.Alcove(list(dict.fromkeys(stimuli)), 3, **parameters)
    else:
        parameters = {"r": rng.uniform(0, 9), "beta": rng.uniform(0, 5), "d": 8, "eta": 0.1}
        twin = naive.Sustain(sizes[:-1], 3, **parameters)
    learner = participant(name, sizes, numbers, seed, **parameters)
    if name == "alcove":
        learner.foresee(Instances(nominal.astype(np.int32), numeric))
    train(learner, nominal[:10], numeric[:10], 3, answer=False)
    answers = train(learner, nominal[10:], numeric[10:], 3)
    for t, (x, row) in enumerate(zip(stimuli, plain, strict=True)):
        if t >= 10:
            p, familiarity = twin.answer(x)
            assert answers.p[t - 10] == approx(p, abs=1e-9)
            assert answers.familiarity[t - 10] == approx(familiarity, nan_ok=True)
        twin.learn(x, row[-1])


@pytest.mark.parametrize("name", RIVALS)
def test_probabilities_are_sound_at_every_corner_of_the_bounds(name):
    rng = np.random.default_rng(0)
    fields = tailored(MODELS[name], ("0", "1", "2"), (), ("0", "1")).model_fields
    for _ in range(60):
        corner = {}
        for key, field in fields.items():
            ends = [
                getattr(rule, end) for rule in field.metadata for end in ("ge", "le") if hasattr(rule, end)
            ]
            assert ends[0] <= field.examples[0] < field.examples[1] <= ends[1]
            corner[key] = ends[rng.integers(2)]
        p = train(participant(name, [2] * 4, **corner), rng.integers(0, 2, (600, 4))).p
        assert p.sum(axis=1) == approx(1), corner


def test_each_feature_has_a_parameter_that_can_be_set_saved_and_sent(tmp_path):
    model = lineup(Design.read("hayes_roth"), ["context"])["context"]
    assert model.free == ("s_age", "s_education", "s_marital_status")
    assert pickle.loads(pickle.dumps(model)) == model
    first = workbench.run(experiment(), models="context", parameters={"s_x": 0.05}, out=tmp_path / "out")
    assert first.record["experiment"]["models"]["context"]["s_x"] == 0.05
    pd.testing.assert_frame_equal(workbench.run(tmp_path / "out" / "run.json").responses, first.responses)
    with pytest.raises(workbench.InputError, match="did you mean 's_x'"):
        workbench.run(experiment(models={"context": {"s_xx": 0.1}}))


def test_a_measure_that_a_model_lacks_is_left_empty_with_the_reason(cli):
    results = workbench.run("hayes_roth", models=["alcove", "context"], participants=3)
    fits = results.fits.set_index(["model", "comparison"])
    assert np.isnan(fits.spearman["alcove", "recognition"])
    assert fits.note["alcove", "recognition"] == "the model gives no familiarity"
    assert fits.spearman[[("alcove", "classification"), ("context", "recognition")]].notna().all()
    untested = results.effects[results.effects.verdict == "untestable"]
    assert set(untested.model) == {"alcove"}
    assert untested.difference.isna().all()
    done = cli("run", "hayes_roth", "--model", "alcove", "--participants", 3, "--out", "out")
    assert "gives no familiarity" in done.stdout
    assert "untestable" in set(workbench.load("out").effects.verdict)


@pytest.mark.parametrize(
    ("name", "phase", "empty", "reason"),
    [
        ("context", {"test": "odd", "ask": "x"}, ["odd", "all"], "can't infer a feature"),
        ("alcove", {"train": "odd", "ask": "x"}, ["odd", "after", "all"], "can't infer a feature"),
        ("sustain", {"train": "odd", "feedback": 0.5}, ["odd", "after", "all"], "without a label"),
        ("rational", {"train": "odd", "ask": "x", "feedback": 0.5}, [], ""),
    ],
)
def test_a_phase_that_a_model_cannot_take_is_left_empty(name, phase, empty, reason):
    comparisons = {key: {"phase": key, "measure": "accuracy"} for key in ("before", "odd", "after")}
    comparisons["all"] = {"measure": "accuracy"}
    spec = experiment({"train": "before"}, phase, {"test": "after"}, comparisons=comparisons)
    results = workbench.run(spec, models=name)
    means = results.means.set_index("comparison")
    assert list(means.index[means["mean"].isna()]) == empty
    assert all(reason in means.note[key] for key in empty)
    assert set(results.responses.phase) == {"before", "odd", "after"} - set(empty)
