"""The test lives of a finished evolution, lived again with and without the champion's bias."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.competitive.generator import GENES, pictures
from workbench.competitive.network import Floats
from workbench.errors import InputError, unknown
from workbench.evolution.api import Plan
from workbench.evolution.conditions import EVOLVED, UNBIASED, lives_for_test
from workbench.evolution.configuration import saved_source
from workbench.evolution.world import DEAD, NO_LABEL, Lives, Score, World
from workbench.results.findings import Findings

PRENATAL_MOMENTS, POSTNATAL_MOMENTS = 5, 24
PAPERS_PAIR = "7", "9"


class Lifetimes:
    """A moment is the number of lessons since birth. Below 0, it counts the patterns that are still to come."""

    def __init__(self, findings: Findings, learner: str | None = None, seed: int | None = None) -> None:
        _, spec, dataset = Plan.read(saved_source(findings))
        self.learner = next(iter(spec.learners)) if learner is None else learner
        self.seed, self.categories = spec.seed if seed is None else seed, dataset.categories
        for what, given, known in ("learner", self.learner, spec.learners), ("seed", self.seed, spec.seeds):
            if given not in known:
                raise InputError(unknown(what, given, known))
        self._findings, self._world = findings, World(spec, self.learner, self.seed, dataset)
        self._test, self._lives = self._world.test(dataset), lives_for_test(self._world)
        self.lives = len(self._lives.orders)
        self.champion = self.own("champions")
        self._genome = self.champion[list(GENES)].to_numpy()
        before = np.linspace(-spec.prenatal.patterns, 0, PRENATAL_MOMENTS)
        after = np.geomspace(1, len(self._world.rates), POSTNATAL_MOMENTS)
        self.moments: list[int] = np.unique(np.concatenate([before, after]).round().astype(int)).tolist()

    def own(self, table: str) -> pd.DataFrame:
        """The rows of one of the evolution's tables for this learner and seed."""
        rows = self._findings.tables[table]
        return rows[(rows.learner == self.learner) & (rows.seed == self.seed)].reset_index(drop=True)

    def patterns(self) -> Floats:
        return pictures(self._genome, *self._world.shape)

    def _networks(self, condition: str, moment: int, lives: Lives) -> Floats:
        if condition == UNBIASED:
            newborn = lives.weights
        else:
            shown = lives.luck.shape[1] + min(moment, 0)
            newborn = self._world.biased(self._genome, lives._replace(luck=lives.luck[:, :shown]))
        return self._world.grown(newborn, lives, slice(max(moment, 0)))

    def units(self, condition: str, moment: int, life: int = 1) -> pd.DataFrame:
        """Each unit's `weights` as a picture, its label, its share of training images, and its test `wins`."""
        if not 1 <= life <= self.lives:
            raise InputError(f"the life must be from 1 to {self.lives}, not {life}")
        network = self._networks(condition, moment, self._lives.only(life - 1))
        score = self._world.score(network, self._test)
        units = {
            "unit": range(1, network.shape[1] + 1),
            "label": [None if label == NO_LABEL else self.categories[label] for label in score.labels[0]],
            "share": score.shares[0],
            "dead": score.shares[0] < DEAD,
            "wins": list(score.held_out[0]),
            "weights": list(network[0, :, :-1].reshape(-1, *self._world.shape)),
        }
        return pd.DataFrame(units)

    def stages(self, life: int = 1) -> dict[str, pd.DataFrame]:
        first, last = self.moments[0], self.moments[-1]
        return {
            "Initial weights": self.units(UNBIASED, first, life),
            "Trained without the bias": self.units(UNBIASED, last, life),
            "After the prenatal phase": self.units(EVOLVED, 0, life),
            "Trained with the bias": self.units(EVOLVED, last, life),
        }

    @cached_property
    def _scores(self) -> dict[tuple[str, int], Score]:
        world, lives, scores = self._world, self._lives, {}
        for condition in UNBIASED, EVOLVED:
            networks, reached = lives.weights, 0
            for moment in self.moments:
                if moment <= 0:
                    networks = self._networks(condition, moment, lives)
                else:
                    networks, reached = world.grown(networks, lives, slice(reached, moment)), moment
                scores[condition, moment] = world.score(networks, self._test)
        return scores

    def similar_pair(self) -> tuple[str, str]:
        """The paper's example if these are digits, and otherwise the pair most confused without a bias."""
        if set(PAPERS_PAIR) <= set(self.categories):
            return PAPERS_PAIR
        shares = self._scores[UNBIASED, self.moments[-1]].confusions[:, :-1]
        first, second = np.triu_indices(len(shares), 1)
        worst = (shares + shares.T)[first, second].argmax()
        return self.categories[first[worst]], self.categories[second[worst]]

    def course(self, first: str, second: str) -> pd.DataFrame:
        """For each condition, moment and life: test accuracy, and how far two categories have separated."""
        for name in {first, second} - set(self.categories):
            raise InputError(unknown("category", name, self.categories))
        pair = self.categories.index(first), self.categories.index(second)
        rows = [
            (condition, moment, life, correct / len(self._test.labels), apart)
            for (condition, moment), score in self._scores.items()
            for life, (correct, apart) in enumerate(
                zip(score.correct, score.separation(*pair), strict=True), 1
            )
        ]
        return pd.DataFrame(rows, columns=["condition", "moment", "life", "accuracy", "separation"])
