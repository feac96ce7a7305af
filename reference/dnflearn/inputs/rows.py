"""The forms in which users give rows of named values."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError

_FORMS = "give a dict of columns, a DataFrame, a list of dicts or a 2-D array"


def require_known(given: Iterable[object], names: Sequence[str]) -> None:
    """Raise `ParameterError` unless each of the given names is a feature's."""
    known = set(names)
    for name in given:
        if name not in known:
            close = get_close_matches(str(name), names, 1)
            listed = ", ".join(map(repr, names[:10])) + ", ..." * (len(names) > 10)
            hint = f"did you mean {close[0]!r}?" if close else f"they are {listed}"
            raise ParameterError(f"{reprlib.repr(name)} is not one of the features; {hint}")


def columns_of(rows: Any, names: Sequence[str], others: bool = False) -> list[NDArray[Any]]:
    """Return a column for each name. Rows without names must list their values in that order.

    Columns with other names are refused, unless ``others`` are allowed.
    """
    if isinstance(rows, Mapping) or hasattr(rows, "columns"):
        keys = _keys(rows, names, others)
        columns = [_column(rows[keys[name]], name) for name in names]
    elif isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.shape[1] == len(names):
        columns = list(np.asarray(rows).T)
    elif isinstance(rows, Iterable) and not isinstance(rows, str):
        listed = [_row(row, names, others) for row in rows]
        columns = [_column([row[j] for row in listed], name) for j, name in enumerate(names)]
    else:
        raise ParameterError(f"the rows are {reprlib.repr(rows)}; {_FORMS}")
    if len(lengths := {len(column) for column in columns}) > 1:
        raise ParameterError(f"the columns have lengths {sorted(lengths)}; make them equal")
    return columns


def _keys(named: Any, names: Sequence[str], others: bool) -> dict[str, Any]:
    """Return the key under which each feature is found. A DataFrame's keys may be numbers."""
    labels = list(named.columns if hasattr(named, "columns") else named.keys())
    if labels == list(range(len(names))) and "0" not in names:  # They are only positions.
        return dict(zip(names, labels, strict=True))
    labels = [label for label in labels if str(label) in names] if others else labels
    keys = {str(label): label for label in labels}
    if len(labels) != len(names) or not all(name in keys for name in names):
        require_known(keys, names)
        absent = [name for name in names if name not in keys]
        cause = f"{absent[0]!r} is not given" if absent else "a column is given twice"
        raise ParameterError(f"{cause}; give each feature once")
    return keys


def _row(row: Any, names: Sequence[str], others: bool) -> Sequence[Any]:
    if hasattr(row, "keys"):  # A dict, or a row of a DataFrame.
        keys = _keys(row, names, others)
        return [row[keys[name]] for name in names]
    if isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1:
        if len(row) == len(names):
            return list(row)
        raise ParameterError(
            f"a row has {len(row)} values; give one for each of {len(names)} features"
        )
    raise ParameterError(f"a row is {reprlib.repr(row)}; {_FORMS}, and a single row in a list")


def _column(values: Any, name: str) -> NDArray[Any]:
    """Return a column as an array. A list's values keep their types, which may differ."""
    if isinstance(values, list | tuple | range):
        return np.fromiter(values, object, len(values))
    if (column := np.asarray(values)).ndim != 1:
        raise ParameterError(
            f"the column {name!r} is {reprlib.repr(values)}; give a list of values, "
            "or put a single row in a list"
        )
    return column
