"""Calling code that may never return, within limits of time and memory.

The call runs in this process, so closures, counters and coverage work as usual, but on a thread
of its own, so that the caller can go on even if it catches every exception.
"""

from __future__ import annotations

import ctypes
import mmap
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

_MAX_STOPS = 20
_MAX_INTERRUPTIONS = 400
_ONE_AT_A_TIME = threading.Lock()  # The memory limit belongs to the whole process.


class Stopped(BaseException):
    """Raised inside a runaway. It is no `Exception`, so ``except Exception`` lets it through."""


class Guard:
    """One guarded call. It ends with an ``answer``, an ``error``, or a reason to be ``stopped``."""

    def __init__(self, max_seconds: float, max_memory: int | None) -> None:
        self.answer: object = None
        self.error: BaseException | None = None
        self.stopped: str | None = None
        self._max_seconds, self._max_memory = max_seconds, max_memory
        self._over = threading.Event()
        self._stops = 0
        self._parked = False
        self._worker: threading.Thread | None = None

    def run(self, call: Callable[[], object]) -> None:
        """Make the call, and return when it has ended or been stopped."""
        self._worker = worker = threading.Thread(target=self._work, args=(call,), daemon=True)
        with _ONE_AT_A_TIME, _memory_limit(self._max_memory):
            worker.start()
            try:
                self._over.wait(min(self._max_seconds, threading.TIMEOUT_MAX))
            finally:
                if not self._over.is_set():
                    self.stopped = self.stopped or f"it ran for {self._max_seconds:g} seconds"
                    self._interrupt(worker)
        if isinstance(self.error, KeyboardInterrupt):
            raise self.error

    def stop(self, reason: str) -> NoReturn:
        """Stop the call from within."""
        self.stopped = self.stopped or reason
        self._count_stop()
        raise Stopped(self.stopped)

    def _count_stop(self) -> None:
        """Put the worker to sleep for good if it carries on however often it is stopped.

        Threads that it started are spared, since Python waits for a pool's threads at exit.
        """
        if threading.current_thread() is not self._worker:
            return
        self._stops += 1
        if self._stops > _MAX_STOPS:
            self._parked = True
            self._over.set()
            threading.Event().wait()

    def _work(self, call: Callable[[], object]) -> None:
        try:
            try:
                self.answer = call()
            except MemoryError:  # It is not kept, since its traceback holds on to the memory.
                self.stopped = self.stopped or "it asked for too much memory"
            except BaseException as error:
                self.error = error
            self._over.set()
        except Stopped:  # An interruption arrived just as the call ended.
            pass

    def _interrupt(self, worker: threading.Thread) -> None:
        """Raise `Stopped` in the worker again and again, until it ends or sleeps."""
        count_stop = self._count_stop

        class Interruption(Stopped):
            def __init__(self) -> None:  # This runs on the worker, wherever it is.
                count_stop()

        for _ in range(_MAX_INTERRUPTIONS):
            if self._parked or not worker.is_alive():
                return
            ident = ctypes.c_ulong(worker.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Interruption))
            worker.join(0.01)


@contextmanager
def _memory_limit(extra: int | None) -> Iterator[None]:
    """Turn growth by more than ``extra`` bytes into `MemoryError`, where the system can."""
    if sys.platform != "linux" or extra is None:
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE + int(extra)
    if soft == resource.RLIM_INFINITY or limit < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
