"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from workbench.errors import InputError

Experiment = Annotated[
    str, Argument(metavar="EXP", help="A bundled experiment's name, a YAML file, or a saved run.json.")
]
Participants = Annotated[int | None, Option(metavar="N", help="Simulated participants in each condition.")]
Seed = Annotated[int | None, Option(metavar="S", help="In place of the experiment's seed.")]
Models = Annotated[
    list[str] | None,
    Option("--model", metavar="LABEL", help="A label in the file, or a model's name. Repeats."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="As in alpha=0.5 or LABEL.alpha=0.5. Repeats."),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Threads; all cores by default. Results don't depend on it.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write the tables to this folder.")]
Format = Annotated[str, Option(metavar="parquet|csv", help="Of the responses table.")]
Force = Annotated[bool, Option("--force", help="Replace earlier results.")]
Curves = Annotated[bool, Option("--curves", help="Add learning curves to an experiment that has none.")]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Run on the Dask scheduler at tcp://HOST:8786, or with 'local' on a process for each core.",
    ),
]
Pieces = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Keep finished pieces here, and reuse them. With --out alone, they are kept until the job ends.",
    ),
]
AsTyped = Annotated[bool, Option("--as-typed", help="Similar names and values are no slips.")]
Means = Annotated[bool, Option("--means", help="Print every comparison's means.")]


def assignments(option: str, texts: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts or ():
        name, _, value = map(str.strip, text.rpartition("="))
        if not name or not value:
            raise InputError(f"{option} {text}: expected NAME=VALUE, as in alpha=0.5")
        if name in pairs:
            raise InputError(f"{option} gives {name} twice")
        pairs[name] = value
    return pairs
