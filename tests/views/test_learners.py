"""The pages Rules and Prenatal, without a browser."""

import shlex
from pathlib import Path

import pytest
from examples import ROOT
from streamlit.testing.v1 import AppTest

import workbench
from workbench.charts import prenatal
from workbench.charts.style import render

QUICK = "images: digits\nreplications: 2\ntest_lives: 2\nevolution: {generations: 2, population: 4}\n"


def opened(page, query=None):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
    app.query_params.update(query or {})
    return rerun(app.switch_page(f"workbench/views/{page}.py"))


def rerun(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    assert not app.error, app.error[0].value
    return app


def edited(app, **edits):
    key = f"sheet {app.session_state.sheet.version}"
    app.session_state[key] = {"edited_rows": {}, "added_rows": [], "deleted_rows": []} | edits
    return rerun(app)


def test_rules_appear_and_vanish():
    app = opened("rules")
    assert app.subheader[0].value == "5 rules"
    edited(app, deleted_rows=[4])
    assert "if Height = Tall and Eyes = Blue then +" in app.success[0].value
    assert "if Height = Tall and Hair = Red and Eyes = Blue then +" in app.warning[0].value
    edited(app, edited_rows={0: {"column 3": "-"}})
    shared = opened("rules", dict(app.query_params))
    assert shared.session_state.sheet.rules == app.session_state.sheet.rules
    assert [rule.rows for rule in shared.session_state.sheet.rules if rule.label == "+"] == [[6, 7]]


def test_attributes_come_and_go_and_objects_are_classified():
    app = opened("rules", {"object.Eyes": "Hazel", "rules.girts": "True"})
    assert any(text.value == "Class: ` - `" for text in app.markdown)
    app.selectbox(key="old attribute").select("Hair")
    assert rerun(app).subheader[1].value == "Rows in no rule"
    app.text_input(key="new attribute").input("Hat")
    assert list(rerun(app).session_state.sheet.now) == ["Height", "Eyes", "Hat", "Class"]
    assert edited(app, deleted_rows=list(range(8))).subheader[0].value == "0 rules"


@pytest.mark.parametrize("saved", [False, True])
def test_an_evolution_and_its_slider(saved, cli):
    Path("quick.yaml").write_text(QUICK)
    if saved:
        workbench.evolve("quick.yaml", out="done")
    app = opened("prenatal", {"evolution": "done" if saved else "quick.yaml", "evolution.seed": "2"})
    assert len(app.get("vega_lite_chart")) == 10
    before = app.get("vega_lite_chart")[1].proto.spec
    app.select_slider[0].set_value(0)
    assert rerun(app).get("vega_lite_chart")[1].proto.spec != before
    assert cli(*shlex.split(app.code[0].value)[1:]).returncode == 0
    assert Path("evolved/champion_plain_2.json").exists()


def test_every_figure_of_an_evolution_exports():
    Path("quick.yaml").write_text(QUICK)
    findings = workbench.evolve("quick.yaml")
    made = prenatal.figures(workbench.Lifetimes(findings), findings.scores)
    drawn = {name: render(chart, "svg") for name, (_, chart) in made.items()}
    assert (drawn["weights"].count(b"<image"), b"Validation accuracy" in drawn["fitness"]) == (40, True)
