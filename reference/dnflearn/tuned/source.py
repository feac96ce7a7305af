"""Gets points answered: by a journal, by this process, or by an executor's workers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.core.oracle import Answer, BatchFunction, Oracle
from dnflearn.core.parallel import as_finished, worker_count
from dnflearn.core.points import blocks, unpack
from dnflearn.core.types import Packed

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from dnflearn.tuned.journal import Journal

JOURNAL_BATCH_ROWS = 1024


def call(fn: BatchFunction, n: int, points: Packed) -> ArrayLike:
    """Run the user's function on packed points. This is the task that a worker gets."""
    answer = fn(unpack(points, n))
    return answer.copy() if isinstance(answer, np.ndarray | list) else answer


class Source(Generic[Answer]):
    """An oracle, with the executor and the journal that a run was given."""

    def __init__(
        self,
        oracle: Oracle[Answer],
        executor: Executor | None = None,
        journal: Journal[Answer] | None = None,
    ) -> None:
        self._oracle: Oracle[Answer] = oracle
        self._executor = executor
        self._journal: Journal[Answer] | None = journal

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
        batches = list(blocks(len(points), rows))

        def counted() -> Iterator[Packed]:
            for block in batches:
                oracle.queries += block.stop - block.start
                yield points[block]

        task = partial(call, oracle.fn, oracle.n)
        for position, answer in as_finished(task, counted(), self._executor):
            yield batches[position], oracle.accept(points[batches[position]], answer)
