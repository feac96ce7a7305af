"""The certificate of a Boolean hypothesis's error, from its mistakes on fresh points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.account import Account
from dnflearn.certificates.attempt import Attempt, begin, planned_points
from dnflearn.certificates.protocol import Claim, Sample, Verdict
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.queries import Queries

_BATCH_WORDS = 1 << 20  # 8 MiB of points at a time, or 64 MiB of their answers.
_DOUBTS = 4  # Mistakes asked again. If the function is flaky, nearly each one shows it.


@dataclass
class ErrorCertificate:
    """Bounds the chance that a hypothesis errs on a point drawn from the distribution.

    All the outputs in an attempt are judged on the same points, and their searches are sent those.
    """

    queries: Queries[np.bool_]
    distribution: Distribution
    account: Account
    epsilon: Fraction
    _costs: dict[tuple[int, int], int] = field(default_factory=dict, init=False)

    @property
    def least_cost(self) -> int:
        """The queries that the next attempt needs room for."""
        return self._points(1)

    @property
    def reserve(self) -> int:
        """The queries in which a perfect hypothesis passes even if all the others fall short."""
        return self._points(self.queries.oracle.outputs)

    def _points(self, parts: int) -> int:
        if (key := (len(self.account.shares), parts)) not in self._costs:  # Every turn asks.
            doubts = 0 if self.queries.oracle.deterministic else _DOUBTS
            delta = self.account.next_delta / parts
            self._costs[key] = planned_points(0, self.epsilon, delta) + doubts
        return self._costs[key]

    def cost(self, hypothesis: BooleanFunction) -> int:
        """Return `least_cost`, since nothing is known of a hypothesis's mistakes beforehand."""
        return self.least_cost

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Sample until each claim has passed or looks hopeless, or the budget ends."""
        self.queries.twins.fix_signs()
        attempt, rng = begin(claims, self.epsilon, self.account, last=last)
        self._doubts = 0 if self.queries.oracle.deterministic else _DOUBTS
        points, answers = self._sample(attempt, rng)
        return [
            Verdict(
                tally.claim.hypothesis,
                certified=tally.passed,
                bound=bound,
                observed=tally.mistakes / tally.points if tally.points else None,
                evidence=Sample(points, answers[:, tally.claim.output]),
            )
            for tally, bound in zip(attempt.tallies, attempt.bounds(), strict=True)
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

    def _sample(self, attempt: Attempt, rng: np.random.Generator) -> tuple[Packed, Booleans]:
        """Fill in the tallies. Return the latest points and answers, in bounded memory.

        A claim that has given up still counts the points that the others call for, and may yet
        pass: its test holds at any stopping time, even one that depends on the other outputs.
        """
        oracle = self.queries.oracle
        most = max(1, _BATCH_WORDS // (oracle.space.words + oracle.outputs // 64))
        points, answers = self.distribution.draw(rng, 0), np.zeros((0, oracle.outputs), np.bool_)
        while size := min(attempt.wanted(), most, self._room):
            fresh = self.distribution.draw(rng, size)
            labels = self.queries.fresh(fresh)
            for block in blocks(size, oracle.batch_size):
                batch = oracle.space.decode(fresh[block])
                for tally in attempt.open:
                    wrong = (
                        tally.claim.hypothesis.evaluate(batch) != labels[block, tally.claim.output]
                    )
                    if twins := tally.claim.twins:
                        given, output = labels[block], tally.claim.output
                        implied = given[:, [output]] ^ self.queries.twins.opposed(output, twins)
                        wrong |= (given[:, twins] != implied).any(axis=1)
                    if mistakes := int(np.count_nonzero(wrong)):
                        self._doubt(fresh[block][wrong], labels[block][wrong])
                    tally.mistakes += mistakes
                    tally.points += len(wrong)
            attempt.judge()
            points = np.concatenate([points, fresh])[-most:]
            answers = np.concatenate([answers, labels])[-most:]
        return points, answers
