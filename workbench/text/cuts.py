"""Two ways to choose, from a taxonomy, the concepts that count as topics."""

import heapq

from workbench.cobweb.taxonomy import Taxonomy

SMALLEST_TOPIC = 5  # documents
MOST_INNER, MOST_LEAF_SHARE = 99, 0.2  # in a level


def level_cut(taxonomy: Taxonomy) -> list[int]:
    """The deepest level that is reached without meeting one that is too wide, or has too many leaves."""
    level = [0]
    while below := [*taxonomy.children[concept] for concept in level]:
        leaves = sum(not taxonomy.children[concept] for concept in below)
        if len(below) - leaves > MOST_INNER or leaves > MOST_LEAF_SHARE * len(below):
            break
        level = below
    return _large(taxonomy, level)


def budget_cut(taxonomy: Taxonomy, budget: int) -> list[int]:
    """Concepts give way to their children, those that gain most for each topic added first, while they fit."""
    totals, cut = taxonomy.counts * taxonomy.entropies, {0}
    offers = [(0.0, 0)]
    while offers:
        concept = heapq.heappop(offers)[1]
        heirs = _large(taxonomy, taxonomy.children[concept])
        if not heirs or len(cut) - 1 + len(heirs) > budget:
            continue
        cut.symmetric_difference_update([concept, *heirs])
        for heir in heirs:
            if children := taxonomy.children[heir]:
                heapq.heappush(offers, ((totals[children].sum() - totals[heir]) / (len(children) - 1), heir))
    return _large(taxonomy, sorted(cut))


def _large(taxonomy: Taxonomy, concepts: list[int]) -> list[int]:
    return [concept for concept in concepts if taxonomy.counts[concept] >= SMALLEST_TOPIC]
