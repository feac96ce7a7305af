"""A Gaussian prior on the odd part of a game, under which Shapley values have a closed form.

Two coalitions are alike if they agree on the players that interact, and are about equally far from
half of all players. The second matters because models often behave otherwise on almost empty or
almost whole inputs. Beside that the game has an additive part, and noise.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import comb

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Floats

_JITTER = 1e-5  # Keeps every covariance matrix well within what Cholesky can factor.
_BLOCK_ENTRIES = 1 << 20  # 8 MiB of partial products.


def lopsidedness(signs: Floats) -> Floats:
    """Return 0 for a coalition of half of the players, rising to 1 for none or all."""
    result: Floats = np.abs(signs.mean(axis=1))
    return result


@dataclass(frozen=True)
class Kernel:
    """The covariance of coalitions, given as rows of signs with +1 for a member.

    ``logs`` holds the logarithm of each player's tendency to interact, and then five numbers: the
    log of the variance, and its rise with the squared `lopsidedness`; the same two for the noise;
    and the log of the rate at which likeness fades with a difference in lopsidedness.
    ``additive`` is the variance of each coefficient of the additive part.
    """

    logs: Floats
    additive: float

    @property
    def tendencies(self) -> Floats:
        """How much a disagreement on each player sets two coalitions apart."""
        return np.exp(self.logs[:-5])

    def noise(self, signs: Floats) -> Floats:
        """Return the variance that each coalition shares with no other."""
        result: Floats = np.exp(self.logs[-3] + self.logs[-2] * lopsidedness(signs) ** 2) + _JITTER
        return result

    def _by_size(self, a: Floats, b: Floats) -> Floats:
        """Return the factor that depends on two lists of lopsidedness."""
        level, rise, fading = self.logs[-5], self.logs[-4], np.exp(self.logs[-1])
        a = a[:, None]
        result: Floats = np.exp(level + rise * (a**2 + b**2) / 2 - fading * np.abs(a - b))
        return result

    def likeness(self, signs: Floats) -> tuple[Floats, Floats]:
        """Return each coalition's likeness to each other one, and to that one's complement."""
        kinds, kind = np.unique(lopsidedness(signs), return_inverse=True)
        factor = self._by_size(kinds, kinds)[kind][:, kind]
        agreement, total = (signs * self.tendencies) @ signs.T, self.tendencies.sum()
        return factor * np.exp(agreement - total), factor * np.exp(-agreement - total)

    def covariance(self, signs: Floats, likeness: tuple[Floats, Floats] | None = None) -> Floats:
        """Return the covariance matrix of the odd parts at some coalitions."""
        matrix: Floats = np.subtract(*(likeness or self.likeness(signs)))
        matrix += self.additive * signs @ signs.T
        matrix.flat[:: len(matrix) + 1] += self.noise(signs)
        return matrix

    def with_values(self, signs: Floats) -> Floats:
        """Return each Shapley value's covariance, in a row, with each coalition's odd part."""
        m, n = signs.shape
        by_size = self._by_size(lopsidedness(signs), np.abs(np.linspace(-1, 1, n + 1)))
        inside, outside = (np.exp(self.tendencies * (side * signs - 1)) for side in (1, -1))
        parts = [
            _shapley_of_products(inside[block].T, outside[block].T, by_size[block].T)
            for block in blocks(m, _BLOCK_ENTRIES // n**2 + 64)
        ]
        return 2 * (np.hstack(parts) + self.additive * signs.T + self._own_noise(signs))

    def _own_noise(self, signs: Floats) -> Floats:
        """A coalition's own noise is part of the game, so it counts by that coalition's weight."""
        weights = np.append(_weights(signs.shape[1]), 0)
        sizes = (signs > 0).sum(axis=1)
        shares: Floats = np.where(signs.T > 0, weights[sizes - 1], -weights[sizes])
        return shares * self.noise(signs)


def _weights(n: int) -> Floats:
    """Return the weight of what a player adds to a coalition of 0, 1, ..., n - 1 others."""
    return np.array([1 / (n * comb(n - 1, size)) for size in range(n)])


def _shapley_of_products(inside: Floats, outside: Floats, by_size: Floats) -> Floats:
    """Return the Shapley values of many games, a column each, in n ** 2 steps a game.

    A coalition's worth is ``by_size`` of its size, times each member's entry of ``inside`` and each
    other player's of ``outside``. The players before and after each one are summed out, by size.
    """
    n, m = inside.shape
    before = [np.ones((1, m))]
    for i in range(n - 1):
        sums = np.zeros((i + 2, m))
        sums[:-1] = before[-1] * outside[i]
        sums[1:] += before[-1] * inside[i]
        before.append(sums)
    after, values = np.stack([by_size[1:], by_size[:-1]]) * _weights(n)[:, None], np.empty((n, m))
    for i in reversed(range(n)):
        present, absent = np.einsum("akm,km->am", after, before[i])
        values[i] = present * inside[i] - absent * outside[i]
        after = after[:, :-1] * outside[i] + after[:, 1:] * inside[i]
    return values
