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
_Scalar = TypeVar("_Scalar", bound=np.generic)
_Sums: TypeAlias = tuple[Indices, list[Fraction]]

MAX_RELATIVE_ERROR = 2.0**-40
"""A generous bound for `real_sums`, which rounds a few times by 2 ** -53 each."""

_BLOCK_BYTES = 1 << 18  # A block stays in the L2 cache while all its bits are transformed.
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
    bound = size * max(int(rows.max(initial=0)), -int(rows.min(initial=0)))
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


def _butterflies(rows: NDArray[np.generic]) -> NDArray[np.object_]:
    sums = rows.astype(object)
    for _ in range(rows.shape[1].bit_length() - 1):
        even, odd = sums[:, ::2], sums[:, 1::2]
        sums = np.concatenate([even + odd, even - odd], axis=1)
    return sums


def products(
    rows: NDArray[np.generic], working: np.dtype[np.generic], result: np.dtype[_Scalar]
) -> NDArray[_Scalar]:
    """Transform each row of a matrix, with the arithmetic in the floating type ``working``."""
    size = rows.shape[1]
    block = _BLOCK_BYTES // working.itemsize
    low = min(size, block)
    out = np.empty(rows.shape, result)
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
