"""What all charts share: colours, words and export."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import pandas as pd
lazy import vl_convert

type Chart = Any  # plain, layered or faceted: Altair gives them no common type

# Okabe & Ito's colours, then three of Paul Tol's: for colour-blind readers, on white or on black.
PALETTE = [
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#DDCC77",
    "#AA4499",
    "#999933",
    "#8C8C8C",
]
BLUE, ORANGE, GREY = PALETTE[0], PALETTE[1], "#8C8C8C"
VERDICTS = {"holds": BLUE, "undecided": "#B0B0B0", "fails": "#D55E00"}
INK = "#7F8490"  # for text inside a plot, legible on both themes
WIDTH = 820  # of a chart that can't stretch
PICK = "pick"
FORMATS = {"svg": "image/svg+xml", "pdf": "application/pdf"}

MEASURES = {
    "p_correct": "P(correct)",
    "p_error": "P(error)",
    "accuracy": "Proportion correct",
    "error_rate": "Error rate",
    "errors": "Errors",
    "familiarity": "Familiarity",
    "blocks": "Blocks to criterion",
    "p": "P(answer)",
    "chose": "Proportion of responses",
    "typicality": "Typicality",
    "category_utility": "Category utility",
}


def measure_title(measure: str) -> str:
    kind, _, answer = measure.partition("_")
    if measure.startswith("sorted_by_"):
        return f"Proportion {measure.replace('_', ' ')}"
    return MEASURES.get(measure) or (f"P({answer})" if kind == "p" else f"Proportion of {answer} responses")


def colors(field: str, names: Iterable[Any], title: str | None = None, **legend: Any) -> alt.Color:
    """The legend is left out if there is only one name."""
    domain = list(dict.fromkeys(names))
    shown = alt.Legend(title=title, orient="top", labelLimit=200, symbolOpacity=1, **legend)
    return alt.Color(
        f"{field}:N", scale=alt.Scale(domain=domain, range=PALETTE), legend=shown if len(domain) > 1 else None
    )


def pick() -> alt.Parameter:
    """Lets a click select a mark, by its field `row`."""
    return alt.selection_point(PICK, fields=["row"], toggle=False, empty=False)


def joined(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """One label for each row's levels of some columns."""
    levels = table[list(columns)].astype(object).fillna("none").astype(str).to_numpy().tolist()
    return pd.Series([", ".join(row) for row in levels], table.index, "str")


def rank(labels: pd.Series) -> Any:
    """To sort by, so that labels keep the order in which they first occur."""
    return pd.factorize(labels)[0]


def specified(chart: Chart) -> Any:
    """A figure as Vega-Lite, for use outside the app."""
    sized = chart.configure(background="white").configure_view(continuousWidth=560, stroke=None)
    with alt.data_transformers.disable_max_rows():
        return json.loads(sized.to_json())


def render(chart: Chart, format: str) -> bytes:
    """A figure as `svg` or `pdf`."""
    spec = specified(chart)
    if format == "pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
