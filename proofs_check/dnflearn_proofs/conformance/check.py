"""A check is a named series of cases, bound to an implementation."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn_proofs.conformance.binomial import BinomialTest
from dnflearn_proofs.conformance.case import (
    OPTIONAL_QUERIES,
    Answer,
    Case,
    Fault,
    Implementation,
    Run,
    Subject,
)
from dnflearn_proofs.conformance.options import Settings
from dnflearn_proofs.conformance.report import Failure, Outcome, Report, Status

AnyCase: TypeAlias = Case[Any]
Suite: TypeAlias = Mapping[str, tuple[str, Iterable[AnyCase]]]
"""The description and the cases of each check, by name."""

_SCREENING_WORK = 1 << 20
# An optional case at most halves the theta before it, and textbook samples grow like theta ** -4.
_CHEAP_QUERIES = OPTIONAL_QUERIES // 16
_CHEAP_SECONDS = 1.0


@dataclass
class _Tally:
    cases: int = 0
    runs: int = 0
    queries: int = 0
    cheap: bool = True
    failure: Failure | None = None


class Check:
    """One named check of one implementation. `run` gives its outcome, and `require` asserts it.

    Get them from `learner_checks`, `transform_checks` and the like.

    Parameters
    ----------
    name, text
        Its name, and what it requires in words.
    cases
        The inputs to try, from small to large.
    subject
        The implementation, with its limits.
    level
        Each case's share of the false-alarm rate.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import dnflearn_proofs as kit
    >>> check = kit.transform_checks(dl.fast.walsh_hadamard, max_n=3)[0]
    >>> check.run().status, check.require().failure
    ('passed', None)
    """

    def __init__(
        self, name: str, text: str, cases: Sequence[AnyCase], subject: Subject, level: Fraction
    ) -> None:
        self.name = name
        self.description = text
        self.expected_to_fail = name in subject.settings.expected_failures
        self.is_empty = not cases
        self._cases, self._subject, self._level = cases, subject, level

    def run(self, max_n: int | None = None) -> Outcome:
        """Try the cases until one fails, leaving out any with more than ``max_n`` variables.

        Parameters
        ----------
        max_n
            The most variables to try, or None for every case.

        Returns
        -------
        Outcome
            Its status, its counts, and the first failure if there is one.
        """
        tally = _Tally()
        for index, case in enumerate(self._cases):
            if (max_n is None or case.n <= max_n) and (tally.cheap or not case.optional):
                self._try(case, index, tally)
            if tally.failure:
                break
        reached = index + 1 if self._cases else 0
        status = self._status(tally)
        counts = tally.cases, reached - tally.cases, tally.runs, tally.queries
        return Outcome(self.name, self.description, status, *counts, tally.failure)

    def require(self) -> Outcome:
        """Run the check, and raise AssertionError if it fails, whether expected to or not."""
        __tracebackhide__ = True
        outcome = self.run()
        if outcome.failure:
            raise AssertionError(f"{self.name}: {self.description}\n{outcome.failure}")
        return outcome

    def _status(self, tally: _Tally) -> Status:
        if not tally.cases:
            return "skipped"
        if self.expected_to_fail:
            return "expected failure" if tally.failure else "unexpected pass"
        return "failed" if tally.failure else "passed"

    def _try(self, case: Case[Answer], index: int, tally: _Tally) -> None:
        """Run one case with independent seeds until the binomial test has a verdict."""
        entropy = [self._subject.settings.seed, zlib.crc32(self.name.encode()), index]
        rng = np.random.default_rng(entropy)
        test, work, tally.cheap = BinomialTest(case.error_rate, self._level), 0, False
        while not tally.failure and test.continues(
            test.runs < case.runs and work < _SCREENING_WORK
        ):
            seed = int(rng.integers(1 << 31))
            run = case.trial(self._subject, seed)
            work += run.work
            tally.runs += 1
            tally.queries += run.queries
            if case.optional and (run.stopped or run.refused):
                tally.cheap = False
                return
            if not run.fault and run.queries <= _CHEAP_QUERIES and run.seconds <= _CHEAP_SECONDS:
                tally.cheap = True
            test.record(run.fault is not None)
            if run.fault and (test.rejected or run.stopped):
                tally.failure = self._failure(case, seed, run, run.fault, test)
        tally.cases += 1

    def _failure(
        self, case: Case[Answer], seed: int, run: Run[Answer], fault: Fault, test: BinomialTest
    ) -> Failure:
        hint, evidence = fault.hint, None
        if hint is None and run.answer is not None:
            hint = case.explain(run.answer, self._subject, seed)
        if test.rate and not run.stopped:
            chance = float(test.p_value())
            evidence = (
                f"{test.failures} of {test.runs} runs failed; at the allowed rate of "
                f"{float(test.rate):g}, that has probability {chance:.1g}"
            )
        texts = case.source(seed), fault.expected, fault.actual, evidence, hint
        return Failure(fault.problem, case.n, *texts, runaway=run.stopped)

    def __repr__(self) -> str:
        return f"<check {self.name}>"


def bind(suite: Suite, implementation: Implementation, settings: Settings) -> list[Check]:
    """Make the checks of a suite, sharing the false-alarm rate evenly among all their cases."""
    if not callable(implementation):
        raise ParameterError(f"give the function to check, not {type(implementation).__name__}")
    if unknown := [name for name in settings.expected_failures if name not in suite]:
        raise ParameterError(f"there is no check {unknown[0]!r}; choose from {', '.join(suite)}")
    cases = {name: list(dict.fromkeys(series)) for name, (_, series) in suite.items()}
    total = sum(map(len, cases.values()))
    if not total:
        raise ParameterError(f"no case has {settings.min_n} variables or more; lower min_n")
    level = settings.false_alarm / total
    subject = Subject(implementation, settings)
    return [Check(name, text, cases[name], subject, level) for name, (text, _) in suite.items()]


def outcomes(checks: Iterable[Check]) -> Iterator[Outcome]:
    """Run checks in turn. Once one has failed by running away, keep to half of its ``n``."""
    max_n = None
    for check in checks:
        outcome = check.run(max_n)
        if outcome.failure and outcome.failure.runaway and outcome.status == "failed":
            max_n = outcome.failure.n // 2
        yield outcome


def run_checks(checks: Iterable[Check]) -> Report:
    """Run any selection of checks.

    Parameters
    ----------
    checks
        Checks from `learner_checks`, `transform_checks` and the like.

    Returns
    -------
    Report
        Their outcomes.

    Notes
    -----
    Your code runs on a thread of this process, and the memory limit applies to the whole process
    while it does. After a call passes a limit, later checks keep to half its n. The false-alarm
    rate is for code that stays within the limits. A loop inside compiled code is left running, and
    blocks the kit if it holds the interpreter lock.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import dnflearn_proofs as kit
    >>> run_checks(kit.transform_checks(dl.fast.walsh_hadamard, max_n=3)[:2]).passed
    True
    """
    return Report(tuple(outcomes(checks)))
