"""The searches of all outputs share one limit on memory, here lowered to a few megabytes."""

import tracemalloc

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.oracle import memory
from dnflearn.searches import room

MB = 1 << 20
WIDE = dl.Features({f"x{i}": range(1000) for i in range(200)})


@pytest.fixture
def peak(monkeypatch):
    """Return a call's result and its peak in MB, under a limit in MB."""

    def measure(call, limit):
        monkeypatch.setattr(room, "ROOM_BYTES", limit * MB)
        monkeypatch.setattr(memory, "MEMORY_BYTES", MB)
        tracemalloc.start()
        try:
            return call(), tracemalloc.get_traced_memory()[1] / MB
        finally:
            tracemalloc.stop()

    assert dl.learn_outputs  # Loading it is not part of the peak.
    return measure


def test_hard_box_searches_end_and_leave_room_for_an_easy_one(peak):
    def fn(X):
        curved = [X[f"x{j}"] + X[f"x{j + 1}"] + X[f"x{j + 2}"] > 1500 for j in range(8)]
        return np.stack([*curved, X["x99"] < 300], axis=1)

    f = dl.Oracle.over(WIDE, fn, outputs=9)
    result, used = peak(lambda: dl.learn_outputs(f, 0.05, seed=0, max_queries=60_000), 2)
    assert [output.certified for output in result] == [False] * 8 + [True]
    assert used < 12  # With the usual limit, these queries take about 90.


def test_rules_are_fitted_in_turn_and_come_out_the_same(peak):
    X = np.random.default_rng(0).random((3000, 20))
    rows = dl.Dataset(X, (X[:, 0] * 16).astype(int))

    def fit():
        return [output.hypothesis for output in dl.learn_outputs(rows, 0.1, seed=0, max_terms=1)]

    (together, much), (in_turn, little) = peak(fit, 512), peak(fit, 1)
    assert in_turn == together and little < much / 3


def test_the_sieves_of_all_outputs_share_the_room(monkeypatch):
    weights = np.random.default_rng(0).integers(1 << 63, size=64, dtype=np.uint64)

    def fn(X):
        noise = (X @ weights)[:, None] >> np.arange(32, 56, dtype=np.uint64) & 1
        return np.column_stack([noise, X[:, 0] ^ X[:, 1]])

    f = dl.Oracle.multi(fn, 64, 25)
    monkeypatch.setattr(room, "ROOM_BYTES", 50_000)  # One output alone could have so many labels.
    result = dl.learn_outputs(f, 0.05, method="sieve", seed=0, max_queries=2_000_000)
    assert result[24].certified and result.queries < 24 * 50_000 / 2
