"""Time the building of trials, generated stimuli included, beside Cobweb's kernel on the same trials.

uv run python benchmarks/designs.py [PARTICIPANTS]
"""

import sys
import time

import numpy as np

from workbench.cobweb import tree
from workbench.design.design import Design
from workbench.design.trials import Sequences
from workbench.models.lineup import lineup
from workbench.simulate.executor import chunks
from workbench.simulate.session import Session

TEMPLATES = ["dot_distortions", "interleaving", "weather_prediction", "rule_or_integration"]


def measure(name, participants):
    """Seconds of processor time to build the trials of the first condition, and inside the kernel."""
    design = Design.read(name, participants)
    work = [chunk for chunk in chunks(design, lineup(design, ["cobweb"])) if chunk.group is design.groups[0]]
    Session(design, *work[0]._replace(participants=range(1, 2))).run()  # compile
    building, running, kernel = 0.0, 0.0, tree._run

    def timed(*arguments):
        nonlocal running
        start = time.process_time()
        kernel(*arguments)
        running += time.process_time() - start

    tree._run = timed
    for chunk in work:
        start = time.process_time()
        drawn = Sequences.draw(chunk.group, design.spec.seed, chunk.participants)
        building += time.process_time() - start
        responses = Session(design, *chunk).run()
        assert np.array_equal(responses.item, drawn.item)
        assert np.nanmean(responses.measure("p_correct")) > 1 / len(chunk.group.stimuli.categories)
    tree._run = kernel
    return building, running


def main():
    participants = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    print(f"| {participants:,} participants of | building the trials | Cobweb | ratio |\n|---|---|---|---|")
    for name in TEMPLATES:
        building, running = measure(name, participants)
        print(f"| `{name}` | {building:.2f} s | {running:.2f} s | {running / building:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
