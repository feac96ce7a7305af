"""Coalitions in complementary pairs, and the regression that turns residuals into Shapley values.

Shapley values depend only on a game's odd part: half of a coalition's worth less its complement's.
A pair is given by its smaller side, as a row of bits, and the empty coalition always comes first.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np
from scipy import linalg

from dnflearn.base.points import blocks, distinct, pack
from dnflearn.base.types import Bits, Floats

_BLOCK_ENTRIES = 1 << 22  # 32 MiB of floats.
_CROWDED = 4  # With a quarter of a size's pairs wanted, listing them beats drawing again.


def pairs_of_size(n: int, size: int) -> int:
    """Return how many pairs have a smaller side of this size."""
    return comb(n, size) // (2 if 2 * size == n else 1)


def spread_over_sizes(n: int, count: int, rng: np.random.Generator) -> Bits:
    """Return distinct random pairs, equally many of each size, or all where a size has fewer.

    Each size can sway the regression equally, which is the idea of LeverageSHAP.
    """
    parts, left, share = [np.zeros((1, n), np.uint8)], count - 1, (n - 1) / 2
    for size in range(1, n // 2 + 1):
        wanted = left if size == n // 2 else int(left / share + rng.random())
        parts.append(_of_size(n, size, min(wanted, pairs_of_size(n, size)), rng))
        left, share = left - len(parts[-1]), share - 1
    return np.concatenate(parts)


def _of_size(n: int, size: int, count: int, rng: np.random.Generator) -> Bits:
    free = n - (2 * size == n)  # Of two halves, take the one without the last player.
    if comb(free, size) <= _CROWDED * count:
        members = rng.permutation(list(combinations(range(free), size)))[:count]
        bits = np.zeros((count, n), np.uint8)
        np.put_along_axis(bits, members, 1, axis=1)
        return bits
    bits = np.zeros((0, n), np.uint8)
    while len(bits) < count:
        new = np.tile(np.arange(n) < size, (count - len(bits), 1)).view(np.uint8)
        new[:, :free] = rng.permuted(new[:, :free], axis=1)
        bits = np.concatenate([bits, new])
        bits = bits[distinct(pack(bits))[0]]
    return bits


class Correction:
    """KernelSHAP's weighted regression on some pairs, as a linear map from their odd parts.

    Applied to what a model leaves, it mends the model's values and makes them sum rightly. A
    slight ridge keeps it tame when the pairs are hardly more than the players.
    """

    def __init__(self, pairs: Bits) -> None:
        self._pairs, (m, n) = pairs, pairs.shape
        sizes = pairs.sum(axis=1, dtype=np.intp)
        counts = np.bincount(sizes)
        unasked = [1 - int(count) / pairs_of_size(n, size) for size, count in enumerate(counts)]
        self.unasked: Floats = np.array(unasked)[sizes]
        """For each pair, the share of those of its size that are not among them."""
        sides = np.where(2 * sizes == n, 2, 1) * counts[sizes] * sizes * (n - sizes)
        self._weights, self._balance = (sizes > 0) / np.maximum(sides, 1), 2 * sizes / n - 1
        matrix = sum(rows.T @ (rows * self._weights[block, None]) for block, rows in self._rows())
        ridge = np.trace(matrix) / m
        self._inverse = linalg.inv(matrix + ridge * np.eye(n))
        self.blindness: Floats = ((ridge * self._inverse - 1 / n) ** 2).sum(axis=1)
        """For each player, the share of the variance of an additive game that it fails to see."""

    def _rows(self) -> Iterator[tuple[slice, Floats]]:
        for block in blocks(len(self._pairs), _BLOCK_ENTRIES // self._pairs.shape[1]):
            yield block, 2.0 * self._pairs[block] - 1 - self._balance[block, None]

    def values(self, odd: Floats) -> Floats:
        """Return the estimated Shapley values of a game with these odd parts."""
        weighted = self._weights * odd  # What is left at the empty coalition is shared equally.
        sums = sum(weighted[block] @ rows for block, rows in self._rows())
        values: Floats = 2 * self._inverse @ sums
        return values - float(values.mean() + 2 * odd[0] / len(values))

    def variances(self, squares: Floats) -> Floats:
        """Return the variance of `values` if the odd parts err independently, by these squares."""
        total = np.zeros(self._pairs.shape[1])
        for block, rows in self._rows():
            used = squares[block] > 0
            scales = (4 * self._weights[block] ** 2 * squares[block])[used]
            total += scales @ (rows[used] @ self._inverse) ** 2
        return total

    @property
    def importance(self) -> Floats:
        """For each pair, about how much its squared error adds to that of the values."""
        importance: Floats = self._weights**2 * (1 - self._balance**2) * self.unasked
        return importance
