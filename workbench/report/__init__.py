"""From results to a paper's figures, tables, methods and references.

To add a figure or a table, yield it from a function in `SECTIONS`. To report on something that is no experiment,
make a `Paper` and give it to `files.write`.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.report import evolutions, files, findings, methods, runs, transfer
from workbench.report.figures import Widths
from workbench.report.paper import Figure, Table
from workbench.results.findings import Findings
from workbench.results.folder import FINDINGS, RECORD
from workbench.results.results import Results, load
from workbench.validation import validated

# By the command that made the results, in the order of the page. A sweep is a run.
SECTIONS: dict[str, list[Callable[[Any], Iterable[Figure | Table]]]] = {
    "run": [runs.fits, runs.sweeps, runs.comparisons, transfer.pictures, runs.effects, runs.means],
    "fit": [findings.tables, findings.fitted, findings.people],
    "compare": [findings.grid, findings.tables],
    "recover": [findings.recovery, findings.tables],
    "evolve": [evolutions.summary, evolutions.figures],
}


def write_report(
    results: Results | Findings | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    column: float | None = None,
    page: float | None = None,
    force: bool = False,
) -> Path:
    """Write a folder with the figures, tables, methods and references of some results, and return its web page.

    `results` may be the folder that they were saved in. `column` and `page` are the figures' widths in millimetres.
    """
    widths = validated(Widths, {"column": column, "page": page})
    if not isinstance(results, Results | Findings):
        results = _read(Path(results))
    if (command := results.record.get("command", "run")) not in SECTIONS:
        raise InputError(f"there is no report for the results of '{command}'")
    parts = [*section(results) for section in SECTIONS[command]]
    return files.write(methods.paper(results.record, parts), Path(out), widths, force)


def _read(path: Path) -> Results | Findings:
    folder = path.parent if path.name in (RECORD, FINDINGS) else path
    if (folder / FINDINGS).is_file():
        return Findings.load(folder)
    if not (folder / RECORD).is_file():
        raise InputError(f"{path} is not a results folder; make one with: workbench run EXP --out FOLDER")
    return load(folder)
