"""One pass from a design to its results."""

import functools
import itertools
import logging
import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench import grid
from workbench.analysis.scores import Scores, score
from workbench.analysis.tables import Rows, Summary
from workbench.design.cautions import cautions
from workbench.design.cells import Cells
from workbench.design.design import Design
from workbench.design.files import RECORD_FORMAT
from workbench.design.variables import is_variable
from workbench.errors import InputError, unknown
from workbench.models.lineup import Lineup, adjusted, check, lacking, lineup, origins, settings, targets
from workbench.results.folder import FORMATS, drafting, resumable
from workbench.results.responses import as_arrow
from workbench.results.results import Results
from workbench.simulate.executor import chunks, simulate
from workbench.simulate.keys import versions
from workbench.simulate.pieces import Progress, Workers, simulated
from workbench.simulate.responses import Responses

MOST_KEPT = 256 * 2**20  # bytes of responses in memory; past it, they are simulated again if they are needed


class Study:
    """A design with its models and the points to run them at. A plain run has one point, which is empty."""

    def __init__(
        self,
        design: Design,
        labels: str | Sequence[str] | None,
        parameters: Mapping[str, Any] | None,
        vary: grid.Vary | None,
        keep_responses: bool | None,
    ) -> None:
        saved = design.source.record
        labels = [labels] if isinstance(labels, str) else labels or saved.get("models")
        of_phases, parameters = grid.divided(design, parameters or {})
        design = design.varied(of_phases)
        self.design, self.models = design, adjusted(lineup(design, labels), parameters)
        self.left_out, why = lacking(self.models)
        if self.left_out and (labels or len(self.left_out) == len(self.models)):
            raise InputError(why)
        for caution in cautions(design, any(model.trees for model in self.models.values())):
            logging.getLogger(__name__).warning(caution)
        if self.left_out:
            logging.getLogger(__name__).warning("Left out: %s", why)
        self.models = {label: model for label, model in self.models.items() if label not in self.left_out}
        if vary is None:  # a saved sweep is repeated, but for the parameters that are now set
            pinned = {*self._aims(key) for key in (*parameters, *of_phases)}
            vary = {k: v for k, v in saved.get("vary", {}).items() if not pinned.issuperset(self._aims(k))}
        self.axes = grid.axes(design, self.models, vary)
        self._varied = functools.cache(design.varied)
        self.points = grid.points(self.axes)
        for point in self.points:
            check(*self._at(point))
        self.keep_responses = bool(saved.get("responses") if keep_responses is None else keep_responses)
        self.keep_responses |= not self.axes
        varied = {*self._aims(key) for key in self.axes}
        for key in *parameters, *of_phases:
            if varied.issuperset(self._aims(key)) or ("." in key and self._aims(key)[0] in varied):
                raise InputError(f"{key} is both set and varied")
        for key in self.axes.keys() & design.columns.levels.keys():
            raise InputError(f"the experiment has a column '{key}' already; vary LABEL.{key} instead")

    def _aims(self, key: str) -> list[tuple[str, str]]:
        return [("", key)] if is_variable(self.design.spec, key) else targets(self.models, key)

    def _at(self, point: Mapping[str, Any]) -> tuple[Design, Lineup]:
        of_phases, parameters = grid.divided(self.design, point)
        return self._varied(frozendict(of_phases)), adjusted(self.models, parameters)

    def record(self) -> dict[str, Any]:
        declared = lineup(self.design) | self.models
        spec = self.design.spec.model_copy(update={"models": {k: settings(m) for k, m in declared.items()}})
        experiment = spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return {
            "format": RECORD_FORMAT,
            "name": self.design.source.name,
            "versions": versions(*(model.extra for model in self.models.values() if model.extra)),
            "intervals": "95%, over simulated participants: simulation error, not human noise",
            "seed": spec.seed,
            "models": list(self.models),
            **({"left_out": self.left_out} if self.left_out else {}),
            **({"plugins": plugins} if (plugins := origins(self.models)) else {}),
            "vary": self.axes,
            "responses": self.keep_responses,
            "experiment": spec.model_dump(include={"format", "participants", "seed"}) | experiment,
        }

    def run(
        self,
        jobs: int | None,
        out: str | os.PathLike[str] | None,
        format: str,
        force: bool,
        progress: Progress | None,
    ) -> Results:
        labels, record = list(self.models), self.record()
        summary, scores, done, each = Summary(self.design), Scores(self.design), 0, self._participants
        kept: list[Responses] = []
        room = MOST_KEPT if not self.axes else -1
        with (
            drafting(Path(out), format, force) if out is not None else nullcontext() as draft,
            closing(
                self._simulate(lambda design, responses: (responses, score(responses, design.cells)), jobs)
            ) as stream,
        ):
            for responses, matrices in stream:
                point = self.points[done // each]
                scores.add(responses.model, responses.group, responses.participants, matrices)
                if draft and self.keep_responses:
                    draft.add_responses(as_arrow(responses, labels, point))
                kept.append(responses)
                if (room := room - responses.nbytes) < 0:
                    kept.clear()
                if (done := done + len(responses.participants)) % each == 0:
                    design, models = self._at(point)
                    summary.add(_summary(design).rows(scores, models, point))
                    scores = Scores(design)
                if progress:
                    progress(done, each * len(self.points))
            tables = summary.tables(list(self.axes))
            if draft:
                draft.finish(record, tables)
        return self._results(tables, kept, jobs)

    def run_in_pieces(
        self,
        workers: Workers,
        out: str | os.PathLike[str] | None,
        format: str,
        force: bool,
        pieces: str | os.PathLike[str] | None,
    ) -> Results:
        """Each point is a piece. Its responses stay where it ran, and are simulated again if they are wanted."""
        if format not in FORMATS:
            raise InputError(unknown("format", format, FORMATS))

        def in_participants(done: int, total: int) -> None:
            if workers.progress:
                workers.progress(done * self._participants, total * self._participants)

        work = [functools.partial(rows_at, *self._at(point), point) for point in self.points]
        summary = Summary(self.design)
        with resumable(out, force, pieces) as folder:
            for rows in replace(workers, folder=folder, progress=in_participants).finish(work):
                summary.add(rows)
            results = self._results(summary.tables(list(self.axes)), [], workers.jobs)
            if out is not None:
                results.save(out, format=format, force=force)
        return results

    @property
    def _participants(self) -> int:
        """At one point."""
        return len(self.models) * len(self.design.groups) * self.design.spec.participants

    def _results(
        self, tables: Mapping[str, pd.DataFrame], kept: list[Responses], jobs: int | None
    ) -> Results:
        def responses_again() -> Iterator[pa.Table]:
            done = 0
            for responses in kept or self._simulate(lambda _, responses: responses, jobs):
                yield as_arrow(responses, list(self.models), self.points[done // self._participants])
                done += len(responses.participants)

        return Results(
            self.record(),
            tables["means"],
            tables["fits"],
            tables["effects"],
            responses_again,
            self.keep_responses,
        )

    def _simulate[T](self, reduce: Callable[[Design, Responses], T], jobs: int | None) -> Generator[T]:
        for design, alike in itertools.groupby(map(self._at, self.points), key=lambda setting: setting[0]):
            work = (*chunks(*setting) for setting in alike)
            yield from simulate(design, work, functools.partial(reduce, design), jobs)


def rows_at(design: Design, models: Lineup, point: Mapping[str, Any]) -> Rows:
    """A piece: the rows that one point adds to the tables."""
    return _summary(design).rows(scored(design, models, design.cells), models, point)


def scored(design: Design, models: Lineup, wanted: list[Cells]) -> Scores:
    """For use inside a piece."""
    scores = Scores(design)
    for chunk in simulated(design, models, lambda r: (r.model, r.group, r.participants, score(r, wanted))):
        scores.add(*chunk)
    return scores


# What follows from the human data alone is worked out once for all points.
_summary = functools.lru_cache(maxsize=4)(Summary)
