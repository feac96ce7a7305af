"""The outer code of a Justesen code, on FLINT's polynomials over GF(2**m)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from dnflearn.core.fields import as_bits, element, field

if TYPE_CHECKING:
    from flint import fq_default_poly


class ReedSolomon:
    """The polynomials with ``size`` coefficients, evaluated at the powers of the generator."""

    def __init__(self, m: int, size: int) -> None:
        from flint import fq_default_poly_ctx

        self._m, self._size = m, size
        self._ring = fq_default_poly_ctx(field(m))
        self._elements = [element(m, bits) for bits in range(1 << m)]
        self.points = [field(m).gen() ** j for j in range((1 << m) - 1)]
        self.distance = len(self.points) - size + 1
        self._factors = [self._ring.gen() + point for point in self.points]
        self._vanishing = self._ring.gen() ** len(self.points) + 1
        # Lagrange's basis: the derivative of x**N + 1 at a root is that root's inverse.
        self._basis = [self._vanishing // self._factors[j] * x for j, x in enumerate(self.points)]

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
        while 2 * remainder.degree() >= kept.degree() + self._size:
            quotient, rest = divmod(previous, remainder)
            previous, remainder = remainder, rest
            before, locator = locator, before - quotient * locator
        message, rest = divmod(remainder, locator)
        return message if rest.is_zero() and message.degree() < self._size else None
