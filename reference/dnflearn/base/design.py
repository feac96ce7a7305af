"""Query sets whose transforms hash the spectrum into buckets, as in Levin's algorithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, pack, unpack
from dnflearn.base.types import Bits, Indices, Packed

_BLOCK_WORDS = 1 << 19  # 4 MiB of points at a time.
_FEW_WORDS = 4  # Up to here, looking for empty words costs more than it saves.
_CACHED_PRODUCTS = 1 << 16  # This many fit in the processor's cache.


def inner_products(a: Packed, b: Packed) -> Bits:
    """Return the inner product modulo 2 of each row of ``a`` with each row of ``b``."""
    if a.shape[1] > _FEW_WORDS:  # Frequencies over many variables are mostly zero.
        used = np.flatnonzero(b.any(axis=0)) if b.any() else [0]
        a, b = a[:, used], b[:, used]
    products = np.empty((len(a), len(b)), np.uint8)
    for block in blocks(len(a), _CACHED_PRODUCTS // max(len(b), 1)):
        common = a[block, :1] & b[:, 0]
        for word in range(1, a.shape[1]):
            common ^= a[block, word, None] & b[:, word]
        products[block] = np.bitwise_count(common) & 1
    return products


def characters(points: Packed, frequencies: Packed) -> NDArray[np.int8]:
    """Return each frequency's character, in a column, at each point, in a row."""
    return 1 - 2 * inner_products(points, frequencies).view(np.int8)


def span(columns: Packed) -> Packed:
    """Return all sums of the given points; bit i of a row's index says whether it has point i.

    >>> span(np.array([[1], [6]], np.uint64))[:, 0].tolist()
    [0, 1, 6, 7]
    """
    points = np.zeros((1 << len(columns), columns.shape[1]), np.uint64)
    for i, column in enumerate(columns):
        points[1 << i : 2 << i] = points[: 1 << i] ^ column
    return points


@dataclass(frozen=True, eq=False)
class Design:
    """The points ``R p + s``, for each p of k bits and each shift s. R has the given columns.

    Let ``values[s, p]`` be a function on those points. Entry ``[s, b]`` of its transform, over
    ``2 ** k``, is the sum over the frequencies in bucket b of their coefficients times their
    `signs` at shift s.
    """

    columns: Packed
    shifts: Packed

    @property
    def k(self) -> int:
        """The number of columns; there are ``2 ** k`` buckets."""
        return len(self.columns)

    @property
    def size(self) -> int:
        """The number of points."""
        return len(self.shifts) << self.k

    def batches(self) -> Iterator[Packed]:
        """Yield the points in order, shift by shift, in bounded memory."""
        words = self.shifts.shape[1]
        low = min(self.k, max(_BLOCK_WORDS // words, 1).bit_length() - 1)
        inner = span(self.columns[:low])
        starts = (self.shifts[:, None] ^ span(self.columns[low:])).reshape(-1, words)
        for block in blocks(len(starts), _BLOCK_WORDS // inner.size):
            yield (starts[block, None] ^ inner).reshape(-1, words)

    def buckets(self, frequencies: Packed) -> Indices:
        """Return the bucket of each frequency: its inner products with the columns."""
        buckets: Indices = (1 << np.arange(self.k)) @ inner_products(self.columns, frequencies)
        return buckets

    def signs(self, frequencies: Packed) -> NDArray[np.float32]:
        """Return each frequency's character, in a column, at each shift, in a row."""
        return characters(self.shifts, frequencies).astype(np.float32)

    def doubled(self, column: Packed) -> Design:
        """Return the design with one more column, whose answers are ours and then `moved`'s."""
        return Design(np.vstack([self.columns, column]), self.shifts)

    def moved(self, offset: Packed) -> Design:
        """Return the design with one point added to every shift."""
        return Design(self.columns, self.shifts ^ offset)

    def restricted(self, variables: Sequence[int], n: int) -> Design:
        """Return the design as frequencies that are packed over just some variables see it."""
        chosen = np.array(variables, np.intp)
        points = np.vstack([self.columns, self.shifts])
        parts = [
            pack(unpack(points[block], n)[:, chosen])
            for block in blocks(len(points), 16 * _BLOCK_WORDS // n)
        ]
        return Design(*np.split(np.vstack(parts), [self.k]))


def as_design(points: Packed) -> Design:
    """Return the design with the most columns whose points, in order, are these."""
    columns, shifts = points[:0], points
    while len(shifts) and len(shifts) % 2 == 0:
        steps = shifts[::2] ^ shifts[1::2]
        if (steps != steps[0]).any():
            break
        columns, shifts = np.vstack([columns, steps[0]]), shifts[::2]
    return Design(columns, shifts)
