"""Every Boolean function of up to four variables, and their classes under symmetries.

A table holds +1 for false and -1 for true. Function number i is true at x if bit x of i is set.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.functions.table import TruthTable

Integers: TypeAlias = NDArray[np.int64]
Symmetry: TypeAlias = Literal["permute", "shift", "negate", "linear", "modulate"]

MAX_VARIABLES = 4


class Move(NamedTuple):
    """The map from f to the function whose value at x is ``signs[x] * f(points[x])``."""

    points: Integers
    signs: Integers


class Class(NamedTuple):
    """The lowest-numbered function of a class, and how many functions the class holds."""

    number: int
    values: tuple[int, ...]
    size: int

    @property
    def function(self) -> TruthTable:
        """The function, to serve as an oracle."""
        return TruthTable([value < 0 for value in self.values])

    def __str__(self) -> str:
        return show(self.values)


def show(values: Sequence[int] | Integers) -> str:
    """Name a function by its truth table.

    >>> show([1, 1, 1, -1])
    'f = 0001'
    """
    return "f = " + "".join("1" if value < 0 else "0" for value in values)


@cache
def tables(n: int) -> Integers:
    """Return the ``2 ** 2 ** n`` tables as the rows of a read-only array."""
    if not 1 <= n <= MAX_VARIABLES:
        raise ValueError(f"n is {n}; all functions can be listed for n = 1 to {MAX_VARIABLES}")
    return _frozen(1 - 2 * (np.arange(1 << (1 << n))[:, None] >> np.arange(1 << n) & 1))


@cache
def characters(n: int) -> Integers:
    """Return the matrix whose entry (a, x) is the character of a at x, by its definition."""
    points = np.arange(1 << n)
    return _frozen(1 - 2 * (np.bitwise_count(points[:, None] & points) & 1).astype(np.int64))


@cache
def spectra(n: int) -> Integers:
    """Return ``2 ** n`` times each coefficient of each row of `tables`, by the definition."""
    return _frozen(tables(n) @ characters(n))


def _frozen(array: Integers) -> Integers:
    array.flags.writeable = False
    return array


def moves(n: int, symmetry: Symmetry) -> Iterator[Move]:
    """Yield generators of a group of symmetries.

    They permute the variables, shift the input, negate the output, apply an invertible linear
    map to the input, or modulate: multiply by a character.
    """
    x, ones = np.arange(1 << n), np.ones(1 << n, np.int64)
    if symmetry == "negate":
        yield Move(x, -ones)
    for i in range(n):
        if symmetry == "shift":
            yield Move(x ^ 1 << i, ones)
        if symmetry == "modulate":
            yield Move(x, characters(n)[1 << i])
        if symmetry in ("permute", "linear") and i > 0:
            yield Move(x ^ ((x ^ x >> i) & 1) * (1 | 1 << i), ones)
    if symmetry == "linear" and n > 1:
        yield Move(x ^ (x & 1) << 1, ones)


@cache
def classes(n: int, *symmetries: Symmetry) -> tuple[Class, ...]:
    """Split all functions into the orbits of the group that the symmetries generate.

    The orbits are found by applying every generator to every function, so none is missed. The
    claim ``fourier.symmetry`` checks what each generator does to the spectrum.

    >>> len(classes(3, "permute", "shift", "negate")), len(classes(3))
    (14, 256)
    """
    every = tables(n)
    images = [
        (every[:, move.points] * move.signs < 0) @ (1 << np.arange(1 << n))
        for symmetry in symmetries
        for move in moves(n, symmetry)
    ]
    least = np.arange(len(every))
    while True:
        lower = np.minimum.reduce([least[least], *(least[image] for image in images)])
        if np.array_equal(lower, least):
            break
        least = lower
    numbers, sizes = np.unique(least, return_counts=True)
    return tuple(
        Class(number, tuple(every[number].tolist()), size)
        for number, size in zip(numbers.tolist(), sizes.tolist(), strict=True)
    )
