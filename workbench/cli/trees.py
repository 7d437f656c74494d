"""The command that shows a taxonomy."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import workbench
from workbench.cli import options
from workbench.errors import InputError, listing
lazy from workbench.cli.terminal import printable, working
lazy from workbench.cobweb.archive import is_archive
lazy from workbench.storage import write_whole

SUFFIXES = (".json", ".txt")


def tree(
    experiment: Annotated[
        str, Argument(metavar="EXP|FILE", help="An experiment, or a tree that `learn` saved.")
    ],
    participant: Annotated[int, Option(metavar="K", help="Whose tree.")] = 1,
    condition: Annotated[str | None, Option(metavar="NAME", help="The first by default.")] = None,
    trial: Annotated[
        int | None, Option(metavar="T", help="After so many learning trials, not at the end.")
    ] = None,
    seed: options.Seed = None,
    model: Annotated[str | None, Option(metavar="LABEL", help="The file's first model by default.")] = None,
    settings: options.Settings = None,
    unfold: Annotated[bool, Option("--unfold", help="List every concept of a long chain.")] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help=f"Write it to a file: {listing(SUFFIXES)}.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Show one participant's taxonomy, or a saved one."""
    suffix = out.suffix.lower() if out else ".txt"
    if suffix not in SUFFIXES:
        raise InputError(f"{out}: the name must end in one of {listing(SUFFIXES)}")
    parameters = options.assignments("--set", settings)
    with working():
        if not is_archive(experiment):
            taxonomy = workbench.taxonomy(
                experiment,
                participant,
                condition=condition,
                trial=trial,
                seed=seed,
                model=model,
                parameters=parameters,
            )
        elif (participant, condition, trial, seed, model, parameters) == (1, None, None, None, None, {}):
            taxonomy = workbench.Cobweb.load(experiment).taxonomy()
        else:
            raise InputError(f"{experiment} is a saved tree, which takes only --unfold, --out and --force")
    text = taxonomy.to_json() if suffix == ".json" else printable(taxonomy.to_text(fold=not unfold)) + "\n"
    if out:
        write_whole(out, text.encode(), force)
        print(f"Saved in {out}", file=sys.stderr)
    else:
        sys.stdout.write(text)
