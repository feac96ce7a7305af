"""A tuned algorithm's access to its target: under a budget, and with answers reused."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.points import blocks, point_range
from dnflearn.base.types import Packed
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.oracle.memory import Memory, distinct
from dnflearn.oracle.oracle import Answer, Oracle
from dnflearn.oracle.source import Source

DEFAULT_QUERY_LIMIT = 1 << 26
_SPARSE_VARIABLES = 56
_TABLE_PATIENCE = 1 << 23  # The memory holds this many single answers, so none is bought twice.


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


class Probe(Generic[Answer]):
    """Asks an oracle for at most ``limit`` points, and never for more than ``2 ** n``.

    ``spent`` includes the answers that a journal replays, so a resumed run takes the same course.
    """

    def __init__(
        self,
        oracle: Oracle[Answer],
        max_queries: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        source: Source[Answer] | None = None,
    ) -> None:
        limit = DEFAULT_QUERY_LIMIT if max_queries is None else max_queries
        if isinstance(limit, float) and limit.is_integer():  # As in max_queries=1e6.
            limit = int(limit)
        self.oracle: Oracle[Answer] = oracle
        self.n = oracle.n
        self.limit = min(validation.integer("max_queries", limit), 1 << oracle.n)
        self.spent = 0
        self.memory: Memory[Answer] = Memory()
        self._source: Source[Answer] = source or Source(oracle)
        self._progress = progress
        self._queries_before = oracle.queries
        self._stage = "starting"
        self._error: float | None = None

    @property
    def remaining(self) -> int:
        """How many more points may be asked."""
        return self.limit - self.spent

    @property
    def queries(self) -> int:
        """How many rows the user's function has been given through this probe."""
        return self.oracle.queries - self._queries_before

    def report(self, stage: str | None = None, error: float | None = None) -> None:
        """Tell the progress callback, keeping the earlier stage or error where none is given."""
        self._stage = stage or self._stage
        self._error = self._error if error is None else error
        if self._progress is not None:
            self._progress(Progress(self.spent, self._stage, self._error))

    def ask(self, points: Packed, *, keep: bool = True) -> NDArray[Answer]:
        """Return the answers on some points, paying only for new ones, or raise `BudgetSpent`.

        ``keep=False`` is for bulk designs of distinct, uniformly distributed points. Over many
        variables these do not recur, so the cost of looking them up and storing them is saved.
        """
        if not keep and self.n >= _SPARSE_VARIABLES:
            return self._pay(points)
        rows, place = distinct(points)
        unique = points[rows]
        answers = self._blank(len(rows))
        new = np.flatnonzero(~self.memory.recall(unique, answers))
        answers[new] = self._pay(unique[new])
        self.memory.add(unique[new], answers[new])
        return answers[place]

    @property
    def table_patience(self) -> int:
        """How many queries a search may spend before an affordable table is read instead."""
        return min(1 << (self.n - 1), _TABLE_PATIENCE)

    def table_cost(self) -> int | None:
        """Return the queries that `table` would take, or None if it is out of reach."""
        if self.n > MAX_TABLE_VARIABLES:
            return None
        cost = (1 << self.n) - self.memory.size
        return cost if cost <= self.remaining else None

    def table(self) -> NDArray[Answer]:
        """Return the answers at all points, in truth-table order."""
        if self.table_cost() is None:
            raise BudgetSpent
        table, known = self._blank(1 << self.n), np.zeros(1 << self.n, np.bool_)
        for points, answers in self.memory.contents():
            table[points[:, 0]], known[points[:, 0]] = answers, True
        for block in blocks(len(table), 1 << 20):
            points = point_range(block.start, block.stop)[~known[block]]
            answers = self._pay(points)
            table[points[:, 0]] = answers
            self.memory.add(points, answers)
        return table

    def _blank(self, count: int) -> NDArray[Answer]:
        return np.empty((count, *self.oracle.row_shape), self.oracle.dtype)

    def _pay(self, points: Packed) -> NDArray[Answer]:
        if len(points) > self.remaining:
            raise BudgetSpent
        answers = self._blank(len(points))
        for count in self._source.fill(points, answers):
            self.spent += count
            self.report()
        return answers
