"""A Boolean or real target, seen as a function with values in [-1, 1]."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dnflearn.core.types import Floats, Packed
from dnflearn.tuned.probe import Probe


class Signal:
    """A probe whose answers become numbers: +1 or -1, or a real divided by its bound."""

    def __init__(self, probe: Probe[np.bool_] | Probe[np.float64]) -> None:
        self.probe = probe
        self.n = probe.n

    def scaled(self, answers: NDArray[np.bool_ | np.float64]) -> Floats:
        """Return the numbers that some answers stand for."""
        if answers.dtype == np.bool_:
            return np.where(answers, -1.0, 1.0)
        return answers / float(self.probe.oracle.bound)

    def values(self, points: Packed, *, keep: bool = True) -> Floats:
        """Ask for some points, as `Probe.ask` does."""
        return self.scaled(self.probe.ask(points, keep=keep))
