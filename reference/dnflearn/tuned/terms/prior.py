"""Which variables the next term is likely to use, judging by the terms so far."""

from __future__ import annotations

import numpy as np

from dnflearn.core.types import Floats
from dnflearn.tuned.terms.cover import Cube
from dnflearn.tuned.terms.masks import to_bits

_FIRST_WIDTH = 4
_SMOOTHING = 3


class Prior:
    """Counts of how often each value of each variable was in an anchor, and then in its term."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._terms = 0
        self._ones = np.zeros(n)
        self._used_ones = np.zeros(n)
        self._used = np.zeros(n)

    def add(self, cube: Cube) -> None:
        """Count a new term."""
        anchor, care = to_bits(cube.anchor, self._n), to_bits(cube.care, self._n)
        self._terms += 1
        self._ones += anchor
        self._used += care
        self._used_ones += care & anchor

    def chances(self, anchor: int) -> Floats:
        """Return each variable's chance of being in the term of a positive point.

        The variables that no term has used share the Good-Turing estimate of novelty, so any
        number of idle inputs costs about one query a term.
        """
        seen = self._used > 0
        count = int(np.count_nonzero(seen))
        once = np.count_nonzero(self._used == 1)
        novelty = (once + 0.1) / (self._terms + 1) if count else _FIRST_WIDTH
        unseen = min(0.5, novelty / max(1, self._n - count))
        usual = self._used.sum() / (max(1, count) * (self._terms + 1))
        by_variable = (self._used + _SMOOTHING * usual) / (self._terms + _SMOOTHING)
        used = np.where(to_bits(anchor, self._n), self._used_ones, self._used - self._used_ones)
        by_value = (used + _SMOOTHING * by_variable) / (self._alike(anchor) + _SMOOTHING)
        return np.where(seen, by_value, unseen)

    def rarity(self, cube: Cube) -> float:
        """Return one over the share of positive points that lie in a cube, up to a billion."""
        alike = self._alike(cube.anchor)[to_bits(cube.care, self._n).view(np.bool_)]
        return 1 / max(float(((alike + 2) / (self._terms + 4)).prod()), 1e-9)

    def _alike(self, anchor: int) -> Floats:
        return np.where(to_bits(anchor, self._n), self._ones, self._terms - self._ones)
