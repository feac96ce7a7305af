"""Ways to spell a frequency in bits, each of which is its inner product with a basis point."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from dnflearn.base.fields import as_bits, field
from dnflearn.base.points import from_integers, pack, to_mask
from dnflearn.base.types import Booleans, Indices, Packed


class ByVariable:
    """One bit for each of some variables: any frequency within them can be spelt."""

    def __init__(self, variables: Sequence[int], n: int) -> None:
        self._variables, self._n = np.array(variables, np.intp), n
        self.bits = len(variables)

    def basis(self, draw: Callable[[int], Packed]) -> Packed:
        """Return for each variable a point that sets it alone among them, and is random outside."""
        inside = from_integers([to_mask(self._variables.tolist())], self._n)
        points = draw(self.bits) & ~inside
        word, bit = np.divmod(self._variables, 64)
        points[np.arange(self.bits), word] |= np.uint64(1) << bit.astype(np.uint64)
        return points

    def frequencies(self, bits: Booleans) -> Packed:
        """Return the frequency that each column spells."""
        members = np.zeros((bits.shape[1], self._n), np.uint8)
        members[:, self._variables] = bits.T
        return pack(members)


class BySyndrome:
    """The syndrome of a BCH code: ``degree * log2 n`` bits spell any frequency up to that degree.

    Variable i stands for ``g ** i`` in a binary field, and the syndrome holds the sums of the odd
    powers of a frequency's variables.
    """

    def __init__(self, degree: int, n: int) -> None:
        self._degree, self._n, self._m = degree, n, max(n.bit_length(), 2)
        self._order = (1 << self._m) - 1
        self.bits = degree * self._m

    def basis(self, draw: Callable[[int], Packed]) -> Packed:
        """Return the rows of the code's parity-check matrix."""
        powers, _ = _tables(self._m)
        rows = []
        for odd in range(1, 2 * self._degree, 2):
            elements = powers[odd * np.arange(self._n) % self._order]
            rows += [pack((elements[None] >> i & 1).astype(np.uint8)) for i in range(self._m)]
        return np.concatenate(rows)

    def frequencies(self, bits: Booleans) -> Packed:
        """Return the frequency that each column spells, or any other if its degree is too high."""
        odd_sums = (1 << np.arange(self._m)) @ bits.reshape(self._degree, self._m, bits.shape[1])
        powers, logs = _tables(self._m)
        values = np.zeros((bits.shape[1], self._n), np.intp)
        for j, coefficient in enumerate(self._locators(odd_sums)):
            values ^= powers[logs[coefficient, None] + -j * np.arange(self._n) % self._order]
        return pack((values == 0).view(np.uint8))

    def _locators(self, odd_sums: Indices) -> Indices:
        """Return polynomials whose roots are the variables' inverses, by Berlekamp and Massey."""
        degree, count = odd_sums.shape
        sums = np.zeros((3 * degree, count), np.intp)  # The last third serves negative indices.
        for j in range(1, 2 * degree):
            sums[j] = odd_sums[j // 2] if j % 2 else self._times(sums[j // 2], sums[j // 2])
        locator = np.zeros((degree + 1, count), np.intp)
        locator[0] = 1
        earlier, scale, length = locator.copy(), locator[0].copy(), np.zeros(count, np.intp)
        for step in range(degree):
            window = sums[2 * step + 1 - np.arange(degree + 1)]
            error = np.bitwise_xor.reduce(self._times(locator, window), axis=0)
            longer = (error != 0) & (length <= step)
            locator, earlier = (
                self._times(locator, scale) ^ self._times(_raised(earlier), error),
                _raised(np.where(longer, locator, _raised(earlier))),
            )
            scale = np.where(longer, error, scale)
            length = np.where(longer, 2 * step + 1 - length, length)
        return locator

    def _times(self, a: Indices, b: Indices) -> Indices:
        powers, logs = _tables(self._m)
        return powers.take(logs[a] + logs[b])


Spelling: TypeAlias = ByVariable | BySyndrome


def _raised(polynomials: Indices) -> Indices:
    """Multiply each column by x, dropping the highest term."""
    return np.concatenate([np.zeros_like(polynomials[:1]), polynomials[:-1]])


@lru_cache(maxsize=1)
def _tables(m: int) -> tuple[Indices, Indices]:
    """Return the generator's powers and the logarithms; that of zero leads to zeros."""
    order, modulus = (1 << m) - 1, 1 << m | as_bits(field(m).gen() ** m)
    cycle = [1]
    for _ in range(order - 1):
        cycle.append(min(cycle[-1] << 1, cycle[-1] << 1 ^ modulus))
    powers, logs = np.zeros(4 * order + 1, np.intp), np.full(order + 1, 2 * order)
    powers[:order] = powers[order : 2 * order] = cycle
    logs[powers[:order]] = np.arange(order)
    return powers, logs
