"""Minimal hitting sets, which give both a GMRT's GIRTs and a table's functional dependencies.

The search is MMCS (Murakami & Uno, 2014). Sets are Python integers.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.goodtests.limits import Limits

STEPS_PER_OPERATION = 60  # Python's, against a kernel's


@dataclass
class Budget:
    limits: Limits
    what: str
    spent: int = 0

    def spend(self, steps: int, found: int = 0) -> None:
        self.spent += steps
        if found > self.limits.max_rules or self.spent > self.limits.max_steps:
            raise self.limits.exceeded(self.what, found > self.limits.max_rules, advice="")


def minimal_hitting_sets(hits: Mapping[int, int], targets: int, budget: Budget) -> list[list[int]]:
    """The sets of elements that hit all `targets`, and have none to spare. Shortest first.

    `hits` maps each element to the targets that it hits.
    """
    found: list[list[int]] = []
    cost = STEPS_PER_OPERATION + targets.bit_length() // 64
    # The elements chosen, each with the targets that it alone hits; those still allowed; the targets left.
    stack: list[tuple[dict[int, int], list[int], int]] = [({}, list(hits), targets)]
    while stack:
        chosen, allowed, left = stack.pop()
        if not left:
            found.append(sorted(chosen))
            budget.spend(cost, len(found))
            continue
        target = left & -left
        branches = [element for element in allowed if hits[element] & target]
        budget.spend(cost * (len(allowed) + len(branches) * (4 + len(chosen))))
        for element in branches:
            allowed = [other for other in allowed if other != element]
            missed = ~hits[element]
            alone = {other: own & missed for other, own in chosen.items()}
            if all(alone.values()):
                stack.append((alone | {element: left & hits[element]}, allowed, left & missed))
    return sorted(found, key=lambda elements: (len(elements), elements))


def dependencies(codes: NDArray[np.int32], labels: NDArray[np.intp], limits: Limits) -> list[list[int]]:
    """The minimal sets of columns that tell apart every two rows with different labels."""
    budget, width = Budget(limits, "functional dependencies"), codes.shape[1]
    distinct = np.unique(np.column_stack([labels, codes]), axis=0)
    labels, codes = distinct[:, 0], distinct[:, 1:]
    ends = np.searchsorted(labels, labels, side="right")
    budget.spend(int((len(labels) - ends).sum()) * (STEPS_PER_OPERATION + width))
    differences: set[bytes] = set()
    for row, end in zip(codes, ends, strict=True):
        packed = np.ascontiguousarray(np.packbits(codes[end:] != row, axis=1))
        differences.update(
            packed.view(f"V{packed.shape[1]}").ravel().tolist() if width else [b""] * len(packed)
        )
    # The smallest differences come first, where they leave the search the fewest branches.
    ordered = sorted(differences, key=lambda difference: (int.from_bytes(difference).bit_count(), difference))
    packed = np.frombuffer(b"".join(ordered), np.uint8).reshape(len(ordered), -(-width // 8))
    by_column = np.packbits(np.unpackbits(packed, axis=1, count=width).T, axis=1, bitorder="little")
    hits = {column: int.from_bytes(bits.tobytes(), "little") for column, bits in enumerate(by_column)}
    return minimal_hitting_sets(hits, (1 << len(ordered)) - 1, budget)
