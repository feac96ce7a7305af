"""Labelled rows, which stand in for a black box that cannot be asked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.functions.function import Variables, counted
from dnflearn.inputs.table import Table, absent, as_array


class Dataset(Variables):
    """Rows with a label each, and no black box to ask about others.

    `learn` fits rules to most of the rows, and bounds their error on the rest. The bound is about
    unseen rows from the same source, of which these must be independent draws.

    Parameters
    ----------
    X : array, DataFrame or dict of columns
        One row for each example: numbers, flags and categories, any of which may be missing.
    y : array
        The class or the real value of each row.
    positive : label, optional
        The class that rules should describe. By default it is the later of two in sorted order,
        and with more classes `learn_outputs` gives rules for each.
    names : list of str, optional
        The columns' names. The default is the table's own, or ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If ``X`` is not a table, or a row has no label.

    Examples
    --------
    >>> import dnflearn as dl
    >>> ages = list(range(100)) + list(range(10, 90))
    >>> data = Dataset({"age": ages}, ["minor" if age < 18 else "adult" for age in ages])
    >>> data
    <Dataset of 180 rows and 1 column>
    >>> print(dl.learn(data, epsilon=0.2, seed=1).hypothesis)
    age <= 17
    """

    def __init__(
        self, X: Any, y: Any, *, positive: Any = None, names: Iterable[str] | None = None
    ) -> None:
        self.table, self.y, self.positive = Table(X, names), as_array(y), positive
        super().__init__(len(self.table.columns), self.table.names)
        rows = self.table.size
        if self.y.shape not in ((rows,), (rows, 1)):
            raise ParameterError(f"y has shape {self.y.shape}; give {rows:,} labels, one a row")
        self.y = self.y.reshape(rows)
        if (blank := absent(self.y)).any():
            raise ParameterError(f"row {blank.argmax()} has no label; drop the rows that have none")

    def bits(self) -> Bits:
        """Return the rows as an array of zeros and ones, or raise `ParameterError`.

        Examples
        --------
        >>> Dataset([[0, 1], [1, 0]], [True, False]).bits().tolist()
        [[0, 1], [1, 0]]
        """
        return self.table.bits()

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"<Dataset of {counted(len(self), 'row')} and {counted(self.n, 'column')}>"
