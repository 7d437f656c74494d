"""The tables of Cobweb's ablations, in ablations.md."""

from concurrent.futures import ProcessPoolExecutor

import pandas as pd
from update import number, table

import workbench
from workbench.design.design import Design
from workbench.fitting.comparison import studies

ALPHAS, PARTICIPANTS = [0.01, 0.1, 0.5, 1, 2], 100
THEORY = "the theory"
VARIANTS = {
    THEORY: {},
    "flat": {"structure": "flat"},
    "guesses": {"utility": "guesses"},
    "no merge": {"merge": False},
    "no split": {"split": False},
    "no 1/K": {"divide_by_k": False},
    "greedy": {"search": "greedy"},
    **{f"{name} weights": {"weights": name} for name in ("posterior", "prior", "path", "best")},
}


def outcome(study, parameters):
    """The Spearman of the first comparison with people, and the effects, at the best alpha on a fresh seed."""
    design = Design.read(study)
    name = next(comparison.name for comparison in design.comparisons if comparison.human is not None)
    swept = workbench.sweep(design, {"alpha": ALPHAS}, models="cobweb", parameters=parameters, jobs=1)
    alpha = next(iter(swept.best(name).alpha), ALPHAS[0])
    fresh = {"participants": PARTICIPANTS, "seed": design.spec.seed + 1, "jobs": 1}
    results = workbench.run(design, models="cobweb", parameters=parameters | {"alpha": alpha}, **fresh)
    return alpha, results.fits.set_index("comparison").spearman[name], results.effects


def tables():
    designs = {name: Design.read(name) for name in studies()}
    cells, spearmans, verdicts = {}, {}, {}
    with ProcessPoolExecutor() as pool:
        outcomes = {
            (variant, study): pool.submit(outcome, study, parameters)
            for variant, parameters in VARIANTS.items()
            for study, design in designs.items()
            if not ("utility" in parameters and any(group.stimuli.numeric for group in design.groups))
        }
        for (variant, study), future in outcomes.items():
            alpha, spearmans[variant, study], effects = future.result()
            cells[variant, study] = f"{number(spearmans[variant, study]) or 'none'} ({alpha:g})"
            verdicts |= {(variant, study, e.effect): e.verdict for e in effects.itertuples()}
    spearmans, holds = pd.Series(spearmans).fillna(0), pd.Series(verdicts) == "holds"
    totals, changes = [], []
    for variant in VARIANTS:
        own, usual = holds[variant], holds[THEORY].reindex(holds[variant].index)
        gain = (spearmans[variant] - spearmans[THEORY]).mean()
        lost, won = own.index[usual & ~own], own.index[own & ~usual]
        totals.append([variant, number(gain, 3), f"{own.sum()} of {len(own)}", len(lost), len(won)])
    for (study, effect), usual in holds[THEORY].items():
        others = [v for v in VARIANTS if holds.get((v, study, effect), usual) != usual]
        if others or not usual:
            verdict = "holds" if usual else f"**{verdicts[THEORY, study, effect]}**"
            changes.append([f"`{study}`", effect, verdict, ", ".join(others) or "none"])
    rows = [[f"`{study}`", *(cells.get((variant, study), "–") for variant in VARIANTS)] for study in designs]
    return "\n".join(
        [
            "## In all\n",
            table(["variant", "mean change in Spearman", "effects that hold", "lost", "gained"], totals),
            "## Spearman (and alpha) by study\n",
            table(["study", *VARIANTS], rows),
            "## Effects that change, or that the theory lacks\n",
            table(["study", "effect in people", "the theory", "variants that lose or gain it"], changes),
        ]
    )
