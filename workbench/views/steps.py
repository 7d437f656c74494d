"""Step through: how one instance is learned, and how one prediction is made."""

from itertools import groupby, islice
from typing import Any

import pandas as pd
import streamlit as st

from workbench.charts import steps as charts
from workbench.charts import trees
from workbench.charts.folding import fold
from workbench.charts.pictures import gallery
from workbench.charts.style import WIDTH
from workbench.cobweb.steps import OPERATORS
from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import counted
from workbench.views import address, figures, jobs, person, text

TOY = "shapes"
ROWS = 12
MOST_SHOWN = 10  # concepts of a path or a search that are brought into view
MOST_NODES = 200
MOST_ASKED = 16  # attributes that can be typed in
BLANK: dict[str, Any] = {"placeholder": "not shown", "width": 150}
ENDINGS = {
    "create": "becomes a new leaf",
    "join": "joins a leaf of identical instances",
    "fork": "reaches a different leaf, and a new concept is put above the two",
}


def page() -> None:
    chosen = person.choose(1)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        mode = address.buttons("Step through", "mode", ["learning", "prediction"])
        last = len(chosen.replay.items)
        label, first = ("Trial", 5) if mode == "learning" else ("Learning trials so far", 11)
        trial = chosen.trial(label, 1, min(last, first))
    if chosen.setup.name != TOY:
        st.sidebar.caption(f"For teaching, the experiment `{TOY}` shows all four operators in eleven trials.")
    (_learning if mode == "learning" else _prediction)(chosen, trial)


def _drawn(taxonomy: Taxonomy, ids: list[int], notes: dict[int, str], width: int) -> Any:
    """A tree in which the concepts with `notes` stand out, and those of `ids` are brought into view."""
    wanted = [taxonomy.positions[name] for name in ids if name in taxonomy.positions]
    revealed = wanted[: MOST_SHOWN // 2] + wanted[-MOST_SHOWN // 2 :]
    placed = {taxonomy.positions[name]: note for name, note in notes.items() if name in taxonomy.positions}
    nodes = fold(taxonomy, ROWS, revealed=revealed)
    return trees.tree(
        taxonomy, nodes, color_by=trees.default_color(taxonomy), lit=list(placed), notes=placed, width=width
    )


def _learning(chosen: person.Person, trial: int) -> None:
    replay = chosen.replay
    before, decisions, after = jobs.result(
        "step",
        (replay, trial, "step"),
        lambda _: (replay.taxonomy(trial - 1), replay.decisions(trial), replay.taxonomy(trial)),
    )
    values = ", ".join(f"{name} {value}" for name, value in list(replay.lesson(trial).items())[:MOST_ASKED])
    st.markdown(f"Item {text.literal(replay.items[trial - 1])}: {text.literal(values or 'nothing shown')}")
    runs = [(action, len(list(run))) for action, run in groupby(decisions.action) if action in OPERATORS]
    winners = [f"**{action}**" if times == 1 else f"**{action}** ×{times}" for action, times in runs]
    if len(winners) > MOST_SHOWN:
        winners[MOST_SHOWN // 2 : -MOST_SHOWN // 2] = ["…"]
    ending = f"instance {ENDINGS[decisions.action.iloc[-1]]}."
    st.markdown(f"{' → '.join(winners)}. In the end the {ending}" if winners else f"The {ending}")
    command = chosen.command("explain", "--trial", trial)
    if decisions.action.isin(OPERATORS).any():
        text.section("The four operators at each level")
        figures.show("operators", charts.utilities(decisions), decisions, command)
    merged, split = (decisions[decisions.action == action] for action in ("merge", "split"))
    touched = dict.fromkeys(map(int, [*decisions.concept, *merged.best, *merged.second, *split.best]))
    paths = list(touched), after.ids[after.path(after.leaves[-1])].tolist()
    for column, taxonomy, path, when in zip(
        st.columns(2), (before, after), paths, ("before", "after"), strict=True
    ):
        with column:
            text.section(when.capitalize())
            if len(taxonomy):
                chart = _drawn(taxonomy, path, {name: f"#{name}" for name in path}, WIDTH // 2 + 10)
                figures.show(
                    when,
                    chart,
                    taxonomy.to_frame,
                    chosen.command("tree", "--trial", trial - (when == "before"), "--out", "tree.svg"),
                )
            else:
                st.caption("Nothing has been learned yet.")
    with st.expander("Every decision"):
        figures.table(decisions, best="best child", second="second best", action="winner")


def _query(chosen: person.Person, trial: int, attribute: str) -> dict[str, Any]:
    """The partial instance that the user types. It starts as the first attribute of the latest lesson."""
    replay = chosen.replay
    if replay.task.image:
        item = address.choice(
            "Image",
            "image",
            list(dict.fromkeys(replay.items)),
            replay.items[min(trial, len(replay.items) - 1)],
            width=200,
        )
        st.altair_chart(
            gallery(replay.task.images(replay.query({"item": item})), [item], side=64), width="content"
        )
        return {"item": item}
    start = dict(islice((pair for pair in replay.lesson(trial).items() if pair[0] != attribute), 1))
    query: dict[str, Any] = {}
    row = st.container(horizontal=True)
    others = [
        *replay.task.numeric,
        *(name for name, values in replay.task.attributes.items() if values and name != attribute),
    ][:MOST_ASKED]
    for name in others:
        label, key, values = text.literal(name), f"given.{name}", replay.task.attributes.get(name)
        with row:
            if values is None:
                query[name] = address.optional_number(label, key, start.get(name), **BLANK)
            else:
                query[name] = address.optional_choice(label, key, values, start.get(name), **BLANK)
    return {name: value for name, value in query.items() if value is not None}


def _max_nodes(own: int, trial: int) -> int:
    """The slider ends where it would expand the whole tree, which has under two concepts an instance."""
    most = min(2 * trial, max(own, MOST_NODES))
    usual = min(own, most)
    chosen = address.number(r"max\_nodes", "nodes", usual, 1, most, draw=st.slider)
    return own if chosen == usual else chosen


def _prediction(chosen: person.Person, trial: int) -> None:
    replay = chosen.replay
    askable = [name for name, values in replay.task.attributes.items() if values]
    if not askable:
        st.info("These stimuli have no nominal attribute to predict.")
        return
    with st.container(horizontal=True, gap="large"):
        attribute = address.choice("Predict", "ask", askable, askable[-1], width=200)
        own = getattr(replay.model, "max_nodes", None)
        max_nodes = own and _max_nodes(own, trial)
    query = _query(chosen, trial, attribute)
    key = replay, trial, attribute, max_nodes, tuple(query.items())
    search, taxonomy = jobs.result(
        "search", key, lambda _: (replay.search(query, attribute, trial, max_nodes), replay.taxonomy(trial))
    )
    flags = [*("--given", f"{name}={value}") for name, value in query.items()]
    if max_nodes != own:
        flags += ["--max-nodes", str(max_nodes)]
    command, table = (
        chosen.command("explain", "--trial", trial, "--ask", attribute, *flags),
        search.to_frame(),
    )
    left, right = st.columns(2, gap="large")
    with left:
        text.section(
            "The search",
            f"It expands {counted(len(search.found), 'concept')}. A bar's colours are that concept's own prediction.",
        )
        figures.show("search", charts.weights(search.found, search.p), table, command)
    with right:
        text.section(
            "The mixture", None if pd.isna(search.familiarity) else f"Familiarity {search.familiarity:.3f}"
        )
        figures.show(
            "mixture", charts.mixture(search.mixture), search.mixture.rename("p").reset_index(), command
        )
        text.section("In the tree", "Numbers give the order of expansion.")
        ids = search.found.concept.tolist()
        figures.show(
            "found",
            _drawn(
                taxonomy,
                ids[:MOST_SHOWN],
                {name: str(order) for order, name in enumerate(ids, 1)},
                WIDTH // 2,
            ),
            table,
            command,
        )


if __name__ == "__main__":
    page()
