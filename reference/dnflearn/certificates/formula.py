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
from dnflearn.base.errors import LimitError
from dnflearn.base.types import Frequency
from dnflearn.certificates import table
from dnflearn.certificates.betting import attempt_share
from dnflearn.certificates.error import Trial, planned_points, run_trials
from dnflearn.certificates.spectrum import inequalities as bounds
from dnflearn.counting.work import MAX_WORK
from dnflearn.engine.driver import Learner
from dnflearn.functions.function import BooleanFunction
from dnflearn.oracle.probe import Probe

Coefficients: TypeAlias = dict[Frequency, float]
Estimator: TypeAlias = Callable[
    [BooleanFunction, Fraction, Fraction, Fraction], Coefficients | None
]
"""From a formula, theta, a width and delta to the certified values from theta less the width up."""

_HEAD_START = 100
"""Its first queries, times theta: about twice what its certificate takes."""

_LONGEST_START = 2500
_MOST_QUERIES = 1 << 17
_PROMISING_ERROR = 0.1
_LEAST_MEAN_WORK = 400_000
_LEAST_WORK = 2_000_000
_WORK_TIMES_THETA_SQUARED = 25_000
"""Past this, an exact spectrum takes longer than estimating it."""


class Surrogate:
    """A term search that races the spectral one.

    After a head start it may spend as much as its rival while it is promising, or else a quarter.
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
        first, self._later_delta = bounds.formula_shares(delta)
        self._learner = Learner(probe, bounds.tolerated_error(theta), first, "terms", rng)
        self._start = min(int(_HEAD_START / theta), _LONGEST_START)
        self._spent = 0
        self._errors = [(0, 1.0)]
        self._finished = False
        # A certified formula whose exact spectrum proved too hard.
        self._too_hard: BooleanFunction | None = None

    def run(self, price: int) -> Coefficients | None:
        """Take its turn before the rival spends ``price``; return any certified coefficients."""
        if self._finished or not self._learn(price):
            return None
        formula = self._learner.results()[0].hypothesis
        found = self._coefficients(formula)
        if found is not None or self._too_hard is not None:
            self._finished = True
            return found
        return self._estimate_instead(formula, price)

    def _estimate_instead(self, formula: BooleanFunction, price: int) -> Coefficients | None:
        """Show that the formula is close enough for estimates, or begin to learn one that is."""
        error, *_ = bounds.estimation(self._theta)
        testing, learning = (attempt_share(self._later_delta, j) for j in (1, 2))
        self._too_hard = formula
        self._learner = Learner(self._probe, error, learning, "terms", self._rng)
        if self._is_within(formula, error, testing):
            self._finished = True
            return self._coefficients(formula)
        self._start += 3 * self._spent
        return self.run(price)

    @property
    def _close(self) -> bool:
        return self._learner.estimate <= bounds.tolerated_error(self._theta)

    @property
    def _promising(self) -> bool:
        """Whether it has lately come close, or its error is small and has lately halved."""
        if self._close and self._error_before(8) > bounds.tolerated_error(self._theta):
            return True
        return self._learner.estimate <= min(_PROMISING_ERROR, self._error_before(4) / 2)

    def _error_before(self, factor: int) -> float:
        """Return its estimated error when it had spent so many times less."""
        return [error for spent, error in self._errors if factor * spent <= self._spent][-1]

    def _learn(self, price: int) -> bool:
        """Spend its allowance, in parts so as to notice a stall. Say whether it is certified."""
        probe, learner, ceiling = self._probe, self._learner, table.ceiling(self._probe)
        rival = probe.spent - self._spent
        part, allowance = min(self._start, _LONGEST_START) // 2, _MOST_QUERIES
        while part < allowance and not learner.certified:
            share = (rival + price) // (1 if self._promising else 4)
            allowance = min(self._start + share, _MOST_QUERIES)
            part = max(2 * part, 2 * self._spent)
            until = rival + min(part, allowance)
            if not learner.run(min(until, ceiling)) and self._close:
                # An attempt that is cut short wastes its points and its share of delta.
                learner.run(min(until + learner.certificate_cost + self._spent // 4, ceiling))
            self._spent = probe.spent - rival
            self._errors.append((self._spent, learner.estimate))
        return learner.certified

    def _is_within(self, formula: BooleanFunction, error: Fraction, delta: Fraction) -> bool:
        """Test a formula on fresh points, which costs far less than learning a closer one."""
        points = planned_points(0, error, delta)
        trial = Trial(0, formula, error, delta, points // 4 + 1, points + self._spent)
        run_trials(self._probe, [trial], self._rng, table.ceiling(self._probe))
        return trial.passed()

    def finish(self, energy: float) -> tuple[Coefficients, bool] | None:
        """Use up a small budget. Return a list, and whether it is certified, if the formula
        leaves less than a rival's residual ``energy``.
        """
        if self._finished or self._probe.remaining > _MOST_QUERIES:
            return None
        learner = self._learner
        learner.complete()
        formula = learner.results()[0].hypothesis
        if self._too_hard is not None and not learner.certified:
            formula = self._too_hard
        elif 4 * learner.estimate > energy:
            return None
        found = self._coefficients(formula)
        certified = learner.certified and found is not None
        if found is None and self._too_hard is None:
            found = self._estimated(formula)
        return None if found is None else (found, certified)

    def _coefficients(self, formula: BooleanFunction) -> Coefficients | None:
        """Return a formula's large coefficients, or None if they are too hard to compute."""
        return _exact(formula, self._theta) if self._too_hard is None else self._estimated(formula)

    def _estimated(self, formula: BooleanFunction) -> Coefficients | None:
        _, theta, width = bounds.estimation(self._theta)
        return self._estimator(formula, theta, width, self._later_delta)


def _exact(formula: BooleanFunction, theta: Fraction) -> Coefficients | None:
    """Return the coefficients to list. A mean that is hard to count is an early refusal."""
    work = min(_LEAST_WORK + int(_WORK_TIMES_THETA_SQUARED / theta**2), MAX_WORK)
    try:
        exact.coefficient(formula, (), max_work=max(work // 64, _LEAST_MEAN_WORK))
        spectrum = exact.spectrum(formula, bounds.listing_threshold(theta), max_work=work)
    except LimitError:
        return None
    return {key: float(value) for key, value in spectrum.items()}
