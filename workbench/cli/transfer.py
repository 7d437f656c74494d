"""The commands that show what participants make of new items."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import workbench
from workbench.cli import options
from workbench.errors import InputError, listing
from workbench.storage import write_whole
lazy from workbench.charts import transfer as charts
lazy from workbench.charts.style import render
lazy from workbench.cli.terminal import show, working
lazy from workbench.results.spreadsheet import as_csv

SUFFIXES = (".svg", ".pdf", ".csv")
File = Annotated[Path | None, Option(metavar="FILE", help=f"The figure or its table: {listing(SUFFIXES)}.")]


def generalization(
    experiment: options.Experiment,
    features: Annotated[
        list[str] | None,
        Option(
            "--feature", metavar="NAME", help="Twice: along x and y. By default the first two numeric ones."
        ),
    ] = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    models: options.Models = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    out: File = Path("map.svg"),
    force: options.Force = False,
) -> None:
    """Draw the generalization map and decision boundary over two numeric features."""
    assert out
    _check(out, force)
    with working() as progress:
        found = workbench.generalization_map(
            experiment,
            features,
            participants=participants,
            seed=seed,
            models=models,
            parameters=options.assignments("--set", settings),
            jobs=jobs,
            progress=progress,
        )
    _save(out, force, found.probabilities, lambda: charts.generalization(found))


def profiles(
    experiment: options.Experiment,
    phase: Annotated[
        str | None, Option(metavar="NAME", help="By default the first test with new items.")
    ] = None,
    items: Annotated[
        list[str] | None, Option("--item", metavar="ID", help="Repeats. By default the test's new items.")
    ] = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    models: options.Models = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    out: File = None,
    force: options.Force = False,
) -> None:
    """Count the participants who give each pattern of answers to the transfer items."""
    if out:
        _check(out, force)
    parameters = options.assignments("--set", settings)
    with working() as progress:
        results = workbench.run(
            experiment,
            participants=participants,
            seed=seed,
            models=models,
            parameters=parameters,
            jobs=jobs,
            progress=progress,
        )
        table = workbench.transfer_profiles(results, phase, items)
    show(charts.profiles_title(table), list(table), table.round({"share": 3}).to_numpy().tolist())
    if out:
        _save(out, force, table, lambda: charts.profiles(table))


def _check(out: Path, force: bool) -> None:
    if out.suffix.lower() not in SUFFIXES:
        raise InputError(f"{out}: the name must end in one of {listing(SUFFIXES)}")
    if out.exists() and not force:
        raise InputError(f"{out} exists; choose another name, or replace it with --force")


def _save(out: Path, force: bool, table: Any, chart: Callable[[], Any]) -> None:
    kind = out.suffix.lower()[1:]
    write_whole(out, as_csv(table).encode() if kind == "csv" else render(chart(), kind), force)
    print(f"Saved in {out}", file=sys.stderr)
