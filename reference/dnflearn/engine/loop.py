"""The loop: give the searches turns, answer their requests, and have their proposals judged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.certificates.protocol import Certificate, Claim, Sample
from dnflearn.engine.turns import Output, Runner
from dnflearn.functions.function import Variables
from dnflearn.inputs.distribution import Distribution, Uniform
from dnflearn.oracle.queries import BudgetSpent, Queries
from dnflearn.searches.protocol import Ask, AskBulk, AskTable, Proposal, Search, Task

Route: TypeAlias = tuple[Search, Certificate]
"""A search, and the certificate that judges its proposals."""

_MOST_RESERVED = 3  # At most a third of a small budget is held back for the last attempt.
_TABLE_PATIENCE = 1 << 23  # The memory holds this many answers, so none is bought twice.


class Loop:
    """Runs every route for every output of an oracle, until each is certified or a limit is met."""

    def __init__(
        self,
        queries: Queries[Any],
        distribution: Distribution,
        routes: Sequence[Route],
        seed: Sequence[int],
    ) -> None:
        self._queries, self._distribution, self._seed = queries, distribution, seed
        self._variables = Variables(queries.oracle.n, queries.oracle.names)
        usable = [r for r in routes if isinstance(distribution, Uniform) or not r[0].needs_uniform]
        if routes[0] not in usable:
            raise ParameterError(f"{routes[0][0].name} needs uniform bits, not {distribution.name}")
        self.outputs = [
            Output([self._start(route, output) for route in usable])
            for output in range(queries.oracle.outputs)
        ]

    def _start(self, route: Route, output: int) -> Runner:
        search, certificate = route
        rng = np.random.default_rng([*self._seed, search.stream])
        task = Task(self._variables, self._distribution, rng, certificate, self._queries)
        runner = Runner(search.name, output, search.steps(task), certificate, rng)
        runner.resume(None)
        return runner

    def run(self) -> None:
        """Go on to the end, and there get a verdict on the best hypothesis of each open output."""
        while self._step():
            pass
        leaders = [output.leader() for output in self.outputs if not output.certified]
        self._judge([runner for runner in leaders if runner], last=True)

    def _step(self) -> bool:
        """Advance each output by one request, and say whether to go on.

        Proposals wait until no output is still asking, so that one sample can judge them all.
        """
        turns = [runner for output in self.outputs if (runner := output.turn())]
        asking = [runner for runner in turns if not isinstance(runner.request, Proposal)]
        if readers := self._table_readers(asking or turns):
            self._queries.report("reading the table")
            table = self._queries.table()
            for runner in readers:
                runner.resume(table[:, runner.output])
            self._judge(readers)
        elif asking:
            self._answer(asking)
        else:
            self._judge(turns)
        return bool(turns or readers)

    def _table_readers(self, turns: list[Runner]) -> list[Runner]:
        """Return who waits for the table, if it costs less than going on or half is soon spent."""
        cost = self._queries.table_cost()
        if cost is None or all(output.certified for output in self.outputs):
            return []
        if turns:
            price = max(runner.price for runner in turns)
            half = min(1 << (self._variables.n - 1), _TABLE_PATIENCE)
            if (
                cost > price + turns[0].certificate.least_cost
                and self._queries.spent + price < half
            ):
                return []
        return [r for o in self.outputs for r in o.runners if isinstance(r.request, AskTable)]

    def _answer(self, asking: list[Runner]) -> None:
        """Grant the requests that fit, the small ones in one batch. One that never will, ends."""
        queries, batch, promised = self._queries, list[tuple[Runner, Ask]](), 0
        open_outputs = [output for output in self.outputs if not output.certified]
        queries.report(asking[0].name, max(output.estimate for output in open_outputs))
        for runner in asking:
            request, price = runner.request, runner.price
            reserve = min(runner.certificate.reserve, queries.limit // _MOST_RESERVED)
            if promised + price > queries.remaining - reserve:
                if not batch:
                    runner.stop()
                continue
            runner.spent += price
            if isinstance(request, AskBulk):
                runner.resume(queries.ask_bulk(request.batches, runner.output))
            elif isinstance(request, Ask):
                batch.append((runner, request))
                promised += price
        if batch:
            self._answer_together(batch)
        for output in open_outputs:
            output.note(queries.spent, output.estimate)

    def _answer_together(self, batch: list[tuple[Runner, Ask]]) -> None:
        parts = []
        for runner, ask in batch:
            drawn = self._distribution.draw(runner.rng, ask.draws)
            parts.append(drawn if ask.points is None else np.concatenate([ask.points, drawn]))
        answers, start = self._queries.ask(np.concatenate(parts)), 0
        for (runner, _), points in zip(batch, parts, strict=True):
            runner.resume(Sample(points, answers[start : start + len(points), runner.output]))
            start += len(points)

    def _judge(self, runners: list[Runner], *, last: bool = False) -> None:
        """Send proposals to their certificates. A search whose attempt cannot be paid for ends."""
        for certificate in {id(r.certificate): r.certificate for r in runners}.values():
            group = [
                (r, r.proposal) for r in runners if r.certificate is certificate and r.proposal
            ]
            claims = [self._claim(runner, proposal) for runner, proposal in group]
            try:
                if not last and certificate.cost(claims[0].hypothesis) > self._queries.remaining:
                    raise BudgetSpent
                self._queries.report("certifying")
                verdicts = certificate.attempt(claims, last=last)
            except BudgetSpent:
                for runner, _ in group:
                    runner.stop()
                continue
            for (runner, _), verdict in zip(group, verdicts, strict=True):
                self.outputs[runner.output].record(runner, verdict, self._queries.spent)
                if runner.request is not None:
                    runner.resume(verdict.evidence)

    def _claim(self, runner: Runner, proposal: Proposal) -> Claim:
        effort = sum(other.spent for other in self.outputs[runner.output].runners)
        return Claim(runner.output, proposal.hypothesis, effort, proposal.noisy)
