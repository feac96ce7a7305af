"""The workers of ``--jobs``, which end with the command however it ends."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack


def start_workers(jobs: int, for_program: bool, stack: ExitStack) -> Executor:
    """Return processes for a function, or threads that each drive a copy of a program."""
    if not for_program:
        context = multiprocessing.get_context("spawn")
        return stack.enter_context(ProcessPoolExecutor(jobs, context, _prepare))
    threads = ThreadPoolExecutor(jobs)
    stack.callback(threads.shutdown, wait=False, cancel_futures=True)  # They end with the programs.
    return threads


def _prepare() -> None:
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # End at once, and without a traceback.
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
