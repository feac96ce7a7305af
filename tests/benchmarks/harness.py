"""Measures one tool on one target: queries, own time, peak memory and true error."""

import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np

from support import random_bits

ERROR_POINTS = 200_000


class Meter:
    """A batch function that counts its rows, calls and time, whichever tool calls it."""

    def __init__(self, fn):
        self.fn, self.queries, self.calls, self.seconds = fn, 0, 0, 0.0

    def __call__(self, X):
        start = time.perf_counter()
        answer = self.fn(np.asarray(X, np.uint8))
        self.seconds += time.perf_counter() - start
        self.queries += len(X)
        self.calls += 1
        return answer


@dataclass
class Run:
    queries: int
    calls: int
    seconds: float
    megabytes: float
    size: int | None
    error: float
    right: bool


def timed(tool, fn):
    """Give a tool a metered function; return its result, the meter and the tool's own time."""
    meter, start = Meter(fn), time.perf_counter()
    result = tool(meter)
    return result, meter, time.perf_counter() - start - meter.seconds


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def sampled_error(predict, fn, n):
    """The share of fresh uniform points on which two functions differ."""
    batches = (random_bits(ERROR_POINTS // 50, n, 10**6 + i) for i in range(50))
    return statistics.fmean(np.mean(np.asarray(predict(X), bool) != fn(X)) for X in batches)


def in_new_process(fn, *args):
    """Run a measurement where no earlier one has raised the peak of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(fn, *args).result()


def median(runs, field):
    return statistics.median_low(getattr(run, field) for run in runs)


HEADING = (
    f"  {'tool':<44}{'queries':>10}{'calls':>7}{'own s':>9}{'peak MB':>9}{'size':>8}"
    f"{'error':>9}{'right':>7}"
)


def line(tool, runs):
    """Medians, except for memory and error, which are the worst."""
    size = "" if runs[0].size is None else f"{median(runs, 'size'):,}"
    return (
        f"  {tool:<44}{median(runs, 'queries'):>10,}{median(runs, 'calls'):>7,}"
        f"{median(runs, 'seconds'):>9.3f}{max(run.megabytes for run in runs):>9.0f}{size:>8}"
        f"{max(run.error for run in runs):>9.4f}{sum(run.right for run in runs):>5}/{len(runs)}"
    )
