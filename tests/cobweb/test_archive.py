import numpy as np
import pandas as pd
import pytest

from workbench import Cobweb, CobwebClassifier, ConvolutionalCobweb, InputError
from workbench.cobweb import archive


def table(columns, rows=300):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.choice(["a", "b", "c", None], (rows, 3)), columns=["p", "q", "r"])
    data = data.assign(s=rng.random(rows) > 0.5, x=rng.normal(size=rows), y=rng.normal(size=rows))
    data.loc[200::3, "y"], data.loc[250:, "q"] = np.nan, "late"
    return data[list(columns)]


def links(model):
    return model.taxonomy().concepts[["id", "parent", "count"]]


@pytest.mark.parametrize("saved_at", [0, 1, 150, 230])
@pytest.mark.parametrize("columns", ["pqrs", "pqrsxy", "xy"])
def test_a_loaded_tree_goes_on_as_the_saved_one(tmp_path, columns, saved_at):
    data = table(columns)
    saved = Cobweb(0.2, 20, seed=-3).fit(data[:saved_at])
    saved.save(tmp_path / "tree")
    loaded = Cobweb.load(tmp_path / "tree")
    assert repr(loaded) == repr(saved)
    assert str(loaded.taxonomy()) == str(saved.taxonomy())
    assert loaded.taxonomy().entropies == pytest.approx(saved.taxonomy().entropies, abs=1e-12)
    for _ in range(2):
        if saved.learned:
            assert np.array_equal(loaded.score_samples(data), saved.score_samples(data))
            assert loaded.predict(data, columns[-1]).equals(saved.predict(data, columns[-1]))
        assert links(loaded.partial_fit(data[saved_at:])).equals(links(saved.partial_fit(data[saved_at:])))


@pytest.mark.parametrize(
    "model",
    [
        CobwebClassifier(),
        ConvolutionalCobweb(filters=8),
        ConvolutionalCobweb(filters=8, filter_images=5, straighten=True),
        ConvolutionalCobweb("paper", image_shape=(9, 4)),
    ],
)
def test_a_loaded_estimator_goes_on_as_the_saved_one(tmp_path, model):
    rng = np.random.default_rng(0)
    X, y = (
        pd.DataFrame(rng.random((50, 36)) * rng.random((50, 1))).add_prefix("x"),
        rng.choice(list("uvw"), 50),
    )
    model.fit(X[:11], y[:11]).save(tmp_path / "tree")
    loaded = type(model).load(tmp_path / "tree")
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert links(loaded.partial_fit(X[11:], y[11:])).equals(links(model.partial_fit(X[11:], y[11:])))
    assert np.array_equal(loaded.predict_proba(X / 2), model.predict_proba(X / 2))


@pytest.fixture
def file(tmp_path):
    Cobweb().fit(table("pqy")).save(tmp_path / "tree.npz")
    return tmp_path / "tree.npz"


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file(file, share):
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
    with pytest.raises(InputError, match=r"tree\.npz: cut short, damaged, or not a saved tree"):
        Cobweb.load(file)


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("tree.concepts", "child", 10**6),
        ("tree.concepts", "sibling", 1),
        ("tree.concepts", "count", 999),
        ("tree.state", "rows", 3),
        ("tree.counts", ..., 60_000),
        ("tree.absent", ..., -1),
        ("tree.moments", ..., np.nan),
        ("leaves", ..., 10**6),
    ],
)
def test_arrays_that_do_not_fit_never_reach_a_kernel(file, name, field, value):
    with np.load(file) as saved:
        arrays = dict(saved)
    arrays[name][field][min(1, len(arrays[name]) - 1)] = value
    np.savez(file, **arrays)
    with pytest.raises(InputError, match="damaged"):
        Cobweb.load(file)


def test_other_mistakes(file, monkeypatch):
    with pytest.raises(InputError, match="exists"):
        Cobweb().save(file)
    with pytest.raises(InputError, match="holds a Cobweb, not a CobwebClassifier"):
        CobwebClassifier.load(file)
    with pytest.raises(InputError, match="No such file"):
        Cobweb.load(file.with_name("none"))
    with pytest.raises(InputError, match="can't be saved"):
        Cobweb().fit({"day": pd.Timestamp(0)}).save(file, force=True)
    monkeypatch.setattr(archive, "FORMAT", 0)
    with pytest.raises(InputError, match="format 1 is newer"):
        Cobweb.load(file)


def test_counts_outgrow_16_bits_after_loading(tmp_path):
    rows = pd.DataFrame({"kind": ["a"] * 65_000 + ["b"] * 1_000})
    Cobweb().fit(rows).save(tmp_path / "tree.npz")
    model = Cobweb.load(tmp_path / "tree.npz").partial_fit(rows)
    assert model.packed()[1]["tree.counts"].max(axis=0).tolist() == [130_000, 2_000]
