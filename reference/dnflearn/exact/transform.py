"""The Walsh-Hadamard transform and the spectrum of a table, in integers and fractions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias, TypeVar, overload

from dnflearn.base import validation
from dnflearn.base.points import to_frequency
from dnflearn.base.types import Frequency, Number
from dnflearn.functions.signals import Numbers, Table, exact_signal, table_values

Exact: TypeAlias = int | Fraction
_Exact = TypeVar("_Exact", int, Fraction, Exact)
_Nested: TypeAlias = "Sequence[float | Fraction] | Sequence[_Nested]"


def fft(values: Sequence[_Exact]) -> list[_Exact]:
    """Return the sums of ``values[p] * chi_z(p)`` for each z, given ``2 ** k`` exact numbers."""
    sums = list(values)
    for _ in range(len(sums).bit_length() - 1):
        # Transform the lowest bit of the index and move it to the top.
        pairs = list(zip(sums[::2], sums[1::2], strict=True))
        sums = [a + b for a, b in pairs] + [a - b for a, b in pairs]
    return sums


@overload
def walsh_hadamard(values: Sequence[int]) -> list[int]: ...
@overload
def walsh_hadamard(values: Sequence[float | Fraction] | Numbers) -> list[Exact]: ...
@overload
def walsh_hadamard(values: Sequence[Sequence[float | Fraction]]) -> list[list[Exact]]: ...
@overload
def walsh_hadamard(values: _Nested) -> Sequence[object]: ...
def walsh_hadamard(values: _Nested | Numbers) -> Sequence[object]:
    """Return the unnormalised transform along the last axis, in natural order, as nested lists.

    Entry z is the sum over p of ``values[p] * (-1) ** popcount(z & p)``. Integers give ints, and
    anything else Fractions; a float stands for its exact binary value. The claims
    ``fourier.inversion`` and ``fourier.parseval`` check it.

    Parameters
    ----------
    values
        Numbers, with ``2 ** n`` of them along the last axis.

    Returns
    -------
    Sequence[object]
        The transform, in the same shape.

    Raises
    ------
    ParameterError
        If the length is not a power of two.

    Examples
    --------
    >>> walsh_hadamard([[1, 1, 1, -1], [1, 0, 0, 0]])
    [[2, 2, 2, -2], [1, 1, 1, 1]]
    """
    return _along_last_axis(*exact_signal(values))


def _along_last_axis(shape: tuple[int, ...], entries: list[Exact]) -> Sequence[object]:
    if len(shape) == 1:
        return fft(entries)
    size = len(entries) // max(shape[0], 1)
    return [
        _along_last_axis(shape[1:], entries[i * size : (i + 1) * size]) for i in range(shape[0])
    ]


def table_spectrum(table: Table, at_least: Number = 0) -> dict[Frequency, Fraction]:
    """Return the non-zero Fourier coefficients of a table whose magnitude is ``at_least`` or more.

    A Boolean function, or a list of booleans, is read as +1 for false and -1 for true. Numbers
    are read as they are. The integers 0 and 1 alone could be either, and raise `ParameterError`:
    give booleans or floats. The frequencies come in the order of their indices.

    Parameters
    ----------
    table
        A known Boolean function, or a list of ``2 ** n`` booleans or numbers.
    at_least
        The least magnitude to list.

    Returns
    -------
    dict[Frequency, Fraction]
        The exact coefficient of each frequency listed.

    Raises
    ------
    ParameterError
        If the length is not a power of two, or the values could be read in both ways.

    Examples
    --------
    >>> table_spectrum([False, True, True, False])
    {(0, 1): Fraction(1, 1)}
    """
    threshold = validation.rational("at_least", at_least)
    sums: list[Exact] = fft(exact_signal(table_values(table))[1])
    least = threshold * len(sums)
    return {
        to_frequency(a): Fraction(total, len(sums))
        for a, total in enumerate(sums)
        if total and (total >= least or total <= -least)
    }
