"""Attempts to certify a model on fresh points, within one delta for all of them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dnflearn.core.points import blocks
from dnflearn.core.types import Floats
from dnflearn.tuned.certificate import attempt_share
from dnflearn.tuned.spectrum import bounds, fresh, plan
from dnflearn.tuned.spectrum.model import Model
from dnflearn.tuned.spectrum.signal import Signal

_ROUNDING = 255 / 256
"""The tests use a slightly smaller theta, which leaves room for the rounding of floats."""

_CENTRING_STEPS = 3


@dataclass(frozen=True)
class Failure:
    """What a failed attempt saw: the residual's mean square, and whether a bucket was heavy."""

    energy: float
    heavy: bool = False


class Certifier:
    """Turns a model into one whose values are within ``theta / 4``, and that lacks no heavy one.

    Except with probability ``delta``, every model that `attempt` ever returns is such a one.
    """

    def __init__(
        self, signal: Signal, theta: float, delta: Fraction, rng: np.random.Generator
    ) -> None:
        self._signal, self._rng = signal, rng
        self._theta, self._delta = theta * _ROUNDING, delta
        self._attempts = 0

    def _close(self, energy: float) -> bool:
        return energy <= (self._theta / 15) ** 2

    def cost(self, model: Model, energy: float) -> int:
        """Return about how many queries it takes if the residual has that mean square."""
        delta = attempt_share(self._delta, self._attempts + 1)
        if self._close(energy):
            return plan.closeness(energy, model.reach, self._theta, delta).count
        return plan.spread(energy, model.reach, self._theta, len(model), delta)[1]

    def attempt(self, model: Model, energy: float) -> Model | Failure:
        """Try once, with samples sized for a residual of that mean square."""
        self._attempts += 1
        delta = attempt_share(self._delta, self._attempts)
        if self._close(energy):
            return self._by_closeness(model, energy, delta)
        return self._by_hashing(model, energy, delta)

    def _by_closeness(self, model: Model, energy: float, delta: Fraction) -> Model | Failure:
        """No coefficient of the residual exceeds its mean absolute value."""
        sample = plan.closeness(energy, model.reach, self._theta, delta)
        total, squares, seen = 0.0, 0.0, 0
        for residual in fresh.residuals(self._signal, model, sample.count, self._rng):
            total += float(np.abs(residual).sum()) / model.reach
            squares, seen = squares + float(residual @ residual), seen + len(residual)
            mean = bounds.mean_bound(Fraction(total), sample.count, Fraction(sample.stake), delta)
            if mean * model.reach > self._theta / 4:
                return Failure(max(squares / seen, (self._theta / 8) ** 2))
        return model

    def _by_hashing(self, model: Model, energy: float, delta: Fraction) -> Model | Failure:
        """Bound the residual's mean square, look for a heavy bucket, then pin the values."""
        early, late = bounds.shares(delta)
        sample, expected = plan.spread(energy, model.reach, self._theta, len(model), delta)
        variance = model.reach**2
        if sample.count:
            parts = fresh.residuals(self._signal, model, sample.count, self._rng)
            squares = sum(float(residual @ residual) for residual in parts)
            total, energy = Fraction(squares / variance), squares / sample.count
            variance *= bounds.mean_bound(total, sample.count, Fraction(sample.stake), early)
        survey = plan.survey(variance, self._theta, late)
        pinning, spread = plan.pinning(variance, self._theta, len(model), late)
        if survey.size + pinning.size > min(3 * expected, self._signal.probe.remaining):
            return Failure(energy)
        if (peak := self._unexplained(model, survey, pinning, variance, late)) is not None:
            return Failure(energy, peak >= self._theta)
        pinned = self._pin(model, pinning, spread, late) if len(model) else model
        return Failure(energy) if pinned is None else pinned

    def _unexplained(
        self,
        model: Model,
        survey: plan.Cosets,
        after: plan.Cosets,
        variance: float,
        delta: Fraction,
    ) -> float | None:
        """Return a bucket too large to rule out a heavy coefficient, or None if there is none."""
        # Larger cosets forgive coefficients nearer to theta, and cost little after a long search.
        probe = self._signal.probe
        spare = min(probe.spent // 8, probe.remaining - after.size) // survey.count
        cosets = plan.Cosets(survey.count, max(survey.k, spare.bit_length() - 1))
        theta, spread = Fraction(self._theta), Fraction(variance) / 2**cosets.k
        for buckets, _ in fresh.hashed(self._signal, model, cosets, self._rng, singly=True):
            peak = float(np.abs(buckets).max())
            if bounds.miss_probability(Fraction(peak), theta, spread) ** cosets.count > delta:
                return peak
        return None

    def _pin(
        self, model: Model, cosets: plan.Cosets, spread: float, delta: Fraction
    ) -> Model | None:
        groups = fresh.hashed(self._signal, model, cosets, self._rng)
        estimates = np.concatenate([estimates for _, estimates in groups]).T
        values, width = model.values.copy(), self._theta / 4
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
