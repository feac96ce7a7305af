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

_HEAD_START = 2500
_MOST_QUERIES = 1 << 17


def tolerated_error(theta: Fraction) -> Fraction:
    """Return how often a formula may differ from the target."""
    return theta / 8


def listing_threshold(theta: Fraction) -> Fraction:
    """Return the least magnitude to list, of values that are within ``theta / 4``."""
    return theta * 3 / 4


class Surrogate:
    """A term search that races the spectral one, with a head start and then an equal share."""

    def __init__(
        self, probe: Probe[np.bool_], theta: Fraction, delta: Fraction, rng: np.random.Generator
    ) -> None:
        self._probe, self._theta = probe, theta
        self._learner = Learner(probe, tolerated_error(theta), delta, "terms", rng)
        self._spent = 0
        self._too_hard = False

    @property
    def energy(self) -> float:
        """The estimated mean square of the target less the formula."""
        return 4 * self._learner.estimate

    def run(self) -> dict[Frequency, float] | None:
        """Spend its share of the queries, and return the coefficients if they are certified."""
        if self._too_hard:
            return None
        probe, before = self._probe, self._probe.spent
        share = min(_HEAD_START + before - self._spent, _MOST_QUERIES) - self._spent
        # The caller reads the table rather than pass half of it.
        most = probe.limit if probe.table_cost() is None else 1 << (probe.n - 1)
        certified = self._learner.run(min(before + share, most))
        if not certified and self._learner.estimate <= tolerated_error(self._theta):
            certified = self._learner.run(
                min(before + share + self._learner.certificate_cost, most)
            )
        self._spent += probe.spent - before
        return self.coefficients() if certified else None

    def coefficients(self) -> dict[Frequency, float] | None:
        """Return the best formula's large coefficients, or None if they are too hard to compute."""
        formula = self._learner.results()[0].hypothesis
        try:
            spectrum = exact.spectrum(formula, at_least=listing_threshold(self._theta))
        except LimitError:
            self._too_hard = True
            return None
        return {key: float(value) for key, value in spectrum.items()}
