"""Where a value stands in a table or a transform, and how the transform is scaled."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_frequency, to_mask
from dnflearn.base.types import Frequency, Indices
from dnflearn.convert.arguments import Array, Values, choice, numbers, table
from dnflearn.functions.polynomial import Value, by_frequency
from dnflearn.functions.table import table_size

Order: TypeAlias = Literal["natural", "sequency", "dyadic"]
"""Hadamard's order (this library's), Walsh's by the number of sign changes, or Paley's."""

Scale: TypeAlias = Literal["sum", "orthonormal", "expectation"]
"""A transform divided by 1, by the square root of its length, or by its length."""

_ROOTS = {"sum": 0, "orthonormal": 1, "expectation": 2}


def _reversal(n: int) -> Indices:
    return np.arange(1 << n).reshape((2,) * n).T.ravel()


def _sequency(n: int) -> Indices:
    position = np.arange(1 << n)
    indices: Indices = _reversal(n)[position ^ position >> 1]
    return indices


_NATURAL_INDICES = {
    "natural": lambda n: np.arange(1 << n),
    "sequency": _sequency,
    "dyadic": _reversal,
}


def reverse_bits(values: Values) -> Array:
    """Convert a table or transform to or from the order in which variable 0 is the highest bit.

    That is the order of ``itertools.product((0, 1), repeat=n)``. It acts on the last axis.

    Parameters
    ----------
    values
        An array whose last axis has ``2 ** n`` entries.

    Returns
    -------
    array
        The same entries in the other order.

    Raises
    ------
    ParameterError
        If the length is not a power of two.

    Examples
    --------
    >>> reverse_bits([0, 0, 1, 1]).tolist()
    [0, 1, 0, 1]
    """
    return reorder(values, "dyadic", "natural")


def reverse_variables(coefficients: Mapping[Frequency, Value], n: int) -> dict[Frequency, Value]:
    """Do for a spectrum by frequency what `reverse_bits` does: variable i becomes n - 1 - i.

    Parameters
    ----------
    coefficients
        A mapping from frequencies, which are tuples of variables, to numbers.
    n
        The number of variables.

    Returns
    -------
    dict[Frequency, Value]
        The coefficients under the new numbering.

    Raises
    ------
    ParameterError
        If a frequency has a variable outside ``range(n)``.

    Examples
    --------
    >>> reverse_variables({(0, 1): 0.5}, 4)
    {(2, 3): 0.5}
    """
    given = by_frequency(coefficients, n := validation.variable_count(n))
    return {tuple(n - 1 - i for i in reversed(key)): value for key, value in given.items()}


def reorder(values: Values, source: Order, target: Order) -> Array:
    """Put a transform's last axis in another order.

    Parameters
    ----------
    values
        An array whose last axis has ``2 ** n`` entries.
    source, target
        The order that it has and the one wanted: ``"natural"``, ``"sequency"`` or ``"dyadic"``.

    Returns
    -------
    array
        The same entries in the new order.

    Raises
    ------
    ParameterError
        If an order is unknown, or the length is not a power of two.

    Examples
    --------
    >>> reorder([0, 1, 2, 3], "natural", "sequency").tolist()
    [0, 2, 3, 1]
    """
    array, n = table(values)
    position = np.empty(1 << n, np.intp)
    position[choice("source", source, _NATURAL_INDICES)(n)] = np.arange(1 << n)
    wanted: Indices = position[choice("target", target, _NATURAL_INDICES)(n)]
    return array[..., wanted]


def rescale(values: Values, source: Scale, target: Scale) -> Array:
    """Change the normalisation of a transform along its last axis.

    Fractions stay exact unless the factor holds a square root of 2. Other numbers become floats.

    Parameters
    ----------
    values
        An array whose last axis has ``2 ** n`` entries.
    source, target
        The scale that it has and the one wanted: ``"sum"``, ``"orthonormal"`` or ``"expectation"``.

    Returns
    -------
    array
        The entries on the new scale.

    Raises
    ------
    ParameterError
        If a scale is unknown, or the length is not a power of two.

    Examples
    --------
    >>> rescale([2, 2, 2, -2], "sum", "expectation").tolist()
    [0.5, 0.5, 0.5, -0.5]
    """
    array, n = table(values)
    half_bits = n * (choice("source", source, _ROOTS) - choice("target", target, _ROOTS))
    if array.dtype == object and half_bits % 2 == 0:
        return np.asarray(array * np.array(Fraction(2) ** (half_bits // 2), object))
    return np.asarray(array.astype(np.float64) * 2 ** (half_bits / 2))


def to_dense(coefficients: Mapping[Frequency, Value], n: int) -> Array:
    """Return all ``2 ** n`` coefficients in natural order.

    Parameters
    ----------
    coefficients
        A mapping from frequencies, which are tuples of variables, to numbers.
    n
        The number of variables.

    Returns
    -------
    array
        The coefficients. Bit i of an index says whether variable i is in the frequency.

    Raises
    ------
    ParameterError
        If a frequency has a variable outside ``range(n)``.

    Examples
    --------
    >>> to_dense({(1,): 0.5}, 2).tolist()
    [0.0, 0.0, 0.5, 0.0]
    """
    given = by_frequency(coefficients, n := validation.variable_count(n))
    values = numbers(list(given.values()))
    dense = np.zeros(table_size(n), values.dtype)
    dense[[to_mask(key) for key in given]] = values
    return dense


def to_sparse(values: Values) -> dict[Frequency, float | Fraction]:
    """Return the non-zero entries of a transform in natural order, by frequency.

    Parameters
    ----------
    values
        A flat list of ``2 ** n`` coefficients.

    Returns
    -------
    dict[Frequency, float | Fraction]
        Each non-zero entry, under the tuple of its index's set bits.

    Raises
    ------
    ParameterError
        If the list is not flat, or its length is not a power of two.

    Examples
    --------
    >>> to_sparse([0.0, 0.0, 0.5, 0.0])
    {(1,): 0.5}
    """
    array, _ = table(values)
    if array.ndim != 1:
        raise ParameterError(f"the values have shape {array.shape}; give one flat transform")
    indices = np.flatnonzero(array)
    return dict(zip(map(to_frequency, indices.tolist()), array[indices].tolist(), strict=True))
