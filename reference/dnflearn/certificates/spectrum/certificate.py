"""Attempts to certify a model on fresh points, within one delta for all of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Floats
from dnflearn.certificates import table
from dnflearn.certificates.betting import attempt_share
from dnflearn.certificates.spectrum import cosets as fresh
from dnflearn.certificates.spectrum import inequalities as bounds
from dnflearn.certificates.spectrum import plan
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model, Residual
from dnflearn.oracle.signal import Signal

_ROUNDING = 255 / 256
"""The tests use a slightly stricter goal, which leaves room for the rounding of floats."""

_CENTRING_STEPS = 3
_EARLY_EXITS = 6


@dataclass(frozen=True)
class Failure:
    """What a failed attempt saw: the size of the residual, and whether a bucket was heavy."""

    residual: Residual
    heavy: bool = False


class Certifier:
    """Turns a model into one that meets a goal.

    Except with probability ``delta``, every model that `attempt` ever returns is such a one.
    """

    def __init__(
        self, signal: Signal, goal: plan.Goal, delta: Fraction, rng: np.random.Generator
    ) -> None:
        self._signal, self._rng = signal, rng
        self._goal, self._delta = plan.Goal(goal.theta * _ROUNDING, goal.width * _ROUNDING), delta
        self._attempts = 0

    def cost(self, model: Model, residual: Residual) -> int:
        """Return about how many queries the next attempt takes, given such a residual."""
        delta = attempt_share(self._delta, self._attempts + 1)
        least = plan.closeness(0, model.reach, self._goal.width, delta).size
        return least if least > self._signal.probe.limit else self._plan(model, residual, delta)[1]

    def _plan(
        self, model: Model, residual: Residual, delta: Fraction
    ) -> tuple[plan.Sample, int, bool]:
        """Return the cheaper test's first sample, its whole cost, and whether it is closeness."""
        sample, cost = plan.spread(residual.energy, model.reach, self._goal, len(model), delta)
        if residual.magnitude <= self._goal.width / 2:
            close = plan.closeness(residual.magnitude, model.reach, self._goal.width, delta)
            if close.size <= cost:
                return close, close.size, True
        return sample, cost, False

    def attempt(self, model: Model, residual: Residual) -> Model | Failure:
        """Try once, with samples that are sized for such a residual."""
        self._attempts += 1
        delta = attempt_share(self._delta, self._attempts)
        sample, cost, close = self._plan(model, residual, delta)
        if close:
            return self._by_closeness(model, sample, delta)
        early, late = bounds.shares(delta)
        variance = model.reach**2
        if sample.count:
            *_, (squares, _, residual) = self._totals(model, sample)
            variance *= float(
                bounds.mean_bound(squares, sample.count, 2**sample.k, sample.stake, early)
            )
        return self._by_hashing(model, residual, variance, 3 * cost, late)

    def _totals(
        self, model: Model, sample: plan.Sample
    ) -> Iterator[tuple[Fraction, Fraction, Residual]]:
        """Yield running totals of the squares and the magnitudes, scaled into [0, 1], and means."""
        squares, sizes, seen, reach = 0.0, 0.0, 0, model.reach
        for buckets, _ in fresh.hashed(self._signal, model, sample, self._rng, _EARLY_EXITS):
            values = walsh_hadamard(buckets).ravel()
            squares, sizes = squares + float(values @ values), sizes + float(np.abs(values).sum())
            seen += len(values)
            means = Residual(squares / seen, sizes / seen)
            yield Fraction(squares / reach**2), Fraction(sizes / reach), means

    def _by_closeness(self, model: Model, sample: plan.Sample, delta: Fraction) -> Model | Failure:
        """No coefficient of the residual exceeds its mean magnitude."""
        for _, sizes, residual in self._totals(model, sample):
            mean = bounds.mean_bound(sizes, sample.count, 2**sample.k, sample.stake, delta)
            if mean * model.reach > self._goal.width:
                return Failure(residual)
        return model

    def _by_hashing(
        self, model: Model, residual: Residual, variance: float, most: int, delta: Fraction
    ) -> Model | Failure:
        """Given a bound on the mean square, look for a heavy bucket and then pin the values."""
        probe, theta = self._signal.probe, self._goal.theta
        first, second = bounds.survey_shares(delta)
        survey = plan.survey(variance, theta, first)
        pinning = plan.pinning(variance, self._goal.width, len(model), delta)
        if survey.size + pinning.size > min(most, probe.remaining):
            return Failure(residual)
        # Larger cosets forgive coefficients nearer to theta, and cost little after a long search.
        spare = min(probe.spent // 8, probe.remaining - pinning.size) // survey.count
        survey = plan.Cosets(survey.count, max(survey.k, spare.bit_length() - 1))
        peak = self._unexplained(model, survey, variance, first)
        if peak is not None and peak < theta:  # Light coefficients may have raised it.
            survey = plan.Cosets(plan.survey(variance, theta, second).count, survey.k + 2)
            if probe.spent + survey.size + pinning.size <= table.ceiling(probe):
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
        for buckets, _ in fresh.hashed(self._signal, model, cosets, self._rng, cosets.count):
            peak = float(np.abs(buckets).max())
            if bounds.miss_probability(Fraction(peak), theta, spread) ** cosets.count > delta:
                return peak
        return None

    def _pin(
        self, model: Model, cosets: plan.Cosets, variance: float, delta: Fraction
    ) -> Model | None:
        groups = fresh.hashed(self._signal, model, cosets, self._rng)
        estimates = np.concatenate([estimates for _, estimates in groups]).T
        values, width = model.values.copy(), self._goal.width
        spread = max(variance / 2**cosets.k, plan.least_variance(width))
        for block in blocks(len(model), 1024):
            centres = _centres(estimates[block], width / spread)
            offsets = estimates[block] - centres[:, None]
            if not bounds.pinned(offsets, width, spread, delta / len(model)).all():
                return None
            values[block] += centres
        return Model(model.frequencies, values)


def _centres(estimates: Floats, rate: float) -> Floats:
    """Return each row's mean, with outliers damped as `bounds.pinned` damps them."""
    centres: Floats = estimates.mean(axis=1)
    for _ in range(_CENTRING_STEPS):
        centres += np.log(bounds.gains(rate * (estimates - centres[:, None]))).mean(axis=1) / rate
    return centres
