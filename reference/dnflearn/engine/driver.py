"""The loop behind `learn`: run searches within a budget, and certify what they offer."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, TypeAlias, get_args

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.certificates.error import Trial, as_rows, run_trials
from dnflearn.engine.column import Column
from dnflearn.engine.contest import Contest, Runner
from dnflearn.engine.results import LearnResult
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.table import TruthTable
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.oracle.probe import Probe
from dnflearn.searches.protocol import Ask, Candidate, Need, Sample, Search
from dnflearn.searches.terms.search import term_search
from dnflearn.searches.terms.table import table_formula, vote_formula

Method: TypeAlias = Literal["auto", "terms", "sieve"]


def checked_method(method: Method) -> Method:
    """Return a valid method."""
    if not isinstance(method, str) or method not in get_args(Method):
        raise ParameterError(f"method is {method!r}; give 'auto', 'terms' or 'sieve'")
    return method


class Learner:
    """Learns every output of a probe. ``delta`` covers all outputs and all attempts together."""

    def __init__(
        self,
        probe: Probe[np.bool_],
        epsilon: Fraction,
        delta: Fraction,
        method: Method,
        rng: np.random.Generator,
    ) -> None:
        self._probe, self._epsilon, self._delta, self._method = probe, epsilon, delta, method
        self._rng = rng
        self._seed = rng.integers(1 << 63, size=2).tolist()
        (outputs,) = probe.oracle.row_shape or (1,)
        names = probe.oracle.names
        false = (
            ParityThreshold(probe.n, {}, names) if method == "sieve" else DNF(probe.n, [], names)
        )
        self._contests = [
            Contest(output, self._searches(output), false, epsilon, delta / outputs)
            for output in range(outputs)
        ]

    def _searches(self, output: int) -> dict[str, Search]:
        """Every output's search has the same seed, so that many of their points coincide."""
        searches = {}
        if self._method != "sieve":
            rng = np.random.default_rng([*self._seed, 0])
            searches["terms"] = term_search(self._probe.oracle, float(self._epsilon), rng)
        if self._method != "terms":
            searches["sieve"] = self._sieve(output)
        return searches

    def _sieve(self, output: int) -> Search:
        from dnflearn.searches.sieve.search import sieve_search

        probe = Column(self._probe, output) if self._probe.oracle.row_shape else self._probe
        rng = np.random.default_rng([*self._seed, 1])
        yield from sieve_search(probe, float(self._epsilon), rng)

    @property
    def certified(self) -> bool:
        """Whether every output is certified."""
        return not self._open()

    @property
    def finished(self) -> bool:
        """Whether every search has ended."""
        return all(contest.turn() is None for contest in self._contests)

    @property
    def estimate(self) -> float:
        """The estimated error of the worst output that is not yet certified."""
        return max((contest.estimate() for contest in self._open()), default=0.0)

    @property
    def certificate_cost(self) -> int:
        """The points that the next certificate takes if it meets no mistake."""
        return max((contest.certificate_cost for contest in self._open()), default=0)

    def run(self, until: int) -> bool:
        """Go on while the probe's spending stays within ``until``; say if all is certified."""
        while self._step(min(until, self._probe.limit), final=False):
            pass
        return self.certified

    def complete(self) -> None:
        """Use the whole budget if need be, ending with a bound on the best hypotheses."""
        while self._step(self._probe.limit, final=True):
            pass
        if not self.certified and self._probe.table_cost() is not None:
            self._read_table()
        if not self.certified:
            self._certify([(contest, *contest.leader()) for contest in self._open()], None)

    def results(self) -> tuple[LearnResult, ...]:
        """Return each output's best hypothesis so far."""
        return tuple(
            LearnResult(
                contest.hypothesis,
                float(contest.bound),
                contest.certified,
                self._probe.queries,
                float(self._epsilon),
                float(self._delta),
                contest.method,
                tuple(contest.history),
            )
            for contest in self._contests
        )

    def _open(self) -> list[Contest]:
        return [contest for contest in self._contests if not contest.certified]

    def _step(self, until: int, *, final: bool) -> bool:
        """Advance every output by one request, and say whether to go on."""
        turns = [(contest, runner) for contest in self._open() if (runner := contest.turn())]
        if not turns:
            return False
        busy = [turn for turn in turns if not isinstance(turn[1].request, Candidate)]
        room, cost = until - self._probe.spent, self.certificate_cost
        if self._table_is_cheaper(max((r.price for _, r in busy), default=0), room):
            self._read_table()
        elif busy:
            reserve = min(cost, until // 3) if final else 0
            return self._advance(busy, until - reserve, final=final)
        elif room >= cost:
            self._attempt(turns, until)
        else:
            return False
        return True

    def _table_is_cheaper(self, price: int, room: int) -> bool:
        """Say if the table costs less than going on, or if going on would pass half of it."""
        table = self._probe.table_cost()
        if table is None or table > room:
            return False
        ahead = price + self.certificate_cost
        return table <= ahead or self._probe.spent + price >= self._probe.table_patience

    def _advance(self, busy: list[tuple[Contest, Runner]], until: int, *, final: bool) -> bool:
        """Grant the requests that fit. If the budget is ``final``, the other searches end."""
        asking: list[tuple[Contest, Runner, Ask]] = []
        moved, promised = final, 0
        for contest, runner in busy:
            before = self._probe.spent
            if before + promised + runner.price > until:
                if final and not asking:
                    runner.stop()
                continue
            moved = True
            if isinstance(runner.request, Ask):
                asking.append((contest, runner, runner.request))
                promised += runner.price
            elif isinstance(runner.request, Need):
                runner.resume(None)
                runner.cost += self._probe.spent - before
        if asking:
            self._answer(asking)
        for contest, _ in busy:
            contest.note(self._probe.spent)
        self._probe.report(busy[0][1].method, self.estimate)
        return moved

    def _answer(self, asking: list[tuple[Contest, Runner, Ask]]) -> None:
        points = np.concatenate([ask.points for _, _, ask in asking])
        answers, start = as_rows(self._probe, self._probe.ask(points)), 0
        for contest, runner, ask in asking:
            labels = answers[start : start + len(ask.points), contest.output]
            start += len(labels)
            runner.cost += len(labels)
            runner.resume(Sample(ask.points, labels))

    def _attempt(self, turns: list[tuple[Contest, Runner]], until: int) -> None:
        offers = [
            (contest, runner.method, runner.request.hypothesis)
            for contest, runner in turns
            if isinstance(runner.request, Candidate)
        ]
        samples = self._certify(offers, until)
        for (contest, runner), sample in zip(turns, samples, strict=True):
            if not contest.certified:
                runner.resume(sample)

    def _certify(
        self, offers: list[tuple[Contest, str, BooleanFunction]], until: int | None
    ) -> list[Sample]:
        """Test hypotheses on shared fresh points. With no ``until``, this is the last attempt."""
        self._probe.report("certifying")
        trials = [contest.trial(h, last=until is None) for contest, _, h in offers]
        points, answers = run_trials(self._probe, trials, self._rng, until or self._probe.limit)
        for (contest, method, hypothesis), trial in zip(offers, trials, strict=True):
            contest.offer(method, self._readable(hypothesis, trial), trial.bound())
            if trial.points:
                contest.history.append((self._probe.spent, trial.mistakes / trial.points))
        return [Sample(points, answers[:, trial.output]) for trial in trials]

    def _readable(self, hypothesis: BooleanFunction, trial: Trial) -> BooleanFunction:
        """Under "auto", swap a certified vote for an equal DNF, which the same bound covers."""
        if self._method == "auto" and isinstance(hypothesis, ParityThreshold) and trial.passed():
            return vote_formula(hypothesis) or hypothesis
        return hypothesis

    def _read_table(self) -> None:
        self._probe.report("reading the table")
        columns = as_rows(self._probe, self._probe.table())
        for contest in self._contests:
            table = TruthTable(columns[:, contest.output], self._probe.oracle.names)
            formula = None if self._method == "sieve" else table_formula(table)
            if formula is not None or not contest.certified:
                contest.offer("table", table if formula is None else formula, Fraction(0))
                contest.history.append((self._probe.spent, 0.0))
