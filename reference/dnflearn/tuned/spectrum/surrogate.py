"""Coefficients read from a learned formula that stands in for a Boolean target.

Two functions with values +1 and -1 that differ on a share e of the points have coefficients
within 2 e of each other. So a formula within theta / 8 gives every one to within theta / 4.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from dnflearn import exact
from dnflearn.core.errors import LimitError
from dnflearn.core.types import Frequency
from dnflearn.tuned.driver import Learner
from dnflearn.tuned.probe import Probe
from dnflearn.tuned.spectrum.bounds import listing_threshold, tolerated_error

_HEAD_START = 100
"""Its first queries, times theta: about twice what its certificate takes."""

_LONGEST_START = 2500
_MOST_QUERIES = 1 << 17
_PROMISING_ERROR = 0.1


class Surrogate:
    """A term search that races the spectral one.

    After a head start it may spend as much as its rival if its error is small, or else a quarter.
    """

    def __init__(
        self, probe: Probe[np.bool_], theta: Fraction, delta: Fraction, rng: np.random.Generator
    ) -> None:
        self._probe, self._theta = probe, theta
        self._learner = Learner(probe, tolerated_error(theta), delta, "terms", rng)
        self._start = min(int(_HEAD_START / theta), _LONGEST_START)
        self._spent = 0
        self._too_hard = False

    @property
    def energy(self) -> float:
        """The estimated mean square of the target less the formula."""
        return 4 * self._learner.estimate

    def run(self, price: int) -> dict[Frequency, float] | None:
        """Take its turn before the rival spends ``price``; return any certified coefficients."""
        if self._too_hard:
            return None
        probe, learner, before = self._probe, self._learner, self._probe.spent
        rival = (before + price - self._spent) // (1 if learner.estimate <= _PROMISING_ERROR else 4)
        until = before + min(self._start + rival, _MOST_QUERIES) - self._spent
        # The caller reads the table rather than pass half of it.
        most = probe.limit if probe.table_cost() is None else 1 << (probe.n - 1)
        if not learner.run(min(until, most)) and learner.estimate <= tolerated_error(self._theta):
            learner.run(min(until + learner.certificate_cost, most))
        self._spent += probe.spent - before
        return self.coefficients() if learner.certified else None

    def coefficients(self) -> dict[Frequency, float] | None:
        """Return the best formula's large coefficients, or None if they are too hard to compute."""
        formula = self._learner.results()[0].hypothesis
        try:
            spectrum = exact.spectrum(formula, at_least=listing_threshold(self._theta))
        except LimitError:
            self._too_hard = True
            return None
        return {key: float(value) for key, value in spectrum.items()}
