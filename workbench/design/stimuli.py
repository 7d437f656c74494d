"""A stimulus set as arrays."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.images import scaled
from workbench.cobweb.statistics import MISSING
from workbench.design.filters import as_number, keeps
from workbench.design.generation import Generation, generated_ids
from workbench.design.images import ImageSet
from workbench.design.items import (
    NEW_TAG,
    NOT_SHOWN,
    chances_of,
    check_answers,
    features_of,
    is_taken,
    number_of,
)
from workbench.design.schema import MOST_TRIALS, MOST_VALUES, Choice, Distractor, Item, Member, StimulusSet
from workbench.errors import InputError, listing, unknown
from workbench.validation import Mistake, under

DRAWN = "'{}' is drawn for each participant, so it can't select or group items; use a tag"
ALONE = -1  # in place of the rows of a pair
SECOND = "second_"  # before a feature's name: that of the second item of a pair


@dataclass(frozen=True)
class Stimuli:
    attributes: Mapping[str, list[str]]  # the values of each nominal feature, and last those of "category"
    distractors: frozenset[str]
    ids: list[str]
    codes: NDArray[np.int32]  # (items, attributes); the category is MISSING unless it is certain
    chances: NDArray[np.float64]  # (items, categories); all 0 for an item without a category
    frequency: NDArray[np.float64]  # (items,)
    tags: Mapping[str, list[str | None]]  # each item's value
    numbers: NDArray[
        Any
    ]  # (items, numeric features), NaN where not shown; or (items, rows, columns, channels)
    numeric: Mapping[str, list[str | None]] = field(default_factory=dict)  # each item's number, as typed
    answers: Mapping[str, Mapping[str, list[str]]] = field(default_factory=dict)  # by id, if it has its own
    pairs: Mapping[str, list[str]] = field(default_factory=dict)  # by id: the ids of its two options
    generation: Generation | None = None  # with it, `codes` and `numbers` are only one example
    # Makes a message into an error at the line where an item has a key: (message, id, key).
    locate: Callable[[str, str, str], InputError] | None = None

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
                for name, value in features_of(item, spelled, spec).items():
                    if name in numeric:
                        numeric[name][row] = number_of(item, name, value)
                        continue
                    if value not in numbers[name] and value != NOT_SHOWN:
                        message = f"'{value}' is not a declared value of {name} ({listing(numbers[name])})"
                        raise Mistake(f"item '{item.id}': {message}", "code" if item.code else name)
                    codes[row, columns[name]] = numbers[name].get(value, MISSING)
                check_answers(item, spec.categories)
                for category, chance in chances_of(item, spec.categories).items():
                    chances[row, numbers["category"][category]] = chance
        rows, certain = np.nonzero(chances == 1)
        codes[rows, -1] = certain
        return cls(
            attributes,
            frozenset(spec.features) - set(spelled),
            [item.id for item in items],
            codes,
            chances,
            np.array([item.frequency for item in items], float),
            {tag: [(item.model_extra or {}).get(tag) for item in items] for tag in spec.tags},
            np.array([[text or "nan" for text in texts] for texts in numeric.values()], float)
            .reshape(len(numeric), len(items))
            .T,
            numeric,
            {item.id: item.answers for item in items if item.answers},
            {item.id: item.pair for item in items if item.pair},
        )

    @classmethod
    def generated(cls, spec: StimulusSet, items: list[Item]) -> Self:
        """The listed items, which must be sound, and then the generated. Mistakes start at a generator's place."""
        # One item stands for all of a generator's, with the features that it fixes.
        blank = {name: NOT_SHOWN for name, f in spec.features.items() if not isinstance(f, Distractor)}
        models = [
            Item.model_validate(
                blank | generator.model_dump(include={*Member.model_fields}) | (generator.model_extra or {})
            )
            for generator in spec.generate
        ]
        for place, generator in enumerate(spec.generate):
            for key in generator.model_extra or {}:
                if key not in (*spec.tags, *blank):
                    known = [*type(generator).model_fields, *spec.tags, *blank]
                    raise Mistake(f"{unknown('key', key, known)} ({NEW_TAG})", place, key)
                if spec.features.get(key) == "numeric":
                    raise Mistake(f"{key} is numeric; give it under mean or between", place, key)
        cls.of(spec, models)
        ids = generated_ids(spec.generate, [item.id for item in items])
        distinct = [model.model_copy(update={"id": f"\0{model.id}"}) for model in models]
        both = cls.of(spec, [*items, *distinct])
        rows = np.arange(len(both.ids)).repeat([1] * len(items) + [g.n for g in spec.generate])
        every = both._taken(rows, ids)
        sizes = [len(values) * (name in blank) for name, values in every.attributes.items()]
        generation = Generation.of(spec.generate, ids, every.codes, every.numbers, sizes)
        codes, numbers = generation.draw(0, "", range(1))
        return replace(every, codes=codes[0], numbers=numbers[0], generation=generation)

    @classmethod
    def of_images(cls, images: ImageSet) -> Self:
        categories = sorted(
            set(images.labels), key=lambda label: (len(label) if label.isdecimal() else math.inf, label)
        )
        if len(categories) > MOST_VALUES or "" in categories:
            raise Mistake(
                f"every image needs a label, and there can be at most {MOST_VALUES:,} different ones"
            )
        for tag in filter(is_taken, images.tags):
            raise Mistake(
                f"the array '{tag}' would be a tag, but that is the name of a built-in column or key"
            )
        numbers = {category: number for number, category in enumerate(categories)}
        codes = np.array([[numbers[label]] for label in images.labels], np.int32)
        chances, frequency = np.eye(len(categories))[codes[:, 0]], np.ones(len(codes))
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

    @cached_property
    def varying(self) -> list[str]:
        """The features whose values are drawn for each participant."""
        if not self.generation:
            return []
        return [*np.compress(self.generation.varying, list(self.attributes)).tolist(), *self.numeric]

    @cached_property
    def options(self) -> NDArray[np.intp]:
        """(items, 2): the rows that a pair is made of, or ALONE."""
        rows = {name: row for row, name in enumerate(self.ids)} if self.pairs else {}
        options = np.full((len(self.ids), 2), ALONE)
        for name, pair in self.pairs.items():
            options[rows[name]] = [rows[option] for option in pair]
        return options

    def check_pairs(self) -> None:
        single = {*self.ids} - {*self.pairs}
        for name, pair in self.pairs.items():
            for option in [option for option in pair if option not in single]:
                cause = (
                    f"'{option}' is a pair itself"
                    if option in self.pairs
                    else unknown("item", option, self.ids)
                )
                raise Mistake(f"pair '{name}': {cause}", self.ids.index(name), "pair")

    def relabelled(self, tag: str) -> Stimuli:
        """With a tag's values as the categories of the items that have it."""
        codes, chances = self.codes.copy(), self.chances.copy()
        numbers = {category: number for number, category in enumerate(self.categories)}
        for row, text in self.tagged(tag):
            if text not in numbers:
                cause = f"a phase takes its label from the tag {tag}: {unknown('category', text, numbers)}"
                raise self.wrong_tag(row, tag, cause)
            codes[row, -1], chances[row] = numbers[text], np.arange(len(numbers)) == numbers[text]
        return replace(self, codes=codes, chances=chances)

    def reweighted(self, tag: str) -> Stimuli:
        """With a tag's values as the frequencies of the items that have it."""
        frequency = self.frequency.copy()
        for row, text in self.tagged(tag):
            frequency[row] = as_number(text)
            if not 0 <= frequency[row] <= MOST_TRIALS:
                cause = f"it must be a number from 0 to {MOST_TRIALS:,}, not '{text}'"
                raise self.wrong_tag(row, tag, f"a phase takes its frequency from the tag {tag}: {cause}")
        return replace(self, frequency=frequency)

    def wrong_tag(self, row: int, tag: str, cause: str) -> InputError:
        message = f"item '{self.ids[row]}': {cause}"
        return self.locate(message, self.ids[row], tag) if self.locate else Mistake(message)

    def tagged(self, tag: str) -> list[tuple[int, str]]:
        if tag not in self.tags:
            raise Mistake(unknown("tag", tag, self.tags))
        if not any(self.tags[tag]):
            raise Mistake(f"no item has the tag '{tag}'")
        return [(row, text) for row, text in enumerate(self.tags[tag]) if text]

    def column(self, feature: str) -> NDArray[Any]:
        """Each item's number or code, as a view."""
        if feature in self.numeric:
            return self.numbers[:, list(self.numeric).index(feature)]
        return self.codes[:, self.position(feature)]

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
        return {"item": self.ids} | {n: v for n, v in (features | typed).items() if n not in self.varying}

    def values(self, column: str) -> list[str | None]:
        """Each item's value in a column, if it has one."""
        if column == "item":
            return list(self.ids)
        if self.generation and column in self.varying:
            fixed = replace(self, generation=None).values(column)
            return [
                None if drawn else value for drawn, value in zip(self.generation.drawn, fixed, strict=True)
            ]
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
                    if column in self.varying:
                        raise Mistake(DRAWN.format(column))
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
        """A pair brings its options along."""
        rows = np.union1d(rows, self.options[rows])
        rows = rows[rows != ALONE]
        return self._taken(rows, [self.ids[row] for row in rows])

    def _taken(self, rows: NDArray[np.intp], ids: list[str]) -> Self:
        """These rows, under these ids."""
        tags, numeric = (
            {name: [texts[row] for row in rows] for name, texts in columns.items()}
            for columns in (self.tags, self.numeric)
        )
        renamed = [(new, self.ids[row]) for new, row in zip(ids, rows, strict=True)]
        return replace(
            self,
            ids=ids,
            tags=tags,
            numeric=numeric,
            answers={new: self.answers[old] for new, old in renamed if old in self.answers},
            pairs={new: self.pairs[old] for new, old in renamed if old in self.pairs},
            generation=self.generation and replace(self.generation, kept=self.generation.kept[rows]),
            **{name: getattr(self, name)[rows] for name in ("codes", "chances", "frequency", "numbers")},
        )
