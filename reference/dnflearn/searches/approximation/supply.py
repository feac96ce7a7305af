"""The points that a fit asks next: distinct, and over few variables also well spread."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import distinct
from dnflearn.base.types import Packed
from dnflearn.searches.protocol import Task

_LISTED_VARIABLES = 62  # Up to here a point is one integer, so none need be drawn twice.
_SPREAD_VARIABLES = 22  # Over more, random points are far apart anyway.
_POOL = 1 << 14  # Points to choose among, at 30 microseconds a choice.
_MOST_SPREAD = 4096  # A quarter of the pool, so that there is still a choice.
_RANDOM_FIRST = 64  # Spread points come in opposite pairs at first, which suits no linear fit.
_CROWDING = 3  # A point crowds another this many times less for each bit in which they differ.


class Supply:
    """Hands out at most ``count`` points to fit, and ``tests`` uniform ones to test on."""

    def __init__(self, task: Task, count: int, tests: int) -> None:
        if task.n > _LISTED_VARIABLES:
            points = task.points(count + tests)
        else:
            size = min(1 << task.n, max(count + tests, _POOL))
            points = task.rng.choice(1 << task.n, size, replace=False).astype(np.uint64)[:, None]
        self._tests, self._points = points[:tests], points[tests:]
        if task.n <= _SPREAD_VARIABLES:
            self._points = _spread(self._points, task.n, min(count, _MOST_SPREAD))

    def take(self, count: int, known: Packed) -> Packed:
        """Return the next points, of those that are not known."""
        left = _without(self._points, known)
        self._points = left[count:]
        return left[:count]

    def tests(self, count: int, known: Packed) -> Packed:
        """Return points to test on, of those that are not known."""
        return _without(np.concatenate([self._tests, self._points[::-1]]), known)[:count]


def _without(points: Packed, known: Packed) -> Packed:
    place = distinct(np.concatenate([known, points]))[1]
    return points[~np.isin(place[len(known) :], place[: len(known)])]


def _spread(points: Packed, n: int, count: int) -> Packed:
    """Bring some points to the front, each the least crowded by those before it.

    That lowers a fit's error by 5% to 10%. It is done in integers, so that a seed repeats it.
    """
    words, weights = points[:, 0].astype(np.uint32), _CROWDING ** np.arange(n, -1, -1)
    crowding, rank = np.zeros(len(points), np.int64), np.full(len(points), count)
    for step in range(min(count, len(points))):
        chosen = step if step < _RANDOM_FIRST else int(crowding.argmin())
        crowding += weights.take(np.bitwise_count(words ^ words[chosen]))
        crowding[chosen], rank[chosen] = 1 << 62, step
    return points[np.argsort(rank, kind="stable")]
