"""Conversions between the forms of a point: a row of bits, a row of words and an integer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from dnflearn.base.types import Bits, Frequency, Indices, Packed

WORD = np.dtype("<u8")


def word_count(n: int) -> int:
    """Return how many 64-bit words hold ``n`` bits."""
    return (n + 63) // 64


def pack(bits: Bits) -> Packed:
    """Pack each row of bits into words."""
    m, n = bits.shape
    octets = np.zeros((m, 8 * word_count(n)), np.uint8)
    octets[:, : (n + 7) // 8] = np.packbits(bits, axis=1, bitorder="little")
    return octets.view(WORD)


def unpack(points: Packed, n: int) -> Bits:
    """Return packed points as a new ``(m, n)`` array of bits."""
    octets = np.ascontiguousarray(points, WORD).view(np.uint8)
    return np.unpackbits(octets, axis=1, count=n, bitorder="little")


def from_integers(points: Iterable[int], n: int) -> Packed:
    """Pack points given as integers, whose bit ``i`` is variable ``i``."""
    if (words := word_count(n)) == 1:
        return np.array(list(points), WORD)[:, None]
    data = bytearray().join(x.to_bytes(8 * words, "little") for x in points)
    return np.frombuffer(data, WORD).reshape(-1, words)


def to_integers(points: Packed) -> list[int]:
    """Return packed points as Python integers."""
    if (size := 8 * points.shape[1]) == 8:
        return list(points[:, 0].tolist())
    data = points.astype(WORD, copy=False).tobytes()
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


def point_range(start: int, stop: int) -> Packed:
    """Return the truth-table indices from ``start`` to ``stop - 1`` as points, for n <= 64."""
    return np.arange(start, stop, dtype=np.uint64)[:, None]


def to_mask(variables: Iterable[int]) -> int:
    """Return the integer whose set bits are the given distinct variables.

    >>> to_mask((0, 2))
    5
    """
    return sum(1 << i for i in variables)


def to_frequency(mask: int) -> Frequency:
    """Return the positions of an integer's set bits.

    >>> to_frequency(5)
    (0, 2)
    """
    variables = []
    while mask:
        variables.append(mask.bit_length() - 1)
        mask ^= 1 << variables[-1]
    return tuple(reversed(variables))


def blocks(total: int, size: int) -> Iterator[slice]:
    """Cut ``range(total)`` into slices of at most ``size``, and at least one, items."""
    size = max(size, 1)
    return (slice(i, min(i + size, total)) for i in range(0, total, size))


def sort_keys(points: Packed) -> Packed:
    """Return one word for each point: the point itself if it fits, and otherwise a hash.

    Users of a key compare whole points, so a collision can only cost a repeated query.
    """
    if points.shape[1] == 1:
        return points[:, 0]
    # SplitMix64's constants, with another salt for each word.
    salts = np.arange(1, points.shape[1] + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = points + salts
    for _ in range(2):
        mixed ^= mixed >> np.uint64(32)
        mixed *= np.uint64(0xD6E8FEB86659FD93)
    keys: Packed = (mixed ^ (mixed >> np.uint64(32))).sum(axis=1, dtype=np.uint64)
    return keys


def distinct(points: Packed) -> tuple[Indices, Indices]:
    """Return rows that hold each point once, in key order, and each row's place among them."""
    order = np.argsort(sort_keys(points))
    ordered = points[order]
    first = np.ones(len(points), np.bool_)
    first[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    place = np.empty(len(points), np.intp)
    place[order] = np.cumsum(first) - 1
    return order[first], place
