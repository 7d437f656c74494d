"""Rules beside the rows that support them."""

from collections.abc import Hashable, Sequence

import altair as alt
import pandas as pd

from workbench.charts.style import Chart, colors
from workbench.goodtests.rules import Rule, conjunction

MOST_RULES = 30  # in a figure: the best supported
MOST_NAMED_ROWS = 40


def coverage(rules: Sequence[Rule], classes: pd.Series) -> Chart:
    """A mark for each row that a rule covers. `classes`: each row's, under its name."""
    least = sorted(range(len(rules)), key=lambda i: -rules[i].support)[:MOST_RULES]
    shown = [rules[i] for i in sorted(least)]
    titles = [f"{conjunction(rule.gmrt)} → {rule.label}" for rule in shown]
    marks = pd.DataFrame(
        [
            (title, str(row), str(rule.label))
            for title, rule in zip(titles, shown, strict=True)
            for row in rule.rows
        ],
        columns=["rule", "row", "class"],
    )
    labels: list[Hashable] = list(classes.unique())
    rows = [str(row) for label in labels for row in classes.index[classes == label]]
    named = len(rows) <= MOST_NAMED_ROWS
    chart = alt.Chart(marks, height=alt.Step(24), width=min(44 * len(rows), 440), autosize="pad")
    return chart.mark_rect(cornerRadius=3 * named).encode(
        x=alt.X(
            "row:N",
            title="Rows, by class",
            scale=alt.Scale(domain=rows, paddingInner=0.1 * named),
            axis=alt.Axis(labels=named, ticks=False, labelAngle=0),
        ),
        y=alt.Y(
            "rule:N",
            title=None,
            scale=alt.Scale(domain=titles, paddingInner=0.15),
            axis=alt.Axis(labelLimit=400, ticks=False),
        ),
        color=colors("class", map(str, labels), "Class"),
        tooltip=["rule:N", "row:N"],
    )
