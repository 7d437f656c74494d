"""A small corpus with known topics, and an encoder for it that needs no model."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

THEMES = {
    "pets": ["cat", "dog", "puppy", "kitten", "leash", "collar", "vet", "paw"],
    "space": ["orbit", "rocket", "planet", "comet", "moon", "launch", "star", "crater"],
    "food": ["bread", "soup", "oven", "flour", "salt", "butter", "spoon", "recipe"],
}


class WordSums:
    """Stands in for a SentenceTransformer, and notes the documents that it is given."""

    def __init__(self, name="words"):
        self.name, self.seen = Path(name).name, []

    def encode(self, texts, **_):
        def vector(word):
            return np.random.default_rng(zlib.crc32(f"{self.name} {word}".encode())).normal(size=24)

        return np.array([np.mean([vector(word) for word in text.split() or [""]], axis=0) for text in texts])

    encode_query = encode

    def encode_document(self, texts, **_):
        self.seen += texts
        return self.encode(texts)


def corpus(size, seed=0, themes=tuple(THEMES)):
    rng = np.random.default_rng(seed)
    labels = rng.choice(themes, size)
    texts = [
        f"the {' '.join(rng.choice(THEMES[label], 14))} n{seed}x{row}" for row, label in enumerate(labels)
    ]
    return pd.DataFrame({"label": labels, "text": texts})


def embedded(table):
    return WordSums().encode(table.text)
