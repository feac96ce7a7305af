"""The loop: give the searches turns, answer their requests, and have their proposals judged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Packed
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Certificate, Sample
from dnflearn.engine.draws import SharedDraws
from dnflearn.engine.examples import Examples
from dnflearn.engine.judge import Judge
from dnflearn.engine.pace import Course
from dnflearn.engine.turns import Output, Runner
from dnflearn.functions.function import Variables
from dnflearn.inputs.distribution import Distribution, Uniform
from dnflearn.oracle.queries import Queries
from dnflearn.searches.protocol import Ask, AskBulk, AskTable, Proposal, Search, Task
from dnflearn.searches.room import Room

Route: TypeAlias = tuple[Search, Certificate]
"""A search, and the certificate that judges its proposals."""

_DRAWS_STREAM = 999  # Apart from the streams of the searches and of the run.
_MOST_RESERVED = 3  # At most a third of a small budget is held back for the last attempt.
_MANY_WORKERS = 16  # Fewer are seldom idle, and leave the turns as they are.
_BATCH_BYTES = 1 << 25  # Points and answers. All outputs' draws at once grow with their square.
_FEW_VARIABLES = 12  # A known formula's table then takes milliseconds, and makes it exact.
_TABLE_PATIENCE = 1 << 23  # The memory holds this many answers, so none is bought twice.


class Loop:
    """Runs every route for every output of an oracle, until each is certified or a limit is met."""

    def __init__(
        self,
        queries: Queries[Any],
        distribution: Distribution,
        routes: Sequence[Route],
        seed: Sequence[int],
        judge: Judge,
    ) -> None:
        self._queries, self._distribution = queries, distribution
        self._streams = {s.stream: np.random.SeedSequence([*seed, s.stream]) for s, _ in routes}
        self._draws = SharedDraws(
            queries, distribution, np.random.default_rng([*seed, _DRAWS_STREAM])
        )
        self._none = np.empty((0, queries.oracle.space.words), np.uint64)
        self._judge, self._room = judge, Room()
        self._shared: defaultdict[Search, list[Any]] = defaultdict(list)
        self._variables = Variables(queries.oracle.n, queries.oracle.names)
        usable = [r for r in routes if isinstance(distribution, Uniform) or not r[0].needs_uniform]
        if routes[0] not in usable:
            raise ParameterError(f"{routes[0][0].name} needs uniform bits, not {distribution.name}")
        self._routes, count = usable, queries.oracle.outputs
        self._distinct = [Output(self._runners(0))]
        self._distinct[0].twins = list(range(1, count))
        self.outputs, self._partings, self._busy = self._distinct * count, 0, self._distinct
        self._part_twins()

    def _part_twins(self) -> None:
        """Give searches of its own to each output that no longer agrees with the one it followed.

        They ask at first what that one's did, which is remembered. Only the error certificate
        judges twins, so where a table or held-out rows may judge, each output has its own at once.
        """
        if self._partings == len((twins := self._queries.twins).partings):
            return
        sampled = isinstance(self._routes[0][1], ErrorCertificate)
        alone = not sampled or self._queries.table_cost() is not None
        self._partings, groups = len(twins.partings), defaultdict(list)
        self._busy = self._distinct
        for j, first in enumerate(twins.first.tolist()):
            groups[j if alone else first].append(j)
        unsettled = [group for group in groups.values() if not self.outputs[group[0]].certified]
        for first, *others in unsettled:
            if (old := self.outputs[first]).runners[0].output != first:
                verdicts = old.verdicts_for(first, twins)
                new = Output(self._runners(first), verdicts, list(old.history), twins=others)
                self._distinct.append(new)
                for j in (first, *others):
                    self.outputs[j] = new
        # Only now, so that after Ctrl-C each output is still a twin of the one that it follows.
        for first, *others in unsettled:
            self.outputs[first].twins = others

    def _runners(self, output: int) -> list[Runner]:
        hints = self._hints(examples, output) if (examples := self._judge.examples) else None
        return [self._start(route, output, hints) for route in self._routes]

    def _start(self, route: Route, output: int, hints: Sample | None) -> Runner:
        search, certificate = route
        rng, queries = np.random.default_rng(self._streams[search.stream]), self._queries
        examples = self._judge.examples
        task = Task(
            self._variables,
            self._distribution,
            rng,
            certificate,
            queries,
            required=partial(examples.required, output) if examples else None,
            hints=hints,
            width=queries.workers.count,
            output=output,
            outputs=queries.oracle.outputs,
            shared=self._shared[search],
            room=self._room,
        )
        course = Course(float(certificate.epsilon), task.outputs, certificate.reserve)
        runner = Runner(
            search.name, output, search.steps(task), certificate, rng, course, search.rival
        )
        runner.resume(None)
        return runner

    def _hints(self, examples: Examples, output: int) -> Sample:
        """Return the usual hints, and the points at which an output parted from its twins."""
        hints, partings = examples.hints(output), self._queries.twins.partings.get(output, [])
        if not partings:
            return hints
        points = np.concatenate([hints.points, [point for point, _ in partings]])
        return Sample(points, np.append(hints.labels, [label for _, label in partings]))

    def step(self) -> bool:
        """Advance each output by one request, and say whether to go on.

        Proposals wait until no output is still asking, so that one sample can judge them all.
        """
        self._part_twins()
        turns = asking = self._asking(self._busy)
        if not asking:
            turns = [runner for output in self._distinct if (runner := output.turn())]
            asking = self._asking(self._distinct)
        if readers := self._table_readers(asking or turns):
            self._read_table(readers)
        elif asking:
            self._answer(asking)
        else:
            turns = turns or [
                r for o in self._distinct for r in o.runners if r.request and r.rehearsed
            ]
            self._judge.attempt(self.outputs, turns + self._stranded(turns))
        return bool(turns or readers)

    def _stranded(self, turns: list[Runner]) -> list[Runner]:
        """Return the leaders of outputs whose searches have ended, to share the others' points.

        That attempt may take the last of the budget.
        """
        if not (turns and isinstance(certificate := turns[0].certificate, ErrorCertificate)):
            return []
        ended = (o for o in self._distinct if not (o.certified or o.turn()))
        leaders = (output.leader() for output in ended)
        return [r for r in leaders if r and not r.request and r.certificate is certificate]

    def _asking(self, outputs: list[Output]) -> list[Runner]:
        """Return the searches that want answers, and keep their outputs as the busy ones."""
        turns = [(output, output.turn()) for output in outputs]
        asking = {o: r for o, r in turns if r and not isinstance(r.request, Proposal)}
        self._busy = list(asking)
        return list(asking.values())

    def finish(self) -> None:
        """Get a last verdict on the best hypothesis of each output that is not certified."""
        leaders = [out.leader() for out in dict.fromkeys(self.outputs) if not out.certified]
        self._judge.attempt(self.outputs, [runner for runner in leaders if runner], last=True)

    def _table_readers(self, turns: list[Runner]) -> list[Runner]:
        """Return who waits for the table, if it is affordable and now is the time for it."""
        if self._queries.table_cost() is None or all(output.certified for output in self._distinct):
            return []
        readers = (r for o in self._distinct for r in o.runners if isinstance(r.request, AskTable))
        if (first := next(readers, None)) and self._time_for_table(first, turns):
            return [first, *readers]
        return []

    def _time_for_table(self, reader: Runner, turns: list[Runner]) -> bool:
        queries = self._queries
        again = isinstance(reader.request, AskTable) and reader.request.again
        unread, certificate = queries.table_cost(again=again) or 0, reader.certificate
        price = max([runner.price for runner in turns], default=0)
        if (cost := unread + certificate.least_cost) > queries.remaining:
            # It cannot be certified, but a search that asks for as much would learn no more.
            fits = unread + certificate.reserve <= queries.remaining
            return fits and price >= unread
        if again or not turns or (queries.oracle.known and self._variables.n <= _FEW_VARIABLES):
            return True
        half = min(1 << (self._variables.n - 1), _TABLE_PATIENCE)
        cheaper = cost <= price + turns[0].certificate.least_cost
        return cheaper or queries.spent + price >= half

    def _read_table(self, readers: list[Runner]) -> None:
        """Read the table, after which no other search has anything left to ask."""
        self._queries.report("reading the table")
        again = readers[0].request == AskTable(again=True)
        table = self._queries.table(again=again)
        for reader in readers:
            reader.resume(table[:, reader.output])
            for other in self._distinct[reader.output].runners:
                if other is not reader:
                    other.stop()
                    if again and not isinstance(reader.request, AskTable):
                        other.proposal = None  # Nothing betters a majority that has settled.

    def _answer(self, asking: list[Runner]) -> None:
        """Grant the requests that fit, the small ones in one batch. One that never will, ends."""
        queries, batch, promised = self._queries, list[tuple[Runner, Ask]](), 0
        if queries.watched:
            worst = max(output.estimate for output in self._distinct if not output.certified)
            queries.report(asking[0].name, worst)
        remaining, earlier = queries.remaining, [runner.proposal for runner in asking]
        for runner in asking:
            request, price, reserve = runner.request, runner.price, runner.certificate.reserve
            if reserve * _MOST_RESERVED > remaining:
                reserve = min(reserve, (queries.spent + remaining) // _MOST_RESERVED)
            if price and promised + price > remaining - reserve:
                if not batch:
                    runner.stop()
                continue
            runner.spent += price
            if isinstance(request, AskBulk):
                runner.resume(queries.ask_bulk(request.batches, runner.output))
                remaining = queries.remaining
            elif isinstance(request, Ask):
                batch.append((runner, request))
                promised += price
        if batch:
            width = queries.workers.count if queries.workers.count >= _MANY_WORKERS else 1
            idle = min(-promised % width, remaining - reserve - promised)
            self._answer_together(batch + self._riders(asking, idle))
        for output, runner, proposal in zip(self._busy, asking, earlier, strict=True):
            if runner.proposal is not proposal:
                output.note(queries.spent, output.estimate)

    def _riders(self, asking: list[Runner], idle: int) -> list[tuple[Runner, Ask]]:
        """Return requests that are out of turn, but fit on workers that would be idle."""
        riders = []
        for runner in (r for o in self._distinct for r in o.runners) if idle > 0 else ():
            request = runner.request
            if isinstance(request, Ask) and runner not in asking and request.size <= idle:
                idle -= request.size
                runner.spent += request.size
                riders.append((runner, request))
        return riders

    def _answer_together(self, batch: list[tuple[Runner, Ask]]) -> None:
        row = 8 * self._queries.oracle.space.words + self._queries.oracle.outputs
        if (half := len(batch) // 2) and row * sum([ask.size for _, ask in batch]) > _BATCH_BYTES:
            self._answer_together(batch[:half])
            self._answer_together(batch[half:])
            return
        booked = {r: self._draws.book(r, ask.draws) for r, ask in batch if ask.draws}
        parts = [self._own_points(r, ask, shared=bool(booked.get(r))) for r, ask in batch]
        new = self._draws.missing() if any(booked.values()) else None
        answers = self._queries.ask(np.concatenate(parts if new is None else [*parts, new]))
        if new is not None:
            self._draws.keep(new, answers[len(answers) - len(new) :])
        start = 0
        for (runner, ask), points in zip(batch, parts, strict=True):
            rows, start = answers[start : start + len(points)], start + len(points)
            columns = slice(None) if ask.all_outputs else runner.output
            labels = rows[:, columns]
            if places := booked.get(runner):
                drawn, rows = self._draws.at(places)
                points, labels = (
                    np.concatenate([points, drawn]),
                    np.concatenate([labels, rows[:, columns]]),
                )
            runner.resume(Sample(points, labels))

    def _own_points(self, runner: Runner, ask: Ask, *, shared: bool) -> Packed:
        """Return a request's points, with its draws unless those are shared."""
        points = self._none if ask.points is None else ask.points
        if shared or not ask.draws:
            return points
        return np.concatenate([points, self._distribution.draw(runner.rng, ask.draws)])
