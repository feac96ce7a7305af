"""Spreads independent tasks over any `concurrent.futures.Executor`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from dnflearn.base.errors import OracleError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


_USUAL_WORKERS = 8  # For an executor of unknown size, such as Dask's.


def pool_size(executor: Executor | None) -> int:
    """Return how many tasks to give an executor at once, if the caller has not said."""
    if executor is None:
        return 1
    # The standard pools offer no public way to ask their size.
    return int(getattr(executor, "_max_workers", _USUAL_WORKERS))


def as_finished(
    fn: Callable[[_Item], _Result], items: Iterable[_Item], executor: Executor | None, workers: int
) -> Iterator[tuple[int, _Result]]:
    """Yield each item's position and result as it is ready, with few tasks in flight.

    After a failure nothing new starts, and the tasks under way are yielded before it is raised.
    """
    if executor is None:
        yield from enumerate(map(fn, items))
        return
    from concurrent.futures import BrokenExecutor, CancelledError

    waiting = enumerate(items)
    running: dict[Future[_Result], int] = {}
    finished: SimpleQueue[Future[_Result]] = SimpleQueue()  # Unlike `wait`, it hears of cancelling.
    failure: BaseException | None = None
    try:
        while True:
            for position, item in islice(waiting, 0 if failure else 2 * workers - len(running)):
                try:
                    future = executor.submit(fn, item)
                except RuntimeError as error:  # The executor is broken, or was shut down.
                    failure = BrokenExecutor(error)
                    break
                running[future] = position
                future.add_done_callback(finished.put)
            if not running:
                break
            position = running.pop(future := finished.get())
            fault = (
                CancelledError("they were cancelled") if future.cancelled() else future.exception()
            )
            if fault is None:
                yield position, future.result()
            failure = failure or fault
    finally:
        for future in running:
            future.cancel()
    if isinstance(failure, BrokenExecutor | CancelledError):
        raise OracleError(
            f"the executor's workers did not finish their tasks ({failure}); a worker may have "
            "crashed or run out of memory. With a journal, running again loses no answer"
        ) from failure
    if failure:
        raise failure


def ordered_map(
    fn: Callable[[_Item], _Result], items: Iterable[_Item], executor: Executor | None
) -> Iterator[_Result]:
    """Yield the results in the items' order; with no executor, run them here one by one."""
    early: dict[int, _Result] = {}
    due = 0
    for position, result in as_finished(fn, items, executor, pool_size(executor)):
        early[position] = result
        while due in early:
            yield early.pop(due)
            due += 1
