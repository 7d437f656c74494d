"""The commands that fit: to people, for a grid of models, and to simulated people."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import workbench
from workbench.cli import options
lazy from workbench.cli.findings import print_findings
lazy from workbench.cli.terminal import working

Free = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="Fit this in place of the usual parameters: alpha, LABEL.alpha, or s for every s_FEATURE. Repeats.",
    ),
]
Bounds = Annotated[
    list[str] | None, Option(metavar="NAME=LOW:HIGH", help="Fit this parameter within these bounds. Repeats.")
]
Evaluations = Annotated[
    int | None,
    Option(metavar="N", help="Points to try in one search. By default 50, and 100 for each free parameter."),
]


def fit(
    experiments: Annotated[
        list[str], Argument(metavar="EXP...", help="Several are fitted both at once and each alone.")
    ],
    data: Annotated[
        Path | None,
        Option(metavar="CSV", help="Fit each person's own trials: participant, item, response, category."),
    ] = None,
    models: options.Models = None,
    free: Free = None,
    bounds: Bounds = None,
    settings: options.Settings = None,
    objective: Annotated[
        str | None,
        Option(metavar="likelihood|sse|spearman", help="By default, the best that the data allow."),
    ] = None,
    comparisons: Annotated[
        list[str] | None, Option("--comparison", metavar="NAME", help="The human data to fit. Repeats.")
    ] = None,
    cross_validate: Annotated[
        str | None, Option(metavar="COLUMN", help="Leave out its levels in turn: item, a tag, or experiment.")
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="The most folds of a cross-validation.")] = 5,
    evaluations: Evaluations = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    out: options.Out = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    pieces: options.Pieces = None,
) -> None:
    """Fit models' parameters to human means, or to each person's trials."""
    _call(workbench.fit, **locals())


def compare(
    experiments: Annotated[
        list[str] | None,
        Argument(metavar="[EXP...]", help="By default, every bundled study with human data."),
    ] = None,
    models: options.Models = None,
    fit: Annotated[bool, Option(help="Whether to fit each model to each experiment first.")] = True,
    free: Free = None,
    bounds: Bounds = None,
    settings: options.Settings = None,
    disagreement: Annotated[
        bool, Option("--disagreement", help="Show where the models differ, even if there are human data.")
    ] = False,
    phases: Annotated[
        list[str] | None,
        Option(
            "--phase", metavar="NAME", help="Where to tell models apart; by default, in the tests. Repeats."
        ),
    ] = None,
    power: Annotated[float, Option(metavar="P", help="The chance wanted of picking the true model.")] = 0.8,
    evaluations: Evaluations = None,
    participants: options.Participants = None,
    seed: options.Seed = None,
    out: options.Out = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    pieces: options.Pieces = None,
) -> None:
    """Set models side by side, or find where a new design tells them apart."""
    _call(workbench.compare, **locals())


def recover(
    experiment: options.Experiment,
    models: options.Models = None,
    people: Annotated[int, Option(metavar="N", help="Simulated people for each model.")] = 40,
    confusion: Annotated[bool, Option(help="Whether to fit every model to every model's people.")] = True,
    free: Free = None,
    bounds: Bounds = None,
    settings: options.Settings = None,
    evaluations: Evaluations = None,
    seed: options.Seed = None,
    out: options.Out = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    pieces: options.Pieces = None,
) -> None:
    """Check on simulated people whether a design reveals their parameters and their model."""
    _call(workbench.recover, **locals())


def _call(
    function: Callable[..., Any], bounds: list[str] | None, settings: list[str] | None, **given: Any
) -> None:
    """The other options have the names of the function's keywords."""
    with working("pieces") as progress:
        findings = function(
            bounds=options.assignments("--bounds", bounds),
            parameters=options.assignments("--set", settings),
            progress=progress,
            **given,
        )
    print_findings(findings)
    if given["out"]:
        print(f"Saved in {given['out']}", file=sys.stderr)
