"""Parities, and running votes among hypotheses, on packed points."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.design import as_design, characters
from dnflearn.base.points import blocks, from_integers, point_range, to_frequency
from dnflearn.base.types import Frequency, Packed
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.learners.supply import Signs

_SIGNS_AT_ONCE = 1 << 16  # This many fit in the processor's cache.
_TABULATED_VARIABLES = 20  # Up to 8 MiB, a table of margins saves evaluating every vote again.


class Voter(Protocol):
    """A hypothesis that a booster can weigh."""

    def values(self, points: Packed) -> Signs:
        """Return +1 or -1 at each point."""


Member = TypeVar("Member", bound=Voter)


class Parity(NamedTuple):
    """The character of the frequency ``mask``, times ``sign``.

    Attributes
    ----------
    mask
        The variables, as an integer in which bit i stands for variable i.
    sign
        +1 or -1.

    Examples
    --------
    >>> Parity(mask=0b01, sign=-1).values(np.array([[0b00], [0b01]], np.uint64)).tolist()
    [-1, 1]
    """

    mask: int
    sign: int

    def values(self, points: Packed) -> Signs:
        """Return +1 or -1 at each point.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.
        """
        words = np.bitwise_xor.reduce(points & from_integers([self.mask], 64 * points.shape[1]), 1)
        odd: Signs = (np.bitwise_count(words) & 1).view(np.int8)
        return self.sign * (1 - 2 * odd)


class Votes(Generic[Member]):
    """A multiset of hypotheses. As a hypothesis itself it is their majority, and false on a tie."""

    def __init__(self, n: int) -> None:
        self.n = n
        self.members: Counter[Member] = Counter()
        self.count = 0
        self._table = np.zeros(1 << n, np.int64) if n <= _TABULATED_VARIABLES else None

    def add(self, member: Member) -> None:
        """Give a hypothesis one more vote."""
        self.members[member] += 1
        self.count += 1
        if self._table is not None:
            self._table += member.values(point_range(0, len(self._table)))

    def margins(self, points: Packed) -> NDArray[np.int64]:
        """Return the sum of the votes at each point."""
        if self._table is not None:
            return self._table[points[:, 0]]
        if isinstance(next(iter(self.members), None), Parity):
            return _sum_on_cosets(cast("Counter[Parity]", self.members), points)
        total = np.zeros(len(points), np.int64)
        for member, count in self.members.items():
            total += np.int64(count) * member.values(points)
        return total

    def values(self, points: Packed) -> Signs:
        """Return the majority's +1 or -1 at each point."""
        return 1 - 2 * (self.margins(points) < 0).view(np.int8)


def _sum_on_cosets(counts: Mapping[Parity, int], points: Packed) -> NDArray[np.int64]:
    """Sum parities with one transform for each coset, since a figure asks whole cosets.

    On a coset, a parity is one of the transform's characters, times its sign at the shift. So a
    query costs a logarithm, and not a step for each parity. Other points are cosets of one point.
    """
    design, masks = as_design(points), from_integers((h.mask for h in counts), 64 * points.shape[1])
    weights = np.array([h.sign * count for h, count in counts.items()], np.int64)
    cells, buckets = np.zeros((len(design.shifts), 1 << design.k), np.int64), design.buckets(masks)
    for block in blocks(len(cells), _SIGNS_AT_ONCE // len(masks)):
        terms = characters(design.shifts[block], masks) * weights
        if design.k:
            np.add.at(cells[block], (np.arange(len(terms))[:, None], buckets), terms)
        else:
            cells[block, 0] = terms.sum(axis=1)
    return walsh_hadamard(cells).ravel()


def threshold(votes: Votes[Parity], names: tuple[str, ...] | None) -> ParityThreshold:
    """Return a majority of parities as a hypothesis, with repeated parities merged."""
    weights: Counter[Frequency] = Counter()
    for parity, count in votes.members.items():
        weights[to_frequency(parity.mask)] += parity.sign * count
    return ParityThreshold(votes.n, weights, names)
