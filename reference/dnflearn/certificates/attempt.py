"""One attempt's count of mistakes: which claims pass, their bounds, and how far to sample.

Each claim has a gambler, as in `betting`. The mean wealth of any fixed set of them is a fair bet
too, so it reaches 1 / delta with probability at most delta. While s gamblers are short of
1 / delta, a claim passes with (1 + s) / delta, which lifts the mean of every set that it is in to
1 / delta. One such set is that of the false claims. So many perfect claims cost no more than one.

The claims ``tuned.error_certificate.outputs*`` check this, and the bounds.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

import numpy as np

from dnflearn.certificates import betting
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim

# These size the samples. They decide what an attempt costs, and never whether it is valid.
_SMALLEST_PLANNED = Fraction(1, 1 << 48)  # No budget reaches a smaller error.
_RESTART = 1.25  # A new attempt costs about so many perfect ones, with the mistakes that it meets.
_EFFORT_SHARE = 8  # And the mending before it costs about an eighth of the search so far.
_LONGEST = 3  # A claim that has looked close for so many times its patience sits at epsilon.
_NOISY_DOUBLINGS = 6  # Enough patience for noise of up to about 0.9 epsilon.
_STEP_SHARE = 8  # Looking at the tally every eighth of a sample wastes little and takes few calls.
_LAST_POINTS = 1 << 12  # A last bound is then within about 0.03 of the error.

_error_bound = lru_cache(maxsize=1 << 6)(betting.error_bound)  # Many outputs have equal tallies.


@lru_cache(maxsize=1 << 10)
def planned_points(mistakes: int, epsilon: Fraction, delta: Fraction) -> int:
    """Return how many points a lone claim takes to pass if it meets that many mistakes."""
    return betting.points_needed(mistakes, max(epsilon, _SMALLEST_PLANNED), delta)


@dataclass
class Tally:
    """The mistakes of one claim, counted until it has ``passed``.

    It calls for no more points once ``patience`` further ones are unlikely to pass it, but not
    before it has ``least``.
    """

    claim: Claim
    least: int
    patience: int
    mistakes: int = 0
    points: int = 0
    passed: bool = False


@dataclass
class Attempt:
    """Tallies on the same points. All their verdicts hold, except with probability ``delta``."""

    tallies: list[Tally]
    epsilon: Fraction
    delta: Fraction

    @property
    def open(self) -> list[Tally]:
        """The tallies that have not passed."""
        return [tally for tally in self.tallies if not tally.passed]

    def judge(self) -> None:
        """Pass the claims that the counts now support."""
        groups = [group for group in self._groups() if self._reaches(group[0], self.delta)]
        short = len(self.open) - sum(map(len, groups))
        for group in groups:
            if self._reaches(group[0], self.delta / (1 + short)):
                for tally in group:
                    tally.passed = True

    def _groups(self) -> list[list[Tally]]:
        """Return the open tallies, with equal counts together and the most mistakes first."""
        counts = attrgetter("mistakes", "points")
        ranked = sorted(self.open, key=counts, reverse=True)
        return [list(group) for _, group in groupby(ranked, counts)]

    def _reaches(self, tally: Tally, delta: Fraction) -> bool:
        return betting.excludes(tally.mistakes, tally.points, self.epsilon, delta)

    def bounds(self) -> list[Fraction]:
        """Return each claim's bound, from an equal part of delta.

        While a claim may be false, the whole of delta is at stake on that, so the ones that have
        passed can only be given epsilon.
        """
        part, partial = self.delta / len(self.tallies), bool(self.open)

        def bound(tally: Tally) -> Fraction:
            if tally.passed and (partial or not self._reaches(tally, part)):
                return self.epsilon
            least = _error_bound(tally.mistakes, tally.points, part)
            return min(least, self.epsilon) if tally.passed else least

        return list(map(bound, self.tallies))

    def wanted(self) -> int:
        """Return how many more points to draw before looking again, or 0 to stop."""
        wanted = behind = 0
        for group in self._groups():  # Those with more mistakes will be short when it passes.
            most_patient = max(group, key=attrgetter("patience"))
            wanted = max(wanted, self._missing(most_patient, self.delta / (1 + behind)))
            behind += len(group)
        return wanted

    def _missing(self, tally: Tally, delta: Fraction) -> int:
        mistakes, points = tally.mistakes, tally.points
        if points >= _LONGEST * tally.patience:
            return 0
        if mistakes and points >= tally.least:
            end = points + tally.patience
            if not betting.excludes(mistakes * end // points, end, self.epsilon, delta):
                return 0
        missing = planned_points(mistakes, self.epsilon, delta) - points
        if mistakes:
            missing = max(missing, points // _STEP_SHARE)
        return max(1, min(missing, max(tally.least, points)))


def begin(
    claims: Sequence[Claim], epsilon: Fraction, account: Account, *, last: bool
) -> tuple[Attempt, np.random.Generator]:
    """Take an attempt's share from the account, and return it with its random stream."""
    share = account.withdraw("error")
    cost, tallies = planned_points(0, epsilon, share.delta), []
    for claim in claims:
        patience = int(_RESTART * (cost + claim.surcharge)) + claim.effort // _EFFORT_SHARE
        if last:  # It samples enough for a useful bound, even if it cannot pass.
            least, patience = min(2 * cost, claim.effort + _LAST_POINTS), 2 * patience
        else:
            if claim.noisy and not claim.surcharge:
                patience <<= min(len(account.shares) + 1, _NOISY_DOUBLINGS)
            least = patience // _STEP_SHARE + 1
        tallies.append(Tally(claim, least, patience))
    return Attempt(tallies, epsilon, share.delta), share.rng
