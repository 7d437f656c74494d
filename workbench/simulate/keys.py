"""A piece of work's key: a hash of its function, its arguments, and all the code that it could run."""

import dataclasses
import functools
import hashlib
import inspect
import json
import platform
import secrets
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from workbench.design.design import Design
from workbench.models import imports
from workbench.models.protocol import Model

LIBRARIES = ("cobweb-workbench", "numba", "numpy", "pandas", "pyarrow", "scipy")
_PACKAGE = Path(__file__).parents[1]
_ONLY_SHOW = {"bundled", "charts", "cli", "views"}


def versions(*extras: str) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in (*LIBRARIES, *extras)}


def key(piece: functools.partial[Any]) -> str:
    function = f"{piece.func.__module__}.{piece.func.__qualname__}"
    return _hash(json.dumps([code(), function, piece.args, piece.keywords], default=_described))


@functools.cache
def code() -> str:
    """Of this package's source and its libraries' versions."""
    paths = sorted(path.relative_to(_PACKAGE) for path in _PACKAGE.rglob("*.py"))
    sources = [(_PACKAGE / path).read_text() for path in paths if path.parts[0] not in _ONLY_SHOW]
    return _hash(json.dumps([sources, versions()]))


def _described(value: object) -> Any:
    """An argument of any other type is an error, so that nothing is left out of a key unnoticed."""
    if isinstance(value, Design):
        return _of_design(value)
    if isinstance(value, Model):
        return [_of_class(type(value)), value.model_dump(mode="json")]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    raise TypeError(f"a piece can't take a {type(value).__name__}")


@functools.lru_cache(maxsize=32)
def _of_design(design: Design) -> str:
    """Its spec holds the stimuli, the human data and the hash of any images."""
    return _hash(design.spec.model_dump_json())


@functools.cache
def _of_class(kind: type[Model]) -> str:
    """With the files that define it and those that they import, since a user's model lies outside the package."""
    bases = [base for base in kind.__mro__ if issubclass(base, Model)]
    try:
        sources = [Path(inspect.getfile(base)).read_text() for base in bases]
    except OSError, TypeError:  # typed into a notebook: no later process can tell whether it has changed
        sources = [secrets.token_hex()]
    # A plug-in's module is named after the source that was loaded, which its file may no longer hold.
    names = [f"{base.__module__}.{base.__qualname__}" for base in bases]
    if any(not name.startswith("workbench.") for name in names):
        packages = imports.own_modules((name.partition(".")[0] for name in names), installed=True)
        helpers = imports.own_modules([*imports.imported(source) for source in sources])
        sources.append(imports.digest(packages | helpers))
    return _hash(json.dumps([names, sources, kind.extra and version(kind.extra)]))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
