"""Text to vectors, by a sentence-transformers model."""

import hashlib
import importlib.util
import io
import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
lazy from sentence_transformers import SentenceTransformer

from workbench.errors import InputError
from workbench.storage import write_whole
from workbench.text.index import Progress
from workbench.text.vectors import Vectors, as_vectors, read_vectors

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CHUNK = 512  # texts between two reports of progress, and in one file of a cache
PROBE = "People sort the things that they meet into kinds."


class Encoder:
    """A model's name on the Hugging Face Hub, or its folder. It is not loaded until it is needed."""

    def __init__(self, name: str | os.PathLike[str] = DEFAULT_ENCODER) -> None:
        if not os.fspath(name).strip():
            raise InputError("the encoder's name is empty")
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else os.fspath(name)
        self.fingerprint: list[float] | None = None  # the vector of a fixed sentence, once it is known

    def embed(
        self,
        texts: Sequence[str],
        *,
        queries: bool = False,
        cache: Path | None = None,
        progress: Progress | None = None,
    ) -> Vectors:
        """Each distinct text is embedded once. Work that was done before is read from the folder `cache`."""
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct, chunks = list(places), []
        for start in range(0, len(distinct), CHUNK):
            chunks.append(self._chunk(distinct[start : start + CHUNK], queries, cache))
            if progress:
                progress(start + len(chunks[-1]), len(distinct))
        return np.concatenate(chunks)[[places[text] for text in texts]]

    def _chunk(self, texts: list[str], queries: bool, cache: Path | None) -> Vectors:
        if cache is None:
            return self._encode(texts, queries)
        edits = sorted(path.stat().st_mtime for path in Path(self.name).glob("*.*"))  # if it is a folder
        key = hashlib.sha256(json.dumps([self.name, edits, queries, texts]).encode()).hexdigest()
        file = cache / f"{key[:32]}.npy"
        if not file.exists():
            np.save(content := io.BytesIO(), self._encode(texts, queries))
            write_whole(file, content.getvalue(), force=True)
        return read_vectors(file)

    def _encode(self, texts: list[str], queries: bool) -> Vectors:
        encode = self._model.encode_query if queries else self._model.encode_document
        return as_vectors(encode(texts, show_progress_bar=False), what=f"embeddings from {self.name}")

    @cached_property
    def _model(self) -> Any:
        model = _load(self.name)
        probe = model.encode([PROBE], show_progress_bar=False)[0]
        known = np.array(self.fingerprint or probe)
        # The margin allows for other hardware.
        if known.shape != probe.shape or np.linalg.norm(known - probe) > 0.02 * np.linalg.norm(known):
            raise InputError(
                f"{self.name} is not the encoder that embedded the documents: its vectors differ"
            )
        self.fingerprint = known.tolist()
        return model


def _load(name: str) -> Any:
    if not importlib.util.find_spec("sentence_transformers"):
        raise InputError(
            "embedding text needs the extra 'text': pip install 'cobweb-workbench[text]', or give vectors of your own"
        )
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise InputError(f"the encoder {name} can't be loaded: {str(error).partition('\n')[0]}") from None
    if hasattr(model.tokenizer, "pad_token") and model.tokenizer.pad_token is None:  # as GPT-2 has none
        model.tokenizer.pad_token = model.tokenizer.eos_token
    return model
