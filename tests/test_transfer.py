"""The generalization map and the transfer profiles."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from examples import experiment

import workbench
from workbench.errors import InputError

POINTS = {"A": [0, 0], "B": [2, 1]}
PLANE = {
    "stimuli": {
        "features": {"x": "numeric", "y": "numeric"},
        "categories": list(POINTS),
        "items": [{"id": name, "code": point, "category": name} for name, point in POINTS.items()],
    },
    "models": {"context": {"metric": 2, "shape": 2, "gamma": 2}},
    "schedule": [{"observe": "study"}],
    "participants": 3,
}


def test_the_map_of_two_exemplars_is_logistic_and_its_boundary_their_bisector():
    found = workbench.generalization_map(PLANE, ["y", "x"])
    a = found.probabilities.query("answer == 'A'")
    nearer = ((a.y - 2) ** 2 + (a.x - 1) ** 2) - (a.y**2 + a.x**2)
    assert a.p.tolist() == pytest.approx((1 / (1 + 0.3 ** (2 * nearer))).tolist())
    line = found.boundary
    assert np.abs(np.r_[2 * line.y + line.x, 2 * line.y2 + line.x2] - 2.5).max() < 0.002
    assert (line.x.min(), line.x.max()) == pytest.approx((a.x.min(), a.x.max()))
    assert sorted(found.items.category) == ["A", "B"]


def test_the_map_is_what_a_test_of_its_points_would_give():
    spec = PLANE | {
        "models": {"cobweb": {}},
        "schedule": [{"train": "t", "blocks": 2, "items": list(POINTS)}],
    }
    point = workbench.generalization_map(spec).probabilities.iloc[500]
    stimuli = spec["stimuli"] | {
        "items": [*spec["stimuli"]["items"], {"id": "probe", "code": [point.x, point.y]}]
    }
    table = workbench.run(
        spec | {"stimuli": stimuli, "schedule": [*spec["schedule"], {"test": "u"}]}
    ).responses
    assert point.p == pytest.approx(table.p_A[table.item == "probe"].mean())


@pytest.mark.parametrize("blocks", [1, 2, 3])
def test_profiles_count_each_participants_commonest_answers(blocks):
    schedule = {"train": "a"}, {"test": "t", "blocks": blocks}
    results = workbench.run(experiment(*schedule, response="sample", participants=60), out="r")
    expected = Counter(
        "".join(Counter(own.response[own.item == item]).most_common(1)[0][0] for item in ("n1", "n2"))
        for _, own in results.responses.groupby("participant")
    )
    table = workbench.transfer_profiles(workbench.load("r"))
    assert table.attrs == {"phase": "t", "items": ["n1", "n2"], "left_out": []}
    assert dict(zip(table.profile, table.participants, strict=True)) == expected
    assert table.share.tolist() == [count / 60 for _, count in expected.most_common()]


def test_what_has_no_picture_says_why():
    with pytest.raises(InputError, match="two numeric features"):
        workbench.generalization_map("medin_schaffer_2")
    with pytest.raises(InputError, match="need a test"):
        workbench.transfer_profiles(workbench.run(experiment({"train": "a"})))


def test_the_commands_write_figures(cli):
    assert cli("map", "nosofsky_frequency", "--model", "context", "--participants", "2").returncode == 0
    assert cli("profiles", "medin_schaffer_2", "--out", "profiles.svg").returncode == 0
    assert "saturation" in Path("map.svg").read_text()
    for words in "P(likeliest category)", "participant 1":
        assert words in Path("map.svg").read_text()
    assert "Share of participants" in Path("profiles.svg").read_text()


def test_profiles_name_their_items_and_the_models_left_out(cli, caplog):
    spec = experiment(
        {"train": "a", "ask": ["x", "category"]}, {"test": "t"}, models={"cobweb": {}, "context": {}}
    )
    Path("e.yaml").write_text(json.dumps(spec))
    done = cli("profiles", "e.yaml", "--out", "profiles.svg")
    for words in "“t” to n1, n2, in that order", "'context' has no profiles: the model can't infer a feature":
        assert words in done.stdout + caplog.text
        assert words in Path("profiles.svg").read_text()
