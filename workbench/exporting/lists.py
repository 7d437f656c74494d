"""A participant's trials as a table, in the words of the stimulus set."""

import io
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from PIL import Image

from workbench.cobweb.images import scaled
from workbench.cobweb.statistics import MISSING
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.people import variable
from workbench.design.stimuli import SECOND
from workbench.design.trials import EMPTY, Counterbalancing, Sequences
from workbench.errors import InputError

SHOWN = "shown_"  # before a column's name: as counterbalancing has it appear
SEPARATOR = "|"  # of the choices in one cell

type Columns = list[tuple[str, Any]]


def trial_lists(design: Design) -> Iterator[tuple[int, Group, pd.DataFrame]]:
    """Person number 1 is the first simulated participant of the first condition, 2 the first of the next."""
    for participant in range(1, design.spec.participants + 1):
        for place, group in enumerate(design.groups):
            number = (participant - 1) * len(design.groups) + place + 1
            yield number, group, _List(design, group, participant).table(number)


class _List:
    def __init__(self, design: Design, group: Group, participant: int) -> None:
        seed, timeline = design.spec.seed, group.timeline
        self._design, self._group = design, group
        self._drawn = drawn = Sequences.draw(group, seed, range(participant, participant + 1))
        self._balance = (
            Counterbalancing.draw(group, seed, participant) if design.spec.counterbalance else None
        )
        self._slots = slots = np.flatnonzero(drawn.item[0] != EMPTY)
        self._stimuli, self._items = drawn.own(0), drawn.item[0, slots]
        self._specs = [timeline.plans[phase].spec for phase in timeline.columns["phase"][slots]]
        self._prompts = [timeline.prompts[p] for p in (timeline.first_prompts + drawn.prompt[0])[slots]]
        self._paired = np.array([prompt.kind == "pair" for prompt in self._prompts])

    def table(self, number: int) -> pd.DataFrame:
        stimuli, slots = self._stimuli, self._slots
        columns: Columns = [
            ("participant", number),
            ("condition", self._group.name),
            ("phase", [spec.name for spec in self._specs]),
            ("kind", np.where(self._paired, "pair", [spec.kind for spec in self._specs])),
            ("block", self._group.timeline.columns["block"][slots] + 1),
            ("trial_number", np.arange(len(slots)) + 1),
            ("item", _named(stimuli.ids, self._items)),
            *self._question(),
            *self._features(),
            *((tag, [texts[item] for item in self._items]) for tag, texts in stimuli.tags.items()),
            *self._criterion(),
        ]
        if stimuli.image:
            columns.append(
                ("image", [_picture_name(self._design, self._group, item) for item in self._items])
            )
        table: dict[str, Any] = {}
        for name, values in columns:
            if variable(name) in table:
                raise InputError(f"an export has a column '{variable(name)}' already; rename '{name}'")
            table[variable(name)] = values
        return pd.DataFrame(table)

    def _question(self) -> Columns:
        """`category` is the label that the person gets to see, whether before the response or after."""
        drawn, slots, prompts = self._drawn, self._slots, self._prompts
        lessons, answers = drawn.lessons[0, slots], drawn.answer[0, slots]
        learns = np.array([not spec.test for spec in self._specs])
        asks = np.array([not spec.observe for spec in self._specs])
        choices = {prompt: np.compress(prompt.allowed, prompt.answers).tolist() for prompt in set(prompts)}
        for choice in filter(lambda choice: SEPARATOR in choice, (*own for own in choices.values())):
            raise InputError(f"'{choice}' can't be exported, because '{SEPARATOR}' separates the choices")
        right = [
            None if code == MISSING else p.answers[code] for p, code in zip(prompts, answers, strict=True)
        ]
        columns: Columns = [
            ("asked", [prompt.name for prompt in prompts]),
            ("choices", [SEPARATOR.join(choices[prompt]) for prompt in prompts]),
            ("correct_answer", right),
        ]
        if self._balance and any(spec.ask for spec in self._specs):
            names = list(self._stimuli.attributes)
            physical = {
                prompt: self._physical(prompt.attribute, own)
                for prompt, own in choices.items()
                if prompt.name
            }
            columns += [
                (f"{SHOWN}asked", [p.name and names[self._balance.columns[p.attribute]] for p in prompts]),
                (f"{SHOWN}choices", [SEPARATOR.join(physical.get(p, choices[p])) for p in prompts]),
            ]
        labels = np.where(learns, lessons[:, -1], drawn.queries[0, slots, -1])
        return [
            *((name, pd.Series(values, dtype="str").where(asks)) for name, values in columns),
            ("feedback", drawn.feedback[0, slots].astype(int)),
            ("category", _named(self._stimuli.categories, labels)),
        ]

    def _physical(self, attribute: int, answers: list[str]) -> list[str]:
        assert self._balance
        values = list(self._stimuli.attributes.values())
        places = self._balance.values[attribute][[values[attribute].index(answer) for answer in answers]]
        return [values[self._balance.columns[attribute]][place] for place in places]

    def _features(self) -> Columns:
        """A feature that is asked for has its value only where the feedback reveals it."""
        drawn, slots, paired = self._drawn, self._slots, self._paired
        tests = np.array([bool(spec.test) for spec in self._specs])
        options = self._stimuli.options[self._items]
        first = np.where(tests[:, None], drawn.queries[0, slots], drawn.lessons[0, slots])
        columns = self._of_option(
            "", first, np.where(paired, options[:, 0], self._items), np.ones_like(paired)
        )
        if paired.any():
            columns += self._of_option(SECOND, drawn.lessons[0, slots], options[:, 1], paired)
        return columns

    def _of_option(
        self, prefix: str, codes: NDArray[np.int32], rows: NDArray[np.intp], present: NDArray[np.bool_]
    ) -> Columns:
        stimuli, codes = self._stimuli, np.where(present[:, None], codes, np.int32(MISSING))
        views = {prefix: codes} | ({SHOWN + prefix: self._balance.applied(codes)} if self._balance else {})
        columns: Columns = [
            (start + name, _named(values, view[:, place]))
            for start, view in views.items()
            for place, (name, values) in enumerate(list(stimuli.attributes.items())[:-1])
        ]
        for name in stimuli.numeric:
            visible = present & np.array([name not in spec.hide for spec in self._specs])
            columns.append((prefix + name, np.where(visible, stimuli.column(name)[rows], np.nan)))
        return columns

    def _criterion(self) -> Columns:
        rules = [spec.until for spec in self._specs]
        if not any(rules):
            return []
        accuracy = [rule and (1.0 if rule.accuracy is None else rule.accuracy) for rule in rules]
        return [
            ("until_accuracy", pd.array(accuracy, "Float64")),
            ("until_blocks", pd.array([rule and (rule.perfect_blocks or 1) for rule in rules], "Int64")),
        ]


def _named(names: Sequence[str], codes: NDArray[Any]) -> Any:
    return pd.array([None if code < 0 else names[code] for code in codes.tolist()], "str")


def _picture_name(design: Design, group: Group, item: int) -> str:
    return f"image_{design.groups.index(group) + 1}_{item + 1}.png"


def pictures(design: Design, wanted: Collection[str]) -> Iterator[tuple[str, bytes]]:
    for group in design.groups if wanted else ():
        for item in range(len(group.stimuli.ids)):
            if (name := _picture_name(design, group, item)) in wanted:
                pixels = (scaled(group.stimuli.numbers[item]) * 255).round().astype(np.uint8)
                Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(
                    file := io.BytesIO(), "png"
                )
                yield name, file.getvalue()
