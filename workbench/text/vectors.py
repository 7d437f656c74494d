"""Embeddings as they come in."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.errors import InputError

LARGEST = 1e9  # so that no squared distance overflows in single precision
MOST_DIMENSIONS = 16_384

type Vectors = NDArray[np.float32]


def as_vectors(given: ArrayLike, dimensions: int | None = None, what: str = "vectors") -> Vectors:
    """A row for each vector, in single precision. One vector alone counts as one row."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"the {what} differ in length") from None
    if array.dtype.kind not in "fiub":
        raise InputError(f"the {what} must be real numbers, not {array.dtype.name}")
    if array.ndim not in (1, 2) or not array.shape[-1]:
        raise InputError(f"the {what} must be rows of numbers, but their shape is {array.shape}")
    array = np.atleast_2d(array)
    if array.shape[1] != (dimensions or array.shape[1]):
        raise InputError(f"the {what} have {array.shape[1]:,} dimensions, but the documents {dimensions:,}")
    if array.shape[1] > MOST_DIMENSIONS:
        raise InputError(f"the {what} have {array.shape[1]:,} dimensions; the limit is {MOST_DIMENSIONS:,}")
    if array.size and not -LARGEST <= float(array.min()) <= float(array.max()) <= LARGEST:
        row, column = np.argwhere(~(np.abs(array, dtype=float) <= LARGEST))[0]
        raise InputError(
            f"row {row:,} of the {what} (counted from 0) holds {array[row, column]}; "
            f"each value must be a finite number between -{LARGEST:g} and {LARGEST:g}"
        )
    return np.ascontiguousarray(array, np.float32)


def read_vectors(file: Path, upload: BinaryIO | None = None) -> Vectors:
    """From a .npy file, or from an upload of that name."""
    try:
        with upload or file.open("rb") as stream:
            return as_vectors(np.lib.format.read_array(stream, allow_pickle=False))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except ValueError, MemoryError:
        raise InputError(f"{file}: cut short, or not an array of numbers saved by numpy.save") from None
