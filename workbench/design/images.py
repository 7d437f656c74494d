"""Labelled images, from the bundled digits, IDX files, an .npz, or a folder of folders of pictures."""

import gzip
import hashlib
import logging
import math
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from PIL import Image, ImageOps

from workbench.cobweb.images import MOST_PIXELS, check_size, checked_images, dimensions
from workbench.errors import InputError, listing

PICTURES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP", ".gif": "GIF", ".webp": "WEBP"}
PICTURES |= {".tif": "TIFF", ".tiff": "TIFF"}
IDX_POOLS = {"t10k": "test"}


class ImageSet(NamedTuple):
    pixels: NDArray[Any]  # (images, rows, columns, channels): integers to 255, or floats to 1
    labels: list[str]
    ids: list[str]
    tags: dict[str, list[str | None]]

    def sha256(self) -> str:
        digest = hashlib.sha256(repr((self.pixels.shape, *self[1:])).encode())
        digest.update(np.ascontiguousarray(self.pixels))
        return digest.hexdigest()


def read_images(path: Path) -> ImageSet:
    if not path.is_dir():
        return _npz(path) if path.suffix == ".npz" else _idx_files([path])
    files = sorted(filter(Path.is_file, path.glob("*images?idx3-ubyte*")))
    return _idx_files(files) if files else _folders(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (
        OSError,
        EOFError,
        MemoryError,
        ValueError,
        struct.error,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = getattr(error, "strerror", None) or f"cut short, damaged or of another kind ({error})"
        raise InputError(f"{path}: {cause}") from None


def _numbered(pixels: NDArray[Any], labels: NDArray[Any], tags: dict[str, NDArray[Any]]) -> ImageSet:
    for name, column in {"labels": labels, **tags}.items():
        if column.shape != pixels.shape[:1]:
            raise InputError(f"there are {len(pixels):,} images, but {name} is shaped {column.shape}")
    texts = {name: [text or None for text in column.astype(str).tolist()] for name, column in tags.items()}
    return ImageSet(
        checked_images(pixels), labels.astype(str).tolist(), [str(i) for i in range(len(pixels))], texts
    )


def _npz(path: Path) -> ImageSet:
    with _reading(path), path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
        if not {"images", "labels"} <= set(arrays):
            raise InputError(
                f"it needs the arrays 'images' and 'labels', and has {listing(arrays) or 'none'}"
            )
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > 8 * MOST_PIXELS:
            raise InputError(f"unpacked, it is over the limit of {8 * MOST_PIXELS // 10**9} GB")
        tags = {name: arrays[name] for name in arrays if name not in ("images", "labels")}
        return _numbered(checked_images(arrays["images"]), arrays["labels"], tags)


def _idx(path: Path, axes: int) -> NDArray[np.uint8]:
    with _reading(path), (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        if file.read(4) != bytes([0, 0, 8, axes]):
            raise InputError(f"not an IDX file of {'images' if axes > 1 else 'labels'}, an .npz or a folder")
        check_size(shape := struct.unpack(f">{axes}I", file.read(4 * axes)))
        return np.frombuffer(file.read(math.prod(shape)), np.uint8).reshape(shape)


def _idx_files(files: list[Path]) -> ImageSet:
    """Each file's images form a pool, named as the file begins. The training images come first."""
    pools = {file.name.partition("images")[0].strip("-_.") or "all": file for file in files}
    parts: list[tuple[NDArray[Any], ...]] = []
    for name, file in sorted(pools.items(), key=lambda pool: pool[0] != "train"):
        pixels = _idx(file, 3)
        labels = _idx(file.with_name(file.name.replace("images", "labels").replace("idx3", "idx1")), 1)
        with _reading(file):
            if len(labels) != len(pixels):
                raise InputError(f"it has {len(pixels):,} images, but there are {len(labels):,} labels")
            _check_same(pixels.shape[1:], (parts[0][0] if parts else pixels).shape[1:])
        parts.append((pixels, labels, np.full(len(labels), IDX_POOLS.get(name, name))))
    pixels, labels, pool = map(np.concatenate, zip(*parts, strict=True))
    with _reading(files[0]):
        return _numbered(pixels, labels, {"pool": pool})


def _check_same(shape: tuple[int, ...], first: tuple[int, ...]) -> None:
    if shape != first:
        raise InputError(
            f"the images have mixed sizes: this is {dimensions(shape)}, and the first is {dimensions(first)}"
        )


def _folders(path: Path) -> ImageSet:
    entries = sorted(path.glob("[!.]*/[!.]*"))
    files = [file for file in entries if file.suffix.lower() in PICTURES]
    if not files:
        raise InputError(
            f"{path}: no IDX files, and no folders of pictures ({listing(PICTURES)}), one a category"
        )
    if others := [entry for entry in entries if entry.suffix.lower() not in PICTURES]:
        left_out = listing(other.relative_to(path).as_posix() for other in others)
        logging.getLogger(__name__).warning(
            "%s: left out, as no pictures of a known kind: %s", path, left_out
        )
    images: list[NDArray[np.uint8]] = []
    for file in files:
        with _reading(file):
            images.append(_picture(file, len(files)))
            _check_same(images[-1].shape[:2], images[0].shape[:2])
    pixels = _opaque(images)
    grey = (pixels == pixels[..., :1]).all()
    ids = [file.relative_to(path).as_posix() for file in files]
    return ImageSet(pixels[..., :1].copy() if grey else pixels, [file.parent.name for file in files], ids, {})


def _picture(file: Path, count: int) -> NDArray[np.uint8]:
    """In RGBA, and upright."""
    try:
        picture = Image.open(file, formats=[*set(PICTURES.values())])
    except Image.DecompressionBombError as error:
        raise InputError(str(error)) from None
    with picture:
        check_size((count, picture.height, picture.width, 3))
        if picture.mode.startswith(("I", "F")):
            raise InputError("pictures must have 8 bits a channel; put deeper ones in an .npz, as floats")
        return np.asarray(ImageOps.exif_transpose(picture).convert("RGBA"))


def _opaque(images: list[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    """In RGB. Whatever is transparent becomes white if the figures are dark, and otherwise black."""
    figures = (image[image[..., 3] > 0, :3] for image in images if (image[..., 3] < 255).any())
    shades = [figure.mean() for figure in figures if figure.size]
    ground = Image.new(
        "RGBA", images[0].shape[1::-1], "white" if shades and np.mean(shades) < 128 else "black"
    )
    return np.array([np.asarray(Image.alpha_composite(ground, Image.fromarray(i)))[..., :3] for i in images])
