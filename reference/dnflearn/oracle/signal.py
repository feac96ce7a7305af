"""A Boolean or real target, seen as a function with values in [-1, 1]."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.design import Design
from dnflearn.base.types import Floats, Packed
from dnflearn.fast import walsh_hadamard
from dnflearn.oracle.probe import Probe


class Signal:
    """A probe whose answers become numbers: +1 or -1, or a real divided by the ``unit``.

    The unit is the oracle's bound, unless that is too loose for any certificate.
    """

    def __init__(self, probe: Probe[Any], unit: Fraction) -> None:
        self.probe, self.n, self.unit = probe, probe.n, unit

    def _scaled(self, answers: NDArray[Any]) -> Floats:
        if answers.dtype == np.bool_:
            return np.where(answers, -1.0, 1.0)
        values: Floats = answers.clip(-float(self.unit), float(self.unit))
        values /= float(self.unit)
        return values

    def values(self, points: Packed, *, keep: bool = True) -> Floats:
        """Ask for some points, as `Probe.ask` does."""
        return self._scaled(self.probe.ask(points, keep=keep))

    def buckets(self, design: Design) -> Floats:
        """Ask for a design, and return its buckets with a row for each shift."""
        cells = walsh_hadamard(self._scaled(design.ask(self.probe)))
        cells /= cells.shape[1]
        return cells
