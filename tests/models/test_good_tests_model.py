import random

import naive_rules as naive
import numpy as np
import pytest
from examples import CLASSICS, experiment

import workbench
from workbench.cobweb.statistics import MISSING, Instances
from workbench.models.good_tests import GoodTestsModel
from workbench.models.protocol import Task, Trials


def literal(model, lessons, query, attribute, size):
    def values(row):
        return frozenset((a, v) for a, v in enumerate(row) if a != attribute and v != MISSING)

    recent = enumerate(lessons[-model.memory :])
    table = {n: (values(row), row[attribute]) for n, row in recent if row[attribute] != MISSING}
    scores = naive.scores(naive.good_tests(table, model.min_support), values(query), model.fires == "girt")
    best = np.array([scores.get(label, 0) == max(scores.values(), default=0) for label in range(size)])
    return best / best.sum()


def instances(rows):
    return Instances(np.array(rows, np.int32), np.empty((len(rows), 0)))


@pytest.mark.parametrize("seed", range(24))
def test_a_participant_equals_the_definitions(seed):
    """With contradictions, missing cells and labels, forgetting, and questions about features."""
    draw = random.Random(seed)
    sizes = [draw.randint(2, 3) for _ in range(draw.randint(3, 5))]
    task = Task(dict(zip([*"abcd"[: len(sizes) - 1], "category"], map(range, sizes), strict=True)))
    model = GoodTestsModel(
        min_support=draw.choice([1, 2, 4]),
        memory=draw.choice([1, 5, 70, 1000]),
        fires=["gmrt", "girt"][seed % 2],
    )
    items = [[MISSING if draw.random() < 0.1 else draw.randrange(size) for size in sizes] for _ in range(14)]
    participant, seen = next(model.participants(task, [0])), []
    for _ in range(10):
        attribute = draw.choice([0, len(sizes) - 1, len(sizes) - 1])
        lessons = draw.choices(items, k=9)
        queries = [[MISSING if a == attribute else v for a, v in enumerate(row)] for row in lessons]
        answers = participant.run(Trials(instances(queries), instances(lessons), attribute, sizes[attribute]))
        for query, lesson, p in zip(queries, lessons, answers.p, strict=True):
            assert p == pytest.approx(literal(model, seen, query, attribute, sizes[attribute]))
            seen.append(lesson)


def test_it_guesses_at_first_and_is_then_right():
    table = workbench.run(experiment(), models=["good_tests"]).responses
    learning = table[table.phase == "learning"]
    assert (learning.groupby("participant").p_correct.first() == 0.5).all()
    assert (learning[learning.block > 1].p_correct == 1).all()


@pytest.mark.parametrize("name", CLASSICS)
def test_it_runs_the_classic_studies(name):
    assert workbench.run(name, participants=5, models=["good_tests"]).fits.spearman.notna().any()


def test_too_many_rules_are_refused():
    rows = np.random.default_rng(0).integers(2, size=(150, 41))
    task = Task({str(a): "01" for a in range(40)} | {"category": "01"})
    with pytest.raises(workbench.InputError, match="too many rules"):
        next(GoodTestsModel().participants(task, [0])).run(Trials(instances(rows), instances(rows), 40, 2))


def test_images_are_refused():
    with pytest.raises(workbench.InputError, match="features, not images"):
        workbench.run("incremental_mnist", models=["good_tests"])
