"""Targets with a few answers flipped for good, and fine structure that must not pass for that."""

from statistics import median

import numpy as np
import pytest

import dnflearn as dl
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
    """Noise that ignores 60 inputs passes for structure in one run of eight; all else is exact."""
    ratios, exact = [], []
    for seed in range(7):
        f = random_dnf(*shape, seed)
        result = dl.learn(noisy(f, rate, inputs), 0.01, seed=seed)
        assert result.certified
        exact.append(sorted(result.hypothesis.cubes) == sorted(f.cubes))
        ratios.append(result.queries / dl.learn(f, 0.01, seed=seed).queries)
    assert median(ratios) <= 4 and sum(exact) >= (4 if inputs else 7)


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
    monkeypatch.setattr(Evidence, "dismiss", lambda *a, **k: dismissed.append(dismiss(*a, **k)))
    results = dl.learn_outputs(dl.read_pla(PLA / "in2.pla"), 0.01)
    assert results.certified and results.queries < 20_000 and not dismissed


def test_a_real_hole_that_is_taken_for_noise_does_not_stall_the_search():
    """The hole has ten literals, so that few of a point's neighbours stay in it."""
    f = dl.DNF(60, [{0: 1, i: 1} for i in range(1, 11)])
    assert dl.learn(noisy(f, 0.0005), 0.002, method="terms", seed=0, max_queries=60_000).certified


def flaky(f, rate, seed=0):
    rng = np.random.default_rng(seed)
    return dl.Oracle.boolean(lambda X: f.evaluate(X) ^ (rng.random(len(X)) < rate), f.n)


@pytest.mark.parametrize("oracle", [noisy, flaky])
@pytest.mark.parametrize(("shape", "method"), [((2, 3, 40), "auto"), ((4, 5, 100), "terms")])
def test_under_heavy_noise_a_budget_gives_the_clean_formula(oracle, shape, method):
    for seed in range(4):
        f = random_dnf(*shape, seed)
        result = dl.learn(oracle(f, 0.05), 0.01, method=method, seed=seed, max_queries=50_000)
        assert sorted(result.hypothesis.cubes) == sorted(f.cubes)
        assert not result.certified and 0.05 <= result.error_bound < 0.13


@pytest.mark.parametrize("rows", [False, True])
def test_noise_is_told_from_terms_under_other_inputs(rows):
    f = dl.DNF(80, [{0: 1, 1: 0}, {2: 1, 3: 1}, dict.fromkeys(range(4, 8), 0) | {8: 1}])
    table = np.random.default_rng(0).random((20_000, 80)) < 0.2
    result = dl.learn(noisy(f, 0.02), 0.05, seed=0, distribution=table if rows else 0.2)
    assert result.certified and sorted(result.hypothesis.cubes) == sorted(f.cubes)


def test_a_tighter_bound_on_a_large_hypothesis_does_not_displace_the_clean_formula():
    f = dl.DNF(40, [{0: 1, 1: 1}, {2: 1, 3: 0, 4: 1}, {5: 1, 6: 1, 7: 1, 8: 0}])
    for seed in (4, 9, 11):  # At these, a vote or a diagram has had a long attempt.
        with pytest.raises(dl.OutOfReachError) as caught:
            dl.learn(flaky(f, 0.02, seed), 0.01, seed=seed)
        assert caught.value.best.hypothesis == f


def test_slight_noise_leaves_no_rule_inside_another():
    space = dl.Features({"load": (0.0, 1.0), "mfa": bool})
    for seed in (2, 4):
        rng = np.random.default_rng(seed)

        def fn(X, rng=rng):
            return (X["mfa"] & (X["load"] < 0.75)) ^ (rng.random(len(X["mfa"])) < 0.005)

        assert dl.learn(dl.Oracle.over(space, fn), 0.01, seed=seed).hypothesis.size == 1
