"""Finding and reading the files that an experiment names."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.design.document import Document, parse_yaml
from workbench.design.workbook import OTHER_WORKBOOKS, WORKBOOKS, sheet_as_csv
from workbench.errors import InputError, unknown
from workbench.validation import Mistake

MOST_BYTES = 50 * 2**20
RECORD_FORMAT = 1
MNIST = "mnist"
PASTED = "experiment.yaml"  # what pasted text is called

_PACKAGE = Path(__file__).parents[1]
# A wheel carries these inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
SIMULATIONS, STIMULI = _BUNDLED / "simulations", _BUNDLED / "stimuli"
TEMPLATES = SIMULATIONS / "templates"  # designs without human data
EVOLUTIONS = SIMULATIONS / "evolution"
APP = _BUNDLED / "app.py"

type Reference = str | os.PathLike[str] | Mapping[str, Any]


def bundled(folder: Path = SIMULATIONS) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def read_text(path: Path) -> str:
    """Of a workbook, its sheet as CSV."""
    try:
        with path.open("rb") as file:
            return decoded(file.read(MOST_BYTES + 1), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def decoded(content: bytes, path: Path) -> str:
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: larger than {MOST_BYTES // 2**20} MB, which is the limit")
    if path.suffix.lower() in WORKBOOKS:
        return sheet_as_csv(content, path)
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise InputError(f"{path}: this kind of workbook can't be read; save it as .xlsx or CSV")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        advice = "save it as UTF-8 (in Excel, 'CSV UTF-8')"
        raise InputError(f"{path}, line {line}: not UTF-8 text; {advice}") from None


def read_record(path: Path) -> dict[str, Any]:
    """A results folder's run.json."""
    try:
        record = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        record = None
    if (
        not isinstance(record, dict)
        or not isinstance(record.get("format"), int)
        or "experiment" not in record
    ):
        raise InputError(f"{path}: not the run.json of a results folder")
    if record["format"] > RECORD_FORMAT:
        raise InputError(f"{path}: format {record['format']} is newer than this workbench reads; upgrade it")
    return record


@dataclass
class Source:
    """An experiment's document, and the files that it leads to."""

    name: str
    document: Document
    folder: Path
    record: Mapping[str, Any] = field(default_factory=dict)  # if it is a saved run
    path: Path | None = None
    used: dict[tuple[Path, str], Path] = field(default_factory=dict)  # (folder, name as written) to file
    linked: dict[tuple[Path, str], Path] = field(default_factory=dict)  # the same for images, which stay put
    uploads: Mapping[str, bytes] | None = None  # if it was pasted: the files that came with it

    @classmethod
    def pasted(cls, text: str, folder: Path, uploads: Mapping[str, bytes]) -> Source:
        """From text of unknown origin, which may read its uploads, bundled files and the working directory."""
        return cls(Path(PASTED).stem, parse_yaml(text, PASTED), folder, uploads=uploads)

    @classmethod
    def of(cls, experiment: Reference) -> Source:
        """From a bundled name, the path of a YAML file or of a saved run, or the data of a YAML file."""
        if isinstance(experiment, Mapping):
            return cls("experiment", Document("the experiment", experiment), Path())
        path = _experiment_path(os.fspath(experiment))
        if path.suffix == ".json":
            record = read_record(path)
            return cls(
                str(record.get("name")), Document(str(path), record["experiment"]), path.parent, record
            )
        return cls(path.stem, parse_yaml(read_text(path), str(path)), path.parent, path=path)

    def read(self, name: str, folder: Path, *, stimuli: bool = False) -> tuple[Path, str]:
        """A file beside `folder`'s, or else a bundled one, so that a copy of a bundled experiment runs."""
        if self.uploads and name in self.uploads:
            return Path(name), decoded(self.uploads[name], Path(name))
        self.check_reach(folder / name)
        shipped = (
            bundled(STIMULI) if stimuli else {f"human/{p.name}": p for p in SIMULATIONS.glob("human/*.csv")}
        )
        path = folder / name if (folder / name).is_file() else shipped.get(name)
        if path is None:
            kind = ("*.yaml", "*.yml") if stimuli else ("*.csv", "*.tsv", "*.xlsx")
            nearby = [str(Path(name).parent / p.name) for k in kind for p in (folder / name).parent.glob(k)]
            raise Mistake(
                unknown(
                    "stimulus set" if stimuli else "file",
                    name,
                    [*nearby, *(self.uploads or ()), *(shipped if stimuli else ())],
                )
            )
        self.used[folder, name] = path
        return path, read_text(path)

    def images(self, name: str, folder: Path) -> Path:
        """Where a set of images is."""
        if name == MNIST:
            return STIMULI / f"{MNIST}.npz"
        self.check_reach(folder / name)
        if not (folder / name).exists():
            nearby = [str(Path(name).parent / path.name) for path in (folder / name).parent.glob("[!.]*")]
            raise Mistake(unknown("images", name, [MNIST, *nearby]))
        if self.uploads is not None:  # a link inside the folder could lead out of reach
            for inner in (*(folder / name).glob("*"), *(folder / name).glob("*/*")):
                self.check_reach(inner)
        self.linked[folder, name] = (folder / name).resolve()
        return self.linked[folder, name]

    def check_reach(self, path: Path) -> None:
        """Before the path is looked at, so that a refusal does not even tell whether it exists."""
        if "\0" in str(path):
            raise Mistake("a file's name can't hold a null character")
        if self.uploads is not None and not any(map(path.resolve().is_relative_to, (Path.cwd(), STIMULI))):
            raise Mistake(f"'{path}' lies outside the working directory; upload it, or move it there")


def _experiment_path(name: str) -> Path:
    """A bundled name always means the bundled experiment, whatever lies in the working directory."""
    shipped = bundled() | bundled(TEMPLATES)
    if name in shipped:
        return shipped[name]
    for path in name, f"{name}.yaml", f"{name}/run.json":
        if Path(path).is_file():
            return Path(path)
    if name in bundled(EVOLUTIONS):
        raise InputError(f"{name} is an evolution, not an experiment; run it with: workbench evolve {name}")
    raise InputError(unknown("experiment", name, [*shipped, *map(str, Path(name).parent.glob("*.yaml"))]))
