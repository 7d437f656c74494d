"""Every page with every bundled experiment, and what the pages promise, without a browser."""

import shlex
from pathlib import Path

import pytest
import yaml
from examples import ROOT, experiment
from streamlit.testing.v1 import AppTest

import workbench
from workbench.design.files import bundled

# Image experiments are slow at any size, so their pages run one sequence of two quick models.
FEW = {"participants": "1", "model": ["cobweb4v", "nearest"], "alpha.points": "2"}
SIX = ["fit", "sweep", "taxonomy", "steps", "design", "images"]


def opened(page, **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
    app.query_params.update(query)
    app.switch_page(f"workbench/views/{page}.py")
    return rerun(app)


def rerun(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def widget(elements, label):
    return next(element for element in elements if element.label == label)


def charts(app):
    return app.get("vega_lite_chart")


@pytest.mark.parametrize("page", SIX[:-1])
@pytest.mark.parametrize("name", [*bundled(), "free_sorting", "rule_or_integration"])
def test_every_page_with_every_experiment(page, name):
    few = "12" if name == "gluck_bower" else "3"  # someone has to meet its rarest patients
    app = opened(
        page, experiment=name, **FEW if "mnist" in name else {"participants": few, "alpha.points": "3"}
    )
    assert not app.error, app.error[0].value
    assert charts(app) or app.dataframe or app.info


@pytest.mark.parametrize("name", bundled())
def test_a_prediction_with_every_experiment(name):
    app = opened("steps", experiment=name, mode="prediction", **FEW if "mnist" in name else {})
    assert not app.error, app.error[0].value
    assert len(charts(app)) >= 3


def test_images():
    app = opened("images", participants="1", model=["pooled_convolutional", "nearest"])
    assert {"Overall", "Learning curves", "Confusions", "Learned filters"} <= {h.value for h in app.subheader}
    app = opened(
        "taxonomy", experiment="incremental_mnist", model="pooled_convolutional", tree="filters", trial="3"
    )
    assert not app.error
    assert "--filters" in app.code[0].value


@pytest.mark.parametrize("page", ["fit", "sweep"])
def test_the_command_under_a_figure_gives_the_pages_numbers(page, cli):
    query = {"experiment": "hayes_roth", "seed": "4", "participants": "5", "cobweb.max_nodes": "20"}
    app = opened(page, **query, **{"alpha.points": "2"})
    assert cli(*shlex.split(app.code[0].value)[1:]).returncode == 0
    saved = workbench.load("results")
    shown = app.session_state.jobs["run" if page == "fit" else page].future.result()
    assert saved.record["seed"] == 4
    assert saved.record["experiment"]["models"]["cobweb"]["max_nodes"] == 20
    for table in "means", "fits", "effects":
        assert getattr(saved, table).equals(getattr(shown, table))


@pytest.mark.parametrize(
    ("page", "query"), [("taxonomy", {}), ("steps", {}), ("steps", {"mode": "prediction", "nodes": "3"})]
)
def test_the_commands_of_the_tree_pages_run(page, query, cli):
    app = opened(page, experiment="shepard_six_types", condition="IV", participant="2", trial="9", **query)
    for command in {code.value for code in app.code}:
        assert "--participant 2 --condition IV" in command
        assert cli(*shlex.split(command)[1:], *["--force"] * ("--out" in command)).returncode == 0


def test_the_slider_changes_the_fit_and_the_url():
    app = opened("fit")
    widget(app.select_slider, "alpha").set_value(2.0)
    expected = workbench.run("medin_schaffer_2", parameters={"alpha": 2}).fits.spearman[0]
    assert rerun(app).metric[0].value == f"{expected:.3f}"
    assert app.query_params["cobweb.alpha"] == "2.0"
    assert opened("fit", **app.query_params).metric[0].value == f"{expected:.3f}"


def test_a_url_can_hold_anything():
    Path("../outside.yaml").write_text(yaml.safe_dump(experiment()))
    junk = {
        "participants": "1e99",
        "seed": "x",
        "cobweb.alpha": "nan",
        "model": "none",
        "trial": "-1",
        "concept": "z",
    }
    for page in "fit", "taxonomy":
        app = opened(page, **junk)
        assert charts(app)
        assert not app.error
    assert "not in this working directory" in opened("fit", experiment="../outside.yaml").warning[0].value


def test_two_parameters_give_a_heat_map():
    app = opened(
        "sweep",
        vary=["alpha", "max_nodes"],
        participants="3",
        **{"alpha.points": "2", "max_nodes.points": "2"},
    )
    assert '"rect"' in charts(app)[0].proto.spec


def test_own_files_and_saved_results_are_listed_and_an_edit_is_noticed():
    design = experiment(comparisons={"c": {"measure": "p_A", "by": "item"}})
    Path("mine.yaml").write_text(yaml.safe_dump(design | {"title": "first"}))
    workbench.run("hayes_roth", participants=2, out="results/one")
    workbench.sweep("hayes_roth", {"alpha": [1, 2]}, participants=2, out="results/many")
    app = opened("fit", experiment="mine.yaml")
    assert {"mine.yaml", "saved: results/one", "saved: results/many"} <= set(app.sidebar.selectbox[0].options)
    Path("mine.yaml").write_text(yaml.safe_dump(design | {"participants": 0}))
    assert "mine.yaml, line" in rerun(app).error[0].value
    for folder in "one", "many":
        for page in SIX[:4]:
            assert charts(opened(page, experiment=f"results/{folder}/run.json"))


def test_an_edit_survives_an_error_and_a_change_of_page_and_runs():
    app = opened("design")
    text = app.text_area[0].value
    app.text_area[0].set_value(broken := text.replace("blocks: 16", "blokcs: 16"))
    assert "did you mean 'blocks'" in rerun(app).error[0].value
    assert "▶" in app.code[0].value
    widget(app.button, "Run").click()
    assert "blokcs" in rerun(app).error[0].value
    assert "draft" not in app.session_state
    rerun(app.switch_page("workbench/views/fit.py"))
    assert rerun(app.switch_page("workbench/views/design.py")).text_area[0].value == broken
    app.text_area[0].set_value(text.replace("participants: 32", "participants: 7"))
    widget(rerun(app).button, "Run").click()
    assert widget(rerun(app).number_input, "Participants").value == 7
    assert opened("design").text_area[0].value == text  # another tab


@pytest.mark.parametrize(
    "key", ["stimuli: {}", "stimuli: {{images: {}}}", "stimuli: {{features: {{x: [0]}}, items: {}}}"]
)
def test_pasted_yaml_stays_inside_the_working_directory(key):
    secret = Path("../secret.csv").resolve()
    secret.write_text("id,password\n1,hunter2\n")
    Path("link.csv").symlink_to(secret)
    app = opened("design")
    for path in secret, "../secret.csv", "link.csv", "../absent.csv":
        app.text_area[0].set_value(key.format(path) + "\nschedule: [{test: t}]")
        assert "outside the working directory" in rerun(app).error[0].value


def test_a_link_inside_a_folder_of_pictures_leads_nowhere_outside():
    Path("pictures/cats").mkdir(parents=True)
    Path("pictures/cats/1.png").symlink_to(Path("../private.png").resolve())
    app = opened("design")
    app.text_area[0].set_value("stimuli: {images: pictures}\nschedule: [{test: t}]")
    assert "outside the working directory" in rerun(app).error[0].value


def test_uploads_are_read_by_name():
    app = opened("design")
    app.text_area[0].set_value("stimuli: {features: {x: [0, 1]}, items: mine.csv}\nschedule: [{test: t}]")
    assert "mine.csv" in rerun(app).error[0].value
    app.file_uploader[0].set_value([("mine.csv", b"id;code\nq;1\n", "text/csv")])
    assert rerun(app).dataframe[0].value.item.tolist() == ["q"]
