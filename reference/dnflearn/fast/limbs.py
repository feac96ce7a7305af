"""Floats taken apart and put together again with no rounding."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import cast

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Floats


def limbs(values: NDArray[np.generic], count: int) -> Iterator[Floats]:
    """Split values into parts, largest first, so that any ``count`` of one part add exactly.

    Adding and taking away a large power of two rounds to a common grid (Rump, Ogita and Oishi's
    extraction). What is left over is exact, and at most one step of that grid.
    """
    rest = values.astype(np.float64)
    while largest := max(rest.max(), -rest.min()):
        offset = math.ldexp(1, math.frexp(largest)[1] + count.bit_length() + 1)
        part = rest + offset
        part -= offset
        rest -= part
        yield part


def as_integers(values: NDArray[np.generic]) -> tuple[NDArray[np.int64], int]:
    """Return integers, perhaps Python's, and the denominator that makes them the given numbers."""
    if values.dtype.kind in "iu":
        return cast("NDArray[np.int64]", values), 1
    distinct, place = np.unique(values, return_inverse=True)
    ratios = [value.as_integer_ratio() for value in distinct]
    denominator = math.lcm(*{below for _, below in ratios})
    numerators = [above * (denominator // below) for above, below in ratios]
    # Half the range of int64, so that the difference of two still fits.
    small = max(map(abs, numerators), default=0) < 1 << 62
    return np.array(numerators, np.int64 if small else object)[place], denominator


def exact_total(parts: Iterable[NDArray[np.generic]], size: int) -> list[Fraction]:
    """Add arrays of ``size`` integers or floats."""
    totals, denominator = np.zeros(size, object), 1
    for part in parts:
        numerators, below = as_integers(part)
        common = math.lcm(below, denominator)
        totals = totals * (common // denominator) + numerators.astype(object) * (common // below)
        denominator = common
    return [Fraction(total, denominator) for total in totals]


def capped(threshold: Fraction) -> float:
    """Return a threshold as a float, or 1e300 for a larger one, which no sum reaches either."""
    return float(min(max(threshold, Fraction(0)), Fraction(10**300)))
