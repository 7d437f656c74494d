"""The commands that simulate."""

import sys
from typing import Annotated

from typer import Option

import workbench
from workbench.cli import options
lazy from workbench.cli.summaries import print_results
lazy from workbench.cli.terminal import working


def run(
    experiment: options.Experiment,
    out: options.Out = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    models: options.Models = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    format: options.Format = "parquet",
    force: options.Force = False,
    means: options.Means = False,
    curves: options.Curves = False,
) -> None:
    """Simulate an experiment, and print its fits and effects."""
    with working() as progress:
        results = workbench.run(
            experiment,
            participants=participants,
            seed=seed,
            models=models,
            parameters=options.assignments("--set", settings),
            jobs=jobs,
            out=out,
            format=format,
            force=force,
            progress=progress,
            curves=curves,
        )
    _report(results, out, means)


def sweep(
    experiment: options.Experiment,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUES", help="As in alpha=0.1,0.5,1 or the range alpha=0.01:10:25:log. Repeats."
        ),
    ] = None,
    out: options.Out = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    models: options.Models = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    format: options.Format = "parquet",
    force: options.Force = False,
    means: options.Means = False,
    curves: options.Curves = False,
    keep_responses: Annotated[bool, Option("--keep-responses", help="Save every response too.")] = False,
    cluster: options.Cluster = None,
    pieces: options.Pieces = None,
) -> None:
    """Run an experiment at every point of a grid of parameters."""
    with working() as progress:
        results = workbench.sweep(
            experiment,
            options.assignments("--vary", vary),
            participants=participants,
            seed=seed,
            models=models,
            parameters=options.assignments("--set", settings),
            jobs=jobs,
            out=out,
            format=format,
            force=force,
            progress=progress,
            curves=curves,
            keep_responses=keep_responses or None,
            cluster=cluster,
            pieces=pieces,
        )
    _report(results, out, means)


def _report(results: workbench.Results, out: object, means: bool) -> None:
    print_results(results, means)
    if out:
        print(f"Saved in {out}", file=sys.stderr)
