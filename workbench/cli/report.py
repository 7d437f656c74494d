"""The command that turns results into the parts of a paper."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

lazy from workbench.report import write_report


def report(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="What run, sweep, fit, compare or recover saved.")
    ],
    out: Annotated[Path | None, Option(metavar="DIR", help="By default FOLDER_report.")] = None,
    column: Annotated[
        float | None, Option(metavar="MM", help="The width of a narrow figure; 85 by default.")
    ] = None,
    page: Annotated[float | None, Option(metavar="MM", help="That of a wide one; 174 by default.")] = None,
    force: Annotated[bool, Option("--force", help="Replace an earlier report.")] = False,
) -> None:
    """Write figures, tables, methods and references for a paper, and a web page of them."""
    beside = Path(f"{(folder.parent if folder.is_file() else folder).resolve()}_report")
    print(f"Wrote {write_report(folder, out or beside, column=column, page=page, force=force)}")
