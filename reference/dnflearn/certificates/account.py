"""A run's one account of delta, the chance that any of its guarantees is false."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np


def attempt_share(delta: Fraction, attempt: int) -> Fraction:
    """Return the part of delta for attempt 1, 2, ...; all the parts together sum to delta."""
    return delta / (attempt * (attempt + 1))


@dataclass(frozen=True)
class Share:
    """What one attempt at a certificate gets: its part of delta, and a random stream of its own."""

    purpose: str
    delta: Fraction
    rng: np.random.Generator


class Account:
    """Hands out one share for each attempt, whichever certificate makes it.

    An attempt errs with probability at most its share, whatever came before it, and the shares
    add up to less than delta. So all the verdicts of a run hold together, and any may be reported.
    """

    def __init__(self, delta: Fraction, seed: Sequence[int]) -> None:
        # Spawned streams are independent of each other, and of any that a search derives by
        # appending a number to the same seed.
        self.delta, self._seeds = delta, np.random.SeedSequence(seed, spawn_key=(0,))
        self.shares: list[Share] = []

    @property
    def next_delta(self) -> Fraction:
        """The part that the next attempt will get."""
        return attempt_share(self.delta, len(self.shares) + 1)

    def withdraw(self, purpose: str) -> Share:
        """Begin an attempt, on a hypothesis that is already fixed."""
        share = Share(purpose, self.next_delta, np.random.default_rng(self._seeds.spawn(1)[0]))
        self.shares.append(share)
        return share
