"""A tree of documents, and its topics' growth."""

from collections.abc import Iterable

import altair as alt
import pandas as pd

from workbench.charts import trees
from workbench.charts.folding import fold
from workbench.charts.style import BLUE, Chart
from workbench.cobweb.taxonomy import Taxonomy

ROWS = 40
MOST_TOPICS = 30


def tree(taxonomy: Taxonomy, hits: Iterable[int] = ()) -> Chart:
    """The top of the tree, with the paths to some documents lit."""
    leaves = taxonomy.leaves[list(hits)].tolist()
    lit = {*taxonomy.path(leaf) for leaf in leaves}
    return trees.tree(taxonomy, fold(taxonomy, ROWS, revealed=leaves), lit=lit)


def growth(history: pd.DataFrame) -> Chart:
    """`TopicModel.history`: a row of dots for each of the largest and longest-lived topics, the oldest first."""
    spans = history.groupby("topic", as_index=False).agg(
        born=("batch", "min"), weight=("documents", "sum"), words=("words", "last")
    )
    shown = spans.nlargest(MOST_TOPICS, "weight").sort_values("born", kind="stable")
    names = {
        topic: f"{', '.join(words.split(', ')[:3])} (#{topic})"
        for topic, words in zip(shown.topic, shown.words, strict=True)
    }
    rows = history.assign(name=history.topic.map(names), place=pd.Index(names).get_indexer(history.topic))
    dots = alt.Chart(rows[rows.place >= 0], height=alt.Step(19)).mark_circle(color=BLUE, opacity=0.85)
    return dots.encode(
        x=alt.X("batch:O", title="Batch", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        y=alt.Y(
            "name:N",
            title=None,
            sort=alt.EncodingSortField("place", "min"),
            axis=alt.Axis(labelLimit=260, grid=True),
        ),
        size=alt.Size("documents:Q", title="Documents", scale=alt.Scale(range=[6, 280])),
        tooltip=["topic:Q", "batch:Q", "documents:Q", "words:N"],
    )
