"""Checks of the tables that both backends transform."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.table import TruthTable

Numbers: TypeAlias = NDArray[np.bool_ | np.integer | np.floating]
Table: TypeAlias = BooleanFunction | Sequence[float | Fraction] | Numbers
"""A Boolean function, read as +1 for false and -1 for true, or the ``2 ** n`` values of one."""

MAX_BOUND = 10**250
"""Sums of floats up to this magnitude cannot overflow."""


def signal(values: object) -> NDArray[np.generic]:
    """Return real numbers as an array whose rows have a power-of-two length, losing no digit."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ParameterError("the rows differ in length; give rows of one length") from None
    if array.dtype.kind not in "biufO":
        raise ParameterError(f"the values are of type {array.dtype}; give real numbers")
    if array.ndim == 0 or array.shape[-1].bit_count() != 1:
        raise ParameterError(
            f"the values have shape {array.shape}; the last axis needs 1, 2, 4, 8, ... entries"
        )
    if array.dtype.kind == "f" and not isinstance(values, np.ndarray):
        # NumPy rounds a list's integers when it has a float too, or no one integer type fits.
        items = np.array(values, object)
        whole = [int(item) for item in items.flat if isinstance(item, int | np.integer)]
        if len(whole) == items.size or max(map(abs, whole), default=0) > 1 << 53:
            array = items
    if array.dtype.kind == "O":
        return np.array([_number(item) for item in array.flat], object).reshape(array.shape)
    return array


def _number(value: object) -> int | Fraction:
    if isinstance(value, int | np.integer | np.bool_):
        return int(value)
    if isinstance(value, Fraction):
        return value
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return Fraction(*value.as_integer_ratio())
    raise ParameterError(f"a value is {value!r}; give finite integers, floats or Fractions")


def exact_signal(values: object) -> tuple[tuple[int, ...], list[int | Fraction]]:
    """Return a signal's shape and its entries in row order; a float keeps its binary value."""
    array = signal(values)
    if array.dtype.kind in "iuO":
        return array.shape, array.ravel().tolist()
    return array.shape, [_number(item) for item in array.flat]


def table_values(table: Table) -> NDArray[np.generic]:
    """Return the ``2 ** n`` numbers that a table stands for."""
    if isinstance(table, BooleanFunction):
        return 1 - 2 * TruthTable.of(table).values.view(np.int8)
    array = signal(table)
    if array.ndim != 1:
        raise ParameterError(f"the table has shape {array.shape}; give a flat list of values")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ParameterError("the table holds NaN or infinity; give finite values")
    if _could_be_truth_values(array):
        raise ParameterError(
            "a table of the integers 0 and 1 may mean two things; for truth values (true is -1) "
            "give booleans or a TruthTable, and for the numbers themselves give floats or Fractions"
        )
    return 1 - 2 * array.astype(np.int8) if array.dtype.kind == "b" else array


def _could_be_truth_values(array: NDArray[np.generic]) -> bool:
    """Say whether a table holds only the integers 0 and 1, and is not all ones, as signs may be."""
    if array.dtype.kind == "O":
        return all(type(v) is int and v in (0, 1) for v in array.tolist()) and not array.all()
    return array.dtype.kind in "iu" and bool(array.min() == 0 and array.max() in (0, 1))
