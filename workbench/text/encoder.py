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
lazy from transformers.utils.logging import set_tqdm_hook

from workbench.errors import InputError
from workbench.storage import write_whole
from workbench.text.index import Progress
from workbench.text.vectors import Vectors, as_vectors, read_vectors

MAKERS = "sentence-transformers/"  # which a short name stands for
DEFAULT_ENCODER = f"{MAKERS}all-MiniLM-L6-v2"
CHUNK = 512  # texts between two reports of progress, and in one file of a cache
SAMPLE = 5  # documents that are embedded again, to check vectors that came with them
PROBE = "People sort the things that they meet into kinds."


class Encoder:
    """A model's name on the Hugging Face Hub, or its folder. It is not loaded until it is needed."""

    def __init__(self, name: str | os.PathLike[str] = DEFAULT_ENCODER) -> None:
        if not os.fspath(name).strip():
            raise InputError("the encoder's name is empty")
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else os.fspath(name)
        self.fingerprint: list[float] | None = None  # the vector of a fixed sentence, once it is known

    def is_named_as(self, other: Encoder) -> bool:
        return self.name.removeprefix(MAKERS) == other.name.removeprefix(MAKERS)

    def check_made(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Refuse vectors that are not this model's for these texts: its queries would find nonsense."""
        rows = np.linspace(0, len(texts) - 1, SAMPLE).astype(int)
        own, given = self.embed([texts[row] for row in rows]), vectors[rows]
        if own.shape != given.shape:
            raise InputError(
                f"the vectors have {given.shape[1]:,} dimensions, but those of {self.name} have {own.shape[1]:,}"
            )
        # The margin allows for lower precision, and for text that was tidied first.
        if np.linalg.norm(own - given) > 0.5 * np.linalg.norm(own):
            raise InputError(
                f"the vectors are not those that {self.name} gives these documents; "
                "check the encoder, the column and the order of the rows"
            )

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
    # This hides the bar for loading weights. Those for a download are the Hub's, and stay.
    hook = set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))
    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise InputError(f"the encoder {name} can't be loaded: {str(error).partition('\n')[0]}") from None
    finally:
        set_tqdm_hook(hook)
    if hasattr(model.tokenizer, "pad_token") and model.tokenizer.pad_token is None:  # as GPT-2 has none
        model.tokenizer.pad_token = model.tokenizer.eos_token
    return model
