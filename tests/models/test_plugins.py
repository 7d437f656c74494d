import hashlib
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from examples import ROOT, experiment

import workbench
from workbench.models import plugins
from workbench.models.protocol import Answers, Model

DELTA = re.search(r"`delta.py`:\n\n```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.DOTALL)[1]


def test_the_manuals_model_learns_what_a_linear_model_can(cli):
    Path("delta.py").write_text(DELTA)
    done = cli("run", "shepard_six_types", "--plugin", "delta.py", "--model", "delta", "--out", "out")
    assert done.returncode == 0, done.stderr
    results = workbench.load("out")
    late = results.responses.query("block > 8").groupby("condition").p_correct.mean()
    assert late["I"] > 0.95
    assert max(late["II"], late["VI"]) < 0.5
    assert hashlib.sha256(DELTA.encode()).hexdigest() in results.record["plugins"]["delta"]
    assert "the learning rate" in cli("list", "--plugin", "delta.py").stdout.partition("Model delta")[2]


def test_a_model_in_plain_python_gets_the_same_trials_as_a_compiled_one():
    @workbench.register("exemplars")
    class Exemplars(workbench.TrialModel):
        has_familiarity = True

        def start(self, task, rng):
            return []

        def similarities(self, memory, stimulus):
            for stored, category in memory:
                yield (
                    category,
                    0.3 ** sum(stored.get(name, value) != value for name, value in stimulus.items()),
                )

        def predict(self, memory, stimulus):
            return {k: sum(s for c, s in self.similarities(memory, stimulus) if c == k) for k in "BA"}

        def familiarity(self, memory, stimulus):
            return sum(s for _, s in self.similarities(memory, stimulus))

        def learn(self, memory, stimulus, category):
            memory.append((stimulus, category))

    spec = experiment({"observe": "a"}, {"train": "b", "feedback": 0.5}, {"test": "c", "hide": "x"})
    own, built_in = (
        workbench.run(spec, models=name).responses.drop(columns="model") for name in ("exemplars", "context")
    )
    pd.testing.assert_frame_equal(own, built_in)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import math", "import math(", r"delta.py, line 1: "),
        ("import math", "import maths", r"delta.py, line 1: ModuleNotFoundError"),
        ('@workbench.register("delta")', "", "adds no model"),
        ('("delta")', "", "line 8: a model is registered under one word"),
        ('"delta"', '"cobweb"', "built-in"),
        ("(workbench.TrialModel)", "", "must be a subclass"),
        ("def learn", "def study", "lacks learn"),
        ("Field(0.1, ", "Field(", "'rate' needs a default"),
        ('"rate", "phi"', '"rat", "phi"', "not rat"),
        ("math.exp(", "-math.exp(", "gave -1 as a probability"),
        ("math.exp(", "math.nan * (", "gave nan as a probability"),
        ("{category: math", "{category.lower(): math", "unknown category"),
        ("{category: math", "{math", "must return a dict"),
    ],
)
def test_a_mistake_in_a_plugin_gets_one_message(cli, old, new, message):
    Path("delta.py").write_text(DELTA.replace(old, new))
    done = cli("run", "medin_schaffer_2", "--plugin", "delta.py", "--model", "delta", "--out", "out")
    assert done.returncode == 2
    assert re.search(message, done.stderr)
    assert not Path("out").exists()


def test_answers_of_the_wrong_shape_never_reach_a_kernel():
    @workbench.register("short")
    class Short(Model):
        def participants(self, task, seeds):
            return (self for _ in seeds)

        def run(self, trials):
            return Answers.of(np.ones((1, 1)))

    with pytest.raises(workbench.InputError, match=r"shape \(1, 1\)"):
        workbench.run(experiment(), models="short")


def test_an_experiment_names_no_code():
    Path("delta.py").write_text(DELTA)
    for name in "delta", "delta.py", "delta:DeltaRule":
        with pytest.raises(workbench.InputError, match="needs --plugin"):
            workbench.run(experiment(models={"own": {"model": name}}))
    assert not plugins.ORIGINS


def test_an_installed_package_is_found_and_a_broken_one_stops_nothing():
    Path("my_package.py").write_text(DELTA)
    (package := Path("my_package-1.2.dist-info")).mkdir()
    (package / "METADATA").write_text("Name: my-package\nVersion: 1.2\n")
    (package / "entry_points.txt").write_text(
        f"[{plugins.GROUP}]\nbad = gone:Model\ndelta = my_package:DeltaRule\n"
    )
    command = [
        sys.executable,
        "-m",
        "workbench",
        "run",
        "medin_schaffer_2",
        "--model",
        "delta",
        "--out",
        "out",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "'gone:Model' can't be loaded" in done.stderr
    assert workbench.load("out").record["plugins"] == {"delta": "my-package 1.2"}


def test_a_plugin_is_fitted_on_a_cluster_that_lacks_its_file():
    distributed = pytest.importorskip("distributed", reason="needs the extra 'dask'")
    Path("delta.py").write_text(DELTA)
    plugins.load("delta.py")
    Path("delta.py").unlink()
    options = {"models": "delta", "free": "rate", "participants": 2, "evaluations": 12}
    with (
        distributed.LocalCluster(
            1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        remote = workbench.fit("medin_schaffer_2", cluster=client, **options)
    pd.testing.assert_frame_equal(remote.models, workbench.fit("medin_schaffer_2", **options).models)
    assert "SHA-256" in remote.record["plugins"]["delta"]


def test_the_manuals_model_is_not_charged_for_gamma():
    Path("delta.py").write_text(DELTA)
    plugins.load("delta.py")
    found = workbench.fit("medin_schaffer_2", models="delta", participants=2, evaluations=10)
    assert found.parameters.parameter.tolist() == ["rate", "phi", "lapse"]


def test_pieces_are_done_again_after_an_edit_to_a_module_that_a_plugin_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("own").mkdir()
    Path("own/delta.py").write_text(
        "from delta_helper import K\n" + DELTA.replace("self.phi", "K * self.phi")
    )
    Path("own/delta_helper.py").write_text("from delta_constants import K\n")

    def score(k):
        Path("own/delta_constants.py").write_text(f"K = {k}\n")
        plugins.load("own/delta.py")
        options = {"models": "delta", "participants": 2, "fit": False, "pieces": "pieces"}
        return workbench.compare("medin_schaffer_2", **options).means["mean"].tolist(), len(
            [*Path("pieces").rglob("*.json")]
        )

    first, edited, again = score(1), score(0.01), score(1)
    assert first[0] != edited[0]
    assert again == (first[0], edited[1])
