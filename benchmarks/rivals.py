"""ALCOVE and SUSTAIN on Shepard's six types, beside catlearn or else the tests' NumPy versions.

    R_LIBS=FOLDER_WITH_CATLEARN uv run python benchmarks/rivals.py

The workbench's time is that of a whole `workbench.run` on one thread, with the drawing of trials and the analysis.
The peer's is that of its model alone, on the very same trials.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import workbench

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import naive_rivals

CALLS = {
    "alcove": """
        st <- list(colskip = 1, r = 1, q = 1, alpha = rep(1/3, 3), w = array(0, c(2, 8)),
                   h = t(as.matrix(expand.grid(0:1, 0:1, 0:1))), c = {c}, phi = {phi},
                   la = {attention_rate}, lw = {weight_rate})
        tr <- with(trials, cbind(ctrl, x, y, z, 2 * a - 1, 1 - 2 * a, 0, 0, 0))
        simulate <- function() catlearn::slpALCOVE(st, tr)$p[, 1]""",
    "sustain": """
        st <- list(colskip = 1, r = {r}, beta = {beta}, d = {d}, eta = {eta}, tau = 0, lambda = rep(1, 3),
                   dims = rep(2, 3), cluster = NA, w = NA)
        tr <- with(trials, cbind(ctrl, 1 - x, x, 1 - y, y, 1 - z, z, a, 1 - a))
        simulate <- function() catlearn::slpSUSTAIN(st, tr, ties = "first")$probs[, 1]""",
}
SCRIPT = """
loadNamespace("catlearn") -> ignored
trials <- read.csv(commandArgs(TRUE))
{call}
seconds <- Inf
for (i in 1:{repeats}) seconds <- min(seconds, system.time(p <- simulate())[["elapsed"]])
writeLines(sprintf("%.17g", c(seconds, p)))
"""


def best(function, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def has_catlearn():
    command = ["Rscript", "-e", "loadNamespace('catlearn')"]
    return (
        shutil.which("Rscript") and not subprocess.run(command, capture_output=True, check=False).returncode
    )


def catlearn(name, parameters, trials, repeats):
    with tempfile.TemporaryDirectory() as folder:
        script, table = Path(folder, "peer.R"), Path(folder, "trials.csv")
        script.write_text(SCRIPT.format(call=CALLS[name].format(**parameters), repeats=repeats))
        trials.to_csv(table, index=False)
        numbers = np.loadtxt(io.BytesIO(subprocess.check_output(["Rscript", script, table])))
    return numbers[0], numbers[1:]


def literal(name, parameters, trials, repeats):
    own = {key: value for key, value in parameters.items() if key not in ("model", "gamma", "lapse")}
    first = list(np.ndindex(2, 2, 2)) if name == "alcove" else [2, 2, 2]

    def simulate():
        p = []
        for new, *stimulus, a in trials.to_numpy().tolist():
            if new:
                learner = getattr(naive_rivals, name.capitalize())(first, 2, **own)
            p.append(learner.answer(stimulus)[0][0])
            learner.learn(stimulus, 1 - a)
        return np.array(p)

    return best(simulate, repeats)


def row(name, peer, options):
    def run(participants):
        return workbench.run("shepard_six_types", models=name, participants=participants, jobs=1)

    few = run(options.peer_participants)  # this compiles, too
    responses = few.responses
    trials = pd.DataFrame([list(map(int, item)) for item in responses.item], columns=["x", "y", "z"])
    trials.insert(0, "ctrl", (responses.trial == 1).astype(int))
    trials["a"] = (responses.category == "A").astype(int)
    theirs, p = peer(name, few.record["experiment"]["models"][name], trials, options.repeats)
    ours = best(lambda: run(options.participants), options.repeats)[0]
    ours /= len(trials) * options.participants / options.peer_participants
    theirs /= len(trials)
    same = (abs(p - responses.p_A) < 1e-9).groupby(trials.ctrl.cumsum()).all()
    print(
        f"| {name.upper()} | {ours * 1e6:.2f} | {theirs * 1e6:.1f} | {theirs / ours:,.0f}× "
        f"| {same.sum()} of {len(same)} | {abs(p - responses.p_A).max():.1e} |",
        flush=True,
    )
    return same.all()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=500, help="of each type, for the workbench")
    parser.add_argument("--peer-participants", type=int, default=10, help="the first of them, for the peer")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    title, peer = ("catlearn", catlearn) if has_catlearn() else ("NumPy, a trial at a time", literal)
    print(
        f"| model | workbench, µs a trial | {title} | ratio | learners alike within 1e-9 | largest difference |"
    )
    print("|---|---|---|---|---|---|")
    agreed = [row(name, peer, options) for name in CALLS]
    if not all(agreed):
        sys.exit("The answers differ.")


if __name__ == "__main__":
    main()
