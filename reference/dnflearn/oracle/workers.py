"""Calls the user's function a batch at a time, here or on an executor's workers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Generic

from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.parallel import as_finished, pool_size
from dnflearn.base.types import Packed
from dnflearn.oracle.oracle import Answer, Oracle
from dnflearn.oracle.pointwise import PointByPoint
from dnflearn.oracle.shipping import Parcel, Timed, call_from_parcel, parcel_for, timed_call

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BATCH_SECONDS = 0.5  # Short enough for progress to show, and for a kill to lose little.
_SPEED_UP = 8  # A batch grows by at most this factor, in case the last one was quick by luck.


class Workers(Generic[Answer]):
    """Cuts requests into batches, at least one for each of an executor's ``count`` workers.

    A `PointByPoint` function gains nothing from large batches, so its batches are sized by time.
    ``given`` counts the rows that have been sent off.
    """

    def __init__(
        self, oracle: Oracle[Answer], executor: Executor | None = None, count: int | None = None
    ) -> None:
        if executor is None and count is not None:
            raise ParameterError("workers is the size of an executor; give the executor too")
        self._oracle: Oracle[Answer] = oracle
        self._executor, self.given = executor, 0
        self.count = (
            pool_size(executor) if count is None else validation.integer("workers", count, 1)
        )
        self._call = partial(timed_call, oracle.fn, oracle.space)
        self._parcel = None if executor is None else parcel_for(self._call, executor)
        self._unserved = self.count  # About how many workers lack the function.
        self._paced = isinstance(oracle.fn, PointByPoint) and oracle.fn.point_by_point
        self._rows = 1 if self._paced else oracle.batch_size

    def answers(self, points: Packed, most: int) -> Iterator[tuple[slice, NDArray[Answer]]]:
        """Yield blocks of at most so many points with their checked answers, as they arrive."""
        if not len(points):
            return
        oracle: Oracle[Answer] = self._oracle
        blocks: list[slice] = []
        rounds = math.ceil(len(points) / (min(most, oracle.batch_size) * self.count))
        even = math.ceil(len(points) / (rounds * self.count))

        def batches() -> Iterator[Packed]:
            start = 0
            while start < len(points):
                stop = min(start + min(even, self._rows), len(points))
                blocks.append(slice(start, stop))
                oracle.queries += stop - start
                self.given += stop - start
                yield points[start:stop]
                start = stop

        for i, (answer, seconds) in self._calls(batches()):
            asked = points[blocks[i]]
            if self._paced:
                fitting = int(len(asked) * _BATCH_SECONDS / max(seconds, 1e-6))
                self._rows = max(1, min(_SPEED_UP * self._rows, fitting))
            checked = oracle.checked(answer, (len(asked), *oracle.row_shape))
            yield blocks[i], checked.reshape(len(asked), oracle.outputs)

    def _calls(self, batches: Iterable[Packed]) -> Iterator[tuple[int, Timed]]:
        """Yield each batch's position with the function's answer."""
        if (parcel := self._parcel) is None:
            yield from as_finished(self._call, batches, self._executor, self.count)
            return
        waiting: Iterable[tuple[int, Packed]] = enumerate(batches)
        while waiting:
            sent: list[tuple[int, Packed]] = []
            tasks = self._tasks(parcel, waiting, sent)
            missed: list[tuple[int, Packed]] = []
            for i, timed in as_finished(call_from_parcel, tasks, self._executor, self.count):
                if timed is None:
                    missed.append(sent[i])
                else:
                    yield sent[i][0], timed
            waiting = missed
            self._unserved = max(self._unserved, min(len(missed), self.count))

    def _tasks(
        self, parcel: Parcel, batches: Iterable[tuple[int, Packed]], sent: list[tuple[int, Packed]]
    ) -> Iterator[tuple[Parcel, Packed]]:
        for position, points in batches:
            sent.append((position, points))
            yield parcel if self._unserved else replace(parcel, contents=None), points
            self._unserved = max(self._unserved - 1, 0)
