"""Which column of a table is which variable. Every batch of points is matched by this one rule."""

from __future__ import annotations

import reprlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from dnflearn.base.errors import ParameterError


def by_variable(table: Any, n: int, names: Sequence[str] | None) -> Any:
    """Return a table's columns in the variables' order, or the table itself if it has no labels.

    >>> by_variable({"b": [0], "id": [17], "a": [1]}, 2, ["a", "b"]).tolist()
    [[1, 0]]
    """
    if isinstance(table, list | tuple) and table and hasattr(table[0], "keys"):
        order_of = cache(lambda labels: [labels[j] for j in column_order(labels, n, names)])
        return [
            [row[key] for key in order_of(tuple(row.keys()))] if hasattr(row, "keys") else row
            for row in table
        ]
    labels = _labels(table)
    if labels is None:
        return table
    order = column_order(labels, n, names)
    if order == list(range(len(labels))) and hasattr(table, "columns"):
        return table
    columns = [np.asarray(table[labels[j]]) for j in order]
    if len({column.shape for column in columns}) != 1 or columns[0].ndim != 1:
        raise ParameterError("the columns must be flat lists of one length, a value for each point")
    return np.column_stack(columns)


def _labels(table: Any) -> list[Any] | None:
    """Return the keys of a mapping, an Arrow table, a DataFrame or a structured array."""
    if isinstance(table, np.ndarray):
        return None if table.dtype.names is None else list(table.dtype.names)
    if isinstance(table, Mapping):
        return list(table)
    labels = getattr(table, "column_names", getattr(table, "columns", None))
    return None if labels is None else list(labels)


def column_order(labels: Sequence[Any], n: int, names: Sequence[str] | None) -> list[int]:
    """Return each variable's column: by name, or in order if only one side has names.

    Variables without names answer to ``x0``, ``x1``, ... A name that is not there as it is spelt
    may be there in another case. Labels that are integers, as pandas makes them, are positions.

    >>> column_order(["X1", "id", "X0"], 2, None), column_order(["p", "q"], 2, None)
    ([2, 0], [0, 1])
    """
    if all(isinstance(label, Integral) for label in labels):
        return _by_number(labels, n)
    wanted = names or [f"x{i}" for i in range(n)]
    found = _matches(list(map(str, labels)), wanted)
    if names is None and not any(found) and len(labels) == n:
        return list(range(n))
    for name, columns in zip(wanted, found, strict=True):
        if len(columns) != 1:
            raise ParameterError(
                f"exactly one column must be named {name!r}, and they are {reprlib.repr(labels)}"
            )
    order = [columns[0] for columns in found]
    if len(set(order)) < n:
        raise ParameterError("some names differ only in case; spell the columns as the variables")
    return order


def _matches(labels: list[str], wanted: Sequence[str]) -> list[list[int]]:
    exact: dict[str, list[int]] = defaultdict(list)
    loose: dict[str, list[int]] = defaultdict(list)
    for j, label in enumerate(labels):
        exact[label].append(j)
        loose[label.strip().casefold()].append(j)
    return [exact[name] or loose[name.strip().casefold()] for name in wanted]


def _by_number(labels: Sequence[int], n: int) -> list[int]:
    order = sorted(range(len(labels)), key=labels.__getitem__)
    if sorted(labels) != list(range(n)) and order != list(range(n)):
        raise ParameterError(
            f"the columns are numbered {reprlib.repr(labels)}; give {n}, named or numbered from 0"
        )
    return order
