"""Binary search between points whose answers differ, for many pairs at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.points import unpack
from dnflearn.base.types import Indices, Packed

Value = TypeVar("Value", bound=np.generic)


@dataclass(frozen=True)
class Edges(Generic[Value]):
    """Pairs of points that differ in one variable each, and in their answers."""

    variables: Indices
    left: Packed
    right: Packed
    left_values: NDArray[Value]
    right_values: NDArray[Value]


def bisect(
    ask: Callable[[Packed], NDArray[Value]],
    left: Packed,
    right: Packed,
    left_values: NDArray[Value],
    right_values: NDArray[Value],
) -> Edges[Value]:
    """Narrow each pair of points with different answers to an edge of the cube (BJT 5.4).

    A pair at Hamming distance d costs at most ``ceil(log2 d)`` queries, and each call of ``ask``
    serves all pairs. With numbers for answers, the half with the larger gap is followed.

    >>> ask = lambda points: points[:, 0] & 4 > 0
    >>> left, right = np.array([[0]], np.uint64), np.array([[255]], np.uint64)
    >>> bisect(ask, left, right, ask(left), ask(right)).variables.tolist()
    [2]
    """
    distances = np.bitwise_count(left ^ right).sum(axis=1, dtype=np.intp)
    if not distances.all() or (left_values == right_values).any():
        raise ParameterError("bisection needs pairs of distinct points with different answers")
    left, right = left.copy(), right.copy()
    left_values, right_values = left_values.copy(), right_values.copy()
    # The variables in which pair i still differs are differing[low[i] : high[i]].
    width = 64 * left.shape[1]
    differing = np.flatnonzero(unpack(left ^ right, width).view(np.bool_))
    high = np.cumsum(distances)
    low = high - distances
    while (rows := np.flatnonzero(high - low > 1)).size:
        cut = (low[rows] + high[rows]) // 2
        flips = (left[rows] ^ right[rows]) & _below(differing[cut] % width, left.shape[1])
        middle = left[rows] ^ flips
        values = ask(middle)
        levels = np.array([left_values[rows], values, right_values[rows]], np.float64)
        first = np.abs(levels[1] - levels[0]) >= np.abs(levels[2] - levels[1])
        for side, ends, answers, bound in (
            (first, right, right_values, high),
            (~first, left, left_values, low),
        ):
            moved = rows[side]
            ends[moved], answers[moved], bound[moved] = middle[side], values[side], cut[side]
    return Edges(differing[low] % width, left, right, left_values, right_values)


def _below(variables: Indices, words: int) -> Packed:
    """Return, for each variable, the mask of all those before it."""
    lengths = np.clip(variables[:, None] - 64 * np.arange(words), 0, 64).astype(np.uint64)
    masks: Packed = ~(~np.uint64(0) << lengths)
    return masks
