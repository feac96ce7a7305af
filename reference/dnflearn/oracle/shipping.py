"""Sends the user's function to each worker once, since a model may be far larger than a batch.

An executor cannot address one worker. So a worker keeps the function under the run's key, later
tasks carry only the key, and a worker that does not know it says so and is sent the task again.
"""

from __future__ import annotations

import os
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Packed
from dnflearn.inputs.space import Space
from dnflearn.oracle.oracle import BatchFunction
from dnflearn.oracle.slips import call_box

if TYPE_CHECKING:
    from concurrent.futures import Executor

Timed: TypeAlias = tuple[ArrayLike, float]
"""The function's answer on a batch, and its seconds."""

Call: TypeAlias = Callable[[Packed], Timed]

_KEPT_FUNCTIONS = 4  # For runs that share a pool. An older one is sent again if it is needed.


def timed_call(fn: BatchFunction, space: Space, points: Packed) -> Timed:
    """Call the function on packed points."""
    start = time.perf_counter()
    answer = call_box(fn, space.decode(points))
    seconds = time.perf_counter() - start
    return answer.copy() if isinstance(answer, np.ndarray | list) else answer, seconds


@dataclass(frozen=True)
class Parcel:
    """A run's function, or its pickle, for workers in other processes; or else only its key."""

    contents: Call | bytes | None
    key: bytes = field(default_factory=partial(os.urandom, 16))


def parcel_for(call: Call, executor: Executor) -> Parcel | None:
    """Return the parcel for an executor's workers, or None if they share this process."""
    from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

    if not isinstance(executor, Executor):
        raise ParameterError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    if isinstance(executor, ThreadPoolExecutor):
        return None
    if not isinstance(executor, ProcessPoolExecutor):
        return Parcel(call)  # It may be able to send what pickle cannot.
    try:
        return Parcel(pickle.dumps(call))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ParameterError(
            f"the function cannot be sent to another process ({error}); "
            "define it at the top level of a module, or use a thread pool"
        ) from None


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _shelf(key: bytes) -> list[Call]:
    return []


def call_from_parcel(task: tuple[Parcel, Packed]) -> Timed | None:
    """Answer a batch in a worker, or return None if the function has not reached it."""
    parcel, points = task
    shelf, contents = _shelf(parcel.key), parcel.contents
    if not shelf and contents is not None:
        shelf.append(pickle.loads(contents) if isinstance(contents, bytes) else contents)
    return shelf[0](points) if shelf else None
