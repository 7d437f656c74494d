"""A table as sets of bits. A set is an array of 64-bit words, and its members are numbered from 0."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from workbench.jit import inlined

type Words = NDArray[np.uint64]

ZERO, ONE = np.uint64(0), np.uint64(1)
NONE = -1


class Bits(NamedTuple):
    """Objects and values, both ways round. A value is an attribute together with one of its values."""

    rows: Words  # (objects, words): the values that each object has
    columns: Words  # (values, words): the objects that have each value
    members: Words  # (classes, words): the objects of each class
    objects: Words  # those of any class

    @classmethod
    def empty(cls, objects: int, values: int, classes: int) -> Bits:
        """With room for at least so many of each."""
        tall, wide = words_for(objects), words_for(values)
        shapes = (64 * tall, wide), (64 * wide, tall), (classes, tall), (tall,)
        return cls(*(np.zeros(shape, np.uint64) for shape in shapes))

    @classmethod
    def of(cls, codes: NDArray[Any], labels: NDArray[Any], values: int, classes: int) -> Bits:
        """`codes`: (objects, attributes), the number of each cell's value or NONE."""
        table = cls.empty(len(labels), values, classes)
        objects, attributes = np.nonzero(codes != NONE)
        _include(table.rows, objects, codes[objects, attributes])
        _include(table.columns, codes[objects, attributes], objects)
        _include(table.members, labels, np.arange(len(labels)))
        table.objects[:] = np.bitwise_or.reduce(table.members)
        return table

    def copy_for(self, objects: int, values: int, classes: int) -> Bits:
        """A copy to edit, with room for at least so many of each."""
        if objects <= len(self.rows) and values <= len(self.columns) and classes <= len(self.members):
            return Bits(*(part.copy() for part in self))
        sizes = map(max, (objects, values, classes), map(len, self[:3]), strict=True)
        larger = Bits.empty(*sizes)
        for old, new in zip(self, larger, strict=True):
            new[tuple(map(slice, old.shape))] = old
        return larger


def words_for(members: int) -> int:
    return max(1, -(-members // 64))


def _include(sets: Words, places: NDArray[Any], members: NDArray[Any]) -> None:
    np.bitwise_or.at(sets, (places, members // 64), ONE << (members % 64).astype(np.uint64))


def as_integer(words: Words) -> int:
    return int.from_bytes(words.tobytes(), "little")


def as_words(members: list[int], words: int) -> Words:
    integer = sum(1 << member for member in members)
    return np.frombuffer(bytearray(integer.to_bytes(8 * words, "little")), np.uint64)


def listed(words: Words) -> list[int]:
    return np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little")).tolist()


def popcount(word: Any) -> int:
    return int(word).bit_count()


@intrinsic  # type: ignore[untyped-decorator]
def _llvm_popcount(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


overload(popcount)(lambda word: lambda word: np.int64(_llvm_popcount(word)))


@inlined
def lowest(word: Any) -> int:
    """The place of the lowest bit that is set."""
    return popcount(~word & (word - ONE))


@inlined
def flip(words: Words, member: int) -> None:
    words[member >> 6] ^= ONE << np.uint64(member & 63)


@inlined
def has(words: Words, member: int) -> bool:
    return bool(words[member >> 6] >> np.uint64(member & 63) & ONE)


@inlined
def first(words: Words) -> int:
    for w in range(len(words)):
        if words[w]:
            return 64 * w + lowest(words[w])
    return NONE


@inlined
def assign(target: Words, source: Words) -> None:
    for w in range(len(target)):
        target[w] = source[w]


@inlined
def within(part: Words, whole: Words) -> bool:
    outside = ZERO
    for w in range(len(part)):
        outside |= part[w] & ~whole[w]
    return not outside


@inlined
def having(table: Bits, values: Words, mask: Words, among: Any, w: int) -> Any:
    """Of the objects `among`, which are word `w` of a set, those with all `values` that are in `mask`."""
    for v in range(len(values)):
        left = values[v] & mask[v]
        while left and among:
            among &= table.columns[64 * v + lowest(left), w]
            left &= left - ONE
    return among


@inlined
def counterexample(table: Bits, label: int, values: Words, mask: Words) -> int:
    """An object of another class that has all the `values` that are in `mask`, or NONE if they are a test."""
    for w in range(len(table.objects)):
        found = having(table, values, mask, table.objects[w] & ~table.members[label, w], w)
        if found:
            return 64 * w + lowest(found)
    return NONE


@inlined
def toggle_object(table: Bits, place: int, label: int, values: Words) -> None:
    """Put an object in an empty place, or take it out again."""
    flip(table.objects, place)
    flip(table.members[label], place)
    for v in range(len(values)):
        left = values[v]
        table.rows[place, v] ^= left
        while left:
            flip(table.columns[64 * v + lowest(left)], place)
            left &= left - ONE
