"""Ceilings and comparisons of logarithms and roots, decided by Arb's ball arithmetic.

An expression is a function of no arguments that builds an Arb ball from `ball` values. It is
evaluated at rising precision until the enclosure settles the question, so no float takes part.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil as ceil_fraction
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from flint import arb

Expression: TypeAlias = "Callable[[], arb]"

_USUAL_PRECISION = 128
_PRECISIONS = [64 << doubling for doubling in range(11)]

_PRECISION_LOCK = threading.RLock()
"""FLINT has one precision for the process. Threads that overlapped would restore each other's."""


def ball(value: Fraction | int) -> arb:
    """Enclose a rational at the working precision."""
    from flint import arb

    return arb(value.numerator) / arb(value.denominator)


def constant(value: Fraction) -> arb:
    """Enclose a rational that recurs, at the precision of `surely`."""
    return _constant(*value.as_integer_ratio())


@lru_cache(maxsize=1 << 8)
def _constant(numerator: int, denominator: int) -> arb:
    return ball(Fraction(numerator, denominator))


def surely(comparison: Callable[[], bool]) -> bool:
    """Say whether a comparison of balls holds for every value in them."""
    from flint import ctx

    with _PRECISION_LOCK, ctx.workprec(_USUAL_PRECISION):
        return comparison()


def enclose(expression: Expression, precision: int = _USUAL_PRECISION) -> tuple[Fraction, Fraction]:
    """Return a rational at or below the expression's value and one at or above it."""
    from flint import ctx

    with _PRECISION_LOCK, ctx.workprec(precision):
        value = expression()
        return _rational(value.lower()), _rational(value.upper())


def _rational(end: arb) -> Fraction:
    mantissa, exponent = end.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def ceil(expression: Expression) -> int:
    """Return the ceiling of a value that is not an integer, or that Arb computes exactly.

    >>> ceil(lambda: 100 * ball(2).log())
    70
    """
    for precision in _PRECISIONS:
        low, high = enclose(expression, precision)
        if ceil_fraction(low) == ceil_fraction(high):
            return ceil_fraction(low)
    raise ArithmeticError("the value cannot be told from an integer; decide it with fractions")


def is_positive(expression: Expression) -> bool:
    """Say whether a value that is not zero, or that Arb computes exactly, is above zero."""
    for precision in _PRECISIONS:
        low, high = enclose(expression, precision)
        if low > 0 or high <= 0:
            return low > 0
    raise ArithmeticError("the value cannot be told from zero; decide it with fractions")


def ceil_log2(value: Fraction | int) -> int:
    """Return the least integer k with ``2 ** k >= value``, for a positive value.

    >>> ceil_log2(8), ceil_log2(9), ceil_log2(Fraction(1, 3))
    (3, 4, -1)
    """
    k = value.numerator.bit_length() - value.denominator.bit_length()
    return k if Fraction(2) ** k >= value else k + 1
