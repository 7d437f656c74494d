import importlib
import math

import numpy as np
import pytest
from examples import ROOT, experiment
from naive import NaiveCobweb, highest

import workbench
from workbench.cobweb.statistics import Instances
from workbench.models.cobweb import CobwebModel
from workbench.models.protocol import Task, Trials

SIZES = [2, 3, 2, 2, 2]
TASK = Task({name: "012"[:size] for name, size in zip([*"abcd", "category"], SIZES, strict=True)})
ABLATIONS = [
    {"structure": "flat"},
    {"utility": "guesses"},
    {"merge": False},
    {"split": False},
    {"divide_by_k": False},
    {"search": "greedy"},
    *({"weights": weights} for weights in ("posterior", "prior", "path", "best")),
    {"structure": "flat", "utility": "guesses", "weights": "posterior"},
    {"split": False, "search": "greedy", "weights": "path"},
]


class NaiveAblated(NaiveCobweb):
    def __init__(self, model, seed):
        super().__init__(model.alpha, seed)
        self.model, self.flat = model, model.structure == "flat"
        self.offered = [0, 1] + [2] * (model.merge and not self.flat) + [3] * model.split

    def entropy(self, instances, within):
        if self.model.utility == "information":
            return super().entropy(instances, within)
        pairs = [*x.items() for x in instances]
        return -sum((pairs.count(pair) / len(instances)) ** 2 for pair in set(pairs))

    def utility(self, parts):
        return super().utility(parts) * (1 if self.model.divide_by_k else len(parts))

    def likelihood(self, x, concept):
        return math.exp(self.score(x, concept, None))

    def found(self, x):
        if self.model.search == "best_first":
            return list(self.search(x, self.model.max_nodes))
        path = [self.root]
        while path[-1].children and len(path) < self.model.max_nodes:
            path.append(
                highest(path[-1].children, lambda c: self.score(x, c, None), lambda c: self.luck(c.id))
            )
        return path

    def weight(self, x, concept, found):
        def posterior(c):
            return len(c.instances) * self.likelihood(x, c)

        match self.model.weights:
            case "likelihood":
                return self.likelihood(x, concept)
            case "posterior":
                return posterior(concept)
            case "prior":
                return len(concept.instances)
            case "best":
                return math.isclose(self.likelihood(x, concept), max(self.likelihood(x, c) for c in found))
        if concept is self.root:
            return 1
        parent = next(c for c in found if concept in c.children)
        return self.weight(x, parent, found) * posterior(concept) / sum(map(posterior, parent.children))

    def answer(self, x):
        found = self.found(x)
        weights = [self.weight(x, concept, found) for concept in found]
        p = np.average([self.p(c.instances, 4, 0) for c in found], weights=weights)
        return p, np.average([self.score(x, c, None) for c in found], weights=weights)


def lessons(seed):
    rng = np.random.default_rng(seed)
    nominal = rng.integers(0, SIZES, (40, len(SIZES)), np.int32)
    nominal[0, -1] = 0
    nominal[20:, 2][rng.random(20) < 0.3] = -1
    return nominal


def simulate(model, seed):
    nominal, none = lessons(seed), np.empty((40, 0))
    queries = nominal.copy()
    queries[:, -1] = -1
    learner = next(model.participants(TASK, [seed]))
    answers = learner.run(Trials(Instances(queries, none), Instances(nominal, none), 4, 2))
    return answers, learner.taxonomy(range(40))


@pytest.mark.parametrize("ablation", ABLATIONS, ids=str)
def test_each_ablation_agrees_with_its_literal_twin_and_changes_something(ablation):
    changed = False
    for seed in range(6):
        usual = {"alpha": [0.01, 0.3, 1][seed % 3], "max_nodes": [3, 100][seed % 2]}
        model = CobwebModel(**usual, **ablation)
        twin, (answers, taxonomy) = NaiveAblated(model, seed), simulate(model, seed)
        for t, row in enumerate(lessons(seed).tolist()):
            x = {a: value for a, value in enumerate(row) if value >= 0}
            if t:
                expected = twin.answer({a: value for a, value in x.items() if a != 4})
                assert (answers.p[t, 0], answers.familiarity[t]) == pytest.approx(expected, abs=1e-12)
            twin.learn(x)
        concepts = taxonomy.concepts.to_dict("records")
        assert {c["id"]: (c["parent"], c["count"]) for c in concepts} == twin.shape()
        changed |= not np.allclose(answers.p, simulate(CobwebModel(**usual), seed)[0].p)
    assert changed


def test_the_theory_is_compiled_without_ablations():
    assert next(CobwebModel(alpha=1).participants(TASK, [0])).tree.ablations is None


def test_a_replay_explains_the_ablated_model():
    parameters = {"structure": "flat", "weights": "prior"}
    replay = workbench.replay("medin_schaffer_2", parameters=parameters)
    assert replay.taxonomy().concepts.depth.max() == 1
    assert replay.decisions(9)[["merge", "split"]].isna().all(axis=None)
    search = replay.search({"item": "4"})
    assert search.found.weight[0] == pytest.approx(0.5)  # the root has as many instances as all its children
    assert list(search.found.weight @ search.p) == pytest.approx(list(search.mixture))


def test_guesses_are_refused_for_numbers():
    with pytest.raises(workbench.InputError, match="nominal features only"):
        workbench.run("incremental_mnist", models="cobweb", parameters={"utility": "guesses"})


def test_ablations_can_be_swept():
    swept = workbench.sweep(
        experiment(), {"merge": "true,false", "search": "best_first,greedy"}, keep_responses=True
    )
    assert len(swept.responses.groupby(["merge", "search"]).p_A.mean()) == 4


def test_the_manuals_table_shows_what_a_variant_loses(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    script = importlib.import_module("ablations")
    monkeypatch.setattr(script, "studies", lambda: ["medin_schaffer_2"])
    monkeypatch.setattr(script, "VARIANTS", {script.THEORY: {}, "blind": {"lapse": 1}})
    text = script.tables()
    assert "| the theory | .000 |" in text
    assert "| blind | -.9" in text
    assert "| similar exemplars beat a near prototype | holds | blind |" in text
