import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import dnflearn as dl
from support import random_dnf

TARGET = random_dnf(6, 4, 40, 0)


def test_a_process_pool_gives_the_serial_results():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for method in ("auto", "sieve"):
            serial = dl.learn(TARGET, 0.05, method=method)
            assert dl.learn(TARGET, 0.05, method=method, executor=pool) == serial
        serial = dl.heavy_coefficients(TARGET, 0.2)
        assert dl.heavy_coefficients(TARGET, 0.2, executor=pool) == serial
        with pytest.raises(dl.ParameterError, match="top level of a module"):
            dl.learn(dl.Oracle.boolean(lambda X: X[:, 0], 40), 0.1, executor=pool)


def test_two_workers_answer_one_request_at_the_same_time():
    both = threading.Barrier(2)

    def fn(X):
        both.wait(60)
        return X[:, 0]

    with ThreadPoolExecutor(2) as pool:
        assert dl.learn(dl.Oracle.boolean(fn, 1), 0.01, executor=pool).error_bound == 0


def test_a_dask_cluster_that_loses_a_worker_gives_the_serial_result(tmp_path):
    distributed = pytest.importorskip("distributed")
    target, calls, death = TARGET, tmp_path / "calls", tmp_path / "death"

    def fn(X):
        with open(calls, "a") as log:
            log.write("x")
        if calls.stat().st_size > 20 and not death.exists():
            try:
                death.mkdir()
                os._exit(1)
            except FileExistsError:
                pass
        return target.predict(X)

    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            dashboard_address=None,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        result = dl.learn(dl.Oracle.boolean(fn, 40), 0.1, executor=client.get_executor())
    assert death.exists()
    assert result == dl.learn(dl.Oracle.boolean(TARGET.predict, 40), 0.1)


class Model:
    """Notes each time that it is copied."""

    def __init__(self, log):
        self.log = log

    def __call__(self, X):
        return TARGET.predict(X)

    def __reduce__(self):
        with open(self.log, "a") as file:
            file.write("sent ")
        return partial(arrive, type(self)), (self.log,)


def arrive(kind, log):
    with open(log, "a") as file:
        file.write("received ")
    return kind(log)


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must inherit this module")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_model_is_sent_to_each_worker_once(tmp_path):
    f = dl.Oracle.boolean(Model(tmp_path / "log"), 40)
    with ProcessPoolExecutor(3, multiprocessing.get_context("fork")) as pool:
        result = dl.learn(f, 0.01, executor=pool)
    assert result == dl.learn(dl.Oracle.boolean(TARGET.predict, 40), 0.01)
    copies = (tmp_path / "log").read_text().split()
    assert copies.count("sent") == 1 and 1 <= copies.count("received") <= 3


class Die:
    """Ends the process that unpickles it."""

    def __call__(self, X): ...

    def __reduce__(self):
        return os._exit, (1,)


def test_a_dead_worker_is_named():
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with pool, pytest.raises(dl.OracleError, match="worker may have crashed"):
        dl.learn(dl.Oracle.boolean(Die(), 40), 0.1, executor=pool)


def test_cancelling_the_futures_ends_the_run():
    queued = threading.Event()

    class Pool(ThreadPoolExecutor):
        def submit(self, *task):
            future = super().submit(*task)
            if not queued.is_set() and self._work_queue.qsize() > 1:
                self.shutdown(wait=False, cancel_futures=True)
                queued.set()
            return future

    f = dl.Oracle.boolean(lambda X: queued.wait(60) & X[:, 0], 40)
    with Pool(1) as pool, pytest.raises(dl.OracleError, match="did not finish"):
        dl.learn(f, 0.1, executor=pool, workers=8, examples=np.eye(40))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"executor": 2}, "Executor"), ({"progress": True}, "function"), ({"workers": 2}, "executor")],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(dl.ParameterError, match=message):
        dl.learn(TARGET, 0.1, **options)


def test_progress_counts_up_to_the_result():
    seen = []
    result = dl.learn(TARGET, 0.05, progress=seen.append)
    counts = [progress.queries for progress in seen]
    assert counts == sorted(counts) and counts[-1] == result.queries
    assert seen[-1].error <= 0.05
