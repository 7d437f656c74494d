"""The pages that fit: each waits to be started, and its command gives the page's tables."""

import shlex
from pathlib import Path

import pytest
from examples import ROOT
from streamlit.testing.v1 import AppTest

import workbench

TRIALS = b"participant,item,response,category\n[x](y),4,A,A\n[x](y),12,B,B\nq,7,B,A\n"
BOTH = {"model": ["cobweb", "context"], "evaluations": "10"}
TWO = ["medin_schaffer_1", "medin_schaffer_2"]


def opened(page, **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
    app.query_params.update(query)
    return app.switch_page(f"workbench/views/{page}.py").run()


def agrees_with_its_command(app, cli):
    assert not app.exception, app.exception[0].stack_trace
    assert not app.error, app.error[0].value
    assert app.get("vega_lite_chart")
    _, verb, *words = shlex.split(app.code[0].value)
    assert cli(verb, *words).returncode == 0
    shown = app.session_state.jobs[verb].future.result()
    for name, table in workbench.Findings.load("results").tables.items():
        assert table.equals(shown.tables[name]), name


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("estimate", BOTH | {"participants": "3", "free": "alpha", "alpha.bounds": "0.5:2", "folds": "item"}),
        ("estimate", BOTH | {"participants": "3", "together": "hayes_roth", "seed": "0"}),
        ("compare", {"experiments": TWO, "fitted": "True", "participants": "3", "evaluations": "10"}),
        ("recover", BOTH | {"people": "5"}),
    ],
)
def test_a_page_waits_and_then_agrees_with_its_command(page, query, cli):
    app = opened(page, **query)
    assert not app.get("vega_lite_chart")
    agrees_with_its_command(app.button[0].click().run(), cli)


def test_an_unfitted_grid_needs_no_button(cli):
    app = opened("compare", experiments=TWO, disagreement="True", participants="20")
    agrees_with_its_command(app, cli)
    assert "Participants needed in each condition" in {heading.value for heading in app.subheader}


def test_uploaded_trials(cli):
    Path("my trials.csv").write_bytes(TRIALS)
    app = opened("estimate", data="trials", **BOTH)
    app.file_uploader[0].set_value(("my trials.csv", TRIALS, "text/csv")).run()
    agrees_with_its_command(app.button[0].click().run(), cli)
    app.file_uploader[0].set_value(("my trials.csv", TRIALS + b"q,99,A,A\n", "text/csv")).run()
    assert "my trials.csv, line 5: unknown item" in app.button[0].click().run().error[0].value
