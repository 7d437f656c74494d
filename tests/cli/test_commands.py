import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest
import yaml
from examples import CLASSICS, ROOT, experiment

import workbench
from workbench.authoring import json_schema


def test_list(cli):
    listing = cli("list").stdout
    assert all(name in listing for name in [*CLASSICS, "alpha", "max_nodes"])


def test_run_prints_what_python_returns(cli):
    done = cli(
        "run", "medin_schaffer_2", "--seed", 3, "--participants", 9, "--set", "alpha=0.5", "--out", "r"
    )
    fits = workbench.run("medin_schaffer_2", seed=3, participants=9, parameters={"alpha": 0.5}).fits
    assert f"{fits.spearman[0]:.3f}" in done.stdout
    assert "fails" in done.stdout
    assert workbench.load("r").fits.equals(fits)


def test_sweep(cli):
    done = cli("sweep", "smith_minda", "--participants", 4, "--vary", "alpha=0.01:1:3:log", "--out", "r")
    assert "0.01 to 0.1" in done.stdout
    assert workbench.load("r").fits.alpha.unique().tolist() == [0.01, 0.1, 1]


def test_tree(cli):
    assert cli("tree", "smith_minda", "--participant", 3).stdout.startswith("560\n")
    assert cli("tree", "shepard_six_types", "--condition", "VI", "--out", "t.json").returncode == 0
    assert json.loads(Path("t.json").read_text())["concepts"][0]["counts"]["category"] == {"A": 128, "B": 128}
    assert "--force" in cli("tree", "smith_minda", "--out", "t.json").stderr


def test_names_are_not_markup(cli):
    design = experiment(title="[bold]x[/red] :smile:", items={"a1": {"id": "[/b]\x1b[2J"}})
    Path("e.yaml").write_text(yaml.safe_dump(design))
    shown = cli("check", "e.yaml").stdout
    assert "[bold]x[/red] :smile:" in shown
    assert "[/b]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("original", CLASSICS)
def test_new_makes_a_copy_that_owns_its_files(cli, original):
    assert cli("new", "my study", "--from", original).returncode == 0
    assert cli("check", "my study.yaml").returncode == 0
    assert workbench.run("my study", participants=2).fits.equals(workbench.run(original, participants=2).fits)
    used = workbench.design.design.Design.read("my study").source.used.values()
    assert {path.parent for path in used} == {Path("my study_files")}
    assert "exists" in cli("new", "my study").stderr


def test_the_json_schema_accepts_the_bundled_files_and_catches_a_typo():
    for folder, is_stimuli in ("simulations", False), ("stimuli", True):
        for path in (ROOT / folder).glob("*.yaml"):
            jsonschema.validate(yaml.safe_load(path.read_text()), json_schema(is_stimuli))
    for typo in {"schedule": [{"train": "t", "blokcs": 2}]}, {"models": {"cobweb": {"alpha": 0}}}:
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(experiment() | typo, json_schema())


def test_help_loads_nothing_heavy():
    code = "import sys, workbench.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numba", "numpy", "pandas", "pydantic", "streamlit", "sklearn", "torch"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing(interruption):
    command = [
        sys.executable,
        "-m",
        "workbench",
        "run",
        "smith_minda",
        "--participants",
        "200000",
        "--out",
        "r",
    ]
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
    )
    signal.signal(signal.SIGINT, inherited)
    while process.poll() is None and not list(Path().glob(".r.*/responses.parquet")):
        time.sleep(0.05)
    process.send_signal(interruption)
    assert process.communicate(timeout=60)[1].endswith("stopped\n")
    assert process.returncode == 130
    assert not list(Path().iterdir())
