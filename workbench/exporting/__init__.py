"""Each participant's trials, for running people through the very design that the models run."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from pathlib import Path

from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.errors import InputError, listing, unknown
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

    Participants are numbered straight through, and conditions take turns. `force` replaces only those files
    that are still as an earlier export wrote them.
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
            shown.update(table.image if group.stimuli.image else ())
        yield from pictures(design, shown)
        yield from target.shared()

    try:
        untouched, hashes = _untouched(out) if earlier else set(), {}
        edited = {name for name in earlier - untouched if (out / name).exists()}
        with whole_folder(out, untouched) as draft:
            for name, content in files():
                hashes[name], there = _hash(content), out / name
                if name in untouched or not there.exists() or there.read_bytes() == content:
                    (draft / name).write_bytes(content)
                    edited.discard(name)
                elif name in dict(target.shared()):
                    edited.add(name)
                else:  # keeping it would mix two exports
                    raise InputError(
                        f"{there} is not as an export wrote it, so nothing was replaced; "
                        "move that file elsewhere, or choose another folder"
                    )
            about = {"experiment": design.source.name, "seed": design.spec.seed, "participants": people}
            record = {"format": FORMAT, **about, "files": list(hashes), "sha256": hashes}
            (draft / CONTENTS).write_text(json.dumps(record, indent=1) + "\n")
    except OSError as error:
        raise InputError(f"{out}: the trial lists can't be written: {error.strerror or error}") from None
    if edited:
        logging.getLogger(__name__).warning("Kept with your changes in %s: %s", out, listing(sorted(edited)))
    return [out / lists[number] for number in sorted(lists)]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _untouched(out: Path) -> set[str]:
    """The files that are still as the earlier export wrote them."""
    hashes = json.loads((out / CONTENTS).read_text()).get("sha256", {})
    recorded = [path for path in out.iterdir() if path.name in hashes and path.is_file()]
    return {path.name for path in recorded if _hash(path.read_bytes()) == hashes[path.name]}
