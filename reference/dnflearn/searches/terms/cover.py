"""The terms found so far, and points that avoid them. Points and sets of variables are integers."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import compress
from operator import and_

import numpy as np

from dnflearn.base.points import blocks, from_integers, to_frequency
from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Term, agreeing

MAX_TERMS = 1 << 12  # Nobody reads a longer formula, and every point is compared with each term.
_STEERING_MOVES = 12  # A point that is still covered is given up: another start costs no query.
_WORTH_A_TABLE = 3  # To keep and read one takes about as long as comparing so many cubes.
_FEW_BITS = 8  # So many are cleared one by one sooner than a mask is halved.
_BLOCK_WORDS = 1 << 17  # Points are compared in blocks of 1 MiB, which stay in the cache.


@dataclass(eq=False, slots=True)
class Cube:
    """A term as it grows: the points that agree with the positive point ``anchor`` on ``care``.

    In a cover it has a ``slot``, the bit that stands for it in a set of cubes. The ``verified``
    literals are known not to rest on noise.
    """

    anchor: int
    care: int = 0
    slot: int = 0
    verified: int = 0

    def covers(self, point: int) -> bool:
        """Say whether a point lies inside."""
        return not (point ^ self.anchor) & self.care

    def term(self) -> Term:
        """Return the term that it is now."""
        return agreeing(self.anchor, self.care)


def readable(n: int, terms: Iterable[Term], names: Iterable[str] | None) -> DNF:
    """Return a DNF with its shortest terms first, in an order that does not depend on chance."""
    return DNF(n, sorted(terms, key=lambda term: (len(term), term.literals)), names)


def single_bits(mask: int) -> Iterator[int]:
    """Yield each set bit of an integer, as a mask."""
    while mask:
        yield (bit := mask & -mask)
        mask ^= bit


class Cover:
    """A changing set of cubes, with tables that rule most of them out for any one point.

    A table gives, for each value of one byte of a point, the set of cubes that the value does not
    rule out. A byte gets one when it would spare enough comparisons with single cubes.
    """

    def __init__(self, n: int) -> None:
        self.n, self._bytes = n, (n + 7) // 8
        self._cubes: dict[int, Cube] = {}  # By the length of the slot; large integers hash badly.
        self._live = self._slots = self._tabled = 0
        self._tables: dict[int, list[int]] = {}
        self._readers: defaultdict[int, list[Cube]] = defaultdict(list)
        self._spared: defaultdict[int, float] = defaultdict(float)
        self._arrays: Packed | None = None

    def __len__(self) -> int:
        return len(self._cubes)

    @property
    def cubes(self) -> list[Cube]:
        """A new list of the cubes, oldest first."""
        return list(self._cubes.values())

    def add(self, cube: Cube) -> None:
        """Add a cube, which must not change while it is here."""
        cube.slot = 1 << self._slots
        self._slots += 1
        self._cubes[self._slots], self._arrays = cube, None
        self._live |= cube.slot
        for place in {variable >> 3 for variable in to_frequency(cube.care)}:
            self._readers[place].append(cube)
            if place in self._tables:
                self._enter(cube, place)
                continue
            self._spared[place] += self._passing(cube)  # Newer tables may have lowered the rest.
            if self._spared[place] > _WORTH_A_TABLE:
                self._spared[place] = sum(map(self._passing, self._readers[place]))
            if self._spared[place] > _WORTH_A_TABLE:
                self._tables[place], self._tabled = [-1] * 256, self._tabled | 255 << 8 * place
                for reader in self._readers[place]:
                    self._enter(reader, place)

    def _passing(self, cube: Cube) -> float:
        """Return the share of all points for which the tables do not rule a cube out."""
        return 0.5 ** (cube.care & self._tabled).bit_count()

    def _enter(self, cube: Cube, place: int) -> None:
        table, slot, care = self._tables[place], cube.slot, cube.care >> 8 * place & 255
        for value in _ruled_out(care, cube.anchor >> 8 * place & care):
            table[value] ^= slot

    def remove(self, cube: Cube) -> None:
        """Take a cube out."""
        del self._cubes[cube.slot.bit_length()]
        self._live ^= cube.slot
        self._arrays = None

    def covering(self, point: int) -> int:
        """Return the set of the cubes that hold a point."""
        slots, found = self._live, 0
        if self._tables:
            octets = point.to_bytes(self._bytes, "little")
            for place, table in self._tables.items():
                slots &= table[octets[place]]
        while slots:
            cube = self._cubes[slots.bit_length()]
            slots ^= cube.slot
            if not (point ^ cube.anchor) & cube.care:
                found |= cube.slot
        return found

    def members(self, slots: int) -> list[Cube]:
        """Return the cubes of a set."""
        return [self._cubes[slot.bit_length()] for slot in single_bits(slots)]

    def covered(self, points: Packed, labels: Booleans) -> tuple[Booleans, set[Cube]]:
        """Say of many points whether a cube holds each, and which cubes alone hold a true one."""
        cubes = self.cubes
        if not cubes:
            return np.zeros(len(points), np.bool_), set()
        if self._arrays is None:
            masks = [cube.care for cube in cubes] + [cube.anchor & cube.care for cube in cubes]
            self._arrays = from_integers(masks, self.n).T.reshape(-1, 2, len(cubes), 1)
        words, parts = {place >> 3 for place in self._readers} or {0}, []
        needed = np.zeros(len(cubes), np.bool_)
        for block in blocks(max(1, len(points)), _BLOCK_WORDS // len(cubes)):
            tests = (points[block, w] & self._arrays[w, 0] == self._arrays[w, 1] for w in words)
            inside = reduce(and_, tests)
            parts.append(counts := np.add.reduce(inside, dtype=np.uint16))
            needed[inside[:, (counts == 1) & labels[block]].argmax(axis=0)] = True
        return np.concatenate(parts) > 0, set(compress(cubes, needed.tolist()))

    def steer(self, point: int, movable: int, rng: random.Random, allowed: int = 0) -> int | None:
        """Move a point out of every cube but the ``allowed`` ones, or return None.

        An answer inside a known term would say nothing. Each move flips one of the ``movable``
        variables, which as many as possible of the cubes read, and none is flipped twice.
        """
        inside = self.covering(point) & ~allowed
        return self.leave(point, inside, movable, rng, allowed) if inside else point

    def leave(
        self, point: int, inside: int, movable: int, rng: random.Random, allowed: int
    ) -> int | None:
        """Do what `steer` does, for a point that is known to be ``inside`` these cubes."""
        for _ in range(_STEERING_MOVES):
            exits = movable
            while inside:
                care = self._cubes[last := inside.bit_length()].care
                if not care & movable:
                    return None
                exits, inside = exits & care or exits, inside ^ 1 << last - 1
            move = any_bit(exits, rng)
            point, movable = point ^ move, movable ^ move
            if not (inside := self.covering(point) & ~allowed):
                return point
        return None


def any_bit(mask: int, rng: random.Random) -> int:
    """Return one of an integer's set bits, chosen uniformly, as a mask."""
    rank, shift = int(rng.random() * mask.bit_count()), 0
    while rank > _FEW_BITS:
        half = mask.bit_length() // 2
        if rank < (count := (low := mask & ((1 << half) - 1)).bit_count()):
            mask = low
        else:
            mask, rank, shift = mask >> half, rank - count, shift + half
    for _ in range(rank):
        mask &= mask - 1
    return (mask & -mask) << shift


@cache
def _ruled_out(care: int, value: int) -> bytes:
    return bytes(octet for octet in range(256) if octet & care != value)
