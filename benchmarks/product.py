"""Time the product as a whole: start-up, compilation, overhead, scaling and memory. Needs two idle cores.

uv run python benchmarks/product.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workbench
from workbench.cobweb import tree

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from examples import CLASSICS

# A process inherits its parent's peak memory, so the parent has to be small.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**10)
"""


def command(*arguments, repeats=5, **environment):
    """The best wall time of a Python command in seconds, and its peak memory in MB."""
    launch = [sys.executable, "-c", LAUNCHER, sys.executable, *arguments]
    reports = (subprocess.check_output(launch, env=os.environ | environment) for _ in range(repeats))
    return min(tuple(map(float, report.split())) for report in reports)


def many(jobs):
    start = time.perf_counter()
    workbench.run("smith_minda", participants=10_000, parameters={"alpha": 0.5}, jobs=jobs)
    return time.perf_counter() - start


def kernel_share():
    """Seconds inside Cobweb's kernel, and in everything else."""
    inside, kernel = 0.0, tree._run

    def timed(*arguments):
        nonlocal inside
        start = time.perf_counter()
        kernel(*arguments)
        inside += time.perf_counter() - start

    tree._run = timed
    total = many(1)
    tree._run = kernel
    return inside, total - inside


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def main():
    print("| what | measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        first, _ = command("-m", "workbench", "run", "smith_minda", repeats=1, NUMBA_CACHE_DIR=folder)
    row("first `run`, compilation included", f"{first:.1f} s")
    imports, _ = command("-c", "import numba, pandas")
    row("`import numba, pandas`, for scale", f"{imports:.2f} s")
    for arguments in ["--help"], *(["run", name] for name in CLASSICS):
        seconds, _ = command("-m", "workbench", *arguments)
        row(f"`workbench {' '.join(arguments)}`", f"{seconds:.2f} s ({seconds / imports:.1f}× the import)")
    for points in 10, 100:
        vary = f"alpha=0.01:0.5:{points}:log"
        seconds, memory = command(
            "-m", "workbench", "sweep", "smith_minda", "--vary", vary, "--participants", "200", repeats=1
        )
        row(
            f"Smith & Minda, a sweep of {points} points × 200 participants",
            f"{seconds:.1f} s, {memory:.0f} MB",
        )
    for participants in 10_000, 100_000:
        with tempfile.TemporaryDirectory() as folder:
            options = "--set", "alpha=0.5", "--participants", str(participants), "--out", f"{folder}/results"
            seconds, memory = command("-m", "workbench", "run", "smith_minda", *options, repeats=1)
        row(
            f"Smith & Minda at alpha 0.5, {participants:,} participants, saved",
            f"{seconds:.1f} s, {memory:.0f} MB",
        )
    many(2)
    inside, outside = min(kernel_share() for _ in range(3))
    row("10,000 of them in Python, one thread", f"{inside:.2f} s in the kernel, {outside:.2f} s around it")
    one, two = (min(many(jobs) for _ in range(3)) for jobs in (1, 2))
    row("the same on two threads", f"{two:.2f} s ({one / two:.2f}× one)")


if __name__ == "__main__":
    main()
