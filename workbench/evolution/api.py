"""`workbench.evolve`."""

import itertools
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from workbench.competitive.generator import Generator
from workbench.design.files import Reference, Source
from workbench.errors import InputError, unknown
from workbench.evolution import configuration, data
from workbench.evolution.conditions import EVOLVED, SEARCHES, replicate
from workbench.evolution.configuration import COMMAND, Configuration
from workbench.evolution.search import Searches
from workbench.evolution.tables import tables
from workbench.evolution.world import World
from workbench.results.findings import Findings
from workbench.results.folder import check_free
from workbench.simulate.executor import threads
from workbench.simulate.keys import versions
from workbench.simulate.pieces import Progress
from workbench.validation import Mistake


class Plan(NamedTuple):
    """A configuration that has been checked, with its images."""

    name: str
    spec: Configuration
    dataset: data.Dataset

    @classmethod
    def read(cls, source: Source, settings: Mapping[str, Any] | None = None) -> Plan:
        spec, settings = configuration.read(source), settings or {}
        if "images" in settings:  # they are named from the working directory, not from the file's folder
            source, settings = replace(source, folder=Path()), {**settings, "sha256": None}
        spec = spec.changed(settings)
        try:
            return cls(source.name, *data.load(spec, source))
        except Mistake as mistake:
            if mistake.path[0] in settings:
                raise
            raise source.document.error(str(mistake), *mistake.path) from None


def evolve(
    config: Reference = "prenatal_digits",
    *,
    images: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    replications: int | None = None,
    learners: str | Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Findings:
    """Evolve a pattern generator for each learner and seed, and test it beside five controls.

    `config` is a bundled name, a YAML file or its data, or the folder of an earlier evolution. `settings`
    replaces its keys, as in {"evolution.generations": 10}. `progress` gets the generations done and in all.
    """
    given = {"images": images and os.fspath(images), "seed": seed, "replications": replications}
    changes = dict(settings or {}) | {key: value for key, value in given.items() if value is not None}
    plan = Plan.read(configuration.source_of(config), changes)
    chosen = [learners] if isinstance(learners, str) else learners or list(plan.spec.learners)
    for name in set(chosen) - plan.spec.learners.keys():
        raise InputError(unknown("learner", name, plan.spec.learners))
    spec = plan.spec.model_copy(update={"learners": {name: plan.spec.learners[name] for name in chosen}})
    if out is not None:
        check_free(Path(out), force)
    findings = _run(plan._replace(spec=spec), threads(jobs), progress)
    if out is not None:
        findings.save(out, force=force)
    return findings


def _run(plan: Plan, jobs: int, progress: Progress | None) -> Findings:
    spec, done = plan.spec, itertools.count(1)
    cases = list(itertools.product(spec.learners, spec.seeds))

    def advance() -> None:
        if progress:
            progress(next(done), len(cases) * SEARCHES * spec.evolution.generations)

    with ThreadPoolExecutor(jobs) as pool:
        replications = {
            case: replicate(Searches(World(spec, *case, plan.dataset), pool, advance), plan.dataset)
            for case in cases
        }
    files = {}
    for (learner, seed), replication in replications.items():
        champion, fitness, _ = replication.searches[EVOLVED]
        origin = {
            "title": spec.title,
            "learner": dict(spec.learners[learner]),
            "seed": seed,
            "fitness": fitness,
        }
        files[f"champion_{learner}_{seed}.json"] = Generator.of(champion, spec.prenatal).to_json(origin)
    record = {
        "command": COMMAND,
        "name": plan.name,
        "versions": versions(),
        "intervals": "95%, over seeds: they cover the division of these images and chance, not other images",
        "configuration": spec.model_dump(mode="json", exclude_none=True),
    }
    return Findings(record, tables(replications, plan.dataset.categories), files)
