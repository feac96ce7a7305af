"""The outer code of a Justesen code, on FLINT's polynomials over GF(2**m)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dnflearn.base.fields import as_bits, element, field
from dnflearn.base.types import Indices

if TYPE_CHECKING:
    from flint import fq_default_poly


class ReedSolomon:
    """The polynomials with ``size`` coefficients, evaluated at the powers of the generator."""

    def __init__(self, m: int, size: int) -> None:
        from flint import fq_default_poly_ctx

        self._m, self.size, self.length = m, size, (1 << m) - 1
        self.distance = self.length - size + 1
        self._ring = fq_default_poly_ctx(field(m))
        self._elements = [element(m, bits) for bits in range(1 << m)]
        points = [field(m).gen() ** j for j in range(self.length)]
        self._factors = [self._ring.gen() + point for point in points]
        self._vanishing = self._ring.gen() ** self.length + 1
        # FLINT's powers as tables, for batches. The logarithm of zero points into a run of zeros.
        self._powers = np.array([as_bits(point) for point in points] * 2 + [0] * (1 << m))
        self._logs = np.full(1 << m, 2 * self.length)
        self._logs[self._powers[: self.length]] = np.arange(self.length)
        self._places = np.arange(self.length)
        self.multiples = self._scaled(np.arange(1 << m), self._places[:, None])
        """Entry (j, u) is ``g**j u``."""

    @cached_property
    def _basis(self) -> list[fq_default_poly]:
        """Lagrange's basis: the derivative of ``x**N + 1`` at a root is that root's inverse."""
        return [self._vanishing // factor * factor.coeffs()[0] for factor in self._factors]

    def power(self, exponents: Indices) -> Indices:
        """Return the powers of the generator g."""
        return self._powers[exponents % self.length]

    def _scaled(self, values: Indices, exponents: Indices) -> Indices:
        logs: Indices = self._logs.take(values) + exponents
        return self._powers.take(logs)

    def times_points(self, words: Indices) -> Indices:
        """Multiply symbol j of each row by ``g**j``."""
        return self.multiples.take(words + (self._places << self._m))

    def evaluate(self, messages: Indices) -> Indices:
        """Return the word of each row of coefficients, by Horner's rule."""
        words = np.zeros((len(messages), self.length), np.intp)
        for coefficient in messages.T[::-1]:
            words = self.times_points(words) ^ coefficient[:, None]
        return words

    def interpolate(self, places: Indices, symbols: Indices) -> Indices:
        """Return the message with each row's ``size`` symbols at its places, by Newton's form."""
        j, x, c = places.T.copy(), self.power(places.T.copy()), symbols.T.copy()
        for i in range(1, self.size):
            c[i:] = self._scaled(c[i:] ^ c[i - 1], self.length - self._logs.take(x[i:] ^ x[i - 1]))
        for i in reversed(range(self.size - 1)):
            c[i:-1] ^= self._scaled(c[i + 1 :], j[i])
        return c.T

    def attempts(self, symbols: Sequence[int], erasures: Iterable[list[int]]) -> Iterator[int]:
        """Decode once for each set of erased places, yielding each message found, as bits.

        The true one is found when twice the errors, plus the erasures, are below `distance`.
        """
        terms = (basis * self._elements[u] for basis, u in zip(self._basis, symbols, strict=True))
        received = sum(terms, self._ring.zero())
        for erased in erasures:
            dropped = math.prod((self._factors[j] for j in erased), start=self._ring.one())
            message = self._gao(received, self._vanishing // dropped)
            if message is not None:
                yield sum(as_bits(c) << self._m * i for i, c in enumerate(message.coeffs()))

    def _gao(self, received: fq_default_poly, kept: fq_default_poly) -> fq_default_poly | None:
        """Run Gao's decoder on the roots of ``kept``: Euclid's algorithm, stopped half-way."""
        previous, remainder = kept, received % kept
        before, locator = self._ring.zero(), self._ring.one()
        while 2 * remainder.degree() >= kept.degree() + self.size:
            quotient, rest = divmod(previous, remainder)
            previous, remainder = remainder, rest
            before, locator = locator, before - quotient * locator
        message, rest = divmod(remainder, locator)
        return message if rest.is_zero() and message.degree() < self.size else None
