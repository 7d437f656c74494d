"""Each participant's trials, for running people through the very design that the models run."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.errors import InputError, unknown
from workbench.exporting import jspsych, psychopy
from workbench.exporting.lists import pictures, trial_lists
from workbench.storage import earlier_files, whole_folder

FORMAT = 1
CONTENTS = "export.json"
TARGETS = {"psychopy": psychopy, "jspsych": jspsych}
MOST_FILES = 20_000
MOST_ROWS = 20_000_000


def export(
    experiment: Reference | Source | Design,
    out: str | os.PathLike[str],
    *,
    to: str = "psychopy",
    participants: int | None = None,
    seed: int | None = None,
    force: bool = False,
) -> list[Path]:
    """Write a trial list for each participant, as `psychopy` or `jspsych` reads it, and return their paths.

    Participants are numbered straight through, and conditions take turns.
    """
    if to.lower() not in TARGETS:
        raise InputError(unknown("program", to, TARGETS))
    design, out, target = Design.read(experiment, participants, seed), Path(out), TARGETS[to.lower()]
    people = design.spec.participants * len(design.groups)
    if (
        people > MOST_FILES
        or design.spec.participants * sum(len(g.timeline) for g in design.groups) > MOST_ROWS
    ):
        raise InputError(f"an export holds at most {MOST_FILES:,} participants and {MOST_ROWS:,} trials")
    earlier, lists = earlier_files(out, CONTENTS, FORMAT, "export", force), dict[int, str]()

    def files() -> Iterator[tuple[str, bytes]]:
        shown: set[str] = set()
        for number, group, table in trial_lists(design):
            lists[number] = f"participant_{number}{target.SUFFIX}"
            yield lists[number], target.trial_list(table, group).encode()
            shown.update(table.get("image", ()))
        yield from pictures(design, shown)
        yield from target.shared()

    try:
        with whole_folder(out, earlier) as draft:
            names = []
            for name, content in files():
                (draft / name).write_bytes(content)
                names.append(name)
            about = {"experiment": design.source.name, "seed": design.spec.seed, "participants": people}
            (draft / CONTENTS).write_text(
                json.dumps({"format": FORMAT, **about, "files": names}, indent=1) + "\n"
            )
    except OSError as error:
        raise InputError(f"{out}: the trial lists can't be written: {error.strerror or error}") from None
    return [out / lists[number] for number in sorted(lists)]
