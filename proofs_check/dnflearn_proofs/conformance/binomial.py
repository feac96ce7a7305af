"""The exact binomial test that judges a randomised implementation.

After each failed run, the test asks how likely so many failures are in so many runs, if each
fails independently with the probability that the contract allows. It looks at most `MAX_RUNS`
times and rejects at ``1 / MAX_RUNS`` of its level, so by the union bound it rejects a correct
implementation with probability at most that level. Accepting early only lowers this.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from dnflearn_proofs.tools.chances import tail

MAX_RUNS = 200
PATIENCE = 30
"""So many passes in a row clear a case that has failed before."""


@dataclass
class BinomialTest:
    """A running test that runs fail with probability at most ``rate``."""

    rate: Fraction
    level: Fraction
    runs: int = 0
    failures: int = 0
    streak: int = 0
    rejected: bool = False

    def record(self, failed: bool) -> None:
        """Count one more run."""
        self.runs += 1
        self.failures += failed
        self.streak = 0 if failed else self.streak + 1
        if failed and self.p_value() * MAX_RUNS <= self.level:
            self.rejected = True

    def p_value(self) -> Fraction:
        """Return the probability of at least so many failures in so many runs."""
        return tail(self.runs, self.rate, self.failures)

    def continues(self, screening: bool) -> bool:
        """Say whether to run again; until the first failure, that is up to ``screening``."""
        if self.rejected or self.runs >= MAX_RUNS:
            return False
        return self.streak < PATIENCE if self.failures else screening
