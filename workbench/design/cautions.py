"""What a valid design may mislead its author about."""

from collections.abc import Iterator

import numpy as np

from workbench.design.conditions import Group
from workbench.design.design import Design


def cautions(design: Design) -> Iterator[str]:
    asks = dict.fromkeys(
        group for cells in design.cells if cells.measure == "familiarity" for group in cells.groups
    )
    for phase in dict.fromkeys(phase for group in asks for phase in _uneven_tests(group)):
        yield (
            f"In the phase '{phase}', items differ in how many already seen values they show. Cobweb's "
            "familiarity leaves out the others, so it rates the more novel items as more familiar."
        )


def _uneven_tests(group: Group) -> Iterator[str]:
    stimuli, learned = group.stimuli, np.empty(0, np.intp)
    for plan in group.timeline.plans:
        if not plan.spec.test:
            learned = np.union1d(learned, plan.pool)
            continue
        known = np.zeros(len(plan.pool), int)
        for place, name in enumerate(stimuli.attributes):
            if name not in (*plan.spec.hide, plan.spec.ask or "category"):
                codes = stimuli.codes[plan.pool, place]
                known += (codes >= 0) & np.isin(codes, stimuli.codes[learned, place])
        if known.min() < known.max():
            yield plan.name
