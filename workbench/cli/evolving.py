"""The command that evolves pattern generators."""

import sys
from typing import Annotated

from typer import Argument, Option
lazy import pandas as pd

import workbench
from workbench.cli import options
from workbench.errors import counted
lazy from workbench.cli.terminal import say, show, working
lazy from workbench.evolution.tables import conclusions


def evolve(
    config: Annotated[
        str,
        Argument(
            metavar="CONFIG", help="A bundled name, a YAML file, or the folder of an earlier evolution."
        ),
    ] = "prenatal_digits",
    out: Annotated[
        str | None, Option(metavar="DIR", help="Save the champions and the tables in this folder.")
    ] = None,
    images: Annotated[
        str | None,
        Option(metavar="PATH", help="Your own: a folder with a folder for each category, or an .npz."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="Of the first replication.")] = None,
    replications: Annotated[int | None, Option(metavar="N", help="How many seeds.")] = None,
    learners: Annotated[
        list[str] | None, Option("--learner", metavar="NAME", help="Only this one. Repeats.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="As in evolution.generations=10. Repeats."),
    ] = None,
    jobs: options.Jobs = None,
    force: options.Force = False,
) -> None:
    """Evolve prenatal pattern generators for a competitive network, and test them beside five controls."""
    with working("generations") as progress:
        findings = workbench.evolve(
            config,
            images=images,
            seed=seed,
            replications=replications,
            learners=learners,
            settings=options.assignments("--set", settings),
            jobs=jobs,
            out=out,
            force=force,
            progress=progress,
        )
    summary = findings.summary
    say(f"{findings.record['configuration']['title']}: {counted(summary.seeds[0], 'seed')}", "bold")
    say(
        "Percent of test images right. The lead is the evolved generator's, in points, with a 95% interval.",
        "dim",
    )
    header = ["condition", "accuracy", "SD", "at birth", "dead units", "lead", "interval"]
    for learner, conclusion in conclusions(summary).items():
        rows = [
            [
                row.condition,
                *map(_percent, (row.accuracy, row.sd, row.at_birth)),
                f"{row.dead_units:.1f}",
                _percent(row.lead, "+"),
                _percent(row.lead_low) and f"[{_percent(row.lead_low)}, {_percent(row.lead_high)}]",
            ]
            for row in summary[summary.learner == learner].itertuples()
        ]
        show(f"Learner {learner}", header, rows)
        say(conclusion)
    print(f"Saved in {out}" if out else "Nothing was saved: --out DIR keeps the champions.", file=sys.stderr)


def _percent(share: float, sign: str = "") -> str:
    return "" if pd.isna(share) else f"{100 * share:{sign}.1f}"
