"""The sizes of a certificate's samples. They decide its cost and its chance, not its validity."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from dnflearn.certificates.spectrum.inequalities import shares, survey_shares

_HIGHEST_STAKE = 0.97  # A higher one would save under 3%, and one stray value would sink it.
_MAGNITUDE_MARGIN = 1.5  # The search underestimates a residual on its own points.
_WIDTH_MARGIN = 1.0125  # Covers what rounding the stake and the coset size takes from the bound.
_GROWTH = 8  # A sample's size is found in steps of an eighth.
_NATS_PER_COSET = 1.7  # About the cheapest balance between the number of cosets and their size.
_SURVEY_MARGIN = 0.85  # Leaves room under theta for the light coefficients in a bucket.
_BETTING_LOSS = 1.4  # Catoni's bets lose this many times their strength, relative to a Gaussian.
_FEWEST_POINTS = 64  # Fewer never bound a mean square below the trivial value.
_COSET_LOSS = 1 / 32
"""The share of a sample that is given up for cosets, on which the model is quick to evaluate."""

_COSET_STRENGTH = 0.125
"""The most that a value's allowed error, squared, may be of its variance on one coset."""


def nats(delta: Fraction) -> float:
    """Return ``ln(1 / delta)``, however small ``delta`` is."""
    return math.log(delta.denominator) - math.log(delta.numerator)


@dataclass(frozen=True)
class Goal:
    """To lack no coefficient that reaches ``theta``, and have each value within ``width``."""

    theta: float
    width: float


@dataclass(frozen=True)
class Cosets:
    """A number of independent cosets of ``2 ** k`` points."""

    count: int
    k: int

    @property
    def size(self) -> int:
        """The number of points."""
        return self.count << self.k


@dataclass(frozen=True)
class Sample(Cosets):
    """Cosets for `bounds.mean_bound`, with its stake."""

    stake: Fraction


def _foreseen(points: int, mean: float, delta: Fraction) -> tuple[Sample, float]:
    """Return a sample of a function into [0, 1], and the bound that it should give."""
    total, risk = points * mean, nats(delta)
    stake = min(1 - total / (total + math.sqrt(2 * risk * total) + risk), _HIGHEST_STAKE)
    k = max(int(stake * points * _COSET_LOSS / risk).bit_length() - 1, 0)
    sample = Sample(-(-points >> k), k, Fraction(stake))
    return sample, (risk - total * math.log1p(-stake)) / (points * stake - risk * (2**k - 1))


def closeness(magnitude: float, reach: float, width: float, delta: Fraction) -> Sample:
    """Plan to show that a mean magnitude of at most half the ``width`` is within it."""
    mean, least = _MAGNITUDE_MARGIN * magnitude / reach, nats(delta) * reach / width
    points = math.ceil(least * (1 + 1 / _GROWTH))
    while _foreseen(points, mean, delta)[1] * reach > width / _WIDTH_MARGIN:
        points += points // _GROWTH + 1
    return _foreseen(points, mean, delta)[0]


def survey(variance: float, theta: float, delta: Fraction) -> Cosets:
    """Plan to show that no coefficient outside the model reaches ``theta``."""
    count = math.ceil(nats(delta) / _NATS_PER_COSET)
    margin = math.sqrt(math.expm1(nats(delta) / count))
    k, room = 0, _SURVEY_MARGIN * theta**2
    while variance * (math.sqrt(2 * math.log(count << k)) + margin) ** 2 > room * 2**k:
        k += 1
    return Cosets(count, k)


def least_variance(width: float) -> float:
    """Return the least variance on one coset that is worth betting on."""
    return width**2 / _COSET_STRENGTH


def pinning(variance: float, width: float, size: int, delta: Fraction) -> Cosets:
    """Plan to pin ``size`` values to within the ``width``."""
    least = least_variance(width)
    k = math.floor(math.log2(max(variance / least, 1)))
    strength = width**2 / max(variance / 2**k, least)
    count = (
        2 * nats(delta / (2 * size)) / (strength * (1 - _BETTING_LOSS * strength)) if size else 0
    )
    return Cosets(math.ceil(count), k)


def spread(
    energy: float, reach: float, goal: Goal, size: int, delta: Fraction
) -> tuple[Sample, int]:
    """Plan the bound on the mean square that makes a whole certificate cheapest, and its cost."""
    early, late = shares(delta)

    def cost(variance: float) -> int:
        surveyed = survey(variance, goal.theta, survey_shares(late)[0])
        return surveyed.size + pinning(variance, goal.width, size, late).size

    best, count = (Sample(0, 0, Fraction(1, 2)), cost(reach**2)), _FEWEST_POINTS
    while count < best[1]:
        sample, share = _foreseen(count, energy / reach**2, early)
        if (total := count + cost(share * reach**2)) < best[1]:
            best = sample, total
        count *= 2
    return best
