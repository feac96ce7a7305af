"""The twin of `dnflearn.exact.improved_levin`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dnflearn.base.points import blocks, from_integers
from dnflearn.base.types import Indices, Packed
from dnflearn.fast.sampling import QUERY_LIMIT, Subspace, unit_vectors, vectors
from dnflearn.fast.sums import Sums, transform
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters import Figure3


def figure3(f: ScalarOracle, parameters: Figure3, coins: Round) -> frozenset[int]:
    """Return what `dnflearn.exact.figure3` does.

    Parameters
    ----------
    f, parameters, coins
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, sizes = dl.Oracle.boolean(lambda X: X[:, 1], n=3), Figure3.at(3, theta=1)
    >>> 0b010 in figure3(f, sizes, sizes.draw(dl.Coins(0)))
    True
    """
    parameters.admit(f, coins, QUERY_LIMIT)
    flips = SignFlips(f, coins)
    for shifts in flips.batches():
        flips.add_votes(shifts, transform(flips.Y.mem(f, shifts)))
    return frozenset(flips.elected(slice(None)))


class SignFlips:
    """For each variable i and bucket z, the number of shifts at which flipping i flips the sign."""

    def __init__(self, f: ScalarOracle, coins: Round) -> None:
        R, self._T = coins
        self._f = f
        self.Y = Subspace(R, f.n)
        self._flips = np.zeros((f.n, self.Y.size), np.min_scalar_type(len(self._T)))

    def batches(self) -> Iterator[Packed]:
        """Yield the shifts, as many at a time as fill a batch with their neighbours."""
        for part in blocks(len(self._T), self.Y.rows // self._f.n):
            yield from_integers(self._T[part], self._f.n)

    def add_votes(self, shifts: Packed, F: Sums) -> None:
        """Count the votes of some shifts, given their transforms."""
        signs = np.sign(F)[:, None]
        for part in blocks(self._f.n, self.Y.rows):
            neighbours = shifts[:, None] ^ unit_vectors(part, self._f.n)
            flipped = transform(self.Y.mem(self._f, neighbours.reshape(-1, shifts.shape[1])))
            against = flipped.reshape(len(shifts), -1, self.Y.size) * signs < 0
            self._flips[part] += against.view(np.uint8).sum(axis=0, dtype=self._flips.dtype)

    def elected(self, buckets: slice | Indices) -> list[int]:
        """Return a_z for some buckets z."""
        return vectors(self._flips[:, buckets] > len(self._T) // 2)
