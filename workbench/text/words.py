"""Documents as words, and the words that set a group of documents apart."""

import unicodedata
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import regex
from numpy.typing import NDArray
lazy from scipy import sparse
lazy from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

TOP_WORDS = 10

# Unlike the standard library's, this \w has the vowel signs of Indic scripts. Chinese and Japanese have no
# spaces, so each pair of neighbouring characters stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(rf"[^\W{_UNSPACED}]{{2,}}")
_ANY = regex.compile(rf"[^\W{_UNSPACED}]{{2,}}|[{_UNSPACED}](?=([{_UNSPACED}]))")


def tokens(text: str) -> list[str]:
    """Lower-case words of two characters or more, without English stop words."""
    if text.isascii():
        words = _WORD.findall(text.lower())
    else:
        words = [
            match[0] + (match[1] or "") for match in _ANY.finditer(unicodedata.normalize("NFC", text).lower())
        ]
    return [word for word in words if word not in ENGLISH_STOP_WORDS]


class Lexicon:
    """The words of a growing list of documents. Each distinct word has a number, in order of appearance."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.numbers: dict[str, int] = {}
        self._tokens, self._ends = array("q"), array("q", [0])
        self.extend(texts)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def extend(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._tokens.extend([self.numbers.setdefault(word, len(self.numbers)) for word in tokens(text)])
            self._ends.append(len(self._tokens))

    def sequences(self, documents: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words of the first documents, end to end; and where each document starts, and the last ends."""
        return np.array(self._tokens[: self._ends[documents]]), np.array(self._ends[: documents + 1])

    def counts(self, documents: int) -> sparse.csr_array:
        """(documents, words). A word that a document repeats has several entries."""
        words, bounds = self.sequences(documents)
        return sparse.csr_array((np.ones(len(words)), words, bounds), (documents, len(self.numbers)))


class Describer:
    """c-TF-IDF (Grootendorst, 2022): a word's share of a group's words, times its rarity among the topics."""

    def __init__(self, lexicon: Lexicon, labels: NDArray[np.integer]) -> None:
        """`labels` gives each document's topic, or -1."""
        self._counts, self._words = lexicon.counts(len(labels)), list(lexicon.numbers)
        covered = np.flatnonzero(labels >= 0)
        totals = self._counts[covered].sum(axis=0)
        mean_length = totals.sum() / max(len(np.unique(labels[covered])), 1)
        # A word that no topic has, which a concept outside them can have, is as rare as can be.
        self._rarity = np.log1p(max(mean_length, 1) / np.maximum(totals, 1))

    def words(self, documents: NDArray[np.integer], most: int = TOP_WORDS) -> list[str]:
        return top_words(self._counts[documents].sum(axis=0) * self._rarity, self._words, most)


def top_words(weights: NDArray[np.float64], words: Sequence[str], most: int = TOP_WORDS) -> list[str]:
    """Those with the highest positive weights. Ties are alphabetical."""
    candidates = np.flatnonzero(weights > 0)
    if len(candidates) > most:
        candidates = candidates[weights[candidates] >= np.partition(weights[candidates], -most)[-most]]
    return [word for _, word in sorted((-weights[i], words[i]) for i in candidates.tolist())[:most]]
