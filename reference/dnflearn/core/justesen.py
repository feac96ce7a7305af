"""Justesen codes and their decoder, for section 7 of Bshouty, Jackson and Tamon."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from dnflearn.core import validation
from dnflearn.core.codes import LinearCode
from dnflearn.core.errors import LimitError
from dnflearn.core.fields import as_bits
from dnflearn.core.points import blocks, from_integers, pack, to_integers, unpack
from dnflearn.core.reed_solomon import ReedSolomon
from dnflearn.core.types import Bits, Booleans, Indices

MAX_DEGREE = 11
MAX_MESSAGE_BITS = 10_000


class JustesenCode(LinearCode):
    """A Reed-Solomon code over GF(2**m) whose j-th symbol u is written as ``(u, g**j u)``.

    The message is a polynomial with K coefficients, and symbol j is its value at ``g**j``, for
    each of the ``N = 2**m - 1`` powers of the field's generator. By default m is the least with
    ``K <= N / 2``. Two words differ in at least ``N - K + 1`` symbols, so `distance` is the sum of
    the smallest ``N - K + 1`` distances of the inner codes. Claim: ``bjt.justesen``.

    >>> code = JustesenCode(100)
    >>> code.length, code.radius
    (756, 64)
    >>> code.decode(code.encode(12345) ^ (1 << code.radius) - 1)
    12345
    """

    def __init__(self, n: int, m: int | None = None) -> None:
        n = validation.variable_count(n)
        if n > MAX_MESSAGE_BITS:
            raise LimitError(
                f"a Justesen code of {n:,} bits is past the limit of {MAX_MESSAGE_BITS:,}; "
                "use Figure 3, heavy_coefficients or learn"
            )
        degrees = range(2, MAX_DEGREE + 1)
        if m is None:
            m = next(m for m in degrees if n <= m * (2 ** (m - 1) - 1))
        least = next(m for m in degrees if n <= m * (2**m - 1))
        self.m = m = validation.integer("m", m, least, MAX_DEGREE)
        self._outer = ReedSolomon(m, (n + m - 1) // m)
        self._powers = np.array([as_bits(point) for point in self._outer.points])
        self._places = np.arange(len(self._powers))
        super().__init__(n, [row for j in range(len(self._powers)) for row in self._block(j, n)])

    @staticmethod
    @lru_cache(maxsize=8)
    def cached(n: int) -> JustesenCode:
        """Return the default code for n bits, built once."""
        return JustesenCode(n)

    def _block(self, j: int, n: int) -> list[int]:
        """Return the 2m generator rows of symbol j. Message bit ``m i + b`` is ``g**b x**i``."""
        i, b = np.divmod(np.arange(n), self.m)
        pairs = self._power(b + i * j) | self._power(b + i * j + j) << self.m
        return to_integers(pack((pairs >> np.arange(2 * self.m)[:, None] & 1).astype(np.uint8)))

    def _power(self, exponents: Indices) -> Indices:
        return self._powers[exponents % len(self._powers)]

    @cached_property
    def _multiples(self) -> Indices:
        """Entry (j, u) is ``g**j u``."""
        table = np.zeros((len(self._powers), 1 << self.m), np.intp)
        table[:, self._powers] = self._power(self._places[:, None] + self._places)
        return table

    @cached_property
    def _inner_distances(self) -> Indices:
        weights = np.bitwise_count(np.arange(1 << self.m) | self._multiples << self.m)
        distances: Indices = weights[:, 1:].min(axis=1).astype(np.intp)
        return distances

    @cached_property
    def _leaders(self) -> tuple[NDArray[np.uint8], Indices]:
        """For block j and syndrome ``g**j u + v``: the fewest errors, and those among them in u."""
        syndromes = np.arange(1 << self.m)
        weights = np.tile(np.bitwise_count(syndromes), (len(self._powers), 1))
        errors = np.zeros(weights.shape, np.intp)
        for b in range(self.m):
            before = self._places[:, None], syndromes ^ self._multiples[:, 1 << b, None]
            errors = np.where(weights[before] + 1 < weights, errors[before] | 1 << b, errors)
            weights = np.minimum(weights, weights[before] + 1)
        return weights, errors

    @cached_property
    def distance(self) -> int:
        """The designed distance. The true one may be larger."""
        return int(np.sort(self._inner_distances)[: self._outer.distance].sum())

    def _read(self, words: Bits) -> tuple[Indices, Indices]:
        """Return the first half of each block, and its syndrome's place in the flat tables."""
        digits = words.reshape(-1, self.m).astype(np.float32)
        halves = (digits @ 2 ** np.arange(self.m, dtype=np.float32)).astype(np.intp)
        u, v = halves.reshape(len(words), -1, 2).transpose(2, 0, 1)
        starts = self._places << self.m
        return u, starts + (self._multiples.take(starts + u) ^ v)

    def may_decode(self, words: Bits) -> Booleans:
        """A word is no nearer to the code than its blocks together are to the inner codes."""
        result = np.empty(len(words), np.bool_)
        for part in blocks(len(words), (1 << 16) // self.length):
            errors = self._leaders[0].take(self._read(words[part])[1])
            result[part] = errors.sum(axis=1) <= self.radius
        return result

    def decode(self, word: int) -> int | None:
        """Decode by generalised minimum distance (Forney), up to `radius` errors.

        A block at distance w from an inner code of distance d is trusted ``d - 2 w``. With fewer
        than ``distance / 2`` errors, erasing the blocks below some level of trust leaves a word
        that the outer code corrects.
        """
        word = self._received(word)
        (u,), (index,) = self._read(unpack(from_integers([word], self.length), self.length))
        weights, errors = (table.take(index) for table in self._leaders)
        if weights.sum() > self.radius:
            return None
        trust = self._inner_distances - 2 * weights
        erasures = (np.flatnonzero(trust < level).tolist() for level in np.unique(trust[trust > 0]))
        for message in self._outer.attempts((u ^ errors).tolist(), erasures):
            if message >> self.n == 0 and (self.encode(message) ^ word).bit_count() <= self.radius:
                return message
        return None
