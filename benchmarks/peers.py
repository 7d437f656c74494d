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


UNITS = {"time": "ms a participant", "learn": "µs a row", "predict": "µs a query", "memory": "MB"}
CASES = {
    "Smith & Minda, alpha 2": (smith_minda, 2),
    "Smith & Minda, alpha 0.5": (smith_minda, 0.5),
    "10,000 rows, 10 clusters": (large_table, 10_000, 0.3),
    "10,000 rows, pure noise": (large_table, 10_000, 1),
    "100,000 rows, 10 clusters": (large_table, 100_000, 0.3),
    "100,000 rows, pure noise": (large_table, 100_000, 1),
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
        theirs = [isolated(case, p, *arguments) if arguments[0] <= p.most_rows else {} for p in peers]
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
