"""The heavy coefficients of a whole truth table."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import to_frequency
from dnflearn.base.types import Frequency
from dnflearn.fast import table_spectrum, walsh_hadamard

_ROUNDING = 2.0**-44
"""A bound on the transform's rounding error, relative to the largest value, for n <= 26."""

_SLACK = Fraction(1, 1024)
"""Coefficients this close below theta may be listed. Any share up to a half meets the contract."""


def heavy_in_table(values: NDArray[Any], theta: Fraction) -> dict[Frequency, float]:
    """Return the coefficients that reach ``theta``, or for reals come within rounding of it."""
    if values.dtype == np.bool_:
        exact = table_spectrum(1 - 2 * values.view(np.int8), theta)
    elif (rounding := _ROUNDING * float(np.abs(values).max())) > theta * _SLACK:
        exact = table_spectrum(values, theta * (1 - _SLACK))
    else:
        means = walsh_hadamard(values / len(values))
        kept = np.flatnonzero(np.abs(means) >= float(theta) - 2 * rounding)
        return dict(zip(map(to_frequency, kept.tolist()), means[kept].tolist(), strict=True))
    return {key: _rounded(value, theta) for key, value in exact.items()}


def _rounded(value: Fraction, theta: Fraction) -> float:
    """Return the nearest float, or the fraction itself if that float would break the contract."""
    near = float(value)
    return near if abs(Fraction(near) - value) <= theta / 4 else cast("float", value)
