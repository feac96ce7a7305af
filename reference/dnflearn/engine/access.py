"""Sets up a probe from the options that the tuned entry points share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypedDict

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.oracle.oracle import Answer, Oracle
from dnflearn.oracle.probe import Probe, Progress
from dnflearn.oracle.source import Source

if TYPE_CHECKING:
    from concurrent.futures import Executor


class RunOptions(TypedDict, total=False):
    """Keywords of `learn`, `learn_outputs` and `heavy_coefficients` that change no result."""

    progress: Callable[[Progress], object] | None
    executor: Executor | None
    journal: str | os.PathLike[str] | None


@contextmanager
def open_probe(
    oracle: Oracle[Answer], max_queries: int | None, options: RunOptions
) -> Iterator[Probe[Answer]]:
    """Give a probe of the oracle, and release what it holds afterwards."""
    validation.keywords(options, RunOptions.__annotations__)
    progress, executor = options.get("progress"), options.get("executor")
    if progress is not None and not callable(progress):
        raise ParameterError("progress must be a function of one argument, such as print")
    if executor is not None:
        _require_runnable(oracle, executor)
    with ExitStack() as stack:
        journal = None
        if (path := options.get("journal")) is not None:
            from dnflearn.oracle.journal import open_journal

            journal = stack.enter_context(open_journal(path, oracle))
        yield Probe(oracle, max_queries, progress, Source(oracle, executor, journal))


def _require_runnable(oracle: Oracle[Answer], executor: Executor) -> None:
    import pickle
    from concurrent.futures import Executor, ProcessPoolExecutor

    if not isinstance(executor, Executor):
        raise ParameterError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(oracle.fn)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ParameterError(
                f"the function cannot be sent to another process ({error}); "
                "define it at the top level of a module, or use a thread pool"
            ) from None
