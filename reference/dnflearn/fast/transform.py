"""The twin of `dnflearn.exact.transform`, as BLAS products with small Hadamard matrices."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache
from typing import TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.points import blocks, to_frequency
from dnflearn.base.types import Floats, Frequency, Indices, Number
from dnflearn.fast.limbs import as_integers, capped, exact_total, limbs
from dnflearn.functions.signals import MAX_BOUND, Table, signal, table_values

_Float = TypeVar("_Float", bound=np.floating)
_Integer = TypeVar("_Integer", np.int8, np.int16)
_Scalar = TypeVar("_Scalar", bound=np.generic)
_Sums: TypeAlias = tuple[Indices, list[Fraction]]

MAX_RELATIVE_ERROR = 2.0**-40
"""A generous bound for `real_sums`, which rounds a few times by 2 ** -53 each."""

_BLOCK_BYTES = 1 << 18  # A block stays in the L2 cache while all its bits are transformed.
_LONG_TABLE = 1 << 20  # Shorter rows stay in the cache, where BLAS alone is as fast.
_BYTE_BITS, _HALF_WORD_BITS = 6, 8  # Sums of 2 ** 6 signs fit in int8, and of 2 ** 14 in int16.
_SHORTEST_RUN = 1 << 10  # NumPy's cost for each row outweighs adding fewer numbers than this.
_BITS_PER_PASS = 8  # Few passes over memory, yet each block still reads runs of 1 KiB.


@overload
def walsh_hadamard(values: NDArray[_Float]) -> NDArray[_Float]: ...
@overload
def walsh_hadamard(values: NDArray[np.integer | np.bool_]) -> NDArray[np.int64]: ...
@overload
def walsh_hadamard(values: object) -> NDArray[np.generic[object]]: ...
def walsh_hadamard(values: object) -> NDArray[np.generic]:
    """Return what `dnflearn.exact.walsh_hadamard` does, as a new array.

    Floats keep their type and are rounded as usual. Integers are exact whatever their size: the
    result is int64, or holds Python integers if a sum does not fit. Fractions stay Fractions.

    Parameters
    ----------
    values
        Numbers, with ``2 ** n`` of them along the last axis.

    Returns
    -------
    array
        The transform, in the same shape.

    Raises
    ------
    ParameterError
        If the length is not a power of two.

    Examples
    --------
    >>> walsh_hadamard([[1, 1, 1, -1], [1, 0, 0, 0]]).tolist()
    [[2, 2, 2, -2], [1, 1, 1, 1]]
    >>> walsh_hadamard([2**62, 2**62]).tolist()
    [9223372036854775808, 0]
    """
    array = signal(values)
    rows = array.reshape(-1, array.shape[-1])
    if array.dtype.kind == "f":
        kind = np.promote_types(array.dtype, np.float32)
        return products(rows, kind, kind).reshape(array.shape)
    if array.dtype.kind == "O":
        return _butterflies(rows).reshape(array.shape)
    return _integers(cast("NDArray[np.int64]", rows)).reshape(array.shape)


def _integers(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Transform in the cheapest type in which every partial sum is exact."""
    size = rows.shape[1]
    largest = max(int(rows.max(initial=0)), -int(rows.min(initial=0)))
    if largest <= 1 and rows.itemsize == 1 and size >= _LONG_TABLE:
        return _signs(rows.view(np.int8))
    bound = size * largest
    if bound <= 1 << 53:  # float64 holds every integer up to 2 ** 53, and float32 up to 2 ** 24.
        kind = np.float32 if bound <= 1 << 24 else np.float64
        return products(rows, np.dtype(kind), np.dtype(np.int64))
    # Split off as many low bits as float64 can sum exactly, and transform the two parts apart.
    width = 54 - size.bit_length()
    wide = rows if rows.itemsize == 8 else rows.astype(np.int64)
    high, low = _integers(wide >> width), _integers(wide & ((1 << width) - 1))
    sums: NDArray[np.int64] = high.astype(np.int64 if bound < 1 << 63 else object) << width
    sums += low
    fits = bound < 1 << 63 or -(1 << 63) <= sums.min() <= sums.max() < 1 << 63
    return sums.astype(np.int64, copy=False) if fits else sums


def _signs(rows: NDArray[np.int8]) -> NDArray[np.int64]:
    """Transform long rows of 0, +1 and -1, the highest bits first, while the sums are narrow.

    NumPy adds bytes and half words several times faster than BLAS multiplies floats.
    """
    matrices = rows.reshape(len(rows), 1 << _BYTE_BITS, -1)
    narrow, size = np.empty(matrices.shape, np.int8), matrices.shape[2]
    for matrix, done in zip(matrices, narrow, strict=True):
        for part in blocks(size, _BLOCK_BYTES >> _BYTE_BITS):
            done[:, part] = _first_axis(matrix[:, part].copy())
    width = max(size >> _HALF_WORD_BITS, _SHORTEST_RUN)
    working = np.dtype(np.float32 if rows.shape[1] <= 1 << 24 else np.float64)
    out = np.empty((narrow.size // size, size // width, width), np.int64)
    for source, target in zip(narrow.reshape(out.shape), out, strict=True):
        products(_first_axis(source.astype(np.int16)), working, out.dtype, target)
    return out.reshape(rows.shape)


def _first_axis(matrix: NDArray[_Integer]) -> NDArray[_Integer]:
    """Transform the columns of a matrix by sums and differences of whole rows, spoiling it."""
    spare = np.empty_like(matrix)
    for level in range(len(matrix).bit_length() - 1):
        pairs, results = matrix.reshape(1 << level, 2, -1), spare.reshape(1 << level, 2, -1)
        np.add(pairs[:, 0], pairs[:, 1], out=results[:, 0])
        np.subtract(pairs[:, 0], pairs[:, 1], out=results[:, 1])
        matrix, spare = spare, matrix
    return matrix


def _butterflies(rows: NDArray[np.generic]) -> NDArray[np.object_]:
    sums = rows.astype(object)
    for _ in range(rows.shape[1].bit_length() - 1):
        even, odd = sums[:, ::2], sums[:, 1::2]
        sums = np.concatenate([even + odd, even - odd], axis=1)
    return sums


def products(
    rows: NDArray[np.generic],
    working: np.dtype[np.generic],
    result: np.dtype[_Scalar],
    out: NDArray[_Scalar] | None = None,
) -> NDArray[_Scalar]:
    """Transform each row of a matrix, with the arithmetic in the floating type ``working``."""
    size = rows.shape[1]
    block = _BLOCK_BYTES // working.itemsize
    low = min(size, block)
    out = np.empty(rows.shape, result) if out is None else out
    scratch = np.empty((2, min(block, rows.size)), working)
    source, target = rows.reshape(-1, low, 1), out.reshape(-1, low, 1)
    for part in blocks(len(source), block // low):
        _middle_axis(source[part], target[part], scratch)
    while low < size:  # A row outgrows the cache: take its higher bits a few at a time.
        high = min(size // low, 1 << _BITS_PER_PASS)
        for matrix in out.reshape(-1, 1, high, low):
            for part in blocks(low, block // high):
                _middle_axis(matrix[:, :, part], matrix[:, :, part], scratch)
        low *= high
    return out


def _middle_axis(
    source: NDArray[np.generic], target: NDArray[np.generic], scratch: NDArray[np.generic]
) -> None:
    """Transform the middle axis of a block that fits in the cache."""
    _, size, stride = source.shape
    now, spare = scratch[:, : source.size]
    if source.dtype == scratch.dtype and (stride > 1 or source.flags.c_contiguous):
        data = source
    else:
        data = spare.reshape(source.shape)
        data[...] = source
    direct = target.dtype == scratch.dtype and stride == 1
    matrices = _factors(size, scratch.dtype)
    for i, matrix in enumerate(matrices, 1):
        out = target if direct and i == len(matrices) else now
        if stride == 1:
            np.matmul(data.reshape(-1, len(matrix)), matrix, out=out.reshape(-1, len(matrix)))
        else:
            shape = -1, len(matrix), stride
            np.matmul(matrix, data.reshape(shape), out=out.reshape(shape))
        data, now, spare, stride = out, spare, now, stride * len(matrix)
    if not direct:
        target[...] = data.reshape(target.shape)


@cache
def _factors(size: int, kind: np.dtype[np.generic]) -> list[NDArray[np.generic]]:
    """Return Hadamard matrices whose Kronecker product has order ``size``, lowest bits first.

    Orders 8 and 16 cost BLAS the least per bit. The first is larger, since it sets the width of
    the next one's products, and narrow products are slow.
    """
    k = size.bit_length() - 1
    first = k if k <= 6 else min(5, k - 3)
    count = (k - first + 2) // 4
    bits = [first, *((k - first + i) // count for i in range(count))]
    indices = [np.arange(1 << b) for b in bits]
    return [np.where(np.bitwise_count(i[:, None] & i) & 1, -1, 1).astype(kind) for i in indices]


def real_sums(rows: NDArray[np.generic]) -> Floats:
    """Transform rows of floats with every sign exact, and within `MAX_RELATIVE_ERROR`.

    The limbs' exact transforms are added from the largest. A partial sum is rounded only once it
    dwarfs all that is still to come.
    """
    total = np.zeros(rows.shape)
    for part in limbs(rows, rows.shape[1]):
        total += products(part, part.dtype, part.dtype)
    return total


def table_spectrum(table: Table, at_least: Number = 0) -> dict[Frequency, Fraction]:
    """Return what `dnflearn.exact.table_spectrum` does, exactly, for floats too.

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
        As the exact version does.

    Examples
    --------
    >>> table_spectrum([0.5, 0.25], at_least=0.25)
    {(): Fraction(3, 8)}
    """
    threshold = validation.rational("at_least", at_least)
    values = table_values(table)
    least = threshold * len(values)
    floats = values.dtype.kind == "f" and values.itemsize <= 8
    moderate = floats and float(np.abs(cast("Floats", values)).max()) <= MAX_BOUND
    kept, sums = (_large_real_sums if moderate else _large_rational_sums)(values, least)
    return {
        to_frequency(a): total / len(values)
        for a, total in zip(kept.tolist(), sums, strict=True)
        if abs(total) >= least
    }


def _large_rational_sums(values: NDArray[np.generic], least: Fraction) -> _Sums:
    numerators, denominator = as_integers(values)
    sums, bar = walsh_hadamard(numerators), max(1, math.ceil(least * denominator))
    kept = np.flatnonzero((sums >= bar) | (sums <= -bar))
    return kept, [Fraction(total, denominator) for total in sums[kept].tolist()]


def _large_real_sums(values: NDArray[np.generic], least: Fraction) -> _Sums:
    """Find the sums that may be large in floating point, and work out only those exactly."""
    sizes = np.abs(real_sums(values[None])[0])
    kept = np.flatnonzero((sizes > 0) & (sizes >= capped(least) * (1 - MAX_RELATIVE_ERROR)))
    parts = (walsh_hadamard(part)[kept] for part in limbs(values, len(values)))
    return kept, exact_total(parts, len(kept))
