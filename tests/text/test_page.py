"""The app's page for text."""

import shlex
import time
from pathlib import Path

import pandas as pd
import pytest
from corpora import corpus, embedded
from examples import ROOT
from streamlit.testing.v1 import AppTest

from workbench.charts import trees
from workbench.text import TopicModel
from workbench.views import jobs

TABLE = corpus(90)
MARKUP = "<img src=x onerror=alert(1)> **moon** [a](b)"


def opened(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
    app.query_params.update(query)
    return checked(app.switch_page("workbench/views/topics.py").run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def add(app, **fields):
    app.file_uploader[0].set_value(("corpus.csv", TABLE.to_csv(index=False).encode(), "text/csv"))
    for field in app.text_input:
        field.set_value(fields.get(field.label, field.value))
    return checked(next(button for button in app.button if button.label == "Add").click().run())


def test_adding_a_corpus(encoders):
    app = add(opened(), Encoder="words")
    assert "Added 90 documents" in app.success[0].value
    assert TopicModel.load("documents.npz").texts == TABLE.text.tolist()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"Store": "../outside.npz"}, "plain file name"),
        ({"Encoder": "../model"}, "outside the working directory"),
    ],
)
def test_nothing_outside_the_working_directory(encoders, fields, message):
    assert message in add(opened(), **fields).error[0].value
    assert not list(Path().iterdir())


def test_a_search_lights_a_path_and_documents_stay_text(encoders, cli, monkeypatch):
    model = TopicModel("words").partial_fit([*TABLE.text, MARKUP], batch_size=40)
    model.save("s.npz")
    lit, draw = [], trees.tree
    monkeypatch.setattr(trees, "tree", lambda *given, **more: lit.append(more["lit"]) or draw(*given, **more))
    app, taxonomy = opened(query=MARKUP, cut="budget", budget="3"), model.index.taxonomy()
    assert lit == [set(taxonomy.path(taxonomy.leaves[90]))]
    markup = "".join(element.proto.body for element in app.get("html"))
    assert "&lt;img src=x onerror=alert(1)&gt; **moon** [a](b)" in markup
    assert "<img" not in markup
    for command in app.code:
        assert cli(*shlex.split(command.value)[1:]).returncode == 0
    assert pd.read_csv("hits.csv").text[0] == MARKUP


@pytest.mark.parametrize(
    "query", [{"batch": "1"}, {"like": "3", "hit": "2"}, {"concept": "x", "budget": "0"}]
)
def test_a_store_of_own_vectors(query):
    TopicModel().partial_fit(TABLE.text, embedded(TABLE), batch_size=40, details=TABLE[["label"]]).save("s")
    app = opened(**query)
    assert not app.error
    assert any(
        f"among {40 if 'batch' in query else 90} documents" in caption.value for caption in app.caption
    )


def test_two_slow_jobs_on_one_page(monkeypatch):
    TopicModel().partial_fit(TABLE.text, embedded(TABLE), batch_size=40).save("s")
    begin = jobs.Job._run
    monkeypatch.setattr(jobs, "PATIENCE", 0)
    monkeypatch.setattr(jobs.Job, "_run", lambda *arguments: time.sleep(0.3) or begin(*arguments))
    assert len(opened().get("vega_lite_chart")) == 2
