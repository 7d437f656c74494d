"""Recovery succeeds where the data allow it, and says so where they don't."""

import pandas as pd
import pytest
from examples import experiment
from scipy.stats import spearmanr

import workbench
from workbench.fitting import notes, recovery

RICH = experiment({"train": "learning", "blocks": 10}, {"test": "transfer", "blocks": 100})


def test_a_parameter_that_matters_is_recovered_and_one_that_does_not_is_not():
    # With c near 0 every similarity is 1, so s_x leaves no trace.
    design = RICH | {"models": {"context": {}, "blind": {"model": "context", "c": 1e-9}}}
    found = workbench.recover(design, free="s_x", people=20, confusion=False, evaluations=40)
    assert found.parameters.verdict.tolist() == ["recovered", "at most weak"]
    own = found.estimates.query("model == 'context'")
    assert found.parameters.spearman[0] == pytest.approx(spearmanr(own.true, own.value).statistic)
    assert own.true.between(0.01, 1).all()
    assert "recovers s_x of blind weakly at best" in notes.recovery(found)


def test_the_confusion_matrix():
    models = {"context": {}, "twin": {"model": "context"}, "sustain": {}}
    found = workbench.recover(
        RICH | {"models": models}, free=["s_x", "eta"], bounds={"s_x": "0.1:0.5"}, people=6, evaluations=30
    )
    shares = found.confusion.pivot(index="true_model", columns="chosen", values="share")
    assert shares.loc["context"].to_dict() == {"context": 0.5, "twin": 0.5, "sustain": 0}
    assert shares.loc["sustain", "sustain"] == 1


def test_the_command(cli):
    done = cli(
        "recover",
        "medin_schaffer_2",
        "--model",
        "cobweb",
        "--model",
        "context",
        "--people",
        5,
        "--evaluations",
        10,
    )
    assert "Model recovery" in done.stdout
    assert cli("recover", "medin_schaffer_2", "--people", 2).returncode == 2


@pytest.mark.parametrize(
    ("low", "high", "word"),
    [
        (0.7, 0.9, "recovered"),
        (0.5, 0.85, "at least weak"),
        (0.45, 0.65, "weak"),
        (0.1, 0.6, "at most weak"),
        (-0.2, 0.39, "not recovered"),
        (-0.53, 0.95, "too few people to tell"),
        (0.0, 0.99, "too few people to tell"),
    ],
)
def test_a_verdict_holds_over_the_whole_interval(low, high, word):
    assert recovery.verdict(low, high) == word


def test_five_people_in_perfect_order_settle_nothing():
    estimates = pd.DataFrame({"true": range(5), "value": range(5), "at_bound": None})
    assert recovery._agreement(estimates)["verdict"] == "too few people to tell"
