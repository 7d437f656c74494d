"""Time every command on made-up input of a usual size, and on ten times as much. Needs two idle cores.

    uv run python benchmarks/scale.py [WORD ...]

A word picks the cases whose names have it. The time from Python is that of the same work in a process that has
already imported everything. Each case makes its input from a size, and gives the command's arguments.
"""

import contextlib
import io
import json
import shlex
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from product import command

import workbench
from workbench.cli import app


def clusters(rows, columns, values=5, missing=0.0):
    """Noisy copies of ten prototypes, and the number of each row's."""
    rng = np.random.default_rng(0)
    kinds, size = rng.integers(10, size=rows), (rows, columns)
    cells = np.where(
        rng.random(size) < 0.3,
        rng.integers(values, size=size),
        rng.integers(values, size=(10, columns))[kinds],
    )
    table = "v" + pd.DataFrame(cells).add_prefix("f").astype(str)
    return table.mask(rng.random(size) < missing), kinds


def experiment(items=100, features=10, values=4, missing=0.0, options=""):
    table, kinds = clusters(items, features, values, missing)
    table.fillna("_").assign(category=np.where(kinds % 2, "A", "B")).to_csv("items.csv", index_label="id")
    levels = [f"v{value}" for value in range(values)]
    design = {
        "participants": 100,
        "stimuli": {"features": dict.fromkeys(table, levels), "categories": ["A", "B"], "items": "items.csv"},
        "schedule": [{"train": "learning", "blocks": 4}, {"test": "transfer"}],
        "comparisons": {"curve": {"measure": "accuracy", "phase": "learning", "by": "block"}},
    }
    Path("e.yaml").write_text(json.dumps(design))
    return f"run e.yaml --out out --force {options}"


def table(rows, ordered=False, missing=0.0):
    """Ten nominal columns and ten numeric ones."""
    nominal, kinds = clusters(rows, 10, missing=missing)
    rng = np.random.default_rng(1)
    numbers = pd.DataFrame(rng.normal(size=(10, 10))[kinds] + rng.normal(size=(rows, 10))).add_prefix("x")
    whole = nominal.join(numbers.round(3).mask(rng.random((rows, 10)) < missing)).assign(kind=kinds)
    (whole.sort_values("x0") if ordered else whole).to_csv("table.csv", index=False)
    return "learn table.csv --label kind --out tree.npz --force"


def after(first, then):
    call(first)
    return then


def rules(rows):
    nominal, kinds = clusters(rows, 8, 3)
    nominal.assign(kind=kinds % 2).drop_duplicates(list(nominal)).to_csv("table.csv", index=False)
    return "rules table.csv --label kind"


def corpus(documents):
    rng = np.random.default_rng(0)
    themes = rng.integers(100, size=documents)
    vectors = rng.normal(size=(100, 384))[themes] + rng.normal(size=(documents, 384))
    np.save("vectors.npy", vectors.astype(np.float32))
    words = themes[:, None] * 20 + rng.integers(60, size=(documents, 30))
    Path("texts.txt").write_text("\n".join(" ".join(f"word{n}" for n in row) for row in words))
    return "text add store.npz texts.txt --vectors vectors.npy"


def people(count):
    design = workbench.run("medin_schaffer_2", participants=1).record["experiment"] | {"response": "sample"}
    responses = workbench.run(design, participants=count, models="context").responses
    responses[["participant", "phase", "item", "response", "category"]].to_csv("people.csv", index=False)
    return "fit medin_schaffer_2 --data people.csv --model context --free c"


STUDY = "medin_schaffer_2 --participants"
# What grows, its usual size, and the case.
CASES = {
    "`run`: items": (100, experiment),
    "`run`: features": (20, lambda n: experiment(features=n)),
    "`run`: values of a feature": (20, lambda n: experiment(values=n)),
    "`run` at alpha 10: items": (100, lambda n: experiment(n, options="--set alpha=10")),
    "`run`, 30% missing: items": (100, lambda n: experiment(n, missing=0.3)),
    "`run --model context`: items": (100, lambda n: experiment(n, options="--model context")),
    "`sweep`: points": (25, lambda n: f"sweep medin_schaffer_2 --vary alpha=0.01:10:{n}:log"),
    "`fit`: participants": (32, lambda n: f"fit {STUDY} {n}"),
    "`fit --data`: people": (30, people),
    "`compare`: participants": (8, lambda n: f"compare {STUDY} {n}"),
    "`recover`: people": (20, lambda n: f"recover medin_schaffer_2 --model context --free c --people {n}"),
    "`report`: participants": (100, lambda n: after(f"run {STUDY} {n} --out out", "report out --force")),
    "`export`: participants": (50, lambda n: f"export {STUDY} {n} --out trials --force"),
    "`map`: participants": (32, lambda n: f"map rule_or_integration --participants {n} --force"),
    "`profiles`: participants": (100, lambda n: f"profiles {STUDY} {n}"),
    "`learn`: rows": (10_000, table),
    "`learn`, sorted: rows": (10_000, lambda n: table(n, ordered=True)),
    "`learn`, 30% missing: rows": (10_000, lambda n: table(n, missing=0.3)),
    "`predict`: rows": (10_000, lambda n: after(table(n), "predict tree.npz table.csv")),
    "`tree --out` SVG: rows": (10_000, lambda n: after(table(n), "tree tree.npz --out tree.svg --force")),
    "`rules`: rows": (200, rules),
    "`evolve`: generations": (
        10,
        lambda n: f"evolve prenatal_digits --learner plain --replications 1 --set evolution.generations={n}",
    ),
    "`text add`: documents": (10_000, corpus),
    "`text search`: documents": (10_000, lambda n: after(corpus(n), "text search store.npz --like 0")),
    "`text topics`: documents": (10_000, lambda n: after(corpus(n), "text topics store.npz")),
}


def call(arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        start = time.perf_counter()
        app(shlex.split(arguments), standalone_mode=False)
        return time.perf_counter() - start


def measure(case, size, interface):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return interface(case(size))


def shell(arguments):
    seconds, memory = command("-m", "workbench", *shlex.split(arguments), repeats=1)
    return f"{seconds:.1f} s, {memory:,.0f} MB"


def main():
    print("| command: what grows | usual size | from Python | as a command | ten times the size |")
    print("|---" * 5 + "|")
    for name, (size, case) in CASES.items():
        if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
            warm = min(measure(case, size, call) for _ in range(2))
            usual, large = (measure(case, n, shell) for n in (size, 10 * size))
            print(f"| {name} | {size:,} | {warm:.2f} s | {usual} | {large} |", flush=True)


if __name__ == "__main__":
    main()
