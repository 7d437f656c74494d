"""A learned tree as plain data, to inspect, print or export. Nothing here recurses on depth."""

import heapq
import json
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.cobweb.concepts import NONE
from workbench.cobweb.gaussians import Gaussians
from workbench.cobweb.mixed import Mixed
from workbench.cobweb.tree import Tree
from workbench.errors import InputError

FORMAT = 1
CHAIN_SHARE = 0.75  # a child with more than this share of its parent's instances continues a chain
SHORTEST_FOLD = 4


@dataclass(frozen=True)
class Taxonomy:
    """Concepts are numbered by position: the root is 0, and each comes before its descendants."""

    ids: NDArray[np.int64]
    parents: NDArray[np.int64]  # positions; -1 for the root
    counts: NDArray[np.int64]
    entropies: NDArray[np.float64]  # or the cost that the model has in their place
    value_counts: Mapping[Hashable, pd.DataFrame]  # for each attribute, concepts by values
    leaves: NDArray[np.int64]  # the position of each learned instance's leaf
    names: Sequence[object]  # what to call each learned instance
    means: pd.DataFrame  # concepts by numeric attributes; NaN where a concept has no value
    deviations: pd.DataFrame
    rows: NDArray[np.intp]  # of the tree that it was taken from
    pictures: NDArray[np.float32] | None = None  # (concepts, rows, columns, channels): mean images
    caption: Callable[[int], str] | None = None  # what to write beside a concept, in place of its values

    @classmethod
    def of(
        cls,
        tree: Tree[Any],
        values: Mapping[Hashable, Sequence[Hashable]],
        leaves: NDArray[np.uint32],
        names: Sequence[object],
        numeric: Sequence[Hashable] = (),
    ) -> Self:
        """`values` and `numeric` name the attributes to describe: the first nominal ones, and all or none."""
        concepts = tree.concepts()
        rows = np.array(_largest_first(concepts), np.intp)
        nominal = tree.stats.nominal if isinstance(tree.stats, Mixed) else tree.stats
        position = np.full(len(concepts), -1)
        position[rows] = np.arange(len(rows))
        starts = nominal.attributes["start"].tolist() if values else []
        value_counts = {
            name: pd.DataFrame(nominal.counts[rows, start : start + len(options)], columns=list(options))
            for (name, options), start in zip(values.items(), starts, strict=False)
        }
        ids, counts = (concepts[field][rows].astype(np.int64) for field in ("id", "count"))
        parents = position[concepts["parent"][rows]]
        summary = (
            Gaussians.summary(tree.stats.numeric, rows, counts) if numeric else np.empty((2, len(rows), 0))
        )
        means, deviations = (pd.DataFrame(table, columns=list(numeric)) for table in summary)
        entropies = concepts["cost"][rows]
        return cls(
            ids, parents, counts, entropies, value_counts, position[leaves], names, means, deviations, rows
        )

    def pictured(self, images: NDArray[np.float64]) -> Self:
        """With each concept's mean image, given the image of each learned instance."""
        sums = np.zeros((len(self), *images.shape[1:]), np.float32)
        for leaf, image in zip(self.leaves, images, strict=True):
            sums[leaf] += image
        for concept in range(len(self) - 1, 0, -1):
            sums[self.parents[concept]] += sums[concept]
        return replace(self, pictures=np.divide(sums, self.counts[:, None, None, None], out=sums))

    def __len__(self) -> int:
        return len(self.ids)

    def __str__(self) -> str:
        return self.to_text()

    @cached_property
    def children(self) -> list[list[int]]:
        """Of each concept, the largest first."""
        children: list[list[int]] = [[] for _ in self.ids]
        for concept, parent in enumerate(self.parents[1:].tolist(), 1):
            children[parent].append(concept)
        return children

    @cached_property
    def concepts(self) -> pd.DataFrame:
        """A row for each concept. `basic` marks those that are the basic level of some instance."""
        utility = (self.counts / self.counts[:1] * (self.entropies[:1] - self.entropies)).tolist()
        depth, basic = [0] * len(self), [0] * len(self)
        for concept, parent in enumerate(self.parents[1:].tolist(), 1):
            depth[concept] = depth[parent] + 1
            basic[concept] = concept if utility[concept] > utility[basic[parent]] else basic[parent]
        return pd.DataFrame(
            {
                "id": self.ids,
                "parent": pd.Series(self.ids[self.parents], dtype="Int64").mask(self.parents < 0),
                "depth": depth,
                "count": self.counts,
                "entropy": self.entropies,
                "basic": np.isin(np.arange(len(self)), np.array(basic, int)[self.leaves]),
            }
        )

    @cached_property
    def members(self) -> dict[int, dict[str, int]]:
        """For each leaf, how often each instance's name occurs in it."""
        members: dict[int, dict[str, int]] = {}
        for leaf, name in zip(self.leaves.tolist(), map(str, self.names), strict=True):
            tally = members.setdefault(leaf, {})
            tally[name] = tally.get(name, 0) + 1
        return members

    @cached_property
    def positions(self) -> dict[int, int]:
        """Of each id."""
        return {name: position for position, name in enumerate(self.ids.tolist())}

    def path(self, concept: int) -> list[int]:
        """From the root down to a concept."""
        path = [int(concept)]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return path[::-1]

    def find(self, name: str) -> list[int]:
        """The leaves that hold instances of this name, those with most first."""
        held = {leaf: members[name] for leaf, members in self.members.items() if name in members}
        return sorted(held, key=lambda leaf: -held[leaf])

    def under(self, concept: int) -> NDArray[np.intp]:
        """The numbers of a concept's instances, in the order learned."""
        last = concept
        while self.children[last]:
            last = self.children[last][-1]
        return np.flatnonzero((self.leaves >= concept) & (self.leaves <= last))

    def instances(self, concept: int) -> pd.DataFrame:
        """The names of a concept's instances, and how often each occurs."""
        names = [str(self.names[instance]) for instance in self.under(concept).tolist()]
        return pd.Series(names, name="item", dtype="str").value_counts().reset_index()

    def distributions(self, concept: int) -> pd.DataFrame:
        """A row for each nominal value that a concept's instances have. `place` is among its attribute's."""
        rows = [
            (str(attribute), str(value), place, count)
            for attribute, table in self.value_counts.items()
            for place, (value, count) in enumerate(
                zip(table.columns, table.to_numpy()[concept].tolist(), strict=True)
            )
            if count
        ]
        table = pd.DataFrame(rows, columns=["attribute", "value", "place", "count"])
        return table.assign(share=table["count"] / self.counts[concept])

    def to_frame(self) -> pd.DataFrame:
        """`concepts`, with a column for the count of each nominal value and the mean of each numeric attribute."""
        counts = [table.add_prefix(f"{attribute}=") for attribute, table in self.value_counts.items()]
        return pd.concat([self.concepts, *counts, self.means.add_prefix("mean of ")], axis=1)

    def cut(self, k: int) -> NDArray[np.int64]:
        """The cluster of each learned instance, numbered from 0 with the largest first.

        From the root, the concept whose children gain most information for each cluster that they add gives
        way to them. If the last has too many, its smallest children stay together, so that there are k.
        """
        if k not in range(1, (most := len(np.unique(self.leaves))) + 1):
            raise InputError(f"k must be a whole number from 1 to {most:,}, the number of distinct instances")
        totals = self.counts * self.entropies

        def offer(concept: int) -> tuple[float, int]:
            children = self.children[concept]
            return (totals[children].sum() - totals[concept]) / (
                len(children) - 1
            ) if children else math.inf, concept

        heads, offers, missing = {0}, [offer(0)], int(k) - 1
        while missing:
            children = self.children[heapq.heappop(offers)[1]]
            heads.update(children[:missing] if len(children) > missing + 1 else children)
            missing -= min(missing, len(children) - 1)
            for child in children:
                heapq.heappush(offers, offer(child))
        head = list(range(len(self)))
        for concept, parent in enumerate(self.parents.tolist()):
            head[concept] = concept if concept in heads else head[parent]
        _, clusters, sizes = np.unique(np.take(head, self.leaves), return_inverse=True, return_counts=True)
        return np.argsort(np.argsort(-sizes, stable=True))[clusters]

    def to_json(self) -> str:
        """A flat list of concepts that name their parents, which a parser can read at any depth."""
        concepts = self.concepts.to_dict("records")
        for position, concept in enumerate(concepts):
            concept |= {"counts": {}, "members": self.members.get(position, {})}
        for attribute, table in self.value_counts.items():
            counts, values = table.to_numpy(), [str(value) for value in table.columns]
            for position, value in np.argwhere(counts).tolist():
                tally = concepts[position]["counts"].setdefault(str(attribute), {})
                tally[values[value]] = int(counts[position, value])
        for key, table in (
            {"means": self.means, "deviations": self.deviations}.items() if self.means.size else ()
        ):
            for concept, row in zip(concepts, table.to_dict("records"), strict=True):
                concept[key] = {str(name): value for name, value in row.items() if not math.isnan(value)}
        lines = ",\n".join(json.dumps(concept, ensure_ascii=False) for concept in concepts)
        return f'{{"format": {FORMAT}, "concepts": [\n{lines}\n]}}\n'

    def to_text(self, fold: bool = True) -> str:
        """An outline. A long chain is folded into one line, or else listed without further indenting."""
        return "\n".join(self._outline(fold)) if len(self) else "(nothing learned)"

    def chain(self, concept: int) -> list[int]:
        """The concepts below this one that each keep nearly all of their parent's instances."""
        links = []
        while self._is_link(concept):
            concept = self.children[concept][0]
            links.append(concept)
        return links

    def _is_link(self, concept: int) -> bool:
        heir = next(iter(self.children[concept]), concept)
        return bool(self.children[heir] and self.counts[heir] > CHAIN_SHARE * self.counts[concept])

    def _outline(self, fold: bool) -> Iterator[str]:
        labels = self._labels()
        stack = [(0, "", "", False)]  # concept, what precedes its line and the lines below, in a chain
        while stack:
            concept, lead, indent, chained = stack.pop()
            yield lead + labels[concept]
            links = [] if chained else self.chain(concept)
            if fold and len(links) >= SHORTEST_FOLD:
                lost = self.counts[concept] - self.counts[links[-1]]
                yield f"{indent}⋮ a chain of {len(links):,} concepts, which sheds {lost:,} instances"
                stack.append((links[-1], indent, indent, False))
                continue
            children = self.children[concept]
            continues = (chained and self._is_link(concept)) or len(links) >= SHORTEST_FOLD
            if continues:
                stack.append((children[0], indent, indent, True))
            for place, child in enumerate(reversed(children[continues:])):
                branch, below = ("├─ ", "│  ") if place or continues else ("└─ ", "   ")
                stack.append((child, indent + branch, indent + below, False))

    def _labels(self, most: int = 10) -> list[str]:
        """Each concept's count, the values that more than half of its instances have, and its means."""
        parts: list[list[str]] = [[] for _ in self.ids]
        for attribute, table in self.value_counts.items():
            if not table.size:
                continue
            counts, values = table.to_numpy(), list(table.columns)
            shares, modes = counts.max(axis=1) / self.counts, counts.argmax(axis=1)
            for concept in np.flatnonzero(shares > 0.5).tolist():
                share = "" if shares[concept] == 1 else f" ({min(shares[concept], 0.99):.0%})"
                parts[concept].append(f"{attribute}={values[modes[concept]]}{share}")
        for attribute in self.means.columns[: most + 1]:
            for part, mean, deviation in zip(
                parts, self.means[attribute], self.deviations[attribute], strict=True
            ):
                if not math.isnan(mean):
                    part.append(f"{attribute}={mean:.4g}" + (f"±{deviation:.2g}" if deviation else ""))
        labels = []
        for concept, (count, typical) in enumerate(zip(self.counts, parts, strict=True)):
            names = list(self.members.get(concept, ()))
            members = f"  [{_first(names, 3)}]" if names else ""
            labels.append(f"{count}  {_first(typical, most)}{members}".rstrip())
        return labels


def _first(texts: list[str], most: int) -> str:
    return ", ".join(texts[:most] + ["…"] * (len(texts) > most))


def _largest_first(concepts: NDArray[Any]) -> list[int]:
    """The rows of a tree, depth first, with larger and then older children first."""
    children: list[list[int]] = [[] for _ in concepts]
    parents = concepts["parent"].tolist()
    for row in np.lexsort((-concepts["id"].astype(int), concepts["count"])).tolist():
        if concepts["count"][row]:
            children[parents[row]].append(row)
    order, stack = [], children[NONE]
    while stack:
        order.append(stack.pop())
        stack += children[order[-1]]
    return order
