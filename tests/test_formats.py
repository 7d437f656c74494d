"""Files that a release wrote. Every later one must open them whole, so never write them again."""

import numpy as np
import pandas as pd
import pytest
from examples import ROOT

import workbench
from workbench.competitive.generator import GENES, Generator
from workbench.text import Index, TopicModel

STORED = ROOT / "tests" / "formats"
PETS = [
    {"cover": "fur", "weight": 30.0, "kind": "dog"},
    {"cover": "fur", "weight": 4.0, "kind": "cat"},
    {"cover": "feathers", "kind": "bird"},
    {"cover": "feathers", "weight": 0.1, "kind": "bird"},
]
VECTORS = np.repeat(np.eye(3), 6, axis=0) + np.sin(np.arange(54)).reshape(18, 3) / 10
TEXTS = np.repeat(["cat and dog", "moon rocket", "bread and soup"], 6).tolist()
PICTURES, LABELS = np.sin(np.arange(6 * 36)).reshape(6, 6, 6) ** 2, [0, 1] * 3


def test_a_run():
    loaded, repeated = workbench.load(STORED / "run_1"), workbench.run(STORED / "run_1" / "run.json")
    for table in "means", "fits", "effects", "responses":
        pd.testing.assert_frame_equal(getattr(loaded, table), getattr(repeated, table))


def test_a_fit():
    with pytest.raises(workbench.InputError, match=r"Findings\.load"):
        workbench.load(STORED / "fit_1")
    found = workbench.Findings.load(STORED / "fit_1")
    assert found.record["command"] == "fit"
    assert found.parameters.parameter.tolist() == ["c"]
    for name, table in found.tables.items():
        assert table.shape == pd.read_csv(STORED / "fit_1" / f"{name}.csv").shape


def test_an_evolution_and_its_champion():
    found = workbench.Findings.load(STORED / "evolution_1")
    champion = STORED / "evolution_1" / "champion_plain_1.json"
    assert len(found.scores) == 6
    genome = Generator.from_json(champion.read_text(), champion.name).genome
    assert genome == pytest.approx(found.champions[list(GENES)].to_numpy())


def test_a_tree_goes_on_learning():
    loaded = workbench.Cobweb.load(STORED / "tree_1.npz").partial_fit(PETS[3])
    expected = workbench.Cobweb(label="kind").fit(PETS)
    pd.testing.assert_frame_equal(loaded.infer(PETS), expected.infer(PETS))


@pytest.mark.parametrize("variant", ["paper", "pooled"])
def test_a_classifier_of_images(variant):
    loaded = workbench.ConvolutionalCobweb.load(STORED / f"{variant}_1.npz")
    expected = workbench.ConvolutionalCobweb(**loaded.get_params()).fit(PICTURES, LABELS)
    assert loaded.predict_proba(PICTURES) == pytest.approx(expected.predict_proba(PICTURES), abs=1e-4)


def test_an_index():
    loaded = Index.load(STORED / "index_1.npz")
    assert np.array_equal(loaded.search(VECTORS, k=3), Index().add(VECTORS).search(VECTORS, k=3))


def test_a_store_of_documents():
    loaded, expected = TopicModel.load(STORED / "store_1.npz"), TopicModel()
    expected.partial_fit(TEXTS, VECTORS)
    pd.testing.assert_frame_equal(*(model.topics("budget", 3).to_frame() for model in (loaded, expected)))
