"""The text commands, and what a store promises."""

import importlib.util
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import filelock
import numpy as np
import pandas as pd
import pytest
from corpora import THEMES, WordSums, corpus, embedded

from workbench import InputError
from workbench.text import TopicModel, encoder, store
from workbench.text.corpus import Corpus

TABLE = corpus(120)


@pytest.fixture
def text(cli):
    """Run a text command. It must succeed, or else fail with this in its message."""

    def run(*arguments, error=None):
        done = cli("text", *arguments)
        assert done.returncode == (2 if error else 0), done.stderr
        assert not error or error in done.stderr
        return done.stdout

    TABLE.to_csv("corpus.csv", index=False)
    np.save("vectors.npy", embedded(TABLE))
    return run


def test_from_a_table_to_topics_and_hits(text, encoders):
    assert "Added 120 documents" in text("add", "s", "corpus.csv", "--encoder", "words", "--batch-size", 50)
    assert "3 topics among 120 documents" in text("topics", "s", "--cut", "budget", "--budget", 3)
    assert "among 50 documents" in text("topics", "s", "--batch", 1)
    for method in "bfs", "pathsum":
        text("search", "s", "rocket orbit moon", "--method", method, "--out", f"{method}.csv")
        assert pd.read_csv(f"{method}.csv").label.tolist() == ["space"] * 5
    assert text("search", "s", "--like", 7, "-k", 999, "--paths").count("From the root") == 120
    text("topics", "s", "--documents", "--out", "documents.csv")
    assert pd.read_csv("documents.csv").text.tolist() == TABLE.text.tolist()
    text("topics", "s", "--history", "--out", "growth.svg")
    text("search", "s", "soup", "--out", "tree.svg")
    for figure in "growth.svg", "tree.svg":
        assert any(word in Path(figure).read_text() for word in THEMES["food"])
    text("evaluate", "s", "--labels", "Label", "--queries", "label", "--withhold", "pets", "--out", "e.csv")
    assert set(pd.read_csv("e.csv").measure) >= {"recall", "mrr", "c_v", "nmi", "capture"}


def test_a_grown_file_adds_only_what_is_new(text, encoders):
    Path("lines.txt").write_text('cat dog\n\n"moon", star\r\ncat dog\n  \n月と星\n')
    assert "Added 4 documents, which makes 4. Skipped 2 empty." in text(
        "add", "s", "lines.txt", "--encoder", "words"
    )
    Path("lines.txt").write_text("cat dog\nsoup\n")
    assert "1 that the store had already" in text("add", "s", "lines.txt")
    text("add", "s", "lines.txt", "--keep-repeats")
    assert TopicModel.load("s").texts == [
        "cat dog",
        '"moon", star',
        "cat dog",
        "月と星",
        "soup",
        "cat dog",
        "soup",
    ]
    assert encoders("words").seen == ["cat dog", '"moon", star', "月と星", "soup"]
    assert text("search", "s", "月と星").splitlines()[1] == "月と星"


def test_a_store_keeps_to_its_encoder(text, encoders):
    text("add", "s", "corpus.csv", "--encoder", "words")
    text("add", "s", "corpus.csv", "--encoder", "other", error="embedded by words")
    text("add", "s", "corpus.csv", "--vectors", "vectors.npy", error="embedded by words")
    text("add", "s", "corpus.csv", "--whiten", error="setting of whiten")
    for folder in "copy/words", "retrained":
        Path(folder).mkdir(parents=True)
    assert text("search", "s", "soup", "--encoder", "copy/words") == text("search", "s", "soup")
    text("search", "s", "soup", "--encoder", "retrained", error="its vectors differ")
    text("add", "own", "corpus.csv", "--vectors", "vectors.npy")
    text("add", "own", "corpus.csv", error="vectors of your own")
    text("search", "own", "soup", error="give vectors")


def test_vectors_stay_with_their_rows(text):
    Path("lines.txt").write_text("first\n\nthird\n")
    np.save("query.npy", [0, 0, 1])
    for name, vectors in ("all", np.eye(3)), ("filled", np.eye(3)[::2]):
        np.save("v.npy", vectors)
        text("add", name, "lines.txt", "--vectors", "v.npy")
        assert text("search", name, "--vector", "query.npy").splitlines()[1] == "third"


def test_mistakes_leave_the_store_alone(text):
    text("add", "s", "corpus.csv", "--vectors", "vectors.npy")
    before = Path("s").read_bytes()
    Path("two.txt").write_text("one\ntwo\n")
    for vectors, message in [
        (np.full((2, 24), np.nan), "bad.npy: row 0"),
        (np.ones((2, 5)), "5 dimensions, but the documents 24"),
        (np.ones((3, 24)), "2 documents, but there are 3 vectors"),
        (np.array([{}, {}]), "not an array of numbers"),
    ]:
        np.save("bad.npy", vectors)
        text("add", "s", "two.txt", "--vectors", "bad.npy", error=message)
    Path("empty.txt").write_text("\n\n")
    text("add", "s", "empty.txt", error="no documents")
    text("add", "s", "corpus.csv", "--column", "txt", error="needs a column 'txt', and has label, text")
    text("add", "corpus.csv", "two.txt", error="name the store first")
    text("search", "s", "--like", 120, error="no row 120")
    text("search", "s", " ", error="query is empty")
    text("topics", "s", "--batch", 2, error="no batch 2")
    text("topics", "missing", error="No such file")
    text("evaluate", "s", "--labels", "lable", error="did you mean 'label'")
    with filelock.FileLock(".s.lock"):
        text("add", "s", "corpus.csv", "--vectors", "vectors.npy", error="another process")
    assert Path("s").read_bytes() == before


KILLED_BEFORE_THE_RENAME = """
import os, signal
from workbench.cli import main
rename = os.replace
os.replace = lambda draft, path: os.kill(os.getpid(), signal.SIGKILL) if str(path) == "s" else rename(draft, path)
main()
"""


def test_a_killed_add_leaves_the_store_whole(text):
    text("add", "s", "corpus.csv", "--vectors", "vectors.npy")
    before, again = (
        Path("s").read_bytes(),
        ["add", "s", "corpus.csv", "--vectors", "vectors.npy", "--keep-repeats"],
    )
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_RENAME, "text", *again], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert Path("s").read_bytes() == before
    assert "makes 240" in text(*again)
    assert {path.name for path in Path().glob(".s.*")} <= {".s.lock"}


def test_a_stopped_add_keeps_its_embeddings(encoders, monkeypatch):
    monkeypatch.setattr("workbench.text.encoder.CHUNK", 50)
    documents = Corpus.parse("\n".join(TABLE.text), "lines.txt")

    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.add(Path("s"), documents, encoder="words", progress=stop)
    store.add(Path("s"), documents, encoder="words")
    assert encoders("words").seen == TABLE.text.tolist()
    assert TopicModel.load("s").index.vectors == pytest.approx(WordSums().encode(TABLE.text), abs=1e-6)


def test_quotations_in_a_table():
    unquoted = 'id\ttext\n1\t"Stop, she said\n2\t"Why" he asked\n'
    assert Corpus.parse(unquoted, "a.tsv").texts == ['"Stop, she said', '"Why" he asked']
    assert Corpus.parse('id\tText\n1\t"two\nlines, ""quoted"""\n', "a.txt").texts == ['two\nlines, "quoted"']
    with pytest.raises(InputError, match=r"line 2: .* is a quote left open"):
        Corpus.parse('id,text\n1,"Stop\n2,go\n', "a.csv")


def test_vectors_are_checked_against_their_encoder(text, encoders):
    np.save("short.npy", embedded(TABLE)[:, :16])
    text("add", "s", "corpus.csv", "--vectors", "short.npy", "--encoder", "words", error="have 16 dimensions")
    add = "add", "s", "corpus.csv", "--vectors", "vectors.npy", "--encoder"
    text(*add, "other", error="not those that other gives")
    assert not Path("s").exists()
    text(*add, "sentence-transformers/words")
    assert "makes 240" in text(*add, "words", "--keep-repeats")


def test_labels_of_later_files(text):
    for start, heading in (0, "label"), (50, "Label"), (100, "kind"):
        part = TABLE[start : start + 50]
        part.rename(columns={"label": heading}).to_csv("part.csv", index=False)
        np.save("part.npy", embedded(part))
        text("add", "s", "part.csv", "--vectors", "part.npy")
    assert TopicModel.load("s").column("label").dropna().tolist() == TABLE.label[:100].tolist()
    options = "--labels", "label", "--query-vectors", "vectors.npy", "--every", 4, "--out", "e.csv"
    assert "No label for 20 of 120 documents" in text("evaluate", "s", "--budget", 3, *options)
    assert pd.read_csv("e.csv").set_index(["method", "measure"]).value["bfs", "recall"] == 1


def test_a_budget_implies_its_cut(text):
    np.save("tight.npy", np.eye(16)[np.arange(120) % 3] + np.random.default_rng(0).normal(0, 0.1, (120, 16)))
    text("add", "s", "corpus.csv", "--vectors", "tight.npy")
    assert "--budget 10" in text("topics", "s")
    assert "3 topics among 120 documents" in text("topics", "s", "--budget", 3)
    assert len(TopicModel.load("s").topics(budget=3)) == 3
    text("topics", "s", "--cut", "level", "--budget", 3, error="takes no --budget")


def test_what_a_file_holds():
    for separator in ",;\t":
        assert Corpus.parse(TABLE.to_csv(sep=separator), "a.txt").texts == TABLE.text.tolist()
    with pytest.raises(InputError, match="needs a column 'text', and has id, story"):
        Corpus.parse("id,story\n1,cat\n", "a.txt")
    prose = ["Images, text, sound", "Cats, dogs, mice"]
    assert Corpus.parse("\n".join(prose), "a.txt").texts == prose
    for name in "a.jsonl", "a.txt":
        with pytest.raises(InputError, match="this is JSON"):
            Corpus.parse(TABLE.to_json(orient="records", lines=True), name)
    assert Corpus.parse('text\n\n"a\n\nb"\n""\nc\n\n', "a.csv").texts == ["", "a\n\nb", "", "c", ""]


@pytest.mark.skipif(not importlib.util.find_spec("sentence_transformers"), reason="needs the extra 'text'")
def test_loading_draws_no_bar(monkeypatch, capsys):
    bars = importlib.import_module("transformers.utils.logging")

    def load(name):
        return SimpleNamespace(tokenizer=list(bars.tqdm(range(3), desc="Loading weights")))

    monkeypatch.setitem(vars(encoder), "SentenceTransformer", load)
    assert encoder._load("any").tokenizer == [0, 1, 2]
    assert not capsys.readouterr().err


def test_without_the_extra(text, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    text("add", "s", "corpus.csv", error="cobweb-workbench[text]")


@pytest.mark.skipif(not importlib.util.find_spec("sentence_transformers"), reason="needs the extra 'text'")
def test_the_real_encoder(text):
    lines = [
        "The striker scored twice.",
        "Shares fell on Monday.",
        "Whisk the eggs with sugar.",
        "A probe reached Mars.",
    ]
    Path("lines.txt").write_text("\n".join(lines))
    text("add", "s", "lines.txt")
    model = TopicModel.load("s")
    assert np.linalg.norm(model.index.vectors, axis=1) == pytest.approx([1] * 4, abs=1e-5)
    queries = ["football goals", "stock market", "baking a cake", "space exploration"]
    assert [model.search(query, 1)[0].text[0] for query in queries] == lines
