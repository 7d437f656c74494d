"""A learned model as one file: NumPy's .npz, with a JSON header and no pickled objects."""

import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.cobweb.concepts import NONE, Hierarchy
from workbench.cobweb.statistics import Arrays, checked
from workbench.cobweb.tree import Tree
from workbench.errors import InputError
from workbench.storage import write_whole

FORMAT = 1

type File = str | os.PathLike[str]


def save(file: File, kind: str, header: Mapping[str, Any], arrays: Arrays, force: bool) -> None:
    text = json.dumps({"format": FORMAT, "kind": kind, **header})
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)
    write_whole(Path(file), content.getvalue(), force)


def is_archive(file: File) -> bool:
    """By its name or its first bytes, so that a truncated one counts."""
    with suppress(OSError), Path(file).open("rb") as stream:
        if stream.read(4) == b"PK\3\4":
            return True
    return Path(file).suffix == ".npz"


def kind_of(file: File) -> str | None:
    """What a file holds, from the start of its header alone; None if it is no archive."""
    with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        start = archive.open("header.npy").read(256)
        return found[1].decode() if (found := re.search(rb'"kind": "([\w ]+)"', start)) else None
    return None


def plain(values: Iterable[Any]) -> list[Any]:
    """Names or nominal values, in the types that JSON gives back unchanged."""
    values = [
        value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value for value in values
    ]
    for value in values:
        if not isinstance(value, str | int | float | None):
            raise InputError(
                f"{value!r} can't be saved: names and values must be text, numbers or truth values"
            )
    return values


@contextmanager
def opened(file: File, kind: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The header and the arrays. Whatever goes wrong with them inside is put down to the file."""
    try:
        with Path(file).open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT:
                raise InputError(f"format {header['format']} is newer than this workbench reads; upgrade it")
            if header["kind"] != kind:
                raise InputError(f"it holds a {header['kind']}, not a {kind}")
            yield header, arrays
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        MemoryError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{file}: cut short, damaged, or not a saved tree ({error})") from None


def packed_shape(tree: Tree[Any], name: str) -> Arrays:
    concepts, state = tree.hierarchy
    return {f"{name}.concepts": concepts[: state["rows"][0]], f"{name}.state": state}


def packed(tree: Tree[Any], name: str) -> Arrays:
    stats = tree.stats.stored(tree.stats, int(tree.hierarchy.state["rows"][0]))
    return {**packed_shape(tree, name), **{f"{name}.{key}": array for key, array in stats.items()}}


def unpack_shape(tree: Tree[Any], name: str, arrays: Arrays) -> None:
    """Give a new tree its concepts, but not yet their statistics."""
    state = checked(arrays, f"{name}.state", tree.hierarchy.state)
    concepts = checked(arrays, f"{name}.concepts", tree.hierarchy.concepts, state["rows"][0])
    tree.hierarchy = Hierarchy(concepts, state)
    _check_links(tree.hierarchy)


def unpack(tree: Tree[Any], name: str, arrays: Arrays) -> None:
    """Fill a new tree, whose empty statistics have the attributes of the packed one's."""
    unpack_shape(tree, name, arrays)
    own = {key.removeprefix(f"{name}."): arrays[key] for key in arrays if key.startswith(f"{name}.")}
    tree.replace_statistics(tree.stats.restored(tree.stats, own, tree.hierarchy.concepts["count"]))


def leaves_of(tree: Tree[Any], leaves: NDArray[Any]) -> NDArray[np.uint32]:
    """Each instance's leaf, from a file."""
    concepts = tree.hierarchy.concepts
    sizes = np.where(concepts["child"] == NONE, concepts["count"], 0)
    if not np.array_equal(np.sort(leaves, axis=None), np.repeat(np.arange(len(sizes)), sizes)):
        raise ValueError("the instances do not fit the leaves")
    return leaves.astype(np.uint32)


def _check_links(tree: Hierarchy) -> None:
    """Every row must be in the tree or freed, just once: kernels follow links without looking."""
    parent, child, sibling, children, count = (
        tree.concepts[field].tolist() for field in ("parent", "child", "sibling", "children", "count")
    )
    state, unreached = tree.state[0], set(range(1, len(count)))

    def chain(row: int) -> list[int]:
        rows = []
        while row != NONE:
            unreached.remove(row)
            rows.append(row)
            row = sibling[row]
        return rows

    live = chain(int(state["root"]))
    sound = len(live) <= 1 and not (parent[state["root"]] or parent[NONE] or child[NONE] or count[NONE])
    for row in live:
        below = chain(child[row])
        sound &= children[row] == len(below) != 1 and all(parent[c] == row for c in below)
        sound &= count[row] > 0 and (not below or count[row] == sum(count[c] for c in below))
        live += below
    sound &= not any(count[row] for row in chain(int(state["freed"])))
    if not sound or unreached or (state["size"], state["learned"]) != (len(live), count[state["root"]]):
        raise ValueError("its concepts do not form a tree")
