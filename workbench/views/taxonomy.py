"""Taxonomy: one participant's tree, as it grows."""

import contextlib
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import streamlit as st

from workbench.charts import trees
from workbench.charts.folding import fold
from workbench.charts.pictures import gallery
from workbench.charts.style import WIDTH
from workbench.cobweb.taxonomy import Taxonomy
from workbench.errors import counted
from workbench.views import address, figures, jobs, person

TREES = ["classification", "filters"]
ROWS = 18
MOST_FOUND = 6  # leaves of an item that are brought into view
MOST_LISTED = 5000
HINT = "Click a concept to inspect it, or ► to open a branch. A dashed edge passes through a folded chain."


def page() -> None:
    chosen = person.choose(1, 2)
    replay = chosen.replay
    trial = chosen.trial("Learning trials so far", 1, len(replay.items))
    shown = TREES[0]
    if replay.model.trees == 2:
        shown = address.buttons("Tree", "tree", TREES, forget=person.OF_ONE_TREE)
    filters = shown == "filters"
    taxonomy = jobs.result(
        "tree",
        (replay, trial, filters),
        lambda _: replay.filter_taxonomy(trial) if filters else replay.taxonomy(trial),
    )
    flags = ["--filters"] if filters else []
    browse(taxonomy, chosen.command("tree", "--trial", trial, *flags, "--out", "tree.svg"))


def _concepts(taxonomy: Taxonomy, key: str) -> list[int]:
    """The positions of the ids in the URL. A concept may be gone at another trial."""
    positions = []
    for name in address.read(key) or ():
        with contextlib.suppress(ValueError, KeyError):
            positions.append(taxonomy.positions[int(name)])
    return positions


def browse(taxonomy: Taxonomy, command: str) -> None:
    if not len(taxonomy):
        st.info("This tree is still empty.")
        return
    attributes = [name for name, counts in taxonomy.value_counts.items() if counts.size]
    items = list(dict.fromkeys(map(str, taxonomy.names)))[:MOST_LISTED]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        color_by = address.optional_choice(
            "Colour by", "colour", attributes, trees.default_color(taxonomy), placeholder="nothing"
        )
        item = address.optional_choice("Find an item", "item", items, placeholder="any")
        basic = address.switch("Mark the basic level ◇", "basic")
    found = taxonomy.find(item) if item else []
    draw(taxonomy, command, partial(_concept, taxonomy), color_by, found, basic)


def draw(
    taxonomy: Taxonomy,
    command: str,
    describe: Callable[[int], None],
    color_by: Hashable = None,
    found: Sequence[int] = (),
    basic: bool = False,
) -> None:
    """The tree, with the paths to the leaves `found` lit, beside a panel that `describe` fills for a concept."""
    lit = {*taxonomy.path(leaf) for leaf in found[:MOST_FOUND]}
    top, selected = (next(iter(_concepts(taxonomy, key)), 0) for key in ("top", "concept"))
    opened = _concepts(taxonomy, "open")
    marked = [c for c in lit if basic and taxonomy.concepts.basic[c]]
    nodes = fold(taxonomy, ROWS, top, opened, [*found[:MOST_FOUND], *marked, selected])

    def clicked(row: int) -> None:
        node = nodes[row]
        folded = node.rest or (node.tip and taxonomy.children[node.concept])
        ids = taxonomy.ids[[*opened, node.concept] if folded else opened].tolist()
        address.write({"concept": taxonomy.ids[node.concept], "open": ids or None})

    notes = [f"{len(taxonomy):,} concepts, {taxonomy.concepts.depth.max():,} deep."]
    if len(found) > MOST_FOUND:
        notes.append(f"The item is in {len(found):,} leaves, of which {MOST_FOUND} are shown.")
    st.caption(" ".join([*notes, HINT]))
    drawing, panel = st.columns([2, 1])
    with drawing:
        chart = trees.tree(
            taxonomy,
            nodes,
            color_by=color_by,
            lit=lit,
            selected=selected,
            basic=basic,
            width=int(WIDTH * 0.7),
        )
        figures.show("tree", chart, taxonomy.to_frame, command, clicked)
    with panel, st.container(border=True):
        describe(selected)
        with st.container(horizontal=True):
            if taxonomy.children[selected] and selected != top:
                st.button("Zoom in", on_click=address.write, args=[{"top": taxonomy.ids[selected]}])
            if top or opened:
                st.button("Reset the view", on_click=address.write, args=[{}, person.OF_ONE_TREE])


def _concept(taxonomy: Taxonomy, concept: int) -> None:
    row = taxonomy.concepts.iloc[concept]
    st.markdown(f"**Concept #{row['id']}**{'' if concept else ' (the root)'}")
    level = ", basic level" if row["basic"] else ""
    st.caption(f"{counted(row['count'], 'instance')}, depth {row['depth']}{level}")
    if taxonomy.pictures is not None:
        st.altair_chart(gallery([taxonomy.pictures[concept]], ["mean image"], side=112), width="content")
    if len(distributions := taxonomy.distributions(concept)):
        st.altair_chart(trees.distributions(distributions), width="stretch")
    if taxonomy.pictures is None and taxonomy.means.size:
        numbers = taxonomy.means.iloc[concept].to_frame("mean").assign(SD=taxonomy.deviations.iloc[concept])
        figures.table(numbers.rename_axis("attribute").reset_index())
    if len(members := taxonomy.instances(concept)):
        st.dataframe(members[:MOST_LISTED], hide_index=True, height=min(220, 35 * len(members) + 38))


if __name__ == "__main__":
    page()
