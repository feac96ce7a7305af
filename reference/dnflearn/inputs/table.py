"""A user's table of rows, and the inputs that it implies. pandas is never imported."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import pack
from dnflearn.base.types import Bits, Packed
from dnflearn.inputs.categories import is_missing
from dnflearn.inputs.features import Features
from dnflearn.inputs.rows import columns_of
from dnflearn.inputs.space import BitSpace

_REMEDY = "give a 2-D array, a DataFrame or a dict of columns, with a row for each example"


class Table:
    """A copy of each column, under the given name, the table's own, or ``x0``, ``x1``, ...

    ``names`` is None in the last case.

    >>> Table({"age": [30, 41], "role": ["guest", None]}).encoded()[0]
    <Features age, role>
    """

    def __init__(self, rows: Any, names: Iterable[str] | None = None) -> None:
        if isinstance(rows, list | tuple) and rows and isinstance(rows[0], Mapping):
            fields = [str(key) for key in rows[0]]
            rows = dict(zip(fields, columns_of(rows, fields), strict=True))
        own = None
        if has_names(rows):
            keys: list[Any] = list(getattr(rows, "columns", rows))
            if keys != list(range(len(keys))):  # As pandas numbers columns that have no names.
                own = validation.variable_names(map(str, keys), len(keys))
            given = [rows[key] for key in keys]
        elif (array := as_array(rows)).ndim == 2:
            given = list(array.T)
        else:
            raise ParameterError(f"X has shape {array.shape}; {_REMEDY}")
        self.names = validation.variable_names(names, len(given)) or own
        labels = self.names or [f"x{j}" for j in range(len(given))]
        self.columns = dict(zip(labels, map(as_array, given), strict=True))
        self._declared = [getattr(getattr(c, "dtype", None), "categories", None) for c in given]
        shapes = sorted({column.shape for column in self.columns.values()})
        if len(shapes) != 1 or len(shapes[0]) != 1 or shapes[0] == (0,):
            raise ParameterError(f"the columns of X have the shapes {shapes}; {_REMEDY}")
        self.size: int = shapes[0][0]

    def bits(self) -> Bits:
        """Return the rows as zeros and ones, or raise `ParameterError`."""
        return validation.batch(np.column_stack(list(self.columns.values())), len(self.columns))

    def encoded(self) -> tuple[BitSpace | Features, Packed]:
        """Return the space of the rows, and their points. It is bits if all values are 0 or 1.

        Numbers get no bounds, so that rows to come may lie beyond these.
        """
        columns = self.columns.values()
        if all(c.dtype.kind in "biuf" and ((c == 0) | (c == 1)).all() for c in columns):
            return BitSpace(len(columns), self.names), pack(self.bits())
        pairs = zip(self.columns.items(), self._declared, strict=True)
        spec = {name: _values(name, column, declared) for (name, column), declared in pairs}
        gaps = [name for name, column in self.columns.items() if absent(column).any()]
        features = Features(spec, gaps, other_columns=True)
        return features, features.encode(self.columns)


def has_names(table: Any) -> bool:
    """Say whether a table names its columns."""
    return isinstance(table, Mapping) or hasattr(table, "columns")


def as_array(values: Any) -> NDArray[Any]:
    """Return a new array, of numbers if the values are all numbers, and otherwise as they are."""
    array = np.array(values, None if hasattr(values, "shape") else object)
    kinds = set(map(type, array.flat)) if array.dtype.kind == "O" else set()
    flags = kinds & {bool, np.bool_}
    plain = kinds == flags or (not flags and all(issubclass(kind, Real) for kind in kinds))
    return np.array(array.tolist()).reshape(array.shape) if kinds and plain else array


def absent(column: NDArray[Any]) -> NDArray[np.bool_]:
    """Say which values of a column are missing."""
    if column.dtype.kind == "O":
        return np.fromiter(map(is_missing, column), np.bool_, len(column))
    missing: NDArray[np.bool_] = column != column
    return missing


def _values(name: str, column: NDArray[Any], declared: Any) -> object:
    """Return what a column may hold, as `Features` takes it."""
    if declared is not None:
        return list(declared)
    if column.dtype.kind in "biuf":
        return {"b": bool, "f": float}.get(column.dtype.kind, int)
    seen = set(column[~absent(column)].tolist()) if column.dtype.kind in "OUT" else {column[0]}
    if seen and all(isinstance(value, bool | np.bool_) for value in seen):
        return bool
    if all(isinstance(value, Real) for value in seen) and column.dtype.kind == "O":
        return int if seen and all(isinstance(value, Integral) for value in seen) else float
    for value in seen:
        if not isinstance(value, str | int | float):
            raise ParameterError(
                f"the column {name!r} holds {reprlib.repr(value)}; turn it into numbers or "
                "strings, or leave it out"
            )
    return sorted(seen, key=str)
