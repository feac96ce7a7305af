"""Coefficients read from a learned formula that stands in for a Boolean target.

Two functions with values +1 and -1 that differ on a share e of the points have coefficients
within 2 e of each other. So a formula within theta / 8 gives every one to within theta / 4. If its
exact spectrum is too hard, a formula twice as close leaves theta / 8 for estimating it instead.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from dnflearn import exact
from dnflearn.core.errors import LimitError
from dnflearn.core.function import BooleanFunction
from dnflearn.core.types import Frequency
from dnflearn.exact.answers.work import MAX_WORK
from dnflearn.tuned.driver import Learner
from dnflearn.tuned.probe import Probe
from dnflearn.tuned.spectrum.bounds import formula_shares, listing_threshold, tolerated_error

Coefficients: TypeAlias = dict[Frequency, float]
Estimator: TypeAlias = Callable[[BooleanFunction, Fraction, Fraction], Coefficients | None]
"""From a formula, theta and delta to a list that meets the contract, or None."""

_HEAD_START = 100
"""Its first queries, times theta: about twice what its certificate takes."""

_LONGEST_START = 2500
_MOST_QUERIES = 1 << 17
_PROMISING_ERROR = 0.1
_LEAST_WORK = 2_000_000
_WORK_TIMES_THETA_SQUARED = 25_000
"""Past this, an exact spectrum takes longer than estimating it."""


class Surrogate:
    """A term search that races the spectral one.

    After a head start it may spend as much as its rival if its error is small, or else a quarter.
    """

    def __init__(
        self,
        probe: Probe[np.bool_],
        theta: Fraction,
        delta: Fraction,
        rng: np.random.Generator,
        estimator: Estimator,
    ) -> None:
        self._probe, self._theta, self._rng, self._estimator = probe, theta, rng, estimator
        first, self._later_delta = formula_shares(delta)
        self._learner = Learner(probe, tolerated_error(theta), first, "terms", rng)
        self._start = min(int(_HEAD_START / theta), _LONGEST_START)
        self._spent = 0
        self._too_hard = self._finished = False

    def run(self, price: int) -> Coefficients | None:
        """Take its turn before the rival spends ``price``; return any certified coefficients."""
        if self._finished or not self._learn(price):
            return None
        found = self._coefficients()
        if found is not None or self._too_hard:
            self._finished = True
            return found
        self._too_hard, self._start = True, self._start + 3 * self._spent
        error = tolerated_error(self._theta / 2)
        self._learner = Learner(self._probe, error, self._later_delta, "terms", self._rng)
        return self.run(price)

    def _learn(self, price: int) -> bool:
        probe, learner, before = self._probe, self._learner, self._probe.spent
        rival = (before + price - self._spent) // (1 if learner.estimate <= _PROMISING_ERROR else 4)
        until = before + min(self._start + rival, _MOST_QUERIES) - self._spent
        # The caller reads the table rather than pass half of it.
        most = probe.limit if probe.table_cost() is None else 1 << (probe.n - 1)
        if not learner.run(min(until, most)) and learner.estimate <= tolerated_error(self._theta):
            learner.run(min(until + learner.certificate_cost, most))
        self._spent += probe.spent - before
        return learner.certified

    def finish(self, energy: float) -> tuple[Coefficients, bool] | None:
        """Use up a small budget. Return a list, and whether it is certified, if the formula
        leaves less than a rival's residual ``energy``.
        """
        if self._finished or self._probe.remaining > _MOST_QUERIES:
            return None
        self._learner.complete()
        found = self._coefficients() if 4 * self._learner.estimate <= energy else None
        return None if found is None else (found, self._learner.certified)

    def _coefficients(self) -> Coefficients | None:
        """Return the best formula's large coefficients, or None if they are too hard to compute."""
        formula, least = self._learner.results()[0].hypothesis, listing_threshold(self._theta)
        if self._too_hard:
            found = self._estimator(formula, self._theta / 2, self._later_delta)
            return found and {key: value for key, value in found.items() if abs(value) >= least}
        work = min(_LEAST_WORK + int(_WORK_TIMES_THETA_SQUARED / self._theta**2), MAX_WORK)
        try:
            spectrum = exact.spectrum(formula, at_least=least, max_work=work)
        except LimitError:
            return None
        return {key: float(value) for key, value in spectrum.items()}
