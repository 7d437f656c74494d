"""Fits to each person, the grid of models, and recovery."""

import altair as alt
import pandas as pd

from workbench.charts.style import BLUE, GREY, INK, VERDICTS, WIDTH, Chart, colors, joined, rank
from workbench.fitting.space import WIDE

MOST_PEOPLE, MOST_ITEMS = 80, 20
PALE = "#E8EAEE"


def _tiles(table: pd.DataFrame, fill: alt.Color, dark: alt.Expression) -> Chart:
    """`text` for each `model` and `row`. It is white where the tile is `dark`."""
    base = alt.Chart(table).encode(
        x=alt.X(
            "model:N",
            title=None,
            sort=None,
            axis=alt.Axis(orient="top", labelAngle=0, labelFlush=False, ticks=False, domain=False),
        ),
        y=alt.Y("row:N", title=None, sort=None, axis=alt.Axis(labelLimit=380, ticks=False, domain=False)),
    )
    ink = alt.when(dark).then(alt.value("white")).otherwise(alt.value("#222"))
    return alt.layer(
        base.mark_rect(width=alt.RelativeBandSize(0.97), height=alt.RelativeBandSize(0.9)).encode(color=fill),
        base.mark_text(fontSize=12).encode(text="text:N", color=ink),
        height=alt.Step(28),
    )


def overview(table: pd.DataFrame) -> Chart:
    """How many of each experiment's effects each model shows."""
    tiles = pd.DataFrame(
        {
            "model": table.model,
            "row": table.experiment,
            "text": table.holds.astype(str) + " of " + table.effects.astype(str),
            "share": (table.holds / table.effects).fillna(0),
        }
    )
    fill = alt.Color(
        "share:Q", scale=alt.Scale(domain=[0, 1], range=[PALE, BLUE], interpolate="rgb"), legend=None
    )
    return _tiles(tiles, fill, alt.datum.share > 0.6)


def grid(table: pd.DataFrame) -> Chart:
    """One experiment's rows of the grid."""
    rows = table.name.where(table.kind.isin(["effect", "count"]), table.kind + ": " + table.name)
    cells = table.drop(columns=["experiment", "kind", "name"]).set_index(rows)
    tiles = pd.DataFrame(
        [(row, model, text) for row, own in cells.fillna("–").iterrows() for model, text in own.items()],
        columns=["row", "model", "text"],
    )
    tiles["shade"] = [VERDICTS.get(text, PALE) for text in tiles.text]
    dark = (alt.datum.text == "holds") | (alt.datum.text == "fails")
    return _tiles(tiles, alt.Color("shade:N", scale=None), dark)


def disagreement(items: pd.DataFrame) -> Chart:
    """For each item, the two models that lie farthest apart."""
    items = items[:MOST_ITEMS]
    names = [name for name in ("condition", "phase") if items[name].nunique() > 1]
    items = items.assign(row=joined(items, [*names, "item"]) + ": P(" + items.answer + ")")
    ends = pd.concat([items, items.assign(model=items.rival, p=items.p_rival)])[["row", "model", "p"]]
    base = alt.Chart(ends).encode(
        x=alt.X("p:Q", title="Probability of the answer", scale=alt.Scale(domain=[0, 1])),
        y=alt.Y("row:N", title="Item", sort=None),
    )
    dots = base.mark_circle(size=90, opacity=1).encode(
        color=colors("model", ends.model), tooltip=["model:N", alt.Tooltip("p:Q", format=".3f")]
    )
    return alt.layer(base.mark_line(color=GREY).encode(detail="row:N"), dots, height=alt.Step(22))


def weights(people: pd.DataFrame) -> Chart:
    """How each person's weight divides among the models."""
    table = people[["model", "weight"]].assign(
        person=joined(
            people, ["condition", "participant"] if people.condition.nunique() > 1 else ["participant"]
        )
    )
    return (
        alt.Chart(table[rank(table.person) < MOST_PEOPLE], height=300)
        .mark_bar()
        .encode(
            x=alt.X("person:N", title="Participant", sort=None),
            y=alt.Y("weight:Q", title="BIC weight", scale=alt.Scale(domain=[0, 1])),
            color=colors("model", table.model),
            tooltip=["person:N", "model:N", alt.Tooltip("weight:Q", format=".3f")],
        )
    )


def recovery(estimates: pd.DataFrame) -> Chart:
    """One model's fitted values against the true ones, between the bounds of the search."""
    panels = []
    for name, own in estimates.groupby("parameter", sort=False):
        ends = [own.low.iloc[0], own.high.iloc[0]]
        scale = alt.Scale(type="log" if 0 < ends[0] * WIDE <= ends[1] else "linear", domain=ends, nice=False)
        axis = alt.Axis(format="~g", grid=False, tickCount=4)
        place = {
            "x": alt.X("truth:Q", title="True", scale=scale, axis=axis),
            "y": alt.Y("value:Q", title="Fitted", scale=scale, axis=axis),
        }
        diagonal = alt.Chart(pd.DataFrame({"truth": ends, "value": ends})).mark_line(
            color=GREY, strokeDash=[4, 4], strokeWidth=1
        )
        dots = alt.Chart(pd.DataFrame({"truth": own.true, "value": own.value})).mark_circle(
            color=BLUE, size=40, opacity=0.8
        )
        title = alt.Title(str(name), color=INK, fontSize=13, anchor="middle")
        side = WIDTH // 4
        panels.append(
            alt.layer(diagonal.encode(**place), dots.encode(**place), title=title, width=side, height=side)
        )
    return alt.concat(*panels, columns=3)
