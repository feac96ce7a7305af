"""The answers that the term search has seen, and what they say of a cube."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import from_integers, to_integers, word_count
from dnflearn.base.types import Booleans, Indices, Packed
from dnflearn.searches.terms.cover import Cube

MAX_EVIDENCE_BITS = 1 << 32  # 512 MiB, for the searches of all outputs together.
_COMPARED = 16  # What this many negatives share pins a missing literal down.
_WITNESSES = 64  # Some for each literal of a term.


class Points:
    """The points that got one answer, with a row for each word, so that a cube reads few rows."""

    def __init__(self, n: int) -> None:
        self._n, self._size = n, 0
        self._rows = np.empty((word_count(n), 0), np.uint64)
        self._drawn = np.empty(0, np.bool_)
        self._pending: list[tuple[Packed, Booleans, bool]] = []

    def add(self, points: Packed, chosen: Booleans, *, drawn: bool) -> None:
        """Keep the chosen points, which may be draws. They are filed only when next looked at."""
        self._pending.append((points, chosen, drawn))

    def inside(self, cube: Cube, most: int | None = None, *, drawn: bool = False) -> list[int]:
        """Return the latest points inside a cube, or only those that were ``drawn``."""
        inside = self._distances(cube)[0] == 0
        if drawn:
            inside &= self._drawn[: self._size]
        return self._points(inside.nonzero()[0][-(most or 0) :])

    def around(self, cube: Cube) -> tuple[list[int], int]:
        """Return the latest points inside a cube, and failing that its idle literals.

        A literal is idle unless it keeps out a point that the rest of the cube lets in.
        """
        distances, gaps, words = self._distances(cube)
        near = (distances <= 1).nonzero()[0]
        if len(inside := near[distances[near] == 0]):
            return self._points(inside[-_COMPARED:]), 0
        needed = np.zeros((1, len(self._rows)), np.uint64)
        needed[0, words] = np.bitwise_or.reduce(gaps.take(near, axis=1), axis=1)
        return [], cube.care ^ to_integers(needed)[0]

    def witnesses(self, cube: Cube) -> list[int]:
        """Return the latest points that exactly one of a cube's literals keeps out."""
        return self._points((self._distances(cube)[0] == 1).nonzero()[0][-_WITNESSES:])

    def remove(self, point: int) -> int:
        """Forget a point, and return how often it was drawn."""
        places = (self._distances(Cube(point, (1 << self._n) - 1))[0] == 0).nonzero()[0]
        draws = int(self._drawn[places].sum())
        for place in reversed(places.tolist()):
            self._size -= 1
            self._rows[:, place] = self._rows[:, self._size]
            self._drawn[place] = self._drawn[self._size]
        return draws

    def _distances(self, cube: Cube) -> tuple[NDArray[np.integer], Packed, Indices | slice]:
        """Count the literals that each point breaks; also give those, and their words."""
        if self._pending:
            self._file()
        masks = from_integers([cube.anchor, cube.care], self._n)
        if len(self._rows) == 1:
            gaps = self._rows[:, : self._size] ^ masks[0]
            gaps &= masks[1]
            return np.bitwise_count(gaps[0]), gaps, slice(None)
        words = masks[1].nonzero()[0]
        gaps = (self._rows[words, : self._size] ^ masks[0, words, None]) & masks[1, words, None]
        return np.bitwise_count(gaps).sum(axis=0, dtype=np.uint32), gaps, words

    def _file(self) -> None:
        batches, choices, kinds = zip(*self._pending, strict=True)
        self._pending.clear()
        chosen = np.concatenate(choices)
        points = np.concatenate(batches).compress(chosen, axis=0)
        start, self._size = self._size, self._size + len(points)
        if self._size > len(self._drawn):
            rows, drawn = self._rows[:, :start], self._drawn[:start]
            self._rows = np.empty((len(rows), 3 * self._size // 2 + 16), np.uint64)
            self._drawn = np.empty(self._rows.shape[1], np.bool_)
            self._rows[:, :start], self._drawn[:start] = rows, drawn
        self._rows[:, start : self._size] = points.T
        self._drawn[start : self._size] = (
            any(kinds) and np.repeat(kinds, list(map(len, batches)))[chosen]
        )

    def _points(self, places: Indices) -> list[int]:
        return to_integers(self._rows.take(places, axis=1).T)


@dataclass
class Tally:
    """How many ``points`` all the term searches of a run hold."""

    points: int = 0


class Evidence:
    """The ``positives`` and the ``negatives``, less the answers that were put down to noise.

    Those are the ``exceptions``, and ``stray_draws`` counts the draws among them.
    """

    def __init__(self, n: int, tally: Tally) -> None:
        self.positives, self.negatives = Points(n), Points(n)
        self.exceptions: set[tuple[int, bool]] = set()
        self.stray_draws = self.size = 0
        self._most, self._tally = MAX_EVIDENCE_BITS // (64 * word_count(n)), tally

    @property
    def full(self) -> bool:
        """Whether the run has met its limit of memory."""
        return self._tally.points >= self._most

    def add(self, points: Packed, labels: Booleans, *, drawn: bool = False) -> None:
        """Keep answers, at points that may have been drawn from the distribution."""
        self.positives.add(points, labels, drawn=drawn)
        self.negatives.add(points, ~labels, drawn=drawn)
        self.size += len(points)
        self._tally.points += len(points)

    def release(self) -> None:
        """Leave its room to the other searches, when its own ends."""
        self._tally.points -= self.size

    def dismiss(self, point: int, *, label: bool) -> None:
        """Make an answer an exception."""
        self.exceptions.add((point, label))
        self.stray_draws += (self.positives if label else self.negatives).remove(point)
