"""A runaway is stopped whatever it catches, and leaves the process as it was."""

import contextlib
import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import dnflearn_proofs as kit
import specimens


def first_failure(find, **options):
    return kit.heavy_finder_checks(find, **options)[0].run().failure


@pytest.mark.parametrize("caught", [ValueError, Exception, BaseException])
def test_endless_queries_are_stopped_at_the_limit(caught):
    answered = []

    def find(fn, n, *_):
        while True:
            with contextlib.suppress(caught):
                answered.append(len(fn(np.zeros((100, n), np.uint8))))

    assert first_failure(find, max_queries=1050).actual == "it asked for more than 1,050 queries"
    assert sum(answered) == 1000


def test_swallowing_the_stop_and_answering_rightly_still_fails():
    def find(fn, n, *_):
        with contextlib.suppress(BaseException):
            fn(np.zeros((2000, n), np.uint8))
        return {(0,): 1.0}

    assert first_failure(find, max_queries=1000).runaway


def test_a_pools_threads_are_left_to_finish():
    def find(fn, n, *_):
        with ThreadPoolExecutor(2) as pool:
            futures = [pool.submit(fn, np.zeros((100, n), np.uint8)) for _ in range(100)]
        done.extend(futures)

    done = []
    assert first_failure(find, max_queries=1000).runaway
    assert len(done) == 100


def test_a_loop_that_asks_nothing_is_ended():
    threads = []

    def find(*_):
        threads.append(threading.current_thread())
        for _ in range(2**60):
            pass

    assert first_failure(find, max_seconds=0.1).actual == "it ran for 0.1 seconds"
    threads[0].join(60)
    assert not threads[0].is_alive()


def test_a_loop_that_catches_everything_makes_no_more_progress():
    steps = [0]

    def find(*_):
        while True:
            try:
                steps[0] += sum(range(100))
            except BaseException:
                continue

    assert first_failure(find, max_seconds=0.1).runaway
    before = steps[0]
    threading.Event().wait(0.1)
    assert steps[0] == before


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_a_table_that_grows_without_queries_is_stopped_and_the_limit_is_lifted():
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    failure = first_failure(
        lambda fn, n, *_: list(itertools.product((0, 1), repeat=n)), min_n=60, max_memory=1 << 25
    )
    assert failure.actual == "it asked for too much memory"
    assert resource.getrlimit(resource.RLIMIT_DATA) == before


def test_a_table_reader_is_told_to_restrict_n():
    failure = first_failure(specimens.table_reader)
    assert failure.n == 60
    assert "set max_n" in failure.hint


def test_later_checks_keep_well_below_the_size_of_a_runaway():
    sizes = []

    def find(fn, n, *rest):
        sizes.append(n)
        return specimens.table_reader(fn, n, *rest)

    report = kit.check_heavy_finder(find, max_queries=5000)
    assert list(report.failures) == ["cost"]
    assert sizes[:2] == [10, 16]
    assert max(sizes[2:]) == 8


def test_an_interrupt_is_passed_on():
    def find(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kit.check_heavy_finder(find)
