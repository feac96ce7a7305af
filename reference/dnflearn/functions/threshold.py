"""Weighted votes of parities, the hypotheses of the Fourier learners."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.bitslice import Gates
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans, Frequency
from dnflearn.functions.builder import Builder
from dnflearn.functions.function import (
    BooleanFunction,
    Counting,
    Shape,
    counted,
    quoted,
)
from dnflearn.functions.gates import Wire
from dnflearn.functions.notebook import Table
from dnflearn.functions.polynomial import (
    SparsePolynomial,
    Value,
    by_frequency,
    character_sum,
    parity_gates,
)
from dnflearn.functions.storable import (
    Document,
    mapping,
)


class ParityThreshold(BooleanFunction, kind="threshold"):
    """True exactly where a weighted sum of characters is negative; a tie is false.

    The weights are integers, so that a prediction never depends on rounding.

    Parameters
    ----------
    n
        The number of variables.
    weights
        An integer for each frequency, which is a tuple of variables. It counts for true where an
        odd number of them are 1, and for false elsewhere.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> ParityThreshold(2, {(0, 1): 1}).predict([[0, 0], [1, 0]]).tolist()
    [False, True]
    """

    def __init__(
        self, n: int, weights: Mapping[Frequency, int], names: Iterable[str] | None = None
    ) -> None:
        super().__init__(n, names)
        checked = by_frequency(weights, self.n)
        if not all(isinstance(weight, int | Integral) for weight in checked.values()):
            raise ParameterError("the weights must be integers; use ParityThreshold.sign_of")
        self._weights = {key: int(weight) for key, weight in checked.items() if weight}

    @staticmethod
    def sign_of(polynomial: SparsePolynomial[Value]) -> ParityThreshold:
        """Return the function that is true exactly where a polynomial is negative.

        Parameters
        ----------
        polynomial
            A polynomial with float or Fraction coefficients.

        Examples
        --------
        >>> ParityThreshold.sign_of(SparsePolynomial(1, {(0,): 0.5})).predict([[1]]).tolist()
        [True]
        """
        exact = {key: Fraction(value) for key, value in polynomial.coefficients.items()}
        scale = math.lcm(*(value.denominator for value in exact.values()))
        weights = {key: int(value * scale) for key, value in exact.items()}
        return ParityThreshold(polynomial.n, weights, polynomial.names)

    @property
    def weights(self) -> Mapping[Frequency, int]:
        """The non-zero weights, read-only."""
        return MappingProxyType(self._weights)

    @property
    def size(self) -> int:
        """The number of parities."""
        return len(self._weights)

    @cached_property
    def _gates(self) -> Gates:
        return parity_gates(self._weights)

    @cached_property
    def _vector(self) -> NDArray[np.float64]:
        """The weights in the cheapest type in which all their signed sums are exact."""
        total = sum(map(abs, self._weights.values()))
        # The two kinds of float hold every integer of 24 and of 53 bits.
        kind = np.float32 if total <= 1 << 24 else np.float64 if total <= 1 << 53 else object
        return np.array(list(self._weights.values()), kind)

    def evaluate(self, bits: Bits) -> Booleans:
        return character_sum(self._gates, self._vector, bits) < 0

    def description(self) -> tuple[tuple[Frequency, int], ...]:
        return tuple(self._weights.items())

    def fields(self) -> dict[str, object]:
        return super().fields() | {"weights": self.description()}

    @classmethod
    def from_fields(cls, fields: Document) -> ParityThreshold:
        weights = [(tuple(key), weight) for key, weight in fields["weights"]]
        return ParityThreshold(fields["n"], mapping(weights), fields["names"])

    def mentioned(self) -> set[int]:
        return {i for frequency in self._weights for i in frequency}

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.vote(self._weights)

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> ParityThreshold:
        weights = {tuple(variables[i] for i in key): w for key, w in self._weights.items()}
        return ParityThreshold(n, weights, names)

    def negated(self) -> ParityThreshold:
        weights = {key: -weight for key, weight in self._weights.items()}
        if sum(weights.values()) % 2 == 0:  # A tie can happen, and must now be true.
            weights[()] = weights.get((), 0) - 1
        return ParityThreshold(self.n, weights, self.names)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        # The sum of characters is the total weight less twice the weight of the odd parities.
        votes = [(gates.parity(inputs[i] for i in key), w) for key, w in self._weights.items()]
        return gates.at_least(sum(self._weights.values()) // 2 + 1, votes)

    def _as_table(self) -> Table:
        items = sorted(self.weights.items(), key=lambda item: -abs(item[1]))
        names = (" ^ ".join(quoted(self.name(i)) for i in key) or "false" for key, _ in items)
        rows = [(f"{weight:+,}", text) for (_, weight), text in zip(items, names, strict=True)]
        return Table(("weight", "parity"), rows)

    def summary(self) -> str:
        return f"vote of {counted(self.size, 'parity', 'parities')}"
