"""Design: edit an experiment, check it, run it and take it away."""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import streamlit as st

from workbench.authoring import TEMPLATE, without_modeline
from workbench.design.design import Design
from workbench.design.files import PASTED, TEMPLATES, bundled, read_text
from workbench.errors import InputError, counted
from workbench.models.lineup import lineup
from workbench.views import address, catalogue, controls, outcome, page_file, text
from workbench.views.catalogue import DRAFT, Draft

BLANK = "(a simple template)"
KINDS = ["yaml", "yml", "csv", "tsv", "txt", "xlsx"]


def page() -> None:
    # Each starting point keeps its own edits, so that choosing another loses nothing.
    drafts: dict[str, Draft] = st.session_state.setdefault("drafts", {})
    uploads: dict[str, bytes] = st.session_state.setdefault("uploads", {})
    names = [name for name in catalogue.names() if name != DRAFT and not catalogue.is_saved(name)]
    names += [BLANK, *(name for name in drafts if name not in [*names, BLANK])]
    current = address.parsed("experiment", str, controls.FIRST)
    current = st.session_state.get("draft origin", BLANK) if current == DRAFT else current
    with st.sidebar:
        origin = address.choice("Start from", "from", names, current if current in names else controls.FIRST)
        _uploader(uploads, drafts)
    draft = replace(drafts.get(origin) or _original(origin), uploads=tuple(uploads.items()))

    def edited() -> None:
        drafts[origin] = replace(draft, text=st.session_state[f"yaml {origin}"])

    text.heading(
        "Design an experiment",
        "Edit the YAML, and click outside it or press Ctrl+Enter to check it. Edits last as long as this tab.",
    )
    st.session_state[f"yaml {origin}"] = draft.text
    st.text_area(
        "The experiment", key=f"yaml {origin}", on_change=edited, height=380, label_visibility="collapsed"
    )
    verdict, buttons = st.container(), st.container(horizontal=True)
    design: Design | None = None
    try:
        read = catalogue.design(draft)
        lineup(read)
    except InputError as error:
        with verdict:
            _mistake(str(error), draft.text)
    else:
        design, size = (
            read,
            f"{counted(read.spec.participants, 'participant')} in {counted(len(read.groups), 'condition')}",
        )
        verdict.success(f"Valid: {size}.", icon=":material/check:")
    # Never disabled: the click may come with the edit that mends the file.
    if buttons.button("Run", type="primary", icon=":material/play_arrow:") and design:
        st.session_state.draft, st.session_state["draft origin"] = draft, origin
        address.write({"experiment": DRAFT}, forget="*")
        st.switch_page(page_file("fit"))
    # An edit arrives only when the editor loses the focus, so a download takes a second click and reads it then.
    with buttons.popover("Download", icon=":material/download:"):
        st.download_button(
            "The YAML", lambda: drafts.get(origin, draft).text, PASTED, "application/yaml", on_click="ignore"
        )
        if uploads:
            st.download_button(
                "With the uploads",
                lambda: _zipped(drafts.get(origin, draft).text, uploads),
                "experiment.zip",
                on_click="ignore",
            )
    if design:
        text.section("Preview", f"Once downloaded, `workbench check {PASTED}` shows the same.")
        outcome.design(design, f"workbench check {PASTED}")


def _original(name: str) -> Draft:
    path = TEMPLATE if name == BLANK else (bundled() | bundled(TEMPLATES)).get(name, Path(name))
    return Draft(without_modeline(read_text(path)), path.parent if path == Path(name) else Path())


def _uploader(uploads: dict[str, bytes], drafts: dict[str, Draft]) -> None:
    """Streamlit's widget forgets its files on a change of page, so they are moved out of it at once."""
    key = f"uploader {st.session_state.setdefault('uploaded', 0)}"

    def received() -> None:
        st.session_state.uploaded += 1
        for file in st.session_state[key]:
            name, content = Path(file.name).name, file.getvalue()
            if catalogue.looks_like_experiment(written := content.decode("utf-8-sig", "replace")):
                origin = f"{name} (upload {st.session_state.uploaded})"
                drafts[origin] = Draft(written, Path())
                address.write({"from": origin})
            else:
                uploads[name] = content

    label = "Upload stimuli, human data or an experiment"
    st.file_uploader(label, KINDS, accept_multiple_files=True, key=key, on_change=received)
    if uploads:
        st.caption("Name these in the YAML as they stand:")
    for name in uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(name, width="stretch")
            st.button(
                "Remove", key=f"remove {name}", type="tertiary", on_click=uploads.__delitem__, args=[name]
            )


def _mistake(message: str, yaml: str) -> None:
    st.error(text.literal(message), icon=":material/error:")
    if "unknown file" in message:
        st.caption("Upload it in the sidebar, or put it in the working directory.")
    if place := re.match(rf"{PASTED}, line (\d+)", message):
        line, lines = int(place[1]), list(enumerate(yaml.split("\n"), 1))
        nearby = lines[max(0, line - 3) : line + 2]
        st.code(
            "\n".join(f"{'▶' if n == line else ' '}{n:4}  {content[:300]}" for n, content in nearby), None
        )


def _zipped(yaml: str, uploads: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (uploads | {PASTED: yaml.encode()}).items():
            archive.writestr(name, content)
    return buffer.getvalue()


if __name__ == "__main__":
    page()
