"""Images as arrays shaped (images, rows, columns, channels), with values from 0 to 1."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
lazy from scipy import ndimage

type Images = NDArray[np.float64]

# Settings in pixels are for images of this side, and stretch with the image.
SIDE = 28
HEIGHT, WIDTH = 5.8, 4.0  # a straightened figure's standard deviations
WIDENING = 0.6  # below 1, so that a narrow figure stays narrower than a wide one


def patches(image: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    """Every square inside an image, row by row, shaped (patches, size, size, channels)."""
    channels = image.shape[2]
    return sliding_window_view(image, (size, size, channels)).reshape(-1, size, size, channels)


def straighten(images: Images) -> Images:
    """Centre each figure, remove its slant and even out its size, by its own moments.

    This assumes one bright figure on a black ground. A blank image stays blank.
    """
    _, height, width, channels = images.shape
    centre, stretch = (np.array([height, width]) - 1) / 2, np.array([height, width]) / SIDE
    grid = np.indices((height, width)).reshape(2, -1)
    straight = np.zeros_like(images)
    for image, result in zip(images, straight, strict=True):
        ink = image.sum(axis=2).ravel()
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
            result[..., channel] = ndimage.affine_transform(
                image[..., channel], matrix, centroid - matrix @ centre, order=1, mode="grid-constant"
            )
    return straight
