"""Calls the user's function a batch at a time, here or on an executor's workers."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.parallel import as_finished, pool_size
from dnflearn.base.types import Packed
from dnflearn.inputs.space import Space
from dnflearn.oracle.oracle import Answer, BatchFunction, Oracle
from dnflearn.oracle.pointwise import PointByPoint

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BATCH_SECONDS = 0.5  # Short enough for progress to show, and for a kill to lose little.
_SPEED_UP = 8  # A batch grows by at most this factor, in case the last one was quick by luck.


def call(fn: BatchFunction, space: Space, points: Packed) -> tuple[ArrayLike, float]:
    """Return the function's answer on packed points, and its seconds. This is a worker's task."""
    start = time.perf_counter()
    answer = fn(space.decode(points))
    seconds = time.perf_counter() - start
    return answer.copy() if isinstance(answer, np.ndarray | list) else answer, seconds


class Workers(Generic[Answer]):
    """Cuts requests into batches, at least one for each of an executor's ``count`` workers.

    A `PointByPoint` function gains nothing from large batches, so its batches are sized by time.
    """

    def __init__(
        self, oracle: Oracle[Answer], executor: Executor | None = None, count: int | None = None
    ) -> None:
        if executor is not None:
            _require_runnable(oracle.fn, executor)
        elif count is not None:
            raise ParameterError("workers is the size of an executor; give the executor too")
        self._oracle: Oracle[Answer] = oracle
        self._executor = executor
        self.count = (
            pool_size(executor) if count is None else validation.integer("workers", count, 1)
        )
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
                yield points[start:stop]
                start = stop

        task = partial(call, oracle.fn, oracle.space)
        for i, (answer, seconds) in as_finished(task, batches(), self._executor, self.count):
            asked = points[blocks[i]]
            if self._paced:
                fitting = int(len(asked) * _BATCH_SECONDS / max(seconds, 1e-6))
                self._rows = max(1, min(_SPEED_UP * self._rows, fitting))
            checked = oracle.checked(answer, (len(asked), *oracle.row_shape))
            yield blocks[i], checked.reshape(len(asked), oracle.outputs)


def _require_runnable(fn: BatchFunction, executor: Executor) -> None:
    import pickle
    from concurrent.futures import Executor, ProcessPoolExecutor

    if not isinstance(executor, Executor):
        raise ParameterError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(fn)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ParameterError(
                f"the function cannot be sent to another process ({error}); "
                "define it at the top level of a module, or use a thread pool"
            ) from None
