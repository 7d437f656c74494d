import pytest
from examples import ROOT
from streamlit.testing.v1 import AppTest


@pytest.mark.parametrize(
    ("page", "models", "shown"),
    [
        ("fit", ["context", "alcove"], "recognition"),
        ("fit", ["alcove"], "recognition"),
        ("sweep", ["context"], "classification"),
        ("sweep", ["alcove"], "recognition"),
    ],
)
def test_pages_take_rivals_even_for_a_measure_that_they_lack(page, models, shown):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
    app.query_params.update(experiment="hayes_roth", participants="2", model=models, comparison=shown)
    app.switch_page(f"workbench/views/{page}.py").run()
    assert not app.exception, app.exception[0].stack_trace
    assert not app.error, app.error[0].value
    assert app.get("vega_lite_chart")
