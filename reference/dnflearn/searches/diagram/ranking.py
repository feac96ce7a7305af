"""One order of the variables, pieced together from the diagrams of all the outputs.

A variable that few inputs reach in one output, and that is hard to place there, is often near the
top of another. So each output of an adder can take its lower bits' order from its neighbours.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

_NEWS = 0.25  # The order is fitted again once this share of the outputs has reported anew.


class Ranking:
    """Fits a variable's mass in each output as the output's weight times the variable's."""

    def __init__(self) -> None:
        self._masses: dict[int, Mapping[int, float]] = {}
        self._order: list[int] = []
        self._news = 0

    def note(self, output: int, masses: Mapping[int, float]) -> None:
        """Record the share of all inputs on which an output's diagram tests each variable."""
        if masses := {variable: mass for variable, mass in masses.items() if mass}:
            self._masses[output] = masses
            self._news += 1

    def order(self) -> list[int]:
        """Return the variables that the outputs test, weightiest first, or none for one output."""
        if len(self._masses) > 1 and self._news >= _NEWS * len(self._masses):
            self._order, self._news = self._fitted(), 0
        return self._order

    def _fitted(self) -> list[int]:
        """Solve for the logarithms by least squares, trusting a mass as far as it is large."""
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import lsqr

        entries = [(j, v, mass) for j, row in self._masses.items() for v, mass in row.items()]
        outputs, variables, masses = map(np.array, zip(*entries, strict=True))
        known, places = np.unique(variables, return_inverse=True)
        trust, rows = np.sqrt(masses), np.tile(np.arange(len(entries)), 2)
        design = csr_array((np.tile(trust, 2), (rows, np.r_[places, len(known) + outputs])))
        weights = lsqr(design, trust * np.log(masses))[0][: len(known)]
        return list(known[np.argsort(-weights, stable=True)].tolist())
