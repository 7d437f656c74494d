import functools
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from examples import ROOT, experiment

import workbench
from workbench import InputError
from workbench.cobweb.parameters import PooledParameters
from workbench.cobweb.pooled import Pooled
from workbench.design.design import Design
from workbench.models import MODELS as KINDS
from workbench.models import lineup
from workbench.simulate.replay import Replay

TREES = ["cobweb3", "cobweb4v", "convolutional", "pooled_convolutional"]
MEMORIES = [*TREES, "nearest", "nearest_pooled"]
NETWORKS = ["cnn_simple", "cnn"]
MODELS = {name: {} for name in [*MEMORIES, *NETWORKS]} | {
    "cobweb3": {"unit": 0.3086},
    "nearest_pooled": {"model": "nearest", "features": "pooled"},
}
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="the extra 'torch' is not installed")


@functools.cache
def digits():
    with np.load(ROOT / "stimuli" / "mnist.npz") as arrays:
        return tuple(arrays[name][arrays["pool"] == "tuning"] for name in ("images", "labels"))


def design(images=None, labels=None, per_category=8, **keys):
    np.savez(
        "set.npz",
        images=digits()[0] if images is None else images,
        labels=digits()[1] if labels is None else labels,
    )
    schedule = [{"train": "learning", "per_category": per_category}]
    return {
        "stimuli": {"images": "set.npz"},
        "participants": 2,
        "models": MODELS,
        "schedule": schedule,
    } | keys


def error(responses):
    return 1 - responses.groupby("model").correct.mean()


def test_incremental_mnist():
    """Loose bounds around the errors of an independent implementation; four sequences vary by 1.5 points."""
    expected = {
        "cobweb3": 0.369,
        "cobweb4v": 0.366,
        "cobweb4v_own": 0.436,
        "convolutional": 0.347,
        "nearest": 0.287,
    }
    results = workbench.run("incremental_mnist", participants=4, models=[*expected, "pooled_convolutional"])
    responses, means = results.responses, results.means.set_index(["comparison", "model"]).sort_index()
    overall = means.loc["overall error"]
    assert overall["mean"].to_dict() == pytest.approx(error(responses).to_dict())
    assert overall["mean"][list(expected)].to_dict() == pytest.approx(expected, abs=0.045)
    assert overall["mean"]["pooled_convolutional"] < 0.1
    assert (responses.pool == "report").all()
    assert (responses.groupby(["participant", "trial"]).item.nunique() == 1).all()
    assert responses.groupby(["model", "participant", "category"]).item.nunique().eq(30).all()
    assert results.effects.effect[0].startswith("claim 1")


def test_class_by_class():
    results = workbench.run("class_by_class_mnist", participants=2, models="nearest")
    assert len(results.responses) == 2 * 2 * 200
    replay = Replay(Design.read("class_by_class_mnist"), "c", KINDS["cobweb3"](), 1, "class by class")
    assert replay.lessons.nominal[:, 0].tolist() == np.repeat(range(10), 30).tolist()


def test_a_digit_has_probability_0_until_it_has_been_learned():
    responses = workbench.run(design(), models=MEMORIES).responses
    first = responses[~responses.duplicated(["model", "participant", "category"])]
    assert len(first) == len(MEMORIES) * 2 * 10
    assert first.p_correct.tolist() == pytest.approx(np.where(first.trial == 1, 0.1, 0), rel=1e-12, abs=0)


@pytest.mark.parametrize("models", [MEMORIES, pytest.param(NETWORKS, marks=needs_torch)])
def test_shuffled_labels_leave_every_model_at_chance(models):
    labels = np.random.default_rng(0).permutation(digits()[1])
    errors = error(workbench.run(design(labels=labels), models=models).responses)
    assert errors.between(0.83, 0.99).all(), errors  # .9 and a little, with a standard error of .024


@pytest.mark.parametrize("models", [MEMORIES, pytest.param(NETWORKS, marks=needs_torch)])
def test_tinted_digits_of_another_size(models):
    images = digits()[0][:, 2:-2, 3:-3, None] / 255
    tinted = design(
        images * np.random.default_rng(0).uniform(0.7, 1, (len(images), 1, 1, 3)),
        per_category=12,
        participants=1,
    )
    errors = error(workbench.run(tinted, models=models, parameters={"straighten": True}).responses)
    assert (errors < 0.65).all(), errors
    assert errors.get("pooled_convolutional", 0) < 0.3


@pytest.mark.parametrize("model", MEMORIES)
def test_a_test_phase_changes_nothing(model):
    learning = {"train": "learning", "sample": 20, "blocks": 2, "feedback": 0.8}
    plain, probed = (
        workbench.run(design(schedule=[phase], participants=1), models=model).responses.query(
            "phase == 'learning'"
        )
        for phase in (learning, learning | {"probe": {"test": "probe", "sample": 5}})
    )
    assert np.array_equal(plain.filter(like="p_"), probed.filter(like="p_"))


def test_nearest_is_the_nearest_under_the_pooled_models_present_features():
    spec = design(per_category=3, participants=1)
    responses = workbench.run(spec, models="nearest_pooled").responses
    replay = Replay(Design.read(spec), "pooled", KINDS["pooled_convolutional"](), 1, None)
    images, (seed,) = replay.task.images(replay.lessons), replay._seeds
    for t in 3, 8, 9, 16, 29:
        trees = Pooled(PooledParameters(), (28, 28, 1), 10, seed)
        trees.run(images[:t], replay.lessons.nominal[:t, 0], answer=False)
        features = trees.encode(images)
        assert responses.response[t] == responses.category[(features[:t] @ features[t]).argmax()]


@needs_torch
def test_networks_draw_only_from_their_own_generators():
    import torch

    spec, state = design(per_category=1, participants=3), torch.get_rng_state()
    together = workbench.run(spec, models=NETWORKS, jobs=3)
    assert torch.equal(torch.get_rng_state(), state)
    assert "torch" in together.record["versions"]
    alone = workbench.run(spec, models="cnn", participants=1, jobs=1).responses
    assert np.array_equal(alone.p_0, together.responses.query("model == 'cnn' and participant == 1").p_0)


def test_without_torch(monkeypatch, caplog):
    monkeypatch.setattr(lineup, "find_spec", lambda name: None)
    results = workbench.run(design(per_category=1, models={"nearest": {}, "cnn": {}}))
    assert (results.record["models"], results.record["left_out"]) == (["nearest"], ["cnn"])
    assert "Left out: cnn can't run without the extra 'torch': pip install" in caplog.text
    with pytest.raises(InputError, match="cnn_simple can't run without"):
        workbench.run("incremental_mnist", models=["nearest", "cnn_simple"])


def test_faint_patches_do_not_flatten_the_filter_tree():
    replay = workbench.replay(design(per_category=4), model="convolutional", parameters={"straighten": True})
    assert max(map(len, replay.filter_taxonomy().children)) < 200


@pytest.mark.parametrize("model", TREES)
def test_taxonomies_of_images(model):
    spec = Design.read(design(per_category=2))
    replay = Replay(spec, model, lineup.lineup(spec)[model], 1, None)
    taxonomy = replay.taxonomy(12)
    assert taxonomy.pictures[0, ..., 0] == pytest.approx(
        digits()[0][np.array(replay.items[:12], int)].mean(axis=0) / 255, abs=1e-6
    )
    assert taxonomy.value_counts["category"].iloc[0].sum() == 12
    assert str(replay.taxonomy(0)) == "(nothing learned)"
    if "convolutional" in model:
        tree, filters = replay.filter_taxonomy(12), replay.filters(12)
        assert tree.pictures.shape[1:] == filters.shape[1:]
        assert len(filters) == 2 if model == "convolutional" else len(filters) >= 64
        assert len(replay.filter_taxonomy(0)) == len(replay.filters(0)) == 0
    else:
        assert replay.decisions(12).concept[0] == replay.taxonomy(11).ids[0]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: workbench.run(experiment(), models="convolutional"), "'convolutional': it needs images"),
        (
            lambda: workbench.run(experiment(models={"nearest": {"straighten": True}})),
            "straighten needs images",
        ),
        (lambda: workbench.replay("incremental_mnist", model="cnn"), "'cnn' does not learn a tree"),
        (lambda: workbench.replay("incremental_mnist", model="nearest"), "does not learn a tree"),
        (
            lambda: workbench.run(design(schedule=[{"train": "t", "blocks": 9}]), models="convolutional"),
            "limit is 8,218",
        ),
        (
            lambda: workbench.run(design(schedule=[{"train": "t", "blocks": 99}]), models=TREES[3]),
            "limit is 125,000",
        ),
        (
            lambda: workbench.run(design(schedule=[{"train": "t", "blocks": 999}]), models=TREES[0]),
            "limit is 255,102",
        ),
    ],
)
def test_mistakes(act, message):
    with pytest.raises(InputError, match=message):
        act()


def test_bootstrap_intervals_and_the_smooth_line():
    comparisons = {
        "student": {"measure": "error_rate"},
        "bootstrap": {"measure": "error_rate", "interval": "bootstrap"},
        "curve": {"measure": "error_rate", "by": ["phase", "trial"], "smooth": 7},
    }
    schedule = [{"train": "one", "sample": 20}, {"train": "two", "sample": 4}]
    means = workbench.run(
        design(schedule=schedule, participants=100, comparisons=comparisons), models="nearest"
    ).means
    student, bootstrap = means[["mean", "low", "high"]].to_numpy()[:2]
    assert bootstrap == pytest.approx(student, abs=0.004)
    assert (bootstrap != student).tolist() == [False, True, True]
    curve = pd.DataFrame(means[means.phase == "one"]).reset_index()
    assert curve.smooth[3:-3].tolist() == pytest.approx(
        curve["mean"].rolling(7, center=True).mean()[3:-3].tolist()
    )
    assert means.smooth.isna().tolist() == [True] * 2 + [False] * 24
