"""A stimulus set as arrays."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.images import scaled
from workbench.cobweb.statistics import LARGEST, MISSING
from workbench.design.filters import keeps
from workbench.design.images import ImageSet
from workbench.design.schema import MOST_VALUES, Choice, Distractor, Item, StimulusSet
from workbench.errors import listing, unknown
from workbench.validation import Mistake, under

NOT_SHOWN = "_"
# The responses and the items have columns and keys of these names already.
RESERVED = {
    *("model", "condition", "participant", "phase", "block", "segment", "trial", "item", "category"),
    *("response", "correct", "met_criterion", "familiarity", "id", "code", "frequency"),
}


@dataclass(frozen=True)
class Stimuli:
    attributes: Mapping[str, list[str]]  # the values of each nominal feature, and last those of "category"
    distractors: frozenset[str]
    ids: list[str]
    codes: NDArray[np.int32]  # (items, attributes); the category is MISSING unless it is certain
    chances: NDArray[np.float64]  # (items, categories); all 0 for an item without a category
    frequency: NDArray[np.int64]  # (items,)
    tags: Mapping[str, list[str | None]]  # each item's value
    numbers: NDArray[
        Any
    ]  # (items, numeric features), NaN where not shown; or (items, rows, columns, channels)
    numeric: Mapping[str, list[str | None]] = field(
        default_factory=dict
    )  # each item's number, as it was typed

    @classmethod
    def of(cls, spec: StimulusSet, items: list[Item]) -> Self:
        """The paths of mistakes start at an item's place in the list."""
        attributes = {
            name: [str(value + 1) for value in range(f.random)] if isinstance(f, Distractor) else f
            for name, f in spec.features.items()
            if f != "numeric"
        } | {"category": spec.categories}
        spelled = [name for name, feature in spec.features.items() if not isinstance(feature, Distractor)]
        numbers = {name: {value: i for i, value in enumerate(values)} for name, values in attributes.items()}
        columns = {name: column for column, name in enumerate(attributes)}
        codes = np.full((len(items), len(attributes)), MISSING, np.int32)
        chances = np.zeros((len(items), len(spec.categories)))
        numeric: dict[str, list[str | None]] = {
            name: [None] * len(items) for name in spelled if name not in attributes
        }
        ids: set[str] = set()
        for row, item in enumerate(items):
            with under(row):
                if item.id in ids:
                    raise Mistake(f"duplicate item id '{item.id}'", "id")
                ids.add(item.id)
                for name, value in _features(item, spelled, spec.tags).items():
                    if name in numeric:
                        numeric[name][row] = _number(item, name, value)
                        continue
                    if value not in numbers[name] and value != NOT_SHOWN:
                        message = f"'{value}' is not a declared value of {name} ({listing(numbers[name])})"
                        raise Mistake(f"item '{item.id}': {message}", "code" if item.code else name)
                    codes[row, columns[name]] = numbers[name].get(value, MISSING)
                for category, chance in _categories(item, spec.categories).items():
                    chances[row, numbers["category"][category]] = chance
        rows, certain = np.nonzero(chances == 1)
        codes[rows, -1] = certain
        return cls(
            attributes,
            frozenset(spec.features) - set(spelled),
            [item.id for item in items],
            codes,
            chances,
            np.array([item.frequency for item in items], np.int64),
            {tag: [(item.model_extra or {}).get(tag) for item in items] for tag in spec.tags},
            np.array([[text or "nan" for text in texts] for texts in numeric.values()], float)
            .reshape(len(numeric), len(items))
            .T,
            numeric,
        )

    @classmethod
    def of_images(cls, images: ImageSet) -> Self:
        categories = sorted(
            set(images.labels), key=lambda label: (len(label) if label.isdecimal() else math.inf, label)
        )
        if len(categories) > MOST_VALUES or "" in categories:
            raise Mistake(
                f"every image needs a label, and there can be at most {MOST_VALUES:,} different ones"
            )
        for tag in filter(_is_taken, images.tags):
            raise Mistake(
                f"the array '{tag}' would be a tag, but that is the name of a built-in column or key"
            )
        numbers = {category: number for number, category in enumerate(categories)}
        codes = np.array([[numbers[label]] for label in images.labels], np.int32)
        chances, frequency = np.eye(len(categories))[codes[:, 0]], np.ones(len(codes), np.int64)
        return cls(
            {"category": categories},
            frozenset(),
            images.ids,
            codes,
            chances,
            frequency,
            images.tags,
            images.pixels,
        )

    @property
    def image(self) -> tuple[int, ...]:
        """Each image's rows, columns and channels; empty if the stimuli are not images."""
        return self.numbers.shape[1:] if self.numbers.ndim > 2 else ()

    @property
    def width(self) -> int:
        """How many values make up a stimulus."""
        return len(self.attributes) + math.prod(self.numbers.shape[1:])

    def numbers_of(self, items: NDArray[Any], hide: Sequence[str] = ()) -> NDArray[np.float64]:
        """A row of numeric features for each item, or of pixels from 0 to 1."""
        if self.image:
            return scaled(self.numbers[items]).reshape(len(items), math.prod(self.image))
        return np.ascontiguousarray(
            np.where([name in hide for name in self.numeric], np.nan, self.numbers[items])
        )

    @property
    def categories(self) -> list[str]:
        return self.attributes["category"]

    def position(self, attribute: str) -> int:
        return list(self.attributes).index(attribute)

    def levels(self) -> dict[str, list[str]]:
        """Of each column that an item settles by itself."""
        features = {
            n: values for n, values in self.attributes.items() if n not in {*self.distractors, "category"}
        }
        typed = {
            name: list(dict.fromkeys(filter(None, texts)))
            for name, texts in {**self.numeric, **self.tags}.items()
        }
        return {"item": self.ids} | features | typed

    def values(self, column: str) -> list[str | None]:
        """Each item's value in a column, if it has one."""
        if column == "item":
            return list(self.ids)
        if column in self.attributes:
            options = [*self.attributes[column], None]
            return [options[code] for code in self.codes[:, self.position(column)].tolist()]
        return {**self.numeric, **self.tags}.get(column, [None] * len(self.ids))

    def numbered(self, column: str, levels: list[str]) -> NDArray[np.intp]:
        numbers: dict[str | None, int] = {level: number for number, level in enumerate(levels)}
        return np.array([numbers.get(value, -1) for value in self.values(column)], np.intp)

    def select(self, selection: list[str] | Mapping[str, Choice]) -> NDArray[np.intp]:
        """The rows of a list of ids, in its order, or those that pass a filter."""
        if isinstance(selection, list):
            keeps("item", self.ids, selection)
            rows = {name: row for row, name in enumerate(self.ids)}
            chosen = np.array([rows[name] for name in selection], np.intp)
        else:
            levels, passes = self.levels() | {"category": self.categories}, np.ones(len(self.ids), bool)
            for key, choice in selection.items():
                with under(key):
                    column = "item" if key == "id" else key
                    if column not in levels:
                        raise Mistake(unknown("tag or feature", column, levels))
                    kept = keeps(column, levels[column], choice)
                    possible = self.chances @ kept[:-1] > 0 if column == "category" else None
                    passes &= kept[self.numbered(column, levels[column])] if possible is None else possible
            chosen = np.flatnonzero(passes)
        if not len(chosen):
            raise Mistake("the filter selects nothing: no item passes it")
        return chosen

    def subset(self, rows: NDArray[np.intp]) -> Stimuli:
        rows = np.unique(rows)
        tags, numeric = (
            {name: [texts[row] for row in rows] for name, texts in columns.items()}
            for columns in (self.tags, self.numeric)
        )
        arrays = {name: getattr(self, name)[rows] for name in ("codes", "chances", "frequency", "numbers")}
        return replace(self, ids=[self.ids[row] for row in rows], tags=tags, numeric=numeric, **arrays)


def _is_taken(name: str) -> bool:
    return name in RESERVED or name.startswith("p_")


def check_names(spec: StimulusSet) -> None:
    """Features, tags and categories become columns, so they can't take the names of others."""
    names = [(name, "features", name) for name in spec.features]
    for name, *path in names + [(tag, "tags", place) for place, tag in enumerate(spec.tags)]:
        if _is_taken(name):
            raise Mistake(f"'{name}' is the name of a built-in column or key; choose another", *path)
        if path[0] == "tags" and name in spec.features:
            raise Mistake(f"'{name}' is both a tag and a feature", *path)
    for name, values in spec.features.items():
        if isinstance(values, list) and NOT_SHOWN in values:
            raise Mistake(f"'{NOT_SHOWN}' means 'not shown', and can't be a value", "features", name)


def _features(item: Item, spelled: list[str], tags: list[str]) -> dict[str, str]:
    extra = item.model_extra or {}
    for key in extra:
        if key not in tags and key not in spelled:
            message = unknown("key", key, [*Item.model_fields, *tags, *spelled])
            raise Mistake(f"{message} (a new tag must be declared under 'tags')", key)
        if item.code is not None and key in spelled:
            raise Mistake(f"item '{item.id}' gives {key} both in its code and by name", key)
    if item.code is None and spelled and extra.keys() <= set(tags):
        raise Mistake(
            f"item '{item.id}' has no code and no features; write '{NOT_SHOWN}' for those not shown"
        )
    if item.code is None:
        return {key: value for key, value in extra.items() if key not in tags}
    if len(item.code) != len(spelled):
        short = isinstance(item.code, str) and item.code.isdecimal() and len(item.code) < len(spelled)
        hint = "; a spreadsheet may have dropped its leading zeros" if short else ""
        raise Mistake(
            f"item '{item.id}': the code '{''.join(item.code)}' has length {len(item.code)}, but there are "
            f"{len(spelled)} features ({listing(spelled)}){hint}",
            "code",
        )
    return dict(zip(spelled, item.code, strict=True))


def _number(item: Item, name: str, text: str) -> str | None:
    with suppress(ValueError):
        if text == NOT_SHOWN or abs(float(text)) <= LARGEST:
            return None if text == NOT_SHOWN else text
    message = f"{name} must be a finite number within ±{LARGEST:g}, with a decimal point, not '{text}'"
    raise Mistake(f"item '{item.id}': {message}", "code" if item.code else name)


def _categories(item: Item, declared: list[str]) -> dict[str, float]:
    chances = {item.category: 1.0} if isinstance(item.category, str) else item.category or {}
    for category in chances:
        if category not in declared:
            raise Mistake(f"item '{item.id}': {unknown('category', category, declared)}", "category")
    total = sum(chances.values())
    if chances and abs(total - 1) > 0.011:  # three times 0.33 will do
        raise Mistake(f"item '{item.id}': the category probabilities add up to {total:g}, not 1", "category")
    return {category: chance / total for category, chance in chances.items()}
