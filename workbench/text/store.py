"""Adding a corpus to a store, which is a saved `TopicModel`, so that no interruption harms what it had."""

import glob
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import filelock
import numpy as np

from workbench.cobweb.archive import is_archive
from workbench.errors import InputError, counted
from workbench.text.corpus import Corpus
from workbench.text.encoder import Encoder
from workbench.text.index import whole_number
from workbench.text.model import TopicModel
from workbench.text.vectors import Vectors

BATCH_SIZE = 500


class Added(NamedTuple):
    model: TopicModel
    new: int
    empty: int
    known: int  # skipped, because the store had them

    def __str__(self) -> str:
        counts = (self.empty, "empty"), (self.known, "that the store had already")
        skipped = " and ".join(f"{count:,} {kind}" for count, kind in counts if count)
        added = f"Added {counted(self.new, 'document')}, which makes {len(self.model):,}."
        return f"{added} Skipped {skipped}." if skipped else added


def cache_folder(store: Path) -> Path | None:
    """For embeddings that are not in the store: those of queries, and of an add that has yet to finish."""
    return store.with_name(f".{store.name}.embeddings") if os.access(store.parent, os.W_OK) else None


def add(
    store: Path,
    corpus: Corpus,
    vectors: Vectors | None = None,
    encoder: str | None = None,
    *,
    whiten: bool | None = None,
    prior_variance: float | None = None,
    batch_size: int = BATCH_SIZE,
    keep_repeats: bool = False,
    progress: Callable[[str, int, int], object] = lambda *_: None,
) -> Added:
    """Make the store or extend it. With both `vectors` and `encoder`, the one must come from the other."""
    whole_number("the batch size", batch_size)
    vectors = None if vectors is None else corpus.aligned(vectors)
    store = store.resolve() if store.is_symlink() else store
    if store.is_file() and not is_archive(store):
        raise InputError(
            f"{store} is not a store; name the store first, such as store.npz, and then one corpus"
        )
    with _locked(store):
        if store.exists():
            model = TopicModel.load(store)
            _check_settings(store, model, {"whiten": whiten, "prior_variance": prior_variance})
            use_encoder(store, model, encoder, own_vectors=vectors is not None)
        else:
            model = TopicModel(encoder, bool(whiten), prior_variance)
        held, filled = set(() if keep_repeats else model.texts), np.array(corpus.filled)
        is_new = np.array([corpus.texts[row] not in held for row in filled])
        if texts := [corpus.texts[row] for row in filled[is_new]]:
            if vectors is None:
                vectors = model.embed(
                    texts, cache=cache_folder(store), progress=partial(progress, "embedded")
                )
            else:
                vectors = vectors[is_new]
                if model.encoder:
                    model.encoder.check_made(texts, vectors)
            details, learning = corpus.details.iloc[filled[is_new]], partial(progress, "learned")
            model.partial_fit(texts, vectors, batch_size=batch_size, details=details, progress=learning)
            model.save(store, force=True)
            if cache := cache_folder(store):
                shutil.rmtree(cache, ignore_errors=True)
    return Added(model, len(texts), len(corpus.texts) - len(filled), len(filled) - len(texts))


def use_encoder(store: Path, model: TopicModel, name: str | None, own_vectors: bool = False) -> None:
    """Refuse embeddings from any source but the store's. A folder may stand in, if it gives the same vectors."""
    own = model.encoder
    if own is None:
        if name or not own_vectors:
            raise InputError(f"{store} was made from vectors of your own, so it takes vectors and no encoder")
    elif name is None:
        if own_vectors:
            raise InputError(
                f"{store} was embedded by {own.name}; if these vectors were too, name it as their encoder"
            )
    elif not own.is_named_as(other := Encoder(name)):
        if own_vectors or not own.fingerprint or not Path(name).is_dir():
            raise InputError(f"{store} was embedded by {own.name}, and takes no vectors from {name}")
        other.fingerprint = own.fingerprint
        model.encoder = other


def _check_settings(store: Path, model: TopicModel, given: dict[str, object]) -> None:
    for name, own in model.index.settings:
        if given.get(name) not in (None, own):
            raise InputError(
                f"{store} was made with another setting of {name}, which can't be changed; make a new store"
            )


@contextmanager
def _locked(store: Path) -> Iterator[None]:
    """Of two adds at once, the second to finish would drop the other's documents."""
    if store.is_dir():
        raise InputError(f"{store} is a folder; a store is one file, such as {store / 'store.npz'}")
    try:
        lock = filelock.FileLock(store.with_name(f".{store.name}.lock")).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{store} is being extended by another process; try again when that is done"
        ) from None
    except OSError as error:
        raise InputError(f"{store} can't be written: {error.strerror}") from None
    with lock:
        for draft in store.parent.glob(f".{glob.escape(store.name)}.{'[0-9a-f]' * 8}"):  # of a killed add
            draft.unlink()
        yield
