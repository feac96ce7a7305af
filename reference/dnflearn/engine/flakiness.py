"""Ends a long search early when the function is too flaky for any hypothesis to be certified."""

from __future__ import annotations

import math

import numpy as np

from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.queries import Queries

_FIRST_LOOK = 1 << 12  # Most runs end sooner, and their certificates notice flakiness themselves.
_QUERIES_PER_PAIR = 256  # Looking at each doubling then costs under 2% of a run.
_FLAKY_PAIRS = 8  # Once the function is known to be flaky, this many times more, for the rate.
_SMALL_TABLE = 1 << 12  # Up to here the majority of readings is the surest way to the formula,
_TABLE_READINGS = 20  # and this leaves room for them and for a bound.
_HOPELESS_LIMIT = 1 << 15  # Enough to find a formula of a dozen terms under flips of 5%.


class FlakinessWatch:
    """Asks a few random points twice whenever the queries have doubled.

    If two answers differ with chance d, every hypothesis errs with chance at least d / 2.
    """

    def __init__(
        self,
        queries: Queries[np.bool_],
        distribution: Distribution,
        epsilon: float,
        rng: np.random.Generator,
    ) -> None:
        self._queries, self._distribution, self._epsilon = queries, distribution, epsilon
        self._rng, self._due = rng, _FIRST_LOOK
        self._pairs, self._differing = 0, np.zeros(queries.oracle.outputs, np.intp)

    def look(self) -> None:
        """Take a look if one is due, and lower the run's limit if a certificate is hopeless."""
        queries = self._queries
        settled = queries.table_is_read and not queries.flaky  # Its own certificate asks again.
        if queries.oracle.deterministic or settled or queries.spent < self._due:
            return
        self._due = 2 * queries.spent
        pairs = queries.spent // _QUERIES_PER_PAIR * (_FLAKY_PAIRS if queries.flaky else 1)
        if 4 * pairs > queries.remaining:
            return
        points = self._distribution.draw(self._rng, pairs)
        first = queries.ask(points)
        # The check is outside the run's course, so a resumed run takes the same one.
        self._differing += (first != queries.check(points)).sum(axis=0)
        self._pairs += pairs
        worst = int(self._differing.max())
        queries.flaky |= worst > 0
        # Two standard deviations below the count, so that a certificate in reach is not lost.
        if (worst - 2 * math.sqrt(worst)) / self._pairs / 2 > self._epsilon:
            table = queries.table_cost(again=True) or 0
            readings = _TABLE_READINGS * table if table <= _SMALL_TABLE else 0
            queries.lower_default_limit(max(_HOPELESS_LIMIT, 2 * queries.spent, readings))
