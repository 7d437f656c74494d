"""The tables of docs/images.md. Name the ones that you want; Fashion-MNIST needs the folder of its IDX files.

    uv run --extra torch python benchmarks/images.py mnist classes
    uv run --extra torch python benchmarks/images.py fashion stream --fashion /usr/share/datasets/fashion-mnist

Everything runs on one thread, and times are CPU time.
"""

import argparse
import os
import resource
import time

os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy starts its own threads

import workbench
from workbench.design.files import Source

SPANS = ["overall error", "images 1 to 100", "images 201 to 300"]


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def percent(mean, low, high):
    return f"{100 * mean:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def on_fashion(folder, **phase):
    """incremental_mnist, with nothing changed but the images."""
    phase = {"train": "learning", "items": {"pool": "train"}} | phase
    return Source.of("incremental_mnist").document.data | {"stimuli": {"images": folder}, "schedule": [phase]}


def incremental(experiment):
    workbench.run(experiment, participants=1, jobs=1)  # compiles
    clock = []  # before each sequence and after the last; the models run one after another

    def tick(*_):
        clock.append(time.process_time())

    results = workbench.run(experiment, jobs=1, progress=tick)
    each, means = (
        results.record["experiment"]["participants"],
        results.means.set_index(["model", "comparison"]),
    )
    header("model", "error, %", "images 1–100", "images 201–300", "CPU s a sequence")
    for place, model in enumerate(results.record["models"]):
        errors = (percent(*means.loc[model].loc[span, ["mean", "low", "high"]]) for span in SPANS)
        own = clock[place * each : (place + 1) * each]
        row(f"`{model}`", *errors, f"{(own[-1] - own[0]) / (each - 1):.2f}")
    header("claim", "difference in error, points", "verdict")
    for effect in results.effects.itertuples():
        row(effect.effect, percent(effect.difference, effect.low, effect.high), effect.verdict)


def classes():
    results = workbench.run("class_by_class_mnist", jobs=1)
    means = results.means.set_index(["model", "comparison", "condition"]).sort_index()
    header("model", "shuffled", "class by class", "… on the zeros", "… on the nines")
    for model in results.record["models"]:
        both = (means.loc[model, "test error", order].iloc[0] for order in ("shuffled", "class by class"))
        digits = means.loc[model, "by digit", "class by class"].set_index("category")["mean"]
        row(
            f"`{model}`",
            *(percent(*m[["mean", "low", "high"]]) for m in both),
            *(f"{100 * digits[d]:.1f}" for d in "09"),
        )


def stream(folder):
    experiment = on_fashion(folder) | {"participants": 1, "comparisons": {}, "effects": {}}
    start = time.process_time()
    errors = ~workbench.run(experiment, models="pooled_convolutional", jobs=1).responses.correct
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    header("images", "error, %", "on the last 10,000", "CPU s", "peak memory, GB")
    shares = (f"{100 * part.mean():.1f}" for part in (errors, errors[-10_000:]))
    row(f"{len(errors):,}", *shares, f"{seconds:.0f}", f"{peak * 1024 / 1e9:.1f}")


def main():
    tables = {
        "mnist": lambda _: incremental("incremental_mnist"),
        "classes": lambda _: classes(),
        "fashion": lambda folder: incremental(on_fashion(folder, per_category=30)),
        "stream": stream,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--fashion", default="/usr/share/datasets/fashion-mnist", metavar="FOLDER")
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments.fashion)


if __name__ == "__main__":
    main()
