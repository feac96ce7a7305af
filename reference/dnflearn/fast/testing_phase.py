"""The twin of `dnflearn.exact.testing_phase`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from dnflearn.core.draws import Sample
from dnflearn.core.parameters import Figure2
from dnflearn.core.parameters.base import admit_estimate
from dnflearn.core.points import blocks, word_count
from dnflearn.core.targets import ScalarOracle
from dnflearn.core.types import Packed
from dnflearn.fast.sampling import BATCH_WORDS, QUERY_LIMIT, parities
from dnflearn.fast.sums import Values, limbs
from dnflearn.fast.transform import as_integers


def estimate(f: ScalarOracle, T: Sample, S: Sequence[int]) -> list[Fraction]:
    """Return what `dnflearn.exact.estimate` does."""
    admit_estimate(f, T, S, QUERY_LIMIT)
    S = list(S)
    totals, denominator = np.zeros(len(S), object), 1
    for points in T.batches(max(1, BATCH_WORDS // (4 * word_count(T.n)))):
        for sums in _exact_sums(f.values(points), points, S):
            numerators, below = as_integers(sums)
            common = max(below, denominator)  # Both are powers of two.
            totals = totals * (common // denominator) + numerators.astype(object) * (
                common // below
            )
            denominator = common
    return [Fraction(total, denominator * len(T)) for total in totals]


def _exact_sums(values: Values, points: Packed, S: list[int]) -> list[NDArray[np.generic]]:
    """Return arrays, each free of rounding, that add up to the sums of ``values * chi_a``."""
    if not S:
        return []
    words = np.ascontiguousarray(points.T)
    boolean = values.dtype == np.int8
    parts = [values.astype(np.float32)] if boolean else list(limbs(values, len(values)))
    weights = np.array(parts).reshape(len(parts), len(values))
    odd = np.empty((len(parts), len(S)))
    for block in blocks(len(S), BATCH_WORDS // len(values)):
        odd[:, block] = weights @ parities(S[block], words).astype(weights.dtype).T
    sums = weights.sum(axis=1, keepdims=True) - 2 * odd
    return list(sums.astype(np.int64) if boolean else sums)


def figure2(f: ScalarOracle, parameters: Figure2, T: Sample, S: Sequence[int]) -> int | None:
    """Return what `dnflearn.exact.figure2` does."""
    parameters.admit(f, T, QUERY_LIMIT)
    estimates = zip(S, estimate(f, T, S), strict=True)
    return next((a for a, value in estimates if abs(value) >= parameters.cutoff), None)
