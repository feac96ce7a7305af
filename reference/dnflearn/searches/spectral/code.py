"""Shifts from whose signs the bits of a frequency can be read through noise.

This is the idea of BJT's Figure 5, with a sparse-graph code and soft decoding. The first shifts
are symbols: zero, a scrambled basis, and padding. Each later one is a check, the sum of an odd
number of symbols. So if a bucket holds one coefficient, the sign at a check is the product of the
signs at its symbols, whatever the sign of the coefficient.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Booleans, Packed

# A check has an odd size, so that the coefficient's sign cancels. With six checks of nine symbols
# the code has rate 3/5, which corrects the signs of a bucket that is only just readable.
_CHECK_SIZE = 9
_CHECKS_PER_SYMBOL = 6
_SCRAMBLES = 3  # Enough for every symbol to depend on about half of the bits.
_ROUNDS = 12  # Belief propagation has then converged, or will not.
_SURE = 10  # Half the log odds at most: times six messages of 22,000, they fit in a float32.


def symbol_count(bits: int) -> int:
    """Return the number of symbols that carry so many bits."""
    return _CHECK_SIZE * (bits // _CHECK_SIZE + 1)


def length(bits: int) -> int:
    """Return the number of symbols and checks that carry so many bits."""
    return symbol_count(bits) // _CHECK_SIZE * (_CHECK_SIZE + _CHECKS_PER_SYMBOL)


class Code:
    """A random code. A word is a column with a row for each shift; true is a negative sign."""

    def __init__(self, bits: int, rng: np.random.Generator) -> None:
        self._bits, self.symbols, self.length = bits, symbol_count(bits), length(bits)
        self._orders = [rng.permutation(bits) for _ in range(_SCRAMBLES)]
        layers = np.array([rng.permutation(self.symbols) for _ in range(_CHECKS_PER_SYMBOL)])
        self._members = layers.reshape(_CHECKS_PER_SYMBOL, _CHECK_SIZE, -1)
        self._edges = layers.argsort(axis=1) + self.symbols * np.arange(len(layers))[:, None]

    def shifts(self, basis: Packed, padding: Packed) -> Packed:
        """Return the symbols and then the checks, given ``symbols - bits - 1`` points to pad."""
        # Unit vectors would give all frequencies of low degree nearly the same word.
        for order in self._orders:
            basis = np.bitwise_xor.accumulate(basis[order], axis=0)
        symbols = np.concatenate([np.zeros((1, basis.shape[1]), np.uint64), basis, padding])
        checks = [np.bitwise_xor.reduce(symbols[layer], axis=0) for layer in self._members]
        return np.concatenate([symbols, *checks])

    def encoded(self, symbols: Booleans) -> Booleans:
        """Return the whole word of each column of symbols."""
        return np.concatenate([symbols, *np.logical_xor.reduce(symbols[self._members], axis=1)])

    def corrected(self, odds: NDArray[np.float32]) -> Booleans:
        """Return the likely symbols by belief propagation, given half of each row's log odds."""
        # Odds are multiplied, not their logarithms added: tanh's digits vary with the processor.
        count = odds.shape[1]
        ratios = np.exp(2 * odds.clip(-_SURE, _SURE), dtype=np.float64).astype(np.float32)
        beliefs, own, rest = ratios[: self.symbols], ratios[: self.symbols], ratios[self.symbols :]
        checks = (0.9999 * (rest - 1) / (rest + 1)).reshape(_CHECKS_PER_SYMBOL, 1, -1, count)
        messages = np.ones((*self._members.shape, count), np.float32)
        for _ in range(_ROUNDS):
            members = beliefs[self._members]
            signs = (members - messages) / (members + messages)
            signs += np.copysign(np.float32(1e-6), signs)
            others = checks * signs.prod(axis=1, keepdims=True) / signs
            messages = (1 + others) / (1 - others)
            beliefs = own * messages.reshape(-1, count)[self._edges].prod(axis=0)
        return np.asarray(beliefs < 1)

    def message(self, symbols: Booleans) -> Booleans:
        """Return the bits that each column of symbols carries."""
        bits: Booleans = symbols[1 : self._bits + 1] ^ symbols[0]
        for order in reversed(self._orders):
            bits[order] = np.diff(bits, axis=0, prepend=False)
        return bits
