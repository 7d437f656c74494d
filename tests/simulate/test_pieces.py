"""Long jobs give the tables of an undisturbed local run, whatever happens on the way."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from examples import experiment

import workbench
from workbench import InputError

VARY = {"alpha": "0.01:10:30:log"}
SWEEP = ["sweep", "smith_minda", "--vary", "alpha=0.01:10:30:log", "--participants", "8"]
QUICK = {"models": ["cobweb", "context"], "evaluations": 10}
JOBS = {
    "sweep": lambda **more: workbench.sweep("smith_minda", VARY, participants=8, **more),
    "fit": lambda **more: workbench.fit(
        "medin_schaffer_2", participants=4, cross_validate="item", **QUICK, **more
    ),
    "compare": lambda **more: workbench.compare(
        ["medin_schaffer_1", experiment()], participants=20, **QUICK, **more
    ),
    "recover": lambda **more: workbench.recover(experiment(), people=5, **QUICK, **more),
}


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


class Interrupted(Exception):
    pass


def interrupt(done, total):
    if done:
        raise Interrupted


def test_a_sweep_that_is_killed_goes_on(cli):
    command = [sys.executable, "-m", "workbench", *SWEEP, "--jobs", "1", "--out", "killed"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while len(list(Path(".killed.pieces").glob("*.json"))) < 3 and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not Path("killed").exists()
    again = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "of 30 finished pieces" in again.stderr
    cli(*SWEEP, "--out", "undisturbed")
    assert files("killed") == files("undisturbed")
    assert not Path(".killed.pieces").exists()


def test_pieces_give_the_tables_of_one_pass():
    whole, pieces = JOBS["sweep"](keep_responses=True), JOBS["sweep"]()
    assert all(getattr(whole, name).equals(getattr(pieces, name)) for name in ("means", "fits", "effects"))


@pytest.mark.parametrize("job", ["fit", "compare", "recover"])
def test_other_jobs_go_on(job, caplog):
    with pytest.raises(Interrupted):
        JOBS[job](out="stopped", jobs=1, progress=interrupt)
    JOBS[job](out="stopped")
    assert "finished pieces" in caplog.text
    JOBS[job](out="undisturbed", jobs=3)
    assert files("stopped") == files("undisturbed")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("study.yaml", "blocks: 3", "blocks: 4"),
        ("study.yaml", "participants: 12", "participants: 12\nseed: 1"),
        ("study.yaml", "max_nodes: 100", "max_nodes: 2"),
        ("stimuli.yaml", "'001'", "'101'"),
        ("human.csv", "0.9", "0.2"),
    ],
)
def test_a_changed_experiment_uses_no_stale_piece(file, old, new, caplog):
    choices = {
        "phase": "transfer",
        "measure": "p_A",
        "by": "item",
        "human": "human.csv",
        "where": {"category": "A"},
    }
    design = experiment(comparisons={"choices": choices}, models={"cobweb": {"max_nodes": 100}})
    Path("stimuli.yaml").write_text(yaml.safe_dump(design["stimuli"]))
    Path("study.yaml").write_text(yaml.safe_dump(design | {"stimuli": "stimuli.yaml"}))
    Path("human.csv").write_text("item,p_A\na1,0.9\na2,0.7\na3,0.6\n")
    before = workbench.sweep("study.yaml", {"alpha": [0.1, 1]}, pieces="pieces")
    Path(file).write_text(Path(file).read_text().replace(old, new))
    after = workbench.sweep("study.yaml", {"alpha": [0.1, 1]}, pieces="pieces")
    assert "finished pieces" not in caplog.text
    assert after.means.equals(workbench.sweep("study.yaml", {"alpha": [0.1, 1]}).means)
    assert not after.means.equals(before.means)


def test_changed_trials_use_no_stale_piece(caplog):
    for response in "AB":
        Path("trials.csv").write_text(f"participant,item,response,category\np,a1,A,A\nq,a1,{response},A\n")
        workbench.fit(experiment(), data="trials.csv", evaluations=10, pieces="pieces")
    assert "Going on from 1 of 2" in caplog.text


def test_changed_code_uses_no_stale_piece(package_copy):
    code = "from workbench.simulate import keys; print(keys.code())"
    before = package_copy(code)
    assert package_copy(code) == before
    with Path("workbench/analysis/fits.py").open("a") as file:
        file.write("# edited\n")
    assert package_copy(code) != before


def test_a_damaged_piece_is_done_again():
    before = JOBS["sweep"](pieces="pieces")
    piece = next(Path("pieces").iterdir())
    piece.write_bytes(piece.read_bytes()[:100])
    assert JOBS["sweep"](pieces="pieces").means.equals(before.means)


def test_a_cluster_that_loses_a_worker():
    distributed = pytest.importorskip("distributed", reason="needs the extra 'dask'")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.Client(n_workers=2, threads_per_worker=1, **loopback) as client:
        workers, lost_at = list(client.run(os.getpid).values()), []

        def lose_one(done, total):
            if done and not lost_at:
                lost_at.append(done / total)
                os.kill(workers[0], signal.SIGKILL)

        JOBS["sweep"](cluster=client.scheduler.address, progress=lose_one, out="remote")
        assert lost_at[0] < 1
        assert workers[0] not in client.run(os.getpid).values()
        JOBS["sweep"](out="local")
        assert files("remote") == files("local")
        for job in "fit", "recover":
            JOBS[job](cluster=client, out="remote", force=True)
            JOBS[job](out="local", force=True)
            assert files("remote") == files("local")


def test_an_address_that_is_none():
    pytest.importorskip("distributed", reason="needs the extra 'dask'")
    with pytest.raises(InputError, match="no Dask scheduler answers at nonsense://"):
        JOBS["sweep"](cluster="nonsense://")
