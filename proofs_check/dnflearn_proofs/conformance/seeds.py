"""Cases about the use of the seed and about cost, which wrap a case of any randomised kind."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from dnflearn_proofs.conformance.box import Meter
from dnflearn_proofs.conformance.case import Answer, Case, Fault, Implementation, Run, Subject


@dataclass(frozen=True)
class _Wrapper(Case[Answer]):
    inner: Case[Answer]

    @property
    def n(self) -> int:
        return self.inner.n

    @property
    def error_rate(self) -> Fraction:
        return self.inner.error_rate

    @property
    def query_limit(self) -> int:
        return self.inner.query_limit

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Answer:
        return self.inner.call(implementation, seed, meter)

    def judge(self, answer: Answer, seed: int) -> Fault | None:
        return self.inner.judge(answer, seed)

    def source(self, seed: int) -> str:
        return self.inner.source(seed)

    def _pair(self, subject: Subject, *seeds: int) -> tuple[Run[Answer], Run[Answer]]:
        """Run twice, unless the first run is stopped. The second bears the cost of both."""
        first = subject.run(self, seeds[0], hashing=True)
        if first.stopped:
            return first, first
        second = subject.run(self, seeds[1], hashing=True)
        total = first.queries + second.queries
        return first, replace(second, queries=total, work=first.work + second.work)


@dataclass(frozen=True)
class Finishes(_Wrapper[Answer]):
    """It must give some answer within the limits."""

    def judge(self, answer: Answer, seed: int) -> Fault | None:
        return None


@dataclass(frozen=True)
class Repeats(_Wrapper[Answer]):
    """One seed, which is ``seed`` if that is given, must ask and answer the same twice."""

    seed: int | None = None

    @property
    def error_rate(self) -> Fraction:
        return 2 * self.inner.error_rate  # Either run may be one of those allowed to go wrong.

    def source(self, seed: int) -> str:
        return self.inner.source(seed if self.seed is None else self.seed)

    def trial(self, subject: Subject, seed: int) -> Run[Answer]:
        seed = seed if self.seed is None else self.seed
        first, second = self._pair(subject, seed, seed)
        if second.stopped:
            return second
        if first.fingerprint != second.fingerprint:
            actual = "the second call asked for other points"
        elif not _same(first.answer, second.answer):
            actual = "the second call gave another answer"
        else:
            return replace(second, fault=None)
        hint = "Draw all randomness from the seed, and remember that 0 is a seed."
        fault = Fault("the seed does not fix the run", "the same run twice", actual, hint)
        return replace(second, fault=fault)


def _same(first: Any, second: Any) -> bool:
    """Compare two answers, allowing for floats that were summed in another order."""
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return all(abs(value - second[key]) <= 1e-6 for key, value in first.items())
    return bool(first == second)


@dataclass(frozen=True)
class Varies(_Wrapper[Answer]):
    """Two seeds must not ask the same few points.

    Let g be the target on the points that the first seed asks, and its negation elsewhere. If
    those are at most half of all points, an answer that is right for the target is wrong for g.
    A second seed that asks the same points cannot tell the two apart, so if it is right for the
    target then it breaks the contract on g, and that may happen only with probability delta.
    An implementation that reads the whole table needs no randomness, and passes.
    """

    def trial(self, subject: Subject, seed: int) -> Run[Answer]:
        first, second = self._pair(subject, seed ^ 1, seed)
        if second.stopped:
            return second
        few = 2 * first.queries <= 1 << self.n
        if second.fault or not few or first.fingerprint != second.fingerprint:
            return replace(second, fault=None)
        fault = Fault(
            "the seed is ignored",
            f"other points than seed {seed ^ 1} asks for",
            f"the same {first.queries:,} of the 2^{self.n} points",
            "A function that differs from this one everywhere else gets a wrong answer with "
            "every seed. Draw the points from the seed.",
        )
        return replace(second, fault=fault)
