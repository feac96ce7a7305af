"""The heavy coefficients of a whole truth table, which the function must repeat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, point_range, to_frequency
from dnflearn.base.types import Frequency
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.certificates.spectrum.inequalities import listing_threshold
from dnflearn.certificates.table import points_to_repeat, repeats_needed
from dnflearn.fast import table_spectrum, walsh_hadamard
from dnflearn.oracle.answers import differences
from dnflearn.oracle.queries import Queries
from dnflearn.papers.sample_sizes import hoeffding_size

_ROUNDING = 2.0**-44
"""A bound on the transform's rounding error, relative to the largest value, for n <= 26."""

_SLACK = Fraction(1, 1024)
"""Coefficients this close below theta may be listed. Any share up to a half meets the contract."""

_POINTS_AT_ONCE = 1 << 16  # A whole batch, so that a small table takes few calls.
_UNCERTIFIED_READINGS = 16  # They quarter the noise of a flaky table that cannot be certified.


@dataclass
class TableSpectrumCertificate:
    """Answers with a table's heavy coefficients, or for a flaky function those of its mean."""

    queries: Queries[Any]
    account: Account
    theta: Fraction
    reserve = 0

    @property
    def epsilon(self) -> Fraction:
        """The share of points whose change could move a coefficient by theta / 4."""
        bound = self.queries.oracle.bound
        return self.theta / (8 * bound) if bound else Fraction(0)

    @property
    def least_cost(self) -> int:
        """The points to ask again. Without a bound one point could change anything, so all."""
        return repeats_needed(self.queries, self.epsilon, self.account.next_delta)

    def cost(self, values: NDArray[Any]) -> int:
        """Return `least_cost`."""
        return self.least_cost

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Ask points again, and list the table's coefficients if all the answers agree."""
        (values,), queries = [claim.hypothesis for claim in claims], self.queries
        if queries.oracle.deterministic or last:
            return [Verdict(heavy_in_table(values, self.theta), queries.oracle.deterministic)]
        count = self.least_cost
        points = points_to_repeat(queries.oracle.n, count, self.account.withdraw("repeats").rng)
        before, now = values[points[:, 0]], queries.fresh(points)[:, 0]
        if not self._agree(before, now):
            queries.flaky = True
            return [self._by_averaging()]
        # A journal's table may be stale at a share epsilon of the points that were not asked.
        stale = queries.replayed and count < len(values)
        found = heavy_in_table(values, listing_threshold(self.theta) if stale else self.theta)
        return [Verdict(found, certified=True)]

    def _agree(self, before: NDArray[Any], now: NDArray[Any]) -> bool:
        if differences(before, now).any():
            return False
        return before.dtype == np.bool_ or np.abs(before - now).max() <= self.theta * _SLACK

    def _by_averaging(self) -> Verdict:
        """Read the table again and again, and list the coefficients of the mean.

        Each is a mean of independent bounded terms, so Hoeffding's bound (claim ``bjt.lemma1``)
        and a union over the 2 ** n coefficients put them all within theta / 4.
        """
        queries, size = self.queries, 1 << self.queries.oracle.n
        delta, bound = self.account.withdraw("averages").delta, queries.oracle.bound
        width = self.theta * (Fraction(1, 4) - _SLACK)  # The slack covers the floats' rounding.
        needed = -(-hoeffding_size(width, delta / size, 2 * bound) // size) if bound else None
        affordable = queries.remaining // size
        certified = needed is not None and needed <= affordable
        readings = needed if needed and certified else min(affordable, _UNCERTIFIED_READINGS)
        if not readings:
            return Verdict(None, certified=False)
        mean = np.zeros(size)
        for block in blocks(readings, _POINTS_AT_ONCE // size):
            points = np.tile(point_range(0, size), (block.stop - block.start, 1))
            answers = queries.fresh(points).reshape(-1, size)
            numbers = np.where(answers, -1.0, 1.0) if answers.dtype == np.bool_ else answers
            mean += (numbers / readings).sum(axis=0)
        return Verdict(heavy_in_table(mean, listing_threshold(self.theta)), certified)


def heavy_in_table(values: NDArray[Any], theta: Fraction) -> dict[Frequency, float]:
    """Return the coefficients that reach ``theta``, or for reals come within rounding of it."""
    if values.dtype == np.bool_:
        exact = table_spectrum(1 - 2 * values.view(np.int8), theta)
    elif (rounding := _ROUNDING * float(np.abs(values).max())) > theta * _SLACK:
        exact = table_spectrum(values, theta * (1 - _SLACK))
    else:
        means = walsh_hadamard(values / len(values))
        kept = np.flatnonzero(np.abs(means) >= float(theta) - 2 * rounding)
        return dict(zip(map(to_frequency, kept.tolist()), means[kept].tolist(), strict=True))
    return {key: _rounded(value, theta) for key, value in exact.items()}


def _rounded(value: Fraction, theta: Fraction) -> float:
    """Return the nearest float, or the fraction itself if that float would break the contract."""
    near = float(value)
    return near if abs(Fraction(near) - value) <= theta / 4 else cast("float", value)
