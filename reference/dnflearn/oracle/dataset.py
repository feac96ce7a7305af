"""Labelled rows, which stand in for a black box that cannot be asked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.functions.function import Variables, counted
from dnflearn.inputs.table import as_array, has_names, read_columns


class Dataset(Variables):
    """Rows with a label each, and no black box to ask about others.

    Parameters
    ----------
    X : array, DataFrame or mapping of columns
        One row for each example. It is copied into ``columns``.
    y : array
        The label or the real value of each row.
    names : list of str, optional
        The columns' names. The default is the table's own, or ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If ``X`` is not a table, or a row has no label.

    Examples
    --------
    >>> Dataset([[0, 1], [1, 1], [1, 0]], [0.5, 2.0, 1.0])
    <Dataset of 3 rows and 2 columns>
    """

    def __init__(self, X: Any, y: Any, *, names: Iterable[str] | None = None) -> None:
        self.columns = read_columns(X, names)
        named = names is not None or has_names(X)
        super().__init__(len(self.columns), list(self.columns) if named else None)
        self.y = as_array(y)
        rows = len(self.columns[self.name(0)])
        if self.y.shape not in ((rows,), (rows, 1)):
            raise ParameterError(f"y has shape {self.y.shape}; give {rows:,} labels, one a row")
        self.y = self.y.reshape(rows)
        if (blank := np.flatnonzero((self.y != self.y) | np.equal(self.y, np.array(None)))).size:
            raise ParameterError(f"row {blank[0]} has no label; drop the rows whose y is missing")

    def bits(self) -> Bits:
        """Return the rows as an array of zeros and ones, or raise `ParameterError`."""
        return validation.batch(np.column_stack(list(self.columns.values())), self.n)

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"<Dataset of {counted(len(self), 'row')} and {counted(self.n, 'column')}>"
