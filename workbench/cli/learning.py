"""The commands for a table of one's own."""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import workbench
from workbench.cli import options
from workbench.errors import InputError, listing
lazy from workbench import tables
lazy from workbench.cli.terminal import printable, say, working
lazy from workbench.results.spreadsheet import write_csv
lazy from workbench.storage import write_whole

Table = Annotated[Path, Argument(metavar="TABLE", help="A CSV file or an Excel workbook, with a header.")]


def learn(
    table: Table,
    out: Annotated[Path, Option(metavar="FILE", help="Where to save the tree, such as tree.npz.")],
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The category, which `predict` fills in.")
    ] = None,
    nominal: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Its numbers are only codes. Repeats.")
    ] = None,
    names: Annotated[
        str | None, Option("--id", metavar="COLUMN", help="It names the rows, and is not learned.")
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Breaks ties.")] = 0,
    settings: options.Settings = None,
    as_typed: options.AsTyped = False,
    force: options.Force = False,
) -> None:
    """Learn a taxonomy of a table's rows, and save it."""
    parameters = options.assignments("--set", settings)
    with working():
        model = tables.learn(table, label, nominal or (), names, seed, parameters, as_typed)
    model.save(out, force=force)
    say(f"Learned {model.learned:,} rows.")
    for kind, columns in ("Nominal", model.vocabulary.numbers), ("Numeric", model.vocabulary.numeric):
        if columns:
            say(f"{kind}: {listing(columns, 40)}")
    print(f"Saved in {out}", file=sys.stderr)


def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="A tree that `learn` saved.")],
    table: Table,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The one to fill in; by default the tree's label.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the CSV here, not to standard output.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Fill in a column of a table from a saved tree."""
    if out and out.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(f"{out}: the table is written as CSV, so end the name in .csv")
    with working():
        write_csv(tables.fill(workbench.Cobweb.load(file), table, column), text := io.StringIO())
    if out:
        write_whole(out, text.getvalue().encode(), force)
        print(f"Saved in {out}", file=sys.stderr)
    else:
        sys.stdout.write(printable(text.getvalue()) if sys.stdout.isatty() else text.getvalue())
