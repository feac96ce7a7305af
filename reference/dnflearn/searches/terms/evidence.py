"""Every answer that the term search has seen, stored by variable for 64 points a word."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import blocks, pack, to_frequency, to_integers, unpack
from dnflearn.base.types import Bits, Booleans, Indices, Packed
from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.masks import from_bits, to_bits

MAX_EVIDENCE_BITS = 1 << 32  # 512 MiB.
_WITNESSES = 8  # Few other variables agree with a literal on this many negatives by chance.
_THIN_PROOF = 3  # Noise can account for this many negatives.
_NEGATIVE, _POSITIVE, _DRAWN = -3, -2, -1  # The last rows; drawn marks the uniform points.


class Evidence:
    """A row of bits for each variable, with a column for each answered point.

    The ``exceptions`` are points whose answers are put down to noise, and count for nothing.
    """

    def __init__(self, n: int) -> None:
        self.n = n
        self.size = 0
        self.exceptions: set[int] = set()
        self._rows = np.zeros((n + 3, 1), np.uint64)

    @property
    def full(self) -> bool:
        """Whether it has met its limit of memory."""
        return self.size * self.n >= MAX_EVIDENCE_BITS

    def add(self, points: Packed, labels: Booleans, drawn: Booleans) -> None:
        """Keep answers; ``drawn`` says which points were uniform draws."""
        if self.size + len(points) > 64 * self._rows.shape[1]:
            words = (self.size + len(points)) * 3 // 128 + 1
            self._rows = np.pad(self._rows, ((0, 0), (0, words - self._rows.shape[1])))
        for block in blocks(len(points), (1 << 24) // self.n):
            start, offset = divmod(self.size, 8)
            bits = np.zeros((self.n + 3, offset + block.stop - block.start), np.uint8)
            bits[: self.n, offset:] = unpack(points[block], self.n).T
            bits[self.n :, offset:] = ~labels[block], labels[block], drawn[block]
            octets = np.packbits(bits, axis=1, bitorder="little")
            self._rows.view(np.uint8)[:, start : start + octets.shape[1]] |= octets
            self.size += block.stop - block.start

    def dismiss(self, point: int) -> None:
        """Make a point an exception."""
        self.exceptions.add(point)
        self._rows[_NEGATIVE:] &= ~self._inside(Cube(point, (1 << self.n) - 1))

    def negatives(self, cube: Cube, most: int) -> list[int]:
        """Return the latest negative points inside a cube."""
        return self._points(self._inside(cube) & self._rows[_NEGATIVE], most)

    def drawn_positives(self, cube: Cube, most: int) -> list[int]:
        """Return the latest positive uniform draws inside a cube."""
        return self._points(self._inside(cube) & self._rows[_DRAWN] & self._rows[_POSITIVE], most)

    def unproved(self, cube: Cube) -> list[int]:
        """Return the variables that a cube could drop without taking in a known negative."""
        variables = to_frequency(cube.care)
        return [variables[place] for place in np.flatnonzero(~self._witnesses(cube).any(axis=1))]

    def thin_proofs(self, cube: Cube) -> list[int]:
        """Return the negatives that prove a literal which at most three points prove."""
        witnesses = (set(self._points(marks, _WITNESSES)) for marks in self._witnesses(cube))
        return [x for points in witnesses if len(points) <= _THIN_PROOF for x in sorted(points)]

    def stand_ins(self, cube: Cube) -> int:
        """Return the variables that would keep out the same negatives as one of the literals."""
        witnesses = self._witnesses(cube)
        literals, columns = np.divmod(_columns(witnesses.ravel()), 64 * witnesses.shape[1])
        latest = literals != np.append(literals, [-1] * _WITNESSES)[_WITNESSES:]
        gaps = self._bits(columns[latest]) ^ to_bits(cube.anchor, self.n)
        starts = np.flatnonzero(np.diff(literals[latest], prepend=-1))
        return from_bits(np.minimum.reduceat(gaps, starts).max(axis=0, initial=0)) & ~cube.care

    def _witnesses(self, cube: Cube) -> Packed:
        """Mark, for each literal, the negatives that it alone keeps out."""
        violated = self._violations(cube)
        earlier = np.bitwise_or.accumulate(violated, axis=0)
        twice = np.bitwise_or.reduce(earlier[:-1] & violated[1:], axis=0)
        witnesses: Packed = violated & (self._rows[_NEGATIVE] & ~twice)
        return witnesses

    def dispensable(self, cubes: list[Cube]) -> list[Cube]:
        """Return cubes that can all go while the rest still cover the same positive points.

        Each of the rest then has a positive point to itself. Small cubes go first.
        """
        covers = np.zeros(self.size, np.intp)
        for cube in cubes:
            covers[self._positives(cube)] += 1
        spare = []
        for cube in sorted(cubes, key=lambda cube: -cube.care.bit_count()):
            columns = self._positives(cube)
            if (covers[columns] > 1).all():
                covers[columns] -= 1
                spare.append(cube)
        return spare

    def _positives(self, cube: Cube) -> Indices:
        return _columns(self._inside(cube) & self._rows[_POSITIVE])

    def _violations(self, cube: Cube) -> Packed:
        term = cube.term()
        flips = np.array([-value for value in term.values()], np.int64).view(np.uint64)
        return self._rows[list(term)] ^ flips[:, None]

    def _inside(self, cube: Cube) -> Packed:
        inside: Packed = ~np.bitwise_or.reduce(self._violations(cube), axis=0)
        return inside

    def _points(self, marks: Packed, most: int) -> list[int]:
        return to_integers(pack(self._bits(_columns(marks)[-most:]))) if marks.any() else []

    def _bits(self, columns: Indices) -> Bits:
        octets = self._rows.view(np.uint8)[: self.n, columns >> 3]
        bits: Bits = (octets.T >> (columns[:, None] & 7).astype(np.uint8)) & np.uint8(1)
        return bits


def _columns(marks: Packed) -> Indices:
    words = np.flatnonzero(marks)
    rows, places = unpack(marks[words, None], 64).nonzero()
    return 64 * words[rows] + places
