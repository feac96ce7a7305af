"""The answers that a box search has seen, as columns of codes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.inputs.box import Box, covered, inside
from dnflearn.inputs.features import Features
from dnflearn.searches.protocol import Steps, ask

_ENTRY_BYTES = 100  # A hash, and its place in a dictionary.


class _Table:
    """A growing list of points, stored by column since a condition reads one feature."""

    def __init__(self, width: int) -> None:
        self._buffer: Packed = np.empty((0, width), np.uint64, order="F")
        self.points = self._buffer

    def extend(self, points: Packed) -> None:
        start, stop = len(self.points), len(self.points) + len(points)
        if stop > len(self._buffer):
            self._buffer = np.empty((stop + stop // 2, points.shape[1]), np.uint64, order="F")
            self._buffer[:start] = self.points
        self._buffer[start:stop] = points
        self.points = self._buffer[:stop]

    @property
    def nbytes(self) -> int:
        return self._buffer.nbytes


class Evidence:
    """Points with their answers. Of two answers at one point, the first stands.

    ``asking`` gets the answers at some points, where they are not simply the engine's. So many
    ``workers`` answer at once, and ``width`` of them are free for questions that are only likely.
    """

    def __init__(
        self,
        features: Features,
        asking: Callable[[Packed], Steps[Booleans]] = ask,
        workers: int = 1,
    ) -> None:
        self.features, self._asking = features, asking
        self.workers = self.width = workers
        self._answers: dict[int, bool] = {}
        self._tables = _Table(len(features)), _Table(len(features))

    def __len__(self) -> int:
        return len(self._answers)

    @property
    def nbytes(self) -> int:
        """About the memory that it takes."""
        return sum(table.nbytes for table in self._tables) + _ENTRY_BYTES * len(self)

    @property
    def negatives(self) -> Packed:
        """The false points, oldest first."""
        return self._tables[False].points

    @property
    def positives(self) -> Packed:
        """The true points, oldest first."""
        return self._tables[True].points

    def add(self, points: Packed, labels: Booleans) -> Booleans:
        """Keep some answers, and return the ones that stand."""
        new: tuple[list[int], list[int]] = [], []
        standing = labels.tolist()
        for row, point in enumerate(np.ascontiguousarray(points)):
            if (key := _key(point)) not in self._answers:
                new[standing[row]].append(row)
            standing[row] = self._answers.setdefault(key, standing[row])
        for table, rows in zip(self._tables, new, strict=True):
            if rows:
                table.extend(points[rows])
        return np.array(standing, np.bool_)

    def ask(self, points: Packed) -> Steps[Booleans]:
        """Get and keep the answers at some points."""
        return self.add(points, (yield from self._asking(points)))

    def knows(self, point: Packed) -> bool:
        """Say whether a point has been answered."""
        return _key(point) in self._answers

    def ask_early(self, points: Iterable[Packed], most: int = 0) -> Steps[None]:
        """Ask the first of some points that may be needed soon: ``most``, or else ``width``."""
        new = (point for point in points if not self.knows(point))
        if self.width > 1 and (batch := list(islice(new, most or self.width))):
            yield from self.ask(np.array(batch))

    def is_true(self, point: Packed) -> Steps[bool]:
        """Get and keep the answer at one point."""
        if (known := self._answers.get(_key(point))) is not None:
            return known
        return bool((yield from self.ask(point[None]))[0])

    def refuting(self, box: Box) -> Packed:
        """Return the false points in a box."""
        return self.negatives[inside(box, self.negatives)]

    def private(self, box: Box, others: Iterable[Box]) -> Packed:
        """Return the true points that are in a box and in none of the others."""
        points = self.positives[inside(box, self.positives)]
        return points[~covered(others, points)]


def _key(point: Packed) -> int:
    """Return a hash of 64 bits. Among 2 ** 18 points, two share one once in 500 million runs."""
    return hash(point.tobytes())


def moved(point: Packed, features: int | list[int], codes: int | Packed) -> Packed:
    """Return a copy of a point with some of its values changed."""
    result = point.copy()
    result[features] = codes
    return result
