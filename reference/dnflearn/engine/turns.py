"""The searches of one output: whose turn it is, and what has been shown so far."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dnflearn.certificates.protocol import Certificate, Verdict
from dnflearn.oracle.twins import Twins
from dnflearn.searches.protocol import AskTable, Proposal, Request, Steps

_HEAD_START = 3
"""A search runs alone while it expects to end within this many times what any search must pay."""

# The priority of a fallback search. A formula's is mostly 2 or 3, and the Sieve's is 1.
_AHEAD, _AHEAD_ERROR = 4, 0.5  # While it errs half as much as any other.
_TRIAL, _TRIAL_SHARE = 2, 0.03  # While it has cost this share of what any other expects to.
_BEHIND = 1 / 16  # Otherwise; that adds under 3% to the others' cost.

# A forecast misses a long tail of ever smaller terms. So a search is held to the one that it made
# after so many queries, and is overdue at twice that. Until about six times so many, nothing
# tells such a tail from a formula's last terms, and a fallback would not get far.
_PROMISE_AT, _OVERDUE, _LEAST_OVERDUE = 2000, 2, 12_000

_NOISE_MARGIN = 1 / 2  # Two estimates of one rate of noise seldom differ by more.


@dataclass(eq=False)
class Runner:
    """A search for one output, paused at its ``request``, which is None once it has ended."""

    name: str
    output: int
    steps: Steps[None]
    certificate: Certificate
    rng: np.random.Generator
    fallback: bool = False
    request: Request | None = None
    proposal: Proposal | None = None
    spent: int = 0
    promise: float = math.inf
    """What it expected to cost in all, once it had had time to tell."""
    refusals: int = 0
    """How often its proposal was sent back for erring on an example."""
    rehearsed: bool = False
    """Whether its proposal has passed on a journal's answers, and waits for fresh ones."""

    def resume(self, reply: object) -> None:
        """Run it until it wants answers or a certificate."""
        try:
            self.request = self.steps.send(reply)
            while isinstance(self.request, Proposal):
                self.proposal = self.request
                if self.spent <= _PROMISE_AT:
                    self.promise = self.spent + self.request.forecast
                if self.request.ready:
                    return
                self.request = next(self.steps)
        except StopIteration:
            self.request = None

    def stop(self) -> None:
        """End it and free its memory."""
        self.steps.close()
        self.request = None

    @property
    def price(self) -> int:
        """The queries of its next step, beyond those of a certificate that any search needs."""
        if isinstance(self.request, Proposal):
            return self.certificate.cost(self.request.hypothesis) - self.certificate.least_cost
        return (
            0 if self.request is None or isinstance(self.request, AskTable) else self.request.size
        )

    def rank(self, rivals: Sequence[Runner]) -> float:
        """Return its place in the queue: what it will have spent, scaled by its priority.

        The searches thus share the queries in proportion to their priorities, and together cost
        a small multiple of the one that succeeds.
        """
        if self.fallback:
            return (self.spent + self.price) / self._standing(rivals)
        if (proposal := self.proposal) is None:
            return self.spent + self.price
        unavoidable = proposal.floor + self.certificate.least_cost
        overrun = self.spent + proposal.forecast - _HEAD_START * unavoidable
        return min((self.spent + self.price) / proposal.priority, overrun)

    def _standing(self, rivals: Sequence[Runner]) -> float:
        """Return a fallback search's priority, from how the others are doing."""
        others = [r for r in rivals if r is not self]
        errors = [r.proposal.error for r in others if r.proposal]
        if self.proposal and self.proposal.error < _AHEAD_ERROR * min(errors, default=1):
            return _AHEAD
        expected = min(r.expected() for r in others)
        if expected == math.inf:  # No other has an end in sight, so none may go faster.
            return max([_TRIAL, *(r.proposal.priority for r in others if r.proposal)])
        return _TRIAL if self.spent + self.price < _TRIAL_SHARE * expected else _BEHIND

    def expected(self) -> float:
        """Return what it is likely to cost in all, or infinity if there is no telling."""
        if not self.proposal or self.spent > max(_OVERDUE * self.promise, _LEAST_OVERDUE):
            return math.inf
        return self.spent + self.proposal.forecast


@dataclass(eq=False)
class Output:
    """One output's searches, and each verdict that gave an answer, under its search's name.

    They also serve its ``twins``, the later outputs that have always agreed with it.
    """

    runners: list[Runner]
    verdicts: list[tuple[str, Verdict]] = field(default_factory=list)
    history: list[tuple[int, float]] = field(default_factory=list)
    certified: bool = False
    twins: list[int] = field(default_factory=list)
    _chosen: tuple[Runner | None, Request | None] = (None, None)

    def turn(self) -> Runner | None:
        """Return the search that goes next, leaving out any that waits for the whole table."""
        last, request = self._chosen
        if last and last.request is request and not last.rehearsed:  # It still waits.
            return last
        live = [r for r in self.runners if r.request and not isinstance(r.request, AskTable)]
        if not live or any(runner.rehearsed for runner in live):
            return None
        runner = min(live, key=lambda r: r.rank(live)) if len(live) > 1 else live[0]
        self._chosen = runner, runner.request
        return runner

    def leader(self) -> Runner | None:
        """Return the search whose hypothesis errs least, or has only noise left and is close."""
        offers = [
            (r.proposal.error * (_NOISE_MARGIN if r.proposal.complete else 1), i)
            for i, r in enumerate(self.runners)
            if r.proposal
        ]
        return self.runners[min(offers)[1]] if offers else None

    @property
    def estimate(self) -> float:
        """The least error that any search expects of its hypothesis."""
        return min((r.proposal.error for r in self.runners if r.proposal), default=1.0)

    def note(self, queries: int, error: float) -> None:
        """Add an estimate of the error to the history, if it is news."""
        if error != (self.history[-1][1] if self.history else 1.0):
            self.history.append((queries, error))

    def record(self, runner: Runner, verdict: Verdict, queries: int) -> None:
        """Keep a verdict. Once certified, only a table read for other outputs can better it."""
        if verdict.answer is not None:
            self.verdicts.append((runner.name, verdict))
        if verdict.observed is not None:
            self.history.append((queries, verdict.observed))
        if verdict.certified:
            self.certified = True
            for other in self.runners:
                if not isinstance(other.request, AskTable):
                    other.stop()

    def curve(self, hypothesis: object) -> tuple[float, ...]:
        """Return the errors by number of terms, if the search with this hypothesis knows them."""
        fitted = (r.proposal for r in self.runners if r.proposal and r.proposal.curve)
        return next((p.curve for p in fitted if p.hypothesis is hypothesis), ())

    def verdicts_for(self, number: int, twins: Twins) -> list[tuple[str, Verdict]]:
        """Return its verdicts as they bear on itself or on a twin, which may be its opposite."""
        if not (self.runners and twins.opposed(self.runners[0].output, number)):
            return list(self.verdicts)
        return [
            (name, replace(verdict, answer=verdict.answer.negated(), evidence=None))
            for name, verdict in self.verdicts
        ]

    def best(self) -> tuple[str, Verdict] | None:
        """Return the verdict with the lowest bound, and of equals the latest."""
        return min(reversed(self.verdicts), key=lambda pair: pair[1].bound, default=None)
