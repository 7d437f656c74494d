"""The figures of an evolution, and of one life."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.charts.fits import confusions as confusion_matrix
from workbench.charts.pictures import data_url
from workbench.charts.style import BLUE, GREY, INK, PALETTE, Chart
from workbench.evolution.conditions import EVOLVED, EVOLVED_WEIGHTS, SELECTED_WEIGHTS, UNBIASED
from workbench.evolution.replay import Lifetimes

SIDE, STEP, COLUMNS = 60, 72, 10  # of a picture, of its place, and pictures in a row
MOST_UNITS = 40  # in a figure
COLORS = {EVOLVED: BLUE, UNBIASED: PALETTE[1], EVOLVED_WEIGHTS: PALETTE[2], SELECTED_WEIGHTS: PALETTE[3]}


def _colors(conditions: pd.Series) -> alt.Color:
    names = list(conditions.unique())
    scale = alt.Scale(domain=names, range=[COLORS[name] for name in names])
    return alt.Color("condition:N", scale=scale, legend=alt.Legend(title=None, orient="top", symbolOpacity=1))


def _sheet(groups: Mapping[str, Sequence[tuple[NDArray[Any], str, bool]]]) -> Chart:
    """Under each title, pictures with a caption each. Those that are marked True are faded."""
    cells, titles, top = [], [], 0
    for title, pictures in groups.items():
        titles.append({"x": (STEP - SIDE) / 2, "y": top + 8, "text": title})
        top += 22 * bool(title)
        for place, (picture, caption, faded) in enumerate(pictures):
            row, column = divmod(place, COLUMNS)
            where = {"x": (column + 0.5) * STEP, "y": top + row * (SIDE + 26) + SIDE / 2}
            url = data_url(picture[..., None], 2 * SIDE)
            cells.append(where | {"url": url, "text": caption, "opacity": 0.35 if faded else 1})
        top += -(-len(pictures) // COLUMNS) * (SIDE + 26) + 4
    place_of = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    base: Chart = alt.Chart(pd.DataFrame(cells)).encode(**place_of)  # type: ignore[arg-type]
    heads: Chart = alt.Chart(pd.DataFrame(titles)).encode(**place_of)  # type: ignore[arg-type]
    return alt.layer(
        base.mark_image(width=SIDE, height=SIDE).encode(
            url="url:N", opacity=alt.Opacity("opacity:Q", scale=None)
        ),
        base.mark_text(dy=SIDE / 2 + 10, color=INK, limit=STEP - 2).encode(text="text:N"),
        heads.mark_text(align="left", fontSize=13, fontWeight="bold", color=INK).encode(text="text:N"),
        width=COLUMNS * STEP,
        height=top,
    ).properties(autosize="pad")


def _caption(unit: Any) -> str:
    return "dead" if unit.dead else f"{unit.label} · {unit.share:.0%}"


def weights(stages: Mapping[str, pd.DataFrame]) -> Chart:
    """`Lifetimes.units` under each title. Each picture spans its own range, and lighter is stronger."""

    def stretched(picture: NDArray[Any]) -> Any:
        return (picture - picture.min()) / (np.ptp(picture) or 1)

    return _sheet(
        {
            title: [
                (stretched(unit.weights), _caption(unit), unit.dead)
                for unit in units[:MOST_UNITS].itertuples()
            ]
            for title, units in stages.items()
        }
    )


def weights_table(stages: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    units = pd.concat(stages, names=["stage"]).reset_index("stage").reset_index(drop=True)
    pixels = pd.DataFrame([picture.ravel() for picture in units.weights]).add_prefix("pixel ")
    return units.drop(columns=["weights", "wins"]).join(pixels)


def patterns(pictures: NDArray[Any], probabilities: Sequence[float]) -> Chart:
    likeliest_first = np.argsort(probabilities)[::-1]
    return _sheet({"": [(pictures[i], f"{probabilities[i]:.0%}", False) for i in likeliest_first]})


def accuracy(scores: pd.DataFrame) -> Chart:
    """A dot for each seed, and a bar to their mean."""
    conditions, learners = list(scores.condition.unique()), list(scores.learner.unique())
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", tickCount=5)
    base = alt.Chart(height=alt.Step(24), width=min(480, 630 // min(len(learners), 3)))
    base = base.encode(y=alt.Y("condition:N", title=None, sort=conditions, axis=alt.Axis(labelLimit=200)))
    color = alt.when(alt.datum.condition == EVOLVED).then(alt.value(BLUE)).otherwise(alt.value(GREY))
    bars = base.mark_bar(opacity=0.55).encode(
        x=alt.X("mean(accuracy):Q", title="Test accuracy", scale=scale, axis=axis), color=color
    )
    dots = base.mark_circle(size=22, opacity=1).encode(
        x="accuracy:Q", color=color, tooltip=["seed:N", alt.Tooltip("accuracy:Q", format=".1%")]
    )
    layers = alt.layer(bars, dots, data=scores)
    return layers.facet(alt.Facet("learner:N", title=None, sort=learners), columns=3)


def fitness(table: pd.DataFrame) -> Chart:
    """One learner's and seed's rows of the table `fitness`."""
    long = table.melt(["condition", "generation"], ["best", "mean"], "of the population", "fitness")
    return (
        alt.Chart(long, height=360)
        .mark_line(point=table.generation.nunique() == 1)
        .encode(
            x=alt.X(
                "generation:Q", title="Generation", axis=alt.Axis(tickMinStep=1), scale=alt.Scale(zero=False)
            ),
            y=alt.Y(
                "fitness:Q",
                title="Validation accuracy",
                scale=alt.Scale(zero=False),
                axis=alt.Axis(format="%"),
            ),
            color=_colors(long.condition),
            strokeDash=alt.StrokeDash("of the population:N", legend=alt.Legend(title=None, orient="top")),
        )
    )


def confusions(table: pd.DataFrame, condition: str) -> Chart:
    """A row falls short of 100% by the images that went to a unit with no label."""
    own = table[table.condition == condition].set_index(["category", "response"]).share
    categories = table.category.unique()
    cells = pd.MultiIndex.from_product([categories, categories], names=own.index.names)
    return confusion_matrix(own.reindex(cells, fill_value=0).reset_index())


def wins(units: pd.DataFrame, categories: Sequence[str]) -> Chart:
    """How many test images of each category each unit wins. A row with two dark cells merges two categories."""
    cells = wins_table(units[:MOST_UNITS], categories)
    base = alt.Chart(cells).encode(
        x=alt.X("category:N", title="Test images of", sort=list(categories), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("unit:O", title="Unit"),
    )
    most = int(cells.groupby("category").wins.sum().max())
    shade = alt.Color("wins:Q", scale=alt.Scale(scheme="blues", domain=[0, most]), legend=None)
    ink = alt.when(alt.datum.wins > most / 2).then(alt.value("white")).otherwise(alt.value("#222"))
    text = base.mark_text(fontSize=10).encode(text="wins:Q", color=ink).transform_filter(alt.datum.wins > 0)
    return alt.layer(base.mark_rect().encode(color=shade), text, height=60 + 22 * cells.unit.max())


def wins_table(units: pd.DataFrame, categories: Sequence[str]) -> pd.DataFrame:
    rows = [
        (unit.unit, category, int(count))
        for unit in units.itertuples()
        for category, count in zip(categories, unit.wins, strict=True)
    ]
    return pd.DataFrame(rows, columns=["unit", "category", "wins"])


def separation(course: pd.DataFrame, life: int, moment: int | None = None) -> Chart:
    """`Lifetimes.course`: one life, beside the mean of all. `moment` is marked."""
    mean = course.groupby(["condition", "moment"], sort=False, as_index=False).separation.mean()
    one = course.loc[course.life == life, list(mean)]
    lines = pd.concat([one.assign(shown=f"life {life}"), mean.assign(shown="mean of all lives")])
    ticks = [tick for tick in (-100, -10, 0, *(10**n for n in range(1, 9))) if tick in range(*_span(course))]
    x = alt.X(
        "moment:Q",
        title="Lessons since birth (below 0, the prenatal phase)",
        scale=alt.Scale(type="symlog", constant=20, nice=False),
        axis=alt.Axis(values=ticks),
    )
    curves = alt.Chart(lines).mark_line()
    curves = curves.encode(
        x=x,
        y=alt.Y("separation:Q", title="Separation", scale=alt.Scale(domain=[0, 1])),
        color=_colors(lines.condition),
        strokeDash=alt.StrokeDash("shown:N", legend=alt.Legend(title=None, orient="top")),
    )
    marked = alt.Chart(pd.DataFrame({"moment": [moment or 0]})).mark_rule(color=INK).encode(x=x)
    return alt.layer(curves, marked, height=320)


def _span(course: pd.DataFrame) -> tuple[int, int]:
    return int(course.moment.min()), int(course.moment.max()) + 1


def figures(lifetimes: Lifetimes, scores: pd.DataFrame, life: int = 1) -> dict[str, tuple[str, Chart]]:
    """The figures of a report, by name and with their captions."""
    stages, pair = lifetimes.stages(life), lifetimes.similar_pair()
    shares, trained = lifetimes.own("confusions"), list(stages.values())[1::2]
    made = {
        "accuracy": ("Test accuracy: a dot for each seed, and a bar to their mean.", accuracy(scores)),
        "weights": (
            (
                f"Each unit's weights in life {life}, with its label and its share of the training images. "
                "Lighter is stronger, and a dead unit wins under 1%."
            ),
            weights(stages),
        ),
        "patterns": (
            "The champion's Gaussians, each with the chance that a prenatal pattern shows it.",
            patterns(lifetimes.patterns(), lifetimes.champion.probability.tolist()),
        ),
        "fitness": (
            (
                "Validation scores, which select and so run above the test's. Each generation of an evolution "
                "lives new lives, so its best can fall. Selected weights are a new random batch each time."
            ),
            fitness(lifetimes.own("fitness")),
        ),
        "separation": (
            (
                f"How far {pair[0]} and {pair[1]} go to different units: 0 if to the same in the same shares, "
                "and 1 if they share none."
            ),
            separation(lifetimes.course(*pair), life),
        ),
    }
    for condition, units in zip((UNBIASED, EVOLVED), trained, strict=True):
        name = condition.split()[0]
        made[f"confusions_{name}"] = (
            f"Answers over all test lives: {condition}.",
            confusions(shares, condition),
        )
        made[f"wins_{name}"] = (
            f"Each unit's wins in life {life}: {condition}.",
            wins(units, lifetimes.categories),
        )
    return made
