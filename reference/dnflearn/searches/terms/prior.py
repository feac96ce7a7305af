"""Which variables the next term is likely to use, judging by the terms so far."""

from __future__ import annotations

import numpy as np

from dnflearn.base.types import Floats
from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.masks import to_bits

_FIRST_WIDTH = 4  # The guess at a term's width before any is found; rules are mostly short.
_SMOOTHING = 3  # A variable's own counts outweigh the average after this many terms.


class Prior:
    """Counts of how often each value of each variable was in an anchor, and then in its term."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._terms = 0
        self.relevant = 0
        self._found = np.zeros(n)
        self._ones = np.zeros(n)
        self._used_ones = np.zeros(n)
        self._used = np.zeros(n)

    def note(self, variable: int) -> None:
        """Count a literal as soon as it is found, so that the terms under way gain by it."""
        self.relevant += not self._found[variable]
        self._found[variable] += 1

    def add(self, cube: Cube) -> None:
        """Count a new term."""
        anchor, care = to_bits(cube.anchor, self._n), to_bits(cube.care, self._n)
        self._terms += 1
        self._ones += anchor
        self._used += care
        self._used_ones += care & anchor

    def chances(self, anchor: int) -> Floats:
        """Return each variable's chance of being in the term of a positive point.

        The variables not yet found share a Good-Turing estimate of novelty, so any
        number of idle inputs costs about one query a term.
        """
        width = (self._used.sum() + _FIRST_WIDTH) / (self._terms + 1)
        rare = np.count_nonzero((self._found > 0) & (self._found <= 2))  # A term may be met twice.
        novelty = (rare + 1) / (self._found.sum() + 1)
        even = min(0.5, float(width) / self._n)
        unseen = min(even, float(width * novelty) / max(1, self._n - self.relevant))
        usual = max(even, min(0.5, float(width * (1 - novelty)) / max(1, self.relevant)))
        by_variable = (self._used + _SMOOTHING * usual) / (self._terms + _SMOOTHING)
        used = np.where(to_bits(anchor, self._n), self._used_ones, self._used - self._used_ones)
        by_value = (used + _SMOOTHING * by_variable) / (self._alike(anchor) + _SMOOTHING)
        return np.where(self._found > 0, by_value, unseen)

    def rarity(self, cube: Cube) -> float:
        """Return one over the share of positive points that lie in a cube, up to a billion."""
        alike = self._alike(cube.anchor)[to_bits(cube.care, self._n).view(np.bool_)]
        return 1 / max(float(((alike + 2) / (self._terms + 4)).prod()), 1e-9)

    def _alike(self, anchor: int) -> Floats:
        return np.where(to_bits(anchor, self._n), self._ones, self._terms - self._ones)
