"""The commands for finding, starting and checking an experiment."""

import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import workbench
from workbench.cli import options
from workbench.errors import counted
lazy from workbench import authoring
lazy from workbench.cli.terminal import say, show
lazy from workbench.design import overview
lazy from workbench.design.design import Design
lazy from workbench.design.files import EVOLUTIONS, SIMULATIONS, TEMPLATES, Source, bundled
lazy from workbench.models.lineup import check as check_models
lazy from workbench.models.lineup import lineup
lazy from workbench.models.plugins import available
lazy from workbench.models.protocol import Model, tailored

MOST_ITEMS = 64  # that `check` lists


def catalogue() -> None:
    """List the bundled experiments and the models."""
    for heading, folder in (
        ("Experiments", SIMULATIONS),
        ("Templates, for `workbench new NAME --from`", TEMPLATES),
        ("Evolutions, for `workbench evolve`", EVOLUTIONS),
    ):
        show(
            heading,
            ["name", "title"],
            [(name, Source.of(path).document.data["title"]) for name, path in bundled(folder).items()],
        )
    for name, model in available().items():
        fields = tailored(model, ("FEATURE",), (), ("CATEGORY",)).model_fields
        rows = [[key, f.default, f.description] for key, f in fields.items() if key not in Model.model_fields]
        show(
            f"Model {name}: {(model.__doc__ or model.__name__).splitlines()[0]}",
            ["parameter", "default", "meaning"],
            rows,
        )
    rows = [[key, field.default, field.description] for key, field in Model.model_fields.items()]
    show("Every model's response rule", ["parameter", "default", "meaning"], rows)


def new(
    name: Annotated[Path, Argument(metavar="NAME", help="The experiment is written to NAME.yaml.")],
    original: Annotated[
        str | None,
        Option("--from", metavar="EXP", help="Start from a copy of this experiment and its files."),
    ] = None,
) -> None:
    """Write an experiment to edit, which runs as it is."""
    written = authoring.new(name, original)
    for path in written:
        say(f"Wrote {path}")
    say(f"Next: workbench {'evolve' if original in bundled(EVOLUTIONS) else 'run'} {written[0]}")


def check(
    experiment: options.Experiment, participants: options.Participants = None, seed: options.Seed = None
) -> None:
    """Validate an experiment, and show its design."""
    design = Design.read(experiment, participants, seed)
    models = lineup(design)
    check_models(design, models)
    say(design.spec.title or design.source.name, "bold")
    for group in design.groups:
        of = f" of condition {group.name}" if design.spec.conditions else ""
        items = overview.items(group)
        more = f"and {len(items) - MOST_ITEMS:,} more" if len(items) > MOST_ITEMS else ""
        for title, table, note in (
            (f"Items{of}", items[:MOST_ITEMS], more),
            (f"Phases{of}", overview.phases(group, design.spec.seed), ""),
        ):
            show(
                title, list(table), table.astype(object).where(table.notna(), None).to_numpy().tolist(), note
            )
    if design.comparisons:
        rows = [
            [c.name, c.spec.measure, len(c.cells), "no" if c.human is None else "yes"]
            for c in design.comparisons
        ]
        show("Comparisons", ["name", "measure", "cells", "human data"], rows)
    say()
    say(
        f"Valid: {design.spec.participants:,} participants in {len(design.groups)} condition(s), "
        f"{len(models)} model(s), {len(design.comparisons)} comparison(s), {len(design.effects)} effect(s)."
    )


def export(
    experiment: options.Experiment,
    to: Annotated[
        str, Option(metavar="psychopy|jspsych", help="The program that will run people.")
    ] = "psychopy",
    out: Annotated[Path, Option(metavar="DIR", help="Write the trial lists to this folder.")] = Path(
        "trials"
    ),
    participants: Annotated[int | None, Option(metavar="N", help="People in each condition.")] = None,
    seed: options.Seed = None,
    force: Annotated[
        bool, Option("--force", help="Replace an earlier export, but no file that you edited.")
    ] = False,
) -> None:
    """Write each participant's trials, for running people through the same design."""
    lists = workbench.export(experiment, out, to=to, participants=participants, seed=seed, force=force)
    say(f"Wrote {counted(len(lists), 'trial list')} to {out}")
    say(f"Once people have run: {shlex.join(['workbench', 'fit', experiment, '--data', 'FILE'])}")


def schema(stimuli: Annotated[bool, Option("--stimuli", help="That of a stimulus set.")] = False) -> None:
    """Print the JSON Schema of an experiment file, for editors."""
    print(json.dumps(authoring.json_schema(stimuli), indent=1))
