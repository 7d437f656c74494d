"""The names in a stimulus set and the values of each item, as they were typed and checked."""

from contextlib import suppress

from workbench.cobweb.statistics import LARGEST
from workbench.design.schema import Item, StimulusSet
from workbench.errors import listing, unknown
from workbench.validation import Mistake

NOT_SHOWN = "_"
NEW_TAG = "a new tag must be declared under 'tags'"
# The responses and the items have columns and keys of these names already.
RESERVED = {
    *("model", "condition", "participant", "phase", "block", "segment", "trial", "item", "category"),
    *("response", "correct", "met_criterion", "familiarity", "id", "code", "frequency"),
    *("asked", "answer", "answers", "pair", "typicality", "category_utility"),
}


def is_taken(name: str) -> bool:
    return name in RESERVED or name.startswith(("p_", "own_"))


def check_names(spec: StimulusSet) -> None:
    """Features, tags and categories become columns, so they can't take the names of others."""
    names = [(name, "features", name) for name in spec.features]
    for name, *path in names + [(tag, "tags", place) for place, tag in enumerate(spec.tags)]:
        if is_taken(name):
            raise Mistake(f"'{name}' is the name of a built-in column or key; choose another", *path)
        if path[0] == "tags" and name in spec.features:
            raise Mistake(f"'{name}' is both a tag and a feature", *path)
    for name, values in spec.features.items():
        if isinstance(values, list) and NOT_SHOWN in values:
            raise Mistake(f"'{NOT_SHOWN}' means 'not shown', and can't be a value", "features", name)
        if spec.unlisted != NOT_SHOWN and isinstance(values, list) and spec.unlisted not in values:
            raise Mistake(
                f"'{spec.unlisted}' is not a declared value of {name} ({listing(values)})", "unlisted"
            )


def features_of(item: Item, spelled: list[str], spec: StimulusSet) -> dict[str, str]:
    extra, tags = item.model_extra or {}, spec.tags
    for key in extra:
        if key not in tags and key not in spelled:
            message = unknown("key", key, [*Item.model_fields, *tags, *spelled])
            raise Mistake(f"{message} ({NEW_TAG})", key)
        if item.code is not None and key in spelled:
            raise Mistake(f"item '{item.id}' gives {key} both in its code and by name", key)
    if item.pair:
        if item.code is not None or extra.keys() - set(tags):
            raise Mistake(f"item '{item.id}' is a pair, and has no features of its own", "pair")
        return {}
    if item.code is None and spelled and extra.keys() <= set(tags) and spec.unlisted == NOT_SHOWN:
        raise Mistake(
            f"item '{item.id}' has no code and no features; write '{NOT_SHOWN}' for those not shown"
        )
    if item.code is None:
        return {name: extra.get(name, spec.unlisted) for name in spelled}
    if len(item.code) != len(spelled):
        short = isinstance(item.code, str) and item.code.isdecimal() and len(item.code) < len(spelled)
        hint = "; a spreadsheet may have dropped its leading zeros" if short else ""
        raise Mistake(
            f"item '{item.id}': the code '{''.join(item.code)}' has length {len(item.code)}, but there are "
            f"{len(spelled)} features ({listing(spelled)}){hint}",
            "code",
        )
    return dict(zip(spelled, item.code, strict=True))


def number_of(item: Item, name: str, text: str) -> str | None:
    with suppress(ValueError):
        if text == NOT_SHOWN or abs(float(text)) <= LARGEST:
            return None if text == NOT_SHOWN else text
    message = f"{name} must be a finite number within ±{LARGEST:g}, with a decimal point, not '{text}'"
    raise Mistake(f"item '{item.id}': {message}", "code" if item.code else name)


def check_answers(item: Item, declared: list[str]) -> None:
    seen = set()
    for name, categories in item.answers.items():
        for category in categories:
            if category not in declared:
                raise Mistake(f"item '{item.id}': {unknown('category', category, declared)}", "answers", name)
            if category in seen:
                raise Mistake(f"item '{item.id}' has two names for '{category}'", "answers", name)
            seen.add(category)


def chances_of(item: Item, declared: list[str]) -> dict[str, float]:
    chances = {item.category: 1.0} if isinstance(item.category, str) else item.category or {}
    for category in chances:
        if category not in declared:
            raise Mistake(f"item '{item.id}': {unknown('category', category, declared)}", "category")
    total = sum(chances.values())
    if chances and abs(total - 1) > 0.011:  # three times 0.33 will do
        raise Mistake(f"item '{item.id}': the category probabilities add up to {total:g}, not 1", "category")
    return {category: chance / total for category, chance in chances.items()}
