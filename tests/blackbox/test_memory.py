"""The limits on memory: what is still remembered past them, and what the result says."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle import memory
from dnflearn.oracle.queries import Queries
from dnflearn.searches.terms import evidence
from support import random_dnf


def test_wide_points_are_remembered_past_their_own_size(monkeypatch):
    monkeypatch.setattr(memory, "MEMORY_BYTES", 100_000)
    queries = Queries(dl.Oracle.boolean(lambda X: X[:, 9_999], 10_000))
    points = Uniform(10_000).draw(np.random.default_rng(0), 1000)  # They take over a megabyte.
    first = np.concatenate([queries.ask(part) for part in np.split(points, 100)])
    assert (queries.ask(points[::-1]) == first[::-1]).all()
    assert queries.bought == 1000 and not queries.notes
    points[:, -1] ^= np.uint64(1 << 15)
    assert (queries.ask(points) != first).all()


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize("call", [dl.learn, dl.heavy_coefficients])
def test_a_result_says_when_answers_were_forgotten(monkeypatch, call, n):
    f = dl.Oracle.boolean(random_dnf(6, 4, n, 0).evaluate, n, deterministic=True)
    assert "asked twice" not in str(call(f, 0.05, seed=0))
    monkeypatch.setattr(memory, "MEMORY_BYTES", 2000)
    result = call(f, 0.05, seed=0)
    assert result.certified and "asked twice" in str(result)


def test_the_term_searches_of_all_outputs_share_one_limit(monkeypatch):
    parts = [random_dnf(16, 5, 60, seed) for seed in range(8)]

    def certified(circuit):
        options = {"method": "terms", "seed": 0, "max_queries": 100_000}
        return dl.learn_outputs(dl.Circuit(circuit), 0.01, **options).certified

    assert certified(parts)
    monkeypatch.setattr(evidence, "MAX_EVIDENCE_BITS", 64 * 5000)
    assert all(certified([part]) for part in parts)
    assert not certified(parts)
