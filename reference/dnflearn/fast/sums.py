"""Signed sums of an oracle's values, with no rounding in anything that decides a result."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Booleans, Floats
from dnflearn.fast.limbs import as_integers, capped
from dnflearn.fast.transform import MAX_RELATIVE_ERROR, products, real_sums, walsh_hadamard

Values: TypeAlias = NDArray[np.int8] | Floats
"""What an oracle gives: +1 and -1, or reals."""

Sums: TypeAlias = NDArray[np.float32] | Floats

_SINGLE = np.dtype(np.float32)  # Exact for sums of up to 2 ** 24 signs, and k is at most 22.
_TINY = 2.0**-1000  # Near the least float, rounding errors are absolute and not relative.


def transform(tables: Values) -> Sums:
    """Transform each row. Every sign is exact, and so is every sum of +1 and -1."""
    return products(tables, _SINGLE, _SINGLE) if tables.dtype == np.int8 else real_sums(tables)


def reaches(tables: Values, sums: Sums, threshold: Fraction) -> Booleans:
    """Say where ``sign(sum) * (sum - the table's first entry)`` is at least a threshold."""
    first = tables[:, :1]
    score = np.where(sums < 0, first - sums, sums - first)
    if tables.dtype == np.int8:
        return score >= min(math.ceil(threshold), 2 * tables.shape[1])
    level = capped(threshold)
    result = score >= level
    # Where rounding could decide the comparison, work the row out again in integers.
    doubtful = np.abs(score - level) <= MAX_RELATIVE_ERROR * (np.abs(sums) + np.abs(first)) + _TINY
    for row in np.flatnonzero(doubtful.any(axis=1)):
        numerators, denominator = as_integers(tables[row])
        rest = walsh_hadamard(numerators).astype(object) - int(numerators[0])
        result[row] = np.where(sums[row] < 0, -rest, rest) >= math.ceil(threshold * denominator)
    return result
