"""Boost-by-majority, and the two ways in which the Harmonic Sieve uses it (BJT 5.2)."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, pack
from dnflearn.base.types import Floats, Packed
from dnflearn.learners.schedule import Schedule, filter_sizes
from dnflearn.learners.supply import Signs, Supply
from dnflearn.learners.votes import Member, Parity, Votes
from dnflearn.learners.weak_learner import WeakLearner
from dnflearn.oracle.oracle import RealOracle

_FILTER_BATCH = 1 << 12  # Hides NumPy's cost for each call, yet wastes few queries at the end.


class Holdout(NamedTuple):
    """Labelled points that play no part in the learning, and the mistakes allowed on them."""

    points: Packed
    labels: Signs
    allowed: int


class Weighting(NamedTuple):
    """A stage's weights: ``at(points, labels)`` gives integers from 0 to ``plan.unit``."""

    at: Callable[[Packed, Signs], NDArray[np.int64]]
    plan: Schedule


class Outcome(NamedTuple, Generic[Member]):
    """A booster's votes, and whether their majority passed on the holdout."""

    votes: Votes[Member]
    passed: bool


def boost(
    plan: Schedule, n: int, stage: Callable[[Weighting], Member], holdout: Holdout
) -> Outcome[Member]:
    """Collect one vote a stage, until the majority passes on the holdout or the stages end.

    Claims: ``bjt.sieve.recurrence``, ``bjt.sieve``.
    """
    votes: Votes[Member] = Votes(n)
    margins = np.zeros(len(holdout.points), np.int64)
    for _ in range(plan.stages):
        member = stage(_weighting(plan, votes))
        votes.add(member)
        margins += member.values(holdout.points)
        if np.count_nonzero((margins < 0) != (holdout.labels < 0)) <= holdout.allowed:
            return Outcome(votes, True)
    return Outcome(votes, False)


def _weighting(plan: Schedule, votes: Votes[Member]) -> Weighting:
    table = np.array(plan.weights(votes.count), np.int64)

    def at(points: Packed, labels: Signs) -> NDArray[np.int64]:
        right: NDArray[np.int64] = (votes.count + labels * votes.margins(points)) >> 1
        return table[right]

    return Weighting(at, plan)


class _Weighted(RealOracle):
    """The oracle of g = f times the weights. A query to g is one to f, at the same point."""

    def __init__(self, supply: Supply, weighting: Weighting) -> None:
        super().__init__(lambda bits: self._at(pack(bits)), supply.oracle.n)
        self._supply, self._weighting = supply, weighting

    def query(self, points: Packed) -> Floats:
        self.queries += len(points)
        return self._at(points)

    def _at(self, points: Packed) -> Floats:
        labels = self._supply.recall(points)
        # The unit is a power of two below 2 ** 53, so the division is exact.
        return labels * self._weighting.at(points, labels) / self._weighting.plan.unit


class Stages:
    """The stages of a run of the Sieve, each step of which may fail with probability ``delta``."""

    def __init__(self, plan: Schedule, weak: WeakLearner, delta: Fraction, supply: Supply) -> None:
        self._plan, self._weak, self._delta, self._supply = plan, weak, delta, supply
        self.calls = 0

    def parity(self, weighting: Weighting) -> Parity:
        """Return a weak hypothesis. Where no parity correlates, a constant does little harm."""
        self.calls += 1
        self._supply.rewind()
        g = _Weighted(self._supply, weighting)
        return self._weak.learn(g, self._plan.theta, self._delta, self._supply) or Parity(0, 1)

    def majority(self, outer: Weighting) -> Votes[Parity]:
        """Serve a stage of B_Comb's outer booster: boost to error 1/4 under its weights.

        If too few points pass the filter, the stage's hypothesis is a coin. It is tossed once, not
        at each prediction, so the result is a function. Claims: ``bjt.comb``, ``bjt.comb.filter``.
        """
        n = self._supply.oracle.n
        holdout = self._filtered(outer)
        if holdout is None:
            coin: Votes[Parity] = Votes(n)
            coin.add(Parity(0, 1 - 2 * self._supply.coins.bits(1)))
            return coin
        return boost(
            self._plan, n, lambda inner: self.parity(_product(outer, inner)), holdout
        ).votes

    def _filtered(self, weighting: Weighting) -> Holdout | None:
        """Keep each uniform point with probability equal to its weight, until there are enough."""
        needed, most, allowed = filter_sizes(weighting.plan.theta, self._delta)
        coins, bits = self._supply.coins, weighting.plan.unit.bit_length() - 1
        kept: list[tuple[Packed, Signs]] = []
        count = 0
        for block in blocks(most, _FILTER_BATCH):
            points = coins.points(block.stop - block.start, self._supply.oracle.n)
            labels = self._supply.ask(points)
            passing = coins.points(len(points), bits)[:, 0] < weighting.at(points, labels)
            kept.append((points[passing], labels[passing]))
            count += len(kept[-1][0])
            if count >= needed:
                all_points, all_labels = map(np.concatenate, zip(*kept, strict=True))
                return Holdout(all_points[:needed], all_labels[:needed], allowed)
        return None


def _product(outer: Weighting, inner: Weighting) -> Weighting:
    def at(points: Packed, labels: Signs) -> NDArray[np.int64]:
        return outer.at(points, labels) * inner.at(points, labels) // outer.plan.unit

    return Weighting(at, inner.plan)
