"""Shifts from whose signs a frequency can be read through noise.

This is the idea of BJT's Figure 5, with a sparse-graph code and soft decoding. The first shifts
are symbols: zero, a basis of the variables, and padding. Each later one is a check, the sum of an
odd number of symbols. So if a bucket holds one coefficient, the sign at a check is the product of
the signs at its symbols, whatever the sign of the coefficient.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dnflearn.core.points import from_integers, pack, random_points, to_mask, word_count
from dnflearn.core.types import Booleans, Floats, Packed

CHECK_SIZE = 9
CHECKS_PER_SYMBOL = 6
_SCRAMBLES = 3
_ROUNDS = 12


def basis(variables: Sequence[int], n: int, rng: np.random.Generator) -> Packed:
    """Return for each variable a point that sets it alone among them, and is random elsewhere."""
    points = random_points(rng, len(variables), n) & ~from_integers([to_mask(variables)], n)
    word, bit = np.divmod(np.array(variables, np.uint64), np.uint64(64))
    points[np.arange(len(points)), word] |= np.uint64(1) << bit
    return points


def frequencies_of(members: Booleans, variables: Sequence[int], n: int) -> Packed:
    """Pack frequencies given as columns of flags, with a row for each of the variables."""
    bits = np.zeros((members.shape[1], n), np.uint8)
    bits[:, variables] = members.T
    return pack(bits)


def symbol_count(variables: int) -> int:
    """Return the number of symbols in the code of so many variables."""
    return CHECK_SIZE * (variables // CHECK_SIZE + 1)


def length(variables: int) -> int:
    """Return the number of symbols and checks in the code of so many variables."""
    return symbol_count(variables) // CHECK_SIZE * (CHECK_SIZE + CHECKS_PER_SYMBOL)


class Code:
    """A random code for the frequencies within some variables.

    A word is a column with a row for each shift, and true stands for a negative sign.
    """

    def __init__(self, variables: Sequence[int], n: int, rng: np.random.Generator) -> None:
        self.variables = list(variables)
        self.n = n
        self.symbols = symbol_count(len(variables))
        self._orders = [rng.permutation(len(variables)) for _ in range(_SCRAMBLES)]
        layers = np.array([rng.permutation(self.symbols) for _ in range(CHECKS_PER_SYMBOL)])
        self._members = layers.reshape(CHECKS_PER_SYMBOL, CHECK_SIZE, -1)
        self._edges = layers.argsort(axis=1) + self.symbols * np.arange(len(layers))[:, None]

    def shifts(self, rng: np.random.Generator) -> Packed:
        """Draw the symbols, followed by the checks."""
        dense = basis(self.variables, self.n, rng)
        # Unit vectors would give frequencies of low degree nearly the same word.
        for order in self._orders:
            dense = np.bitwise_xor.accumulate(dense[order], axis=0)
        zero = np.zeros((1, word_count(self.n)), np.uint64)
        padding = random_points(rng, self.symbols - len(dense) - 1, self.n)
        symbols = np.concatenate([zero, dense, padding])
        checks = [np.bitwise_xor.reduce(symbols[layer], axis=0) for layer in self._members]
        return np.concatenate([symbols, *checks])

    def violated(self, words: Booleans) -> Floats:
        """Return the share of its checks that each word violates."""
        expected = np.logical_xor.reduce(words[self._members], axis=1)
        shares: Floats = (expected.reshape(-1, words.shape[1]) ^ words[self.symbols :]).mean(axis=0)
        return shares

    def corrected(self, odds: NDArray[np.float32]) -> Booleans:
        """Return the likely symbols by belief propagation, given half of each row's log odds."""
        count = odds.shape[1]
        beliefs = own = odds[: self.symbols]
        checks = 0.9999 * np.tanh(odds[self.symbols :]).reshape(CHECKS_PER_SYMBOL, 1, -1, count)
        messages = np.zeros((*self._members.shape, count), np.float32)
        for _ in range(_ROUNDS):
            signs = np.tanh(beliefs[self._members] - messages)
            signs += np.copysign(np.float32(1e-6), signs)
            messages = np.arctanh(checks * signs.prod(axis=1, keepdims=True) / signs)
            beliefs = own + messages.reshape(-1, count)[self._edges].sum(axis=0)
        return beliefs < 0

    def frequencies(self, words: Booleans) -> Packed:
        """Return the frequency that each word's symbols spell."""
        members = words[1 : len(self.variables) + 1] ^ words[0]
        for order in reversed(self._orders):
            members[order] = np.diff(members, axis=0, prepend=False)
        return frequencies_of(members, self.variables, self.n)
