import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

from workbench import CobwebClassifier, ConvolutionalCobweb, InputError


def test_a_missing_class_is_named():
    with pytest.raises(InputError, match="no class at position 1"):
        CobwebClassifier().fit(np.eye(3), np.array(["a", None, "b"]))


def test_check_estimator(monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or its check of NumPy as an array API skips itself
    results = check_estimator(CobwebClassifier(), on_fail=None)
    assert len(results) > 50
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] != "passed"] == []


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer])
def test_accuracy_with_defaults_in_any_units(load):
    X, y = load(return_X_y=True)
    accuracy = cross_val_score(CobwebClassifier(), X, y).mean()
    assert accuracy >= 0.9
    X[:, 0] *= 1e6
    assert cross_val_score(CobwebClassifier(), X, y).mean() == accuracy


def test_mixed_columns_in_parts():
    X = pd.DataFrame({"class": ["a", "b", None, "b"], "code": [1, 2, 1, 2], "size": [1.0, 9, 2, np.nan]})
    y = np.array(["small", "big", "small", "big"])
    whole, parts = CobwebClassifier(nominal=["code"]).fit(X, y), CobwebClassifier(nominal=["code"])
    assert parts.partial_fit(X[:1], y[:1], classes=y).predict_proba(X[:1]).tolist() == [[0, 1]]
    assert np.array_equal(parts.partial_fit(X[1:], y[1:]).predict_proba(X), whole.predict_proba(X))
    assert whole.predict(X).tolist() == y.tolist()
    assert list(whole.taxonomy().value_counts) == ["class", "code", "class_"]
    with pytest.raises(InputError, match="y holds huge"):
        parts.partial_fit(X[:1], ["huge"])


def test_images_in_a_pipeline_and_a_search():
    X, y = datasets.load_digits(return_X_y=True)
    pipeline = make_pipeline(MinMaxScaler(clip=True), ConvolutionalCobweb(filter_size=3, filters=16))
    search = GridSearchCV(pipeline, {"convolutionalcobweb__variant": ["pooled"]}, cv=2).fit(X[:300], y[:300])
    assert search.best_score_ > 0.8
