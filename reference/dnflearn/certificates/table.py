"""The heavy coefficients of a whole truth table."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, cast

import numpy as np

from dnflearn.base.points import to_frequency
from dnflearn.base.types import Frequency
from dnflearn.fast import table_spectrum, walsh_hadamard
from dnflearn.oracle.probe import Probe

_ROUNDING = 2.0**-44
"""A bound on the transform's rounding error, relative to the largest value, for n <= 26."""


def ceiling(probe: Probe[Any]) -> int:
    """Return how far other routes may spend: half the table if it is affordable, or the limit."""
    return probe.limit if probe.table_cost() is None else probe.table_patience


def is_cheaper(probe: Probe[Any], price: int) -> bool:
    """Say whether the table is affordable, and ``price`` more queries would pass half of it."""
    return probe.table_cost() is not None and probe.spent + price >= ceiling(probe)


def read(probe: Probe[Any], theta: Fraction) -> dict[Frequency, float]:
    """Return the coefficients that reach ``theta``, or for reals come within rounding of it."""
    probe.report("reading the table")
    values = probe.table()
    if values.dtype == np.bool_:
        exact = table_spectrum(1 - 2 * values.view(np.int8), theta)
    elif (rounding := _ROUNDING * float(np.abs(values).max())) > theta / 1024:
        exact = table_spectrum(values, theta * Fraction(1023, 1024))
    else:
        means = walsh_hadamard(values / len(values))
        kept = np.flatnonzero(np.abs(means) >= float(theta) - 2 * rounding)
        return dict(zip(map(to_frequency, kept.tolist()), means[kept].tolist(), strict=True))
    return {key: _rounded(value, theta) for key, value in exact.items()}


def _rounded(value: Fraction, theta: Fraction) -> float:
    """Return the nearest float, or the fraction itself if that float would break the contract."""
    near = float(value)
    return near if abs(Fraction(near) - value) <= theta / 4 else cast("float", value)
