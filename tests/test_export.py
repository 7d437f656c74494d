"""Exported trial lists are the simulated participants' trials, and people's responses to them can be fitted."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from examples import experiment
from PIL import Image

import workbench
from workbench.design.design import Design
from workbench.design.files import Source
from workbench.design.people import read_people
from workbench.errors import InputError
from workbench.fitting.likelihood import Likelihood
from workbench.fitting.recovery import simulate_person
from workbench.models.lineup import lineup


def read(paths):
    return pd.concat([pd.read_csv(path, dtype=str) for path in paths], ignore_index=True)


def filled(spec, participants, **options):
    """The exported rows that a model's participants met, with their responses and those responses' probabilities."""
    design = Design.read(spec, participants)
    trials = read(workbench.export(design, "trials", force=True))
    results = workbench.run(design, **options).responses
    turn = results.condition.cat.codes.astype(int) + 1
    given = pd.DataFrame(
        {"participant": ((results.participant - 1) * len(design.groups) + turn).astype(str)}
        | {
            "phase": results.phase.astype(str),
            "trial": results.trial,
            "response": results.response.astype(str),
        }
        | {
            "met": results.item.astype(str),
            "chance": [row[f"p_{row['response']}"] for row in results.to_dict("records")],
        }
    )
    trials["trial"] = trials.groupby(["participant", "phase"]).cumcount() + 1
    trials = trials.merge(given, how="left")
    trials = trials[trials.response.notna() | (trials.kind == "observe")].drop(columns="trial")
    assert (trials.met.dropna() == trials.item[trials.met.notna()]).all()
    return trials


MIXED = experiment(
    {
        "train": "a",
        "ask": ["x", "category"],
        "feedback": 0.5,
        "blocks": 3,
        "probe": {"test": "p", "hide": "z"},
    },
    {"test": "t", "ask": "y", "hide": "category"},
    counterbalance=True,
)
NOISY = experiment()
NOISY["stimuli"]["features"]["my noise"] = {"random": 3}
NOISY_PAIRS = experiment({"train": "a", "blocks": 4}, {"test": "t", "items": ["pair"], "repeats": 9})
NOISY_PAIRS["stimuli"]["features"]["noise"] = {"random": 3}
NOISY_PAIRS["stimuli"]["items"].append({"id": "pair", "pair": ["a1", "n1"]})
DRAWN_PAIRS = {
    "stimuli": {
        "features": {"x": "numeric", "y": ["a", "b", "c"]},
        "categories": ["A"],
        "items": [{"id": "pair", "pair": ["new_1", "new_2"]}],
        "generate": [
            {"id": "old", "n": 5, "between": [0, 2], "category": "A"},
            {"id": "new", "n": 2, "between": [0, 2]},
        ],
    },
    "schedule": [{"observe": "o", "items": {"category": "A"}}, {"test": "t", "items": ["pair"]}],
}


@pytest.mark.parametrize(
    ("spec", "model"),
    [
        *(
            (name, "context")
            for name in ("dot_distortions", "interleaving", "weather_prediction", "reversal")
        ),
        *((name, "context") for name in ("medin_altom_1", "murphy_smith", "medin_schaffer_2")),
        ("rule_or_integration", "alcove"),
        ("inference_learning", "nearest"),
        (MIXED, "nearest"),
        (NOISY, "context"),
        (NOISY_PAIRS, "context"),
        (DRAWN_PAIRS, "context"),
    ],
    ids=lambda value: value if isinstance(value, str) else None,
)
def test_a_model_that_reads_the_exported_trials_back_meets_what_it_met(spec, model):
    trials = filled(spec, 2, models=model)
    design = Design.read(spec, seed=99)  # so that nothing can come from drawing again
    chosen = lineup(design, [model])[model]
    for person in read_people(trials.to_csv(index=False), "people.csv", design):
        expected = trials.chance[trials.participant == person.name].dropna()
        assert Likelihood(design, person).probabilities(chosen) == pytest.approx(expected.to_numpy())
    simulated = simulate_person(design, chosen, 1, "one")
    assert (Likelihood(design, simulated).probabilities(chosen) > 0).all()


def test_known_parameters_are_fitted_back_from_an_export(cli):
    spec = Source.of("rule_or_integration").document.data | {"response": "sample", "models": {"context": {}}}
    Path("design.yaml").write_text(json.dumps(spec))
    filled("design.yaml", 4, parameters={"c": 2.5}).to_csv("people.csv", index=False)
    done = cli("fit", "design.yaml", "--data", "people.csv", "--free", "c", "--out", "fit")
    assert done.returncode == 0, done.stderr
    found = pd.read_csv("fit/parameters.csv").value
    assert len(found) == 8
    assert np.exp(np.log(found).mean()) == pytest.approx(2.5, rel=0.15)


def test_data_as_psychopy_gives_them_back():
    """Its reader makes numbers of ids, and its data have rows for screens that are no trials."""
    clean = filled("medin_altom_4", 2, models="context")
    mangled = clean.assign(item=clean.item.astype(float))
    mangled = pd.concat([pd.DataFrame({"participant": ["1"], "welcome.started": ["0.1"]}), mangled])
    design = Design.read("medin_altom_4")
    assert read_people(mangled.to_csv(index=False), "a", design) == read_people(
        clean.to_csv(index=False), "b", design
    )


def test_an_export_that_was_sorted_is_put_back_in_order():
    clean, design = filled("medin_schaffer_2", 2, models="context"), Design.read("medin_schaffer_2")
    tables = (table.to_csv(index=False) for table in (clean, clean.sort_values(["participant", "item"])))
    as_run, as_sorted = (read_people(table, "people.csv", design) for table in tables)
    assert as_sorted == as_run


def test_generated_items_must_be_in_the_data():
    trials = filled("rule_or_integration", 1, models="context").drop(columns="orientation")
    with pytest.raises(InputError, match="'orientation' is missing"):
        workbench.fit("rule_or_integration", data=trials)


def test_counterbalancing_is_one_relabelling_for_each_person():
    trials = read(workbench.export("medin_schaffer_2", "trials", participants=12))
    features = ["color", "form", "size", "number"]
    layouts = set()
    for _, own in trials.groupby("participant"):
        sources = [[f for f in features if (own[f] == own[f"shown_{g}"]).nunique() == 1] for g in features]
        assert sorted(sources) == sorted([f] for f in features)
        layouts.add(str(sources))
    assert len(layouts) > 5


def test_labels_are_given_only_where_people_see_them():
    trials = read(
        workbench.export(experiment({"train": "a", "feedback": 0.5, "blocks": 9}, {"test": "t"}), "trials")
    )
    assert (trials.category.notna() == (trials.feedback == "1")).all()
    assert trials.groupby("phase").category.count().to_dict() == {"a": pytest.approx(270, abs=40), "t": 0}
    assert trials.correct_answer.notna().equals(trials.role == "old")


def test_jspsych_gets_the_same_trials():
    (table, *_), (script, *_) = (workbench.export(MIXED, to, to=to) for to in ("psychopy", "jspsych"))
    blocks = json.loads(script.read_text().removeprefix("const trialList = ").rstrip(";\n"))["blocks"]
    assert [(block["phase"], block["ends_with"]) for block in blocks] == [("a", "a"), ("p", "a")] * 3 + [
        ("t", "t")
    ]
    rows = pd.DataFrame([*block["timeline_variables"] for block in blocks])
    assert rows.to_csv(index=False) == table.read_text()
    assert (script.parent / "timeline.js").is_file()


def test_images_are_written_beside_the_lists():
    spec = {"stimuli": "mnist", "schedule": [{"train": "a", "sample": 3}], "participants": 1}
    stimuli = Design.read(spec).groups[0].stimuli
    for trial in read(workbench.export(spec, "trials")).itertuples():
        pixels = stimuli.numbers[stimuli.ids.index(trial.item), ..., 0]
        assert np.array_equal(Image.open(Path("trials", trial.image)), pixels)


@pytest.mark.parametrize("role", ["[print(1)]", "=1+1", "NA", "1,5"])
def test_a_name_that_psychopy_would_not_keep_is_refused(role):
    with pytest.raises(InputError, match="can't be exported"):
        workbench.export(experiment(items={"n1": {"role": role}}), "trials")
    assert not list(Path().iterdir())


def test_an_export_replaces_only_its_own_files_and_only_by_force(cli):
    assert cli("export", "reversal", "--participants", "3").returncode == 0
    Path("trials/data_1.csv").write_text("kept")
    assert "--force" in cli("export", "reversal").stderr
    assert cli("export", "reversal", "--participants", "1", "--force").returncode == 0
    names = ["data_1.csv", "export.json", "participant_1.csv", "participant_2.csv"]
    assert sorted(path.name for path in Path("trials").iterdir()) == names


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_force_keeps_an_edited_page_and_says_so(caplog):
    workbench.export(experiment(), "out", to="jspsych", participants=2)
    for name in "timeline.js", "participant_2.js":
        Path("out", name).write_text("mine")
    for seed in 1, 2:
        before = contents("out")
        workbench.export(experiment(), "out", to="jspsych", participants=1, seed=seed + 50, force=True)
        after = contents("out")
        assert {name for name in before if before[name] != after[name]} == {"participant_1.js", "export.json"}
    assert "Kept with your changes in out: participant_2.js, timeline.js" in caplog.text


@pytest.mark.parametrize("name", ["participant_1.csv", "participant_3.csv"])
def test_force_replaces_nothing_if_the_users_work_is_in_the_way(name):
    workbench.export(experiment(), "out", participants=2)
    Path("out", name).write_text("responses")
    before = contents("out")
    with pytest.raises(InputError, match=f"{name} is not as an export wrote it"):
        workbench.export(experiment(), "out", participants=3, force=True)
    assert contents("out") == before


def test_a_feature_named_image_is_no_picture():
    spec = experiment()
    spec["stimuli"]["features"] = {name: ["0", "1"] for name in ("image", "y", "z")}
    pictures = {"stimuli": "mnist", "schedule": [{"train": "a", "sample": 3}]}
    for given, images in (spec, "false"), (pictures, "true"):
        (script,) = workbench.export(given, images, to="jspsych", participants=1)
        assert f'"images":{images}' in script.read_text()


def test_a_drawn_feature_that_jspsych_would_overwrite_is_refused():
    spec = experiment()
    spec["stimuli"]["features"]["rt"] = {"random": 2}
    with pytest.raises(InputError, match="a column 'rt' already"):
        workbench.export(spec, "out", to="jspsych")


def test_the_responses_say_what_was_shown():
    spec = experiment(
        {"train": "a", "feedback": 0.5, "blocks": 4}, {"test": "t", "items": ["pair"], "repeats": 9}
    )
    spec["stimuli"]["features"]["noise"] = {"random": 3}
    spec["stimuli"]["items"].append({"id": "pair", "pair": ["a1", "n1"]})
    columns = ["feedback", "noise", "second_noise"]
    exported = read(workbench.export(spec, "trials"))[columns]
    assert workbench.run(spec).responses[columns].to_csv(index=False) == exported.to_csv(index=False)
    assert (exported.nunique() > 1).all()


def test_feedback_is_a_column_at_every_point_of_a_sweep_and_only_where_it_can_be_withheld():
    table = workbench.sweep(experiment(), {"learning.feedback": [1, 0]}, keep_responses=True).responses
    assert (
        table.feedback.tolist() == ((table["learning.feedback"] == 1) & (table.phase == "learning")).tolist()
    )
    assert "feedback" not in workbench.run(experiment()).responses
    with pytest.raises(InputError, match=r"did you mean 'learning\.blocks'"):
        workbench.sweep(experiment(), {"lerning.blocks": [1, 2]})
