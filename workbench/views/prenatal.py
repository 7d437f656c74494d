"""Prenatal: an evolved pattern generator, and lives with and without its bias."""

import shlex
from pathlib import Path

import streamlit as st

import workbench
from workbench.charts import prenatal as charts
from workbench.errors import counted
from workbench.evolution import configuration
from workbench.evolution.conditions import EVOLVED, UNBIASED
from workbench.evolution.replay import Lifetimes
from workbench.evolution.tables import conclusions
from workbench.results.findings import Findings
from workbench.simulate.pieces import Progress
from workbench.views import address, catalogue, figures, jobs, text

ARMS = {"Without the bias": UNBIASED, "With the bias": EVOLVED}


def page() -> None:
    with st.sidebar:
        name = address.choice("Evolution", "evolution", catalogue.evolutions())
        source = configuration.source_of(name)
        spec = configuration.read(source)
        learner = address.choice("Learner", "learner", list(spec.learners))
        seed = address.choice("Seed", "evolution.seed", list(spec.seeds))
        life = address.number("Life", "life", 1, 1, spec.test_lives)
        whole = bool(source.record) or address.switch("Run every learner and seed", "evolution.whole")
    text.heading(
        spec.title,
        "A network learns from generated patterns before birth, and then from images. Only the generator evolves.",
    )
    options = [] if whole else ["--learner", learner, "--seed", str(seed), "--replications", "1"]
    command = shlex.join(["workbench", "evolve", name, *options, "--out", "evolved"])
    key = Path.cwd(), command, spec.model_dump_json()

    def run(progress: Progress) -> Findings:
        if source.record:
            return Findings.load(name)
        if whole:
            return workbench.evolve(name, progress=progress)
        return workbench.evolve(name, learners=learner, seed=seed, replications=1, progress=progress)

    findings = jobs.result("evolution", key, run, "Evolved {:,} of {:,} generations")
    lifetimes = jobs.result(
        "lifetimes", (findings, learner, seed), lambda _: Lifetimes(findings, learner, seed)
    )
    _outcome(findings, command)
    _one_life(lifetimes, life, command)
    _stages(lifetimes, life, command)
    _champion(findings, lifetimes, command)
    _confusions(lifetimes, command)


def _outcome(findings: Findings, command: str) -> None:
    summary = findings.summary
    text.section("Does it help?", f"Beside five controls, on {counted(summary.seeds[0], 'seed')}.")
    for learner, conclusion in conclusions(summary).items():
        st.markdown(f"**{text.escaped(learner)}.** {conclusion}")
    figures.show("accuracy", charts.accuracy(findings.scores), findings.scores, command)
    with st.expander("The table"):
        st.caption("The lead is the evolved generator's over that condition, with a 95% interval over seeds.")
        figures.table(summary)


def _when(moment: int) -> str:
    if moment < 0:
        return f"{counted(-moment, 'pattern')} before birth"
    return f"after {counted(moment, 'image')}" if moment else "birth"


def _one_life(lifetimes: Lifetimes, life: int, command: str) -> None:
    text.section("Through one life", "Both networks start from the same weights and meet the same images.")
    moments = lifetimes.moments
    moment = address.choice("Age", "moment", moments, moments[-1], st.select_slider, format_func=_when)
    arms = {title: lifetimes.units(condition, moment, life) for title, condition in ARMS.items()}
    figures.show("life", charts.weights(arms), lambda: charts.weights_table(arms), command)
    for column, (title, units) in zip(st.columns(2), arms.items(), strict=True):
        with column:
            st.caption(title)
            table = charts.wins_table(units, lifetimes.categories)
            figures.show(
                f"wins_{ARMS[title].split()[0]}", charts.wins(units, lifetimes.categories), table, command
            )
    usual = lifetimes.similar_pair()
    with st.container(horizontal=True):
        first = address.choice("Separation of", "first", lifetimes.categories, usual[0], width=160)
        second = address.choice("from", "second", lifetimes.categories, usual[1], width=160)
    st.caption("0 if their test images go to the same units in the same shares, and 1 if they share no unit.")
    course = lifetimes.course(first, second)
    figures.show("separation", charts.separation(course, life, moment), course, command)


def _stages(lifetimes: Lifetimes, life: int, command: str) -> None:
    text.section(
        "The weights at each stage",
        "Lighter is stronger. Below each unit are its label and its share of wins; a dead one has under 1%.",
    )
    stages = lifetimes.stages(life)
    figures.show("weights", charts.weights(stages), lambda: charts.weights_table(stages), command)


def _champion(findings: Findings, lifetimes: Lifetimes, command: str) -> None:
    text.section(
        "The generator's patterns", "The champion's Gaussians, each with the chance that it is shown."
    )
    champion = lifetimes.champion
    figures.show(
        "patterns", charts.patterns(lifetimes.patterns(), champion.probability.tolist()), champion, command
    )
    file = f"champion_{lifetimes.learner}_{lifetimes.seed}.json"
    st.download_button("Download the champion", findings.files[file], file, on_click="ignore")
    text.section(
        "Fitness by generation",
        "Validation scores. Each generation lives new lives, so the best can fall. Selected weights never breed.",
    )
    figures.show("fitness", charts.fitness(lifetimes.own("fitness")), lifetimes.own("fitness"), command)


def _confusions(lifetimes: Lifetimes, command: str) -> None:
    text.section("Confusions", "For each true category, the share of each answer over all test lives.")
    table = lifetimes.own("confusions")
    for column, (title, condition) in zip(st.columns(2), ARMS.items(), strict=True):
        with column:
            st.caption(title)
            own = table[table.condition == condition]
            figures.show(
                f"confusions_{condition.split()[0]}", charts.confusions(table, condition), own, command
            )


if __name__ == "__main__":
    page()
