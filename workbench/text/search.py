"""The two searches: best first, and by the mean score of each leaf's path. Ties go to the older concept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.jit import inlined, kernel, prefetch
from workbench.text.layout import Layout, Query, inner_misfit, leaf_misfit, least_misfit

# A leaf's `concept` is the complement of its number, so negative. `tie` is the id, or BOUND.
ENTRY = np.dtype([("misfit", np.float64), ("concept", np.int32), ("tie", np.int32)])
BOUND = -1  # the misfit is only a lower bound

type Integers = NDArray[np.int64]
type Heap = NDArray[Any]  # of ENTRY, with the least misfit first
type Entry = tuple[float, int, int]


@inlined
def _get(heap: Heap, place: int) -> Entry:
    entry = heap[np.uint64(place)]
    return entry["misfit"], entry["concept"], entry["tie"]


@inlined
def _put(heap: Heap, place: int, value: Entry) -> None:
    entry = heap[np.uint64(place)]
    entry["misfit"], entry["concept"], entry["tie"] = value


@inlined
def _precedes(a: Entry, b: Entry) -> bool:
    return (a[0] < b[0]) | ((a[0] == b[0]) & (a[2] < b[2]))


@inlined
def _push(heap: Heap, gap: int, entry: Entry) -> None:
    """Put an entry into a gap at the bottom, or as far above it as it belongs."""
    while gap > 0 and _precedes(entry, _get(heap, (gap - 1) >> 1)):
        _put(heap, gap, _get(heap, (gap - 1) >> 1))
        gap = (gap - 1) >> 1
    _put(heap, gap, entry)


@inlined
def _pop(heap: Heap, left: int) -> Entry:
    """Take the first entry, which leaves so many."""
    first, gap, child = _get(heap, 0), 0, 1
    while child < left:
        child += _precedes(_get(heap, child + 1), _get(heap, child))
        _put(heap, gap, _get(heap, child))
        gap, child = child, 2 * child + 1
    _push(heap, gap, _get(heap, left))
    return first


@inlined
def _emit(layout: Layout, c: int, hits: Integers, found: int) -> int:
    held = layout.leaves[c]["documents"]
    for place in range(held[0], held[1]):
        if found == len(hits):
            break
        hits[found] = layout.documents[place]
        found += 1
    return found


@inlined
def _anticipate(layout: Layout, c: int) -> None:
    """Start loading an inner concept's children."""
    concept = layout.inner[c]
    prefetch(layout.gaussians, concept["inner"][0], layout.codes.shape[1])
    prefetch(layout.codes, concept["leaves"][0], 2 * layout.codes.shape[1])
    prefetch(layout.inner, concept["inner"][0], 1)
    prefetch(layout.leaves, concept["leaves"][0], 1)


@kernel
def best_first(layout: Layout, query: Query, heap: Heap, hits: Integers, most: int) -> int:
    """Fill `hits` in the order that leaves are reached. Returns how many concepts it took, `most` at most."""
    _put(heap, 0, (0.0, 0, 0))
    size, found, taken = 1, 0, -1  # the first entry stands above the root
    while size and found < len(hits) and taken < most:
        size -= 1
        _, c, tie = _pop(heap, size)
        if tie == BOUND:
            _push(heap, size, (leaf_misfit(layout, query, ~c), c, layout.leaves[~c]["id"]))
            size += 1
            continue
        taken += 1
        if c < 0:
            found = _emit(layout, ~c, hits, found)
            continue
        _anticipate(layout, max(heap[0]["concept"], 0))  # most likely the next
        concept = layout.inner[c]
        for child in range(concept["inner"][0], concept["inner"][1]):
            _push(heap, size, (inner_misfit(layout, query, child), child, layout.inner[child]["id"]))
            size += 1
        for child in range(concept["leaves"][0], concept["leaves"][1]):
            _push(heap, size, (least_misfit(layout, query, child), ~child, BOUND))
            size += 1
    return taken


@kernel
def path_sum(layout: Layout, query: Query, heap: Heap, hits: Integers, sums: NDArray[np.float64]) -> None:
    """Fill `hits` from the leaves whose paths fit best on average. `sums` is room for one an inner concept."""
    sums[0] = 0
    for c in range(1, len(layout.inner)):
        sums[c] = sums[layout.inner[c]["parent"]] + inner_misfit(layout, query, c)
    size = found = 0
    for c in range(len(layout.leaves)):  # The heap has the best so far, negated so that the worst is first.
        leaf, full = layout.leaves[c], size == len(hits)
        above = sums[leaf["parent"]]
        if full and above + least_misfit(layout, query, c) > -heap[0]["misfit"] * leaf["length"]:
            continue
        _push(heap, size, (-(above + leaf_misfit(layout, query, c)) / leaf["length"], c, -leaf["id"]))
        if full:
            _pop(heap, size)
        else:
            size += 1
    for left in range(size - 1, -1, -1):
        _put(heap, left, _pop(heap, left))
    for place in range(size):
        found = _emit(layout, heap[place]["concept"], hits, found)
