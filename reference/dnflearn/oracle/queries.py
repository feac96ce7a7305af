"""The query layer: the one way from the engine to the user's function.

It keeps the budget, remembers answers, writes and replays the journal, and shares out the work.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, point_range
from dnflearn.base.types import Packed
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.inputs.space import BitSpace
from dnflearn.oracle.memory import RunMemory
from dnflearn.oracle.oracle import Answer, Oracle
from dnflearn.oracle.twins import Twins
from dnflearn.oracle.workers import Workers

if TYPE_CHECKING:
    from dnflearn.oracle.journal import Journal

DEFAULT_QUERY_LIMIT = 1 << 26  # The Sieve then needs about 800 MB.
_JOURNAL_ROWS = 1024  # The most answers that a kill loses with one batch.
_SPARSE_VARIABLES = 56  # From here on, 2 ** 26 uniform points hardly ever hold one twice.
_TABLE_BLOCK = 1 << 20  # Rows of a truth table that are listed at once, to bound the memory.
_FORGOTTEN = "The memory of answers filled up, so some points may have been asked twice."


class BudgetSpent(Exception):
    """A request does not fit in the queries that are left. Nothing of it was asked."""


@dataclass(frozen=True)
class Progress:
    """What a ``progress`` callback is told.

    Attributes
    ----------
    queries
        The queries so far.
    stage
        What the run is doing, in a few words.
    error
        The latest estimate of the error, or None if there is none yet.

    Examples
    --------
    >>> import dnflearn as dl
    >>> seen = []
    >>> result = dl.learn(dl.DNF(30, [{0: 1}]), 0.01, seed=0, progress=seen.append)
    >>> 0 < seen[-1].queries <= result.queries
    True
    """

    queries: int
    stage: str
    error: float | None


class Queries(Generic[Answer]):
    """Asks an oracle for at most ``limit`` points. Answers have a column for each output.

    ``spent`` counts the rows that were answered, with the ``replayed`` ones, so that a resumed run
    takes the same course. ``trues`` counts each output's true answers among those.
    ``flaky`` is set by whoever sees a point answered in two ways.
    """

    def __init__(
        self,
        oracle: Oracle[Answer],
        limit: int | None = None,
        progress: Callable[[Progress], object] | None = None,
        workers: Workers[Answer] | None = None,
        journal: Journal[Answer] | None = None,
    ) -> None:
        self.oracle: Oracle[Answer] = oracle
        self.limit, self._limit_given = (
            DEFAULT_QUERY_LIMIT if limit is None else limit,
            limit is not None,
        )
        self.spent = self.replayed = 0
        self.trues = np.zeros(oracle.outputs, np.intp)
        self.flaky = self.table_is_read = False
        self.twins = Twins(oracle.outputs)
        self.rehearsing = False
        """Whether the attempt under way only retraces one that failed in an earlier run."""
        self.deadline = math.inf
        self.workers: Workers[Answer] = workers or Workers(oracle)
        self._memory: RunMemory[Answer] = RunMemory(oracle.space.words, self._blank(0))
        self._journal: Journal[Answer] | None = journal
        self._progress, self._stage = progress, "starting"
        self._error: float | None = None
        self._seconds = 0.0
        self.timed = 0
        """The rows whose answers came back in those seconds."""

    @property
    def bought(self) -> int:
        """The rows that the function was given, even in a call that Ctrl-C cut short."""
        return self.workers.given

    @property
    def remaining(self) -> int:
        """How many more points may be asked, within the limit and, at this pace, the deadline."""
        left = self.limit - max(self.spent, self.bought)
        if self.deadline < math.inf and self._seconds and self.timed:
            in_time = (self.deadline - time.monotonic()) * self.timed / self._seconds
            left = min(left, int(in_time))
        return max(left, 0)

    @property
    def may_be_stale(self) -> bool:
        """Whether some answers came from a journal, of a function that may have changed since."""
        return self.replayed > 0 and not self.oracle.deterministic

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a result should know about its queries."""
        return (_FORGOTTEN,) if self._memory.full else ()

    @property
    def watched(self) -> bool:
        """Whether anyone hears its reports."""
        return self._progress is not None

    def lower_default_limit(self, limit: int) -> None:
        """End the run sooner, unless the user chose its limit."""
        self.limit = self.limit if self._limit_given else min(self.limit, limit)

    def report(self, stage: str | None = None, error: float | None = None) -> None:
        """Tell the progress callback, keeping the earlier stage or error where none is given."""
        self._stage = stage or self._stage
        self._error = self._error if error is None else error
        if self._progress is not None:
            self._progress(Progress(self.spent, self._stage, self._error))

    def ask(self, points: Packed, *, current: bool = False) -> NDArray[Answer]:
        """Return the answers on some points, paying only for new ones.

        ``current`` answers never come from a journal, unless the function is deterministic. They
        are for single points that a result depends on, where no sample would notice a change.
        """
        replay = self.oracle.deterministic or not current
        return self._memory.answers(points, lambda rows: self._pay(points[rows], replay=replay))

    def ask_again(self, points: Packed) -> NDArray[Answer]:
        """Return a further answer on each point, whatever is remembered."""
        return self._pay(points, replay=self.rehearsing)

    def fresh(self, points: Packed) -> NDArray[Answer]:
        """Return answers that a certificate may rest on: each bought now, by a call of its own.

        A deterministic function's old answers are as good as new ones.
        """
        if self.oracle.deterministic:
            return self.ask(points)
        answers = self.ask_again(points)
        if not self._sparse:
            self._memory.answers(points, answers.__getitem__)
        return answers

    def check(self, points: Packed) -> NDArray[Answer]:
        """Return new answers that play no part in the run, and are not recorded."""
        answers = self._blank(len(points))
        for block, batch in self.workers.answers(points, len(points)):
            answers[block] = batch
        return answers

    def ask_bulk(
        self, batches: Iterable[Packed], output: int = 0, *, fresh: bool = False
    ) -> NDArray[Answer]:
        """Return one output's answers on uniform points, holding one batch of them at a time.

        Over many variables such points do not recur, so they are kept only for other outputs.
        """
        ask: Callable[[Packed], NDArray[Answer]]
        ask = self._pay if self._sparse and self.oracle.outputs == 1 else self.ask
        ask = self.fresh if fresh and not self.oracle.deterministic else ask
        return np.concatenate([ask(points)[:, output].copy() for points in batches])

    def remembered(self) -> list[tuple[Packed, NDArray[Answer]]]:
        """Return the points that are kept, in blocks, with their answers."""
        return self._memory.contents()

    def table_cost(self, *, again: bool = False) -> int | None:
        """Return the queries that `table` would take, or None if there is no such table."""
        if not isinstance(self.oracle.space, BitSpace) or self.oracle.n > MAX_TABLE_VARIABLES:
            return None
        return (1 << self.oracle.n) - (0 if again else self._memory.size)

    def table(self, *, again: bool = False) -> NDArray[Answer]:
        """Return the answers at all points, in truth-table order; ``again`` buys them all anew."""
        table, known = self._blank(1 << self.oracle.n), np.zeros(1 << self.oracle.n, np.bool_)
        for points, answers in () if again else self._memory.contents():
            table[points[:, 0]], known[points[:, 0]] = answers, True
        for block in blocks(len(table), _TABLE_BLOCK):
            points = point_range(block.start, block.stop)[~known[block]]
            table[points[:, 0]] = self._pay(points, replay=not again)
        self.table_is_read = True
        return table

    @property
    def _sparse(self) -> bool:
        return isinstance(self.oracle.space, BitSpace) and self.oracle.n >= _SPARSE_VARIABLES

    def _blank(self, count: int) -> NDArray[Answer]:
        return np.empty((count, self.oracle.outputs), self.oracle.dtype)

    def _pay(self, points: Packed, *, replay: bool = True) -> NDArray[Answer]:
        """Charge every point to the budget, and get its answer from the journal or the function."""
        if len(points) > self.limit - max(self.spent, self.bought):
            raise BudgetSpent
        if self._journal and replay:
            answers = self._blank(len(points))
            new = np.flatnonzero(~self._journal.recorded.recall(points, answers))
            self.spent += len(answers) - len(new)
            self.replayed += len(answers) - len(new)
            answers[new] = self._buy(points[new])
        else:
            answers = self._buy(points)
        self.trues += np.add.reduce(answers.astype(np.bool_, copy=False))
        self.twins.see(points, answers)
        return answers

    def _buy(self, points: Packed) -> NDArray[Answer]:
        answers, start, journal = self._blank(len(points)), time.monotonic(), self._journal
        for block, batch in self.workers.answers(points, _JOURNAL_ROWS if journal else len(points)):
            if journal:
                journal.record(points[block], batch)
            answers[block] = batch
            self.spent += len(batch)
            self.timed += len(batch)
            self._seconds, start = self._seconds + (now := time.monotonic()) - start, now
            self.report()
        return answers
