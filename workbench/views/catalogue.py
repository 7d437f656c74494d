"""The experiments that the app offers: bundled ones, the working directory's, saved results, and a draft."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from workbench.design.design import Design
from workbench.design.files import EVOLUTIONS, SIMULATIONS, TEMPLATES, Source, bundled, read_text
from workbench.errors import InputError
from workbench.results.folder import FINDINGS, RECORD

DRAFT = "(your draft)"
DEPTH = 3  # of folders below the working directory that are searched
MOST_FOLDERS = 300


@dataclass(frozen=True)
class Draft:
    """An experiment as edited on the Design page."""

    text: str
    folder: Path
    uploads: tuple[tuple[str, bytes], ...] = ()

    def source(self) -> Source:
        return Source.pasted(self.text, self.folder, dict(self.uploads))


def folders() -> Iterator[tuple[Path, list[str]]]:
    queue, shipped = [Path()], {SIMULATIONS.resolve(), TEMPLATES.resolve()}
    for folder in queue:
        _, inner, files = next(os.walk(folder), ("", [], []))
        if folder.resolve() not in shipped and "pyvenv.cfg" not in files:
            yield folder, sorted(files)
            below = (
                folder / name for name in sorted(inner) if not name.startswith((".", "_")) and name != "tests"
            )
            queue += [path for path in below if len(path.parts) <= DEPTH][: MOST_FOLDERS - len(queue)]


def looks_like_experiment(text: str) -> bool:
    """By its keys alone, so that a file with a mistake is listed too."""
    return bool(re.search(r"^(stimuli|schedule|conditions):", text, re.MULTILINE))


def _is_experiment(path: Path) -> bool:
    with suppress(InputError):
        return looks_like_experiment(read_text(path))
    return False


def has_images(name: str) -> bool:
    with suppress(InputError):
        return any(group.stimuli.image for group in design(name).groups)
    return False


def names() -> list[str]:
    """Each is also what the command line takes for that experiment, except for the draft."""
    own, saved = [], []
    for folder, files in folders():
        paths = (folder / name for name in files if name.endswith((".yaml", ".yml")))
        own += [path.as_posix() for path in paths if _is_experiment(path)]
        if RECORD in files:
            saved.append((folder / RECORD).as_posix())
    draft = [DRAFT] if "draft" in st.session_state else []
    return [*bundled(), *bundled(TEMPLATES), *own, *saved, *draft]


def evolutions() -> list[str]:
    """What `workbench evolve` takes: bundled configurations, the working directory's, and saved evolutions."""
    marks = {".yaml": r"^(learners|prenatal|evolution):", ".yml": r"^(learners|prenatal|evolution):"}
    found = []
    for folder, files in folders():
        for path in (folder / name for name in files):
            mark = r'"command": "evolve"' if path.name == FINDINGS else marks.get(path.suffix)
            with suppress(InputError):
                if mark and re.search(mark, read_text(path), re.MULTILINE):
                    found.append((folder if path.name == FINDINGS else path).as_posix())
    return [*bundled(EVOLUTIONS), *found]


def is_saved(name: str) -> bool:
    return Path(name).name == RECORD


def title(name: str) -> str:
    return f"saved: {Path(name).parent.as_posix()}" if is_saved(name) else name


def _stamps(name: str | Draft, design: Design) -> list[tuple[int, int] | None]:
    source = design.source
    paths = [source.path, *source.used.values(), *source.linked.values()]
    if isinstance(name, str):
        paths.append(Path(name))  # a saved run
    return [
        (path.stat().st_mtime_ns, path.stat().st_size) if path and path.exists() else None for path in paths
    ]


@st.cache_resource(
    max_entries=32,
    show_spinner="Reading the experiment",
    validate=lambda entry: _stamps(*entry[:2]) == entry[2],
    hash_funcs={Draft: lambda draft: (draft.text, str(draft.folder), draft.uploads)},
)
def _read(
    folder: Path, name: str | Draft, participants: int | None, seed: int | None
) -> tuple[str | Draft, Design, object]:
    design = Design.read(name.source() if isinstance(name, Draft) else name, participants, seed)
    return name, design, _stamps(name, design)


def design(name: str | Draft, participants: int | None = None, seed: int | None = None) -> Design:
    """The same object until one of its files changes, so results can be cached by it."""
    return _read(Path.cwd(), st.session_state.draft if name == DRAFT else name, participants, seed)[1]
