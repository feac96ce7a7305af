"""The searches of one output: whose turn it is, and what has been shown so far."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from dnflearn.certificates.protocol import Certificate, Verdict
from dnflearn.engine.pace import Course, Standing
from dnflearn.oracle.twins import Twins
from dnflearn.searches.protocol import Ask, AskTable, Proposal, Request, Rival, Steps

_TURN = 17 / 16  # A search goes on until its cost has grown so much, since choosing takes time.
_NOISE_MARGIN = 1 / 2  # Two estimates of one rate of noise seldom differ by more.


@dataclass(eq=False)
class Runner:
    """A search for one output, paused at its ``request``, which is None once it has ended."""

    name: str
    output: int
    steps: Steps[None]
    certificate: Certificate
    rng: np.random.Generator
    course: Course
    rival: Rival | None = None
    request: Request | None = None
    proposal: Proposal | None = None
    spent: int = 0
    failed: int = 0
    """Its share of the queries of the attempts in which it was not certified."""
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
                self.course.note(self.spent + self.failed, self.request)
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
        if isinstance(request := self.request, Proposal):
            cost = self.certificate.cost(request.hypothesis) + request.surcharge
            return cost - self.certificate.least_cost
        return request.size if request else 0

    @property
    def error(self) -> float:
        """The error that it expects of its hypothesis."""
        return self.proposal.error if self.proposal else 1.0

    def rank(self, standing: Standing, live: list[Runner]) -> float:
        """Return its place in the queue: what it will have spent, over its pace.

        The searches thus share the queries in proportion to their paces.
        """
        cost = self.spent + self.failed + self.price
        pace = self.proposal.priority if self.proposal else 1
        if self.rival:
            others = min(r.error for r in live if r is not self)
            pace *= standing.pace(self.rival, cost, self.error, others)
        return cost / pace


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
    _until: float = 0

    def turn(self) -> Runner | None:
        """Return the search that goes next, leaving out any that waits for the whole table."""
        last, request = self._chosen
        if last and last.request is request and not last.rehearsed:  # It still waits.
            return last
        if last and isinstance(last.request, Ask) and last.spent + last.price < self._until:
            return last
        live = [r for r in self.runners if r.request and not isinstance(r.request, AskTable)]
        if not live or any(runner.rehearsed for runner in live):
            return None
        runner = self._first_in_queue(live) if len(live) > 1 else live[0]
        self._chosen, self._until = (runner, runner.request), runner.spent * _TURN
        return runner

    def _first_in_queue(self, live: list[Runner]) -> Runner:
        """Choose among the searches that the first, which is preferred, does not hold back."""
        preferred = self.runners[0]
        standing = preferred.course.standing() if preferred.request else Standing()
        queue = [r for r in live if not (r.rival and standing.holds_back(r.rival))]
        return min(queue, key=lambda r: r.rank(standing, live)) if len(queue) > 1 else queue[0]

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
        return min([r.proposal.error for r in self.runners if r.proposal], default=1.0)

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
        """Return the verdict with the lowest bound, and of equals the latest.

        A formula with only noise left yields only to a verdict that shows a smaller error. A bound
        that is merely tighter, from a longer attempt, is no reason to return a larger hypothesis.
        """
        lowest = min(reversed(self.verdicts), key=lambda pair: pair[1].bound, default=None)
        if lowest is None or lowest[1].certified:
            return lowest
        name, latest = self.verdicts[-1]
        own = (r.proposal for r in self.runners if r.name == name and r.proposal)
        noise = min((proposal.error for proposal in own if proposal.complete), default=1)
        return (name, latest) if noise < lowest[1].bound and latest.observed else lowest
