"""The answers that the term search has seen, and what they say of a cube."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import from_integers, to_integers, word_count
from dnflearn.base.types import Booleans, Indices, Packed
from dnflearn.searches.terms.cover import Cube

MAX_EVIDENCE_BITS = 1 << 32  # 512 MiB, for the searches of all outputs together.
_COMPARED = 16  # What this many negatives share pins a missing literal down.
_WORDS_IN_A_BYTE = 3  # The count of a fourth word's bits could overflow.


class Points:
    """The points with one ``label``, with a row for each word, so that a cube reads few rows."""

    def __init__(self, n: int, *, label: bool) -> None:
        self._n, self._label, self._size = n, label, 0
        self._rows = np.empty((word_count(n), 0), np.uint64)
        self._drawn = np.empty(0, np.bool_)
        self.pending: list[tuple[Packed, Booleans, bool]] = []
        """Answers of both kinds, which may be draws. They are filed only when next looked at."""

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
        distances, gaps = self._distances(cube)
        near = (distances <= 1).nonzero()[0]
        if np.count_nonzero(outside := distances[near]) < len(near):
            return self._points(near[outside == 0][-_COMPARED:]), 0
        idle = cube.care
        for word, row in gaps.items():
            idle ^= int(np.bitwise_or.reduce(row[near])) << 64 * word
        return [], idle

    def remove(self, point: int) -> int:
        """Forget a point, and return how often it was drawn."""
        self._file()
        same = self._rows[:, : self._size] == from_integers([point], self._n).T
        places = same.all(axis=0).nonzero()[0]
        draws = int(self._drawn[places].sum())
        for place in reversed(places.tolist()):
            self._size -= 1
            self._rows[:, place] = self._rows[:, self._size]
            self._drawn[place] = self._drawn[self._size]
        return draws

    def _distances(self, cube: Cube) -> tuple[NDArray[np.integer], dict[int, Packed]]:
        """Count the literals that each point breaks, and give those for each word with any."""
        self._file()
        care = cube.care
        gaps: dict[int, NDArray[Any]] = {}
        counts: NDArray[np.integer] | None = None
        while care or counts is None:
            word = max(care.bit_length() - 1, 0) >> 6
            mask = care >> 64 * word
            care ^= mask << 64 * word
            row = gaps[word] = self._rows[word, : self._size] ^ (cube.anchor >> 64 * word & mask)
            row &= mask
            broken = np.bitwise_count(row)
            counts = broken if counts is None else counts + broken
            counts = counts.astype(np.uint32) if len(gaps) == _WORDS_IN_A_BYTE else counts
        return counts, gaps

    def _file(self) -> None:
        if not self.pending:
            return
        batches, answers, kinds = zip(*self.pending, strict=True)
        self.pending.clear()
        labels = np.concatenate(answers) if len(answers) > 1 else answers[0]
        points = np.concatenate(batches) if len(batches) > 1 else batches[0]
        points = points.compress(chosen := labels if self._label else ~labels, axis=0)
        start, self._size = self._size, self._size + len(points)
        if self._size > len(self._drawn):
            rows, drawn = self._rows[:, :start], self._drawn[:start]
            self._rows = np.empty((len(rows), 3 * self._size // 2 + 16), np.uint64)
            self._drawn = np.empty(self._rows.shape[1], np.bool_)
            self._rows[:, :start], self._drawn[:start] = rows, drawn
        self._rows[:, start : self._size] = points.T
        self._drawn[start : self._size] = (
            any(kinds) and np.array(kinds).repeat(list(map(len, batches)))[chosen]
        )

    def _points(self, places: Indices) -> list[int]:
        return to_integers(self._rows.take(places, axis=1).T) if len(places) else []


@dataclass
class Tally:
    """How many ``points`` all the term searches of a run hold."""

    points: int = 0


class Evidence:
    """The ``positives`` and the ``negatives``, less the answers that were put down to noise.

    Those are the ``exceptions``, and ``stray_draws`` counts the draws among them.
    """

    def __init__(self, n: int, tally: Tally) -> None:
        self.positives, self.negatives = Points(n, label=True), Points(n, label=False)
        self.exceptions: set[tuple[int, bool]] = set()
        self.stray_draws = self.size = 0
        self._most, self._tally = MAX_EVIDENCE_BITS // (64 * word_count(n)), tally

    @property
    def full(self) -> bool:
        """Whether the run has met its limit of memory."""
        return self._tally.points >= self._most

    def add(self, points: Packed, labels: Booleans, *, drawn: bool = False) -> None:
        """Keep answers, at points that may have been drawn from the distribution."""
        self.positives.pending.append(batch := (points, labels, drawn))
        self.negatives.pending.append(batch)
        self.size += len(points)
        self._tally.points += len(points)

    def release(self) -> None:
        """Leave its room to the other searches, when its own ends."""
        self._tally.points -= self.size

    def dismiss(self, point: int, *, label: bool) -> None:
        """Make an answer an exception."""
        self.exceptions.add((point, label))
        self.stray_draws += (self.positives if label else self.negatives).remove(point)
