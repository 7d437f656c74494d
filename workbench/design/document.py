"""YAML as plain data that remembers its lines. Every scalar stays the text that was typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import yaml

from workbench.errors import InputError
from workbench.validation import Mistake, Path

MOST_NESTING = 30
MOST_ALIASED = 1_000_000  # values that aliases expand to


class Keys(dict[str, Any]):
    lines: dict[Any, int]


class Entries(list[Any]):
    lines: dict[Any, int]


@dataclass(frozen=True)
class Document:
    name: str
    data: Any
    columns: tuple[str, ...] = ()  # of a table

    def line(self, path: Path) -> int | None:
        """The line of the last key on the path that the file has."""
        node, line = self.data, 1 if hasattr(self.data, "lines") else None
        for key in path:
            if key not in getattr(node, "lines", ()):
                break
            node, line = node[key], node.lines[key]
        return line

    def error(self, message: str, *path: str | int) -> InputError:
        line = self.line(path)
        place = f"line {line}" if line else ".".join(map(str, path))
        return InputError(f"{', '.join(filter(None, (self.name, place)))}: {message}")

    @contextmanager
    def located(self, *at: str | int) -> Iterator[None]:
        """Give the mistakes that are found inside, under the path `at`, their file and line."""
        try:
            yield
        except Mistake as mistake:
            raise self.error(str(mistake), *at, *mistake.path) from None


@dataclass
class _Open:
    """A mapping or list that is still being read."""

    node: Keys | Entries
    line: int
    anchor: str | None = None
    key: tuple[str, int] | None = None  # and its line, while it waits for a value
    merged: list[Keys] = field(default_factory=list)
    size: int = 1
    height: int = 1


def parse_yaml(text: str, name: str) -> Document:
    try:
        return Document(name, _build(text))
    except Mistake as mistake:
        raise InputError(f"{name}, line {mistake.path[0]}: {mistake}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        since = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        tab = (
            "; indent with spaces, not tabs"
            if "\t" in text.split("\n")[min(line - 1, text.count("\n"))]
            else ""
        )
        colon = "; put quotes around text that holds ': '" if "mapping values" in str(error.problem) else ""
        raise InputError(f"{name}, line {line}: not valid YAML: {error.problem}{since}{tab}{colon}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError(f"{name}, line {line}: not valid YAML: {error.reason}") from None


def _build(text: str) -> Any:
    """Follow the parser's events, so that nothing recurses and an alias is measured before it is used."""
    stack = [_open(Entries(), 1)]
    anchors: dict[str, tuple[Any, int, int]] = {}
    aliased = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        line, anchor, size, height = (
            event.start_mark.line + 1 if event.start_mark else 1,
            getattr(event, "anchor", None),
            1,
            0,
        )
        value: Any
        if isinstance(event, yaml.CollectionStartEvent):
            _check_nesting(len(stack), line)
            stack.append(
                _open(Keys() if isinstance(event, yaml.MappingStartEvent) else Entries(), line, anchor)
            )
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            value, line, anchor, size, height = _merged(done), done.line, done.anchor, done.size, done.height
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                raise Mistake(f"the alias *{anchor} has no anchor &{anchor} before it", line)
            value, size, height = anchors[anchor]
            _check_nesting(len(stack) + height, line)
            if (aliased := aliased + size) > MOST_ALIASED:
                raise Mistake(
                    f"aliases expand to more than {MOST_ALIASED:,} values, which is the limit", line
                )
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value or ("" if event.style else None)
        else:
            continue
        if anchor:
            anchors[anchor] = value, size, height
        stack[-1].size += size
        stack[-1].height = max(stack[-1].height, height + 1)
        _place(stack[-1], value, line)
    documents = [(stack[0].node[i], line) for i, line in stack[0].node.lines.items() if stack[0].node[i]]
    if len(documents) != 1:
        raise Mistake(
            *(("a second document starts here", documents[1][1]) if documents else ("the file is empty", 1))
        )
    return documents[0][0]


def _open(node: Keys | Entries, line: int, anchor: str | None = None) -> _Open:
    node.lines = {}
    return _Open(node, line, anchor)


def _check_nesting(depth: int, line: int) -> None:
    if depth > MOST_NESTING:
        raise Mistake(f"nested more than {MOST_NESTING} deep, which is the limit", line)


def _place(parent: _Open, value: Any, line: int) -> None:
    node = parent.node
    if isinstance(node, Entries):
        node.lines[len(node)] = line
        node.append(value)
    elif parent.key is None:
        if not isinstance(value, str):
            raise Mistake("a key must be a word or a number", line)
        if value in node:
            raise Mistake(f"duplicate key '{value}', first given on line {node.lines[value]}", line)
        parent.key = value, line
    else:
        (key, line), parent.key = parent.key, None
        if key == "<<":
            parent.merged += value if isinstance(value, list) else [value]
            if not all(isinstance(other, Keys) for other in parent.merged):
                raise Mistake("<< can merge only keys with values", line)
        else:
            node[key], node.lines[key] = value, line


def _merged(done: _Open) -> Keys | Entries:
    for other in done.merged:
        assert isinstance(done.node, Keys)
        for key in [key for key in other if key not in done.node]:
            done.node[key], done.node.lines[key] = other[key], other.lines[key]
    return done.node
