"""Targets with a few answers flipped for good, and fine structure that must not pass for that."""

from statistics import median

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.searches.terms import noise
from dnflearn.searches.terms.evidence import Evidence
from support import PLA, needs_circuits, random_bits, random_dnf


def noisy(f, rate, inputs=None):
    """An oracle that flips a formula wherever a hash of the first inputs falls below `rate`."""
    salts = np.random.default_rng(0).integers(0, 1 << 63, inputs or f.n, dtype=np.uint64)

    def fn(X):
        mixed = X[:, : len(salts)] @ salts
        for odd in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
            mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(odd)
        return f.evaluate(X) ^ (mixed < np.uint64(rate * 2**64))

    return dl.Oracle.boolean(fn, f.n)


@pytest.mark.parametrize(
    ("shape", "rate", "inputs"),
    [
        ((8, 4, 100), 0.003, None),
        ((8, 4, 100), 0.003, 40),
        ((8, 4, 2000), 0.003, None),
        ((32, 6, 60), 0.001, None),
        ((32, 6, 60), 0.003, None),
    ],
)
def test_the_clean_formula_comes_back_at_a_few_times_its_price(shape, rate, inputs):
    ratios = []
    for seed in range(3):
        f = random_dnf(*shape, seed)
        result = dl.learn(noisy(f, rate, inputs), 0.01, seed=seed)
        assert result.certified and sorted(result.hypothesis.cubes) == sorted(f.cubes)
        ratios.append(result.queries / dl.learn(f, 0.01, seed=seed).queries)
    assert median(ratios) <= 4


def test_noise_just_below_epsilon_is_still_certified():
    f = random_dnf(4, 3, 100, seed=1)
    result = dl.learn(noisy(f, 0.008), 0.01, method="terms")
    assert result.certified and sorted(result.hypothesis.cubes) == sorted(f.cubes)


def test_the_bound_counts_the_noise_that_the_search_passes_over():
    """The sampled error is within 0.003 of the true one except with probability below 1e-6."""
    oracle, X = noisy(random_dnf(4, 3, 100, seed=2), 0.02), random_bits(100_000, 100, 3)
    result = dl.learn(oracle, 0.01, method="terms", max_queries=8000)
    error = (result.hypothesis.predict(X) != oracle(X)).mean()
    assert not result.certified and error - 0.003 <= result.error_bound < 0.06


def test_isolated_points_get_terms_when_they_add_up_to_epsilon():
    def fn(X):
        return X[:, :7].all(axis=1) & (X[:, 7:].sum(axis=1) % 2 == 1)

    oracle = dl.Oracle.boolean(fn, 14)
    result = dl.learn(oracle, 0.002, method="terms")
    assert result.certified and result.hypothesis.size > 32


def test_a_narrow_hole_in_a_term_is_not_noise():
    f = dl.DNF(60, [{0: 1, i: 1} for i in range(1, 10)])
    assert sorted(dl.learn(f, 0.0001).hypothesis.cubes) == sorted(f.cubes)


@needs_circuits
def test_the_wide_terms_of_a_real_circuit_are_not_noise(monkeypatch):
    dismissed, dismiss = [], Evidence.dismiss
    monkeypatch.setattr(Evidence, "dismiss", lambda *call: dismissed.append(dismiss(*call)))
    results = dl.learn_outputs(dl.read_pla(PLA / "in2.pla"), 0.01)
    assert results.certified and results.queries < 20_000 and not dismissed


def test_a_real_hole_that_is_taken_for_noise_does_not_stall_the_search(monkeypatch):
    def deny_negatives(neighbours, first, *, label):
        yield neighbours[:6]
        return label

    monkeypatch.setattr(noise, "_supported", deny_negatives)
    f = dl.DNF(60, [{0: 1, i: 1} for i in range(1, 7)])
    assert dl.learn(f, 0.002, method="terms", max_queries=30_000).certified
