"""Validation by pydantic, with its complaints put into one plain sentence."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from workbench.errors import InputError, unknown

type Path = tuple[str | int, ...]


class Mistake(InputError):
    """An error at a path of keys. Whoever knows the document can turn the path into a file and a line."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path: Path = path


class Strict(BaseModel):
    """Refuses unknown keys and NaN. A key with no value takes its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if cls.model_config["extra"] == "forbid" else ():
            if key not in known:
                raise Mistake(unknown("key", key, known), key)
        return {key: value for key, value in data.items() if value is not None}


def validated[M: BaseModel](model: type[M], data: Any, *at: str | int) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _explained(error.errors()[0], at) from None


_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "one word or number",
    "list": "a list",
    "dict": "keys with values",
    "model": "keys with values",
}
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


def _explained(details: ErrorDetails, at: Path) -> Mistake:
    # The arms of a union are named "<like this>", and are not keys.
    path = (*at, *(key for key in details["loc"] if not str(key).startswith("<")))
    context, value = details.get("ctx", {}), details["input"]
    name = next((key for key in reversed(path) if isinstance(key, str)), "the file")
    got = {dict: "keys with values", list: "a list"}
    shown = next((text for kind, text in got.items() if isinstance(value, kind)), f"'{value}'")
    shown = "empty" if value is None else shown
    if isinstance(cause := context.get("error"), Mistake):
        return Mistake(str(cause), *path, *cause.path)
    if details["type"] == "missing":
        return Mistake(f"the key '{name}' is missing", *path)
    if details["type"] == "literal_error":
        return Mistake(unknown(name, value, context["expected"].split("'")[1::2]), *path)
    if details["type"] in ("too_short", "string_too_short"):
        return Mistake(f"{name} is empty or too short: it needs at least {context['min_length']}", *path)
    if details["type"] == "too_long":
        return Mistake(f"{name} has more than {context['max_length']:,} entries, which is the limit", *path)
    for bound, words in _BOUNDS.items():
        if bound in context:
            limit = context[bound]
            limit = f"{int(limit):,}" if limit == int(limit) else f"{limit:g}"
            return Mistake(f"{name} must be {words} {limit}, not {value}", *path)
    if expected := _EXPECTED.get(details["type"].split("_")[0]):
        return Mistake(f"{name} must be {expected}, not {shown}", *path)
    return Mistake(f"{name}: {details['msg']}", *path)


@contextmanager
def under(*path: str | int) -> Iterator[None]:
    """The mistakes found inside lie under this path."""
    try:
        yield
    except Mistake as mistake:
        raise Mistake(str(mistake), *path, *mistake.path) from None
