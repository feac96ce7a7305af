"""Real functions given by their non-zero Fourier coefficients."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations
from types import MappingProxyType
from typing import Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.bitslice import Gates
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import unpack
from dnflearn.base.types import Bits, Floats, Frequency, Indices
from dnflearn.functions.function import (
    Hypothesis,
    counted,
    quoted,
)
from dnflearn.functions.notebook import Table
from dnflearn.functions.storable import (
    Document,
    from_number,
    mapping,
    to_number,
)

Value = TypeVar("Value", float, Fraction)
_Item = TypeVar("_Item")
_Scalar = TypeVar("_Scalar", bound=np.generic)
_SHOWN_NAMES = 10  # Of one frequency; with short names, they fill a line.


def by_frequency(items: Mapping[Frequency, _Item], n: int) -> dict[Frequency, _Item]:
    """Check and sort the keys of a mapping from frequencies; lower degrees come first."""
    if not isinstance(items, Mapping):
        raise ParameterError("give a dict from frequencies to numbers, such as {(0, 2): 1}")
    checked = {validation.frequency(key, n): value for key, value in items.items()}
    if len(checked) < len(items):
        raise ParameterError("a frequency is given twice, in different orders; give it once")
    return {key: checked[key] for key in sorted(checked, key=lambda key: (len(key), key))}


def parity_gates(frequencies: Iterable[Frequency]) -> Gates:
    """Return the XOR gates of some frequencies."""
    return Gates(np.bitwise_xor, [[2 * i for i in key] for key in frequencies])


def character_sum(gates: Gates, weights: NDArray[_Scalar], bits: Bits) -> NDArray[_Scalar]:
    """Return the weighted sum of the gates' characters at each point, in the weights' type."""
    result = np.empty(len(bits), weights.dtype)
    for block, outputs in gates.run(bits):
        signs = 1 - 2 * unpack(outputs, block.stop - block.start).view(np.int8)
        result[block] = np.dot(weights, signs.astype(weights.dtype))
    return result


class SparsePolynomial(Hypothesis, Generic[Value], kind="polynomial"):
    """A sum of characters with float or Fraction coefficients. It serves as a real oracle.

    Parameters
    ----------
    n
        The number of variables.
    coefficients
        A number for each frequency, which is a tuple of variables. Its character is -1 where an odd
        number of them are 1, and +1 elsewhere.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> p = SparsePolynomial(3, {(): 0.5, (0, 2): -0.25})
    >>> p.predict([[0, 0, 0], [1, 0, 0]]).tolist()
    [0.25, 0.75]
    """

    real_valued = True

    def __init__(
        self, n: int, coefficients: Mapping[Frequency, Value], names: Iterable[str] | None = None
    ) -> None:
        super().__init__(n, names)
        self._coefficients: dict[Frequency, Value] = {
            key: cast("Value", _finite(value))
            for key, value in by_frequency(coefficients, self.n).items()
            if value != 0
        }

    @property
    def coefficients(self) -> Mapping[Frequency, Value]:
        """The non-zero coefficients, read-only."""
        return MappingProxyType(self._coefficients)

    @property
    def size(self) -> int:
        """The number of non-zero coefficients."""
        return len(self._coefficients)

    @cached_property
    def _gates(self) -> Gates:
        return parity_gates(self._coefficients)

    @cached_property
    def _weights(self) -> Floats:
        return np.array(list(self._coefficients.values()), np.float64)

    def evaluate(self, bits: Bits) -> Floats:
        """Do the work of `predict` on a batch that is known to be valid."""
        return character_sum(self._gates, self._weights, bits)

    def predict(self, X: ArrayLike) -> Floats:
        """Return its value on each row of an ``(m, n)`` array of zeros and ones."""
        return self.evaluate(validation.batch(X, self.n, self.names))

    def influences(self) -> Floats:
        """Return for each variable the sum of the squared coefficients that involve it.

        For a function with values +1 and -1, this is the chance that flipping it changes the value.

        Returns
        -------
        array of float
            One for each variable.

        Examples
        --------
        >>> SparsePolynomial(3, {(0,): 0.5, (0, 1): -0.5}).influences().tolist()
        [0.5, 0.25, 0.0]
        """
        return self._by_variable(self._weights**2)

    def shapley_values(self, x: ArrayLike | None = None) -> Floats:
        """Return each variable's Shapley value, in one of two games.

        Without ``x``, a coalition is worth the value at the point whose ones are its members, and
        the results sum to p(all ones) - p(all zeros). With a point ``x``, it is worth the mean over
        the points that agree with ``x`` on its members, and they sum to p(x) less the mean.

        Parameters
        ----------
        x
            One point, as n zeros and ones.

        Returns
        -------
        array of float
            One for each variable.

        Raises
        ------
        ParameterError
            If ``x`` is not one point.

        Examples
        --------
        >>> p = SparsePolynomial(3, {(0,): 0.5, (0, 1): -0.5})
        >>> p.shapley_values().tolist(), p.shapley_values([1, 0, 0]).tolist()
        ([-1.0, 0.0, 0.0], [-0.25, 0.25, 0.0])
        """
        if x is None:
            totals = -2 * self._weights * (self._degrees % 2)
        else:
            ones = ones_of(x, self.n)
            signs = [(-1) ** len(ones.intersection(key)) for key in self._coefficients]
            totals = self._weights * signs
        return self._by_variable(totals / np.maximum(self._degrees, 1))

    def interactions(self) -> dict[Frequency, Value]:
        """Return the Shapley interaction of each pair of variables that has one, largest first.

        It is a mean of what the two add together, beyond what they add apart.

        Returns
        -------
        dict[Frequency, Value]
            The value of each pair.

        Examples
        --------
        >>> SparsePolynomial(3, {(0,): 0.5, (0, 1): -0.5}).interactions()
        {(0, 1): -2.0}
        """
        totals: dict[Frequency, Value] = {}
        for key, value in self._coefficients.items():
            for pair in combinations(key, 2) if len(key) % 2 == 0 else ():
                totals[pair] = totals.get(pair, 0) + 4 * value / (len(key) - 1)
        return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))

    @cached_property
    def _degrees(self) -> Indices:
        return np.array([len(key) for key in self._coefficients], np.intp)

    def _by_variable(self, amounts: Floats) -> Floats:
        """Give each frequency's amount to every one of its variables."""
        variables = np.fromiter(chain.from_iterable(self._coefficients), np.intp)
        return np.bincount(variables, amounts.repeat(self._degrees), self.n).astype(np.float64)

    def label(self, frequency: Frequency, most: int | None = None) -> str:
        """Return a frequency as an XOR of at most ``most`` names; the empty one is "(mean)".

        Parameters
        ----------
        frequency
            A tuple of variables.
        most
            The most names to show, or None for all.

        Examples
        --------
        >>> SparsePolynomial(4, {}, names=["a", "b", "c", "d"]).label((0, 1, 3), most=2)
        'a ^ b ^ ... (3 variables)'
        """
        names = [quoted(self.name(i)) for i in frequency[:most]]
        if len(names) < len(frequency):
            names.append(f"... ({counted(len(frequency), 'variable')})")
        return " ^ ".join(names) or "(mean)"

    def description(self) -> tuple[tuple[Frequency, Value], ...]:
        return tuple(self._coefficients.items())

    def _as_table(self, most: int | None = _SHOWN_NAMES) -> Table:
        items = sorted(self._coefficients.items(), key=lambda item: -abs(item[1]))
        rows = [(f"{float(c):+.4g}", self.label(key, most)) for key, c in items]
        return Table(("coefficient", "frequency"), rows)

    def summary(self) -> str:
        return f"sparse polynomial of {counted(self.size, 'coefficient')}"

    def fields(self) -> dict[str, object]:
        pairs = [(key, from_number(value)) for key, value in self._coefficients.items()]
        return super().fields() | {"coefficients": pairs}

    @classmethod
    def from_fields(cls, fields: Document) -> SparsePolynomial[Value]:
        pairs = [(tuple(key), to_number(value)) for key, value in fields["coefficients"]]
        return cls(fields["n"], mapping(pairs), fields["names"])


def ones_of(x: ArrayLike, n: int) -> set[int]:
    """Check one point, and return the variables that are 1 in it."""
    point = np.asarray(x, object)
    if point.shape != (n,) or not all(bit in (0, 1) for bit in point):
        raise ParameterError(f"x must be one point: a flat list of {n} zeros and ones")
    return set(np.flatnonzero(point).tolist())


def _finite(value: object) -> float | Fraction:
    if isinstance(value, float | np.floating) and math.isfinite(value):
        return float(value)
    number = validation.rational("a coefficient", value)
    return int(number) if isinstance(value, int | np.integer) else number
