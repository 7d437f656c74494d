import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from examples import CLASSICS, experiment

import workbench
from workbench import InputError

TABLES = ["means", "fits", "effects"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("format", ["parquet", "csv"])
@pytest.mark.parametrize("name", CLASSICS)
def test_a_folder_loads_whole_and_its_record_repeats_it(name, format):
    results = workbench.run(name, participants=3, seed=5, parameters={"alpha": 0.3})
    results.save("first", format=format)
    loaded = workbench.load("first")
    for table in [*TABLES, "responses"]:
        expected = getattr(results, table)
        if format == "csv":  # which keeps neither the order of levels nor those that no row has
            texts = list(expected.select_dtypes("category"))
            expected = expected.astype(dict.fromkeys(texts, "str")).astype(dict.fromkeys(texts, "category"))
        pd.testing.assert_frame_equal(getattr(loaded, table), expected, check_exact=True)
    shutil.copy("first/run.json", "alone.json")
    workbench.run("alone.json", out="second", format=format)
    assert contents("second") == contents("first")


def test_a_sweep_saves_responses_only_on_request():
    workbench.sweep("hayes_roth", {"alpha": [1, 2]}, participants=2, out="lean")
    workbench.sweep("lean/run.json", keep_responses=True).save("full")
    assert contents("full")["fits.csv"] == contents("lean")["fits.csv"]
    assert set(workbench.load("full").responses.alpha) == {1, 2}
    with pytest.raises(InputError, match="kept no responses"):
        workbench.load("lean").responses  # noqa: B018


def test_earlier_results_are_replaced_only_by_force_and_other_files_stay():
    results = workbench.run(experiment(), out="r")
    Path("r/notes.txt").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        results.save("r")
    workbench.load("r").save("r", format="csv", force=True)
    assert set(contents("r")) == {
        "run.json",
        "notes.txt",
        "responses.csv",
        *(f"{name}.csv" for name in TABLES),
    }
    assert len(workbench.load("r").responses) == len(results.responses)
    Path("thesis").mkdir()
    Path("thesis/means.csv").write_text("mine")
    with pytest.raises(InputError, match="not a results folder"):
        results.save("thesis", force=True)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_leaves_the_earlier_results_and_nothing_else(failure):
    workbench.run(experiment(), out="r")
    before = contents("r")

    def fail(done, total):
        raise failure

    with pytest.raises((KeyboardInterrupt, InputError)):
        workbench.run(experiment(seed=1), out="r", force=True, progress=fail)
    assert [path.name for path in Path().iterdir()] == ["r"]
    assert contents("r") == before


def test_names_stay_text_in_a_spreadsheet_and_come_back_as_typed():
    names = {"a1": "=1+1", "a2": "'quoted", "a3": "-1", "b1": "NA", "b2": "@x"}
    design = experiment(items={old: {"id": new} for old, new in names.items()})
    workbench.run(design | {"comparisons": {"+c": {"measure": "p_A", "by": "item"}}}, out="r", format="csv")
    assert "cobweb,'+c,'=1+1," in Path("r/means.csv").read_text()
    assert ",=1+1" not in Path("r/responses.csv").read_text()
    loaded = workbench.load("r")
    assert loaded.means.item.tolist()[:5] == list(names.values())
    assert set(loaded.responses.item) >= set(names.values())


def test_damaged_and_newer_folders_are_refused():
    workbench.run("hayes_roth", participants=2, out="r")
    for name in "responses.parquet", "means.csv", "run.json":
        Path("r", name).write_bytes(Path("r", name).read_bytes()[:300])
        with pytest.raises(InputError, match=name):
            workbench.load("r").responses  # noqa: B018
    Path("r/run.json").write_text(json.dumps({"format": 99, "experiment": {}}))
    with pytest.raises(InputError, match="newer"):
        workbench.load("r")
