"""Chooses the points inside a box that are most likely to show that it is too large."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dnflearn.base.types import Indices, Packed
from dnflearn.inputs.box import Box, Side, Span, allows, covered, whole
from dnflearn.inputs.numbers import MISSING, Numeric
from dnflearn.searches.boxes.evidence import Evidence, moved
from dnflearn.searches.protocol import Steps

_CANDIDATES = 128  # Enough to find a point of its own in a box that others cover 95% of.
_MOST_PROBES = 32  # Each tries a value of every feature, so this covers lists of 32 categories.
_LEAST_SUPPORT = 6  # True points of its own that a box needs; a half-false box passes 1 time in 64.
_LOOKS = 3  # Batches. Walks take about one for each of a rule's conditions.
_RECENT = 512  # True points that are looked through for the values already tried.


class Prober:
    """Makes points in a box out of a ``pool`` of unasked draws from the distribution."""

    def __init__(self, evidence: Evidence, pool: Packed, rng: np.random.Generator) -> None:
        self._evidence, self._pool, self._rng = evidence, pool, rng
        self._extremes = [self._ends(j, whole(f)) for j, f in enumerate(evidence.features)]

    def look_around(self, point: Packed) -> Steps[None]:
        """Give each feature in turn its extreme values, if that takes few batches.

        The false ones show most of a rule's conditions at once, with no walk.
        """
        if sum(map(len, self._extremes)) <= _LOOKS * self._evidence.workers:
            lines = [moved(point, j, c) for j, codes in enumerate(self._extremes) for c in codes]
            yield from self._evidence.ask_early(lines, len(lines))

    def refutes(self, box: Box, anchor: Packed, others: Sequence[Box], far: bool) -> Steps[bool]:
        """Ask about points that only this box covers, and say whether one was false.

        If ``far``, they try each category that it allows and both ends of each interval. A rule
        that is true at all of those lacks no condition.
        """
        evidence = self._evidence
        private = evidence.private(box, others)[-_RECENT:]
        extremes = self._at_extremes(box, anchor, others, private) if far else iter(())
        probes = chain(([point] for point in extremes), self._support(box, anchor, others, private))
        for points in probes if evidence.width == 1 else [list(chain.from_iterable(probes))]:
            if len(points) and not (yield from evidence.ask(np.array(points))).all():
                return True
        return False

    def _support(
        self, box: Box, anchor: Packed, others: Sequence[Box], private: Packed
    ) -> Iterator[list[Packed]]:
        """Yield a list of the random points of its own that a box still lacks, if it lacks any."""
        if (wanted := _LEAST_SUPPORT - len(private)) > 0:
            points = self.within(box, anchor)
            yield list(points[~covered(others, points)][:wanted])

    def _at_extremes(
        self, box: Box, anchor: Packed, others: Sequence[Box], private: Packed
    ) -> Iterator[Packed]:
        """Yield points of its own, until they and the ``private`` ones show all extreme values."""
        lists = [self._ends(j, box[j]) if j in box else e for j, e in enumerate(self._extremes)]
        features = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        codes = np.array([code for listed in lists for code in listed], np.uint64)
        for _ in range(_MOST_PROBES):
            untried = ~(private[:, features] == codes).any(axis=0)
            features, codes = features[untried], codes[untried]
            if not len(codes):
                break
            points = self._mixed(self.within(box, anchor), features, codes)
            news = (points[:, features] == codes).sum(axis=1) * ~covered(others, points)
            if not news.any():
                break
            private = points[news.argmax()][None]
            yield private[0]

    def _mixed(self, points: Packed, features: Indices, codes: Packed) -> Packed:
        """Put the values into points: all into the first, and ever fewer into the rest."""
        order = self._rng.permutation(len(codes))
        shares = np.linspace(1, 0, len(points))[:, None] ** 2
        rows, picks = np.nonzero(self._rng.random((len(points), len(codes))) < shares)
        points[rows, features[order[picks]]] = codes[order[picks]]
        return points

    def within(self, box: Box, anchor: Packed, m: int = _CANDIDATES) -> Packed:
        """Return draws from the pool, with each value outside the box replaced by one inside."""
        points = self._pool[self._rng.integers(len(self._pool), size=m)]
        for j, side in box.items():
            column = self._pool[:, j]
            choices = np.append(column[allows(side, column)], anchor[j])
            outside = np.flatnonzero(~allows(side, points[:, j]))
            points[outside, j] = choices[self._rng.integers(len(choices), size=len(outside))]
        return points

    def _ends(self, j: int, side: Side) -> list[int]:
        """Return a side's extreme codes. An unbounded number goes only as far as the draws do."""
        if not isinstance(side, Span):
            return sorted(side)
        feature, ends = self._evidence.features[j], [side.low, side.high]
        assert isinstance(feature, Numeric)
        if not feature.bounded:
            column = self._pool[:, j]
            seen = column[allows(side._replace(missing=False), column)]
            ends = [int(seen.min()), int(seen.max())] if len(seen) else []
        return ends * (side.low <= side.high) + [MISSING] * side.missing
