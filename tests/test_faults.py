"""What goes wrong for the users of similar tools.

Saved trees are tested in cobweb/test_archive.py, workers in simulate/test_reproducibility.py, bounds in fitting/,
and impossible designs in design/.
"""

import math
import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench import Cobweb, InputError


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    kind = rng.choice(["a", "b"], 60)
    return pd.DataFrame({"x": (kind == "a") + rng.normal(0, 0.4, 60), "y": rng.normal(size=60), "kind": kind})


def inferred(lessons, queries):
    return Cobweb(label="kind").fit(lessons).infer(queries).to_numpy()


def test_numbers_and_text_in_one_column(cli):
    rows = [{"x": 1.5}, {"x": 2}, {"x": "?"}]
    with pytest.raises(InputError, match=r"'x' mixes numbers with text, such as '\?' in row 2"):
        Cobweb().fit(rows)
    assert list(Cobweb(nominal="x").fit(rows).infer({}, "x")) == [1.5, 2, "?"]
    Path("t.csv").write_text("x\n1.5\n2\n?\n")
    assert "t.csv, line 4: x '?' is not a number" in cli("learn", "t.csv", "--out", "t.npz").stderr


def test_nan_is_missing_and_infinity_is_refused(table):
    gappy = table.assign(y=table.y.where(table.index % 3 > 0))
    absent = [row.dropna().to_dict() for _, row in gappy.iterrows()]
    assert inferred(gappy, table) == pytest.approx(inferred(absent, table))
    with pytest.raises(InputError, match="'y' holds inf in row 0"):
        inferred(gappy.fillna(math.inf), table)


def test_a_constant_feature_changes_nothing(table):
    constant = table.assign(z=0.1)
    assert inferred(constant, constant) == pytest.approx(inferred(table, table))


def test_scales_change_nothing(table):
    scaled = table.assign(x=table.x * 1e-12, y=table.y * 1e12)
    assert inferred(scaled, scaled) == pytest.approx(inferred(table, table))


def test_a_column_or_value_first_seen_at_prediction_is_left_out(table):
    lessons = table.assign(hue=["red", "blue"] * 30)
    assert inferred(lessons, table.assign(hue="green", smell=3)) == pytest.approx(inferred(lessons, table))


def test_no_rows_and_one_row(table, cli):
    assert Cobweb(label="kind").fit(table).infer(table[:0]).shape == (0, 2)
    assert inferred(table[:1], table).tolist() == [[1]] * 60
    Path("t.csv").write_text("x,kind\n")
    assert "no rows under the header" in cli("learn", "t.csv", "--out", "t.npz").stderr


def test_predicting_before_learning(table):
    for model in Cobweb(label="kind"), Cobweb(label="kind").fit(table[:0]):
        for ask in model.infer, model.predict, model.score_samples:
            with pytest.raises(InputError, match="nothing has been learned"):
                ask(table)


def on_a_full_disk(*arguments, stdout=subprocess.PIPE, **environment):
    """No file can grow past 100 bytes."""
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | environment,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("command", ["run shapes --out kept", "tree shapes --out kept/tree.json"])
def test_a_full_disk_leaves_what_was_there(command):
    workbench.run("shapes", out="kept")
    Path("kept/tree.json").write_text("an earlier tree")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    done = on_a_full_disk("-m", "workbench", *command.split(), "--force")
    assert (done.returncode, "can't be written" in done.stderr) == (2, True), done.stderr
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_a_full_disk_under_the_output_is_one_message():
    with Path("schema.json").open("w") as output:
        done = on_a_full_disk("-m", "workbench", "schema", stdout=output, PYTHONUNBUFFERED="")
    assert (done.returncode, done.stderr) == (1, "error: [Errno 27] File too large\n")


def test_a_full_disk_under_the_compile_cache_stops_nothing(tmp_path):
    Path("small.py").write_text("from workbench.jit import kernel\nprint(kernel(lambda x: x + 1)(1))")
    assert on_a_full_disk("small.py", NUMBA_CACHE_DIR=str(tmp_path / "cache")).stdout == "2\n"
