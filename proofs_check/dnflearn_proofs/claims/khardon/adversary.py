"""The worst backend that item 3 and Hoeffding's bound allow, on which to run the learners."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias, cast

from dnflearn import BooleanFunction, exact
from dnflearn.base import rigorous
from dnflearn.base.points import to_frequency, to_mask
from dnflearn.learners.khardon import KhardonResult
from dnflearn.papers.backend import Backend
from dnflearn.papers.draws import Sample

DELTA = Fraction(1, 10)
Learner: TypeAlias = Callable[[Backend], KhardonResult]


@cache
def _accuracy(size: int, count: int) -> Fraction:
    """Return about the most by which ``count`` estimates err, but for a chance of DELTA / 2."""
    ball = rigorous.ball
    return rigorous.enclose(lambda: (2 * ball(4 * count / DELTA).log() / size).sqrt(), 32)[0]


class _Adversary:
    """It lists only what it must, and moves every estimate against f at the point 0."""

    QUERY_LIMIT = 1 << 200

    def __init__(self, f: BooleanFunction, theta: Fraction, excess: int) -> None:
        self.heavy = {to_mask(key): value for key, value in exact.spectrum(f, theta).items()}
        self._push = excess if f.predict([[0] * f.n])[0] else -excess

    def kushilevitz_mansour(self, *_: object) -> frozenset[int]:
        return frozenset(self.heavy)

    def estimate(self, _: object, T: Sample, S: Sequence[int]) -> list[Fraction]:
        return [self.heavy[a] + self._push * _accuracy(T.size, len(S)) for a in S]


class Outcome(NamedTuple):
    """A result, its squared error, the weight dropped, and the sum of its estimates' errors."""

    result: KhardonResult
    squared_error: Fraction
    dropped: Fraction
    drift: Fraction


def worst(f: BooleanFunction, theta: Fraction, learner: Learner, excess: int = 1) -> Outcome:
    """Run a learner that searches at theta, with errors ``excess`` times as large as allowed."""
    adversary = _Adversary(f, theta, excess)
    result = learner(cast("Backend", adversary))
    assert result.theta == theta, "the adversary must know the learner's threshold"
    h = result.polynomial.coefficients
    errors = [c - h.get(to_frequency(a), 0) for a, c in adversary.heavy.items()]
    dropped = Fraction(1 - sum(c**2 for c in adversary.heavy.values()))
    squared_error = dropped + Fraction(sum(e**2 for e in errors))
    return Outcome(result, squared_error, dropped, Fraction(sum(map(abs, errors))))
