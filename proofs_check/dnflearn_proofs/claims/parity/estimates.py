"""The exact distribution of Levin's estimate of one coefficient, over every R and shift I.

The estimate of the coefficient at a from f is the estimate of the mean of ``g = f chi_a``, up to
the sign chi_a(I), and g runs through all functions as f does. So a statement about every function
and every frequency is a statement about the mean of every function.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import ceil
from operator import mul

import numpy as np

from dnflearn.base.types import Booleans
from dnflearn.papers.codes import span
from dnflearn_proofs.tools.chances import tail
from dnflearn_proofs.tools.functions import Class, Integers, Symmetry, classes
from dnflearn_proofs.tools.matrices import bases, span_count

AFFINE: tuple[Symmetry, ...] = ("linear", "shift", "negate")
EVERY = "every function, frequency, R and I; n <= 4"


def functions(*symmetries: Symmetry) -> Iterator[tuple[int, Class, Fraction]]:
    """Yield n, a class and the magnitude of its mean, for n from 1 to 4."""
    for n in range(1, 5):
        for g in classes(n, *symmetries):
            yield n, g, Fraction(abs(sum(g.values)), 1 << n)


def biased(*symmetries: Symmetry) -> Iterator[tuple[int, Class, Fraction]]:
    """Yield those of `functions` whose mean is not 0."""
    return (entry for entry in functions(*symmetries) if entry[2])


@cache
def _layout(n: int) -> tuple[Integers, Integers, Integers]:
    """Return each span's indicator and dimension, and the table of sums of two points."""
    points = np.arange(1 << n)
    members = np.array([np.isin(points, span(basis)) for basis in bases(n)], np.int64)
    return members, np.array([[len(basis)] for basis in bases(n)]), points[:, None] ^ points


@cache
def _counts(n: int, k: int) -> list[int]:
    return [span_count(len(basis), k) for basis in bases(n)]


class Estimates:
    """The sums of an integer-valued g at the points Rp + I: a row for each span, a column each I.

    ``totals`` run over all p, as the transform's do. ``sums`` leave out p = 0, as the paper's Y.

    >>> Estimates((1, 1, 1, -1), k=2).totals[:2].tolist()
    [[4, 4, 4, -4], [4, 4, 0, 0]]
    """

    def __init__(self, values: Sequence[int], k: int) -> None:
        self.n, self.k, self.size = len(values).bit_length() - 1, k, len(values)
        self.values: Integers = np.array(values, np.int64)
        self.mean = Fraction(sum(values), self.size)
        if self.size * int(abs(self.values).max()) << k >= 1 << 30:
            raise OverflowError(f"k = {k} is too large for exact squares in 64 bits")
        members, dimensions, self._added = _layout(self.n)
        self.totals: Integers = members @ self.values[self._added] << k >> dimensions
        self.sums: Integers = self.totals - self.values

    def wrong(self, sums: Integers) -> Booleans:
        """Say which sums lack the sign of the mean. A sum of 0 counts as wrong."""
        return sums * self.mean.numerator <= 0

    def far(self, square: Fraction) -> Booleans:
        """Say where the square of the error of the mean over Y is at least ``square``."""
        m = (1 << self.k) - 1
        errors: Integers = self.size * self.sums - m * int(self.values.sum())
        return errors**2 >= ceil(square * (m * self.size) ** 2)

    def wrong_votes(self) -> Integers:
        """Count, for each span, the I whose vote is wrong or tied, in the worst direction e_i."""
        signs = np.sign(self.totals)
        counts: Integers = (signs[:, None, :] * signs[:, self._added[1:]] <= 0).sum(2).max(1)
        return counts

    def often(self, event: Booleans, share: Fraction) -> Booleans:
        """Say for which spans the event holds for at least this share of the shifts."""
        result: Booleans = event.sum(axis=1) >= ceil(share * self.size)
        return result

    def chance(self, spans: Booleans | Integers) -> Fraction:
        """Return the mean, over a uniform R, of a mark or a count given for each span."""
        matrices = sum(map(mul, _counts(self.n, self.k), spans.tolist()))
        return Fraction(matrices, 1 << self.n * self.k)

    def outvoted(self, t: int, *counts: Integers, tie_wins: bool = False) -> Fraction:
        """Bound the probability over R and t shifts that some election is lost.

        Each election comes with the number of I that vote against it in each span. The chance of
        losing it is an exact binomial tail; for each span, these are added and cut off at 1.
        """
        against, least = np.array(counts).T, t // 2 + 1 if tie_wins else (t + 1) // 2
        total = Fraction(0)
        for row in set(map(tuple, against.tolist())):
            lost = sum(tail(t, Fraction(count, self.size), least) for count in row)
            total += self.chance((against == row).all(axis=1)) * min(lost, 1)
        return total
