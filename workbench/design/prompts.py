"""What a trial can ask of a participant."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING
from workbench.design.schema import Phase
from workbench.design.stimuli import ALONE, Stimuli
from workbench.errors import unknown
from workbench.validation import Mistake, under

OPTIONS = ["first", "second"]


@dataclass(frozen=True, eq=False)
class Prompt:
    kind: Literal["attribute", "pair", "sort"]  # to name a value, choose one of two items, or give a group
    name: str | None  # of the attribute
    attribute: int  # its place, or else that of the category
    answers: list[str]
    allowed: NDArray[np.bool_]  # (answers,)
    suits: NDArray[np.bool_]  # (items,): whether it can be asked of each
    scored: NDArray[np.bool_]  # (items,): whether each has a right answer


def prompts(spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp]) -> list[Prompt]:
    _check_hidden(spec, stimuli)
    if (stimuli.options[pool, 0] != ALONE).any():
        _check_pairs(spec, stimuli, pool)
        return [_unscored("pair", OPTIONS, stimuli)]
    if spec.sort:
        return [_unscored("sort", [f"group{g + 1}" for g in range(spec.groups)], stimuli)]
    asked = [_about(name, spec, stimuli) for name in spec.ask or ["category"]]
    answers = [*prompt.answers for prompt in asked]
    for place, choice in enumerate(spec.choices):
        if choice not in answers:
            what = "answer" if len(asked) > 1 else str(asked[0].name)
            raise Mistake(unknown(what, choice, answers), "choices", place)
    for prompt in asked:
        if spec.choices and not prompt.allowed.any():
            raise Mistake(f"choices leave no answer for {prompt.name}", "choices")
    for answer in {"correct", "error"} & set(answers) if not spec.observe else ():
        raise Mistake(f"an answer can't be named '{answer}', because p_{answer} is a measure")
    for row in pool[~np.any([prompt.suits[pool] for prompt in asked], axis=0)]:
        raise Mistake(f"item '{stimuli.ids[row]}' has nothing among these that can be asked", "ask")
    return asked


def modal(stimuli: Stimuli) -> NDArray[np.intp]:
    """Each item's likeliest category, or MISSING if there is a tie."""
    chances = np.c_[stimuli.chances, np.zeros(len(stimuli.ids))]
    alone = (chances == chances.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(alone & chances.any(axis=1), chances.argmax(axis=1), MISSING)


def _unscored(kind: Literal["pair", "sort"], answers: list[str], stimuli: Stimuli) -> Prompt:
    every = np.ones(len(stimuli.ids), bool)
    return Prompt(
        kind, None, stimuli.position("category"), answers, np.ones(len(answers), bool), every, ~every
    )


def _about(name: str, spec: Phase, stimuli: Stimuli) -> Prompt:
    askable = [name for name in stimuli.attributes if name not in stimuli.distractors]
    if name in stimuli.numeric:
        raise Mistake(f"{name} is numeric, and only a nominal feature can be asked for", "ask")
    if name not in askable:
        raise Mistake(unknown("feature", name, askable), "ask")
    attribute, answers = stimuli.position(name), stimuli.attributes[name]
    allowed = np.isin(answers, spec.choices or answers)
    if name != "category":
        scored = stimuli.codes[:, attribute] != MISSING
    else:
        scored = modal(stimuli) != MISSING if spec.correct == "modal" else stimuli.chances.any(axis=1)
        if spec.label and not spec.choices:
            allowed = stimuli.chances.any(axis=0)
    # Drawing from a list passes over what an item has no value for.
    suits = scored.copy() if len(spec.ask) > 1 else np.ones(len(scored), bool)
    with under("never_ask"):
        for row, spared in stimuli.tagged(spec.never_ask) if spec.never_ask else ():
            if spared not in askable:
                cause = f"never_ask reads the tag {spec.never_ask}: {unknown('feature', spared, askable)}"
                raise stimuli.wrong_tag(row, spec.never_ask or "", cause)
            suits[row] &= spared != name
    return Prompt("attribute", name, attribute, answers, allowed, suits, scored)


def _check_hidden(spec: Phase, stimuli: Stimuli) -> None:
    features = [*list(stimuli.attributes)[:-1], *stimuli.numeric]
    for place, name in enumerate(spec.hide):
        if name in spec.ask:
            raise Mistake(f"{name} is asked for, so it is hidden until the response already", "hide", place)
        if name not in features + ["category"] * bool(spec.ask):
            raise Mistake(unknown("feature", name, features), "hide", place)


def _check_pairs(spec: Phase, stimuli: Stimuli, pool: NDArray[np.intp]) -> None:
    if not spec.test:
        raise Mistake("pairs can be shown only in a test phase", "items")
    for row in pool[stimuli.options[pool, 0] == ALONE]:
        raise Mistake(
            f"a phase shows either pairs or single items, and '{stimuli.ids[row]}' is no pair", "items"
        )
    for key in "ask", "choices":
        if getattr(spec, key):
            raise Mistake(f"{key} has no meaning in a choice between two items", key)
