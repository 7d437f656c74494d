"""Tables on standard output and progress on standard error. Users' text is never read as markup."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from numba.core import event
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

PATIENCE = 1.0  # seconds before a progress bar appears
LOG_EVERY = 30.0  # seconds between lines of progress, where standard error is a file
STYLES = {"holds": "green", "fails": "red", "undecided": "yellow"}


def printable(text: str) -> str:
    """Without the control characters by which a name in a file could steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def _console() -> Console:
    # A file or a pipe has no width to wrap to.
    return Console(width=None if sys.stdout.isatty() else 1000, highlight=False)


def say(text: str = "", style: str = "") -> None:
    _console().print(Text(printable(text), style), soft_wrap=not sys.stdout.isatty())


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]], note: str = "") -> None:
    """Columns with nothing in them are left out, and those of numbers are aligned to the right."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    kept = [i for i in range(len(header)) if any(row[i] for row in cells)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i in kept:
        numeric = all(re.fullmatch(r"[-+\d.,e\[\] ]*", row[i]) for row in cells)
        table.add_column(
            Text(printable(header[i])),
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=numeric,
        )
    for row in cells:
        table.add_row(*(Text(row[i], STYLES.get(row[i], "") if header[i] == "verdict" else "") for i in kept))
    say()
    say(title, "bold")
    _console().print(table)
    if note:
        say(note, "dim")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print(
                "Compiling what this command needs. It takes some seconds, and is then kept.", file=sys.stderr
            )

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def working(what: str = "participants") -> Iterator[Callable[[int, int], None]]:
    """Say so if Numba compiles, and give a function that shows progress once the work proves long."""
    console, last = Console(stderr=True), time.monotonic()
    columns = TextColumn(what), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(what)

    def advance(done: int, total: int) -> None:
        nonlocal last
        bar.update(task, completed=done, total=total)
        if console.is_terminal and time.monotonic() - last > PATIENCE:
            bar.start()
        elif not console.is_terminal and time.monotonic() - last > LOG_EVERY:
            last = time.monotonic()
            print(f"{done:,} of {total:,} {what}", file=sys.stderr)

    try:
        with event.install_listener("numba:compile", _CompileNotice()):
            yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
