"""The images of an evolution, and their division into training, validation and test."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
lazy from sklearn.datasets import load_digits

from workbench.chance import streams, uniform
from workbench.cobweb.images import scaled
from workbench.competitive.network import MOST_UNITS, Floats, Indices
from workbench.design.files import MNIST, Source
from workbench.design.images import ImageSet, read_images
from workbench.evolution.configuration import DIGITS, Configuration, Split
from workbench.validation import Mistake, under

MOST_NUMBERS = 10**8  # in one array


class Dataset(NamedTuple):
    pixels: Floats  # (images, rows, columns), from 0 to 1
    labels: Indices
    categories: list[str]

    def parts(self, split: Split, seed: int) -> list[Indices]:
        """The numbers of the training, validation and test images. Each category is divided alike."""
        luck = uniform(streams([seed], "split"), len(self.labels))[0]
        pieces = []
        for category in range(len(self.categories)):
            members = np.flatnonzero(self.labels == category)
            pieces.append(
                np.split(members[np.argsort(luck[members], kind="stable")], _cuts(split, len(members)))
            )
        return [np.concatenate(part) for part in zip(*pieces, strict=True)]


def _cuts(split: Split, size: int) -> list[int]:
    return [math.floor(share * size + 1e-9) for share in (split.training, split.training + split.validation)]


def load(spec: Configuration, source: Source) -> tuple[Configuration, Dataset]:
    """The configuration comes back with the images' full path and digest, as a record needs it."""
    with under("images"):
        path = None if spec.images == DIGITS else source.images(spec.images, source.folder)
    images = read_images(path) if path else _digits()
    digest = images.sha256()
    if spec.sha256 not in (None, digest):
        raise Mistake(f"the images in {spec.images} are not those of the saved evolution", "sha256")
    place = spec.images if spec.images in (DIGITS, MNIST) else str(path)
    categories = sorted(
        set(images.labels), key=lambda name: (len(name) if name.isdecimal() else math.inf, name)
    )
    numbers = {name: number for number, name in enumerate(categories)}
    labels = np.array([numbers[name] for name in images.labels])
    _check(spec, labels, categories, math.prod(_shape(images, spec.side)))
    dataset = Dataset(_prepared(images, spec), labels, categories)
    return spec.model_copy(
        update={"images": place, "sha256": digest, "units": spec.units or len(categories)}
    ), dataset


def _digits() -> ImageSet:
    digits = load_digits()
    return ImageSet(digits.images[..., None] / 16, digits.target.astype(str).tolist(), [], {})


def _shape(images: ImageSet, side: int | None) -> tuple[int, int]:
    rows, columns = images.pixels.shape[1:3]
    factor = min(1, side / max(rows, columns)) if side else 1
    return max(1, round(rows * factor)), max(1, round(columns * factor))


def _prepared(images: ImageSet, spec: Configuration) -> Floats:
    shape = _shape(images, spec.side)
    pixels = np.empty((len(images.pixels), *shape))
    for target, image in zip(pixels, images.pixels, strict=True):
        grey = scaled(image).mean(axis=2)
        if grey.shape != shape:
            grey = np.asarray(
                Image.fromarray(grey.astype(np.float32)).resize(shape[::-1], Image.Resampling.BOX)
            )
        target[:] = 1 - grey if spec.invert else grey
    if spec.threshold is not None:
        pixels = (pixels >= spec.threshold).astype(float)
    if (pixels == pixels[0]).all():
        raise Mistake("all the images are alike; does the threshold suit their brightness?", "threshold")
    return pixels


def _check(spec: Configuration, labels: Indices, categories: list[str], pixels: int) -> None:
    if not 2 <= len(categories) <= MOST_UNITS:
        raise Mistake(
            f"the images need from 2 to {MOST_UNITS:,} categories, not {len(categories):,}", "images"
        )
    training = 0
    for name, size in zip(categories, np.bincount(labels).tolist(), strict=True):
        first, second = _cuts(spec.split, size)
        if not 0 < first < second < size:
            raise Mistake(f"'{name}' has {size:,} images, too few to train, validate and test on", "images")
        training += first
    units, search = spec.units or len(categories), spec.evolution
    if units > training:
        raise Mistake(f"there are more units than the {training:,} training images", "units")
    lives = max(search.lives, search.final_lives, spec.test_lives)
    if max(len(labels), 4 * units * max(lives, search.population)) * pixels > MOST_NUMBERS:
        raise Mistake(
            f"with {pixels:,} pixels an image this needs too much memory; shrink them with 'side'", "images"
        )
    if lives * spec.passes * training > MOST_NUMBERS:
        raise Mistake(f"lives × passes × training images is over the limit of {MOST_NUMBERS:,}", "passes")
