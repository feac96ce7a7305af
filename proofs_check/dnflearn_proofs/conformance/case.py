"""A case is one input for an implementation, with a way to judge the answer."""

from __future__ import annotations

import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Generic, Self, TypeAlias, TypeVar, cast

from dnflearn.base.errors import LimitError
from dnflearn.functions.dnf import DNF
from dnflearn_proofs.conformance.box import Meter
from dnflearn_proofs.conformance.guard import Guard
from dnflearn_proofs.conformance.options import MANY, Settings

Implementation: TypeAlias = Callable[..., object]
Answer = TypeVar("Answer")

OPTIONAL_QUERIES = 1 << 22
"""The most queries that one run of an optional case may make."""

_CALL_COST = 100  # A call of the black box takes about as long as this many queries.


@dataclass(frozen=True)
class Fault:
    """What was wrong with one run."""

    problem: str
    expected: str
    actual: str
    hint: str | None = None


class MalformedError(Exception):
    """An answer does not have the form that was asked for."""

    def __init__(self, problem: str, expected: str, actual: object) -> None:
        super().__init__(problem)
        self.fault = Fault(problem, expected, brief(actual))


def brief(value: object, width: int = 300) -> str:
    """Return the representation of a value on one line of bounded length."""
    text = " ".join(repr(value).split())
    return text if len(text) <= width else text[: width - 4] + " ..."


@dataclass(frozen=True)
class Run(Generic[Answer]):
    """One call: its answer if it gave one, its fault if it has one, and its cost.

    It was ``stopped`` if it met a limit of ours, and ``refused`` if it met one of its own.
    """

    answer: Answer | None
    fault: Fault | None
    stopped: bool
    refused: bool
    queries: int
    work: int
    seconds: float
    fingerprint: int


@dataclass(frozen=True)
class Subject:
    """The implementation under test, with the limits that it runs within."""

    implementation: Implementation
    settings: Settings

    def run(self, case: Case[Answer], seed: int, hashing: bool = False) -> Run[Answer]:
        """Call it once, and judge the answer."""
        given, seconds = self.settings.max_queries, self.settings.max_seconds
        limit = case.query_limit if given is None else given
        if case.optional:
            limit, seconds = min(limit, OPTIONAL_QUERIES), seconds / 4
        guard = Guard(seconds, self.settings.max_memory)
        meter = Meter(guard, limit, hashing)
        start = time.process_time()
        guard.run(lambda: case.call(self.implementation, seed, meter))
        seconds = time.process_time() - start
        fault = _interruption(guard, case.n)
        answer = None if fault else cast("Answer", guard.answer)
        return Run(
            answer=answer,
            fault=fault if answer is None else case.judge(answer, seed),
            stopped=guard.stopped is not None,
            refused=isinstance(guard.error, case.refusals),
            queries=meter.queries,
            work=meter.queries + _CALL_COST * meter.calls,
            seconds=seconds,
            fingerprint=meter.fingerprint,
        )


def lopsided(settings: Settings) -> DNF:
    """Return a small formula that no change of order or sign leaves as it is."""
    n = settings.nearest(3)
    return DNF(n, [dict.fromkeys(range(min(n, 2)), 1)])


def _interruption(guard: Guard, n: int) -> Fault | None:
    if guard.stopped:
        hint = (
            "A cost that doubles with each variable ends like this, as when a search never "
            "prunes. If it is meant for few variables, set max_n; if it is only costly, raise "
            "max_queries, max_seconds or max_memory."
        )
        return Fault("it was stopped", "an answer within the limits", guard.stopped, hint)
    if isinstance(guard.error, MalformedError):
        return guard.error.fault
    if guard.error is None:
        return None
    frame = traceback.extract_tb(guard.error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    advice = "If it is meant for few variables, set max_n." if n >= MANY else None
    return Fault(f"it raised an exception at {place}", "an answer", brief(guard.error), advice)


@dataclass(frozen=True, kw_only=True)
class Case(ABC, Generic[Answer]):
    """An input that is tried ``runs`` times if that is cheap, and more often once it has failed.

    An ``optional`` case would cost a textbook algorithm too much. It is tried only if the case
    before it was cheap, and meeting a limit on it is no failure.
    """

    runs: int = 1
    optional: bool = False

    @property
    @abstractmethod
    def n(self) -> int:
        """The number of variables."""

    @property
    def error_rate(self) -> Fraction:
        """How likely a run of a correct implementation may be to fail."""
        return Fraction(0)

    @property
    def query_limit(self) -> int:
        """The number of queries past which a run is a runaway."""
        return 0

    @property
    def refusals(self) -> tuple[type[Exception], ...]:
        """The errors which say that an optional case is too large for the implementation."""
        return (LimitError,)

    @abstractmethod
    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Answer:
        """Return the implementation's answer in a standard form, or raise `MalformedError`."""

    @abstractmethod
    def judge(self, answer: Answer, seed: int) -> Fault | None:
        """Return what is wrong with an answer, if anything."""

    @abstractmethod
    def source(self, seed: int) -> str:
        """Return the call as Python source."""

    def trial(self, subject: Subject, seed: int) -> Run[Answer]:
        """Make one independent attempt at the case."""
        return subject.run(self, seed)

    def sightings(
        self, answer: Answer, probe: Self, subject: Subject, seed: int
    ) -> list[tuple[Self, Answer]]:
        """Return the answer to a probe, if there is one, and then this case's answer.

        Many conventions agree on a tiny or symmetric case; a lopsided probe tells them apart.
        """
        reply = subject.run(probe, seed).answer
        return [(self, answer)] if reply is None else [(probe, reply), (self, answer)]

    def explain(self, answer: Answer, subject: Subject, seed: int) -> str | None:
        """Return the change of convention that accounts for a wrong answer, if there is one."""
        return None
