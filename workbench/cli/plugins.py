"""The option --plugin."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

lazy from workbench.models.plugins import load

Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", help="Run this file, which adds models of your own. Repeats."),
]
_WITH_MODELS = {"authoring", "fitting", "launch", "simulating", "trees"}  # modules of commands


def taken_by(command: Callable[..., None]) -> Callable[..., None]:
    """The command with that option, if it has to do with models."""
    if command.__module__.rpartition(".")[2] not in _WITH_MODELS:
        return command

    @functools.wraps(command)
    def extended(plugins: list[Path] | None, **given: Any) -> None:
        for file in plugins or ():
            load(file)
        command(**given)

    own = inspect.signature(command).parameters.values()
    added = inspect.Parameter("plugins", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Plugins)
    extended.__signature__ = inspect.Signature([*own, added])  # type: ignore[attr-defined]
    return extended
