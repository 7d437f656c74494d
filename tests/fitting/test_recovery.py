"""Recovery succeeds where the data allow it, and says so where they don't."""

import pytest
from examples import experiment
from scipy.stats import spearmanr

import workbench
from workbench.fitting import notes

RICH = experiment({"train": "learning", "blocks": 10}, {"test": "transfer", "blocks": 100})


def test_a_parameter_that_matters_is_recovered_and_one_that_does_not_is_not():
    # With c near 0 every similarity is 1, so s_x leaves no trace.
    design = RICH | {"models": {"context": {}, "blind": {"model": "context", "c": 1e-9}}}
    found = workbench.recover(design, free="s_x", people=20, confusion=False, evaluations=40)
    assert found.parameters.verdict.tolist() == ["recovered", "not recovered"]
    own = found.estimates.query("model == 'context'")
    assert found.parameters.spearman[0] == pytest.approx(spearmanr(own.true, own.value).statistic)
    assert own.true.between(0.01, 1).all()
    assert "does not recover s_x of blind" in notes.recovery(found)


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
