"""A classifier as a black box. It is given rows in the form of those that came with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import OracleError, ParameterError
from dnflearn.base.types import Booleans
from dnflearn.inputs.table import Table, absent
from dnflearn.oracle.classes import Classes


class Model:
    """Rebuilds each batch like ``X``, with its types, and turns the predictions into outputs.

    ``asked`` counts the rows that were predicted to find the classes, if the model lists none.
    """

    def __init__(self, model: Any, X: Any, table: Table, positive: Any) -> None:
        if not callable(getattr(model, "predict", None)):
            raise ParameterError(
                f"the model must have a predict method, and {type(model).__name__} has none; "
                "for a function, use Oracle.over or Oracle.boolean"
            )
        self._model, self._types = model, [column.dtype for column in table.columns.values()]
        # Imputers tell None from NaN, so each column keeps its own mark for a missing value.
        self._marks = [column[absent(column)][:1] for column in table.columns.values()]
        self._keys = list(X) if isinstance(X, Mapping) else list(getattr(X, "columns", ()))
        self._form = type(X) if hasattr(X, "columns") else dict
        self._frame_types = dict(X.dtypes) if hasattr(X, "iloc") else None
        self._array_type = X.dtype if isinstance(X, np.ndarray) else None
        self._records = table.names if isinstance(X, list) and isinstance(X[0], Mapping) else None
        listed = getattr(model, "classes_", None)
        self.asked = table.size if listed is None else 0
        labels = self._predict(table.columns) if listed is None else np.asarray(listed)
        if labels.ndim != 1:
            raise ParameterError("the model predicts several targets; wrap it to predict one")
        self.classes = Classes.among(labels, positive)

    def __call__(self, batch: Any) -> Booleans:
        outputs = self.classes.outputs(self._predict(batch))
        return outputs if self.classes.names else outputs[:, 0]

    def _predict(self, batch: Any) -> NDArray[Any]:
        values = batch.values() if isinstance(batch, Mapping) else batch.T
        columns = list(map(_restored, values, self._types, self._marks))
        labels, rows = np.asarray(self._model.predict(self._rows(columns))), len(columns[0])
        if labels.shape not in ((rows,), (rows, 1)):
            raise OracleError(
                f"the model's predict returned the shape {labels.shape} for {rows:,} rows; "
                "it must return one class for each, and not their scores"
            )
        return labels.reshape(rows)

    def _rows(self, columns: list[NDArray[Any]]) -> Any:
        if self._keys:
            rows: Any = self._form(dict(zip(self._keys, columns, strict=True)))
            return rows.astype(self._frame_types) if self._frame_types else rows
        if self._records:
            listed = zip(*(column.tolist() for column in columns), strict=True)
            return [dict(zip(self._records, row, strict=True)) for row in listed]
        numeric = all(column.dtype.kind in "biuf" for column in columns)
        array = np.column_stack(columns if numeric else [c.astype(object) for c in columns])
        return array if self._array_type is None else array.astype(self._array_type)


def _restored(values: NDArray[Any], dtype: np.dtype[Any], mark: NDArray[Any]) -> NDArray[Any]:
    column = values.astype(dtype)
    if len(mark):
        column[absent(values)] = mark
    return column
