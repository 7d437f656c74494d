"""The modules of a user's own that some source imports, since a model's answers depend on them too."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

INSTALLED = {"site-packages", "dist-packages"}


def own_modules(names: Iterable[str], installed: bool = False) -> dict[str, list[bytes]]:
    """The sources of these top-level modules and of all that they import in turn; of a package, every file.

    Libraries are left out, but for those among `names` if `installed`. Nothing is run.
    """
    found: dict[str, list[bytes]] = {}
    waiting = [(name, installed) for name in names]
    while waiting:
        name, anywhere = waiting.pop()
        if name not in found:
            found[name] = [
                file.read_bytes() for file in _files(name) if anywhere or not INSTALLED & {*file.parts}
            ]
            waiting += [(other, False) for source in found[name] for other in imported(source)]
    return {name: sources for name, sources in sorted(found.items()) if sources}


def imported(source: bytes | str) -> Iterator[str]:
    """The top-level names in its import statements, those inside functions too."""
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:  # it is reported when it runs
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def digest(modules: dict[str, list[bytes]]) -> str:
    return hashlib.sha256(repr(modules).encode()).hexdigest() if modules else ""


def _files(name: str) -> list[Path]:
    """Where an import would find it now, whatever has been imported under that name."""
    if name in sys.stdlib_module_names or name in ("workbench", "__main__"):
        return []
    spec = next(filter(None, (finder.find_spec(name, None) for finder in sys.meta_path)), None)
    if spec and spec.submodule_search_locations:
        return sorted([*Path(folder).rglob("*.py") for folder in spec.submodule_search_locations])
    return [Path(spec.origin)] if spec and spec.origin and spec.has_location else []
