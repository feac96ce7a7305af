import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dnflearn.base.parallel import as_finished, ordered_map


def test_results_come_in_order_when_tasks_finish_out_of_order():
    later_done = threading.Event()

    def task(i):
        if i == 0:
            assert later_done.wait(60)
        if i == 10:
            later_done.set()
        return i * i

    with ThreadPoolExecutor(2) as pool:
        assert list(ordered_map(task, range(20), pool)) == [i * i for i in range(20)]


def test_a_failure_loses_no_finished_task():
    done, received = [], []

    def task(i):
        if i == 1:
            raise KeyError(i)
        done.append(i)

    with ThreadPoolExecutor(2) as pool, pytest.raises(KeyError):
        for position, _ in as_finished(task, range(10**6), pool, 2):
            received.append(position)
    assert sorted(received) == sorted(done)
