"""Changes to the pooled variant, one at a time, on MNIST's tuning pool: the trials in docs/images.md.

    uv run python benchmarks/image_trials.py ["words in a trial's name" ...]

Every trial sees the same 20 sequences, none of them from the report pool, and takes 10 to 60 s.
"""

import argparse
import os
from functools import partial
from itertools import pairwise
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy starts its own threads

import numpy as np
from scipy import ndimage, stats

from workbench.cobweb.centroids import Centroids
from workbench.cobweb.images import patches, scaled, straighten
from workbench.cobweb.parameters import PooledParameters
from workbench.cobweb.pooled import POWER, SHARPNESS, Pooled, _nuisance, _unit
from workbench.cobweb.statistics import Instances
from workbench.design.images import read_images

SEEDS, EACH, SHAPE = range(1000, 1020), 30, (28, 28, 1)
STEADY = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 10 * EACH]  # the features change only at these times


class Plain(Pooled):
    def __init__(self, seed, **parameters):
        super().__init__(PooledParameters(**parameters), SHAPE, 10, seed)
        self.seed = seed


class RandomFilters(Plain):
    """Noise in place of what the filter tree learns."""

    def _cut_filters(self):
        noise = np.random.default_rng(self.seed).normal(size=(self.parameters.filters, self.filters.shape[1]))
        self.filters = _unit(noise - noise.mean(axis=1, keepdims=True))


class SecondLayer(Plain):
    """A second filter tree learns 2 × 2 blocks of the first layer's cells, and their code joins the features.

    Its input changes at every cut, so it is then learned again, from up to 32 images.
    """

    def __init__(self, seed, weight):
        self.weight, self.second = weight, np.empty((0, 0))
        super().__init__(seed)

    def _width(self):
        return super()._width() + 16 * len(self.second)

    def _blocks(self, features):
        blocks = patches(features.reshape(5, 5, -1), 2).reshape(16, -1)
        return np.linalg.norm(blocks, axis=1, keepdims=True), _unit(blocks)

    def _cut_filters(self):
        super()._cut_filters()
        above = Plain(self.seed)
        width = 4 * len(self.filters)
        above.filter_tree.replace_statistics(
            above.filter_tree.stats._replace(numeric=Centroids.empty(width, 1))
        )
        for features in super()._pooled(np.array(self.images[:32])):
            above.filter_tree.learn(Instances.of_numbers(self._blocks(features)[1]))
        above._cut_filters()
        self.second = above.filters

    def _pooled(self, images):
        first = super()._pooled(images)
        second = np.zeros((len(images), 16 * len(self.second)))
        for features, row in zip(first, second if second.size else (), strict=False):
            lengths, shapes = self._blocks(features)
            code = np.exp(SHARPNESS * shapes @ self.second.T)
            row[:] = (lengths * code / code.sum(axis=1, keepdims=True)).ravel() ** POWER
        return _unit(np.c_[first, self.weight * _unit(second)])


def turned(images, degrees):
    return ndimage.rotate(images, degrees, axes=(1, 2), reshape=False, order=1)


class Copies(Plain):
    """The trees also learn two turned copies of each image."""

    def run(self, images, labels):
        p = []
        for image, label in zip(images[:, None], labels, strict=True):
            p.append(super().run(image, None)[0])
            copies = np.concatenate([image, turned(image, -10), turned(image, 10)])
            super().run(copies, np.full(3, label), answer=False)
        return np.array(p)


class CopiesInWhitening(Plain):
    """Two turned copies of each image count only in the scatter within classes."""

    def _fit_whitening(self, features, labels):
        images = np.array(self.images)
        copies = [self._pooled(turned(images, degrees)) for degrees in (-10, 10)]
        every = np.concatenate([features, *copies])
        self.nuisance = _nuisance(every, np.tile(labels, 3), self.parameters.whitening / 3)


TRIALS = {
    "the defaults": Plain,
    "`filters: 2`": partial(Plain, filters=2),
    "64 random filters": RandomFilters,
    "`whitening: 0`": partial(Plain, whitening=0),
    "`whitening: 10`": partial(Plain, whitening=10),
    "a second layer": partial(SecondLayer, weight=0.5),
    "turned copies, learned": Copies,
    "turned copies, in the whitening only": CopiesInWhitening,
    "`specificity: 0.4, shared_variance: 0.002`": partial(Plain, specificity=0.4, shared_variance=0.002),
}


def sequences():
    digits = read_images(Path(__file__).parents[1] / "stimuli" / "mnist.npz")
    tuning = np.array(digits.tags["pool"]) == "tuning"
    images, labels = straighten(scaled(digits.pixels[tuning])), np.array(digits.labels, np.int32)[tuning]
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        rows = [rng.choice(np.flatnonzero(labels == digit), EACH, replace=False) for digit in range(10)]
        order = rng.permutation(np.concatenate(rows))
        yield seed, images[order], labels[order]


def errors(model, images, labels):
    """In percent: the tree's, and nearest neighbour's on the same features. The first image is an error."""
    tree = nearest = 0
    for start, stop in pairwise(STEADY):
        features = model.encode(images[:stop])
        answers = model.run(images[start:stop], labels[start:stop]).argmax(axis=1)
        for t, answer in enumerate(answers, start):
            tree += not t or answer != labels[t]
            nearest += not t or labels[(features[:t] @ features[t]).argmax()] != labels[t]
    return 100 * tree / len(labels), 100 * nearest / len(labels)


def mean(values):
    return f"{values.mean():.2f} ± {stats.sem(values):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    words, drawn, usual = parser.parse_args().words, list(sequences()), None
    print("| trial | error, % | change | nearest neighbour on its features |\n| --- | --- | --- | --- |")
    for name, make in TRIALS.items():
        if usual is None or any(word in name for word in words):
            tree, nearest = np.transpose([errors(make(seed), *shown) for seed, *shown in drawn])
            change = "" if usual is None else mean(tree - usual)
            usual = tree if usual is None else usual
            print(f"| {name} | {tree.mean():.2f} | {change} | {nearest.mean():.2f} |", flush=True)


if __name__ == "__main__":
    main()
