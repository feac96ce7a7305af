"""Checks of the arguments that users pass, each returning the value in its working form."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real

import numpy as np

from dnflearn.base.columns import by_variable
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Frequency, RandomSource, Seed

MAX_VARIABLES = 1_000_000


def rational(name: str, value: object) -> Fraction:
    """Return a finite number as a fraction; a float means the decimal that it prints as.

    >>> rational("theta", 0.1)
    Fraction(1, 10)
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal):
        try:
            return Fraction(str(value))
        except ValueError:
            pass
    raise ParameterError(f"{name} must be a finite number, not {reprlib.repr(value)}")


def positive(name: str, value: object) -> Fraction:
    """Return a number above 0 as a fraction."""
    number = rational(name, value)
    if number <= 0:
        raise ParameterError(f"{name} is {value}; give a value above 0")
    return number


def probability(name: str, value: object) -> Fraction:
    """Return a number strictly between 0 and 1 as a fraction."""
    number = rational(name, value)
    if not 0 < number < 1:
        raise ParameterError(f"{name} is {value}; give a value above 0 and below 1, such as 0.01")
    return number


def integer(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """Return a whole number from ``least`` to ``most`` as a Python int."""
    if isinstance(value, bool) or not isinstance(value, int | Integral):
        raise ParameterError(f"{name} must be an integer, not {reprlib.repr(value)}")
    number = int(value)
    if number < least or (most is not None and number > most):
        allowed = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise ParameterError(f"{name} is {number:,}; give an integer {allowed}")
    return number


def flag(name: str, value: object) -> bool:
    """Return True or False, refusing anything that merely counts as one, such as "no"."""
    if not isinstance(value, bool | np.bool_):
        raise ParameterError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def variable_count(n: object) -> int:
    """Return a valid number of variables."""
    return integer("n, the number of variables,", n, 1, MAX_VARIABLES)


def frequency(variables: Iterable[int], n: int) -> Frequency:
    """Return distinct variables below ``n`` as a sorted tuple."""
    if not isinstance(variables, Iterable):
        raise ParameterError(f"a frequency is a tuple of variables like (0, 2), not {variables!r}")
    result = tuple(variables)
    if not all(type(i) is int and 0 <= i < n for i in result):
        result = tuple(integer("a frequency's variable", i, 0, n - 1) for i in result)
    if len(set(result)) < len(result):
        raise ParameterError(f"the frequency {reprlib.repr(result)} must list each variable once")
    return tuple(sorted(result))


class _Names(tuple[str, ...]):
    """Names that have been checked, so that many outputs can share them at no cost."""


def variable_names(names: Iterable[str] | None, n: int) -> tuple[str, ...] | None:
    """Return ``n`` distinct, non-empty names, or None if none were given."""
    if names is None:
        return None
    if isinstance(names, _Names) and len(names) == n:
        return names
    if isinstance(names, str | set | frozenset) or not isinstance(names, Iterable):
        raise ParameterError(f"names is {reprlib.repr(names)}; give a list with one name each")
    result = tuple(names)
    if len(result) != n:
        raise ParameterError(f"{len(result)} names were given; give exactly {n}")
    for name in result:
        if not isinstance(name, str) or not name or not name.isprintable():
            raise ParameterError(f"a name must be a non-empty printable string, not {name!r}")
    if len(set(result)) < n:
        repeated = Counter(result).most_common(1)[0][0]
        raise ParameterError(f"the name {repeated!r} is given twice; names must differ")
    return _Names(map(str, result))


def batch(points: object, n: int, names: Sequence[str] | None = None) -> Bits:
    """Return an ``(m, n)`` array of zeros and ones as uint8. Labelled columns go by name."""
    remedy = f"give an (m, {n}) array of 0 and 1, one point to a row"
    rows = by_variable(points, n, names)
    try:
        array = np.asarray(rows)
    except ValueError:
        raise ParameterError(f"the points differ in length; {remedy}") from None
    if array.ndim != 2 or array.shape[1] != n:
        raise ParameterError(f"the points have shape {array.shape}; {remedy}")
    if array.dtype.kind in "bu" and array.max(initial=0) <= 1:
        return array.astype(np.uint8, copy=False)
    try:
        stray = array[(array != 0) & (array != 1)]
    except TypeError:  # What pandas marks as missing is neither equal nor unequal.
        raise ParameterError(f"a point has a missing value; {remedy}") from None
    if stray.size:
        raise ParameterError(f"a point holds the value {stray[:1].tolist()[0]!r}; {remedy}")
    return array.astype(np.uint8)


def generator(seed: Seed) -> np.random.Generator:
    """Return the random generator that a ``seed`` argument stands for."""
    if isinstance(seed, RandomSource):
        return seed.generator()
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise ParameterError(
            f"seed must be an integer, a numpy Generator, Coins or None, not {reprlib.repr(seed)}"
        )
    return np.random.default_rng(integer("seed", seed))


def query_limit(max_queries: object) -> int | None:
    """Return a ``max_queries`` argument as an int, or None if the caller set no limit.

    >>> query_limit(1e6), query_limit(None)
    (1000000, None)
    """
    if max_queries is None:
        return None
    if isinstance(max_queries, float | np.floating) and max_queries.is_integer():
        max_queries = int(max_queries)
    return integer("max_queries", max_queries)
