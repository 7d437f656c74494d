"""Chance as a pure function of a key and a counter.

With no generator state, any draw can be made alone, in any order and on any thread, and it stays the same
in every version of NumPy.
"""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.jit import inlined

type Keys = NDArray[np.uint64]


@inlined
def draw(key: Any, counter: Any) -> Any:
    """64 random bits: output number `counter` of SplitMix64 (Steele, Lea & Flood, 2014) from `key`.

    Both arguments are uint64, as scalars or arrays.
    """
    z = key + (counter + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def streams(numbers: ArrayLike, *names: str | int) -> Keys:
    """One independent key for each of `numbers` (participants, say), for the purpose that `names` spell."""
    digest = hashlib.blake2b("\0".join(map(str, names)).encode(), digest_size=8).digest()
    keys: Keys = draw(np.uint64(int.from_bytes(digest)), np.asarray(numbers, np.uint64))
    return keys


def uniform(keys: Keys, *shape: int) -> NDArray[np.float64]:
    """The first numbers in [0, 1) of each key's stream, shaped (len(keys), *shape)."""
    bits = draw(keys[:, None], np.arange(np.prod(shape, dtype=int), dtype=np.uint64))
    numbers: NDArray[np.float64] = (bits >> np.uint64(11)).view(np.int64) * 2.0**-53
    return numbers.reshape(len(keys), *shape)
