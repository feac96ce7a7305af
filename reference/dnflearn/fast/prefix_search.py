"""The twin of `dnflearn.exact.prefix_search`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, from_integers, word_count
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Packed
from dnflearn.fast.sampling import BATCH_WORDS, QUERY_LIMIT, parities
from dnflearn.fast.transform import walsh_hadamard
from dnflearn.oracle.oracle import RealOracle
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Level
from dnflearn.papers.parameters import KushilevitzMansour
from dnflearn.papers.parameters.prefix import MAX_STEP


def kushilevitz_mansour(
    f: ScalarOracle, parameters: KushilevitzMansour, coins: tuple[Level, ...]
) -> frozenset[int]:
    """Return what `dnflearn.exact.kushilevitz_mansour` does.

    Parameters
    ----------
    f, parameters, coins
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 1], n=3)
    >>> sizes = KushilevitzMansour.at(3, theta=1, delta=0.1)
    >>> kushilevitz_mansour(f, sizes, sizes.draw(dl.Coins(0)))
    frozenset({2})
    """
    parameters.admit(f, coins, QUERY_LIMIT)
    unit = parameters.unit if isinstance(f, RealOracle) else Fraction(1)
    live = [0]
    for window, level in zip(parameters.windows, coins, strict=True):
        size, alphas = 1 << len(window), from_integers(live, f.n)
        totals = np.zeros((len(live), size), object)
        for points in _points(window, level):
            totals += _products(_in_units(f, points, unit), points, alphas, size)
        least = math.ceil(parameters.cutoff * parameters.groups * (size / unit) ** 2)
        ranked = sorted(
            (-totals[i, beta], live[i] | beta << window.start)
            for i, beta in np.argwhere(totals >= least).tolist()
        )
        live = [alpha for _, alpha in ranked[: parameters.most]]
    return frozenset(live)


def _points(window: range, level: Level) -> Iterator[Packed]:
    """Yield whole groups of points: for each suffix, two runs through the window's values."""
    n, size = level.suffixes.n, 2 << len(window)
    extensions = from_integers([p << window.start for p in range(size // 2)] * 2, n).ravel()
    groups = max(1, BATCH_WORDS // (size * max(2, word_count(n))))
    batches = level.suffixes.batches(groups), level.prefixes.batches(groups * size)
    for suffixes, prefixes in zip(*batches, strict=True):
        points = np.repeat(suffixes, size, axis=0)
        points |= prefixes
        flat = points.reshape(len(suffixes), -1)
        flat |= extensions
        yield points


def _in_units(f: ScalarOracle, points: Packed, unit: Fraction) -> NDArray[np.float32 | np.int64]:
    """Return the values in whole units, as floats if their sums' products will be exact."""
    values = f.values(points)
    if values.dtype == np.int8:
        return values.astype(np.float32)
    # This bounds the total of the products in `_products`; past it, use Python's integers.
    if len(points) * (f.required_bound / unit) ** 2 * (1 << MAX_STEP) < 1 << 62:
        return np.ldexp(values, -ceil_log2(unit)).astype(np.int64)
    return np.array([math.trunc(Fraction(value) / unit) for value in values.tolist()], object)


def _products(
    values: NDArray[np.float32 | np.int64], points: Packed, live: Packed, size: int
) -> NDArray[np.object_]:
    """Add up, over the groups, the product of the two sums for each extension of each prefix."""
    words = np.ascontiguousarray(points.T)
    totals = np.empty((len(live), size), object)
    # A sign is narrower than a point, so a block takes four batches' worth.
    for part in blocks(len(live), 4 * BATCH_WORDS // len(points)):
        signs = 1 - 2 * parities(live[part], words).view(np.int8)
        sums = walsh_hadamard((signs * values).reshape(len(signs), -1, 2, size))
        # For +1 and -1, a product is at most size ** 2, and their total at most 2 ** 27.
        both = sums[:, :, 0] * sums[:, :, 1]
        totals[part] = both.sum(axis=1, dtype=object if both.dtype == object else np.int64)
    return totals
