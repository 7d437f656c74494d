"""Replications as tables, and what the tables show."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from workbench.competitive.generator import GENES, probabilities
from workbench.errors import listing
from workbench.evolution.conditions import EVOLVED, UNBIASED, Replication

NO_ANSWER = "(none)"


def tables(
    replications: Mapping[tuple[str, int], Replication], categories: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """The keys are a learner and a seed."""
    parts = [_tables(replication, categories) for replication in replications.values()]
    joined = {
        name: pd.concat([part[name] for part in parts], keys=list(replications), names=["learner", "seed"])
        .reset_index(["learner", "seed"])
        .reset_index(drop=True)
        for name in parts[0]
    }
    return {"summary": _summary(joined["scores"]), **joined}


def _tables(replication: Replication, categories: Sequence[str]) -> dict[str, pd.DataFrame]:
    searches, at_birth, grown = replication
    scores = [(name, score.accuracy, at_birth[name].accuracy, score.dead) for name, score in grown.items()]
    fitness = [
        (name, generation, population.max(), population.mean())
        for name, outcome in searches.items()
        for generation, population in enumerate(outcome.history, 1)
    ]
    confusions = [
        (name, category, response, share)
        for name, score in grown.items()
        for category, shares in zip(categories, score.confusions, strict=True)
        for response, share in zip([*categories, NO_ANSWER], shares, strict=True)
        if share or response == category
    ]
    genome = searches[EVOLVED].champion
    return {
        "scores": pd.DataFrame(scores, columns=["condition", "accuracy", "at_birth", "dead_units"]),
        "fitness": pd.DataFrame(fitness, columns=["condition", "generation", "best", "mean"]),
        "confusions": pd.DataFrame(confusions, columns=["condition", "category", "response", "share"]),
        "champions": pd.DataFrame(genome, columns=list(GENES)).assign(probability=probabilities(genome)),
    }


def _summary(scores: pd.DataFrame) -> pd.DataFrame:
    """`lead` is how far the evolved generator is ahead of a condition, with Student's interval over seeds."""
    evolved = scores[scores.condition == EVOLVED].set_index(["learner", "seed"]).accuracy
    lead = scores.join(evolved.rename("evolved"), on=["learner", "seed"]).evolved - scores.accuracy
    lead = lead.mask(scores.condition == EVOLVED)
    groups = scores.assign(lead=lead, ahead=lead > 0).groupby(["learner", "condition"], sort=False)
    seeds, mean = groups.size(), groups.lead.mean()
    margin = groups.lead.sem() * stdtrit(np.maximum(seeds - 1, 1), 0.975)
    summary = {
        "seeds": seeds,
        "accuracy": groups.accuracy.mean(),
        "sd": groups.accuracy.std(),
        "at_birth": groups.at_birth.mean(),
        "dead_units": groups.dead_units.mean(),
        "lead": mean,
        "lead_low": mean - margin,
        "lead_high": mean + margin,
        "seeds_ahead": groups.ahead.sum().astype("Int64").mask(mean.isna()),
    }
    return pd.DataFrame(summary).reset_index()


def conclusions(summary: pd.DataFrame) -> dict[str, str]:
    """For each learner, in words. A difference counts only if its 95% interval leaves out 0."""
    said = {}
    for learner, rows in summary.groupby("learner", sort=False):
        controls = rows[rows.condition != EVOLVED].set_index("condition")
        gain, others = controls.loc[UNBIASED], controls.drop(UNBIASED)
        points = f"{100 * gain.lead:+.1f} points"
        if gain.seeds == 1:
            better = others.index[others.lead < 0]
            words = [
                f"The evolved generator changes accuracy by {points}, on one seed and so with no interval."
            ]
            words += [f"Higher still: {listing(better)}."] * bool(len(better))
        else:
            verdict = (
                "helps"
                if gain.lead_low > 0
                else "hurts"
                if gain.lead_high < 0
                else "makes no clear difference"
            )
            words = [f"The evolved generator {verdict} ({points})."]
            beaten, better = others.lead_low > 0, others.lead_high < 0
            kinds = {
                "It beats": beaten,
                "It loses to": better,
                "It is not clearly apart from": ~beaten & ~better,
            }
            words += [f"{start}: {listing(others.index[own])}." for start, own in kinds.items() if own.any()]
        said[str(learner)] = " ".join(words)
    return said
