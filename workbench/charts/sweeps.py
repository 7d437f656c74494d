"""A sweep: fits and effects against one parameter, or fits against two."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from workbench.charts.fits import verdict_color, verdict_shape
from workbench.charts.style import INK, ORANGE, Chart, colors, joined, pick

STATISTICS = {"spearman": "Spearman's ρ", "pearson": "Pearson's r", "rmse": "RMSE"}


def _axis(parameter: str, values: pd.Series) -> alt.X:
    """Logarithmic if the values span a factor of 20 or more."""
    if not pd.api.types.is_numeric_dtype(values):
        return alt.X("x:N", title=parameter, sort=None)
    logarithmic = 0 < values.min() <= values.max() / 20
    scale = alt.Scale(type="log" if logarithmic else "linear", nice=False, zero=False, padding=12)
    return alt.X(
        "x:Q",
        title=parameter + (" (log scale)" if logarithmic else ""),
        scale=scale,
        axis=alt.Axis(format="~g", grid=False),
    )


def _best_note(parameter: str, value: object, ties: int) -> str:
    note = f"best {parameter}: {value:.3g}" if isinstance(value, float) else f"best {parameter}: {value}"
    return note if ties == 1 else f"{note} ({ties} tie)"


def profile(
    fits: pd.DataFrame, parameter: str, statistic: str, best: pd.DataFrame, marks: Mapping[str, float]
) -> Chart:
    """One comparison's fit with its band. `best` holds rows of `fits`; `marks` are values to point out."""
    names = {
        parameter: "x",
        statistic: "y",
        f"{statistic}_low": "low",
        f"{statistic}_high": "high",
        "model": "model",
    }
    table = fits[list(names)].rename(columns=names).assign(row=fits.index)
    x, title = _axis(parameter, table.x), STATISTICS[statistic]
    y = alt.Y("y:Q", title=title, scale=alt.Scale(zero=False, padding=24))
    base = alt.Chart(table).encode(x=x, color=colors("model", table.model, columns=5))
    tips = [
        alt.Tooltip("model:N"),
        alt.Tooltip("x:N", title="value"),
        alt.Tooltip("y:Q", title=statistic, format=".3f"),
    ]
    top = table.loc[best.index]
    ties = (table.y == table.model.map(top.set_index("model").y)).groupby(table.model).sum()
    notes = [_best_note(parameter, value, ties[model]) for value, model in zip(top.x, top.model, strict=True)]
    top = alt.Chart(top.assign(text=notes)).encode(x=x, y=y)
    layers = [
        base.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title=title), y2="high:Q"),
        base.mark_line().encode(y=y),
        top.mark_point(size=260, color=ORANGE, strokeWidth=2.5, opacity=1),
        top.mark_text(dy=-18, color=INK, fontWeight="bold").encode(text="text:N"),
    ]
    if marks:
        rules = alt.Chart(
            pd.DataFrame({"x": marks.values(), "text": [f"{k} {parameter}: {v:g}" for k, v in marks.items()]})
        ).encode(x=x)
        layers.append(rules.mark_rule(color=INK, strokeDash=[4, 4]))
        layers.append(
            rules.mark_text(align="right", dx=-5, dy=-8, color=INK).encode(
                text="text:N", y=alt.value("height")
            )
        )
    points = (
        base.mark_circle(size=70, opacity=1, cursor="pointer").encode(y=y, tooltip=tips).add_params(pick())
    )
    return alt.layer(*layers, points, height=320)


def verdicts(effects: pd.DataFrame, parameter: str) -> Chart:
    """Where each effect holds."""
    claims = joined(effects, ["effect", "model"] if effects.model.nunique() > 1 else ["effect"])
    table = pd.DataFrame(
        {"x": effects[parameter], "claim": claims, "verdict": effects.verdict, "row": effects.index}
    )
    return (
        alt.Chart(table, height=alt.Step(26))
        .mark_point(size=110, filled=True, opacity=1, cursor="pointer")
        .encode(
            x=_axis(parameter, table.x),
            y=alt.Y("claim:N", title=None, sort=None, axis=alt.Axis(labelLimit=360, grid=True)),
            color=verdict_color(),
            shape=verdict_shape(),
            tooltip=["claim:N", alt.Tooltip("x:N", title="value"), "verdict:N"],
        )
        .add_params(pick())
    )


def heat_map(fits: pd.DataFrame, parameters: Sequence[str], statistic: str, best: pd.DataFrame) -> Chart:
    """One comparison and model, over two parameters. A better fit is brighter."""
    across, up = parameters
    table = pd.DataFrame({"x": fits[across], "y": fits[up], "fit": fits[statistic], "row": fits.index})

    def axis(values: pd.Series) -> dict[str, Any]:
        return {"format": ".3~r", "formatType": "number"} if values.dtype.kind in "if" else {}

    x = alt.X("x:O", title=across, axis=alt.Axis(labelAngle=0, labelOverlap=True, **axis(table.x)))
    y = alt.Y("y:O", title=up, sort="descending", axis=alt.Axis(**axis(table.y)))
    shade = alt.Color(
        "fit:Q", title=STATISTICS[statistic], scale=alt.Scale(scheme="viridis", reverse=statistic == "rmse")
    )
    tips = ["x:N", "y:N", alt.Tooltip("fit:Q", format=".3f")]
    cells = (
        alt.Chart(table)
        .mark_rect(cursor="pointer")
        .encode(x=x, y=y, color=shade, tooltip=tips)
        .add_params(pick())
    )
    top = (
        alt.Chart(table.loc[best.index])
        .mark_text(text="best", color="black", fontWeight="bold")
        .encode(x=x, y=y)
    )
    return alt.layer(cells, top, height=340)
