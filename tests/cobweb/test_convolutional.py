import numpy as np
import pytest
from examples import ROOT
from naive import NaiveConvolutional, NaivePooled

from workbench import ConvolutionalCobweb, InputError
from workbench.cobweb import convolutional
from workbench.cobweb.images import straighten
from workbench.cobweb.tree import Tree


def shape(taxonomy):
    return {c["id"]: (c["parent"], c["count"]) for c in taxonomy.concepts.to_dict("records")}


def noise(seed, count, *size):
    """Each image has a brightness of its own, which keeps changing the top of the filter tree."""
    rng = np.random.default_rng(seed)
    return rng.random((count, *size)) * 0.3 + rng.random((count, 1, 1, size[2])) * 0.7, rng.integers(
        3, size=count
    )


@pytest.mark.parametrize(("seed", "channels"), [(0, 1), (1, 1), (2, 3), (3, 2)])
def test_counting_again_equals_remapping_inside_every_score(seed, channels, monkeypatch):
    filters, recount = [], Tree.recount
    monkeypatch.setattr(
        Tree, "recount", lambda *a: (filters.append(len(model.trees_.filters())), recount(*a))
    )
    model, twin = (
        ConvolutionalCobweb("paper", filter_size=2, unit=0.2, seed=seed),
        NaiveConvolutional(seed, 0.2, 2),
    )
    for t, (image, label) in enumerate(zip(*noise(seed, 24, 3, 4, channels), strict=True)):
        image = np.rint(image * 255) / 255
        if t:
            expected = twin.name(image)
            assert model.predict_proba([image])[0] == pytest.approx([expected.get(k, 0) for k in range(3)])
        model.partial_fit([image], [label], classes=range(3))
        twin.see(image, int(label))
    assert shape(model.filter_taxonomy()) == twin.filters.shape()
    assert shape(model.taxonomy()) == twin.shape()
    assert len(filters) >= 3
    assert len(set(filters)) > 1


@pytest.mark.parametrize(("seed", "channels", "specificity"), [(0, 1, 0), (1, 2, 0.4)])
def test_the_pooled_variant_against_its_literal_twin(seed, channels, specificity):
    images, labels = noise(seed, 14, 4, 5, channels)
    images[5] = 0
    model = ConvolutionalCobweb(filters=3, filter_images=6, specificity=specificity, seed=seed)
    twin = NaivePooled(seed, 3, 6, specificity)
    for t, (image, label) in enumerate(zip(images, labels, strict=True)):
        if t:
            expected, _ = twin.predict(twin.encode(image), "label")
            assert model.predict_proba([image])[0] == pytest.approx([expected.get(k, 0) for k in range(3)])
        model.partial_fit([image], [label], classes=range(3))
        twin.see(image, int(label))
    assert shape(model.filter_taxonomy()) == twin.filter_tree.shape()
    assert shape(model.taxonomy()) == twin.shape()
    assert shape(model.fit(images, labels).taxonomy()) == twin.shape()


@pytest.mark.parametrize("variant", ["pooled", "paper"])
def test_pictures_are_mean_images_even_after_blank_ones(variant):
    images, labels = noise(0, 12, 6, 7, 3)
    images[:3] = 0
    model = ConvolutionalCobweb(variant).fit(images, labels)
    taxonomy, size = model.taxonomy(), 5 if variant == "pooled" else 3
    assert taxonomy.pictures[0] == pytest.approx(images.mean(axis=0), abs=1 / 255)
    assert taxonomy.pictures[taxonomy.leaves[-1]] == pytest.approx(
        images[taxonomy.leaves == taxonomy.leaves[-1]].mean(axis=0), abs=1 / 255
    )
    assert (
        model.filter_taxonomy().pictures.shape[1:]
        == model.trees_.filter_pictures().shape[1:]
        == (size, size, 3)
    )


@pytest.mark.parametrize("side", [28, 56])
def test_straightening_centres_a_figure_and_removes_its_slant(side):
    rows, columns = np.indices((side, side)) * 28 / side
    blob = np.exp(-((rows - 11) ** 2) / 18 - (columns - 15 - 0.6 * (rows - 11)) ** 2 / 8)
    straight, blank = straighten(np.array([blob, blob * 0])[..., None])[..., 0]
    grid = np.indices((side, side)).reshape(2, -1)
    assert np.average(grid, axis=1, weights=straight.ravel()) == pytest.approx((side - 1) / 2, abs=0.05)
    covariance = np.cov(grid, aweights=straight.ravel()) * (28 / side) ** 2
    assert covariance[0, 1] == pytest.approx(0, abs=0.3)  # 5.4 before; interpolation leaves a little
    assert covariance[0, 0] ** 0.5 == pytest.approx(5.8, rel=0.07)  # less the tails that fall outside
    assert not blank.any()


@pytest.mark.parametrize(
    ("model", "images", "message"),
    [
        (ConvolutionalCobweb(), [np.zeros((8, 8)), np.zeros((8, 9))], "mixed sizes: image 1 is 8 × 9"),
        (ConvolutionalCobweb(), np.full((2, 8, 8), np.inf), "a pixel is inf"),
        (ConvolutionalCobweb(), np.full((2, 8, 8), np.nan), "a pixel is nan"),
        (ConvolutionalCobweb(), np.full((2, 8, 8), 255.0), "floats from 0 to 1"),
        (ConvolutionalCobweb(), np.zeros((2, 60)), "set image_shape"),
        (ConvolutionalCobweb(), np.zeros((2, 600, 600), np.uint8), "over the limit"),
        (ConvolutionalCobweb("paper"), np.zeros((2, 2, 8)), "only 2 × 8"),
        (ConvolutionalCobweb("paper", filters=3), np.zeros((2, 8, 8)), "unknown key 'filters'"),
        (ConvolutionalCobweb("papers"), np.zeros((2, 8, 8)), "did you mean 'paper'"),
    ],
)
def test_mistakes(model, images, message):
    with pytest.raises(InputError, match=message):
        model.fit(images, [0, 1])


def digits():
    with np.load(ROOT / "stimuli" / "mnist.npz") as arrays:
        return arrays["images"][::100], arrays["labels"][::100]


def test_black_on_white_is_learned_as_white_on_black_is():
    images, labels = digits()
    light, dark = (
        ConvolutionalCobweb(straighten=True).fit(shown[::2], labels[::2]).predict_proba(shown[1::2])
        for shown in (images, 255 - images)
    )
    assert dark == pytest.approx(light, abs=1e-6)


def test_integers_that_are_0_or_1_are_black_and_white():
    images, labels = digits()
    integers, floats = (
        ConvolutionalCobweb().fit(shown[::2], labels[::2]).predict_proba(shown[1::2])
        for shown in ((images > 127).astype(int), (images > 127).astype(float))
    )
    assert np.array_equal(integers, floats)


def test_images_too_faint_for_any_filter():
    images, labels = digits()
    with pytest.raises(InputError, match="first 16 images are blank or too faint"):
        ConvolutionalCobweb().fit(images // 16, labels)


def test_later_images_of_another_size_and_too_many_patches(monkeypatch):
    model = ConvolutionalCobweb("paper").fit(np.zeros((2, 4, 4)), [0, 1])
    with pytest.raises(InputError, match="these images are 4 × 5 × 1, but those learned are 4 × 4 × 1"):
        model.predict(np.zeros((1, 4, 5)))
    monkeypatch.setattr(convolutional, "MOST_PIXELS", 3 * 36)
    with pytest.raises(InputError, match="its limit is 3 images"):
        model.partial_fit(np.zeros((2, 4, 4)), [0, 1])
