"""The constants of boost-by-majority and of B_Comb, in exact arithmetic.

BJT cite these boosters without stating them. The constants here are this library's, derived in the
claims ``bjt.sieve.*`` and ``bjt.comb.*``; they are not the authors' or Freund's.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from dnflearn.base import rigorous
from dnflearn.base.rigorous import ball

OUTER_ADVANTAGE = Fraction(1, 4)
"""B_Comb's inner booster runs to error 1/4, which is this far below 1/2."""

FILTER_TOLERANCE = Fraction(1, 16)
"""How far an error measured on the filtered points may be from the true one."""

_GUARD_BITS = 64  # Extra low bits: the roundings of all the stages' steps add up to under 1.


@dataclass(frozen=True)
class Schedule:
    """A run of boost-by-majority over an odd number of ``stages`` with advantage ``gamma``.

    A stage with weights w in [0, 1] must bring an h with ``E[w (gamma - f h / 2)] <= theta``.
    """

    gamma: Fraction
    stages: int
    theta: Fraction

    @property
    def unit(self) -> int:
        """The integer that stands for a weight of 1. Rounding to it costs less than ``theta``."""
        return math.ceil(4 / self.theta)

    def weights(self, i: int) -> list[int]:
        """Return the weight of a point that r of the first ``i`` hypotheses got right, for each r.

        With k stages it is the chance that ``k - i - 1`` more hypotheses, each right with
        probability ``1/2 + gamma``, leave the vote to this one. The largest is scaled to `unit`,
        and the others are rounded down by less than 2. Claim: ``bjt.sieve.weights``.

        >>> Schedule(Fraction(1, 4), 5, Fraction(1, 9)).weights(2)
        [36, 24, 4]
        """
        half, later = self.stages // 2, self.stages - i - 1
        p = Fraction(1, 2) + self.gamma
        right, wrong = p.numerator, p.denominator - p.numerator
        least, most = max(0, half - later), min(i, half)
        peak = min(max(half - math.floor((later + 1) * p), least), most)
        scaled = [0] * (i + 1)
        scaled[peak] = self.unit << _GUARD_BITS
        for r in range(peak, most):
            scaled[r + 1] = scaled[r] * (half - r) * wrong // ((later - half + r + 1) * right)
        for r in range(peak, least, -1):
            scaled[r - 1] = scaled[r] * (later - half + r) * right // ((half - r + 1) * wrong)
        return [weight >> _GUARD_BITS for weight in scaled]


def advantage(s: int, ratio: int) -> Fraction:
    """Return the advantage of a parity within a factor ``ratio`` of the best for an s-term DNF.

    Under any distribution the best has correlation ``1 / (2 s + 1)``. Claim: ``bjt.correlation``.

    >>> advantage(2, 6)
    Fraction(1, 60)
    """
    return Fraction(1, 2 * ratio * (2 * s + 1))


def schedule(gamma: Fraction, error: Fraction, slack: Fraction) -> Schedule:
    """Plan a majority that is wrong on weight at most ``error * E[prior] + slack``.

    The stages are the least odd k with ``exp(-2 gamma**2 k) <= error``. The stages' largest
    weights add up to at most ``2 sqrt(k / (1 - 2 gamma))``, and ``theta`` is the largest power of
    two for which ``2 theta`` at each fits in ``slack``. Claim: ``bjt.sieve.budget``.

    >>> schedule(Fraction(1, 6), Fraction(1, 40), Fraction(1, 40))
    Schedule(gamma=Fraction(1, 6), stages=67, theta=Fraction(1, 2048))
    """
    stages = rigorous.ceil(lambda: ball(1 / error).log() / ball(2 * gamma**2)) | 1
    square = 16 * stages / ((1 - 2 * gamma) * slack**2)
    return Schedule(gamma, stages, Fraction(1, 2) ** ((rigorous.ceil_log2(square) + 1) // 2))


def majority_schedule(gamma: Fraction, epsilon: Fraction) -> Schedule:
    """Plan a majority of error at most ``epsilon / 2``, which leaves room for the final test."""
    return schedule(gamma, epsilon / 4, epsilon / 4)


def comb_schedules(gamma: Fraction, epsilon: Fraction) -> tuple[Schedule, Schedule]:
    """Plan B_Comb's outer booster, and the inner one that serves each of its stages.

    Claim: ``bjt.comb``.
    """
    outer = majority_schedule(OUTER_ADVANTAGE, epsilon)
    return outer, schedule(gamma, Fraction(1, 2) - OUTER_ADVANTAGE, outer.theta)


def final_test_size(epsilon: Fraction, delta: Fraction) -> int:
    """Return how many points tell an error of ``epsilon`` from one of ``epsilon / 2``.

    With the cut at `final_test_cut`, either mistake has probability at most ``delta``.
    Claim: ``bjt.sieve.test``.

    >>> final_test_size(Fraction(1, 10), Fraction(1, 100))
    1474
    """
    return rigorous.ceil(lambda: ball(32 / epsilon) * ball(1 / delta).log())


def final_test_cut(epsilon: Fraction, points: int) -> int:
    """Return the most mistakes with which a hypothesis passes the final test."""
    return math.floor(3 * epsilon * points / 4)


def filter_sizes(theta: Fraction, delta: Fraction) -> tuple[int, int, int]:
    """Return the points that B_Comb's filter keeps, the most it draws, and the mistakes allowed.

    Each of these fails with probability at most ``delta``: a filter that passes ``theta`` of all
    points keeps enough, and a hypothesis with a filtered error of 1/4 makes too many mistakes.
    Claim: ``bjt.comb.filter``.

    >>> filter_sizes(Fraction(1, 100), Fraction(1, 100))
    (590, 118000, 110)
    """
    kept = rigorous.ceil(lambda: ball(1 / delta).log() / ball(2 * FILTER_TOLERANCE**2))
    allowed = math.floor(kept * (Fraction(1, 2) - OUTER_ADVANTAGE - FILTER_TOLERANCE))
    return kept, math.ceil(2 * kept / theta), allowed
