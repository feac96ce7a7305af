"""Signed sums of an oracle's values, with no rounding in anything that decides a result."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.core.types import Booleans, Floats
from dnflearn.fast.transform import as_integers, products, walsh_hadamard

Values: TypeAlias = NDArray[np.int8] | Floats
"""What an oracle gives: +1 and -1, or reals."""

Sums: TypeAlias = NDArray[np.float32] | Floats

_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
_DOUBT = 2.0**-40
_TINY = 2.0**-1000


def limbs(values: Values, count: int) -> Iterator[Floats]:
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


def transform(tables: Values) -> Sums:
    """Transform each row. Every sign is exact, and so is every sum of +1 and -1.

    The limbs' exact transforms are added from the largest. A partial sum is rounded only once it
    dwarfs all that is still to come, so the relative error stays below ``2 ** -45``.
    """
    if tables.dtype == np.int8:
        return products(tables, _SINGLE, _SINGLE)
    total = np.zeros(tables.shape)
    for part in limbs(tables, tables.shape[1]):
        total += products(part, _DOUBLE, _DOUBLE)
    return total


def reaches(tables: Values, sums: Sums, threshold: Fraction) -> Booleans:
    """Say where ``sign(sum) * (sum - the table's first entry)`` is at least a threshold."""
    first = tables[:, :1]
    score = np.where(sums < 0, first - sums, sums - first)
    # No score passes 1e300, so a larger threshold need not become a float.
    level = float(min(threshold, Fraction(10**300)))
    if tables.dtype == np.int8:
        return score >= min(math.ceil(threshold), 2 * tables.shape[1])
    result = score >= level
    doubtful = np.abs(score - level) <= _DOUBT * (np.abs(sums) + np.abs(first)) + _TINY
    for row in np.flatnonzero(doubtful.any(axis=1)):
        numerators, denominator = as_integers(tables[row])
        rest = walsh_hadamard(numerators).astype(object) - int(numerators[0])
        result[row] = np.where(sums[row] < 0, -rest, rest) >= math.ceil(threshold * denominator)
    return result
