"""Gets points answered: by a journal, by this process, or by an executor's workers."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base.parallel import as_finished, worker_count
from dnflearn.base.points import unpack
from dnflearn.base.types import Packed
from dnflearn.oracle.oracle import Answer, BatchFunction, Oracle

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from dnflearn.oracle.journal import Journal

JOURNAL_BATCH_ROWS = 1024
_BATCH_SECONDS = 0.5


def call(fn: BatchFunction, n: int, points: Packed) -> tuple[ArrayLike, float]:
    """Return the function's answer on packed points, and its seconds. This is a worker's task."""
    start = time.perf_counter()
    answer = fn(unpack(points, n))
    seconds = time.perf_counter() - start
    return answer.copy() if isinstance(answer, np.ndarray | list) else answer, seconds


class Source(Generic[Answer]):
    """An oracle, with the executor and the journal that a run was given.

    A function that works ``point_by_point`` gains nothing from large batches, so its batches are
    sized by time: then progress shows, and little is lost with one.
    """

    def __init__(
        self,
        oracle: Oracle[Answer],
        executor: Executor | None = None,
        journal: Journal[Answer] | None = None,
    ) -> None:
        self._oracle: Oracle[Answer] = oracle
        self._executor = executor
        self._journal: Journal[Answer] | None = journal
        self._paced = getattr(oracle.fn, "point_by_point", False)
        self._pace = 1 if self._paced else oracle.batch_size

    def fill(self, points: Packed, answers: NDArray[Answer]) -> Iterator[int]:
        """Fill in the answers, yielding how many have arrived at each step."""
        if self._journal is None:
            for block, answer in self._ask(points, self._oracle.batch_size):
                answers[block] = answer
                yield len(answer)
            return
        new = np.flatnonzero(~self._journal.recorded.recall(points, answers))
        yield len(points) - len(new)
        rows = min(self._oracle.batch_size, JOURNAL_BATCH_ROWS)
        for block, answer in self._ask(points[new], rows):
            self._journal.record(points[new[block]], answer)
            answers[new[block]] = answer
            yield len(answer)

    def _ask(self, points: Packed, rows: int) -> Iterator[tuple[slice, NDArray[Answer]]]:
        oracle = self._oracle
        if self._executor is not None and len(points):
            workers = worker_count(self._executor)
            rounds = -(-len(points) // (rows * workers))
            rows = -(-len(points) // (rounds * workers))
        batches: list[slice] = []

        def counted() -> Iterator[Packed]:
            start = 0
            while start < len(points):
                stop = min(start + min(rows, self._pace), len(points))
                batches.append(slice(start, stop))
                oracle.queries += stop - start
                yield points[start:stop]
                start = stop

        task = partial(call, oracle.fn, oracle.n)
        for position, (answer, seconds) in as_finished(task, counted(), self._executor):
            asked = points[batches[position]]
            if self._paced:
                fitting = int(len(asked) * _BATCH_SECONDS / (seconds + 1e-6))
                self._pace = max(1, min(8 * self._pace, fitting))
            yield batches[position], oracle.accept(asked, answer)
