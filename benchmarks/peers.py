"""Time the workbench beside whichever peers can be imported, on one thread, through public interfaces.

    uv run --with concept-formation python benchmarks/peers.py

Each measurement runs in a process of its own, so that its peak memory is its own. Figures are CPU time.
"""

import importlib.util
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

import workbench
from workbench.cobweb.images import patches
from workbench.cobweb.statistics import MISSING, Instances
from workbench.design.files import STIMULI
from workbench.models import MODELS
from workbench.models.protocol import Task, Trials

QUERIES = 1000


def best_time(work, repeats):
    """The shortest of several runs, and the last result."""
    times = []
    for _ in range(repeats):
        result = None  # free the last one first
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


class Reference:
    """The authors' C++ Cobweb. Attributes and values are integers."""

    name, module, most_rows = "C++ reference", "cobweb", 100_000

    def __init__(self, alpha):
        from cobweb.cobweb_discrete import CobwebTree

        self.tree = CobwebTree(alpha, False, 0, True, False)

    @staticmethod
    def encode(row):
        return {attribute: {int(value): 1.0} for attribute, value in enumerate(row)}

    def learn(self, instance):
        self.tree.ifit(instance, 0)

    def answer(self, instance, attribute):
        p = self.tree.predict_probs(instance, 100, False, False)[1].get(attribute)
        return max(p, key=p.get) if p else None


class ConceptFormation:
    """The authors' Python library. It has no alpha, and predicts from one concept."""

    name, module, most_rows = "concept-formation", "concept_formation", 10_000

    def __init__(self, alpha):
        from concept_formation.cobweb import CobwebTree

        self.tree = CobwebTree()

    @staticmethod
    def encode(row):
        return {str(attribute): str(value) for attribute, value in enumerate(row)}

    def learn(self, instance):
        self.tree.ifit(instance)

    def answer(self, instance, attribute):
        value = self.tree.categorize(instance).predict(str(attribute))
        return None if value is None else int(value)


def smith_minda(peer, alpha):
    """Milliseconds for one participant, and the share of right answers."""
    options = {"parameters": {"alpha": alpha}, "jobs": 1}
    responses = workbench.run("smith_minda", participants=4, **options).responses
    if peer is None:
        seconds, results = best_time(lambda: workbench.run("smith_minda", participants=500, **options), 3)
        return {"time": seconds / 500 * 1e3, "accuracy": results.responses.correct.mean()}
    items = workbench.run("smith_minda", participants=1).record["experiment"]["stimuli"]["items"]
    rows = {item["id"]: [*map(int, item["code"]), "AB".index(item["category"])] for item in items}
    trials = {name: (peer.encode(row[:-1]), peer.encode(row), row[-1]) for name, row in rows.items()}

    def simulate():
        right = []
        for _, shown in responses.groupby("participant").item:
            learner = peer(alpha)
            for query, lesson, category in map(trials.get, shown):
                right.append(learner.answer(query, 6) == category)
                learner.learn(lesson)
        return np.mean(right)

    seconds, accuracy = best_time(simulate, 2)
    return {"time": seconds / 4 * 1e3, "accuracy": accuracy}


def large_table(peer, rows, noise):
    """Microseconds to learn a row and to predict its last attribute, for 20 attributes of 5 values.

    Rows are copies of 10 prototypes in which a share `noise` of the values are drawn anew.
    """
    rng, size = np.random.default_rng(0), (rows + QUERIES, 20)
    copies = rng.integers(0, 5, (10, 20))[rng.integers(0, 10, size[0])]
    data = np.where(rng.random(size) < noise, rng.integers(0, 5, size), copies)
    if peer is None:
        table = pd.DataFrame(data).astype("category")
        lessons, queries = table[:rows], table[rows:]
        workbench.Cobweb().fit(lessons[:50]).infer(queries, 19)
        before = peak_megabytes()
        learning, model = best_time(lambda: workbench.Cobweb(alpha=0.01).fit(lessons), 5)
        predicting, answers = best_time(lambda: model.infer(queries, 19).idxmax(axis=1), 5)
    else:
        lessons, queries = [peer.encode(r) for r in data[:rows]], [peer.encode(r[:-1]) for r in data[rows:]]
        before = peak_megabytes()

        def learn():
            learner = peer(0.01)
            for lesson in lessons:
                learner.learn(lesson)
            return learner

        learning, model = best_time(learn, 1)
        predicting, answers = best_time(lambda: [model.answer(query, 19) for query in queries], 1)
    return {
        "learn": learning / rows * 1e6,
        "predict": predicting / QUERIES * 1e6,
        "memory": peak_megabytes() - before,
        "accuracy": np.mean(np.array(answers) == data[rows:, -1]),
    }


def digits():
    """Of each digit, the first 400 to learn and the last 100 to name, in a random order."""
    with np.load(STIMULI / "mnist.npz") as arrays:
        images, labels = arrays["images"] / 255, arrays["labels"].astype(np.int32)
    rows, rng = np.argsort(labels, stable=True).reshape(10, -1), np.random.default_rng(0)
    return [
        (images[part], labels[part]) for part in (rng.permutation(r.ravel()) for r in np.hsplit(rows, [400]))
    ]


def pixels(peer, variance):
    """Microseconds for Cobweb/4V to learn an image, and to name one from 100 concepts."""
    (images, labels), (new, truth) = digits()
    if peer is None:
        task, model = Task({"category": range(10)}, image=(28, 28, 1)), MODELS["cobweb4v"](variance=variance)
        lessons, queries = (
            Instances.of_numbers(images, labels),
            Instances.of_numbers(new, truth * 0 + MISSING),
        )

        def learn():
            learner = next(model.participants(task, [0]))
            learner.run(Trials(queries.part(slice(0)), lessons, 0, 10))
            return learner

        learning, learner = best_time(learn, 4)
        predicting, p = best_time(lambda: learner.run(Trials(queries, lessons.part(slice(0)), 0, 10)).p, 3)
    elif peer is Reference:
        from cobweb.cobweb_continuous import CobwebContinuousTree

        # It has no nominal attributes, so the label is ten more numbers, which are 0 in a query.
        lessons = np.c_[images.reshape(-1, 784), np.eye(10)[labels]].astype(np.float32)
        queries = np.c_[new.reshape(-1, 784), np.zeros((len(new), 10))].astype(np.float32)

        def learn():
            tree = CobwebContinuousTree(794, covar_from={"own": 1, "parent": 2}[variance])
            for lesson in lessons:
                tree.ifit(lesson)
            return tree

        learning, tree = best_time(learn, 2)
        predicting, p = best_time(lambda: [tree.predict(query, 100, False)[784:] for query in queries], 2)
    else:
        return {}
    accuracy = np.mean(np.argmax(p, axis=1) == truth)
    return {
        "learn": learning / len(images) * 1e6,
        "predict": predicting / len(new) * 1e6,
        "accuracy": accuracy,
    }


def convolution(peer):
    """Milliseconds to name and learn an image, over a sequence of 300.

    No peer has released the model. concept-formation does a part of its work: the filter tree alone learns
    the first three images.
    """
    if peer is None:
        options = {"participants": 2, "models": "convolutional", "jobs": 1}
        return {"image": best_time(lambda: workbench.run("incremental_mnist", **options), 3)[0] / 600 * 1e3}
    if peer is not ConceptFormation:
        return {}
    from concept_formation.cobweb3 import Cobweb3Tree

    squares = np.concatenate([patches(image[..., None] / 0.3086, 3) for image in digits()[0][0][:3]])
    lessons = [
        {str(place): value for place, value in enumerate(row)} for row in squares.reshape(-1, 9).tolist()
    ]
    tree = Cobweb3Tree(scaling=None)
    return {"image": best_time(lambda: [tree.ifit(lesson) for lesson in lessons], 1)[0] / 3 * 1e3}


UNITS = {
    "time": "ms a participant",
    "image": "ms",
    "learn": "µs a row",
    "predict": "µs a query",
    "memory": "MB",
}
CASES = {
    "Smith & Minda, alpha 2": (smith_minda, 2),
    "Smith & Minda, alpha 0.5": (smith_minda, 0.5),
    "10,000 rows, 10 clusters": (large_table, 10_000, 0.3),
    "10,000 rows, pure noise": (large_table, 10_000, 1),
    "100,000 rows, 10 clusters": (large_table, 100_000, 0.3),
    "100,000 rows, pure noise": (large_table, 100_000, 1),
    "4,000 digits, Cobweb/4V, parent's variance": (pixels, "parent"),
    "4,000 digits, Cobweb/4V, own variance": (pixels, "own"),
    "digits, Convolutional Cobweb": (convolution,),
}


def isolated(case, peer, *arguments):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(case, peer, *arguments).result()


def main():
    peers = [peer for peer in (Reference, ConceptFormation) if importlib.util.find_spec(peer.module)]
    for absent in {Reference, ConceptFormation} - set(peers):
        print(f"Absent: {absent.name}\n")
    print("| work | measure | workbench |", *(f"{peer.name} |" for peer in peers))
    print("|---" * (3 + len(peers)) + "|")
    for title, (case, *arguments) in CASES.items():
        if sys.argv[1:] and not any(word in title for word in sys.argv[1:]):
            continue
        ours = isolated(case, None, *arguments)
        theirs = [
            isolated(case, p, *arguments) if case is not large_table or arguments[0] <= p.most_rows else {}
            for p in peers
        ]
        for key, value in ours.items():
            ratios = (
                f" ({t[key] / value:,.0f}×)" if key in t and key in UNITS and value else "" for t in theirs
            )
            cells = (
                f"{t[key]:,.{0 if t[key] > 100 else 2}f}{r} |" if key in t else "|"
                for t, r in zip(theirs, ratios, strict=True)
            )
            print(
                f"| {title} | {f'{key}, {UNITS[key]}' if key in UNITS else key} | {value:.2f} |",
                *cells,
                flush=True,
            )


if __name__ == "__main__":
    main()
