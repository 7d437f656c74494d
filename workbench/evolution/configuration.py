"""The YAML file of an evolution."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from workbench.competitive.generator import Prenatal
from workbench.competitive.network import MOST_UNITS, Learning
from workbench.design.document import Document, parse_yaml
from workbench.design.files import EVOLUTIONS, Reference, Source, bundled, read_text
from workbench.errors import InputError, unknown
from workbench.results.findings import Findings
from workbench.results.folder import FINDINGS
from workbench.validation import Mistake, Strict, validated

FORMAT = 1
DIGITS = "digits"
COMMAND = "evolve"

Chance = Annotated[float, Field(ge=0, le=1)]


class Split(Strict):
    training: float = Field(0.6, gt=0, lt=1, description="the share of each category that sets the weights")
    validation: float = Field(
        0.2, gt=0, lt=1, description="the share that selects; the rest are for the test"
    )

    @model_validator(mode="after")
    def _leaves_a_test(self) -> Self:
        if self.training + self.validation > 1 - 1e-9:
            raise Mistake("training and validation must add up to less than 1, to leave some test images")
        return self


class Search(Strict):
    population: int = Field(30, ge=2, le=1_000, description="genomes in a generation")
    generations: int = Field(40, ge=1, le=10_000, description="counting the first, which is random")
    lives: int = Field(3, ge=1, le=100, description="that a genome's fitness is the mean of")
    elite: int = Field(2, ge=0, le=1_000, description="the best, who survive unchanged")
    tournament: int = Field(3, ge=1, le=1_000, description="a parent is the best of so many")
    crossover: Chance = Field(0.5, description="the chance that a child has a second parent")
    mutation: Chance = Field(0.15, description="the chance that a gene changes")
    spread: float = Field(0.1, gt=0, le=1, description="a change's standard deviation, over the gene's range")
    resize: Chance = Field(0.1, description="the chance of gaining a Gaussian, and that of losing one")
    finalists: int = Field(5, ge=1, le=1_000, description="the last generation's best, who are scored again")
    final_lives: int = Field(10, ge=1, le=100, description="for that, to choose the champion")

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.elite >= self.population:
            raise Mistake(f"the population must be larger than the elite of {self.elite}", "population")
        return self


class Configuration(Strict):
    format: int = Field(FORMAT, ge=1, description="the version of this format")
    title: str = Field("Prenatal biasing", description="for the tables and figures")
    images: str = Field(
        description="`digits`, `mnist`, a folder of folders of pictures, an .npz, or IDX files"
    )
    sha256: str | None = Field(None, description="a saved evolution's check that the images are the same")
    threshold: float | None = Field(
        None, gt=0, le=1, description="the brightness from which a pixel is 1, not 0"
    )
    invert: bool = Field(False, description="swap light and dark, since the patterns are light on dark")
    side: int | None = Field(None, ge=2, le=512, description="shrink images until neither side is longer")
    split: Split = Field(Split(), description="see below")
    seed: int = Field(1, ge=0, le=10**15, description="of the first replication; the others count on from it")
    replications: int = Field(5, ge=1, le=1_000, description="each with its own split, evolutions and test")
    units: int | None = Field(None, ge=1, le=MOST_UNITS, description="by default one for each category")
    passes: int = Field(3, ge=1, le=100, description="through the training images, shuffled each time")
    learners: dict[str, Annotated[Learning, BeforeValidator(lambda given: given or {})]] = Field(
        {"plain": Learning()},
        min_length=1,
        max_length=20,
        description="by name, each with the `rate`, `final_rate` and `centred` of the model `competitive`",
    )
    prenatal: Prenatal = Field(Prenatal(), description="see below")
    evolution: Search = Field(Search(), description="see below")
    test_lives: int = Field(20, ge=1, le=100, description="that every condition is tested on")

    @model_validator(mode="before")
    @classmethod
    def _readable(cls, data: Any) -> Any:
        version = str(data.get("format")) if isinstance(data, Mapping) else ""
        if version.isdecimal() and int(version[:9]) > FORMAT:
            raise Mistake(f"format {version} is newer than this workbench reads; upgrade it", "format")
        return data

    @model_validator(mode="after")
    def _names_files(self) -> Self:
        for name in self.learners:
            if not (name.replace("_", "").isalnum() and name == name.lower() and len(name) <= 40):
                raise Mistake(
                    f"'{name}' will name a file, so use only small letters, digits and _", "learners", name
                )
        return self

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.replications)

    def changed(self, settings: Mapping[str, Any]) -> Configuration:
        """A key may have dots, as in `evolution.generations`."""
        data = self.model_dump()
        for key, value in settings.items():
            *path, last = key.split(".")
            node = data
            for step in path:
                if not isinstance(node.get(step), dict):
                    raise InputError(unknown("key", step, [k for k in node if isinstance(node[k], dict)]))
                node = node[step]
            node[last] = value
        return validated(Configuration, data)


def source_of(reference: Reference) -> Source:
    """From a bundled name, a YAML file or its data, or the folder of a saved evolution."""
    if isinstance(reference, Mapping):
        return Source("evolution", Document("the configuration", reference), Path())
    name = os.fspath(reference)
    path = bundled(EVOLUTIONS).get(name, Path(name))
    if path.name == FINDINGS or (path / FINDINGS).is_file():
        folder = path if path.is_dir() else path.parent
        return saved_source(Findings.load(folder), str(folder / FINDINGS))
    for file in path, Path(f"{path}.yaml"):
        if file.is_file():
            return Source(file.stem, parse_yaml(read_text(file), str(file)), file.parent, path=file)
    raise InputError(
        unknown("configuration", name, [*bundled(EVOLUTIONS), *map(str, path.parent.glob("*.yaml"))])
    )


def saved_source(findings: Findings, name: str = FINDINGS) -> Source:
    record = findings.record
    if record.get("command") != COMMAND or "configuration" not in record:
        raise InputError(f"{name}: these are not the results of `workbench evolve`")
    return Source(str(record.get("name")), Document(name, record["configuration"]), Path(), record)


def read(source: Source) -> Configuration:
    with source.document.located():
        return validated(Configuration, source.document.data)
