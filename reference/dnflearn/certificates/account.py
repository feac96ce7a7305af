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
    seed: int
    rng: np.random.Generator


class Account:
    """Hands out one share for each attempt, whichever certificate makes it.

    An attempt errs with probability at most its share, whatever came before it, and the shares
    add up to less than delta. So all the verdicts of a run hold together, and any may be reported.

    A resumed run first retraces the attempts whose seeds are ``earlier``, so that its searches see
    the same points as before. While it is `rehearsing`, no verdict may be reported.
    """

    def __init__(self, delta: Fraction, seed: Sequence[int], earlier: Sequence[int] = ()) -> None:
        self.delta, self._earlier = delta, list(earlier)
        # The key sets this stream apart from any that a search derives from the same seed.
        self._seeds = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0, 0)))
        self.shares: list[Share] = []

    @property
    def next_delta(self) -> Fraction:
        """The part that the next attempt will get."""
        return attempt_share(self.delta, len(self.shares) + 1)

    @property
    def rehearsing(self) -> bool:
        """Whether the next attempt retraces an earlier run's."""
        return bool(self._earlier)

    def end_rehearsal(self) -> None:
        """Give every further attempt a new stream."""
        self._earlier.clear()

    def withdraw(self, purpose: str) -> Share:
        """Begin an attempt, on a hypothesis that is already fixed."""
        seed = self._earlier.pop(0) if self._earlier else int.from_bytes(self._seeds.bytes(16))
        self.shares.append(Share(purpose, self.next_delta, seed, np.random.default_rng(seed)))
        return self.shares[-1]
