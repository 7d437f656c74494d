"""Rules: edit a table, and see its good tests appear and vanish."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import streamlit as st

from workbench import GoodTests
from workbench.charts.rules import MOST_RULES, coverage
from workbench.design.files import SIMULATIONS, decoded, read_text
from workbench.design.table import parse_table
from workbench.errors import InputError, counted, listing
from workbench.goodtests.rules import Rule, as_table, changes
from workbench.results.spreadsheet import as_csv
from workbench.views import address, figures, text

EXAMPLE = SIMULATIONS / "tables" / "naidenova.csv"
FILE = "table.csv"
LONGEST_IN_URL = 3_000  # characters; a longer table lasts as long as the tab
MOST_CHANGES = 8  # of each kind that are spelled out


@dataclass
class Sheet:
    """The table as the editor got it, and as it is now. The editor holds the edits between them."""

    start: pd.DataFrame
    now: pd.DataFrame
    version: int = 0
    model: GoodTests | None = None
    settings: object = None
    learned: pd.DataFrame | None = None
    rules: list[Rule] = field(default_factory=list)
    changes: tuple[list[Rule], list[Rule]] | None = None

    def restart(self, cells: pd.DataFrame) -> None:
        self.start = self.now = cells
        self.version += 1


def page() -> None:
    text.heading(
        "Good classification tests",
        "Each class's most general rules that have no exception. Change a cell, or add or delete a row.",
    )
    sheet = _sheet()
    with st.sidebar:
        columns = list(sheet.now)
        label = address.choice("Class column", "rules.label", columns, columns[-1])
        support = address.number("Minimum support", "rules.support", 1, 1, 10**6)
        missing = [] if address.switch("Treat ? as a value", "rules.unknown") else ["?"]
        _columns(sheet, label)
        _sources(sheet)
    left, right = st.columns([3, 2], gap="large")
    with left:
        _editor(sheet)
    complete = sheet.now[sheet.now[label].notna() & ~sheet.now[label].isin(missing)]
    with right:
        model = _learn(sheet, complete, label, support, missing)
        if waiting := len(sheet.now) - len(complete):
            st.caption(f"Left out until it has a class: {counted(waiting, 'row')}.")
        _changes(sheet)
    options = ["--min-support", str(support)] * (support > 1) + ["--missing", ""] * (not missing)
    command = shlex.join(["workbench", "rules", FILE, "--label", label, *options, "--as-typed"])
    _rules(model, sheet.rules, complete, command)
    _classify(model, complete.drop(columns=label), missing)
    _dependencies(model)


def _read(content: str, name: str) -> pd.DataFrame:
    table = parse_table(content, name)
    return pd.DataFrame(list(table.data), pd.RangeIndex(1, len(table.data) + 1), table.columns, "str")


def _sheet() -> Sheet:
    if "sheet" not in st.session_state:
        try:
            cells = _read(address.parsed("rules.table", str, "") or read_text(EXAMPLE), "the URL's table")
        except InputError:
            cells = _read(read_text(EXAMPLE), FILE)
        st.session_state.sheet = Sheet(cells, cells)
    sheet: Sheet = st.session_state.sheet
    if f"sheet {sheet.version}" not in st.session_state:  # another page was open, and the editor forgot
        sheet.restart(sheet.now)
    return sheet


def _editor(sheet: Sheet) -> None:
    # The editor reads "_index" as a column's name, and headers are the user's, so columns go by number.
    numbered = sheet.start.set_axis([f"column {i}" for i in range(sheet.start.shape[1])], axis=1)
    headers = {
        key: st.column_config.TextColumn(name) for key, name in zip(numbered, sheet.start, strict=True)
    }
    edited = st.data_editor(
        numbered,
        key=f"sheet {sheet.version}",
        num_rows="dynamic",
        column_config=headers,
        hide_index=False,
        placeholder="",
    )
    cells = edited.set_axis(sheet.start.columns, axis=1).astype("str")
    cells = cells.apply(lambda column: column.str.strip().replace("", None))
    sheet.now = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    if len(sheet.now) != len(numbered) or not edited.index.equals(numbered.index):
        sheet.restart(sheet.now)  # so that the editor numbers the rows as the rules do
        st.rerun()
    content = sheet.now.to_csv(index=False, lineterminator="\n")
    own = len(content) <= LONGEST_IN_URL and content != read_text(EXAMPLE)
    address.read("rules.table")
    address.write({"rules.table": content if own else None})


def _columns(sheet: Sheet, label: str) -> None:
    def add() -> None:
        name, st.session_state["new attribute"] = st.session_state["new attribute"].strip(), ""
        if name and name not in sheet.now:
            cells = sheet.now.copy()
            cells.insert(cells.columns.get_loc(label), name, pd.Series(None, cells.index, "str"))
            sheet.restart(cells)

    def delete() -> None:
        sheet.restart(sheet.now.drop(columns=st.session_state["old attribute"]))
        st.session_state["old attribute"] = None

    st.text_input("Add an attribute", key="new attribute", on_change=add, placeholder="Its name")
    others = [name for name in sheet.now if name != label]
    st.selectbox("Delete an attribute", others, None, key="old attribute", on_change=delete)


def _sources(sheet: Sheet) -> None:
    def begin(cells: pd.DataFrame) -> None:
        sheet.restart(cells)
        sheet.model = None

    upload = st.file_uploader("A table of your own", ["csv", "tsv", "txt", "xlsx"])
    if upload and st.session_state.get("table upload") != upload.file_id:
        try:
            begin(_read(decoded(upload.getvalue(), Path(upload.name)), upload.name))
        except InputError as error:
            st.error(text.literal(str(error)))
        else:
            st.session_state["table upload"] = upload.file_id
            st.rerun()
    st.button("Back to Naidenova's table", on_click=lambda: begin(_read(read_text(EXAMPLE), FILE)))


def _learn(sheet: Sheet, cells: pd.DataFrame, label: str, support: int, missing: list[str]) -> GoodTests:
    first = sheet.model is None
    if sheet.model is None or sheet.settings != (label, support, missing, list(cells)):
        sheet.model = GoodTests(label, support, missing=missing, as_typed=True).fit(cells)
        sheet.settings = label, support, missing, list(cells)
    elif cells.equals(sheet.learned):
        return sheet.model
    else:
        sheet.model.update(cells)
    rules = sheet.model.rules()
    sheet.changes = None if first else changes(sheet.rules, rules)
    sheet.rules, sheet.learned = rules, cells
    return sheet.model


def _changes(sheet: Sheet) -> None:
    if sheet.changes is None:
        st.info("The rules that an edit brings or removes will show here.", icon=":material/edit:")
        return
    if not any(sheet.changes):
        st.info("The last edit left the same rules.", icon=":material/check:")
    for rules, box, word in zip(
        sheet.changes, (st.success, st.warning), ("Appeared", "Vanished"), strict=True
    ):
        if rules:
            lines = [f"- {text.literal(str(rule))}" for rule in rules[:MOST_CHANGES]]
            more = [f"- and {len(rules) - MOST_CHANGES:,} more"] * (len(rules) > MOST_CHANGES)
            box("\n".join([f"**{word}**", *lines, *more]))


def _rules(model: GoodTests, rules: list[Rule], cells: pd.DataFrame, command: str) -> None:
    text.section(
        counted(len(rules), "rule"),
        "A GMRT has every value that its rows share. Each of its GIRTs has just enough to exclude other classes.",
    )
    if rules:
        table = as_table(rules)
        figures.table(table, gmrt="GMRT", girts="GIRTs")
        if len(rules) > MOST_RULES:
            st.caption(f"The figure has the {MOST_RULES} best supported.")
        figures.show("rules", coverage(rules, cells[model.label]), table, command)
    st.download_button(f"Download {FILE}", as_csv(cells), FILE, "text/csv", on_click="ignore")
    if uncovered := model.uncovered():
        text.section("Rows in no rule")
        reasons = [
            f"another class has all its values, in {listing(rows)}" if rows else "too little support"
            for rows in uncovered.values()
        ]
        figures.table(pd.DataFrame({"row": list(uncovered), "why": reasons}))


def _classify(model: GoodTests, cells: pd.DataFrame, missing: list[str]) -> None:
    text.section("Classify an object", "The class whose firing rules cover the most rows wins.")
    values = {}
    with st.container(horizontal=True):
        for name, column in cells.items():
            options = [value for value in column.dropna().unique() if value not in missing]
            if options:
                values[name] = address.optional_choice(
                    text.escaped(name), f"object.{name}", options, width=180, placeholder="unknown"
                )
    girts = address.switch("Any GIRT fires its rule", "rules.girts")
    if any(values.values()):
        decision = model.classify(values, girts=girts)
        undecided = "Undecided: the classes tie." if decision.rules else "Undecided: no rule fires."
        st.markdown(undecided if decision.label is None else f"Class: {text.literal(str(decision.label))}")
        if decision.rules:
            figures.table(as_table(decision.rules), gmrt="GMRT", girts="GIRTs")


def _dependencies(model: GoodTests) -> None:
    text.section("Functional dependencies", "The smallest sets of attributes that determine the class.")
    if found := model.dependencies():
        sets = [", ".join(map(str, attributes)) or "(none is needed)" for attributes in found]
        figures.table(pd.DataFrame({"attributes": sets}))
    else:
        st.markdown("There are none: some rows differ in nothing but their class.")


if __name__ == "__main__":
    page()
