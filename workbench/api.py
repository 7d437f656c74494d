"""Running experiments from Python."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from workbench import grid
from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.errors import InputError
from workbench.models.lineup import adjusted, lineup
from workbench.results.results import Results
from workbench.simulate.pieces import Progress, Workers, connected
from workbench.simulate.replay import Replay
from workbench.study import Study

type Experiment = Reference | Source | Design


def run(
    experiment: Experiment,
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
    curves: bool = False,
) -> Results:
    """Simulate an experiment: a bundled name, the path of a YAML file or of a run.json, or a dict.

    `models` are labels in the file or models' names. `parameters` maps `alpha` or `LABEL.alpha` to a value.
    With `out`, a results folder is written as the run goes, as by `Results.save`. `curves` adds
    learning curves to an experiment that has none.
    """
    study = Study(_design(experiment, participants, seed, curves), models, parameters, None, None)
    return study.run(jobs, out, format, force, progress)


def sweep(
    experiment: Experiment,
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
    curves: bool = False,
    keep_responses: bool | None = None,
    cluster: Any = None,
    pieces: str | os.PathLike[str] | None = None,
) -> Results:
    """`run` at every point of a grid, such as `{"alpha": [0.1, 1]}` or `{"alpha": "0.01:10:25:log"}`.

    The responses are saved only with `keep_responses`. `cluster` is a Dask scheduler's address, or a client.
    Finished points are kept in the folder `pieces`, or else beside `out` until the sweep ends, and a sweep that
    is started again goes on from them.
    """
    study = Study(
        _design(experiment, participants, seed, curves), models, parameters, vary or None, keep_responses
    )
    if not study.axes:
        raise InputError("a sweep needs a parameter to vary, such as alpha=0.1,0.5,1")
    if study.keep_responses and cluster is None and pieces is None:
        return study.run(
            jobs, out, format, force, progress
        )  # in one pass, with the responses streaming to disk
    with connected(cluster, jobs) as client:
        return study.run_in_pieces(Workers(jobs, client, progress=progress), out, format, force, pieces)


def replay(
    experiment: Experiment,
    participant: int = 1,
    *,
    condition: str | None = None,
    seed: int | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> Replay:
    """One participant of a model that learns a tree, to inspect at any trial. By default, of the first model."""
    design = Design.read(experiment, seed=seed)
    label, chosen = next(iter(adjusted(lineup(design, [model] if model else None), parameters or {}).items()))
    return Replay(design, label, chosen, participant, condition)


def _design(experiment: Experiment, participants: int | None, seed: int | None, curves: bool) -> Design:
    design = Design.read(experiment, participants, seed)
    return design.with_curves() if curves else design
