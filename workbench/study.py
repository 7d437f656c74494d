"""One pass from a design to its results."""

import logging
import os
import platform
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench import grid
from workbench.analysis.scores import Scores, score
from workbench.analysis.tables import Summary
from workbench.design.cautions import cautions
from workbench.design.design import Design
from workbench.design.files import RECORD_FORMAT
from workbench.errors import InputError
from workbench.models.lineup import adjusted, check, lacking, lineup, settings, targets
from workbench.results.folder import drafting
from workbench.results.responses import as_arrow
from workbench.results.results import Results
from workbench.simulate.executor import chunks, simulate
from workbench.simulate.responses import Responses

MOST_KEPT = 256 * 2**20  # bytes of responses in memory; past it, they are simulated again if they are needed
LIBRARIES = ("cobweb-workbench", "numba", "numpy", "pandas", "pyarrow", "scipy")

type Progress = Callable[[int, int], None]  # participants done, and in all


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
        self.design, self.models = design, adjusted(lineup(design, labels), parameters or {})
        self.left_out, why = lacking(self.models)
        if self.left_out and (labels or len(self.left_out) == len(self.models)):
            raise InputError(why)
        for caution in cautions(design):
            logging.getLogger(__name__).warning(caution)
        if self.left_out:
            logging.getLogger(__name__).warning("Left out: %s", why)
        self.models = {label: model for label, model in self.models.items() if label not in self.left_out}
        if vary is None:  # a saved sweep is repeated, but for the parameters that are now set
            pinned = {aim for key in parameters or () for aim in targets(self.models, key)}
            vary = {
                k: v
                for k, v in saved.get("vary", {}).items()
                if not pinned.issuperset(targets(self.models, k))
            }
        self.axes = grid.axes(self.models, vary)
        self.points = grid.points(self.axes)
        for point in self.points:
            check(design, adjusted(self.models, point))
        self.keep_responses = bool(saved.get("responses") if keep_responses is None else keep_responses)
        self.keep_responses |= not self.axes
        varied = {aim for key in self.axes for aim in targets(self.models, key)}
        for key in parameters or ():
            if varied.issuperset(targets(self.models, key)) or (
                "." in key and targets(self.models, key)[0] in varied
            ):
                raise InputError(f"{key} is both set and varied")
        for key in self.axes.keys() & design.columns.levels.keys():
            raise InputError(f"the experiment has a column '{key}' already; vary LABEL.{key} instead")

    def record(self) -> dict[str, Any]:
        declared = lineup(self.design) | self.models
        spec = self.design.spec.model_copy(update={"models": {k: settings(m) for k, m in declared.items()}})
        experiment = spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        libraries = [*LIBRARIES, *(model.extra for model in self.models.values() if model.extra)]
        return {
            "format": RECORD_FORMAT,
            "name": self.design.source.name,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in libraries},
            "intervals": "95%, over simulated participants: simulation error, not human noise",
            "seed": spec.seed,
            "models": list(self.models),
            **({"left_out": self.left_out} if self.left_out else {}),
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
        design, labels, record, wanted = self.design, list(self.models), self.record(), self.design.cells
        each = len(labels) * len(design.groups) * design.spec.participants
        summary, scores, done = Summary(design), Scores(design), 0
        kept: list[Responses] = []
        room = MOST_KEPT if not self.axes else -1
        with (
            drafting(Path(out), format, force) if out is not None else nullcontext() as draft,
            closing(self._simulate(lambda responses: (responses, score(responses, wanted)), jobs)) as stream,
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
                    summary.add(scores, labels, point)
                if progress:
                    progress(done, each * len(self.points))
            tables = summary.tables(list(self.axes))
            if draft:
                draft.finish(record, tables)

        def responses_again() -> Iterator[pa.Table]:
            done = 0
            for responses in kept or self._simulate(lambda responses: responses, jobs):
                yield as_arrow(responses, labels, self.points[done // each])
                done += len(responses.participants)

        return Results(
            record, tables["means"], tables["fits"], tables["effects"], responses_again, self.keep_responses
        )

    def _simulate[T](self, reduce: Callable[[Responses], T], jobs: int | None) -> Generator[T]:
        work = (*chunks(self.design, adjusted(self.models, point)) for point in self.points)
        return simulate(self.design, work, reduce, jobs)
