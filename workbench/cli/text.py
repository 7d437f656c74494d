"""The commands for a store of documents."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer
lazy import pandas as pd

from workbench.cli import options
from workbench.errors import InputError, counted, listing
lazy from workbench.charts import topics as charts
lazy from workbench.charts.style import FORMATS, Chart, render
lazy from workbench.cli.terminal import say, show, working
lazy from workbench.results.spreadsheet import as_csv
lazy from workbench.storage import write_whole
lazy from workbench.text import evaluation
lazy from workbench.text import store as stores
lazy from workbench.text.corpus import Corpus
lazy from workbench.text.model import TopicModel
lazy from workbench.text.topics import NO_TOPIC, Topics
lazy from workbench.text.vectors import read_vectors

# Another cut is suggested if a level leaves out more of the documents, or its topics have fewer on average.
MOST_LEFT_OUT, SMALL_TOPIC = 0.1, 20

app = Typer(help="Search documents and find their topics.", no_args_is_help=True, rich_markup_mode=None)

Store = Annotated[Path, Argument(metavar="STORE", help="The file that holds the documents and their tree.")]
Cut = Annotated[
    str | None,
    Option(metavar="level|budget", help="Topics are one level of the tree, or at most 50 concepts."),
]
Budget = Annotated[int | None, Option(metavar="K", help="At most so many topics; implies --cut budget.")]
Batch = Annotated[int | None, Option(metavar="B", help="As the store was after this batch.")]
Vectors = Annotated[Path | None, Option(metavar="FILE", help="Your own embeddings, as a .npy file.")]
Encoder = Annotated[
    str | None, Option(metavar="NAME|FOLDER", help="A sentence-transformers model; the store's by default.")
]
Out = Annotated[
    Path | None, Option(metavar="FILE", help="Write the table as .csv, or the figure as .svg or .pdf.")
]
Hits = Annotated[int, Option("-k", "--hits", metavar="K", help="How many documents a search finds.")]


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """Progress through several stages of work, each with its own bar."""
    with ExitStack() as stack:
        bars = {"": stack.enter_context(working())}

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(working(stage))
            bars[stage](done, total)

        yield advance


@app.command()
def add(
    store: Store,
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="A CSV, TSV or Excel table, or a file with a document a line.")
    ],
    column: Annotated[
        str | None, Option(metavar="NAME", help="The table's column of text: 'text' by default.")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            metavar="NAME|FOLDER", help="A sentence-transformers model; all-MiniLM-L6-v2 for a new store."
        ),
    ] = None,
    vectors: Vectors = None,
    whiten: Annotated[
        bool | None, Option("--whiten", help="For a new store, with an encoder like GPT-2.")
    ] = None,
    prior_variance: Annotated[
        float | None, Option(metavar="V", help="For a new store: added to every concept's variances.")
    ] = None,
    batch_size: Annotated[
        int, Option(metavar="N", help="Documents in a batch, for the topics' history.")
    ] = 500,
    keep_repeats: Annotated[
        bool, Option("--keep-repeats", help="Add texts that the store has already, too.")
    ] = False,
) -> None:
    """Add documents to a store, which is made if need be."""
    with stages() as progress:
        added = stores.add(
            store,
            Corpus.read(corpus, column),
            read_vectors(vectors) if vectors else None,
            encoder,
            whiten=whiten,
            prior_variance=prior_variance,
            batch_size=batch_size,
            keep_repeats=keep_repeats,
            progress=progress,
        )
    say(str(added))


@app.command()
def search(
    store: Store,
    query: Annotated[str | None, Argument(metavar="QUERY", help="Text to search for.")] = None,
    vector: Annotated[
        Path | None, Option(metavar="FILE", help="Or your own embedding, as a .npy file.")
    ] = None,
    like: Annotated[int | None, Option(metavar="ROW", help="Or one of the store's documents.")] = None,
    k: Hits = 5,
    method: Annotated[str, Option(metavar="bfs|pathsum", help="Best first, or by whole paths.")] = "bfs",
    paths: Annotated[bool, Option("--paths", help="Give the concepts that lead to each document.")] = False,
    cut: Cut = None,
    budget: Budget = None,
    batch: Batch = None,
    encoder: Encoder = None,
    out: Out = None,
    force: options.Force = False,
) -> None:
    """Find the documents that suit a query."""
    if [query, vector, like].count(None) != 2:
        raise InputError("give one of QUERY, --vector and --like")
    _check_cut(cut, budget)
    with working():
        model = TopicModel.load(store)
        if encoder:
            stores.use_encoder(store, model, encoder)
        found = model.topics(cut, budget, batch=batch)
        asked = read_vectors(vector) if vector else (query or "") if like is None else model.vector(like)
        hits, steps = model.search(asked, k, method, found)
    if out:
        _write(out, force, steps if paths else hits, lambda: charts.tree(found.taxonomy(), hits.row))
        return
    for rank, row, topic, text in hits[["rank", "row", "topic", "text"]].itertuples(index=False):
        label = f"topic {topic}: {', '.join(found.words(topic, 5))}" if topic >= 0 else "in no topic"
        say(f"{rank}. row {row}, {label}", "bold")
        say(_one_line(text))
        if paths:
            path = steps[steps["rank"] == rank].assign(score=lambda path: path.score.map("{:.1f}".format))
            _show("From the root", path[["concept", "count", "score", "words"]])
        say()


@app.command()
def topics(
    store: Store,
    cut: Cut = None,
    budget: Budget = None,
    batch: Batch = None,
    concept: Annotated[
        int | None, Option(metavar="ID", help="List the documents of one topic or concept.")
    ] = None,
    documents: Annotated[bool, Option("--documents", help="List every document with its topic.")] = False,
    history: Annotated[bool, Option("--history", help="List the topics after each batch.")] = False,
    out: Out = None,
    force: options.Force = False,
) -> None:
    """List a store's topics, with their words."""
    if documents + history + (concept is not None) > 1:
        raise InputError("give only one of --concept, --documents and --history")
    _check_cut(cut, budget)
    with working():
        model = TopicModel.load(store)
        found = model.topics(cut, budget, batch=batch)
        if history:
            title, table = "Topics after each batch", model.history(cut, budget, model.batches_up_to(batch))
        elif concept is not None:
            title = f"Concept {concept}: {', '.join(found.words(concept))}"
            table = model.labelled(found).iloc[found.examples(concept, None)]
        elif documents:
            title, table = "Documents", model.labelled(found)
        else:
            title, table = found.summary(), found.to_frame()
    if out:
        _write(out, force, table, lambda: charts.growth(table) if history else charts.tree(found.taxonomy()))
    else:
        _show(title, table)
    if found.cut == "level" and not history and concept is None:
        _suggest_budget(found)


def _check_cut(cut: str | None, budget: int | None) -> None:
    if cut == "level" and budget is not None:
        raise InputError("--cut level takes no --budget; give one of them")


def _suggest_budget(found: Topics) -> None:
    if len(found) <= 1:
        say("No level of this tree makes topics. Try --budget 10.", "dim")
    elif (found.labels == NO_TOPIC).mean() > MOST_LEFT_OUT or found.counts.mean() < SMALL_TOPIC:
        say("This level may be too fine. For fewer, broader topics try --budget 10.", "dim")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _show(title: str, table: pd.DataFrame) -> None:
    cells = table.astype(str).fillna("").map(_one_line)
    show(title, list(table.columns), cells.to_numpy().tolist())


def _write(out: Path, force: bool, table: pd.DataFrame, chart: Callable[[], Chart]) -> None:
    kind = out.suffix.lower().removeprefix(".")
    if kind not in ("csv", *FORMATS):
        raise InputError(
            f"{out}: the name must end in one of {listing(f'.{kind}' for kind in ('csv', *FORMATS))}"
        )
    write_whole(out, as_csv(table).encode() if kind == "csv" else render(chart(), kind), force)
    print(f"Saved in {out}", file=sys.stderr)


@app.command()
def evaluate(
    store: Store,
    labels: Annotated[str | None, Option(metavar="COLUMN", help="The documents' true categories.")] = None,
    queries: Annotated[
        str | None, Option(metavar="COLUMN", help="For each document, a query that should find it.")
    ] = None,
    query_vectors: Annotated[
        Path | None,
        Option(metavar="FILE", help="Or the queries as a .npy file, a row for each document or each Nth."),
    ] = None,
    every: Annotated[int, Option(metavar="N", min=1, help="Ask for every Nth document only.")] = 1,
    k: Hits = 5,
    withhold: Annotated[
        str | None, Option(metavar="LABEL", help="Test whether this category is noticed when it comes last.")
    ] = None,
    cut: Cut = None,
    budget: Budget = None,
    seed: Annotated[int, Option(metavar="S", min=0, max=2**32 - 1, help="Of the baselines.")] = 0,
    encoder: Encoder = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the figures as CSV too.")] = None,
    force: options.Force = False,
) -> None:
    """Score the topics beside k-means and LDA, and the search beside the dot product."""
    if withhold is not None and not labels:
        raise InputError("--withhold needs --labels, the column that has the category")
    if queries and query_vectors:
        raise InputError("give --queries or --query-vectors, not both")
    if withhold is None:  # which tries both cuts
        _check_cut(cut, budget)
    tables = {}
    with working("queries") as progress:
        model = TopicModel.load(store)
        if encoder:
            stores.use_encoder(store, model, encoder)
        gold = model.column(labels) if labels else None
        if gold is not None and withhold is not None:
            tables[f"Withholding {withhold}"] = evaluation.withheld_category(
                model, gold, withhold, budget, seed
            )
        if queries:
            texts = model.column(queries)[::every].dropna()
            asked = (
                model.embed(texts, queries=True, cache=stores.cache_folder(store), progress=progress),
                texts.index,
            )
        elif query_vectors:
            given = read_vectors(query_vectors)
            asked = given[::every] if len(given) == len(model) else given, range(0, len(model), every)
        if queries or query_vectors:
            tables[f"Search, {counted(k, 'hit')} a query"] = evaluation.retrieval(model.index, *asked, k)
        tables["Topics"] = evaluation.topic_quality(model, gold, cut, budget, seed)
    for title, table in tables.items():
        decimals = table.select_dtypes(float).map("{:.3f}".format, na_action="ignore")
        _show(title, table.assign(**decimals))
    for name in filter(None, (labels, queries)):
        if lacking := int(model.column(name).isna().sum()):
            say(f"No {name} for {lacking:,} of {len(model):,} documents: scores that need it leave them out.")
    if out:
        long = pd.concat(
            {title: table.melt("method", var_name="measure") for title, table in tables.items()},
            names=["test"],
        )
        write_whole(out, as_csv(long.dropna().reset_index("test")).encode(), force)
        print(f"Saved in {out}", file=sys.stderr)
