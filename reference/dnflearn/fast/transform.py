"""The twin of `dnflearn.exact.transform`, as BLAS products with small Hadamard matrices."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache
from typing import TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from dnflearn.core import validation
from dnflearn.core.points import blocks, to_frequency
from dnflearn.core.signals import Table, signal, table_values
from dnflearn.core.types import Frequency, Number

_Float = TypeVar("_Float", bound=np.floating)
_Scalar = TypeVar("_Scalar", bound=np.generic)

_BLOCK_BYTES = 1 << 17
_RADIX_BITS = 4


@overload
def walsh_hadamard(values: NDArray[_Float]) -> NDArray[_Float]: ...
@overload
def walsh_hadamard(values: NDArray[np.integer | np.bool_]) -> NDArray[np.int64]: ...
@overload
def walsh_hadamard(values: object) -> NDArray[np.integer | np.floating]: ...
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
    if bound <= 1 << 53:
        kind = np.float32 if bound <= 1 << 24 else np.float64
        return products(rows, np.dtype(kind), np.dtype(np.int64))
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
        high = min(size // low, 1 << 2 * _RADIX_BITS)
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
    if source.dtype == scratch.dtype and source.flags.c_contiguous:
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
    """Return Hadamard matrices of nearly one order whose Kronecker product has order ``size``."""
    k = size.bit_length() - 1
    count = max(1, (k + _RADIX_BITS - 2) // _RADIX_BITS)
    indices = [np.arange(1 << (k + i) // count) for i in reversed(range(count))]
    return [np.where(np.bitwise_count(i[:, None] & i) & 1, -1, 1).astype(kind) for i in indices]


def table_spectrum(table: Table, at_least: Number = 0) -> dict[Frequency, Fraction]:
    """Return what `dnflearn.exact.table_spectrum` does, exactly, for floats too.

    >>> table_spectrum([0.5, 0.25], at_least=0.25)
    {(): Fraction(3, 8)}
    """
    threshold = validation.rational("at_least", at_least)
    numerators, denominator = as_integers(table_values(table))
    denominator *= len(numerators)
    sums = walsh_hadamard(numerators)
    kept = np.flatnonzero(np.abs(sums) >= max(1, math.ceil(threshold * denominator)))
    return {
        to_frequency(a): Fraction(total, denominator)
        for a, total in zip(kept.tolist(), sums[kept].tolist(), strict=True)
    }


def as_integers(values: NDArray[np.generic]) -> tuple[NDArray[np.int64], int]:
    """Return integers, perhaps Python's, and the denominator that makes them the given numbers."""
    if values.dtype.kind in "iu":
        return cast("NDArray[np.int64]", values), 1
    distinct, place = np.unique(values, return_inverse=True)
    ratios = [value.as_integer_ratio() for value in distinct]
    denominator = math.lcm(*{below for _, below in ratios})
    numerators = [above * (denominator // below) for above, below in ratios]
    small = max(map(abs, numerators)) < 1 << 62
    return np.array(numerators, np.int64 if small else object)[place], denominator
