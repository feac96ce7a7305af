"""A user's table of rows, as named columns. pandas is recognised by its methods, never imported."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError

Columns: TypeAlias = dict[str, NDArray[Any]]

_REMEDY = "give a two-dimensional array, a DataFrame or a mapping of columns, one row to an example"


def has_names(table: Any) -> bool:
    """Say whether a table names its columns."""
    return isinstance(table, Mapping) or hasattr(table, "columns")


def read_columns(table: Any, names: Iterable[str] | None = None) -> Columns:
    """Return a copy of each column, under the given name, the table's own, or ``x0``, ``x1``, ...

    >>> read_columns([[1, 2], [3, 4]])
    {'x0': array([1, 3]), 'x1': array([2, 4])}
    """
    if has_names(table):
        keys = list(table if isinstance(table, Mapping) else table.columns)
        own = validation.variable_names([_name(key) for key in keys], len(keys))
        arrays = [as_array(table[key]) for key in keys]
    else:
        rows = as_array(table)
        if rows.ndim != 2:
            raise ParameterError(f"X has shape {rows.shape}; {_REMEDY}")
        own, arrays = tuple(map(_name, range(rows.shape[1]))), list(rows.T)
    shapes = sorted({array.shape for array in arrays})
    if len(shapes) != 1 or len(shapes[0]) != 1 or shapes[0] == (0,):
        raise ParameterError(f"the columns of X have the shapes {shapes}; {_REMEDY}")
    chosen = validation.variable_names(names, len(arrays)) or own or ()
    return dict(zip(chosen, arrays, strict=True))


def as_array(values: Any) -> NDArray[Any]:
    """Return a new array. In one of objects, None stands for whatever pandas takes as missing."""
    array = np.array(values, None if hasattr(values, "shape") else object)
    if hasattr(values, "isna") and array.dtype.kind == "O":
        array[np.asarray(values.isna())] = None
    if array.dtype.kind == "O" and all(isinstance(v, int | float | np.number) for v in array.flat):
        return np.array(array.tolist()).reshape(array.shape)
    return array


def _name(key: object) -> str:
    return f"x{key}" if isinstance(key, int | np.integer) else str(key)
