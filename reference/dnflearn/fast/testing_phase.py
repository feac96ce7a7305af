"""The twin of `dnflearn.exact.testing_phase`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, from_integers, word_count
from dnflearn.base.types import Packed
from dnflearn.fast.limbs import exact_total, limbs
from dnflearn.fast.sampling import BATCH_WORDS, QUERY_LIMIT, parities
from dnflearn.fast.sums import Values
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure2
from dnflearn.papers.parameters.base import admit_estimate


def estimate(f: ScalarOracle, T: Sample, S: Sequence[int]) -> list[Fraction]:
    """Return what `dnflearn.exact.estimate` does.

    Parameters
    ----------
    f, T, S
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 1], n=2)
    >>> estimate(f, Sample.of(range(4), n=2), S=[0b01, 0b10])
    [Fraction(0, 1), Fraction(1, 1)]
    """
    admit_estimate(f, T, S, QUERY_LIMIT)
    batches, masks = T.batches(max(1, BATCH_WORDS // word_count(T.n))), from_integers(S, T.n)
    parts = (sums for points in batches for sums in _exact_sums(f.values(points), points, masks))
    return [total / len(T) for total in exact_total(parts, len(S))]


def _exact_sums(values: Values, points: Packed, S: Packed) -> list[NDArray[np.generic]]:
    """Return arrays, each free of rounding, that add up to the sums of ``values * chi_a``."""
    words = np.ascontiguousarray(points.T)
    boolean = values.dtype == np.int8
    parts = [values.astype(np.float32)] if boolean else list(limbs(values, len(values)))
    weights = np.array(parts).reshape(len(parts), len(values))
    # Each signed sum is the total less twice the sum over the points where the parity is odd.
    # A parity is narrower than a point, so a block takes four batches' worth.
    odd = np.empty((len(parts), len(S)))
    for block in blocks(len(S), 4 * BATCH_WORDS // len(values)):
        odd[:, block] = weights @ parities(S[block], words).astype(weights.dtype).T
    sums = weights.sum(axis=1, keepdims=True) - 2 * odd
    return list(sums.astype(np.int64) if boolean else sums)


def figure2(f: ScalarOracle, parameters: Figure2, T: Sample, S: Sequence[int]) -> int | None:
    """Return what `dnflearn.exact.figure2` does.

    Parameters
    ----------
    f, parameters, T, S
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 1], n=2)
    >>> sizes = Figure2.at(2, theta=1, delta=0.1, candidates=3)
    >>> figure2(f, sizes, sizes.draw(dl.Coins(0)), S=[1, 2, 3])
    2
    """
    parameters.admit(f, T, QUERY_LIMIT)
    estimates = zip(S, estimate(f, T, S), strict=True)
    return next((a for a, value in estimates if abs(value) >= parameters.cutoff), None)
