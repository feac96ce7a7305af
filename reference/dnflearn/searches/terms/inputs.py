"""What the term search knows of the distribution, from points that it draws but does not ask."""

from __future__ import annotations

import random
from functools import cached_property

import numpy as np

from dnflearn.base.points import from_integers, to_integers, unpack
from dnflearn.base.types import Floats
from dnflearn.inputs.distribution import Distribution
from dnflearn.searches.terms.cover import Cube

_POOL, _POOL_BITS = 1 << 10, 1 << 26  # Shares down to a percent can be counted, within 8 MiB.
_BY_CHANCE = 2  # A small cube holds its own anchor, and seldom more than this many points in all.
_RECURRING = 8  # A point this often in the pool is common, even if the pool repeats a few rows.


class FairBits:
    """Uniform inputs, where a cube's share follows from its width."""

    uniform = True

    def __init__(self, n: int, rng: random.Random) -> None:
        self._n, self._rng = n, rng

    def point(self) -> int:
        """Return a random point."""
        return self._rng.getrandbits(self._n)

    def mass(self, cube: Cube) -> float:
        """Return the share of the inputs that lie in a cube."""
        return 0.5 ** cube.care.bit_count()

    def point_mass(self, point: int) -> float:
        """Return the chance of a common point, and 0 for any other.

        None is common here: where single points matter, the truth table can be read.
        """
        return 0.0


class Pool(FairBits):
    """Any other inputs, judged by a sample of them."""

    uniform = False

    def __init__(self, n: int, rng: random.Random, distribution: Distribution) -> None:
        super().__init__(n, rng)
        size = max(2 * _RECURRING, min(_POOL, _POOL_BITS // n))
        self._packed = distribution.draw(np.random.default_rng(rng.getrandbits(64)), size)
        self._points = to_integers(self._packed)

    def point(self) -> int:
        return self._rng.choice(self._points)

    def mass(self, cube: Cube) -> float:
        """Count the pool's points in a cube; for a small one, take the bits as independent."""
        return max(self._product(cube), (self._count(cube) - _BY_CHANCE) / len(self._points))

    def point_mass(self, point: int) -> float:
        count = self._points.count(point)
        if count >= _RECURRING:
            return count / len(self._points)
        return self._product(Cube(point, (1 << self._n) - 1))

    def _count(self, cube: Cube) -> int:
        anchor, care = from_integers([cube.anchor, cube.care], self._n)
        words = care.nonzero()[0]
        gaps = (self._packed[:, words] ^ anchor[words]) & care[words]
        return len(gaps) - int(np.count_nonzero(gaps.any(axis=1)))

    def _product(self, cube: Cube) -> float:
        anchor, care = unpack(from_integers([cube.anchor, cube.care], self._n), self._n) == 1
        return float(np.where(anchor[care], self._ones[care], 1 - self._ones[care]).prod())

    @cached_property
    def _ones(self) -> Floats:
        ones: Floats = unpack(self._packed, self._n).sum(axis=0) + 0.5
        return ones / (len(self._points) + 1)
