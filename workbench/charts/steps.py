"""One trial of learning, and one prediction."""

import altair as alt
import pandas as pd

from workbench.charts.style import INK, Chart, colors
from workbench.cobweb.steps import OPERATORS

MOST_STEPS = 8
MOST_FOUND = 24


def utilities(decisions: pd.DataFrame) -> Chart:
    """The four operators' scores at each level. A long path shows its first and last levels."""
    decided = decisions.assign(level=range(1, len(decisions) + 1))[decisions.action.isin(OPERATORS)]
    if len(decided) > MOST_STEPS:
        decided = pd.concat([decided[: MOST_STEPS // 2], decided[-MOST_STEPS // 2 :]])
    table = decided.melt(["level", "concept", "action"], OPERATORS, "operator", "utility")
    table["won"] = table.operator == table.action
    table["panel"] = [
        f"{level}. at concept #{concept}" for level, concept in zip(table.level, table.concept, strict=True)
    ]
    table["text"] = [
        "not offered" if pd.isna(u) else f"{u:.4f}{'  wins' * won}"
        for u, won in zip(table.utility, table.won, strict=True)
    ]
    table = table.assign(end=table.utility.fillna(0).clip(lower=0), room=table.utility.abs().max() * 1.9)
    base = alt.Chart().encode(y=alt.Y("operator:N", title=None, scale=alt.Scale(domain=OPERATORS)))
    strength = alt.when(alt.datum.won).then(alt.value(1)).otherwise(alt.value(0.35))
    x = alt.X("utility:Q", title="Category utility", axis=alt.Axis(tickCount=3, grid=False))
    layers = alt.layer(
        base.mark_point(opacity=0).encode(x=alt.X("room:Q", title=x["title"])),  # leaves space for the text
        base.mark_bar().encode(x=x, color=colors("operator", OPERATORS).legend(None), opacity=strength),
        base.mark_text(align="left", dx=4, color=INK).encode(x="end:Q", text="text:N"),
        data=table.drop(columns="concept"),
        width=168,
        height=88,
    )
    header = alt.Header(title=None, labelColor=INK, labelFontSize=12, labelAnchor="start")
    return layers.facet(
        alt.Facet("panel:N", sort=alt.EncodingSortField("level", op="min"), header=header), columns=4
    )


def weights(found: pd.DataFrame, p: pd.DataFrame) -> Chart:
    """The first concepts that a search expands. A bar is a weight, divided as that concept predicts."""
    labels = [f"{order}. #{concept}" for order, concept in enumerate(found.concept[:MOST_FOUND], 1)]
    table = p[:MOST_FOUND].mul(found.weight[:MOST_FOUND], axis=0).set_axis(labels).rename(columns=str)
    table = table.stack().rename_axis(["concept", "value"]).reset_index(name="weight")
    return (
        alt.Chart(table, height=alt.Step(18))
        .mark_bar()
        .encode(
            x=alt.X("weight:Q", title="Weight in the mixture"),
            y=alt.Y("concept:N", title="Order of expansion, and concept", sort=None),
            color=colors("value", table.value, columns=4),
            tooltip=["concept:N", "value:N", alt.Tooltip("weight:Q", format=".3f")],
        )
    )


def mixture(p: pd.Series) -> Chart:
    table = pd.DataFrame({"value": p.index.map(str), "p": p.to_numpy()})
    base = alt.Chart(table).encode(
        x=alt.X(
            "p:Q",
            title="Predicted probability",
            scale=alt.Scale(domain=[0, 1.12]),
            axis=alt.Axis(values=[0, 0.5, 1]),
        ),
        y=alt.Y("value:N", title=None, sort=None),
    )
    bars = base.mark_bar().encode(color=colors("value", table.value).legend(None))
    text = base.mark_text(align="left", dx=4, color=INK).encode(text=alt.Text("p:Q", format=".3f"))
    return alt.layer(bars, text, height=alt.Step(26))
