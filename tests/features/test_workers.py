"""The box search on many workers: few rounds, and rules as good as with one."""

import statistics

import numpy as np
import pytest

import dnflearn as dl
from feature_targets import MIXED, random_rules, uniform_rows
from simulated_pool import SimulatedPool, speed_up


def test_the_simulated_clock_counts_rounds():
    f, pool = dl.Oracle.boolean(lambda X: X[:, 0], 40), SimulatedPool(1)
    assert dl.learn(f, 0.1, seed=0, executor=pool, workers=1).queries == pool.seconds


@pytest.mark.parametrize("seed", [11, 12])
def test_64_workers_learn_a_policy_30_times_sooner(seed):
    target, X = random_rules(seed), uniform_rows(MIXED, 20_000, seed)
    gain, _, result = speed_up(dl.Oracle.over(MIXED, target.evaluate), 0.001, 64, seed)
    assert result.certified and result.hypothesis.size <= 10
    assert (result.predict(X) == target.evaluate(X)).all()
    assert gain >= 30


def test_rules_grown_side_by_side_fill_the_batches():
    """One box at a time gains a factor of 18 here, since the certificate is short."""
    runs = [
        speed_up(dl.Oracle.over(MIXED, random_rules(seed).evaluate), 0.01, 64, seed)
        for seed in range(20, 29)
    ]
    assert all(result.certified and result.hypothesis.size <= 11 for *_, result in runs)
    assert statistics.median(gain for gain, *_ in runs) >= 25


@pytest.mark.parametrize("workers", [5, 64])
def test_many_workers_cope_with_noise_and_with_a_curved_boundary(workers):
    def fn(X):
        noisy = (X["f0"] & (X["n0"] < 30_000)) ^ ((X["n1"] * 7919 + X["n2"] * 31) % 101 == 0)
        return np.stack([noisy, X["n0"] + X["n1"] > 90_000], axis=1)

    f, pool = dl.Oracle.over(MIXED, fn, outputs=2), SimulatedPool(workers)
    assert dl.learn_outputs(f, 0.05, seed=0, executor=pool, workers=workers).certified


def test_a_tight_budget_is_not_spent_on_guesses():
    f = dl.Oracle.over(MIXED, random_rules(0).evaluate)
    options = {"executor": SimulatedPool(64), "workers": 64, "max_queries": 1590}
    assert dl.learn(f, 0.01, seed=0, **options).certified
