"""A run: its means beside people's, its learning curves and its effects."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from workbench.charts.style import (
    GREY,
    INK,
    PALETTE,
    VERDICTS,
    WIDTH,
    Chart,
    colors,
    joined,
    measure_title,
    rank,
)
from workbench.design.schema import TIME, Comparison

PEOPLE = "people"
MOST_PANELS = 32
THREE = ".3f"


def time_column(spec: Comparison) -> str | None:
    return next((name for name in spec.by if name in TIME), None)


def _tidy(means: pd.DataFrame, cell: Sequence[str]) -> pd.DataFrame:
    table = means[["model", "mean", "low", "high", "human"]].assign(cell=joined(means, cell))
    return table.assign(order=rank(table.cell))


def _human_title(spec: Comparison) -> str:
    same = spec.scale == "same" and not spec.reverse
    return (
        f"People: {measure_title(spec.measure) if same else (spec.column or spec.measure).replace('_', ' ')}"
    )


def _tips() -> list[alt.Tooltip]:
    return [
        alt.Tooltip("model:N"),
        alt.Tooltip("cell:N"),
        alt.Tooltip("mean:Q", format=THREE),
        alt.Tooltip("human:Q", format=THREE),
    ]


def scatter(means: pd.DataFrame, spec: Comparison) -> Chart:
    """Each cell's simulated mean, with its interval, against the human value."""
    table = _tidy(means, spec.by).dropna(subset="human")
    same = spec.scale == "same" and not spec.reverse
    ends = table[["mean", "low", "high", "human"]].stack().agg(["min", "max"]).tolist()
    scale = alt.Scale(zero=False, padding=14, **{"domain": ends, "nice": False} if same else {})
    x = alt.X("human:Q", title=_human_title(spec), scale=scale)
    y = alt.Y("mean:Q", title=f"Model: {measure_title(spec.measure)}", scale=scale)
    base = alt.Chart().encode(x=x, color=colors("model", table.model, columns=3))
    layers = [
        base.mark_rule(opacity=0.45).encode(y=alt.Y("low:Q", title=y["title"]), y2="high:Q"),
        base.mark_circle(size=70 if len(table) < 50 else 36, opacity=0.85).encode(y=y, tooltip=_tips()),
    ]
    if same:
        diagonal = alt.Chart(pd.DataFrame({"human": ends, "mean": ends}))
        layers.insert(0, diagonal.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1).encode(x=x, y=y))
    return alt.layer(*layers, data=table, height=340)


def cells(means: pd.DataFrame, spec: Comparison) -> Chart:
    """Cell by cell. People share the model's axis only if they share its scale."""
    table = _tidy(means, spec.by)
    people = table.drop_duplicates("cell").dropna(subset="human")
    table = pd.concat([table, people.assign(model=PEOPLE, mean=people.human, low=None, high=None)])
    table = table.astype({"low": float, "high": float})
    if not spec.by:  # one row for each model
        table["cell"] = table.model
    names = [name for name in table.model.unique() if name != PEOPLE]
    palette = alt.Scale(
        domain=[*names, PEOPLE][: table.model.nunique()], range=[*(PALETTE * 10)[: len(names)], GREY]
    )
    legend = alt.Legend(title=None, orient="top", columns=3) if spec.by else None
    color = alt.Color("model:N", scale=palette, legend=legend)
    labels = list(table.cell.unique())
    axis = alt.Axis(labelLimit=150, labelOverlap=len(labels) > 40, grid=True)
    y = alt.Y(
        "cell:N", title=", ".join(spec.by).capitalize() or None, scale=alt.Scale(domain=labels), axis=axis
    )
    dodged = bool(spec.by) and len(names) > 1
    height = min(len(labels) * (8 * len(names) + 10 if dodged else 20), 640)

    def panel(rows: pd.DataFrame, title: str, y: alt.Y, reverse: bool = False) -> Chart:
        base = alt.Chart(rows).encode(y=y, color=color)
        base = (
            base.encode(yOffset=alt.YOffset("model:N", sort=None, scale=alt.Scale(padding=1)))
            if dodged
            else base
        )
        x = alt.X("mean:Q", title=title, scale=alt.Scale(zero=False, padding=10, reverse=reverse))
        marks = base.mark_circle(size=64, opacity=0.9).encode(x=x, tooltip=_tips())
        return alt.layer(
            base.mark_rule().encode(x=alt.X("low:Q", title=title), x2="high:Q"), marks, height=height
        )

    if people.empty or (spec.scale == "same" and not spec.reverse):
        return panel(table, measure_title(spec.measure), y)
    bare = alt.Y("cell:N", title=None, scale=y["scale"], axis=alt.Axis(labels=False, ticks=False, grid=True))
    left = panel(table[table.model != PEOPLE], f"Model: {measure_title(spec.measure)}", y)
    right = panel(table[table.model == PEOPLE], _human_title(spec), bare, spec.reverse)
    return alt.hconcat(left.properties(width=WIDTH * 0.4), right.properties(width=WIDTH * 0.4))


def curves(means: pd.DataFrame, spec: Comparison, panels: pd.Series | None = None) -> Chart:
    """Means over time: the model as a line in a band, and people as open dots. `panels` labels each row."""
    time = time_column(spec)
    assert time
    means = means[means.n > 0]
    others = [name for name in spec.by if name != time]
    table = _tidy(means, others).assign(
        time=means[time].astype(float), line=means.get("smooth", means["mean"])
    )
    table["line"] = table.line.fillna(table["mean"])
    series, title = ("cell", ", ".join(others)) if others else ("model", None)
    if panels is None and table.model.nunique() > (1 if others else len(PALETTE)):
        panels = table.model
    if panels is not None:
        table = table.assign(panel=panels, order=rank(panels[table.index])).query(f"order < {MOST_PANELS}")
    many = table[series].nunique() > len(PALETTE)
    color = (
        alt.value(PALETTE[0])
        if many
        else colors(series, table[series], title, columns=8 if others else 5, titleOrient="left")
    )
    x = alt.X(
        "time:Q",
        title=time.capitalize(),
        scale=alt.Scale(zero=False, nice=False, padding=6),
        axis=alt.Axis(tickMinStep=1, format="d"),
    )
    y = alt.Y("line:Q", title=measure_title(spec.measure), scale=alt.Scale(zero=False))
    base = alt.Chart().encode(x=x, color=color, detail=["cell:N", "model:N"])
    smoothed = not table.line.equals(table["mean"])
    behind = (
        base.mark_circle(size=8, opacity=0.25).encode(y=alt.Y("mean:Q", title=y["title"]))
        if smoothed
        else base.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title=y["title"]), y2="high:Q")
    )
    layers = [
        behind,
        base.mark_line(strokeWidth=2, point=table.time.nunique() < 4).encode(y=y, tooltip=_tips()),
    ]
    if table.human.notna().any() and spec.scale == "same" and not spec.reverse:
        dots = base.mark_point(size=36 if panels is None else 14, strokeWidth=1.2, filled=False, opacity=1)
        if series == "model" and table.model.nunique() > 1:  # people are none of the models
            dots = dots.encode(color=alt.value(INK))
        layers.append(dots.encode(y=alt.Y("human:Q", title=y["title"]), tooltip=_tips()))
    if panels is None:
        return alt.layer(*layers, data=table, height=320)
    columns = min(table.panel.nunique(), 5)
    header = alt.Header(title=None, labelColor=INK, labelFontSize=12, labelPadding=2)
    facet = alt.Facet("panel:N", sort=alt.EncodingSortField("order", op="min"), header=header)
    chart = alt.layer(
        *layers, data=table, width=(WIDTH - 70) // columns - 14, height=110 if columns > 3 else 240
    )
    return chart.facet(facet, columns=columns, spacing=14)


def curves_apart(means: pd.DataFrame, spec: Comparison) -> Chart:
    """Each curve in a panel of its own, with the models together."""
    time = time_column(spec)
    others = [name for name in spec.by if name != time]
    return curves(
        means, spec.model_copy(update={"by": [time]}), f"{', '.join(others)} " + joined(means, others)
    )


def effects(table: pd.DataFrame) -> Chart:
    """Each effect's difference and interval, in the colour of its verdict."""
    several = table.model.nunique() > 1
    table = table.assign(claim=joined(table, ["effect", "model"] if several else ["effect"]))
    y = alt.Y("claim:N", title=None, sort=None, axis=alt.Axis(labelLimit=420, grid=True))
    base = alt.Chart(table[["claim", "difference", "low", "high", "verdict"]]).encode(
        y=y, color=verdict_color()
    )
    title = "Difference, in the effect's own measure"
    return alt.layer(
        alt.Chart(pd.DataFrame({"low": [0]})).mark_rule(color=GREY).encode(x="low:Q"),
        base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", title=title), x2="high:Q"),
        base.mark_point(size=70, filled=True, opacity=1).encode(x="difference:Q", shape=verdict_shape()),
        height=alt.Step(26),
    )


def verdict_color() -> alt.Color:
    scale = alt.Scale(domain=list(VERDICTS), range=list(VERDICTS.values()))
    return alt.Color("verdict:N", scale=scale, legend=alt.Legend(title=None, orient="top"))


def verdict_shape() -> alt.Shape:
    scale = alt.Scale(domain=list(VERDICTS), range=["circle", "diamond", "cross"])
    return alt.Shape("verdict:N", scale=scale, legend=alt.Legend(title=None, orient="top"))


def confusions(table: pd.DataFrame, down: str = "True category", across: str = "Response") -> Chart:
    """`Results.confusions` of one model."""
    names = list(dict.fromkeys([*table.category, *table.response]))
    scale = alt.Scale(domain=names)
    base = alt.Chart(
        table[["category", "response", "share"]].astype({"category": str, "response": str})
    ).encode(
        x=alt.X(
            "response:N",
            title=across,
            scale=scale,
            axis=alt.Axis(labelAngle=0 if max(map(len, names)) < 4 else -45),
        ),
        y=alt.Y("category:N", title=down, scale=scale),
    )
    shade = alt.Color("share:Q", scale=alt.Scale(scheme="blues", domain=[0, 1]), legend=None)
    ink = alt.when(alt.datum.share > 0.5).then(alt.value("white")).otherwise(alt.value("#222"))
    text = base.mark_text(fontSize=11).encode(text=alt.Text("share:Q", format=".0%"), color=ink)
    return alt.layer(
        base.mark_rect().encode(color=shade), text.transform_filter(alt.datum.share >= 0.005), height=380
    )
