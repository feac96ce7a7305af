"""The terms found so far, and points that avoid them."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dnflearn.base.points import blocks, from_integers, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Term, agreeing
from dnflearn.searches.terms.masks import any_bit

MAX_TERMS = 1 << 12  # Nobody reads a longer formula, and every point is compared with each term.
_STEERING_MOVES = 12  # A point that is still covered is given up: another start costs no query.
_BLOCK_WORDS = 1 << 17  # Points are compared in blocks of 1 MiB, which stay in the cache.
_FEW_CUBES = 48  # Up to here a loop is faster than one call of NumPy.


@dataclass(eq=False)
class Cube:
    """A term as it grows: the points that agree with the positive point ``anchor`` on ``care``."""

    anchor: int
    care: int = 0

    def covers(self, point: int) -> bool:
        """Say whether a point lies inside."""
        return not (point ^ self.anchor) & self.care

    def term(self) -> Term:
        """Return the term that it is now."""
        return agreeing(self.anchor, self.care)


def readable(n: int, terms: Iterable[Term], names: Iterable[str] | None) -> DNF:
    """Return a DNF with its shortest terms first, in an order that does not depend on chance."""
    return DNF(n, sorted(terms, key=lambda term: (len(term), term.literals)), names)


class Cover:
    """A changing list of cubes, mirrored in arrays with a row for each word."""

    def __init__(self, n: int) -> None:
        self.n = n
        self.cubes: list[Cube] = []
        self._care = self._value = np.zeros((word_count(n), 0), np.uint64)

    def add(self, cube: Cube) -> None:
        """Add a cube, which must not change while it is here."""
        care, value = from_integers([cube.care, cube.anchor & cube.care], self.n)
        self.cubes.append(cube)
        self._care = np.concatenate([self._care, care[:, None]], axis=1)
        self._value = np.concatenate([self._value, value[:, None]], axis=1)

    def remove(self, cube: Cube) -> None:
        """Take a cube out."""
        place = self.cubes.index(cube)
        del self.cubes[place]
        self._care = np.delete(self._care, place, axis=1)
        self._value = np.delete(self._value, place, axis=1)

    def covering(self, point: int) -> list[Cube]:
        """Return the cubes that hold a point."""
        if len(self.cubes) <= _FEW_CUBES:
            return [cube for cube in self.cubes if not (point ^ cube.anchor) & cube.care]
        words = np.frombuffer(point.to_bytes(8 * len(self._care), "little"), "<u8")
        inside = ((self._care & words[:, None]) == self._value).all(axis=0)
        return [self.cubes[place] for place in inside.nonzero()[0].tolist()]

    def compare(self, points: Packed, labels: Booleans) -> tuple[Booleans, dict[Cube, int]]:
        """Return which points are covered, and the row of a negative in each cube that has one."""
        covered = np.zeros(len(points), np.bool_)
        broken: dict[Cube, int] = {}
        for block in blocks(len(points), _BLOCK_WORDS // max(1, self._care.size)):
            inside = ((points[block, :, None] & self._care) == self._value).all(axis=1)
            covered[block] = inside.any(axis=1)
            wrong = np.flatnonzero(covered[block] & ~labels[block])
            if wrong.size:
                for place in np.flatnonzero(inside[wrong].any(axis=0)):
                    row = wrong[inside[wrong, place].argmax()]
                    broken.setdefault(self.cubes[place], block.start + int(row))
        return covered, broken

    def steer(
        self, point: int, movable: Iterable[int], rng: random.Random, allowed: Cube | None = None
    ) -> int | None:
        """Move a point out of every cube but ``allowed``, or return None.

        An answer inside a known term would say nothing. Each move flips a variable from the first
        of the ``movable`` sets that has one of the term's, and none is flipped twice.
        """
        start = point
        for _ in range(_STEERING_MOVES):
            inside = [cube.care for cube in self.covering(point) if cube is not allowed]
            if not inside:
                return point
            exits = inside[0] & ~(point ^ start)
            choice = next((exits & variables for variables in movable if exits & variables), 0)
            if not choice:
                break
            shared = choice
            for care in inside[1:]:
                shared = shared & care or shared
            point ^= any_bit(shared, rng)
        return None
