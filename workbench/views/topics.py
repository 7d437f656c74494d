"""Text: a store's topics, their growth, and search."""

import html
import shlex
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from workbench.charts import topics as charts
from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import InputError, counted
from workbench.text.index import METHODS
from workbench.text.model import TopicModel
from workbench.text.topics import BUDGET, CUTS, Topics
from workbench.text.vectors import Vectors
from workbench.views import address, figures, jobs, stores, text
from workbench.views.taxonomy import draw

HITS, EXAMPLES = 5, 4
MOST_COLOURS = 10
LONGEST = 240  # characters of an example
METHOD_NAMES = {"bfs": "Best first", "pathsum": "PathSum"}

type Command = Callable[..., str]


def page() -> None:
    names = stores.names()
    if not names:
        text.heading("Text", "Add documents to search them and to see the topics that Cobweb finds in them.")
        with st.container(width=520):
            stores.form(None)
        return
    with st.sidebar:
        name = address.choice("Store", "store", names, forget="*")
        cutting = st.container()
        with st.expander("Add a corpus"):
            stores.form(name)
    version = stores.version(name)
    model = stores.load(*version)
    with cutting:
        cut = address.buttons(
            "Cut", "cut", CUTS, help="Topics are one level of the tree, or as many as a budget allows."
        )
        budget = address.number("Most topics", "budget", BUDGET, 1, 1000) if cut == "budget" else BUDGET
    text.heading(name, f"Embedded by {model.encoder.name}" if model.encoder else "From your own vectors")
    if "added" in st.session_state:
        st.success(st.session_state.pop("added"))
    last = len(model.batches)
    batch = address.number("Batches so far", "batch", last, 1, last, draw=st.slider)
    topics, taxonomy = jobs.result(
        "topics", (version, cut, budget, batch), lambda _: _cut(model, cut, budget, batch)
    )

    def command(verb: str, *more: object) -> str:
        flags = ["--cut", cut, "--budget", budget] if cut == "budget" else []
        flags += ["--batch", batch] if batch < last else []
        path = f"./{name}" if name.startswith("-") else name
        return shlex.join(map(str, ["workbench", "text", verb, path, *flags, *more]))

    leaves = [int(taxonomy.leaves[row]) for row in _search(model, topics, command)]
    text.section("Taxonomy")
    colours = list(taxonomy.value_counts)
    color_by = (
        address.optional_choice("Colour by", "colour", colours, colours[0], placeholder="nothing", width=280)
        if colours
        else None
    )
    draw(
        taxonomy,
        command("topics", "--out", "tree.svg"),
        partial(_concept, model, topics, taxonomy),
        color_by,
        leaves,
    )
    _topics(topics, command)
    if batch > 1:
        text.section("Growth", "A row of dots lasts for as long as its concept is a topic.")
        batches = model.batches_up_to(batch, most=30)
        history = jobs.result(
            "growth",
            (version, cut, budget, *batches, "growth"),
            lambda _: model.history(cut, budget, batches),
        )
        figures.show(
            "growth", charts.growth(history), history, command("topics", "--history", "--out", "growth.svg")
        )


def _cut(model: TopicModel, cut: str, budget: int, batch: int) -> tuple[Topics, Taxonomy]:
    topics = model.topics(cut, budget, batch=batch)
    columns = model.labelled(topics).drop(columns=["row", "topic", "text"])
    few = {name: cells for name, cells in columns.items() if 1 < cells.nunique() <= MOST_COLOURS}
    return topics, topics.taxonomy(dict(sorted(few.items(), key=lambda column: column[0] == "batch")))


def _query(model: TopicModel) -> str | int | None:
    """Text, or for want of an encoder the row of a document."""
    if not model.encoder:
        row = address.optional_number("Search for documents like row", "like", None, forget=["hit"], step=1.0)
        return None if row is None else int(row)
    query = address.parsed("query", str, "")
    address.widget(st.text_input, "Search", "query", query, ["hit"], placeholder="a question or a few words")
    return query.strip() or None


def _vector(model: TopicModel, query: str | int) -> Vectors:
    if isinstance(query, int) or not model.encoder:
        return model.vector(int(query))
    stores.check_encoder(model.encoder.name)
    return jobs.result("query", (model.encoder, query), lambda _: model.embed([query], queries=True))


def _search(model: TopicModel, topics: Topics, command: Command) -> list[int]:
    """The row of the hit whose path is to be lit, if there is one."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = _query(model)
        method = address.buttons("Method", "method", METHODS, METHOD_NAMES.__getitem__, forget=["hit"])
    if query is None:
        return []
    try:
        hits, paths = model.search(_vector(model, query), HITS, method, topics)
    except InputError as error:
        st.error(text.literal(str(error)), icon=":material/error:")
        return []
    flags = "--like" if isinstance(query, int) else "--", query
    _documents(hits.text, [f"{rank}. row {row}" for rank, row in zip(hits["rank"], hits.row, strict=True)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rank = address.choice(
            "Light the path to hit", "hit", hits["rank"].tolist(), draw=st.segmented_control, required=True
        )
        figures.export("hits", hits, command("search", "--method", method, "--out", "hits.csv", *flags))
    with st.expander("The concepts on that path"):
        figures.table(
            paths[paths["rank"] == rank].drop(columns=["rank", "row"]),
            count="documents",
            score="log likelihood",
        )
    return [int(hits.row[rank - 1])]


def _topics(topics: Topics, command: Command) -> None:
    text.section("Topics", f"{topics.summary()}. Tick one to find it in the tree.")
    table = topics.to_frame()

    def picked() -> None:
        for row in st.session_state["topic table"]["selection"]["rows"]:
            address.write({"concept": topics.ids[row]}, forget=["top"])

    widths = {
        name: st.column_config.Column(width=width) for name, width in zip(table, (70, 90, 690), strict=True)
    }
    st.dataframe(
        table,
        hide_index=True,
        key="topic table",
        on_select=picked,
        selection_mode="single-row",
        column_config=widths,
    )
    figures.export("topics", table, command("topics", "--out", "topics.csv"))


def _concept(model: TopicModel, topics: Topics, taxonomy: Taxonomy, concept: int) -> None:
    name = int(taxonomy.ids[concept])
    st.markdown(
        f"**{'Topic' if name in topics.ids else 'Concept'} #{name}**{'' if concept else ' (the root)'}"
    )
    st.caption(f"{counted(taxonomy.counts[concept], 'document')}, depth {taxonomy.concepts.depth[concept]}")
    st.text(", ".join(topics.words(name)))
    rows = topics.examples(name, EXAMPLES)
    _documents(
        [model.texts[row] for row in rows], [f"row {row}" for row in rows], LONGEST if len(rows) > 1 else 5000
    )


def _documents(texts: Iterable[str], titles: Iterable[str], longest: int = 2 * LONGEST) -> None:
    style = "font-size: .85rem; line-height: 1.35; margin: 0 0 .5rem; overflow-wrap: anywhere"
    paragraphs = (
        f'<p style="{style}"><span style="opacity: .65">{title}</span>&ensp;'
        f"<bdi>{html.escape(body if len(body) <= longest else f'{body[:longest]}…')}</bdi></p>"
        for title, body in zip(titles, texts, strict=True)
    )
    st.html("".join(paragraphs))


if __name__ == "__main__":
    page()
