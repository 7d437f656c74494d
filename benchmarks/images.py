"""The tables of docs/images.md, and the image models' speed. With no table named, `speed`.

    uv run --extra torch python benchmarks/images.py mnist classes fashion --write
    uv run python benchmarks/images.py stream

Times are CPU time on one thread. `stream` reports the process's peak memory, so run it alone.
"""

import argparse
import os
import re
import resource
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy starts its own threads

import workbench
from workbench.design.files import Source

PAGE = Path(__file__).parents[1] / "docs" / "images.md"
SPANS = ["overall error", "images 1 to 100", "images 201 to 300"]
TIMED = 5  # sequences


def table(header, rows):
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, ["---"] * len(header), *rows))


def percent(mean, low, high):
    return f"{100 * mean:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def interval(means, model, comparison):
    (cell,) = means[(means.model == model) & (means.comparison == comparison)].itertuples()
    return percent(cell.mean, cell.low, cell.high)


def on_fashion(folder, **phase):
    """incremental_mnist, with nothing changed but the images."""
    phase = {"train": "learning", "items": {"pool": "train"}} | phase
    return Source.of("incremental_mnist").document.data | {"stimuli": {"images": folder}, "schedule": [phase]}


def run(experiment, name, options):
    out = options.out / name if options.out else None
    return workbench.run(experiment, models=options.model, out=out)


def incremental(results):
    errors = [
        [f"`{model}`", *(interval(results.means, model, span) for span in SPANS)]
        for model in results.record["models"]
    ]
    effects = [
        [e.effect, percent(e.difference, e.low, e.high), e.verdict] for e in results.effects.itertuples()
    ]
    return "\n".join(
        [
            table(["model", "error, %", "images 1–100", "images 201–300"], errors),
            table(["effect", "difference, points", "verdict"], effects),
        ]
    )


def mnist(options):
    return incremental(run("incremental_mnist", "mnist", options))


def fashion(options):
    return incremental(run(on_fashion(options.fashion, per_category=30), "fashion", options))


def classes(options):
    results = run("class_by_class_mnist", "classes", options)
    shuffled, ordered = (results.means[results.means.condition == c] for c in ("shuffled", "class by class"))
    digits = ordered[ordered.comparison == "by digit"].set_index(["model", "category"])["mean"]
    rows = [
        [
            f"`{model}`",
            *(interval(means, model, "test error") for means in (shuffled, ordered)),
            *(f"{100 * digits[model, digit]:.1f}" for digit in "09"),
        ]
        for model in results.record["models"]
    ]
    return table(["model", "shuffled", "class by class", "… on the 0s", "… on the 9s"], rows)


def speed(options):
    """Through `workbench.run`, so the times include reading the digits and the statistics."""
    warm, rows = workbench.run("incremental_mnist", participants=1, models=options.model), []
    for model in warm.record["models"]:
        start = time.process_time()
        results = workbench.run("incremental_mnist", participants=TIMED, models=model, jobs=1)
        seconds = (time.process_time() - start) / TIMED
        rows.append([f"`{model}`", f"{seconds:.2f}", interval(results.means, model, SPANS[0])])
    return table(["model", "CPU s a sequence", f"error in {TIMED} sequences, %"], rows)


def stream(options):
    """All of Fashion-MNIST's training images, each named and then learned by the pooled variant."""
    experiment = on_fashion(options.fashion) | {"participants": 1, "comparisons": {}, "effects": {}}
    start = time.process_time()
    errors = ~workbench.run(experiment, models="pooled_convolutional", jobs=1).responses.correct
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    shares = (f"{100 * part.mean():.1f}" for part in (errors, errors[-10_000:]))
    row = [f"{len(errors):,}", *shares, f"{seconds:.0f}", f"{peak * 1024 / 1e9:.1f}"]
    return table(["images", "error, %", "on the last 10,000", "CPU s", "peak memory, GB"], [row])


def write(name, text):
    block = rf"(<!-- benchmarks/images.py {name} -->\n).*?(<!-- end of {name} -->)"
    PAGE.write_text(
        re.sub(block, lambda found: found[1] + text + found[2], PAGE.read_text(), flags=re.DOTALL)
    )


def main():
    tables = {make.__name__: make for make in (mnist, classes, fashion, speed, stream)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", choices=tables)
    parser.add_argument("--fashion", default="/usr/share/datasets/fashion-mnist", metavar="FOLDER")
    parser.add_argument("--model", action="append", metavar="LABEL", help="only this one; repeats")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="keep each experiment's results here")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/images.md")
    options = parser.parse_args()
    for name in options.tables or ["speed"]:
        print(text := tables[name](options), flush=True)
        if options.write:
            write(name, text)


if __name__ == "__main__":
    main()
