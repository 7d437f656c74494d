"""The generalization map, and the distribution of transfer profiles."""

import textwrap

import altair as alt
import pandas as pd

from workbench.charts.style import INK, Chart, colors, joined
from workbench.transfer import PANEL, GeneralizationMap

MOST_PROFILES = 12
MAP_NOTE = (
    "Colour is the likeliest category, stronger where it is likelier, averaged over participants. "
    "The line is the decision boundary. Marks are the items that participant 1 learned."
)


def _panels(table: pd.DataFrame, among: pd.DataFrame) -> pd.Series:
    return joined(table, [name for name in PANEL if among[name].nunique() > 1] or ["model"])


def _heading(*sentences: str, width: int) -> alt.Title:
    """What a reader needs who has the figure without its caption."""
    lines = [*textwrap.wrap(sentence, width) for sentence in sentences]
    return alt.Title(lines, anchor="start", color=INK, fontSize=12, fontWeight="normal", offset=10)


def generalization(found: GeneralizationMap) -> Chart:
    p = found.probabilities
    answers = list(p.answer.unique())
    cells = p.loc[p.groupby([*PANEL, "x", "y"], sort=False).p.idxmax()]
    half = {name: (p[name].max() - p[name].min()) / (p[name].nunique() - 1) / 2 for name in "xy"}
    cells = cells.assign(
        x=cells.x - half["x"], x2=cells.x + half["x"], y=cells.y - half["y"], y2=cells.y + half["y"]
    )
    items = found.items.rename(columns={"category": "answer"}).merge(p[PANEL].drop_duplicates())
    parts = {
        "cell": cells,
        "line": found.boundary,
        "item": items.dropna(),
        "bare": items[items.answer.isna()],
    }
    table = pd.concat([part.assign(part=name) for name, part in parts.items()], ignore_index=True)
    table["panel"] = _panels(table, p)
    panels = list(table.panel.unique())
    x, y = (
        channel(
            f"{name}:Q",
            title=title,
            scale=alt.Scale(domain=[cells[name].min(), cells[f"{name}2"].max()], nice=False, zero=False),
            axis=alt.Axis(grid=False, tickCount=5),
        )
        for channel, name, title in zip((alt.X, alt.Y), "xy", found.features, strict=True)
    )
    columns = min(3, p.condition.nunique() if p.condition.nunique() > 1 else len(panels))
    side, color = (380, 330, 230)[columns - 1], colors("answer", answers, "category")

    def layer(part: str) -> Chart:
        return alt.Chart(width=side, height=side).transform_filter(alt.datum.part == part).encode(x, y)

    least = 1 / len(answers)
    key = alt.Legend(
        title="P(likeliest category)",
        orient="top",
        values=sorted({least, (least + 1) / 2, 1}),
        format=".2f",
        symbolType="square",
        symbolSize=200,
        symbolFillColor=INK,
    )
    strength = alt.Opacity(
        "p:Q", scale=alt.Scale(domain=[least, 1], range=[0.03, 0.6], zero=False), legend=key
    )
    size = 70 if len(items) < 40 * len(panels) else 22
    layers = [
        layer("cell")
        .mark_rect()
        .encode(color, strength, x2="x2", y2="y2", tooltip=["answer:N", alt.Tooltip("p:Q", format=".3f")]),
        layer("item").mark_circle(size=size, opacity=1, stroke="white", strokeWidth=0.8).encode(color),
        layer("bare").mark_point(size=size, color=INK, strokeWidth=1),
        layer("line").mark_rule(color=INK, strokeWidth=2.5, strokeCap="round").encode(x2="x2", y2="y2"),
    ]
    header = alt.Header(title=None, labelFontSize=13, labelColor=INK)
    return alt.layer(*layers, data=table.drop(columns=PANEL)).facet(
        alt.Facet("panel:N", sort=panels, header=header),
        columns=columns,
        title=_heading("Dots: the items that participant 1 learned. Line: the decision boundary.", width=80),
    )


def profiles_title(table: pd.DataFrame) -> str:
    return f"Answers in “{table.attrs['phase']}” to {', '.join(table.attrs['items'])}, in that order"


def profiles_note(table: pd.DataFrame) -> str:
    rest = f" The {MOST_PROFILES} commonest are shown." if table.profile.nunique() > MOST_PROFILES else ""
    return (
        f"A profile is one participant's answers to the items {', '.join(table.attrs['items'])} "
        f"in “{table.attrs['phase']}”, in that order.{rest}"
    )


def profiles(table: pd.DataFrame) -> Chart:
    order = list(table.groupby("profile").share.sum().nlargest(MOST_PROFILES).index)
    shown = table[table.profile.isin(order)].assign(panel=lambda rows: _panels(rows, table))
    panels = list(shown.panel.unique())
    rest = f" (the {MOST_PROFILES} commonest)" * (table.profile.nunique() > MOST_PROFILES)
    title = _heading(f"{profiles_title(table)}{rest}.", *table.attrs["left_out"], width=90)
    return (
        alt.Chart(shown, title=title, height=len(order) * max(22, 9 * len(panels)))
        .mark_bar()
        .encode(
            alt.X("share:Q", title="Share of participants", axis=alt.Axis(format="%", tickCount=5)),
            alt.Y("profile:N", sort=order, title=None, axis=alt.Axis(labelFont="monospace", labelLimit=420)),
            alt.YOffset("panel:N", sort=panels),
            colors("panel", panels),
            tooltip=["panel:N", "profile:N", "participants:Q", alt.Tooltip("share:Q", format=".1%")],
        )
    )
