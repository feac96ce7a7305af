"""The searches for one output's hypothesis: whose turn it is, and the best result so far."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from dnflearn.certificates import betting as certificate
from dnflearn.certificates.error import Trial, planned_points
from dnflearn.functions.function import BooleanFunction
from dnflearn.oracle.probe import BudgetSpent
from dnflearn.searches.protocol import Ask, Candidate, Draft, Need, Request, Sample, Search

_LAST_POINTS = 1 << 12
_NOISY_DOUBLINGS = 6


class Runner:
    """A search, paused at its ``request``, which is None once it has ended."""

    def __init__(self, method: str, search: Search) -> None:
        self.method = method
        self.request: Request | None = Need(0)
        self.candidate: Candidate | Draft | None = None
        self.cost = 0
        self._search = search

    @property
    def price(self) -> int:
        """The most queries that its next step takes."""
        if isinstance(self.request, Ask):
            return len(self.request.points)
        return self.request.queries if isinstance(self.request, Need) else 0

    def resume(self, reply: Sample | None) -> None:
        """Run it until it wants queries or a certificate."""
        try:
            self.request = self._search.send(reply)
            while isinstance(self.request, Candidate | Draft):
                self.candidate = self.request
                if isinstance(self.request, Candidate) and self.request.ready:
                    return
                self.request = next(self._search)
        except (StopIteration, BudgetSpent):
            self.stop()

    def stop(self) -> None:
        """End it and free its memory."""
        self._search.close()
        self.request = None


class Contest:
    """One output. Except with probability ``delta``, ``hypothesis`` errs on at most ``bound``."""

    def __init__(
        self,
        output: int,
        searches: Mapping[str, Search],
        fallback: BooleanFunction,
        epsilon: Fraction,
        delta: Fraction,
    ) -> None:
        self.output, self.epsilon, self.delta = output, epsilon, delta
        self.runners = [Runner(method, search) for method, search in searches.items()]
        self.hypothesis, self.bound, self.method = fallback, Fraction(1), self.runners[0].method
        self.history: list[tuple[int, float]] = []
        self._noted = 1.0
        self._attempts = 0

    @property
    def certified(self) -> bool:
        """Whether the bound has reached epsilon."""
        return self.bound <= self.epsilon

    @cached_property
    def certificate_cost(self) -> int:
        """The points that the next attempt takes for a perfect hypothesis."""
        share = certificate.attempt_share(self.delta, self._attempts + 1)
        return planned_points(0, self.epsilon, share)

    def turn(self) -> Runner | None:
        """Return the search that goes next, if any is left."""
        live = [runner for runner in self.runners if runner.request is not None]
        for runner in live:
            if len(live) == 1 or isinstance(runner.request, Candidate):
                return runner
        if not live:
            return None
        first, second = live
        return second if second.cost + second.price < self._allowance(first, second) else first

    def _allowance(self, first: Runner, second: Runner) -> float:
        """Return what the second search may have spent by now.

        It gets one query in three, so the two together cost about three times the better one at
        most. It gets none while the first expects to end within three times the least that any
        method costs, and one in four once the first is past half way and far ahead.
        """
        lead, trail = first.candidate, second.candidate
        forecast, floor = (lead.forecast, lead.floor) if isinstance(lead, Draft) else (0, 0)
        behind = lead and trail and forecast < first.cost and trail.error > 4 * lead.error
        share = first.cost / (3 if behind else 2)
        return min(share, first.cost + forecast - 3 * (floor + self.certificate_cost))

    def leader(self) -> tuple[str, BooleanFunction]:
        """Return the hypothesis that is thought to err least, with the method that found it."""
        offers = [(r.method, r.candidate) for r in self.runners if r.candidate is not None]
        if not offers:
            return self.method, self.hypothesis
        method, candidate = min(offers, key=lambda offer: offer[1].error)
        return method, candidate.build() if isinstance(candidate, Draft) else candidate.hypothesis

    def estimate(self) -> float:
        """Return the least error that any search expects of its hypothesis."""
        return min((r.candidate.error for r in self.runners if r.candidate), default=1.0)

    def note(self, queries: int) -> None:
        """Add the estimate to the history if it has changed."""
        if (error := self.estimate()) != self._noted:
            self._noted = error
            self.history.append((queries, error))

    def trial(self, hypothesis: BooleanFunction, *, last: bool) -> Trial:
        """Begin an attempt, with its own share of delta.

        The more the searches have cost, the longer a close call is worth sampling. The ``last``
        attempt samples enough for a useful bound even if it cannot pass.
        """
        cost = self.certificate_cost
        del self.certificate_cost
        self._attempts += 1
        share = certificate.attempt_share(self.delta, self._attempts)
        searched = sum(runner.cost for runner in self.runners)
        noisy = any(isinstance(r.request, Candidate) and r.request.noisy for r in self.runners)
        patience = cost + searched // 4
        if last:
            least = min(2 * cost, searched + _LAST_POINTS)
            return Trial(self.output, hypothesis, self.epsilon, share, least, 4 * patience)
        most = patience << min(self._attempts + 1, _NOISY_DOUBLINGS) if noisy else patience
        return Trial(self.output, hypothesis, self.epsilon, share, most // 8 + 1, most)

    def offer(self, method: str, hypothesis: BooleanFunction, bound: Fraction) -> None:
        """Keep a hypothesis if no earlier one has a lower bound."""
        if bound <= self.bound:
            self.hypothesis, self.bound, self.method = hypothesis, bound, method
        if self.certified:
            for runner in self.runners:
                runner.stop()
