"""Arithmetic that gives the same floats on every processor, so that a seed gives the same run.

BLAS adds in an order that depends on the processor. So a sum either avoids it, or has terms that
are rounded until no order loses a digit. For the same reason, searches sort with ``stable=True``.
"""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Float = TypeVar("_Float", np.float32, np.float64)


def dot(a: NDArray[_Float], b: NDArray[_Float]) -> float:
    """Return the sum of the products of two arrays, in NumPy's fixed order."""
    return float(np.add.reduce(a * b, axis=None))


def round_for_sums(values: NDArray[_Float], bound: float) -> NDArray[_Float]:
    """Round in place, so that any signed sum whose magnitudes total ``bound`` or less is exact.

    The values become multiples of a power of two, of which the type holds ``2 * bound`` exactly.
    Rounding at most doubles a magnitude.

    >>> round_for_sums(np.array([0.3, -1.7], np.float32), 2.0**20).tolist()
    [0.5, -1.75]
    """
    shift = math.ldexp(2.0, math.frexp(bound)[1])  # Adding it pushes the finer digits out.
    values += shift
    values -= shift
    return values
