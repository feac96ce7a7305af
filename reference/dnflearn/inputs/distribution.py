"""Distributions: the only source of random points, for searches and certificates alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dnflearn.base.points import word_count
from dnflearn.base.types import Packed


class Distribution(Protocol):
    """A way to draw the points on which a hypothesis is judged."""

    @property
    def name(self) -> str:
        """What to call its points, such as "uniform inputs"."""

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent points, using no randomness but the generator's."""


@dataclass(frozen=True)
class Uniform:
    """Each of ``n`` bits is a fair coin."""

    n: int
    name = "uniform inputs"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent uniform points."""
        points = rng.integers(0, 1 << 64, (m, word_count(self.n)), dtype=np.uint64)
        points[:, -1] >>= np.uint64(-self.n % 64)
        return points
