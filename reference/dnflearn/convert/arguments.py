"""Checks that the converters share."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Real
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base.errors import ParameterError

Values: TypeAlias = "ArrayLike | Sequence[Fraction] | Sequence[Sequence[Fraction]]"
Array: TypeAlias = "NDArray[np.generic[object]]"
_Meaning = TypeVar("_Meaning")


def choice(name: str, value: str, meanings: Mapping[str, _Meaning]) -> _Meaning:
    """Return what a convention's name means."""
    if not isinstance(value, str) or value not in meanings:
        raise ParameterError(f"{name} is {value!r}; give one of {', '.join(map(repr, meanings))}")
    return meanings[value]


def numbers(values: Values) -> Array:
    """Return real numbers as an array; fractions and long integers stay as they are."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(None)
    kind = array.dtype.kind
    if kind not in "biufO" or (kind == "O" and not all(isinstance(x, Real) for x in array.flat)):
        raise ParameterError(f"give an array of real numbers, not {reprlib.repr(values)}")
    if isinstance(values, Sequence) and kind != "O" and (np.abs(array) >= 2.0**53).any():
        return np.array(values, object)
    return array


def table(values: Values) -> tuple[Array, int]:
    """Return an array whose last axis has ``2 ** n`` entries, and n."""
    array = numbers(values)
    if array.ndim == 0 or array.shape[-1].bit_count() != 1:
        raise ParameterError(
            f"the values have shape {array.shape}; give 1, 2, 4, 8, ... along the last axis"
        )
    return array, array.shape[-1].bit_length() - 1
