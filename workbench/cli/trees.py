"""The commands that look inside one participant."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import workbench
from workbench.cli import options
from workbench.errors import InputError, listing
lazy from workbench.charts.trees import figure
lazy from workbench.cli.terminal import printable, say, show, working
lazy from workbench.cobweb.archive import is_archive
lazy from workbench.storage import write_whole

SUFFIXES = (".txt", ".json", ".svg", ".pdf", ".html")

Participant = Annotated[int, Option(metavar="K", help="Whose tree.")]
Condition = Annotated[str | None, Option(metavar="NAME", help="The first by default.")]
Model = Annotated[str | None, Option(metavar="LABEL", help="The file's first model by default.")]


def tree(
    experiment: Annotated[
        str, Argument(metavar="EXP|FILE", help="An experiment, or a tree that `learn` saved.")
    ],
    participant: Participant = 1,
    condition: Condition = None,
    trial: Annotated[
        int | None, Option(metavar="T", help="After so many learning trials, not at the end.")
    ] = None,
    seed: options.Seed = None,
    model: Model = None,
    settings: options.Settings = None,
    filters: Annotated[bool, Option("--filters", help="Convolutional Cobweb's filter tree.")] = False,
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
    parameters, title, label = options.assignments("--set", settings), Path(experiment).stem, None
    with working():
        if not is_archive(experiment):
            replay = workbench.replay(
                experiment, participant, condition=condition, seed=seed, model=model, parameters=parameters
            )
            taxonomy = replay.filter_taxonomy(trial) if filters else replay.taxonomy(trial)
            title += f": {replay.label}, participant {participant}"
        elif (participant, condition, trial, seed, model, parameters, filters) == (1, *[None] * 4, {}, False):
            saved = workbench.Cobweb.load(experiment)
            taxonomy, label = saved.taxonomy(), saved.settings.label
        else:
            raise InputError(f"{experiment} is a saved tree, which takes only --unfold, --out and --force")
    if suffix == ".txt":
        content = f"{printable(taxonomy.to_text(fold=not unfold))}\n".encode()
    else:
        content = (
            taxonomy.to_json().encode() if suffix == ".json" else figure(taxonomy, suffix[1:], title, label)
        )
    if out:
        write_whole(out, content, force)
        print(f"Saved in {out}", file=sys.stderr)
    else:
        sys.stdout.write(content.decode())


def explain(
    experiment: options.Experiment,
    trial: Annotated[int, Option(metavar="T", help="The learning trial; with --ask, the last one so far.")],
    ask: Annotated[
        str | None,
        Option(metavar="ATTRIBUTE", help="Explain a prediction of this, not the trial's learning."),
    ] = None,
    given: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="What the prediction is from, or item=ID. Repeats."),
    ] = None,
    max_nodes: Annotated[int | None, Option(metavar="N", help="For this prediction alone.")] = None,
    participant: Participant = 1,
    condition: Condition = None,
    seed: options.Seed = None,
    model: Model = None,
    settings: options.Settings = None,
) -> None:
    """Show how one trial is learned, or how one prediction is made."""
    if (given or max_nodes is not None) and not ask:
        raise InputError("--given and --max-nodes are for a prediction: add --ask category")
    parameters = options.assignments("--set", settings)
    with working():
        replay = workbench.replay(
            experiment, participant, condition=condition, seed=seed, model=model, parameters=parameters
        )
        search = replay.search(options.assignments("--given", given), ask, trial, max_nodes) if ask else None
        table = search.to_frame() if search else replay.decisions(trial)
    title = (
        "Concepts in the order of their expansion"
        if search
        else f"Trial {trial}: item {replay.items[trial - 1]}"
    )
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    show(title, list(table), [[f"{c:.4f}" if isinstance(c, float) else c for c in row] for row in cells])
    if search:
        say(f"\nMixture: {', '.join(f'{value} {p:.4f}' for value, p in search.mixture.items())}")
