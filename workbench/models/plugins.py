"""Users' own models, from a file or from an installed package. An experiment file never names code to run."""

import functools
import hashlib
import logging
import os
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import entry_points
from importlib.util import module_from_spec
from inspect import isabstract
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from workbench.errors import InputError, listing
from workbench.models import MODELS, imports
from workbench.models.protocol import Answers, Model, Trials

GROUP = "cobweb_workbench.models"
BUILT_IN = frozendict(MODELS)
ORIGINS: dict[str, str] = {}  # of each added model, for run.json
FILES: dict[str, Plugin] = {}  # of those that `load` added
_RUNNING = Lock()


def register[M: Model](name: str) -> Callable[[type[M]], type[M]]:
    """A class decorator, after which experiments and `models=` know the model by this name."""
    if not isinstance(name, str) or not re.fullmatch(r"\w+", name):
        raise InputError('a model is registered under one word, as in @workbench.register("my_model")')
    if name in BUILT_IN:
        raise InputError(f"'{name}' is a built-in model; choose another name")

    def add(kind: type[M]) -> type[M]:
        if not (isinstance(kind, type) and issubclass(kind, Model)):
            raise InputError(f"the model '{name}' must be a subclass of workbench.TrialModel")
        if isabstract(kind):
            raise InputError(f"the model '{name}' lacks {listing(sorted(kind.__abstractmethods__))}")
        for parameter, field in kind.model_fields.items():
            if field.is_required():
                raise InputError(f"the model '{name}': the parameter '{parameter}' needs a default")
        if unknown := set(kind.free) - {*kind.model_fields, *kind.by_feature, *kind.by_category}:
            raise InputError(
                f"the model '{name}': free must be a tuple of parameters, not {listing(unknown)}"
            )
        MODELS[name], ORIGINS[name] = kind, f"{kind.__module__}.{kind.__qualname__}"
        return kind

    return add


def load(file: str | os.PathLike[str]) -> None:
    """Run a Python file that registers models."""
    path, before = Path(file), dict(MODELS)
    try:
        source = path.read_bytes()
        plugin = Plugin(path, source, imports.digest(_helpers(path, source)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    plugin.run()
    added = [name for name, kind in MODELS.items() if kind is not before.get(name)]
    if not added:
        raise InputError(f'{path} adds no model: put @workbench.register("NAME") above its class')
    origin = f"{path.name}, SHA-256 {plugin.digest}"
    origin += f", with modules of SHA-256 {plugin.helpers}" if plugin.helpers else ""
    for name in added:
        ORIGINS[name], FILES[name] = origin, plugin


def _helpers(path: Path, source: bytes) -> dict[str, list[bytes]]:
    """The user's own modules that it imports. As for a script, its folder is searched first."""
    folder = str(path.resolve().parent)
    sys.path[:] = [folder, *(other for other in sys.path if other != folder)]
    invalidate_caches()
    return imports.own_modules(imports.imported(source))


@dataclass(frozen=True)
class Plugin:
    path: Path
    source: bytes
    helpers: str  # the digest of the user's own modules that it imports

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    @property
    def module(self) -> str:
        return f"workbench_plugin_{self.digest[:16]}{self.helpers[:16]}"

    def run(self) -> None:
        helpers = _helpers(self.path, self.source)
        if imports.digest(helpers) != self.helpers:
            raise InputError(
                f"{self.path}: a worker lacks the modules that it imports, or has other versions"
            )
        for name in [name for name in sys.modules if name.partition(".")[0] in helpers]:
            del sys.modules[name]  # it may have been imported before an edit
        loader = SourceFileLoader(self.module, str(self.path.absolute()))
        module = sys.modules[loader.name] = module_from_spec(ModuleSpec(loader.name, loader))
        module.__file__ = loader.path
        try:
            # From the very bytes that were hashed: cached bytecode can be older.
            exec(loader.source_to_code(self.source, loader.path), vars(module))  # noqa: S102
        except Exception as error:  # noqa: BLE001
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == loader.path]
            line = lines[-1] if lines else getattr(error, "lineno", None) or 1
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise InputError(f"{self.path}, line {line}: {cause}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker may not have the file, so it runs the source as it receives it."""
        return _received, (self.path.absolute(), self.source, self.helpers)


def _received(path: Path, source: bytes, helpers: str) -> Plugin:
    plugin = Plugin(path, source, helpers)
    with _RUNNING:
        if plugin.module not in sys.modules:
            plugin.run()
    return plugin


def available() -> dict[str, type[Model]]:
    """Every model by name, those of installed packages included."""
    _load_installed()
    return MODELS


@functools.cache
def _load_installed() -> None:
    """Not at import, since such a package imports this one. A broken one must not stop the other models."""
    for entry in entry_points(group=GROUP):
        if entry.name in FILES:  # the copy that is being worked on
            continue
        try:
            register(entry.name)(entry.load())
        except Exception as error:  # noqa: BLE001
            logging.getLogger(__name__).warning("The plug-in '%s' can't be loaded: %s", entry.value, error)
        else:
            ORIGINS[entry.name] = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value


def checked(model: Model, trials: Trials, answers: Answers) -> Answers:
    """The answers of a user's model, made fit for kernels that check nothing."""
    if model.kind() in BUILT_IN.values():
        return answers
    p, familiarity = (np.array(part, float) for part in answers)
    shape, name = (len(trials.queries.nominal), trials.values), type(model).__name__
    if p.shape != shape or familiarity.shape != shape[:1]:
        raise InputError(f"{name} gave answers of the shape {p.shape}, not {shape}, or too few familiarities")
    if (wrong := ~np.isfinite(p) | (p < 0)).any():
        raise InputError(f"{name} gave {p[wrong][0]:g} as a probability, with {model}")
    return Answers(p, familiarity)
