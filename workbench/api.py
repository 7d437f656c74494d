"""Running experiments from Python."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from workbench import grid
from workbench.cobweb.taxonomy import Taxonomy
from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.errors import InputError
from workbench.models.lineup import adjusted, lineup
from workbench.results.results import Results
from workbench.simulate.replay import Replay
from workbench.study import Progress, Study


def run(
    experiment: Reference | Source,
    *,
    participants: int | None = None,
    seed: int | None = None,
    models: str | Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    format: str = "parquet",
    force: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Simulate an experiment: a bundled name, the path of a YAML file or of a run.json, or a dict.

    `models` are labels in the file or models' names. `parameters` maps `alpha` or `LABEL.alpha` to a value.
    With `out`, a results folder is written as the run goes, as by `Results.save`.
    """
    study = Study(Design.read(experiment, participants, seed), models, parameters, None, None)
    return study.run(jobs, out, format, force, progress)


def sweep(
    experiment: Reference | Source,
    vary: grid.Vary | None = None,
    *,
    participants: int | None = None,
    seed: int | None = None,
    models: str | Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    format: str = "parquet",
    force: bool = False,
    progress: Progress | None = None,
    keep_responses: bool | None = None,
) -> Results:
    """`run` at every point of a grid, such as `{"alpha": [0.1, 1]}` or `{"alpha": "0.01:10:25:log"}`.

    The responses are saved only with `keep_responses`.
    """
    study = Study(
        Design.read(experiment, participants, seed), models, parameters, vary or None, keep_responses
    )
    if not study.axes:
        raise InputError("a sweep needs a parameter to vary, such as alpha=0.1,0.5,1")
    return study.run(jobs, out, format, force, progress)


def taxonomy(
    experiment: Reference | Source,
    participant: int = 1,
    *,
    condition: str | None = None,
    trial: int | None = None,
    seed: int | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> Taxonomy:
    """One participant's tree after so many learning trials, or at the end. By default, of the first model."""
    design = Design.read(experiment, seed=seed)
    label, chosen = next(iter(adjusted(lineup(design, [model] if model else None), parameters or {}).items()))
    return Replay(design, label, chosen, participant, condition).taxonomy(trial)
