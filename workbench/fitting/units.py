"""Parameters that count per unit of a numeric feature, so that their usual range depends on the stimuli."""

import math
from collections.abc import Iterable

import numpy as np

from workbench.design.design import Design
from workbench.models.alcove import AlcoveModel
from workbench.models.protocol import Model
from workbench.models.similarity import SimilarityModel

STEEPEST, LEAST_SIMILARITY = 30, 1e-9  # -ln of the similarity across a feature's whole range; the least s
MOST_STEPS = 10  # into which a feature's range is divided, however many values it has


class Units:
    def __init__(self, designs: Iterable[Design]) -> None:
        self._ranges: dict[str, float] = {}
        self._steps: dict[str, float] = {}  # between neighbouring values
        self._nominal = False
        for stimuli in (*(group.stimuli for group in design.groups) for design in designs):
            self._nominal |= len(stimuli.attributes) > 1
            for name in stimuli.numeric:
                values = np.unique(stimuli.column(name)[~np.isnan(stimuli.column(name))])
                if len(values) > 1:
                    extent = float(np.ptp(values))
                    step = extent / min(len(values) - 1, MOST_STEPS)
                    self._ranges[name] = max(self._ranges.get(name, 0), extent)
                    self._steps[name] = min(self._steps.get(name, step), step)

    def span(self, model: Model, name: str) -> float:
        """If it is a numeric feature's `s`, the power that gives the similarity across the feature's range."""
        if isinstance(model, SimilarityModel) and name.startswith("s_"):
            return float(model.c * self._ranges.get(name.removeprefix("s_"), 0) ** model.shape)
        return 0

    def usual(self, model: Model, name: str) -> list[float]:
        """The parameter's `examples`, which are for features that differ by 1, in the stimuli's units."""
        examples = type(model).model_fields[name].examples or []
        if span := self.span(model, name):
            return [max(math.exp(-STEEPEST / span), LEAST_SIMILARITY), 1.0]
        if name == "c" and self._ranges and isinstance(model, SimilarityModel | AlcoveModel):
            differences = [*self._ranges.values(), *self._steps.values(), *[1] * self._nominal]
            sizes = np.array(differences) ** getattr(model, "shape", 1)
            return [*np.clip([min(examples) / sizes.max(), max(examples) / sizes.min()], 1e-9, 1e6).tolist()]
        return examples
