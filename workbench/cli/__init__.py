"""The command line. It formats and prints; the Python interface does the work."""

import io
import os
import signal
import sys

import typer

from workbench.cli import (
    authoring,
    evolving,
    fitting,
    launch,
    learning,
    plugins,
    report,
    rules,
    simulating,
    text,
    transfer,
    trees,
)
from workbench.errors import InputError

app = typer.Typer(
    help="Simulate category-learning experiments and compare the results with human data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(plugins.taken_by(authoring.catalogue))
for command in (
    authoring.new,
    authoring.check,
    authoring.export,
    simulating.run,
    simulating.sweep,
    fitting.fit,
    fitting.compare,
    fitting.recover,
    report.report,
    transfer.profiles,
    trees.tree,
    trees.explain,
    launch.app,
    learning.learn,
    learning.predict,
    rules.rules,
    evolving.evolve,
    authoring.schema,
):
    app.command()(plugins.taken_by(command))
app.add_typer(text.app, name="text")
app.command("map")(plugins.taken_by(transfer.generalization))

FAILED, INTERRUPTED = 1, 130


def main() -> None:
    signal.signal(
        signal.SIGTERM, signal.default_int_handler
    )  # a cluster's time limit cleans up as Ctrl-C does
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # such as a full disk behind a redirection
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(FAILED)  # or Python would try to write the output again as it ends
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
        sys.exit(FAILED)
    except SystemExit as stop:
        if stop.code != INTERRUPTED:
            raise
        print("stopped", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # a worker may be compiling, and nothing that it makes is needed
