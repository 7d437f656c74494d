"""Images as arrays shaped (images, rows, columns, channels), with values from 0 to 1."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
lazy from scipy import ndimage

from workbench.errors import InputError

type Images = NDArray[np.float64]

MOST_PIXELS = 5 * 10**8  # in a set of images, counting each channel
MOST_IN_IMAGE = 2**18
# Settings in pixels are for images of this side, and stretch with the image.
SIDE = 28
HEIGHT, WIDTH = 5.8, 4.0  # a straightened figure's standard deviations
WIDENING = 0.6  # below 1, so that a narrow figure stays narrower than a wide one


def dimensions(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))


def check_size(shape: Sequence[int]) -> None:
    """`shape`: how many images, and then each one's."""
    if math.prod(shape[1:]) > MOST_IN_IMAGE:
        raise InputError(
            f"an image of {dimensions(shape[1:])} is over the limit of {MOST_IN_IMAGE:,} values; shrink them"
        )
    if math.prod(shape) > MOST_PIXELS:
        raise InputError(
            f"{shape[0]:,} images of {dimensions(shape[1:])} are over the limit of {MOST_PIXELS:,} values"
        )


def checked_images(given: Any) -> NDArray[Any]:
    """An array or a list of arrays, given an axis of channels if it has none.

    Integers that are all 0 or 1 become truth values: they mean black and white, not two shades of black.
    """
    for place, image in enumerate(() if isinstance(given, np.ndarray) and given.dtype != object else given):
        if np.shape(image) != np.shape(given[0]):
            sizes = f"image {place} is {dimensions(np.shape(image))}, and the first is {dimensions(np.shape(given[0]))}"
            raise InputError(f"the images have mixed sizes: {sizes}")
    array = np.asarray(given)
    if array.ndim not in (3, 4) or not array.size or array.dtype.kind not in "biuf":
        raise InputError(
            "expected numbers shaped (images, rows, columns), with or without a last axis of channels, "
            f"not {array.dtype} shaped {array.shape}"
        )
    check_size(array.shape)
    darkest, brightest = array.min(), array.max()
    for value in darkest, brightest:
        if not 0 <= value <= _white(array):
            raise InputError(
                f"a pixel is {value}; integer pixels must run from 0 to 255, and floats from 0 to 1"
            )
    if array.dtype.kind in "iu" and brightest == 1:
        array = array.astype(bool)
    return array.reshape(*array.shape[:3], -1)


def _white(pixels: NDArray[Any]) -> int:
    return 255 if pixels.dtype.kind in "iu" else 1


def scaled(pixels: NDArray[Any]) -> Images:
    """From integers to 255, or floats to 1."""
    images: Images = np.divide(pixels, _white(pixels), dtype=np.float64, order="C")
    return images


def patches(image: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    """Every square inside an image, row by row, shaped (patches, size, size, channels)."""
    channels = image.shape[2]
    return sliding_window_view(image, (size, size, channels)).reshape(-1, size, size, channels)


def ground(image: NDArray[np.float64]) -> NDArray[np.float64]:
    """The colour behind the figure: in each channel, the median of the image's edge."""
    edge = np.concatenate([image[0], image[-1], image[1:-1, 0], image[1:-1, -1]])
    edge.sort(axis=0)
    middle: NDArray[np.float64] = (edge[(len(edge) - 1) // 2] + edge[len(edge) // 2]) / 2
    return middle


def straighten(images: Images) -> Images:
    """Centre each figure, remove its slant and even out its size, by its own moments.

    This assumes one figure on a plain ground. A blank image stays blank.
    """
    _, height, width, channels = images.shape
    centre, stretch = (np.array([height, width]) - 1) / 2, np.array([height, width]) / SIDE
    grid = np.indices((height, width)).reshape(2, -1)
    straight = images.copy()
    for image, result in zip(images, straight, strict=True):
        behind = ground(image)
        figure = image - behind
        ink = np.abs(figure).sum(axis=2).ravel()
        if not ink.any():
            continue
        centroid = grid @ ink / ink.sum()
        offsets = grid - centroid[:, None]
        (down, both), (_, across) = (offsets * ink) @ offsets.T / ink.sum()
        slant = both / max(down, stretch[0] ** 2)
        tall = max(np.sqrt(down) / stretch[0], 1) / HEIGHT
        wide = (np.sqrt(max((across - slant * both) / stretch[1] ** 2, 1)) / WIDTH) ** WIDENING
        matrix = np.array([[tall, 0], [slant * tall, wide]])
        for channel in range(channels):
            result[..., channel] = behind[channel] + ndimage.affine_transform(
                figure[..., channel], matrix, centroid - matrix @ centre, order=1, mode="grid-constant"
            )
    return straight.clip(0, 1, out=straight)
