"""The figures and tables of an evolution."""

from collections.abc import Iterator

from workbench.charts import prenatal
from workbench.evolution.replay import Lifetimes
from workbench.evolution.tables import conclusions
from workbench.report.paper import Figure, Table
from workbench.results.findings import Findings


def summary(findings: Findings) -> Iterator[Table]:
    caption = (
        "Test accuracy. The lead is how far the evolved generator is ahead, with its interval over seeds."
    )
    said = (f"{learner}: {text}" for learner, text in conclusions(findings.summary).items())
    yield Table("summary", " ".join([caption, *said]), findings.summary)
    yield Table("scores", "Test accuracy for each seed.", findings.scores)


def figures(findings: Findings) -> Iterator[Figure]:
    lifetimes = Lifetimes(findings)
    whose = f" The learner is {lifetimes.learner}, with seed {lifetimes.seed}."
    for name, (caption, chart) in prenatal.figures(lifetimes, findings.scores).items():
        yield Figure(
            name, caption + whose * (name != "accuracy"), chart, wide=not name.startswith("confusions")
        )
