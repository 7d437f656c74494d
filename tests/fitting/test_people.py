"""Participants' own trials: reading them, replaying them, and getting known values back."""

import io
import math
from pathlib import Path

import numpy as np
import pytest
from examples import experiment

import workbench
from workbench import InputError
from workbench.design.design import Design
from workbench.design.people import read_people
from workbench.fitting.likelihood import Likelihood
from workbench.models.lineup import lineup

TRIALS = "participant,item,response,category\np,a1,A,A\np,b1,B,B\np,a2,B,A\np,n1,A,\n"


def fitted(text, design=None, **options):
    Path("trials.csv").write_text(text)
    fixed = {"models": "context", "parameters": {"s": 0.5, "gamma": 1, "lapse": 0}}
    return workbench.fit(design or experiment(), data="trials.csv", **fixed | options)


def test_the_likelihood_by_hand():
    # 000 with nothing stored; 111 with only an A stored; 001 is 1 from A and 2 from B; 100 is 1 and 2 from A, 2 from B.
    expected = math.log(0.5) + math.log(1e-9) + math.log(0.25 / 0.75) + math.log(0.75 / 1)
    (person,) = fitted(TRIALS).people.itertuples()
    assert person.log_likelihood == pytest.approx(expected)
    assert (person.responses, person.free, person.guessing) == (4, 0, pytest.approx(4 * math.log(0.5)))
    assert person.bic == pytest.approx(-2 * expected)


def test_each_person_is_replayed_in_their_own_order():
    rows = ["p,1,a1,A,A", "q,2,a1,A,A", "p,2,b1,A,B", "q,1,b1,A,B"]
    people = fitted("\n".join(["participant,trial,item,response,category", *rows])).people
    assert people.log_likelihood.tolist() == pytest.approx([math.log(0.5), math.log(0.5e-9)])


@pytest.mark.parametrize("label", ["context", "alcove", "sustain"])
@pytest.mark.parametrize("name", ["medin_schaffer_2", "smith_minda", "shepard_six_types"])
def test_a_replay_gives_the_probabilities_of_the_run(name, label):
    rule = {"gamma": 2, "lapse": 0.1}
    responses = workbench.run(name, participants=2, models=label, parameters=rule).responses
    design = Design.read(name)
    model = lineup(design, [label])[label].model_copy(update=rule)
    people = read_people(responses.to_csv(index=False), "responses", design)
    replayed = np.concatenate([Likelihood(design, person).probabilities(model) for person in people])
    assert replayed == pytest.approx(np.where(responses.response == "A", responses.p_A, responses.p_B))


def test_known_values_and_the_true_model_come_back():
    design = experiment(
        {"train": "learning", "blocks": 20},
        {"test": "transfer", "blocks": 1000},
        participants=3,
        response="sample",
    )
    truth = {"s_x": 0.1, "s_y": 0.6, "s_z": 0.6}
    responses = workbench.run(design, models="context", parameters=truth).responses
    found = workbench.fit(design, data=responses, models=["context", "sustain"], free=["s", "eta"])
    means = found.parameters.groupby("parameter").value.mean()
    assert means.s_x == pytest.approx(0.1, abs=0.02)  # the others hardly matter to these items
    true = workbench.fit(
        design, data=responses, models="context", parameters=truth | {"gamma": 1, "lapse": 0}
    )
    gains = (
        found.people[found.people.model == "context"].log_likelihood.to_numpy() - true.people.log_likelihood
    )
    assert gains.between(0, 8).all()  # twice the gain is chi-squared with 3 degrees of freedom
    assert found.people[found.people.best].model.tolist() == ["context"] * 3
    assert found.models.best_for.tolist() == [3, 0]
    assert found.people.groupby("participant").weight.sum().tolist() == pytest.approx([1] * 3)


def test_a_table_as_people_save_it():
    messy = "My study\n\n" + TRIALS.replace(",", ";").replace("item", "Item").replace("A;\n", "A;NA\n")
    assert fitted(messy).people.equals(fitted(TRIALS).people)
    upload = workbench.fit(experiment(), data=io.BytesIO(TRIALS.encode()), evaluations=10)
    assert upload.people.responses.tolist() == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRIALS.replace("a2", "a9"), "trials.csv, line 4: unknown item 'a9'"),
        (TRIALS.replace("b1,B", "b1,left"), "line 3: unknown response 'left'"),
        (TRIALS.replace("category", "label"), "the column 'category' is missing"),
        (TRIALS + ",a1,A,A\n", "line 6: the participant is empty"),
        (TRIALS + "q,a1,,A\n", "line 6: participant q has no response"),
        (
            "participant,trial,item,response,category\n" + "p,1,a1,A,A\n" * 2 + "p,2,a1,A,A\n" * 2,
            "line 5: trial 2 follows",
        ),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(InputError, match=message):
        fitted(text)


def test_a_phase_that_hides_features_must_be_named():
    with pytest.raises(InputError, match="the column 'phase' is missing"):
        fitted(TRIALS, experiment({"train": "learning"}, {"test": "transfer", "hide": ["x"]}))


def test_a_model_that_needs_labels_says_so():
    text = "participant,phase,item,response,category\np,learning,a1,A,\n"
    with pytest.raises(InputError, match="can't learn without a label"):
        fitted(text, models="sustain", parameters={})


def test_the_command(cli):
    Path("trials.csv").write_text("participant,item,response,category\n=1+1,4,A,A\n=1+1,12,B,B\n")
    done = cli(
        "fit",
        "medin_schaffer_2",
        "--data",
        "trials.csv",
        "--model",
        "context",
        "--evaluations",
        10,
        "--out",
        "out",
    )
    assert "Each person's best model" in done.stdout
    assert "'=1+1" in Path("out/people.csv").read_text()
    assert workbench.Findings.load("out").people.participant.tolist() == ["=1+1"]


def sheet(design):
    """`trial` starts again in each phase."""
    responses = workbench.run(design, participants=1, models="context").responses
    return responses[["participant", "phase", "trial", "item", "response", "category"]]


def test_trials_that_are_numbered_within_phases_are_put_in_the_schedules_order():
    trials = sheet(experiment())
    found = fitted(trials.sort_values("trial", kind="stable").to_csv(index=False))
    assert found.people.equals(fitted(trials.to_csv(index=False)).people)
    assert found.counts.iloc[0].tolist()[2:] == [15, 15, 7, 7]


def test_trials_that_contradict_the_schedule_are_refused():
    trials = sheet(experiment())
    labelled = trials.assign(category=trials.category.fillna("A"))
    for table, message in [
        (
            trials.sort_values("trial", kind="stable").drop(columns="trial"),
            "'learning' after one of 'transfer'",
        ),
        (labelled.rename(columns={"phase": "stage"}), "the column 'stage' holds the phases' names"),
        (labelled.drop(columns=["phase", "trial"]), "22 learning trials, where the schedule has 15"),
        (trials[trials.phase == "transfer"], "0 learning trials, where the schedule has 15"),
    ]:
        with pytest.raises(InputError, match=message):
            fitted(table.to_csv(index=False))


def test_probes_come_between_blocks_only():
    design = experiment({"train": "learning", "blocks": 3, "probe": {"test": "probe"}})
    trials = sheet(design)
    assert fitted(trials.to_csv(index=False), design).counts.tests.item() == 21
    with pytest.raises(InputError, match="against the schedule"):
        fitted(trials.sort_values("trial", kind="stable").to_csv(index=False), design)
