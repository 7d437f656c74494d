"""Frequencies, exclusions, orders and generated items come out as declared, on designs drawn from a seed."""

import random

import numpy as np
import pytest
from examples import experiment
from scipy import stats

from workbench.design.design import Design
from workbench.design.trials import EMPTY, Sequences
from workbench.errors import InputError

SEEDS = range(12)
UNLIKELY = 1e-4  # for a test of a distribution


def draw(spec, participants=range(1, 301)):
    group = Design.read(spec).groups[0]
    return group, Sequences.draw(group, 5, participants)


def some_items(rng, fewest=2):
    """Two to four categories of unequal size, with a frequency in the tag `often`."""
    categories = list("ABCD")[: rng.randint(2, 4)]
    members = [category for category in categories for _ in range(rng.randint(fewest, fewest + 3))]
    items = [
        {"id": f"i{i}", "x": str(i % 2), "category": c, "often": str(rng.randint(1, 4))}
        | {"other": rng.choice(categories)}
        for i, c in enumerate(members)
    ]
    return {
        "features": {"x": ["0", "1"]},
        "categories": categories,
        "tags": ["often", "other"],
        "items": items,
    }


def often(stimuli):
    return np.array([int(item["often"]) for item in stimuli["items"]])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_phases_frequencies_and_labels_hold_in_every_block_and_in_no_other_phase(seed):
    stimuli = some_items(rng := random.Random(seed))
    repeats, size = rng.randint(1, 3), len(stimuli["items"])
    changed = {"train": "a", "frequency": "often", "label": "other", "blocks": 3, "repeats": repeats}
    group, drawn = draw({"stimuli": stimuli, "schedule": [changed, {"train": "b"}]})
    for slots, copies, key in zip(
        group.timeline.slots, (often(stimuli) * repeats, 1), ("other", "category"), strict=True
    ):
        items = drawn.item[:, slots]
        assert ((items[..., None] == np.arange(size)).sum(axis=2) == copies).all()
        labels = np.array([stimuli["categories"].index(item[key]) for item in stimuli["items"]])
        assert (drawn.lessons[:, slots, -1] == labels[items]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_trials_are_drawn_by_frequency_and_independently(seed):
    stimuli = some_items(rng := random.Random(seed))
    weights = np.array([rng.choice([0, 0.01, 0.3, 2.5]) for _ in stimuli["items"]])
    weights[:2] = 0.4, 1
    for item, weight in zip(stimuli["items"], weights, strict=True):
        item["frequency"] = weight
    _, drawn = draw({"stimuli": stimuli, "schedule": [{"train": "a", "trials": 50, "blocks": 2}]})
    counts, shares = np.bincount(drawn.item.ravel(), minlength=len(weights)), weights / weights.sum()
    assert drawn.item.shape == (300, 100)
    assert not counts[weights == 0].any()
    assert stats.chisquare(counts[weights > 0], shares[weights > 0] * counts.sum()).pvalue > UNLIKELY
    assert (np.diff(drawn.item) == 0).mean() == pytest.approx((shares**2).sum(), abs=0.015)


@pytest.mark.parametrize("seed", SEEDS)
def test_excluded_items_are_never_drawn(seed):
    stimuli = some_items(rng := random.Random(seed), fewest=3)
    first = {"train": "a", "per_category": 2, "order": rng.choice(["random", "blocked", {"repeat": 0.2}])}
    second = {"test": "b", "exclude": "a"} | rng.choice([{}, {"trials": 30}, {"sample": 2, "trials": 9}])
    group, drawn = draw({"stimuli": stimuli, "schedule": [first, second]})
    for items in drawn.item:
        taught, tested = ({*items[slots].ravel()} - {EMPTY} for slots in group.timeline.slots)
        assert len(taught) == 2 * len(stimuli["categories"])
        assert tested
        assert taught.isdisjoint(tested)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_share_of_repeats_is_as_declared_and_every_item_keeps_its_frequency(seed):
    stimuli = some_items(rng := random.Random(seed), fewest=5)
    repeat = rng.uniform(0.55, 0.7)
    phase = {"train": "a", "frequency": "often", "blocks": 4, "order": {"repeat": repeat}}
    _, drawn = draw({"stimuli": stimuli, "schedule": [phase]})
    items, categories = (array.reshape(1200, -1) for array in (drawn.item, drawn.category))
    assert ((items[..., None] == np.arange(len(stimuli["items"]))).sum(axis=1) == often(stimuli)).all()
    assert (np.diff(categories) == 0).mean() == pytest.approx(repeat, abs=0.005)
    assert stats.chisquare(np.bincount(categories[:, 0])).pvalue > UNLIKELY
    assert len(np.unique(items, axis=0)) == 1200


@pytest.mark.parametrize("categories", [2, 3, 5])
@pytest.mark.parametrize("switches", ["always", "seldom"])
def test_the_ends_of_the_range_of_repeats(categories, switches):
    names = list("ABCDE")[:categories]
    stimuli = {"features": {"x": ["0"]}, "categories": names}
    stimuli["items"] = [{"id": name, "x": "0", "category": name, "frequency": 4} for name in names]
    steps = 4 * categories - 1
    changes = steps if switches == "always" else categories - 1
    _, drawn = draw(
        {"stimuli": stimuli, "schedule": [{"train": "a", "order": {"repeat": 1 - changes / steps}}]}
    )
    assert ((np.diff(drawn.category) != 0).sum(axis=1) == changes).all()


def test_one_of_the_listed_features_is_asked_and_hidden_on_each_trial():
    spec = experiment({"train": "a", "ask": ["x", "y", "category"], "never_ask": "role", "blocks": 20})
    for item in spec["stimuli"]["items"]:
        item["role"] = "x" if item["id"] == "a1" else "z"
    group, drawn = draw(spec)
    attribute = np.array([0, 1, 3])[drawn.prompt]
    assert ((drawn.queries < 0) == (attribute[..., None] == np.arange(4))).all()
    assert (drawn.lessons == group.stimuli.codes[drawn.item]).all()
    assert (drawn.answer == np.take_along_axis(drawn.lessons, attribute[..., None], axis=2)[..., 0]).all()
    assert np.bincount(drawn.prompt[drawn.item == 0])[0] == 0
    assert stats.chisquare(np.bincount(drawn.prompt[drawn.item == 0])[1:]).pvalue > UNLIKELY
    assert stats.chisquare(np.bincount(drawn.prompt[drawn.item > 0])).pvalue > UNLIKELY


def test_modal_scoring_leaves_the_feedback_to_chance():
    chances = {"a1": {"category": {"A": 0.3, "B": 0.7}}, "a2": {"category": {"A": 0.5, "B": 0.5}}}
    _, drawn = draw(experiment({"train": "a", "correct": "modal", "blocks": 20}, items=chances))
    assert drawn.lessons[..., -1][drawn.item == 0].mean() == pytest.approx(0.7, abs=0.02)
    assert [set(drawn.answer[drawn.item == item].tolist()) for item in range(3)] == [{1}, {-1}, {0}]


def generating(features, *generators, **keys):
    stimuli = {"features": features, "categories": ["A"], "generate": list(generators)}
    return {"stimuli": stimuli, "schedule": [{"observe": "a"}]} | keys


@pytest.mark.parametrize("seed", SEEDS)
def test_gaussian_items_have_their_mean_and_covariance(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 5))
    root, mean = rng.normal(size=(size, size + 1)) * 10.0 ** rng.integers(-2, 3), rng.normal(size=size) * 50
    cov = (root @ root.T + (root @ root.T).T) / 2
    features = dict.fromkeys("wxyz"[:size], "numeric")
    _, drawn = draw(generating(features, {"id": "a", "n": 20, "mean": mean.tolist(), "cov": cov.tolist()}))
    white = np.linalg.solve(np.linalg.cholesky(cov), (drawn.generated[1].reshape(-1, size) - mean).T)
    assert np.abs(np.cov(white) - np.eye(size)).max() < 0.08
    assert min(stats.kstest(values, "norm").pvalue for values in white) > UNLIKELY
    assert len(np.unique(white)) == white.size


def test_distortions_surround_each_participants_own_prototype():
    features = {"x": "numeric", "y": "numeric"}
    prototype, copies = {"id": "p", "between": [[0, 10], [-2, -1]]}, {"id": "c", "prototype": "p", "n": 30}
    _, drawn = draw(generating(features, prototype, copies | {"sd": [0.5, 3]}))
    numbers = drawn.generated[1]
    for feature, (low, width, sd) in enumerate([(0, 10, 0.5), (-2, 1, 3)]):
        assert stats.kstest((numbers[:, 0, feature] - low) / width, "uniform").pvalue > UNLIKELY
        noise = (numbers[:, 1:, feature] - numbers[:, :1, feature]) / sd
        assert stats.kstest(noise.ravel(), "norm").pvalue > UNLIKELY


@pytest.mark.parametrize("distort", [0, 0.15, 1])
def test_nominal_distortions_change_that_share_evenly(distort):
    features = {"x": list("abcd"), "y": list("ab"), "fixed": list("abc")}
    copies = {"id": "c", "prototype": "p", "n": 40, "distort": distort}
    _, drawn = draw(generating(features, {"id": "p", "fixed": "c"}, copies))
    codes = drawn.generated[0]
    assert stats.chisquare(np.bincount(codes[:, 0, 0])).pvalue > UNLIKELY
    assert (codes[:, 0, 2] == 2).all()
    assert (codes[:, 1:, :3] != codes[:, :1, :3]).mean(axis=(0, 1)) == pytest.approx(distort, abs=0.012)
    steps = np.bincount(((codes[:, 1:, 0] - codes[:, :1, 0]) % 4).ravel(), minlength=4)[1:]
    assert not distort or stats.chisquare(steps).pvalue > UNLIKELY
    assert (drawn.lessons[..., :3] == np.take_along_axis(codes, drawn.item[..., None], axis=1)[..., :3]).all()


def test_a_condition_can_keep_distortions_without_their_prototype():
    spec = generating(
        {"x": "numeric"}, {"id": "p", "between": [0, 1]}, {"id": "c", "prototype": "p", "n": 2, "sd": 1}
    )
    _, everything = draw(spec)
    _, some = draw(spec | {"conditions": {"all": {"items": ["c_2"]}}})
    assert np.array_equal(some.generated[1], everything.generated[1][:, 2:])


@pytest.mark.parametrize(
    "name", ["dot_distortions", "rule_or_integration", "interleaving", "inference_learning", "gluck_bower"]
)
def test_a_participant_is_the_same_alone_and_in_company(name):
    (_, many), (_, one) = draw(name, range(1, 41)), draw(name, range(23, 24))
    for part in "item", "prompt", "queries", "lessons", "answer":
        assert np.array_equal(getattr(many, part)[22], getattr(one, part)[0])
    assert np.array_equal(many.own(22).numbers, one.own(0).numbers)


GOOD = """\
stimuli:
  features: {x: numeric, y: numeric, mark: [0, 1]}
  categories: [A, B]
  tags: [other]
  items:
    - {id: one, code: [0, 0, 0], other: B}
    - {id: two, pair: [one, a_1]}
  generate:
    - {id: a, category: A, n: 4, mean: [0, 0], sd: 1}
    - id: b
      category: B
      n: 2
      mean: [1, 1]
      cov: [[1, 0.5], [0.5, 1]]
schedule:
  - train: learning
    order: {repeat: 0.5}
  - test: transfer
    label: other
comparisons:
  c: {measure: p_A, by: item}
individual_differences:
  alpha: {log_sd: 1}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[[1, 0.5], [0.5, 1]]", "[[1, 2], [2, 1]]", 14, "not positive definite"),
        ("[[1, 0.5], [0.5, 1]]", "[[0.1, 0.3], [0.3, 0.9]]", 14, "not positive definite"),
        ("[[1, 0.5], [0.5, 1]]", "[[-1, 0], [0, -1]]", 14, "not positive definite"),
        ("[0.5, 1]]", "[0.4, 1]]", 14, "not symmetric"),
        ("[0.5, 1]]", "[0.5]]", 14, "needs 2 numbers"),
        ("mean: [1, 1]", "mean: [1]", 13, "2 numeric features"),
        ("mean: [1, 1]", "prototype: b_1", 13, "unknown earlier item"),
        ("mean: [1, 1]", "meen: [1, 1]", 13, "did you mean 'mean'?"),
        ("mean: [0, 0], ", "", 9, "need a mean"),
        ("id: b", "id: a", 10, "duplicate item id 'a'"),
        ("n: 2", "n: 99999", 12, "the limit"),
        ("category: B\n", "category: C\n", 11, "unknown category 'C'"),
        ("repeat: 0.5", "repeat: 0.1", 17, "from 0.4 to 0.8, not 0.1"),
        ("repeat: 0.5", "repeat: 1", 17, "from 0.4 to 0.8"),
        ("order: {repeat: 0.5}", "per_category: 3", 17, "only 2 are available"),
        ("order: {repeat: 0.5}", "items: [two]", 17, "only in a test"),
        ("order: {repeat: 0.5}", "frequency: other", 6, "must be a number"),
        ("order: {repeat: 0.5}", "frequency: 2", 17, "write 'repeats: 2'"),
        ("{repeat: 0.5}", "interleaved", 17, "random, listed, blocked, {repeat: SHARE}"),
        (", sd: 1}", "}", 9, "would not vary around their mean"),
        ("mean: [0, 0], sd: 1", "prototype: one", 9, "would not vary around their prototype"),
        ("n: 2", "n: 2\n      other: C", 13, "from the tag other: unknown category 'C'"),
        ("order: {repeat: 0.5}", "items: {x: 0}", 17, "drawn for each participant"),
        ("n: 4,", "n: 4, frequency: 0.5,", 16, "trials: N"),
        ("other: B", "other: C", 6, "unknown category 'C'"),
        ("label: other", "label: others", 19, "did you mean 'other'?"),
        ("label: other", "items: [one, two]", 19, "either pairs or single items"),
        ("test: transfer\n    label: other", "sort: s\n    groups: 9", 19, "7 item(s) can't be sorted"),
        ("[one, a_1]", "[one, a_9]", 7, "unknown item 'a_9'"),
        ("by: item", "by: x", 21, "drawn for each participant"),
        ("by: item", "by: answer", 21, "goes with the measures p and chose"),
        ("p_A", "p", 21, "needs 'answer'"),
        ("p_A", "category_utility", 21, "nominal features only"),
        ("p_A", "errors, pool: trials", 21, "can't be pooled"),
        ("alpha:", "alfa:", 23, "did you mean 'alpha'?"),
        ("alpha:", "lapse:", 23, "a value above 0"),
    ],
    ids=str,
)
def test_check_refuses_with_the_line(cli, tmp_path, old, new, line, cause):
    assert GOOD.count(old) == 1
    (tmp_path / "e.yaml").write_text(GOOD.replace(old, new))
    done = cli("check", "e.yaml")
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: e.yaml, line {line}: ")
    assert cause in done.stderr


def test_the_file_that_those_mistakes_are_made_in_is_valid(cli, tmp_path):
    (tmp_path / "e.yaml").write_text(GOOD)
    assert "drawn" in cli("check", "e.yaml").stdout


def test_an_unlisted_feature_is_absent_or_unknown():
    stimuli = {"features": {"x": ["no", "yes"], "y": ["no", "yes"]}, "items": [{"id": "a", "x": "yes"}]}
    for keys, code in ({}, -1), ({"unlisted": "no"}, 0):
        group, _ = draw({"stimuli": stimuli | keys, "schedule": [{"observe": "a"}]})
        assert group.stimuli.codes[0, :2].tolist() == [1, code]
    with pytest.raises(InputError, match="not a declared value of x"):
        draw({"stimuli": stimuli | {"unlisted": "0"}, "schedule": [{"observe": "a"}]})
