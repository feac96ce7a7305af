"""The query layer: the one way from the engine to the user's function.

It keeps the budget, remembers answers, writes and replays the journal, and shares out the work.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks, distinct, point_range
from dnflearn.base.types import Packed
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.oracle.memory import Memory
from dnflearn.oracle.oracle import Answer, Oracle
from dnflearn.oracle.workers import Workers

if TYPE_CHECKING:
    from dnflearn.oracle.journal import Journal

DEFAULT_QUERY_LIMIT = 1 << 26  # The Sieve then needs about 800 MB.
_JOURNAL_ROWS = 1024  # The most answers that a kill loses with one batch.
_SPARSE_VARIABLES = 56  # From here on, 2 ** 26 uniform points hardly ever hold one twice.
_TABLE_BLOCK = 1 << 20  # Rows of a truth table that are listed at once, to bound the memory.


class BudgetSpent(Exception):
    """A request does not fit in the queries that are left. Nothing of it was asked."""


@dataclass(frozen=True)
class Progress:
    """What a ``progress`` callback is told.

    ``error`` is the latest estimate of the error, or None if there is none yet.
    """

    queries: int
    stage: str
    error: float | None


class Queries(Generic[Answer]):
    """Asks an oracle for at most ``limit`` points. Answers have a column for each output.

    ``spent`` includes the answers that a journal replays, so a resumed run takes the same course.
    ``bought`` counts the rows that the function was given.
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
        self.limit = min(DEFAULT_QUERY_LIMIT if limit is None else limit, 1 << oracle.n)
        self.spent = self.bought = 0
        self._memory: Memory[Answer] = Memory()
        self._workers: Workers[Answer] = workers or Workers(oracle)
        self._journal: Journal[Answer] | None = journal
        self._progress, self._stage = progress, "starting"
        self._error: float | None = None

    @property
    def remaining(self) -> int:
        """How many more points may be asked."""
        return self.limit - self.spent

    def report(self, stage: str | None = None, error: float | None = None) -> None:
        """Tell the progress callback, keeping the earlier stage or error where none is given."""
        self._stage = stage or self._stage
        self._error = self._error if error is None else error
        if self._progress is not None:
            self._progress(Progress(self.spent, self._stage, self._error))

    def ask(self, points: Packed) -> NDArray[Answer]:
        """Return the answers on some points, paying only for new ones."""
        rows, place = distinct(points)
        unique, answers = points[rows], self._blank(len(rows))
        new = np.flatnonzero(~self._memory.recall(unique, answers))
        answers[new] = self._pay(unique[new])
        self._memory.add(unique[new], answers[new])
        return answers[place]

    def ask_bulk(self, batches: Iterable[Packed], output: int = 0) -> NDArray[Answer]:
        """Return one output's answers on uniform points, holding one batch of them at a time.

        Over many variables such points do not recur, so they are kept only for other outputs.
        """
        sparse = self.oracle.n >= _SPARSE_VARIABLES and self.oracle.outputs == 1
        ask = self._pay if sparse else self.ask
        return np.concatenate([ask(points)[:, output].copy() for points in batches])

    def table_cost(self) -> int | None:
        """Return the queries that `table` would take, or None if it is out of reach."""
        if self.oracle.n > MAX_TABLE_VARIABLES:
            return None
        cost = (1 << self.oracle.n) - self._memory.size
        return cost if cost <= self.remaining else None

    def table(self) -> NDArray[Answer]:
        """Return the answers at all points, in truth-table order."""
        table, known = self._blank(1 << self.oracle.n), np.zeros(1 << self.oracle.n, np.bool_)
        for points, answers in self._memory.contents():
            table[points[:, 0]], known[points[:, 0]] = answers, True
        for block in blocks(len(table), _TABLE_BLOCK):
            points = point_range(block.start, block.stop)[~known[block]]
            table[points[:, 0]] = self._pay(points)
        return table

    def _blank(self, count: int) -> NDArray[Answer]:
        return np.empty((count, self.oracle.outputs), self.oracle.dtype)

    def _pay(self, points: Packed) -> NDArray[Answer]:
        """Charge every point to the budget, and get its answer from the journal or the function."""
        if len(points) > self.remaining:
            raise BudgetSpent
        answers, new, most = self._blank(len(points)), np.arange(len(points)), len(points)
        if self._journal:
            new, most = new[~self._journal.recorded.recall(points, answers)], _JOURNAL_ROWS
            points = points[new]
            self.spent += len(answers) - len(new)
        for block, batch in self._workers.answers(points, most):
            if self._journal:
                self._journal.record(points[block], batch)
            answers[new[block]] = batch
            self.spent += len(batch)
            self.bought += len(batch)
            self.report()
        return answers
