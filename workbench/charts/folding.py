"""Which concepts of a tree to draw, and where. The rest are folded away, so any tree fits on a page."""

import heapq
from collections.abc import Collection, Iterable
from typing import NamedTuple

from workbench.cobweb.taxonomy import SHORTEST_FOLD, Taxonomy

AT_ONCE = 8  # children, or links of a chain, that opening a concept shows
NOTABLE = 0.05  # the share of a chain's instances that makes a side branch worth showing


class Node(NamedTuple):
    concept: int
    parent: int  # among the nodes; -1 for the top
    column: int
    row: float
    skipped: int  # concepts between it and its drawn parent
    rest: int  # above 0 if it is no concept but stands for so many folded instances of `concept`
    tip: bool


def fold(
    taxonomy: Taxonomy, rows: int, top: int = 0, opened: Iterable[int] = (), revealed: Collection[int] = ()
) -> list[Node]:
    """The largest concepts under `top`, in about so many rows, and those `revealed`.

    Each time that a concept occurs in `opened`, more of what lies under it is shown.
    """
    shown, frontier, used = {top}, [(0, top)], 1
    while frontier:
        concept = heapq.heappop(frontier)[1]
        below = _branches(taxonomy, concept)
        if below and (used + len(below) - 1 <= rows or concept == top):
            used += len(below) - 1
            shown.update(below)
            for branch in below:
                heapq.heappush(frontier, (-taxonomy.counts[branch], branch))
    for concept in opened:
        shown.update([concept, *_more(taxonomy, concept, shown)])
    return _placed(taxonomy, _with_forks(taxonomy, {*shown, *revealed}, top))


def _branches(taxonomy: Taxonomy, concept: int) -> list[int]:
    """A concept's largest children; or, if it heads a chain, the chain's end and its large side branches."""
    links = taxonomy.chain(concept)
    if len(links) < SHORTEST_FOLD:
        return taxonomy.children[concept][:AT_ONCE]
    least = max(2, NOTABLE * taxonomy.counts[concept])
    sides = [*taxonomy.children[link][1:] for link in [concept, *links[:-1]]]
    return [links[-1], *[side for side in sides if taxonomy.counts[side] >= least][:AT_ONCE]]


def _more(taxonomy: Taxonomy, concept: int, shown: set[int]) -> list[int]:
    links = [concept, *taxonomy.chain(concept)[: AT_ONCE // 2]]
    hidden = [child for link in links for child in taxonomy.children[link] if child not in shown]
    return hidden[:AT_ONCE]


def _with_forks(taxonomy: Taxonomy, wanted: set[int], top: int) -> dict[int, tuple[int, int]]:
    """Add the concepts where paths to the wanted ones part. Gives each its drawn parent and those skipped."""
    visited, shown = {top}, {top}
    for concept in sorted(wanted):
        path = [concept]
        while path[-1] not in visited and path[-1] > top:
            path.append(int(taxonomy.parents[path[-1]]))
        if path[-1] in visited:  # else it is not under the top
            visited.update(path)
            shown.update([concept, path[-1]])
    links = {top: (-1, 0)}
    for concept in sorted(shown - {top}):
        above, skipped = int(taxonomy.parents[concept]), 0
        while above not in shown:
            above, skipped = int(taxonomy.parents[above]), skipped + 1
        links[concept] = above, skipped
    return links


def _placed(taxonomy: Taxonomy, links: dict[int, tuple[int, int]]) -> list[Node]:
    """Each tip gets a row, and each other concept stands midway between its first and last child."""
    below: dict[int, list[int]] = {concept: [] for concept in links}
    for concept, (above, _) in links.items():
        below.get(above, []).append(concept)
    nodes: list[Node] = []
    stack, tips = [(next(iter(links)), -1, 0)], 0
    while stack:
        concept, parent, rest = stack.pop()
        tip = bool(rest) or not below[concept]
        column = nodes[parent].column + 1 if parent >= 0 else 0
        nodes.append(Node(concept, parent, column, tips, 0 if rest else links[concept][1], rest, tip))
        tips += tip
        if not tip:
            if folded := int(taxonomy.counts[concept] - taxonomy.counts[below[concept]].sum()):
                stack.append((concept, len(nodes) - 1, folded))
            stack += [(child, len(nodes) - 1, 0) for child in reversed(below[concept])]
    spans: dict[int, list[float]] = {}
    for place in reversed(range(len(nodes))):
        if span := spans.get(place):
            nodes[place] = nodes[place]._replace(row=(span[0] + span[-1]) / 2)
        spans.setdefault(nodes[place].parent, []).append(nodes[place].row)
    return nodes
