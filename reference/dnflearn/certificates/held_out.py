"""The certificate for rows: a bound on the error on unseen rows from the same source.

Some rows are set aside at random before anything else looks at them. An attempt fixes how many it
will take, takes the next ones, and never has them again. They are then independent of its
hypothesis, so its mistakes are binomial, and the bound is Clopper and Pearson's.

Equal rows count separately, as independent draws do. The claims ``tuned.held_out.*`` check this.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from dnflearn.base import rigorous
from dnflearn.base.points import blocks
from dnflearn.base.types import Booleans, Indices, Packed
from dnflearn.certificates import betting
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim, Sample, Verdict
from dnflearn.oracle.queries import Queries

# These size the samples. They decide what an attempt costs, and never whether it is valid.
_LAST_ROWS, _LAST_SHARE = 1 << 13, 64  # More of either would tighten a bound by under a tenth.
_ROOM = 6  # With so many times the fewest rows, an error of half of epsilon can pass.
_EFFORT_SHARE = 4  # An early attempt may cost a quarter of what the search did.


def excludes(mistakes: int, rows: int, p: Fraction, delta: Fraction) -> bool:
    """Say whether so few mistakes have a chance of at most delta if the error is p, or more.

    Rounding can only say no.

    >>> [excludes(0, rows, Fraction(1, 100), Fraction(1, 200)) for rows in (527, 528)]
    [False, True]
    """
    if mistakes >= rows * p:  # The chance is then at least a half, and no share is larger.
        return False

    def tail() -> Any:
        chance = rigorous.ball(p)
        term = total = (1 - chance) ** rows
        odds = chance / (1 - chance)
        for k in range(mistakes):
            term = term * odds * (rows - k) / (k + 1)
            total += term
        return (total / rigorous.ball(delta)).log()

    return rigorous.enclose(tail)[1] <= 0


def error_bound(mistakes: int, rows: int, delta: Fraction) -> Fraction:
    """Return the least number of three significant digits that the rows exclude, or 1.

    >>> float(error_bound(3, 1000, Fraction(1, 200)))
    0.011
    """
    return betting.least_decimal(lambda p: excludes(mistakes, rows, p, delta))


@lru_cache(maxsize=1 << 8)
def rows_needed(epsilon: Fraction, delta: Fraction) -> int:
    """Return the fewest rows that can show an error of at most epsilon."""
    ball = rigorous.ball
    return math.ceil(rigorous.enclose(lambda: ball(delta).log() / ball(-epsilon).log1p())[1])


def split(
    rows: int, needed: int, ample: Fraction, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """Return the rows to search with and the rows to hold out, each in random order.

    A fifth are held out. Up to the share ``ample`` are if that leaves room for a few mistakes,
    and up to half if nothing less can pass.
    """
    held = rows // 5
    if needed <= rows // 2:
        held = max(held, min(_ROOM * needed, int(ample * rows)), min(3 * needed // 2, rows // 2))
    order = rng.permutation(rows)
    return order[held:], order[:held]


@dataclass
class HeldOutCertificate:
    """Judges hypotheses on ``points`` that nothing else sees. It asks if it lacks ``labels``."""

    queries: Queries[np.bool_]
    account: Account
    epsilon: Fraction
    points: Packed
    labels: Booleans | None = None
    used: int = 0

    @property
    def least_cost(self) -> int:
        """The rows that the next attempt needs, if it meets no mistake."""
        return rows_needed(self.epsilon, self.account.next_delta / self.queries.oracle.outputs)

    @property
    def reserve(self) -> int:
        """The queries of a last attempt."""
        return self.cost(None) if self.labels is None else 0

    def cost(self, hypothesis: object) -> int:
        """Return the rows of the next attempt; without a hypothesis, of the last."""
        left, least = len(self.points) - self.used, self.least_cost
        if hypothesis is None:
            return min(left, max(_LAST_ROWS, _LAST_SHARE * least))
        # An early attempt must leave as many rows as it takes. One that cannot is priced out.
        return least if 2 * least <= left else self.queries.limit + 1

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Judge all the claims on the next rows. Their searches are sent those."""
        size = self.cost(None) if last else self._early_size(claims)
        size = min(size, self.queries.remaining) if self.labels is None else size
        delta = self.account.withdraw("held-out rows").delta / len(claims)
        taken = slice(self.used, self.used + size)
        self.used += size
        points = self.points[taken]
        answers = self.queries.fresh(points) if self.labels is None else self.labels[taken]
        return [self._verdict(claim, points, answers, delta) for claim in claims]

    def _early_size(self, claims: Sequence[Claim]) -> int:
        wanted = (self.least_cost << len(self.account.shares) + 1) + claims[
            0
        ].effort // _EFFORT_SHARE
        return min(wanted, (len(self.points) - self.used) // 2)

    def _verdict(self, claim: Claim, points: Packed, answers: Booleans, delta: Fraction) -> Verdict:
        oracle, rows, mistakes = self.queries.oracle, len(points), 0
        for block in blocks(rows, oracle.batch_size):
            guesses = claim.hypothesis.evaluate(oracle.space.decode(points[block]))
            wrong = answers[block, [claim.output, *claim.twins]] != guesses[:, None]
            mistakes += int(np.count_nonzero(wrong.any(axis=1)))
        passed = excludes(mistakes, rows, self.epsilon, delta)
        bound = min(error_bound(mistakes, rows, delta), self.epsilon if passed else Fraction(1))
        seen = Sample(points, answers[:, claim.output])
        return Verdict(claim.hypothesis, passed, bound, mistakes / rows if rows else None, seen)
