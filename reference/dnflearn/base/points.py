"""Conversions between the forms of a point: a row of bits, a row of words and an integer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from dnflearn.base.types import Bits, Frequency, Packed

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
    words = word_count(n)
    data = bytearray().join(x.to_bytes(8 * words, "little") for x in points)
    return np.frombuffer(data, WORD).reshape(-1, words)


def to_integers(points: Packed) -> list[int]:
    """Return packed points as Python integers."""
    size = 8 * points.shape[1]
    data = points.astype(WORD, copy=False).tobytes()
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


def random_points(rng: np.random.Generator, m: int, n: int) -> Packed:
    """Draw ``m`` independent uniform points."""
    points = rng.integers(0, 1 << 64, (m, word_count(n)), dtype=np.uint64)
    points[:, -1] >>= np.uint64(-n % 64)
    return points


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
