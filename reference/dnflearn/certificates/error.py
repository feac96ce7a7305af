"""The certificate of a Boolean hypothesis's error, from its mistakes on fresh points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates import betting
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim, Sample, Verdict
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.queries import Queries

# These size the samples. They decide what an attempt costs, and never whether it is valid.
_BATCH_WORDS = 1 << 20  # 8 MiB of points at a time, or 64 MiB of their answers.
_SMALLEST_PLANNED = Fraction(1, 1 << 48)  # No budget reaches a smaller error.
_RESTART = 2  # Sampling past a mistake or two costs less than a new attempt would.
_EFFORT_SHARE = 4  # A close call is sampled for a quarter of what the search cost, at most.
_NOISY_DOUBLINGS = 6  # Enough patience for noise of up to about 0.9 epsilon.
_STEP_SHARE = 8  # Looking at the tally every eighth of a sample wastes little and takes few calls.
_DOUBTS = 4  # Mistakes asked again. If the function is flaky, nearly each one shows it.
_LAST_POINTS = 1 << 12  # A last bound is then within about 0.03 of the error.


@lru_cache(maxsize=1 << 10)
def planned_points(mistakes: int, epsilon: Fraction, delta: Fraction) -> int:
    """Return how many points an attempt takes to pass if it meets that many mistakes."""
    return betting.points_needed(mistakes, max(epsilon, _SMALLEST_PLANNED), delta)


_error_bound = lru_cache(maxsize=1 << 6)(betting.error_bound)  # Many outputs have equal tallies.


@dataclass
class Tally:
    """The mistakes of one claim in one attempt, which may fail with probability ``delta``.

    It is given up once ``patience`` points are unlikely to pass it, but not before ``least``.
    """

    claim: Claim
    epsilon: Fraction
    delta: Fraction
    least: int
    patience: int
    mistakes: int = 0
    points: int = 0

    def passed(self) -> bool:
        """Say whether it shows an error below epsilon."""
        return betting.excludes(self.mistakes, self.points, self.epsilon, self.delta)

    def bound(self) -> Fraction:
        """Return the error bound that it supports."""
        bound = _error_bound(self.mistakes, self.points, self.delta)
        return min(bound, self.epsilon) if self.passed() else bound

    def wanted(self) -> int:
        """Return how many more points to draw before looking again, or 0 to stop."""
        if self.passed() or self.points >= self.patience or self._hopeless():
            return 0
        missing = planned_points(self.mistakes, self.epsilon, self.delta) - self.points
        if self.mistakes:
            missing = max(missing, self.points // _STEP_SHARE)
        return max(1, min(missing, max(self.least, self.points)))

    def _hopeless(self) -> bool:
        if not self.mistakes or self.points < self.least:
            return False
        expected = self.mistakes * self.patience // self.points
        return not betting.excludes(expected, self.patience, self.epsilon, self.delta)


def begin_tallies(
    claims: Sequence[Claim], epsilon: Fraction, account: Account, *, last: bool
) -> tuple[list[Tally], np.random.Generator]:
    """Take an attempt's share from the account, and divide it equally among the claims."""
    share = account.withdraw("error")
    delta, tallies = share.delta / len(claims), []
    cost = planned_points(0, epsilon, delta)
    for claim in claims:
        patience = _RESTART * cost + claim.effort // _EFFORT_SHARE
        if last:  # It samples enough for a useful bound, even if it cannot pass.
            least, patience = min(2 * cost, claim.effort + _LAST_POINTS), 4 * patience
        else:
            patience <<= min(len(account.shares) + 1, _NOISY_DOUBLINGS) if claim.noisy else 0
            least = patience // _STEP_SHARE + 1
        tallies.append(Tally(claim, epsilon, delta, least, patience))
    return tallies, share.rng


@dataclass
class ErrorCertificate:
    """Bounds the chance that a hypothesis errs on a point drawn from the distribution.

    All the outputs in an attempt are judged on the same points, and their searches are sent those.
    """

    queries: Queries[np.bool_]
    distribution: Distribution
    account: Account
    epsilon: Fraction
    _costs: dict[int, int] = field(default_factory=dict, init=False)

    @property
    def least_cost(self) -> int:
        """The queries that the next attempt needs room for."""
        if (attempts := len(self.account.shares)) not in self._costs:  # Every turn asks for it.
            delta = self.account.next_delta / self.queries.oracle.outputs
            doubts = 0 if self.queries.oracle.deterministic else _DOUBTS
            self._costs[attempts] = planned_points(0, self.epsilon, delta) + doubts
        return self._costs[attempts]

    reserve = least_cost

    def cost(self, hypothesis: BooleanFunction) -> int:
        """Return `least_cost`, since nothing is known of a hypothesis's mistakes beforehand."""
        return self.least_cost

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Sample until each claim has passed or looks hopeless, or the budget ends."""
        tallies, rng = begin_tallies(claims, self.epsilon, self.account, last=last)
        self._doubts = 0 if self.queries.oracle.deterministic else _DOUBTS
        points, answers = self._sample(tallies, rng)
        return [
            Verdict(
                tally.claim.hypothesis,
                certified=tally.passed(),
                bound=tally.bound(),
                observed=tally.mistakes / tally.points if tally.points else None,
                evidence=Sample(points, answers[:, tally.claim.output]),
            )
            for tally in tallies
        ]

    @property
    def _room(self) -> int:
        return max(self.queries.remaining - self._doubts, 0)

    def _doubt(self, mistakes: Packed, labels: Booleans) -> None:
        """Ask the first few mistakes again. That is for the news of flakiness, not the bound."""
        count = min(self._doubts, len(mistakes), self.queries.remaining)
        if count and not self.queries.flaky:
            self._doubts -= count
            again = self.queries.ask_again(mistakes[:count])
            self.queries.flaky = bool((again != labels[:count]).any())

    def _sample(self, tallies: list[Tally], rng: np.random.Generator) -> tuple[Packed, Booleans]:
        """Fill in the tallies. Return the latest points and answers, in bounded memory."""
        oracle = self.queries.oracle
        most = max(1, _BATCH_WORDS // (oracle.space.words + oracle.outputs // 64))
        points, answers = self.distribution.draw(rng, 0), np.zeros((0, oracle.outputs), np.bool_)
        while wanted := [(tally, count) for tally in tallies if (count := tally.wanted())]:
            if not (size := min(max(count for _, count in wanted), most, self._room)):
                break
            tallies = [tally for tally, _ in wanted]
            fresh = self.distribution.draw(rng, size)
            labels = self.queries.fresh(fresh)
            for block in blocks(size, oracle.batch_size):
                batch = oracle.space.decode(fresh[block])
                for tally in tallies:
                    wrong = (
                        tally.claim.hypothesis.evaluate(batch) != labels[block, tally.claim.output]
                    )
                    if twins := tally.claim.twins:
                        given, output = labels[block], tally.claim.output
                        implied = given[:, [output]] ^ self.queries.twins.opposed(output, twins)
                        wrong |= (given[:, twins] != implied).any(axis=1)
                    self._doubt(fresh[block][wrong], labels[block][wrong])
                    tally.mistakes += int(np.count_nonzero(wrong))
                    tally.points += len(wrong)
            points = np.concatenate([points, fresh])[-most:]
            answers = np.concatenate([answers, labels])[-most:]
        return points, answers
