"""The coins of the randomised algorithms, as plain values. A vector is an integer of n bits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import blocks, from_integers, to_integers, word_count
from dnflearn.base.types import Packed
from dnflearn.papers.coins import Coins

Matrix: TypeAlias = tuple[int, ...]
"""An n x k matrix R over GF(2), as its k columns."""

_SEED_BITS = 128  # NumPy's own seed size: two samples of a run will not share one.
_LISTED_BITS = 1 << 12  # Small samples use the coins' own bits, so `every_draw` covers them.
_BATCH_WORDS = 1 << 16  # 512 KiB: little memory, and enough to hide NumPy's cost for each call.


class Round(NamedTuple):
    """The coins of Figure 3, and of one round of Figure 4: a matrix and a multiset of shifts.

    Attributes
    ----------
    R
        The columns of the matrix, each an integer of n bits.
    T
        The shifts, each an integer of n bits.

    Examples
    --------
    >>> Round(R=(0b011, 0b110), T=(0b100,)).T
    (4,)
    """

    R: Matrix
    T: tuple[int, ...]


class Coset(NamedTuple):
    """The coins of Figure 5: a matrix, and one shift that is added to every query.

    Attributes
    ----------
    R
        The columns of the matrix, each an integer of n bits.
    shift
        An integer of n bits.

    Examples
    --------
    >>> Coset(R=(0b011, 0b110), shift=0b100).shift
    4
    """

    R: Matrix
    shift: int


@dataclass(frozen=True)
class Sample:
    """Points that are uniform on the variables in ``free`` and zero on the others.

    Make one with `of` or `draw`. A large one is kept as a seed and made again, the same each
    time, as it is read, so it takes no memory.

    Attributes
    ----------
    n
        The number of variables.
    size
        The number of points.
    free
        The variables that are random.
    source
        The points as integers, or the seed that makes them.

    Examples
    --------
    >>> list(Sample.of([5, 0], n=3)), len(Sample.draw(Coins(0), 10**9, n=100))
    ([5, 0], 1000000000)
    >>> [len(batch) for batch in Sample.of(range(5), n=3).batches(rows=2)]
    [2, 2, 1]
    """

    n: int
    size: int
    free: range
    source: tuple[int, ...] | int

    @staticmethod
    def of(points: Iterable[int], n: int) -> Sample:
        """Return the sample that holds the given points.

        Parameters
        ----------
        points
            Integers, in which bit i is variable i.
        n
            The number of variables.
        """
        n = validation.variable_count(n)
        listed = tuple(validation.integer("a point", x) for x in points)
        require_vectors("the sample", listed, len(listed), n)
        return Sample(n, len(listed), range(n), listed)

    @staticmethod
    def draw(coins: Coins, size: int, n: int, free: range | None = None) -> Sample:
        """Draw ``size`` independent points, spending a bit on each of their free variables.

        Parameters
        ----------
        coins
            The source of the random bits.
        size
            The number of points.
        n
            The number of variables.
        free
            The variables that are random. By default, all.
        """
        size, n = validation.integer("size", size), validation.variable_count(n)
        free = range(n) if free is None else free
        bits = size * len(free)
        if 0 < bits <= _LISTED_BITS:
            listed = tuple(x << free.start for x in coins.vectors(size, len(free)))
            return Sample(n, size, free, listed)
        if bits == 0:
            return Sample(n, size, free, 0)
        coins.spent += bits - _SEED_BITS  # The seed stands for all the bits that it expands to.
        return Sample(n, size, free, coins.bits(_SEED_BITS))

    def batches(self, rows: int | None = None) -> Iterator[Packed]:
        """Yield the points, packed, ``rows`` at a time; the points do not depend on ``rows``.

        Parameters
        ----------
        rows
            The most points in a batch. By default, as many as fit in a modest array.
        """
        words = word_count(self.n)
        parts = blocks(self.size, rows or _BATCH_WORDS // words)
        if isinstance(self.source, tuple):
            yield from (from_integers(self.source[part], self.n) for part in parts)
            return
        stream = np.random.SFC64(self.source)
        (mask,) = from_integers([(1 << self.free.stop) - (1 << self.free.start)], self.n)
        for part in parts:
            points = stream.random_raw((part.stop - part.start, words))
            for word in np.flatnonzero(~mask):
                points[:, word] &= mask[word]
            yield points

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[int]:
        for batch in self.batches():
            yield from to_integers(batch)


class Level(NamedTuple):
    """The coins of one level of the Kushilevitz-Mansour search."""

    suffixes: Sample
    prefixes: Sample


class FixedCoins(Coins):
    """Coins that hand out the bits of a given integer, lowest first."""

    def __init__(self, bits: int) -> None:
        self._bits = bits
        self.spent = 0

    def generator(self) -> np.random.Generator:
        raise ParameterError("fixed coins have no generator; give an integer as the seed")

    def vectors(self, count: int, n: int) -> tuple[int, ...]:
        rest = self._bits >> self.spent
        self.spent += count * n
        return tuple(rest >> i * n & (1 << n) - 1 for i in range(count))

    def points(self, count: int, n: int) -> Packed:
        return from_integers(self.vectors(count, n), n)


def require_vectors(name: str, vectors: Iterable[int], count: int, n: int) -> None:
    """Raise unless there are ``count`` vectors, each an int of at most ``n`` bits."""
    listed = list(vectors)
    if len(listed) != count:
        raise ParameterError(
            f"{name} has {len(listed)} vectors and the parameters need {count}; "
            "take the coins from parameters.draw"
        )
    if not all(isinstance(x, int) and x >> n == 0 for x in listed):
        raise ParameterError(f"{name} holds a stray value; give ints from 0 to 2**{n} - 1")
