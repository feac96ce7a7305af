"""The inequalities behind a certified spectrum. They hold for every real function.

Write r for the residual, the target less the model, and v for a bound on its mean square. On the
K points of a random coset, the mean of r times a character has the residual's coefficient for its
expectation and a variance of at most v / K, because the points are pairwise independent.

Given fractions, these functions compute in fractions, which is how the claims ``tuned.spectrum.*``
check them.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from dnflearn.base import rigorous
from dnflearn.base.types import Booleans, Floats


def shares(delta: Fraction) -> tuple[Fraction, Fraction]:
    """Split an attempt's delta between the bound v and each of the two tests that rest on it.

    A given model either lacks a heavy frequency or does not, so only one of those tests can be
    to blame for a wrong pass, and both may use the same part.
    """
    return delta / 4, delta * 3 / 4


def survey_shares(delta: Fraction) -> tuple[Fraction, Fraction]:
    """Split the survey's part between its first look and a second one, on larger cosets."""
    return delta * 7 / 8, delta / 8


def tolerated_error(theta: Fraction) -> Fraction:
    """Return how often a formula may differ from a Boolean target whose place it takes."""
    return theta / 8


def estimation(theta: Fraction) -> tuple[Fraction, Fraction, Fraction]:
    """Return what suffices if a formula's spectrum is only estimated.

    These are how often it may differ from the target, the magnitude from which its coefficients
    must be found, and how far off their values may be.
    """
    return theta / 16, theta * 7 / 8, theta / 8


def listing_threshold(theta: Fraction) -> Fraction:
    """Return the least magnitude to list, of values that are within ``theta / 4``."""
    return theta * 3 / 4


def mean_bound(
    total: Fraction, cosets: int, size: int, stake: Fraction, delta: Fraction
) -> Fraction:
    """Bound the mean of a function into [0, 1], from its total on independent random cosets.

    It fails with probability at most ``delta``; for cosets of ``size`` 1 it is Chernoff's bound.
    The ``stake``, in (0, 1), is fixed beforehand: near 1 is best for a small total.

    >>> round(float(mean_bound(Fraction(0), 1000, 1, Fraction(99, 100), Fraction(1, 100))), 5)
    0.00465
    """
    _, risk = rigorous.enclose(lambda: -rigorous.ball(delta).log())
    _, rate = rigorous.enclose(lambda: -rigorous.ball(1 - stake).log())
    most, weight = rate * total + risk, cosets * size * stake - risk * (size - 1)
    return most / weight if most < weight else Fraction(1)


def miss_probability(peak: Fraction, theta: Fraction, variance: Fraction) -> Fraction:
    """Bound the chance that no bucket exceeds ``peak`` although a coefficient reaches ``theta``.

    This is Cantelli's inequality for that coefficient's bucket, whose ``variance`` is v / K.

    >>> miss_probability(Fraction(1, 10), Fraction(3, 10), Fraction(1, 100))
    Fraction(1, 5)
    """
    return variance / (variance + (theta - peak) ** 2) if peak < theta else Fraction(1)


def gains(steps: Floats) -> Floats:
    """Return Catoni's increasing, positive function of y, which is at most 1 + y + y ** 2 / 2."""
    growth = 1 + np.abs(steps) + steps * steps / 2
    result: Floats = np.where(steps < 0, 1 / growth, growth)
    return result


def pinned(offsets: Floats, width: float, variance: float, delta: Fraction) -> Booleans:
    """Say for each row whether its mean is shown to be within ``width`` of the value claimed.

    A row holds independent estimates, of at most that ``variance``, less the claimed value. The
    value may depend on them. For each row, a wrong yes has probability at most ``delta``.
    """
    rate = width / variance
    fair = 1 + rate * width / 2
    shown = np.ones(len(offsets), np.bool_)
    for side in (offsets, -offsets):
        with np.errstate(over="ignore", under="ignore"):
            wealth = np.prod(gains(rate * (side + width)) / fair, axis=1)
        shown &= np.array([one >= 2 / delta for one in wealth.tolist()], np.bool_)
    return shown
