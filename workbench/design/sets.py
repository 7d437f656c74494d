"""Reading a stimulus set, with the files that it names."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import RootModel

from workbench.design import schema
from workbench.design.document import Document, parse_yaml
from workbench.design.files import MNIST, Source
from workbench.design.images import read_images
from workbench.design.items import NOT_SHOWN, check_names
from workbench.design.stimuli import Stimuli
from workbench.design.table import NO_NUMBER, numbers, parse_table, with_point
from workbench.errors import InputError
from workbench.validation import Mistake, under, validated


@dataclass(frozen=True)
class Set:
    spec: schema.StimulusSet  # with the contents of every file in place of its name
    stimuli: Stimuli


def read_set(given: str | schema.StimulusSet, source: Source, *at: str) -> Set:
    document, folder = source.document, source.folder
    if isinstance(given, str):
        with under(*at):
            path, text = source.read(given, folder, stimuli=True)
        document, folder, at = parse_yaml(text, str(path)), path.parent, ()
        with document.located():
            given = validated(schema.StimulusSet, document.data)
    with document.located(*at):
        if given.images:
            return _with_images(given, given.images, source, folder)
        check_names(given)
    return with_items(given, given.items, source, document, folder, *at)


def _with_images(spec: schema.StimulusSet, name: str, source: Source, folder: Path) -> Set:
    with under("images"):
        path = source.images(name, folder)
        images = read_images(path)
        stimuli, digest = Stimuli.of_images(images), images.sha256()
    if spec.sha256 not in (None, digest):
        raise Mistake(f"the images in {path} are not those that were run before", "sha256")
    return Set(
        spec.model_copy(update={"images": name if name == MNIST else str(path), "sha256": digest}), stimuli
    )


def with_items(
    spec: schema.StimulusSet,
    items: str | list[schema.Item],
    source: Source,
    document: Document,
    folder: Path,
    *at: str,
) -> Set:
    owner, generators, at = document, (*at, "generate"), (*at, "items")
    if spec.images:
        raise document.error("images are their own items; choose among them with ids or a filter", *at)
    if isinstance(items, str):
        with document.located(*at):
            path, text = source.read(items, folder)
        document, at = _item_table(text, str(path), spec), ()
        with document.located():
            items = validated(RootModel[list[schema.Item]], document.data).root
    with document.located(*at):
        stimuli = Stimuli.of(spec, items)
    if spec.generate:
        with owner.located(*generators):
            stimuli = Stimuli.generated(spec, items)
    with document.located(*at):
        stimuli.check_pairs()

    def locate(message: str, item: str, key: str) -> InputError:
        if (row := stimuli.ids.index(item)) < len(items):
            return document.error(message, *at, row, key)
        places = [*[place] * generator.n for place, generator in enumerate(spec.generate)]
        return owner.error(message, *generators, places[row - len(items)], key)

    return Set(spec.model_copy(update={"items": items}), replace(stimuli, locate=locate))


def _item_table(text: str, name: str, spec: schema.StimulusSet) -> Document:
    """The rows, with their cells as a YAML file would have them."""
    table = parse_table(text, name, "id", [*schema.Item.model_fields, *spec.features, *spec.tags])
    for column, kind in {**spec.features, "category": spec.categories, "frequency": "numeric"}.items():
        if kind == "numeric":
            _with_decimal_points(table, column)
        elif isinstance(kind, list):
            _as_declared(table, column, kind)
    for place, row in enumerate(table.data):
        for key in "category", "code", "answers", "pair":
            if row.get(key, "").startswith(("{", "[")):
                row[key] = parse_yaml("\n" * (table.data.lines[place] - 1) + row[key], name).data
    return table


def _with_decimal_points(table: Document, column: str) -> None:
    for row, number in zip(table.data, numbers(table, column, (NOT_SHOWN, *NO_NUMBER)), strict=True):
        if column in row:
            row[column] = NOT_SHOWN if math.isnan(number) else with_point(row[column])


def _as_declared(table: Document, column: str, values: list[str]) -> None:
    """In any letter case, unless that is all that tells two values apart."""
    spellings = {value.casefold(): value for value in values}
    for row in table.data if len(spellings) == len(values) else ():
        if column in row:
            row[column] = spellings.get(row[column].casefold(), row[column])
