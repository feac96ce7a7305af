"""Influences and Shapley values from all 2 ** n Fourier coefficients, in floating point."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Floats
from dnflearn.fast.transform import walsh_hadamard


def dense_spectrum(table: NDArray[Any]) -> Floats:
    """Return every coefficient of a table, indexed by its frequency's mask. True counts as 1."""
    return walsh_hadamard(table.astype(np.float64) / len(table))


def by_variable(amounts: Floats) -> Floats:
    """Give each frequency's amount to every one of its variables."""
    n = len(amounts).bit_length() - 1
    return np.array([amounts.reshape(-1, 2, 1 << i)[:, 1].sum() for i in range(n)])


def shapley_in_table(table: NDArray[Any], point: int | None = None) -> Floats:
    """Return the Shapley values of a table, in either game of `SparsePolynomial.shapley_values`."""
    masks = np.arange(len(table), dtype=np.uint32)
    degrees = np.bitwise_count(masks)
    factors = -2.0 * (degrees % 2) if point is None else (-1.0) ** np.bitwise_count(masks & point)
    return by_variable(dense_spectrum(table) * factors / np.maximum(degrees, 1))
