"""Nominal attributes: counts of values, scored by smoothed entropy.

With g(k) = (k + alpha) log(k + alpha) - alpha log alpha and N = n(C,a) + alpha |V|, the entropy of a is

    log N - |V| alpha log alpha / N - (sum over values of g(count)) / N

Only the sum depends on the values. It is kept for each concept, one term of it changes when an instance
joins, and values with no count add nothing to it. The rest comes from tables.

Attributes that have never been missing and have the same |V| have the same N in every concept, so they form
a *group* with one sum. Any other attribute is a group by itself.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.statistics import MISSING, Arrays, Instances, checked, grown
from workbench.jit import compiled_methods, inlined, kernel, prefetch

MOST_TABULATED = 2**21  # entries in the table of N; past it, large concepts compute their logs
NO_SLOT = 2**32 - 1  # for an attribute with no values yet


def _record(*fields: str) -> np.dtype[Any]:
    return np.dtype([(field, np.uint32) for field in fields])


# A column of `counts` is one value of one attribute. A slot is where a group keeps its sum.
ATTRIBUTE = _record(
    "start",  # its columns
    "stop",
    "values",  # |V|: the values seen so far
    "gaps",  # 1 once an instance without it has been learned
    "slot",  # of its group, which is either of the next two, or NO_SLOT
    "own",
    "shared",  # by the attributes with as many columns
)
GROUP = _record(
    "slot",
    "values",
    "last_member",  # where its part of `members` ends
    "last_seen",  # ... of `seen_columns`
    "last_shown",  # ... of `shown_columns`
)
SIZES = _record("groups", "rows")
SUM = np.dtype([("g", np.float64), ("total", np.uint32)])  # total: n(C,a)
BY_TOTAL = np.dtype([("log", np.float64), ("inverse", np.float64), ("base", np.float64)])
G, STEP, LOG = range(3)  # the rows of `by_count`: g(k), g(k + 1) - g(k), log(k + alpha)


@inlined
def _of_total(alpha: float, values: Any, total: Any) -> tuple[Any, Any, Any]:
    """log N, 1 / N, and the part of the entropy that does not depend on the counts."""
    smoothed = total + alpha * values
    log = np.log(smoothed)
    return log, 1 / smoothed, log - values * alpha * math.log(alpha) / smoothed


@functools.lru_cache(maxsize=8)
def _tables(alpha: float, values: int, instances: int) -> tuple[NDArray[np.float64], NDArray[Any]]:
    smoothed = np.arange(instances + 1) + alpha
    g = smoothed * np.log(smoothed)
    by_count = np.array([g[:-1] - g[0], np.diff(g), np.log(smoothed[:-1])])
    by_total = np.zeros((values + 1, min(instances, MOST_TABULATED // (values + 1))), BY_TOTAL)
    parts = _of_total(alpha, np.arange(1, values + 1)[:, None], np.arange(by_total.shape[1]))
    by_total["log"][1:], by_total["inverse"][1:], by_total["base"][1:] = parts
    return by_count, by_total


@compiled_methods
class Counts(NamedTuple):
    alpha: float
    sizes: NDArray[Any]  # (1,) SIZES: how much of `groups` and of `counts` is in use
    attributes: NDArray[Any]  # (attributes,) ATTRIBUTE
    groups: NDArray[Any]  # (attributes,) GROUP
    members: NDArray[np.uint32]  # (attributes,) group by group, as are the next two
    seen_columns: NDArray[np.uint32]  # (columns,)
    shown_columns: NDArray[np.uint32]  # (attributes,) those of x's values
    seen: NDArray[np.bool_]  # (columns,)
    counts: NDArray[Any]  # (capacity, columns) n(C,a,v), in 16 bits for as long as they fit
    shared_sums: NDArray[Any]  # (capacity, shared slots) SUM
    own_sums: NDArray[Any]  # (capacity, attributes) SUM; apart, so that it takes no memory while unused
    by_count: NDArray[np.float64]  # (3, count)
    by_total: NDArray[Any]  # (|V|, n(C,a)) BY_TOTAL

    @classmethod
    def empty(cls, alpha: float, sizes: Sequence[int]) -> Self:
        """`sizes`: how many values each attribute can take."""
        attributes = np.zeros(len(sizes), ATTRIBUTE)
        attributes["stop"] = np.cumsum(sizes)
        attributes["start"][1:] = attributes["stop"][:-1]
        kinds, attributes["shared"] = np.unique(sizes, return_inverse=True)
        attributes["own"], attributes["slot"] = len(kinds) + np.arange(len(sizes)), NO_SLOT
        return cls(
            float(alpha),
            np.array([(0, 1)], SIZES),
            attributes,
            np.zeros(len(sizes), GROUP),
            np.zeros(len(sizes), np.uint32),
            np.zeros(sum(sizes), np.uint32),
            np.zeros(len(sizes), np.uint32),
            np.zeros(sum(sizes), np.bool_),
            np.zeros((1, sum(sizes)), np.uint16),
            np.zeros((1, len(kinds)), SUM),
            np.zeros((1, len(sizes)), SUM),
            *_tables(alpha, max(sizes, default=0), 2),
        )

    @classmethod
    def resized(cls, old: Self, capacity: int, learned: int, coming: int) -> Self:
        used, counts = old.sizes["rows"][0], old.counts
        if learned + coming >= 2**16 and int(counts[:used].max(initial=0)) + coming >= 2**16:
            counts = counts if counts.dtype == np.uint32 else counts[:used].astype(np.uint32)
        rows = (grown(array, used, capacity) for array in (counts, old.shared_sums, old.own_sums))
        tables = _tables(old.alpha, len(old.by_total) - 1, 1 << (learned + coming + 1).bit_length())
        return cls._make([old.alpha, *(array.copy() for array in old[1:8]), *rows, *tables])

    @classmethod
    def widened(cls, old: Self, sizes: Sequence[int], learned: int) -> Self:
        """The same counts, with room for more values and for more attributes after the present ones."""
        used, kept = old.sizes["rows"][0], len(old.attributes)
        new = cls.empty(old.alpha, sizes)
        new = new._replace(counts=new.counts.astype(old.counts.dtype))
        new = cls.resized(new, len(old.counts), learned, 0)
        new.sizes["rows"], new.counts[:used] = used, 0
        widths = old.attributes["stop"] - old.attributes["start"]
        shifts = np.repeat(new.attributes["start"][:kept] - old.attributes["start"], widths)
        columns = np.arange(len(old.seen)) + shifts
        new.counts[:used, columns], new.seen[columns] = old.counts[:used], old.seen
        new.attributes["values"][:kept] = old.attributes["values"]
        new.attributes["gaps"][:kept], new.attributes["gaps"][kept:] = old.attributes["gaps"], learned > 0
        _regroup(new)
        return new

    @classmethod
    def stored(cls, stats: Self, rows: int) -> Arrays:
        return {"counts": stats.counts[:rows]}

    @classmethod
    def restored(cls, empty: Self, arrays: Arrays, sizes: NDArray[np.uint32]) -> Self:
        counts, learned = checked(arrays, "counts", empty.counts.astype(np.uint32), len(sizes)), sizes.max()
        counts[sizes == 0] = 0
        if (counts > sizes[:, None]).any():
            raise ValueError("a value is counted more often than its concept")
        root, attributes = counts[sizes.argmax()], empty.attributes.copy()
        for attribute in attributes:
            own = root[attribute["start"] : attribute["stop"]]
            attribute["values"], attribute["gaps"] = np.count_nonzero(own), own.sum() < learned
        narrow = counts.astype(np.uint16) if counts.max(initial=0) < 2**16 else counts
        bare = empty._replace(
            sizes=np.array([(0, len(sizes))], SIZES), attributes=attributes, seen=root > 0, counts=narrow
        )
        return cls.widened(bare, (attributes["stop"] - attributes["start"]).tolist(), int(learned))

    def sum(self, c: int, slot: int) -> Any:
        shared = self.shared_sums.shape[1]
        return self.shared_sums[c, slot] if slot < shared else self.own_sums[c, np.uint32(slot - shared)]

    def of_total(self, values: int, total: int) -> tuple[float, float, float]:
        if total < self.by_total.shape[1]:
            entry = self.by_total[values, total]
            return entry["log"], entry["inverse"], entry["base"]
        return _of_total(self.alpha, values, total)

    def move(self, a: int, slot: int) -> None:
        """Take an attribute's part of every concept's sum to another slot."""
        attribute, occupied = self.attributes[a], False
        for other in range(len(self.attributes)):
            occupied |= self.attributes[other]["slot"] == slot
        for c in range(self.sizes[0]["rows"]):
            g, total = 0.0, 0
            for column in range(attribute["start"], attribute["stop"]):
                g += self.by_count[G, self.counts[c, column]]
                total += self.counts[c, column]
            if attribute["slot"] != NO_SLOT:
                self.sum(c, attribute["slot"])["g"] -= g
            target = self.sum(c, slot)
            target["g"], target["total"] = (target["g"] + g if occupied else g), total
        attribute["slot"] = slot

    def regroup(self) -> None:
        """Move each attribute to the slot where it now belongs, and list the groups anew."""
        for a in range(len(self.attributes)):
            attribute = self.attributes[a]
            complete = not attribute["gaps"] and attribute["values"] == attribute["stop"] - attribute["start"]
            slot = attribute["shared"] if complete else attribute["own"]
            if attribute["values"] > 0 and slot != attribute["slot"]:
                self.move(a, slot)
        groups = members = columns = 0
        shared = self.shared_sums.shape[1]
        for slot in range(shared + len(self.attributes)):
            first = members
            for a in (
                range(len(self.attributes)) if slot < shared else range(slot - shared, slot - shared + 1)
            ):
                attribute, group = self.attributes[a], self.groups[groups]
                if attribute["slot"] != slot:
                    continue
                self.members[members] = a
                members += 1
                for column in range(attribute["start"], attribute["stop"]):
                    if self.seen[column]:
                        self.seen_columns[columns] = column
                        columns += 1
                group["slot"], group["values"] = slot, attribute["values"]
                group["last_member"], group["last_seen"] = members, columns
            groups += members > first
        self.sizes[0]["groups"] = groups

    def present(self, instances: Instances, row: int, learning: bool) -> bool:
        changed = False
        for a in range(len(self.attributes) if learning else 0):
            attribute, value = self.attributes[a], instances.nominal[row, a]
            if value == MISSING:
                changed |= not attribute["gaps"]
                attribute["gaps"] = 1
            elif not self.seen[attribute["start"] + value]:
                self.seen[attribute["start"] + value] = changed = True
                attribute["values"] += 1
        if changed:
            self.regroup()
        member = shown = 0
        for i in range(self.sizes[0]["groups"]):
            while member < self.groups[i]["last_member"]:
                a = self.members[member]
                value = instances.nominal[row, a]
                if value != MISSING and self.seen[self.attributes[a]["start"] + value]:
                    self.shown_columns[shown] = self.attributes[a]["start"] + value
                    shown += 1
                member += 1
            self.groups[i]["last_shown"] = shown
        return changed

    def focus(self, parent: int, n: int, joined: bool) -> bool:
        return False

    def anticipate(self, c: int) -> None:
        prefetch(self.shared_sums, c, 1)
        prefetch(self.counts, c, self.counts.shape[1])

    def clear(self, c: int) -> None:
        self.sizes[0]["rows"] = max(self.sizes[0]["rows"], c + 1)
        for column in range(len(self.seen)):
            self.counts[c, column] = 0
        for i in range(self.sizes[0]["groups"]):
            sums = self.sum(c, self.groups[i]["slot"])
            sums["g"] = sums["total"] = 0

    def add(self, c: int, n: int) -> None:
        first = 0
        for i in range(self.sizes[0]["groups"]):
            group, step = self.groups[i], 0.0
            for j in range(first, group["last_shown"]):
                column = self.shown_columns[j]
                step += self.by_count[STEP, self.counts[c, column]]
                self.counts[c, column] += 1
            self.sum(c, group["slot"])["g"] += step
            self.sum(c, group["slot"])["total"] += group["last_shown"] > first
            first = group["last_shown"]

    def absorb(self, c: int, n: int, other: int, m: int) -> None:
        first = 0
        for i in range(self.sizes[0]["groups"]):
            group, g = self.groups[i], 0.0
            for j in range(first, group["last_seen"]):
                column = self.seen_columns[j]
                self.counts[c, column] += self.counts[other, column]
                g += self.by_count[G, self.counts[c, column]]
            self.sum(c, group["slot"])["g"] = g
            self.sum(c, group["slot"])["total"] += self.sum(other, group["slot"])["total"]
            first = group["last_seen"]

    def matches(self, c: int, n: int) -> bool:
        first = 0
        for i in range(self.sizes[0]["groups"]):
            group = self.groups[i]
            if group["last_shown"] == first and self.sum(c, group["slot"])["total"] != 0:
                return False
            for j in range(first, group["last_shown"]):
                if self.counts[c, self.shown_columns[j]] != n:
                    return False
            first = group["last_shown"]
        return True

    def cost(self, c: int, n: int) -> float:
        cost, members = 0.0, 0
        for i in range(self.sizes[0]["groups"]):
            group = self.groups[i]
            sums = self.sum(c, group["slot"])
            _, inverse, base = self.of_total(group["values"], sums["total"])
            cost += (group["last_member"] - members) * base - sums["g"] * inverse
            members = group["last_member"]
        return cost

    def cost_with(self, c: int, n: int) -> float:
        cost, members, first = 0.0, 0, 0
        for i in range(self.sizes[0]["groups"]):
            group = self.groups[i]
            sums = self.sum(c, group["slot"])
            g = sums["g"]
            for j in range(first, group["last_shown"]):
                g += self.by_count[STEP, self.counts[c, self.shown_columns[j]]]
            _, inverse, base = self.of_total(group["values"], sums["total"] + (group["last_shown"] > first))
            cost += (group["last_member"] - members) * base - g * inverse
            members, first = group["last_member"], group["last_shown"]
        return cost

    def cost_merged(self, c: int, n: int, other: int, m: int) -> float:
        cost, members, first, first_seen = 0.0, 0, 0, 0
        for i in range(self.sizes[0]["groups"]):
            group, g = self.groups[i], 0.0
            for j in range(first_seen, group["last_seen"]):
                column = self.seen_columns[j]
                g += self.by_count[G, self.counts[c, column] + self.counts[other, column]]
            for j in range(first, group["last_shown"]):
                column = self.shown_columns[j]
                g += self.by_count[STEP, self.counts[c, column] + self.counts[other, column]]
            total = self.sum(c, group["slot"])["total"] + self.sum(other, group["slot"])["total"]
            _, inverse, base = self.of_total(group["values"], total + (group["last_shown"] > first))
            cost += (group["last_member"] - members) * base - g * inverse
            members, first, first_seen = group["last_member"], group["last_shown"], group["last_seen"]
        return cost

    def log_likelihood(self, c: int, n: int, parent: int, m: int) -> float:
        score, first = 0.0, 0
        for i in range(self.sizes[0]["groups"]):
            group = self.groups[i]
            for j in range(first, group["last_shown"]):
                score += self.by_count[LOG, self.counts[c, self.shown_columns[j]]]
            log_total = self.of_total(group["values"], self.sum(c, group["slot"])["total"])[0]
            score -= (group["last_shown"] - first) * log_total
            first = group["last_shown"]
        return score

    def mix(self, c: int, n: int, weight: float, attribute: int, p: NDArray[np.float64]) -> float:
        asked = self.attributes[attribute]
        if asked["values"] == 0:
            return 0.0
        share = weight * self.of_total(asked["values"], self.sum(c, asked["slot"])["total"])[1]
        for column in range(asked["start"], asked["stop"]):
            if self.seen[column]:
                p[column - asked["start"]] += share * (self.counts[c, column] + self.alpha)
        return weight


@kernel
def _regroup(counts: Counts) -> None:
    counts.regroup()
