"""An executor whose workers take one second a query, on a clock that is only counted."""

import heapq
from concurrent.futures import Executor, Future

import dnflearn as dl


class SimulatedPool(Executor):
    """Runs each task at once, and books it on the worker that is free first.

    The clock moves when the caller collects an answer, so what it asks next starts after that.
    """

    def __init__(self, workers):
        self.seconds, self._free_at = 0, [0] * workers

    def submit(self, fn, task):
        future, answer = Future(), fn(task)
        end = max(self.seconds, self._free_at[0]) + len(task[1])
        heapq.heapreplace(self._free_at, end)

        def collect():
            self.seconds = max(self.seconds, end)
            return answer

        future.set_result(answer)
        future.result = collect
        return future


def speed_up(f, epsilon, workers, seed):
    """Return one worker's seconds over those of many, and the results of both runs."""
    alone, pool = dl.learn(f, epsilon, seed=seed), SimulatedPool(workers)
    together = dl.learn(f, epsilon, seed=seed, executor=pool, workers=workers)
    return alone.queries / pool.seconds, alone, together
