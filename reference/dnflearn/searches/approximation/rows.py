"""Points as a regression sees them, and lists of frequencies as arrays.

A list of frequencies is a matrix with one row each: its variables in order, padded with n.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, unpack
from dnflearn.base.types import Floats, Frequency, Indices, Packed

_BLOCK_ENTRIES = 1 << 22  # 16 MiB of signs: wide enough for BLAS to run at full speed.


def padded(frequencies: Sequence[Frequency], n: int) -> Indices:
    """Return frequencies as a matrix.

    >>> padded([(), (0, 2)], 5).tolist()
    [[5, 5], [0, 2]]
    """
    width = max([1, *map(len, frequencies)])
    rows = [[*key, *[n] * (width - len(key))] for key in frequencies]
    return np.array(rows, np.intp).reshape(-1, width)


def listed(frequencies: Indices, n: int) -> list[Frequency]:
    """Undo `padded`."""
    return [tuple(i for i in row if i < n) for row in frequencies.tolist()]


def linear(n: int) -> Indices:
    """Return the empty frequency, and then each variable."""
    return np.roll(np.arange(n + 1), 1)[:, None]


def degrees(frequencies: Indices, n: int) -> Indices:
    """Return the number of variables in each frequency."""
    counts: Indices = (frequencies < n).sum(axis=1)
    return counts


def flipped(frequencies: Indices, variables: Indices, n: int) -> Indices:
    """Add a variable to each frequency, or take it out if it is there. Variable n does nothing."""
    there = frequencies == variables[:, None]
    added = np.where(there.any(axis=1), n, variables)
    result = np.sort(np.column_stack([np.where(there, n, frequencies), added]), axis=1)
    return result[:, : degrees(result, n).max(initial=1)]


class Rows:
    """``m`` points, held as a string of bits for each variable, so that a character is an XOR."""

    def __init__(self, points: Packed, n: int) -> None:
        self.n, self.m = n, len(points)
        self._columns = np.zeros((n + 1, (self.m + 7) // 8), np.uint8)
        for block, octets in self._blocks(n):
            self._columns[:n, octets] = np.packbits(unpack(points[block], n), axis=0).T

    def _blocks(self, width: int) -> Iterator[tuple[slice, slice]]:
        for block in blocks(self.m, 8 * (_BLOCK_ENTRIES // (8 * width + 1) + 1)):
            yield block, slice(block.start // 8, (block.stop + 7) // 8)

    def _signs(self, frequencies: Indices, block: slice, octets: slice) -> NDArray[np.float32]:
        parities = np.bitwise_xor.reduce(self._columns[frequencies.T, octets], axis=0)
        bits = np.unpackbits(parities, axis=1, count=block.stop - block.start)
        return (1 - 2 * bits.view(np.int8)).astype(np.float32)

    def characters(self, frequencies: Indices) -> NDArray[np.float32]:
        """Return each frequency's character, in a row, at every point."""
        return self._signs(frequencies, slice(0, self.m), slice(None))

    def _by_block(self, frequencies: Indices) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        for block, octets in self._blocks(len(frequencies)):
            yield block, self._signs(frequencies, block, octets)

    def gram(self, frequencies: Indices) -> Floats:
        """Return the characters' inner products, which single precision holds exactly."""
        total = np.zeros((len(frequencies), len(frequencies)))
        for _, signs in self._by_block(frequencies):
            total += signs @ signs.T
        return total

    def sums(self, frequencies: Indices, values: Floats) -> Floats:
        """Return each character's inner product with some values."""
        total = np.zeros(len(frequencies))
        for block, signs in self._by_block(frequencies):
            total += np.einsum("ij,j->i", signs, values[block])
        return total

    def values(self, frequencies: Indices, coefficients: Floats) -> Floats:
        """Return a polynomial's value at every point."""
        values = np.empty(self.m)
        for block, signs in self._by_block(frequencies):
            values[block] = np.einsum("i,ij->j", coefficients, signs)
        return values

    def neighbour_sums(self, frequencies: Indices, values: Floats) -> NDArray[np.float32]:
        """Return the `sums` of each frequency, in a row, with each variable `flipped`."""
        total, variables = np.zeros((len(frequencies), self.n), np.float32), linear(self.n)[1:]
        for block, octets in self._blocks(len(frequencies) + self.n):
            weighted = self._signs(variables, block, octets) * values[block].astype(np.float32)
            total += self._signs(frequencies, block, octets) @ weighted.T
        return total


def values_at(coefficients: dict[Frequency, float], points: Packed, n: int) -> Floats:
    """Return a polynomial's value at some points."""
    weights = np.array(list(coefficients.values()), np.float64)
    return Rows(points, n).values(padded(list(coefficients), n), weights)
