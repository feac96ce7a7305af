"""The heavy coefficients of a Boolean target, read from a formula that is shown to be close to it.

Two functions with values +1 and -1 that differ on a share e of the points have coefficients
within 2 e of each other. So a formula within theta / 8 gives every one to within theta / 4. If its
exact spectrum is too hard, a formula twice as close leaves theta / 8 for estimating it instead.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from dnflearn.base.errors import LimitError
from dnflearn.base.types import Frequency
from dnflearn.certificates.account import Account
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.certificates.spectrum import inequalities
from dnflearn.counting.work import MAX_WORK
from dnflearn.exact import answers
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.queries import Queries

Coefficients: TypeAlias = dict[Frequency, float]
Estimator: TypeAlias = Callable[[BooleanFunction, Fraction, Fraction], Coefficients | None]
"""From a formula, theta and a width to its certified values from theta less the width up."""

# The work that an exact spectrum may take is about the time of estimating it, which grows like
# 1 / theta ** 2. A formula whose mean alone takes a large part of that is refused early.
_LEAST_WORK = 2_000_000
_WORK_TIMES_THETA_SQUARED = 25_000
_LEAST_MEAN_WORK = 400_000
_MEAN_SHARE = 64


class FormulaCertificate:
    """Certifies a formula's error, and answers with its heavy coefficients."""

    reserve = 0  # A bound above epsilon says nothing that the result could report.

    def __init__(
        self, queries: Queries[np.bool_], account: Account, theta: Fraction, estimator: Estimator
    ) -> None:
        self._queries, self._theta, self._estimator = queries, theta, estimator
        uniform, epsilon = Uniform(queries.oracle.n), inequalities.tolerated_error(theta)
        self._errors = ErrorCertificate(queries, uniform, account, epsilon)
        self._estimating = False

    @property
    def epsilon(self) -> Fraction:
        """The error allowed to the formula, which halves once an exact spectrum is too hard."""
        return self._errors.epsilon

    @property
    def least_cost(self) -> int:
        """The points of the next attempt, if it meets no mistake."""
        return self._errors.least_cost

    def cost(self, hypothesis: BooleanFunction) -> int:
        """Return `least_cost`."""
        return self.least_cost

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Test the formula, and list its coefficients if it passes or if this is the last time."""
        (claim,) = claims
        tested = Verdict(None, certified=False)
        if not last or self.least_cost <= self._queries.remaining:
            (tested,) = self._errors.attempt(claims, last=last)
        if not (tested.certified or last):
            return [Verdict(None, False, evidence=tested.evidence)]
        closer, theta, width = inequalities.estimation(self._theta)
        if self._estimating:
            found = self._estimator(claim.hypothesis, theta, width)
        elif (found := _exact(claim.hypothesis, self._theta)) is None:
            self._estimating, self._errors.epsilon = True, closer
            return self.attempt(claims, last=last)
        return [Verdict(found, tested.certified and found is not None, evidence=tested.evidence)]


def _exact(formula: BooleanFunction, theta: Fraction) -> Coefficients | None:
    """Return the coefficients to list, or None if they are too hard to count."""
    work = min(_LEAST_WORK + int(_WORK_TIMES_THETA_SQUARED / theta**2), MAX_WORK)
    try:
        answers.coefficient(formula, (), max_work=max(work // _MEAN_SHARE, _LEAST_MEAN_WORK))
        spectrum = answers.spectrum(formula, inequalities.listing_threshold(theta), max_work=work)
    except LimitError:
        return None
    return {key: float(value) for key, value in spectrum.items()}
