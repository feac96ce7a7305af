"""Functions of one point."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base.errors import ParameterError

PointFunction = Callable[[Any], ArrayLike]


@runtime_checkable
class PointByPoint(Protocol):
    """A batch function that says whether it answers one point after another."""

    point_by_point: bool


def pointwise(fn: PointFunction) -> Callable[[Any], list[NDArray[np.generic[object]]]]:
    """Turn a function of one point into a batch function.

    The point is a new int64 array of zeros and ones, so that sums and differences do not wrap.
    For `Oracle.over` it is a dict of plain Python values.

    Parameters
    ----------
    fn
        A function from one point to its answer.

    Returns
    -------
    Callable[[Any], list[NDArray[np.generic[object]]]]
        A function from a batch of points to their answers, for an `Oracle`.

    Raises
    ------
    ParameterError
        If ``fn`` cannot be called.

    Examples
    --------
    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(pointwise(lambda x: x[0] - x[1] < 0), n=2)
    >>> f([[0, 1], [1, 0]]).tolist()
    [True, False]
    """
    if not callable(fn):
        raise ParameterError(f"pointwise needs a function, not {type(fn).__name__}")
    return _Pointwise(fn)


class _Pointwise:
    """A class, not a closure, so that a process pool can pickle it."""

    point_by_point = True

    def __init__(self, fn: PointFunction) -> None:
        self._fn = fn

    def __call__(self, bits: Any) -> list[NDArray[np.generic[object]]]:
        if isinstance(bits, dict):
            rows = zip(*(column.tolist() for column in bits.values()), strict=True)
            return [_copied(self._fn(dict(zip(bits, row, strict=True)))) for row in rows]
        return [_copied(self._fn(row.astype(np.int64))) for row in bits]


def _copied(answer: object) -> NDArray[np.generic[object]]:
    """Return an answer that the function cannot alter. Named outputs stay one object."""
    return np.array(dict(answer) if isinstance(answer, Mapping) else answer)
