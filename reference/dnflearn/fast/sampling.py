"""The twin of `dnflearn.exact.sampling`, on batches of packed points."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import from_integers, pack, to_integers, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.fast.sums import Values
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Matrix

QUERY_LIMIT = 10_000_000_000
"""The most queries that one call may make: some minutes on the cheapest of functions."""

BATCH_WORDS = 1 << 15
"""The 64-bit words in a batch of points: 256 KiB, so that a batch stays in the L2 cache."""


class Subspace:
    """The points R p, in the order of p. ``rows`` shifts of them make a batch."""

    def __init__(self, R: Matrix, n: int) -> None:
        self.size = 1 << len(R)
        self._points = np.zeros((self.size, word_count(n)), np.uint64)
        for j, column in enumerate(from_integers(R, n)):
            np.bitwise_xor(self._points[: 1 << j], column, out=self._points[1 << j : 2 << j])
        # A point counts as two words at the least, to leave room for its value and its sum.
        self.rows = max(1, BATCH_WORDS // max(self._points.size, 2 * self.size))

    def mem(self, f: ScalarOracle, shifts: Packed) -> Values:
        """Return the table of f_{R,I} for each shift e_I, one to a row."""
        points = np.repeat(shifts, self.size, axis=0)
        flat = points.reshape(len(shifts), -1)
        flat ^= self._points.ravel()
        return f.values(points).reshape(len(shifts), self.size)


def unit_vectors(variables: slice, n: int) -> Packed:
    """Return e_i for each i in a slice."""
    return from_integers((1 << i for i in range(n)[variables]), n)


def vectors(bits: Booleans) -> list[int]:
    """Return each column of a table of bits as an integer."""
    return to_integers(pack(np.ascontiguousarray(bits.T).view(np.uint8)))


def parities(S: Packed, words: Packed) -> NDArray[np.uint8]:
    """Return the parity of ``a & x``, a row for each a in S. ``words`` has a column for each x."""
    counts = np.zeros((len(S), words.shape[1]), np.uint8)
    for j in np.flatnonzero(S.any(axis=0)):
        counts ^= np.bitwise_count(S[:, j, None] & words[j])
    counts &= 1
    return counts
