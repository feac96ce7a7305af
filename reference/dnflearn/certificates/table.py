"""The certificate of a whole truth table: the function must repeat the table's answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from dnflearn.base.points import point_range
from dnflearn.base.types import Packed
from dnflearn.certificates.account import Account
from dnflearn.certificates.attempt import planned_points
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.queries import Queries

FEWEST_REPEATS = 64  # However small the table, and however large delta.
_NOTICED_FLIPS = Fraction(1, 20)  # Even a tiny table is asked until flips this common would show.


def repeats_needed(queries: Queries[Any], epsilon: Fraction, delta: Fraction) -> int:
    """Return how many of a table's points to ask again: all, or a certificate's worth if fewer.

    An ``epsilon`` of 0 asks for all.
    """
    if queries.oracle.deterministic:
        return 0
    size = (
        1 << queries.oracle.n
    )  # The outputs do not divide delta, since one change fails them all.
    worth = planned_points(0, epsilon, delta) if epsilon else size
    return max(min(size, worth), planned_points(0, _NOTICED_FLIPS, delta), FEWEST_REPEATS)


def points_to_repeat(n: int, count: int, rng: np.random.Generator) -> Packed:
    """Return every point if so many cover the table, and otherwise uniform ones.

    The order is random, so that answers which are merely out of step with their points differ.
    """
    if count < 1 << n:
        return Uniform(n).draw(rng, count)
    return rng.permutation(point_range(0, count) % np.uint64(1 << n))


@dataclass
class TableCertificate:
    """Gives a Boolean truth table an error of 0, if the function repeats itself.

    The table of a function that is known to be flaky is a hypothesis like any other. So is one
    that came from a journal, unless every point is asked again.
    """

    errors: ErrorCertificate

    def __post_init__(self) -> None:
        self._queries = self.errors.queries
        self._account: Account = self.errors.account
        self._costs: dict[int, int] = {}

    @property
    def epsilon(self) -> Fraction:
        """The error that the run tolerates."""
        return self.errors.epsilon

    @property
    def least_cost(self) -> int:
        """The queries of the next attempt, if it meets no mistake."""
        if self._queries.flaky:
            return self.errors.least_cost
        return self._repeats * (1 if isinstance(self.errors.distribution, Uniform) else 2)

    @property
    def _repeats(self) -> int:
        if (attempts := len(self._account.shares)) not in self._costs:  # Every turn asks for it.
            delta = self._account.next_delta
            self._costs[attempts] = repeats_needed(self._queries, self.epsilon, delta)
        return self._costs[attempts]

    reserve = least_cost

    def cost(self, hypothesis: object) -> int:
        """Return `least_cost`."""
        return self.least_cost

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Ask points again, and pass each table that all the new answers agree with."""
        queries, count, extra = self._queries, self._repeats, self.least_cost - self._repeats
        exact = [Verdict(claim.hypothesis, True, Fraction(0), 0.0) for claim in claims]
        if queries.oracle.deterministic:
            return exact
        if last or queries.flaky or (queries.replayed and count < 1 << queries.oracle.n):
            return self.errors.attempt(claims, last=last)
        rng = self._account.withdraw("repeats").rng
        points = points_to_repeat(queries.oracle.n, count, rng)
        # One flaky point may be most of a skewed distribution, and it has been asked only twice.
        points = np.concatenate([points, self.errors.distribution.draw(rng, extra)])
        answers = queries.fresh(points)
        for i, claim in enumerate(claims):
            changed = claim.hypothesis.values[points[:, 0]] != answers[:, claim.output]
            if changed.any():
                queries.flaky = True
                exact[i] = Verdict(None, certified=False, evidence=float(changed.mean()))
        # If one output is flaky, so few repeats do not vouch for the others.
        return [replace(v, answer=None, certified=False) if queries.flaky else v for v in exact]
