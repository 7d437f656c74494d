"""The stores of documents in the working directory: choosing one, and adding a corpus to it."""

import io
import re
from pathlib import Path

import streamlit as st

from workbench.cobweb.archive import kind_of
from workbench.design.files import decoded
from workbench.errors import InputError
from workbench.text import store as stores
from workbench.text.corpus import COLUMN, Corpus
from workbench.text.encoder import DEFAULT_ENCODER
from workbench.text.model import KIND, TopicModel
from workbench.text.vectors import read_vectors
from workbench.views import address, catalogue, text


def names() -> list[str]:
    paths = (folder / name for folder, files in catalogue.folders() for name in files if name[0] != ".")
    found = (path for path in paths if path.is_file() and _within_reach(path) and kind_of(path) == KIND)
    return [path.as_posix() for path in found]


def _within_reach(path: Path) -> bool:
    return path.resolve().is_relative_to(Path.cwd())


def check_encoder(name: str) -> None:
    if not _within_reach(Path(name)):
        raise InputError(
            f"the encoder '{name}' lies outside the working directory; use the command line for it"
        )


def version(name: str) -> tuple[Path, int, int]:
    """What changes whenever the store does."""
    path = Path(name).resolve()
    return path, path.stat().st_mtime_ns, path.stat().st_size


@st.cache_resource(max_entries=2, show_spinner="Reading the store")
def load(path: Path, modified: int, size: int) -> TopicModel:
    model = TopicModel.load(path)
    model.topics()  # tabs share the model, so what it makes on first use is made here
    return model


def form(current: str | None) -> None:
    with st.form("corpus", border=False):
        upload = st.file_uploader("Corpus", help="A CSV, TSV or Excel table, or text with a document a line.")
        column = st.text_input("Column of text", placeholder=COLUMN)
        name = st.text_input("Store", current or "documents.npz", help="A new name makes a new store.")
        encoder = st.text_input("Encoder", placeholder=f"the store's, or {DEFAULT_ENCODER.partition('/')[2]}")
        own = st.file_uploader("Or your own vectors", ["npy"])
        whiten = st.checkbox("Whiten", help="For a new store, with an encoder like GPT-2.")
        if not st.form_submit_button("Add", type="primary"):
            return
    bar = st.progress(0, "Reading")
    try:
        if upload is None:
            raise InputError("choose a corpus to add")
        store, encoder = _store(name.strip()), encoder.strip()
        if encoder:
            check_encoder(encoder)
        elif store.exists() and (usual := load(*version(str(store))).encoder):
            check_encoder(usual.name)
        added = stores.add(
            store,
            Corpus.parse(decoded(upload.getvalue(), Path(upload.name)), upload.name, column.strip()),
            read_vectors(Path(own.name), io.BytesIO(own.getvalue())) if own else None,
            encoder or None,
            whiten=whiten or None,
            progress=lambda stage, done, total: bar.progress(done / total, f"{done:,} of {total:,} {stage}"),
        )
    except InputError as error:
        bar.error(text.literal(str(error)), icon=":material/error:")
        return
    st.session_state.added = str(added)
    address.write({"store": store.as_posix()}, forget="*")
    st.rerun()


def _store(name: str) -> Path:
    if name in names():
        return Path(name)
    if not re.fullmatch(r"\w[\w .-]{0,99}", name) or not _within_reach(Path(name)):
        raise InputError("a new store's name is a plain file name, such as documents.npz")
    return Path(name)
