"""A figure on a page, with its table, its vector files and the command that makes it without the app."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from workbench.charts.style import FORMATS, PICK, Chart, render
from workbench.results.spreadsheet import as_csv


def show(
    name: str,
    chart: Chart,
    table: pd.DataFrame | Callable[[], pd.DataFrame],
    command: str,
    on_pick: Callable[[int], None] | None = None,
) -> None:
    """`name` names the files. `on_pick` gets the `row` of a clicked mark."""
    # A new key after each click clears the selection, so that the same mark can be clicked again.
    clicks = st.session_state.setdefault("clicks", {})
    key = f"{name}-{clicks.get(name, 0)}"

    def picked() -> None:
        clicks[name] = clicks.get(name, 0) + 1
        for mark in list(st.session_state[key]["selection"].get(PICK, ()))[:1]:
            assert on_pick
            on_pick(int(mark["row"]))

    fixed = isinstance(getattr(chart, "width", 0), int)  # a facet has no width of its own either
    drawn = chart.configure_axisY(labelFlush=False)
    if not fixed:  # or Streamlit would take the axes and the legend out of the plot's height
        drawn = drawn.properties(autosize={"type": "fit-x", "contains": "padding"})
    with st.container(gap=None, key=f"figure-{name}"):
        st.altair_chart(
            drawn,
            width="content" if fixed else "stretch",
            key=key,
            on_select=picked if on_pick else "ignore",
        )
        export(name, table, command, chart)


def export(
    name: str, table: pd.DataFrame | Callable[[], pd.DataFrame], command: str, chart: Chart = None
) -> None:
    with (
        st.container(horizontal_alignment="right"),
        st.popover("Export", icon=":material/download:", type="tertiary", key=f"export-{name}"),
    ):
        with st.container(horizontal=True):
            _download(name, "csv", "text/csv", lambda: as_csv(table() if callable(table) else table))
            for kind, mime in FORMATS.items() if chart is not None else ():
                _download(name, kind, mime, lambda kind=kind: render(chart, kind))  # type: ignore[misc]
        st.caption("The same without the app:")
        st.code(command, "bash", wrap_lines=True)


def _download(name: str, kind: str, mime: str, content: Callable[[], str | bytes]) -> None:
    st.download_button(kind.upper(), content, f"{name}.{kind}", mime, key=f"{name}-{kind}", on_click="ignore")


def table(rows: pd.DataFrame, **names: str) -> None:
    """Without empty columns, and with three decimals. `names` gives headings to columns."""
    rows = rows.dropna(axis=1, how="all")
    numbers = {
        name: st.column_config.NumberColumn(format="%.3f")
        for name in rows.rename(columns=names).select_dtypes("float")
    }
    st.dataframe(rows.rename(columns=names), hide_index=True, column_config=numbers, placeholder="")
