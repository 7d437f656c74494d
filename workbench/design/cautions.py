"""What a valid design may mislead its author about."""

from collections.abc import Iterator

import numpy as np

from workbench.design.conditions import Group
from workbench.design.design import Design


def cautions(design: Design, cobweb: bool) -> Iterator[str]:
    """`cobweb`: whether it is among the models."""
    if not cobweb:
        return
    asks = {*cells.groups for cells in design.cells if cells.measure in ("familiarity", "typicality")}
    for phase in dict.fromkeys(*_uneven_tests(group, group in asks) for group in design.groups):
        yield (
            f"In the phase '{phase}', items differ in how many already seen values they show. Cobweb's "
            "familiarity leaves out the others, so it rates the more novel items as more familiar."
        )


def _uneven_tests(group: Group, measured: bool) -> Iterator[str]:
    """Familiarity decides between a pair, whether or not it is `measured`."""
    stimuli, learned = group.stimuli, np.empty(0, np.intp)
    for plan in group.timeline.plans:
        if not plan.spec.test:
            learned = np.union1d(learned, plan.pool)
            continue
        if not measured and plan.kind != "pair":
            continue
        shown = stimuli.options[plan.pool] if plan.kind == "pair" else plan.pool[None]
        known = np.zeros(shown.shape, int)
        for place, name in enumerate(stimuli.attributes):
            if name not in (*plan.spec.hide, *(plan.spec.ask or ["category"])):
                codes = stimuli.codes[shown, place]
                known += (codes >= 0) & np.isin(codes, stimuli.codes[learned, place])
        if np.ptp(known, axis=1).any():
            yield plan.name
