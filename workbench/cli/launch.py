"""The command that opens the app."""

from typing import Annotated

from typer import Option
lazy from streamlit.web import cli

lazy from workbench.design.files import APP


def app(
    port: Annotated[
        int | None, Option(metavar="N", min=1, max=65535, help="The first free one from 8501 by default.")
    ] = None,
    browser: Annotated[bool, Option(help="Open it in a browser.")] = True,
) -> None:
    """Open the app, which only this computer can reach."""
    options = [] if browser else ["--server.headless=true"]
    if port:
        options.append(f"--server.port={port}")
    cli.main(["run", str(APP), *options], prog_name="streamlit")
