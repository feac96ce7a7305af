"""The certificate of a model's heavy coefficients, from its residual on fresh cosets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Floats
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.certificates.spectrum import inequalities, plan
from dnflearn.certificates.spectrum.cosets import FreshCosets
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Fit, Model, Residual, Scale
from dnflearn.oracle.queries import Queries

_ROUNDING = 255 / 256
"""The tests use a slightly stricter goal, which leaves room for the rounding of floats."""

_FINEST = Fraction(1, 10**60)
"""No certificate is affordable at this share of the bound, and squares would soon underflow."""

_CENTRING_STEPS = 3  # The damped mean has then settled to well within the allowed error.
_EARLY_EXITS = 6  # A sample is looked at this often, so that a hopeless one is cut short.
_PINNED_AT_ONCE = 1024  # Bounds the memory.
_OVERRUN = 3  # An attempt is dropped if it turns out this many times dearer than planned.
_SPARE_SHARE = 8  # A survey may grow to an eighth of what the run has spent.


@dataclass(frozen=True)
class Failure:
    """What a failed attempt saw and cost. ``heavy`` says that a bucket reached theta."""

    residual: Residual
    heavy: bool = False
    queries: int = 0


class SpectrumCertificate:
    """Shows that a model lacks no coefficient of ``theta``, and has each value within ``width``.

    It answers with the values from theta less the width up. The ``scale``'s unit is the
    ``bound`` on the values, unless that is too loose for any certificate.
    """

    reserve = 0  # Part of a certificate says nothing that the result could report.

    def __init__(
        self,
        queries: Queries[Any],
        account: Account,
        theta: Fraction,
        width: Fraction,
        bound: Fraction,
    ) -> None:
        self._queries, self._account, self.epsilon = queries, account, width
        self._least = theta - width
        unit = bound if queries.oracle.dtype is np.bool_ else min(bound, theta / _FINEST)
        self.scale = Scale(unit, float(min(max(theta / bound, _FINEST), Fraction(1))))
        strict = self.scale.theta * _ROUNDING
        self._goal = plan.Goal(strict, strict * float(width / theta))

    @property
    def least_cost(self) -> int:
        """The queries of the next attempt on the zero function."""
        return plan.closeness(0, 1, self._goal.width, self._account.next_delta).size

    def cost(self, fit: Fit) -> int:
        """Return about how many queries the next attempt takes, given the fit's residual."""
        delta = self._account.next_delta
        least = plan.closeness(0, fit.model.reach, self._goal.width, delta).size
        return least if least > self._queries.limit else self._plan(fit, delta)[1]

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Test one model. At the ``last``, no test is affordable, so it is listed as it is."""
        ((fit,), before) = [claim.hypothesis for claim in claims], self._queries.spent
        outcome = fit.model if last else self._test(fit)
        if isinstance(outcome, Failure):
            failure = replace(outcome, queries=self._queries.spent - before)
            return [Verdict(None, certified=False, evidence=failure)]
        unit = self.scale.unit
        found = outcome.above(float(self._least / unit))
        return [Verdict({key: value * float(unit) for key, value in found.items()}, not last)]

    def _plan(self, fit: Fit, delta: Fraction) -> tuple[plan.Sample, int, bool]:
        """Return the cheaper test's first sample, its whole cost, and whether it is closeness."""
        model, residual = fit.model, fit.residual
        sample, cost = plan.spread(residual.energy, model.reach, self._goal, len(model), delta)
        if residual.magnitude <= self._goal.width / 2:
            close = plan.closeness(residual.magnitude, model.reach, self._goal.width, delta)
            if close.size <= cost:
                return close, close.size, True
        return sample, cost, False

    def _test(self, fit: Fit) -> Model | Failure:
        """Try once, with samples that are sized for the fit's residual."""
        share = self._account.withdraw("spectrum")
        self._cosets = FreshCosets(self._queries, self.scale, share.rng)
        model, residual, delta = fit.model, fit.residual, share.delta
        sample, cost, close = self._plan(fit, delta)
        if close:
            return self._by_closeness(model, sample, delta)
        early, late = inequalities.shares(delta)
        variance = model.reach**2
        if sample.count:
            *_, (squares, _, residual) = self._totals(model, sample)
            variance *= float(
                inequalities.mean_bound(squares, sample.count, 2**sample.k, sample.stake, early)
            )
        return self._by_hashing(model, residual, variance, _OVERRUN * cost, late)

    def _totals(
        self, model: Model, sample: plan.Sample
    ) -> Iterator[tuple[Fraction, Fraction, Residual]]:
        """Yield running totals of the squares and the magnitudes, scaled into [0, 1], and means."""
        squares, sizes, seen, reach = 0.0, 0.0, 0, model.reach
        for buckets, _ in self._cosets.means(model, sample, _EARLY_EXITS):
            values = walsh_hadamard(buckets).ravel()
            squares, sizes = squares + float(values @ values), sizes + float(np.abs(values).sum())
            seen += len(values)
            means = Residual(squares / seen, sizes / seen)
            yield Fraction(squares / reach**2), Fraction(sizes / reach), means

    def _by_closeness(self, model: Model, sample: plan.Sample, delta: Fraction) -> Model | Failure:
        """No coefficient of the residual exceeds its mean magnitude."""
        for _, sizes, residual in self._totals(model, sample):
            mean = inequalities.mean_bound(sizes, sample.count, 2**sample.k, sample.stake, delta)
            if mean * model.reach > self._goal.width:
                return Failure(residual)
        return model

    def _by_hashing(
        self, model: Model, residual: Residual, variance: float, most: int, delta: Fraction
    ) -> Model | Failure:
        """Given a bound on the mean square, look for a heavy bucket and then pin the values."""
        queries, theta = self._queries, self._goal.theta
        first, second = inequalities.survey_shares(delta)
        survey = plan.survey(variance, theta, first)
        pinning = plan.pinning(variance, self._goal.width, len(model), delta)
        if survey.size + pinning.size > min(most, queries.remaining):
            return Failure(residual)
        # Larger cosets forgive coefficients nearer to theta, and cost little after a long search.
        spare = min(queries.spent // _SPARE_SHARE, queries.remaining - pinning.size) // survey.count
        survey = plan.Cosets(survey.count, max(survey.k, spare.bit_length() - 1))
        peak = self._unexplained(model, survey, variance, first)
        if peak is not None and peak < theta:  # Light coefficients may have raised it.
            survey = plan.Cosets(plan.survey(variance, theta, second).count, survey.k + 2)
            if survey.size + pinning.size <= queries.remaining:
                peak = self._unexplained(model, survey, variance, second)
        if peak is not None:
            return Failure(residual, peak >= theta)
        pinned = self._pin(model, pinning, variance, delta) if len(model) else model
        return Failure(residual) if pinned is None else pinned

    def _unexplained(
        self, model: Model, cosets: plan.Cosets, variance: float, delta: Fraction
    ) -> float | None:
        """Return a bucket too large to rule out a heavy coefficient, or None if there is none."""
        theta, spread = Fraction(self._goal.theta), Fraction(variance) / 2**cosets.k
        for buckets, _ in self._cosets.means(model, cosets, cosets.count):
            peak = float(np.abs(buckets).max())
            if inequalities.miss_probability(Fraction(peak), theta, spread) ** cosets.count > delta:
                return peak
        return None

    def _pin(
        self, model: Model, cosets: plan.Cosets, variance: float, delta: Fraction
    ) -> Model | None:
        groups = self._cosets.means(model, cosets)
        estimates = np.concatenate([estimates for _, estimates in groups]).T
        values, width = model.values.copy(), self._goal.width
        spread = max(variance / 2**cosets.k, plan.least_variance(width))
        for block in blocks(len(model), _PINNED_AT_ONCE):
            centres = _centres(estimates[block], width / spread)
            offsets = estimates[block] - centres[:, None]
            if not inequalities.pinned(offsets, width, spread, delta / len(model)).all():
                return None
            values[block] += centres
        return Model(model.frequencies, values)


def _centres(estimates: Floats, rate: float) -> Floats:
    """Return each row's mean, with outliers damped as `inequalities.pinned` damps them."""
    centres: Floats = estimates.mean(axis=1)
    for _ in range(_CENTRING_STEPS):
        centres += (
            np.log(inequalities.gains(rate * (estimates - centres[:, None]))).mean(axis=1) / rate
        )
    return centres
