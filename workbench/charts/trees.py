"""A taxonomy drawn as a tree, and one concept in detail."""

import html
import math
from collections.abc import Collection, Hashable, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.charts.folding import Node, fold
from workbench.charts.pictures import data_url
from workbench.charts.style import GREY, INK, PALETTE, WIDTH, Chart, colors, pick, render
from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import counted, listing

LIT = "#D55E00"
PICTURE = 30  # pixels
MOST_ATTRIBUTES = 12  # in a label or a chart of one concept


def pattern(taxonomy: Taxonomy, concept: int) -> str:
    """The value that most of a concept's instances have on each attribute, or a dot where there is none."""
    if taxonomy.caption:
        return taxonomy.caption(concept)
    parts = []
    for table in list(taxonomy.value_counts.values())[:MOST_ATTRIBUTES]:
        if table.size:
            counts = table.iloc[concept]
            parts.append(str(counts.idxmax()) if counts.max() > taxonomy.counts[concept] / 2 else "·")
    means = taxonomy.means.iloc[concept, :MOST_ATTRIBUTES] if taxonomy.pictures is None else ()
    return " ".join([*("·" if math.isnan(mean) else f"{mean:.3g}" for mean in means), *parts])


def _label(taxonomy: Taxonomy, node: Node) -> str:
    if node.rest:
        return f"{counted(node.rest, 'more instance')} ►"
    if not node.tip:
        return ""
    text, count = pattern(taxonomy, node.concept), taxonomy.counts[node.concept]
    if taxonomy.children[node.concept]:
        return f"{text}  ({count:,}) ►"
    if names := listing(taxonomy.members.get(node.concept, ()), 2):
        text += f"  [{names}]"
    return f"{text} ×{count:,}" if count > 1 else text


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

    `lit` concepts and the edges to them stand out, and `notes` replace the counts beside concepts. A click
    selects a `row` of `nodes`.
    """
    table = _in_pixels(taxonomy, nodes, width)
    table["lit"] = table.concept.isin(lit) & (table.rest == 0)
    concepts = table[table.rest == 0]
    if notes is None:
        notes = {concept: f"{taxonomy.counts[concept]:,}" for concept in concepts.concept[~concepts.tip]}
    is_basic = basic & taxonomy.concepts.basic.to_numpy()[concepts.concept]
    rings = [
        (concepts.concept == selected, INK, "square"),
        (concepts.lit, LIT, "circle"),
        (is_basic, INK, "diamond"),
    ]
    layers = [
        *_edges(table),
        *(_ring(concepts[which], color, shape) for which, color, shape in rings if which.any()),
        *_concepts(taxonomy, concepts, color_by),
        _notes(concepts.assign(text=concepts.concept.map(notes)).dropna(subset="text")),
        _labels(table[table.tip], width),
        _targets(table, width),
    ]
    return alt.layer(*layers, width=width, height=int(table.y.max()) + 24, autosize="pad")


def _in_pixels(taxonomy: Taxonomy, nodes: list[Node], width: int) -> pd.DataFrame:
    pictured, table = taxonomy.pictures is not None, pd.DataFrame(nodes)
    labels, counts = [_label(taxonomy, node) for node in nodes], taxonomy.counts[table.concept]
    room = min(width / 2, 24 + 6 * max(map(len, labels)))
    radius = PICTURE / 2 if pictured else 5 + 6 * np.sqrt(counts / counts[0])
    return table.assign(
        x=44 + table.column * min(120, (width - room - 60) / max(1, table.column.max())),
        y=24 + table.row * (PICTURE + 8 if pictured else 26),
        row=table.index,
        id=taxonomy.ids[table.concept],
        count=np.where(table.rest, table.rest, counts),
        radius=np.where(table.rest, 0, radius),
        label=labels,
    )


def _at(rows: pd.DataFrame) -> Chart:
    """Marks at the pixels `x` and `y`."""
    return alt.Chart(rows).encode(x=alt.X("x:Q", scale=None), y=alt.Y("y:Q", scale=None))


def _edges(table: pd.DataFrame) -> list[Chart]:
    """Elbows. A dashed edge passes through a chain, or leads to what is folded."""
    ends = table[table.parent >= 0]
    x, y = (table[axis].to_numpy()[ends.parent] for axis in "xy")
    uprights = ends.assign(x=x, x2=x, y2=y, dashed=False)
    arms = ends.assign(x2=x, y2=ends.y, dashed=ends.skipped + ends.rest > 0)
    pieces = pd.concat([uprights, arms]).sort_values("lit", kind="stable")
    lines = _at(pieces[["x", "y", "x2", "y2", "lit", "dashed"]]).mark_rule(strokeWidth=1.3)
    stroke = alt.when(alt.datum.lit).then(alt.value(LIT)).otherwise(alt.value(GREY))
    dash = alt.when(alt.datum.dashed).then(alt.value([3, 3])).otherwise(alt.value([1, 0]))
    chains = ends.assign(x=x + 4, y=ends.y + 9, text=[f"via {n:,}" for n in ends.skipped])[ends.skipped > 0]
    return [
        lines.encode(x2="x2:Q", y2="y2:Q", stroke=stroke, strokeDash=dash),
        _at(chains).mark_text(align="left", color=INK, fontSize=10, fontStyle="italic").encode(text="text:N"),
    ]


def _ring(concepts: pd.DataFrame, color: str, shape: str) -> Chart:
    # A round or tilted ring has to clear the corners of a picture, and a tilted one those of a pie too.
    clears_corners = shape == "diamond" or (shape == "circle" and concepts.radius.max() == PICTURE / 2)
    side = (2.9 if clears_corners else 2) * concepts.radius + 7
    marks = _at(concepts.assign(size=side**2)).mark_point(
        shape=shape, color=color, opacity=1, strokeWidth=1.8
    )
    return marks.encode(size=alt.Size("size:Q", scale=None))


def _concepts(taxonomy: Taxonomy, concepts: pd.DataFrame, color_by: Hashable) -> list[Chart]:
    if taxonomy.pictures is None:
        return [_pies(taxonomy, concepts, color_by)]
    urls = [data_url(taxonomy.pictures[concept]) for concept in concepts.concept]
    images = _at(concepts.assign(url=urls)).mark_image(width=PICTURE, height=PICTURE).encode(url="url:N")
    badges = concepts.assign(x=concepts.x + PICTURE / 2, y=concepts.y + PICTURE / 2 - 4, radius=5.0)
    return [images] if color_by is None else [images, _pies(taxonomy, badges, color_by)]


def _notes(concepts: pd.DataFrame) -> Chart:
    beside = concepts.assign(x=concepts.x - concepts.radius - 5, y=concepts.y - 8)
    return _at(beside).mark_text(align="right", color=INK, fontSize=10).encode(text="text:N")


def _labels(tips: pd.DataFrame, width: int) -> Chart:
    marks = _at(tips.assign(x=tips.x + tips.radius + 9))
    return marks.mark_text(
        align="left", color="currentColor", fontSize=12, limit=alt.expr(f"{width} - datum.x")
    ).encode(text="label:N")


def _targets(table: pd.DataFrame, width: int) -> Chart:
    """One invisible bar for each node takes the clicks on it and its label."""
    bars = table.assign(
        x=table.x - 14, x2=np.where(table.tip, width, table.x + 14), y=table.y - 12, y2=table.y + 12
    )
    tips = [alt.Tooltip("id:Q", title="concept"), alt.Tooltip("count:Q", title="instances")]
    marks = _at(bars).mark_rect(fillOpacity=0, cursor="pointer").encode(x2="x2:Q", y2="y2:Q", tooltip=tips)
    return marks.add_params(pick())


def _pies(taxonomy: Taxonomy, concepts: pd.DataFrame, attribute: Hashable) -> Chart:
    color: Any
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
    angles: dict[str, Any] = {"theta": alt.Theta("start:Q", scale=None, stack=None), "theta2": "stop:Q"}
    return (
        _at(slices)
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
        axis=alt.Axis(format="%", values=[0, 0.5, 1]),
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


def figure(taxonomy: Taxonomy, format: str, title: str, color_by: Hashable = None) -> bytes:
    """The top of a tree as `svg` or `pdf`; or as `html`, a page without scripts that also lists every concept."""
    chart = tree(taxonomy, fold(taxonomy, 48), color_by=color_by or default_color(taxonomy), basic=True)
    if format != "html":
        return render(chart, format)
    shown = [*list(taxonomy.means)[:MOST_ATTRIBUTES], *list(taxonomy.value_counts)[:MOST_ATTRIBUTES]]
    key = f" Labels give {', '.join(map(str, shown))}." if taxonomy.pictures is None else ""
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{html.escape(title)}</title>\n'
        '<body style="font-family: sans-serif; margin: 2em; background: white; color: #222">\n'
        f"<h1>{html.escape(title)}</h1>\n<p>Diamonds mark the basic level. ► marks a folded branch.{html.escape(key)}</p>\n"
        f"{render(chart, 'svg').decode()}\n<details><summary>All {len(taxonomy):,} concepts</summary>\n"
        f"<pre>{html.escape(taxonomy.to_text(fold=False))}</pre></details></body></html>\n"
    ).encode()
