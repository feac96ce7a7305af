"""Optimal query trees for every class of functions of one or two variables.

Function number i is true at x if bit x of i is set, and a class is a mask of such numbers.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import to_frequency, to_mask
from dnflearn.base.types import Booleans


class Classes:
    """All classes of functions, under the distribution proportional to the points' ``masses``."""

    def __init__(self, masses: Sequence[int]) -> None:
        self._points = len(masses)
        self._functions = range(1 << len(masses))
        self._mass = [
            Fraction(sum(masses[x] for x in to_frequency(f)), sum(masses)) for f in self._functions
        ]
        self._masks = np.arange(1 << len(self._functions))
        self.sizes = np.bitwise_count(self._masks)

    def distances(self) -> list[Fraction]:
        """Return the positive distances that two functions can have."""
        return sorted(set(self._mass) - {0})

    def separated(self, distance: Fraction) -> Booleans:
        """Say of each class whether its members lie at least ``distance`` apart."""
        apart = np.ones(len(self._masks), np.bool_)
        for f, g in combinations(self._functions, 2):
            if self._mass[f ^ g] < distance:
                apart &= self._masks & to_mask((f, g)) != to_mask((f, g))
        return apart

    def learned(self, epsilon: Fraction, *, accept_equal: bool) -> list[NDArray[np.uint8]]:
        """Return, for q = 0, 1, ... queries, how many members of each class the best tree learns.

        A leaf may name any hypothesis. It learns the members within less than ``epsilon`` of it,
        and with ``accept_equal`` also those at exactly ``epsilon``.
        """
        near = [d < epsilon or (accept_equal and d == epsilon) for d in self._mass]
        balls = (self._among(f for f in self._functions if near[f ^ h]) for h in self._functions)
        best = [np.maximum.reduce([self.sizes[ball] for ball in balls])]
        answers = [
            self._among(f for f in self._functions if f >> x & 1) for x in range(self._points)
        ]
        for _ in answers:
            splits = [best[-1][true] + best[-1][self._masks ^ true] for true in answers]
            best.append(np.maximum.reduce(splits))
        return best

    def _among(self, functions: Iterable[int]) -> NDArray[np.int64]:
        return self._masks & to_mask(functions)
