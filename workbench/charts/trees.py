"""A taxonomy drawn as a tree, and one concept in detail."""

import html
import math
from collections.abc import Collection, Hashable, Mapping

import altair as alt
import numpy as np
import pandas as pd

from workbench.charts.folding import Node, fold
from workbench.charts.pictures import data_url
from workbench.charts.style import GREY, INK, PALETTE, WIDTH, Chart, colors, render
from workbench.charts.sweeps import PICK
from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import listing

LIT = "#D55E00"
MOST_ATTRIBUTES = 12  # in a label or a chart of one concept


def pattern(taxonomy: Taxonomy, concept: int) -> str:
    """The value that most of a concept's instances have on each attribute, or a dot where there is none."""
    parts = []
    for table in list(taxonomy.value_counts.values())[:MOST_ATTRIBUTES]:
        if table.size:
            counts = table.iloc[concept]
            parts.append(str(counts.idxmax()) if counts.max() > taxonomy.counts[concept] / 2 else "·")
    means = taxonomy.means.iloc[concept, :MOST_ATTRIBUTES] if taxonomy.pictures is None else ()
    return " ".join([*("·" if math.isnan(mean) else f"{mean:.3g}" for mean in means), *parts])


def _label(taxonomy: Taxonomy, node: Node) -> str:
    if node.rest:
        return f"{node.rest:,} more instance{'s' * (node.rest > 1)} ▸"
    if not node.tip:
        return ""
    text, count = pattern(taxonomy, node.concept), taxonomy.counts[node.concept]
    if taxonomy.children[node.concept]:
        return f"{text}  ({count:,}) ▸"
    names = listing(taxonomy.members.get(node.concept, ()), 2)
    return f"{text}  {f'[{names}]' * bool(names)}{f' ×{count:,}' * bool(count > 1)}"


def tree(
    taxonomy: Taxonomy,
    nodes: list[Node],
    *,
    color_by: Hashable = None,
    lit: Collection[int] = (),
    notes: Mapping[int, str] | None = None,
    selected: int | None = None,
    basic: bool = False,
    width: int = WIDTH,
) -> Chart:
    """Left to right. A concept is a pie of the attribute `color_by`, or its mean image.

    `lit` concepts and the edges to them stand out. `notes` replace the counts above concepts. A click selects a `row`
    of `nodes`.
    """
    pictured, notes = taxonomy.pictures is not None, notes or {}
    step, labels = 36 if pictured else 26, [_label(taxonomy, node) for node in nodes]
    room = min(width // 2, 24 + 6.5 * max(map(len, labels)))
    table = pd.DataFrame(nodes)
    counts = taxonomy.counts[table.concept]
    table = table.assign(
        x=20 + table.column * min(120, (width - room - 40) / max(1, table.column.max())),
        y=(table.row + 1) * step,
        row=table.index,
        id=taxonomy.ids[table.concept],
        count=np.where(table.rest, table.rest, counts),
        radius=15.0 if pictured else 5 + 6 * np.sqrt(counts / counts[0]),
        label=labels,
        lit=table.concept.isin(lit) & (table.rest == 0),
    )
    table["note"] = [
        "" if n.rest else notes.get(n.concept, "" if n.tip or notes else f"{taxonomy.counts[n.concept]:,}")
        for n in nodes
    ]
    table["radius"] = table.radius.mask(table.rest > 0, 2)
    concepts, place = table[table.rest == 0], {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}

    def at(rows: pd.DataFrame) -> alt.Chart:
        return alt.Chart(rows).encode(**place)

    layers = [*_edges(table)]
    rings = [
        (concepts[concepts.concept == selected], INK, "square", [1, 0]),
        (concepts[concepts.lit], LIT, "circle", [1, 0]),
    ]
    if basic:
        rings.append((concepts[taxonomy.concepts.basic.to_numpy()[concepts.concept]], INK, "diamond", [1, 0]))
    for rows, color, shape, _ in rings:
        margin = 2.9 if shape == "diamond" or (pictured and shape == "circle") else 2
        marks = at(rows.assign(size=(margin * rows.radius + 7) ** 2)).mark_point(
            shape=shape, color=color, opacity=1, strokeWidth=1.8
        )
        layers += [marks.encode(size=alt.Size("size:Q", scale=None))] if len(rows) else []
    if taxonomy.pictures is not None:
        urls = [data_url(taxonomy.pictures[concept]) for concept in concepts.concept]
        layers.append(at(concepts.assign(url=urls)).mark_image(width=30, height=30).encode(url="url:N"))
        concepts = concepts.assign(x=concepts.x + 14, y=concepts.y + 11, radius=5.0)
    if not pictured or color_by is not None:
        layers.append(_pies(taxonomy, concepts, color_by).encode(**place))
    above = table[table.note != ""]
    texts = at(table[table.label != ""].eval("x = x + radius + 9")).mark_text(
        align="left", color=INK, fontSize=12, limit=room
    )
    layers += [
        at(above.assign(x=above.x - above.radius - 3, y=above.y - 7))
        .mark_text(align="right", color=INK, fontSize=10)
        .encode(text="note:N"),
        texts.encode(text="label:N"),
    ]
    # One invisible target for each node takes the clicks: a bar that covers it and its label.
    targets = table.assign(
        x=table.x - 14, x2=table.x + np.where(table.tip, 14 + room, 14), y=table.y - 12, y2=table.y + 12
    )
    tips = [alt.Tooltip("id:Q", title="concept"), alt.Tooltip("count:Q", title="instances")]
    clickable = (
        at(targets).mark_rect(fillOpacity=0, cursor="pointer").encode(x2="x2:Q", y2="y2:Q", tooltip=tips)
    )
    layers.append(clickable.add_params(alt.selection_point(PICK, fields=["row"], toggle=False, empty=False)))
    return alt.layer(*layers, width=width, height=int(table.y.max()) + step)


def _edges(table: pd.DataFrame) -> list[Chart]:
    """Elbows. A dashed edge stands for a chain, or leads to what is folded."""
    ends = table[table.parent >= 0]
    x, y = (table[axis].to_numpy()[ends.parent] for axis in "xy")
    pieces = pd.concat([ends.assign(x=x, x2=x, y2=y), ends.assign(x2=x, y2=ends.y)]).sort_values(
        "lit", kind="stable"
    )
    pieces = pieces.assign(
        color=np.where(pieces.lit, LIT, GREY),
        dashed=(pieces.skipped + pieces.rest > 0) & (pieces.y == pieces.y2),
    )
    place = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    dash = alt.when(alt.datum.dashed).then(alt.value([3, 3])).otherwise(alt.value([1, 0]))
    lines = alt.Chart(pieces[["x", "y", "x2", "y2", "color", "dashed"]]).mark_rule(strokeWidth=1.3)
    chains = ends.assign(x=x + 4, y=ends.y + 9)[ends.skipped > 0]
    notes = alt.Chart(chains.assign(text=[f"via {skipped:,}" for skipped in chains.skipped]))
    return [
        lines.encode(
            **place, x2="x2:Q", y2="y2:Q", stroke=alt.Stroke("color:N", scale=None), strokeDash=dash
        ),
        *[
            notes.mark_text(align="left", color=INK, fontSize=10, fontStyle="italic").encode(
                **place, text="text:N"
            )
        ]
        * bool(len(chains)),
    ]


def _pies(taxonomy: Taxonomy, concepts: pd.DataFrame, attribute: Hashable) -> Chart:
    if attribute is None:
        counts, color = pd.DataFrame({"": taxonomy.counts[concepts.concept]}), alt.value(PALETTE[0])
    else:
        counts = taxonomy.value_counts[attribute].iloc[concepts.concept].rename(columns=str)
        if (unknown := taxonomy.counts[concepts.concept] - counts.sum(axis=1)).any():
            counts["(not shown)"] = unknown
        color = colors("value", counts.columns[:40], str(attribute), columns=10, titleOrient="left")
    shares = counts.to_numpy() / taxonomy.counts[concepts.concept][:, None]
    rows, values = np.nonzero(shares)
    stop = 2 * math.pi * shares.cumsum(axis=1)[rows, values]
    slices = concepts.iloc[rows][["x", "y", "radius"]].assign(
        value=counts.columns[values], start=stop - 2 * math.pi * shares[rows, values], stop=stop
    )
    angles = {"theta": alt.Theta("start:Q", scale=None, stack=None), "theta2": "stop:Q"}
    return (
        alt.Chart(slices)
        .mark_arc()
        .encode(**angles, radius=alt.Radius("radius:Q", scale=None, stack=None), color=color)
    )


def distributions(table: pd.DataFrame) -> Chart:
    """`Taxonomy.distributions`: a bar for each nominal attribute, divided among its values."""
    table = table[table.attribute.isin(table.attribute.unique()[: 2 * MOST_ATTRIBUTES])]
    stop = table.groupby("attribute", sort=False).share.cumsum()
    table = table.assign(start=stop - table.share, stop=stop, middle=stop - table.share / 2)
    base = alt.Chart(table).encode(
        y=alt.Y("attribute:N", title=None, sort=None, axis=alt.Axis(labelLimit=110))
    )
    x = alt.X(
        "start:Q",
        title="Share of the instances",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%", tickCount=4),
    )
    shade = alt.Color(
        "place:N", scale=alt.Scale(domain=list(range(table.place.max() + 1)), range=PALETTE), legend=None
    )
    bars = base.mark_bar().encode(
        x=x, x2="stop:Q", color=shade, tooltip=["attribute:N", "value:N", "count:Q"]
    )
    names = base.mark_text(color="white", fontWeight="bold", limit=90).encode(x="middle:Q", text="value:N")
    return alt.layer(bars, names.transform_filter(alt.datum.share >= 0.12), height=alt.Step(24))


def default_color(taxonomy: Taxonomy) -> Hashable:
    return (
        "category" if "category" in taxonomy.value_counts and taxonomy.value_counts["category"].size else None
    )


def figure(taxonomy: Taxonomy, format: str, title: str) -> bytes:
    """The top of a tree as `svg` or `pdf`; or as `html`, a page without scripts that also lists every concept."""
    chart = tree(taxonomy, fold(taxonomy, 48), color_by=default_color(taxonomy), basic=True)
    if format != "html":
        return render(chart, format)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{html.escape(title)}</title>\n'
        '<body style="font-family: sans-serif; margin: 2em; background: white; color: #222">\n'
        f"<h1>{html.escape(title)}</h1>\n<p>Diamonds mark the basic level. ▸ marks a folded branch.</p>\n"
        f"{render(chart, 'svg').decode()}\n<details><summary>All {len(taxonomy):,} concepts</summary>\n"
        f"<pre>{html.escape(taxonomy.to_text(fold=False))}</pre></details></body></html>\n"
    ).encode()
