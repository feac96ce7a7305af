"""A bound on a hypothesis's error from its mistakes on fresh points.

A gambler bets that the error is below p. With the ratio r, her wealth is multiplied by r at each
mistake and by (1 - r p) / (1 - p) at every other point. If the error is p the bet is fair, so by
Ville's inequality her wealth ever reaches 1 / delta with probability at most delta. It rises with
p, so every p at which it has got there lies above the error. Sampling may stop at any time.

The claims ``tuned.error_certificate.*`` check each step.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from typing import Protocol, Self, TypeVar

from dnflearn.base import rigorous

BETS = (
    (Fraction(1, 2), Fraction(0)),
    (Fraction(1, 4), Fraction(1, 5)),
    (Fraction(1, 8), Fraction(1, 2)),
    (Fraction(1, 16), Fraction(3, 4)),
    (Fraction(1, 32), Fraction(7, 8)),
    (Fraction(1, 32), Fraction(31, 32)),
)
"""Stakes that sum to 1, each with its ratio r. The best r is the true error divided by p."""

_ZERO, _ONE = Fraction(0), Fraction(1)
_DECADES = 16  # No budget supports a bound below 1e-16.
_PER_DECADE = 900  # The numbers of three significant digits, from 1.00 to 9.99.


class _Field(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __truediv__(self, other: Self, /) -> Self: ...
    def __pow__(self, exponent: int, /) -> Self: ...


Value = TypeVar("Value", bound=_Field)


def wealth(mistakes: int, points: int, p: Value, lift: Callable[[Fraction], Value]) -> Value:
    """Return the gambler's wealth, in the kind of number that ``lift`` makes from a fraction.

    >>> wealth(0, 0, Fraction(1, 10), Fraction)
    Fraction(1, 1)
    """
    one, total = lift(_ONE), lift(_ZERO)
    for stake, ratio in BETS:
        r = lift(ratio)
        total += lift(stake) * r**mistakes * ((one - r * p) / (one - p)) ** (points - mistakes)
    return total


def excludes(mistakes: int, points: int, p: Fraction, delta: Fraction) -> bool:
    """Say whether a sample shows an error below p, for 0 < p < 1. Rounding can only say no."""
    ball = rigorous.constant
    return rigorous.surely(lambda: wealth(mistakes, points, ball(p), ball) * ball(delta) >= 1)


def points_needed(mistakes: int, p: Fraction, delta: Fraction) -> int:
    """Return the least size at which a sample with that many mistakes excludes p.

    >>> points_needed(0, Fraction(1, 100), Fraction(1, 200))
    581
    """
    low, high = mistakes, mistakes + int(1 / p)
    while not excludes(mistakes, high, p, delta):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if excludes(mistakes, middle, p, delta) else (middle, high)
    return high


def error_bound(mistakes: int, points: int, delta: Fraction) -> Fraction:
    """Return the least number of three significant digits that the sample excludes, or 1.

    >>> float(error_bound(3, 1000, Fraction(1, 200))), error_bound(0, 0, Fraction(1, 200))
    (0.0142, Fraction(1, 1))
    """
    return least_decimal(lambda p: excludes(mistakes, points, p, delta))


def least_decimal(excluded: Callable[[Fraction], bool]) -> Fraction:
    """Return the least number of three significant digits that is excluded, or 1."""
    places = range(_DECADES * _PER_DECADE)
    return _decimal(bisect_left(places, True, key=lambda place: excluded(_decimal(place))))


def _decimal(place: int) -> Fraction:
    decade, step = divmod(place, _PER_DECADE)
    return (100 + step) * Fraction(10) ** (decade - _DECADES - 2)
