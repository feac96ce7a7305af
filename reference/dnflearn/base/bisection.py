"""Binary search between points whose answers differ, for many pairs at once."""

from __future__ import annotations

from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.points import unpack
from dnflearn.base.types import Indices, Packed

Value = TypeVar("Value", bound=np.generic)


class Bisection(Generic[Value]):
    """Narrows each pair of points with different answers to an edge of the cube (BJT 5.4).

    Ask about the `middles` and pass their answers to `narrow`, until there are none. A pair at
    Hamming distance d costs at most ``ceil(log2 d)`` queries. With numbers for answers, the half
    with the larger gap is followed.

    >>> ask = lambda points: points[:, 0] & 4 > 0
    >>> left, right = np.array([[0]], np.uint64), np.array([[255]], np.uint64)
    >>> bisection = Bisection(left, right, ask(left), ask(right))
    >>> while len(middle := bisection.middles()):
    ...     bisection.narrow(ask(middle))
    >>> bisection.variables.tolist()
    [2]
    """

    def __init__(
        self, left: Packed, right: Packed, left_values: NDArray[Value], right_values: NDArray[Value]
    ) -> None:
        distances = np.bitwise_count(left ^ right).sum(axis=1, dtype=np.intp)
        if not distances.all() or (left_values == right_values).any():
            raise ParameterError("bisection needs pairs of distinct points with different answers")
        self.left, self.right = left.copy(), right.copy()
        self.left_values, self.right_values = left_values.copy(), right_values.copy()
        # The variables in which pair i still differs are differing[low[i] : high[i]].
        width = 64 * left.shape[1]
        self._differing = np.flatnonzero(unpack(left ^ right, width).view(np.bool_)) % width
        self._high = np.cumsum(distances)
        self._low = self._high - distances

    @property
    def variables(self) -> Indices:
        """The variable in which each pair differs, once no middle is left."""
        variables: Indices = self._differing[self._low]
        return variables

    def middles(self) -> Packed:
        """Return a point halfway between the ends of each pair that is not yet an edge."""
        rows = self._rows = np.flatnonzero(self._high - self._low > 1)
        self._cut = (self._low[rows] + self._high[rows]) // 2
        first_half = _below(self._differing[self._cut], self.left.shape[1])
        self._middle: Packed = self.left[rows] ^ ((self.left[rows] ^ self.right[rows]) & first_half)
        return self._middle

    def narrow(self, values: NDArray[Value]) -> None:
        """Keep one half of each pair, given the answers at the middles."""
        rows = self._rows
        levels = np.array([self.left_values[rows], values, self.right_values[rows]], np.float64)
        first = np.abs(levels[1] - levels[0]) >= np.abs(levels[2] - levels[1])
        for side, ends, answers, bound in (
            (first, self.right, self.right_values, self._high),
            (~first, self.left, self.left_values, self._low),
        ):
            moved = rows[side]
            ends[moved], answers[moved] = self._middle[side], values[side]
            bound[moved] = self._cut[side]


def _below(variables: Indices, words: int) -> Packed:
    """Return, for each variable, the mask of all those before it."""
    lengths = np.clip(variables[:, None] - 64 * np.arange(words), 0, 64).astype(np.uint64)
    masks: Packed = ~(~np.uint64(0) << lengths)
    return masks
