"""A source of random bits that counts what it spends."""

from __future__ import annotations

import numpy as np

from dnflearn.base import validation
from dnflearn.base.points import to_integers
from dnflearn.base.types import Packed, Seed
from dnflearn.inputs.distribution import Uniform


class Coins:
    """Independent fair bits from a seed; ``spent`` counts those handed out.

    Parameters
    ----------
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.

    Examples
    --------
    >>> coins = Coins(0)
    >>> len(coins.vectors(3, 100)), coins.spent
    (3, 300)
    >>> Coins(0).bits(8) < 256, Coins(0).points(3, 100).shape, Coins(0).generator().random() < 1
    (True, (3, 2), True)
    """

    def __init__(self, seed: Seed = None) -> None:
        self._rng = validation.generator(seed)
        self.spent = 0

    def generator(self) -> np.random.Generator:
        """Return the generator behind the coins. ``spent`` leaves out what is drawn from it."""
        return self._rng

    def points(self, count: int, n: int) -> Packed:
        """Draw ``count`` uniform vectors of ``n`` bits, packed.

        Parameters
        ----------
        count
            How many vectors.
        n
            The bits in each.
        """
        self.spent += count * n
        return Uniform(n).draw(self._rng, count)

    def vectors(self, count: int, n: int) -> tuple[int, ...]:
        """Draw the same vectors as `points` would, as integers.

        Parameters
        ----------
        count
            How many vectors.
        n
            The bits in each.
        """
        return tuple(to_integers(self.points(count, n)))

    def bits(self, count: int) -> int:
        """Draw a uniform integer below ``2 ** count``.

        Parameters
        ----------
        count
            How many bits.
        """
        return self.vectors(1, count)[0] if count else 0


def as_coins(seed: Seed) -> Coins:
    """Return the given coins, or new ones from a seed."""
    return seed if isinstance(seed, Coins) else Coins(seed)
