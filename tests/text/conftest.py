import functools

import pytest
from corpora import WordSums


@pytest.fixture
def encoders(monkeypatch):
    """Every encoder is a `WordSums`. Gives a function from a name to that one."""
    load = functools.cache(WordSums)
    monkeypatch.setattr("workbench.text.encoder._load", load)
    return load
