"""The sample sizes and the tail bound of Bshouty, Jackson and Tamon's Lemmas 1, 2 and 10."""

from __future__ import annotations

import math
from fractions import Fraction

from dnflearn.base import rigorous, validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number


def ceil_scaled_log(scale: Fraction, argument: Fraction | int) -> int:
    """Return the ceiling of ``scale * ln(argument)``."""
    return rigorous.ceil(lambda: rigorous.ball(scale) * rigorous.ball(argument).log())


def hoeffding_size(accuracy: Number, delta: Number, width: Number = 2) -> int:
    """Return the least m for which Hoeffding's bound is at most ``delta`` (BJT, Lemma 1).

    The mean of m independent variables, each confined to an interval of length ``width``, is then
    off by ``accuracy`` or more with probability at most ``delta``. Claim: ``bjt.lemma1``.

    Parameters
    ----------
    accuracy
        How far the mean may be from its expectation.
    delta
        The chance of failure that is allowed, between 0 and 1.
    width
        The length of the interval that holds each variable.

    Returns
    -------
    int
        The size of the sample.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> hoeffding_size(0.1, 0.01)
    1060
    """
    ratio = validation.positive("width", width) / validation.positive("accuracy", accuracy)
    return ceil_scaled_log(ratio**2 / 2, 2 / validation.probability("delta", delta))


def chebyshev_size(accuracy: Number, delta: Number, variance: Number = 1) -> int:
    """Return the least m for which Chebyshev's bound is at most ``delta`` (BJT, Lemma 2).

    The mean of m pairwise independent variables of the given variance is then off by
    ``accuracy`` or more with probability at most ``delta``. Claim: ``bjt.lemma2``.

    Parameters
    ----------
    accuracy
        How far the mean may be from its expectation.
    delta
        The chance of failure that is allowed, between 0 and 1.
    variance
        The variance of each variable.

    Returns
    -------
    int
        The size of the sample.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> chebyshev_size(0.1, 0.01)
    10000
    """
    allowed = (
        validation.probability("delta", delta) * validation.positive("accuracy", accuracy) ** 2
    )
    return max(1, math.ceil(_not_negative("variance", variance) / allowed))


def lemma10_bound(m: int, mean: Number, variance: Number, dependence: Number) -> Fraction:
    """Bound the probability that a sample's mean has the wrong sign (BJT, Lemma 10).

    The m variables are +1 or -1 and pairwise ``dependence``-dependent, with one mean and
    variance. The mean must not be zero, which the text leaves out. Claim: ``bjt.lemma10``.

    Parameters
    ----------
    m
        The size of the sample.
    mean, variance
        Those of each variable.
    dependence
        How far any two variables may be from independent, as the paper defines it.

    Returns
    -------
    Fraction
        The bound.

    Raises
    ------
    ParameterError
        If the mean is 0, or an argument is out of range.

    Examples
    --------
    >>> lemma10_bound(100, mean=0.5, variance=0.75, dependence=0.0025)
    Fraction(7, 100)
    """
    m = validation.integer("m", m, 1)
    mu = validation.rational("mean", mean)
    if mu == 0:
        raise ParameterError("mean is 0, which has no sign to get wrong; give a non-zero mean")
    spread = _not_negative("variance", variance) + 4 * m * _not_negative("dependence", dependence)
    return spread / (m * mu**2)


def _not_negative(name: str, value: Number) -> Fraction:
    number = validation.rational(name, value)
    if number < 0:
        raise ParameterError(f"{name} is {value}; give a value of at least 0")
    return number
