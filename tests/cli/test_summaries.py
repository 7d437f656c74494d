from pathlib import Path

import numpy as np

from workbench.competitive.generator import Generator, Prenatal


def test_the_header_leaves_out_a_genome(cli):
    Path("g.json").write_text(Generator.of(np.ones((3, 6)), Prenatal(patterns=5, rate=0.4)).to_json({}))
    Path("e.yaml").write_text(
        "stimuli: mnist\nparticipants: 2\nschedule: [{train: learning, sample: 10}]\n"
        "models: {competitive: {generator: g.json, units: 4}}\n"
    )
    header = next(
        line for line in cli("run", "e.yaml").stdout.splitlines() if line.startswith("competitive:")
    )
    assert "generator (as given)" in header
    assert "units 4" in header
