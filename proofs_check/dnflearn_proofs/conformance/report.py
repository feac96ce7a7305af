"""What the conformance checks found."""

from __future__ import annotations

import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeAlias

from dnflearn.functions.function import counted

Status: TypeAlias = Literal["passed", "failed", "skipped", "expected failure", "unexpected pass"]


@dataclass(frozen=True)
class Failure:
    """The first case that a check failed; its cases go from small to large.

    ``call`` is Python source that repeats the run, given ``import dnflearn as dl``,
    ``import dnflearn_proofs as kit``, ``import numpy as np`` and the implementation.

    Attributes
    ----------
    problem
        What was wrong, in words.
    n
        The case's number of variables.
    call
        The source that repeats the run.
    expected, actual
        The right answer and the one given, as text.
    evidence
        How often it failed, if the contract allows some failures.
    hint
        A guess at the cause, if there is one.
    runaway
        Whether the call passed a limit on queries, time or memory.

    Examples
    --------
    >>> import dnflearn_proofs as kit
    >>> failures = kit.check_transform(lambda values: values, max_n=2).failures
    >>> next(iter(failures.values())).n
    1
    """

    problem: str
    n: int
    call: str
    expected: str
    actual: str
    evidence: str | None
    hint: str | None
    runaway: bool

    def __str__(self) -> str:
        rows = {
            "problem": self.problem,
            "call": self.call,
            "expected": self.expected,
            "actual": self.actual,
            "evidence": self.evidence,
            "hint": self.hint,
        }
        return "\n".join(f"{label + ':':10}{text}" for label, text in rows.items() if text)


@dataclass(frozen=True)
class Outcome:
    """The result of one check.

    Attributes
    ----------
    name, description
        The check's name, and what it requires.
    status
        How it ended, such as ``"passed"`` or ``"failed"``.
    cases, omitted
        The cases that were judged, and those left out as too costly.
    runs, queries
        The calls of the implementation, and the queries that they made.
    failure
        The first case that failed, or None.

    Examples
    --------
    >>> import dnflearn_proofs as kit
    >>> kit.check_transform(lambda values: values, max_n=2).outcomes[0].status
    'failed'
    """

    name: str
    description: str
    status: Status
    cases: int
    omitted: int
    runs: int
    queries: int
    failure: Failure | None

    def __str__(self) -> str:
        counts = [counted(self.cases, "case")]
        if self.queries:
            counts += [counted(self.runs, "run"), counted(self.queries, "query", "queries")]
        if self.omitted:
            counts.append(f"{self.omitted} left out as too costly")
        detail = ", ".join(counts) if self.cases or self.omitted else "no case has an allowed n"
        line = f"{self.status:17}{self.name:16}{detail}"
        if self.failure and self.status == "failed":
            line += "\n" + textwrap.indent(f"{self.description}\n{self.failure}", "    ")
        return line


@dataclass(frozen=True, repr=False)
class Report:
    """The outcomes of some checks. It is true if it ``passed``, and prints them in full.

    Attributes
    ----------
    outcomes
        One for each check, in order.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import dnflearn_proofs as kit
    >>> report = kit.check_transform(dl.fast.walsh_hadamard, max_n=3)
    >>> report.passed, report.failures, "passed" in report.summary()
    (True, {}, True)
    """

    outcomes: tuple[Outcome, ...]

    @property
    def passed(self) -> bool:
        """Whether something was judged, and nothing failed that was not expected to."""
        return not self.failures and any(outcome.cases for outcome in self.outcomes)

    @property
    def failures(self) -> dict[str, Failure]:
        """The failures that were not expected, by the name of their check."""
        return {o.name: o.failure for o in self.outcomes if o.failure and o.status == "failed"}

    def summary(self) -> str:
        """Return the number of checks with each status."""
        counts = Counter(outcome.status for outcome in self.outcomes)
        return ", ".join(f"{count} {status}" for status, count in counts.items())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.outcomes), self.summary()])
