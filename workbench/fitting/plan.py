"""What `fit`, `compare` and `recover` settle before they start: experiments, models, and where the work runs."""

import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypedDict, Unpack

import pandas as pd

from workbench.design.cautions import cautions
from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.errors import InputError, unknown
from workbench.fitting.search import check_budget
from workbench.fitting.space import Bounds, Free, Request, Versions
from workbench.fitting.units import Units
from workbench.models.lineup import Lineup, lacking, lineup, origins, settings
from workbench.results.findings import Findings, Tables
from workbench.results.folder import resumable
from workbench.simulate.keys import versions
from workbench.simulate.pieces import Progress, Workers, connected

type Experiment = Reference | Source | Design
type Experiments = Experiment | Sequence[Experiment]
type Names = str | Iterable[str] | None


class Options(TypedDict, total=False):
    """The keywords that the three functions share."""

    models: Names  # labels in the file, or models' names
    free: Names  # the parameters to fit, in place of a model's usual ones
    bounds: Mapping[str, Bounds] | None
    parameters: Mapping[str, Any] | None  # values to fix
    evaluations: int | None  # of the loss, in one search
    participants: int | None
    seed: int | None
    jobs: int | None
    cluster: Any  # a Dask scheduler's address, "local", or a client
    pieces: str | os.PathLike[str] | None  # a folder that keeps finished pieces
    out: str | os.PathLike[str] | None
    force: bool
    progress: Progress | None


def names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given or ()))


@dataclass(frozen=True)
class Plan:
    designs: dict[str, Design]
    models: dict[str, Lineup]  # of each experiment, with the fixed values
    request: Request
    options: Options

    @classmethod
    def of(
        cls,
        experiments: Experiments,
        usual_models: Callable[[Design], list[str]] | None = None,
        **options: Unpack[Options],
    ) -> Plan:
        for key in options.keys() - Options.__optional_keys__:
            raise TypeError(unknown("keyword", key, sorted(Options.__optional_keys__)))
        check_budget(options.get("evaluations"))
        request = Request(
            names(options.get("free")),
            dict(options.get("bounds") or {}),
            dict(options.get("parameters") or {}),
        )
        designs, models = _read(experiments, options.get("participants"), options.get("seed")), {}
        for name, design in designs.items():
            labels = names(options.get("models")) or (usual_models and usual_models(design))
            chosen = lineup(design, labels or design.source.record.get("models"))
            missing, why = lacking(chosen)
            if missing:
                raise InputError(why)
            models[name] = {label: request.settled(label, model) for label, model in chosen.items()}
            for caution in cautions(design, any(model.trees for model in chosen.values())):
                logging.getLogger(__name__).warning(caution)
        plan = cls(designs, models, request, options)
        request.check(plan.versions)
        return plan

    @property
    def versions(self) -> Versions:
        labels = dict.fromkeys(label for own in self.models.values() for label in own)
        return {label: [own[label] for own in self.models.values() if label in own] for label in labels}

    @property
    def evaluations(self) -> int | None:
        return self.options.get("evaluations")

    def only(self, what: str) -> tuple[Design, Lineup]:
        if len(self.designs) > 1:
            raise InputError(f"{what} takes one experiment at a time")
        (design,), (models,) = self.designs.values(), self.models.values()
        return design, models

    def spaces(self, response: Sequence[str]) -> dict[str, list[Free]]:
        """Each model's free parameters, over all the experiments."""
        units = Units(self.designs.values())
        return {
            label: self.request.space(label, own, response, units) for label, own in self.versions.items()
        }

    def carry_out(
        self, command: str, details: Mapping[str, Any], work: Callable[[Workers], Tables]
    ) -> Findings:
        given = self.options
        out, force = given.get("out"), given.get("force", False)
        with (
            resumable(out, force, given.get("pieces")) as folder,
            connected(given.get("cluster"), given.get("jobs")) as client,
        ):
            tables = work(Workers(given.get("jobs"), client, folder, given.get("progress")))
            findings = Findings(self._record(command, details, tables), tables)
            if out is not None:
                findings.save(out, force=force)
        return findings

    def _record(self, command: str, details: Mapping[str, Any], tables: Tables) -> dict[str, Any]:
        extras = (model.extra for own in self.versions.values() for model in own if model.extra)
        experiments = {}
        for name, design in self.designs.items():
            spec = design.spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            experiments[name] = design.spec.model_dump(include={"format", "participants", "seed"}) | spec
            experiments[name]["models"] = {label: settings(m) for label, m in self.models[name].items()}
        return {
            "command": command,
            "versions": versions(*extras),
            "plugins": {**origins(own) for own in self.models.values()},
            **json.loads(
                json.dumps(asdict(self.request) | dict(details), default=lambda array: array.tolist())
            ),
            "evaluations": self.evaluations,
            "experiments": experiments,
            "fitted": {name: _fitted(tables["parameters"], name) for name in experiments},
        }


def _fitted(parameters: pd.DataFrame, experiment: str) -> dict[str, list[str]]:
    """Each model's free parameters. Only in a comparison are they chosen for each experiment."""
    own = parameters[parameters.experiment == experiment] if "experiment" in parameters else parameters
    return {
        str(label): list(dict.fromkeys(rows.parameter)) for label, rows in own.groupby("model", sort=False)
    }


def _read(experiments: Experiments, participants: int | None, seed: int | None) -> dict[str, Design]:
    several = isinstance(experiments, Sequence) and not isinstance(experiments, str)
    designs: dict[str, Design] = {}
    for experiment in experiments if several else [experiments]:  # type: ignore[union-attr]
        design = Design.read(experiment, participants, seed)  # type: ignore[arg-type]
        name = design.source.name
        designs[f"{name} ({len(designs) + 1})" if name in designs else name] = design
    if not designs:
        raise InputError("name at least one experiment")
    return designs
