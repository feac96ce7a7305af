"""Justesen codes and their decoder, for section 7 of Bshouty, Jackson and Tamon."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import LimitError
from dnflearn.base.points import blocks, from_integers, pack, to_integers, unpack
from dnflearn.base.types import Bits, Indices
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.reed_solomon import ReedSolomon

MAX_DEGREE = 11  # The decoder's tables have 4 ** m entries: four million at this m.
MAX_MESSAGE_BITS = 10_000  # A round number under the 11,253 that MAX_DEGREE holds by default.
_BATCH_BITS = 1 << 19  # Words are decoded 2 MiB of float32 at a time, to bound the memory.


class _Blocks(NamedTuple):
    """Some rows of a batch of words: each block's halves, its nearest symbol and how near."""

    rows: Indices
    u: Indices
    v: Indices
    symbols: Indices
    flips: Indices


class JustesenCode(LinearCode):
    """A Reed-Solomon code over GF(2**m) whose j-th symbol u is written as ``(u, g**j u)``.

    The message is a polynomial with K coefficients, and symbol j is its value at ``g**j``, for
    each of the ``N = 2**m - 1`` powers of the field's generator. By default m is the least with
    ``K <= N / 2``. Two words differ in at least ``N - K + 1`` symbols, so `distance` is the sum of
    the smallest ``N - K + 1`` distances of the inner codes. Claim: ``bjt.justesen``.

    Parameters
    ----------
    n
        The number of bits in a message.
    m
        The number of bits in a symbol.

    Raises
    ------
    LimitError
        If the message is too long.

    Examples
    --------
    >>> code = JustesenCode(100)
    >>> code.length, code.radius
    (756, 64)
    >>> code.decode(code.encode(12345) ^ (1 << code.radius) - 1)
    12345
    >>> JustesenCode.cached(100).length
    756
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
        self._starts = np.arange(self._outer.length) << m
        super().__init__(n, [row for j in range(self._outer.length) for row in self._block(j, n)])

    @staticmethod
    @lru_cache(maxsize=8)
    def cached(n: int) -> JustesenCode:
        """Return the default code for n bits, built once.

        Parameters
        ----------
        n
            The number of bits in a message.
        """
        return JustesenCode(n)

    def _block(self, j: int, n: int) -> list[int]:
        """Return the 2m generator rows of symbol j. Message bit ``m i + b`` is ``g**b x**i``."""
        i, b = np.divmod(np.arange(n), self.m)
        pairs = self._outer.power(b + i * j) | self._outer.power(b + i * j + j) << self.m
        return to_integers(pack((pairs >> np.arange(2 * self.m)[:, None] & 1).astype(np.uint8)))

    @cached_property
    def _inner_distances(self) -> Indices:
        weights = np.bitwise_count(np.arange(1 << self.m) | self._outer.multiples << self.m)
        distances: Indices = weights[:, 1:].min(axis=1).astype(np.intp)
        return distances

    @cached_property
    def _leaders(self) -> tuple[NDArray[np.uint8], Indices]:
        """For block j and syndrome ``g**j u + v``: the fewest errors, and those among them in u."""
        syndromes = np.arange(1 << self.m)
        weights = np.tile(np.bitwise_count(syndromes), (self._outer.length, 1))
        errors = np.zeros(weights.shape, np.intp)
        for b in range(self.m):
            before = self._starts[:, None] + (syndromes ^ self._outer.multiples[:, 1 << b, None])
            flipped = weights.take(before) + 1
            errors = np.where(flipped < weights, errors.take(before) | 1 << b, errors)
            weights = np.minimum(weights, flipped)
        return weights, errors

    @cached_property
    def distance(self) -> int:
        """The designed distance. The true one may be larger."""
        return int(np.sort(self._inner_distances)[: self._outer.distance].sum())

    def _near(self, words: Bits) -> _Blocks:
        """Decode each block, keeping the words whose blocks in all need at most `radius` flips."""
        digits = words.reshape(-1, self.m).astype(np.float32)
        halves = (digits @ 2 ** np.arange(self.m, dtype=np.float32)).astype(np.intp)
        u, v = halves.reshape(len(words), -1, 2).transpose(2, 0, 1)
        index = self._starts + (self._outer.times_points(u) ^ v)
        flips = self._leaders[0].take(index).astype(np.intp)
        rows = np.flatnonzero(flips.sum(axis=1) <= self.radius)
        symbols = u[rows] ^ self._leaders[1].take(index[rows])
        return _Blocks(rows, u[rows], v[rows], symbols, flips[rows])

    def decode(self, word: int) -> int | None:
        """Decode by generalised minimum distance (Forney), up to `radius` errors.

        A block at distance w from an inner code of distance d is trusted ``d - 2 w``. With fewer
        than ``distance / 2`` errors, erasing the blocks below some level of trust leaves a word
        that the outer code corrects.
        """
        word = self._received(word)
        near = self._near(unpack(from_integers([word], self.length), self.length))
        if not near.rows.size:
            return None
        trust = self._inner_distances - 2 * near.flips[0]
        erasures = (np.flatnonzero(trust < level).tolist() for level in np.unique(trust[trust > 0]))
        for message in self._outer.attempts(near.symbols[0].tolist(), erasures):
            if message >> self.n == 0 and (self.encode(message) ^ word).bit_count() <= self.radius:
                return message
        return None

    def decode_many(self, words: Bits) -> frozenset[int]:
        """Return what `decode` would, which is needed only where a quick guess settles nothing."""
        found: set[int] = set()
        for part in blocks(len(words), _BATCH_BITS // self.length):
            near = self._near(words[part])
            if near.rows.size:
                messages, unsettled = self._guess(near)
                found.update(messages, super().decode_many(words[part][unsettled]))
        return frozenset(found)

    def _guess(self, near: _Blocks) -> tuple[list[int], Indices]:
        """Interpolate the most trusted symbols; return the messages found and the rows in doubt.

        Any other message differs from the guess in ``N - K + 1`` blocks, and in each of them its
        word is at least ``d - (the guess's errors)`` from the one received.
        """
        places = np.argsort(2 * near.flips - self._inner_distances)[:, : self._outer.size]
        guess = self._outer.interpolate(places, np.take_along_axis(near.symbols, places, axis=1))
        u = self._outer.evaluate(guess)
        errors = np.bitwise_count(u ^ near.u | (self._outer.times_points(u) ^ near.v) << self.m)
        extra = np.sort((self._inner_distances - errors - near.flips).clip(0))
        others = near.flips.sum(axis=1) + extra[:, : self._outer.distance].sum(axis=1)
        good = guess[errors.sum(axis=1) <= self.radius]
        bits = (good[:, :, None] >> np.arange(self.m) & 1).reshape(-1, self._outer.size * self.m)
        messages = to_integers(pack(bits.astype(np.uint8)))
        return [a for a in messages if a >> self.n == 0], near.rows[others <= self.radius]
