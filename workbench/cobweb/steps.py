"""Learning and prediction step by step, as tables, from the very code that learns and predicts."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb.ablations import Ablations
from workbench.cobweb.concepts import NONE, Hierarchy
from workbench.cobweb.learning import DECISION, JOIN, learn
from workbench.cobweb.prediction import MATCH, Matches, descend, gather_ablated, mixture, search
from workbench.cobweb.statistics import Instances, Statistics
from workbench.cobweb.tree import Tree
from workbench.jit import kernel

OPERATORS = ["insert", "create", "merge", "split"]
ACTIONS = [*OPERATORS, "join", "fork"]


@kernel
def _learn(
    tree: Hierarchy, stats: Statistics, lessons: Instances, log: NDArray[Any], ablations: Ablations | None
) -> int:
    return learn(tree, stats, lessons, 0, log, ablations)


@kernel
def _search(
    tree: Hierarchy,
    stats: Statistics,
    queries: Instances,
    heap: Matches,
    found: Matches,
    ablations: Ablations | None,
) -> int:
    stats.present(queries, 0, False)
    if ablations is None:
        return search(tree, stats, heap, found)
    return gather_ablated(tree, stats, heap, found, ablations)


@kernel
def _descend(tree: Hierarchy, stats: Statistics, queries: Instances) -> int:
    stats.present(queries, 0, False)
    return descend(tree, stats, tree.state[0]["size"])


@kernel
def _distributions(
    tree: Hierarchy, stats: Statistics, found: Matches, attribute: int, p: NDArray[np.float64]
) -> None:
    for i in range(len(found)):
        mixture(tree, stats, found[i:], 1, None, attribute, p[i])


def decisions(tree: Tree[Any], lesson: Instances) -> tuple[pd.DataFrame, int]:
    """Learn one instance. Returns a row for each decision on its way down, and its leaf.

    `concept`, `best` and `second` are ids. Each operator's column holds its utility, or NaN if it was not
    offered. At a leaf the `action` is `join`, for an identical instance, or `fork`.
    """
    tree.make_room(1, 1)
    log = np.zeros(tree.hierarchy.state["size"][0] + 2, DECISION)
    log["action"] = len(ACTIONS)
    leaf = _learn(tree.hierarchy, tree.stats, lesson, log, tree.ablations)
    log = log[log["action"] < len(ACTIONS)]
    table = pd.DataFrame({name: log[name] for name in ("concept", "best", "second")}, dtype="Int64")
    table.loc[log["action"] >= JOIN, ["best", "second"]] = pd.NA
    table[OPERATORS] = np.where(np.isinf(log["utilities"]), np.nan, log["utilities"])
    return table.assign(action=[ACTIONS[action] for action in log["action"]]), leaf


def expansions(tree: Tree[Any], query: Instances, max_nodes: int) -> pd.DataFrame:
    """The ids of the concepts that one query reaches, in order, with their scores and weights in the mixture.

    For a greedy tree they are its path, with no scores, and the leaf has all the weight.
    """
    tree.make_room(0, 0)
    if tree.greedy:
        path = [_descend(tree.hierarchy, tree.stats, query)]
        while path[-1] != NONE:
            path.append(tree.hierarchy.concepts["parent"][path[-1]])
        ids = tree.hierarchy.concepts["id"][path[-2::-1]]
        scores, weights = np.full(len(ids), np.nan), np.arange(len(ids)) == len(ids) - 1
    else:
        found = np.empty(min(max_nodes, tree.hierarchy.state["size"][0]), MATCH)
        if len(found):
            found = found[: _search(tree.hierarchy, tree.stats, query, tree.heap, found, tree.ablations)]
        ids, scores = found["id"], found["score"]
        logs = tree.heap["score"][found["concept"]] if tree.ablations else scores
        weights = np.exp(logs - logs.max(initial=-np.inf))
    return pd.DataFrame({"concept": ids.astype(np.int64), "score": scores, "weight": weights / weights.sum()})


def distributions(tree: Tree[Any], ids: list[int], attribute: int, values: int) -> NDArray[np.float64]:
    """What each of some concepts would predict by itself."""
    concepts = tree.hierarchy.concepts[: tree.hierarchy.state["rows"][0]]
    rows = {name: row for row, name in enumerate(concepts["id"].tolist())}
    found, p = np.zeros(len(ids), MATCH), np.empty((len(ids), values))
    found["concept"] = [rows[name] for name in ids]
    _distributions(tree.hierarchy, tree.stats, found, attribute, p)
    return p
