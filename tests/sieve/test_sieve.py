"""`learn(method="sieve")` from end to end.

A certified run is wrong with probability at most delta = 0.01. Where an error is measured on
50,000 fresh points, the allowance of five standard deviations adds less than 1e-6 to that.
"""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.oracle import queries
from dnflearn.searches.sieve import search
from support import PLA, needs_circuits, random_bits, random_dnf, random_tree


def learn(fn, n, epsilon=0.01, **options):
    return dl.learn(dl.Oracle.boolean(fn, n), epsilon, method="sieve", **{"seed": 0, **options})


def confirm(result, fn, n):
    X = random_bits(50_000, n, seed=12345)
    error = np.mean(result.hypothesis.predict(X) != fn(X))
    assert error <= result.error_bound + 5 * np.sqrt(result.error_bound / len(X))
    return error


def parities(count, degree, n):
    rng = np.random.default_rng(1)
    chosen = np.array([rng.choice(n, degree, replace=False) for _ in range(count)])
    return lambda X: np.bitwise_xor.reduce(X[:, chosen], axis=2)


def scrambled(X):
    """A value in [0, 1) for each point, with no heavy coefficient."""
    angles = X @ np.sqrt(np.arange(2, X.shape[1] + 2) * 1000.1)
    return np.sin(angles) * 1e6 % 1


SHAPES = {
    "32 x 6": (random_dnf(32, 6, 60, 0).predict, 60, 100_000),
    "64 x 7": (random_dnf(64, 7, 60, 0).predict, 60, 400_000),
    "tree": (random_tree(6, 100, 0).predict, 100, 40_000),
    "long parity": (lambda X: parities(1, 100, 200)(X)[:, 0], 200, 6_000),
    "or of two parities": (lambda X: parities(2, 7, 60)(X).any(axis=1), 60, 2_500),
    "and of four parities": (lambda X: parities(4, 20, 60)(X).all(axis=1), 60, 40_000),
    "DNF of parities": (
        lambda X: random_dnf(8, 4, 20, 0).predict(parities(20, 15, 60)(X)),
        60,
        60_000,
    ),
    "majority": (lambda X: X.sum(axis=1) > 50, 101, 30_000),
    "bent": (lambda X: (X[:, :4] & X[:, 4:8]).sum(axis=1) % 2, 40, 30_000),
    "true": (lambda X: np.ones(len(X), bool), 64, 1_500),
    "false": (lambda X: np.zeros(len(X), bool), 65, 1_500),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_learns_within_a_budget(shape):
    fn, n, most = SHAPES[shape]
    result = learn(fn, n)
    assert result.certified and result.queries <= most
    assert isinstance(result.hypothesis, dl.ParityThreshold)
    confirm(result, fn, n)


@needs_circuits
@pytest.mark.parametrize(
    ("name", "output", "most"),
    [
        ("apex1", 37, 400_000),
        ("apex2", 2, 400_000),
        ("x7dn", 8, 70_000),
        ("signet", 1, 1_000_000),
        ("t481", 0, 65_536),
    ],
)
def test_learns_a_circuit_and_a_plain_evaluation_confirms_the_error(name, output, most):
    circuit = dl.read_pla(PLA / f"{name}.pla")[output]
    result = learn(circuit.predict, circuit.n)
    assert result.certified and result.error_bound <= 0.01 and result.queries <= most

    columns = np.ascontiguousarray(random_bits(50_000, circuit.n, seed=54321).T)
    truth = np.any(
        [np.all([columns[i] == v for i, v in term.items()], axis=0) for term in circuit.terms], 0
    )
    vote = np.zeros(50_000, np.int64)
    for frequency, weight in result.hypothesis.weights.items():
        vote += np.where(np.bitwise_xor.reduce(columns[list(frequency)]), -weight, weight)
    assert np.mean((vote < 0) != truth) <= result.error_bound + 5 * np.sqrt(0.01 / 50_000)


@pytest.mark.parametrize("epsilon", [0.4, 0.1, 0.0001])
def test_any_epsilon(epsilon):
    target = random_dnf(12, 5, 50, 0)
    result = learn(target.predict, 50, epsilon)
    assert result.certified and result.error_bound <= epsilon
    confirm(result, target.predict, 50)


def test_an_error_just_under_epsilon_is_certified():
    def noisy(X):
        return X[:, :30].sum(axis=1) % 2 ^ (scrambled(X) < 0.085)

    result = learn(noisy, 60, 0.1, max_queries=2_000_000)
    assert result.certified
    assert confirm(result, noisy, 60) > 0.08


def test_irrelevant_inputs_cost_few_queries_and_batches_stay_small():
    target, n = random_dnf(16, 5, 60, 0), 10_000
    places, sizes = np.random.default_rng(0).choice(n, 60, replace=False), []

    def fn(X):
        sizes.append(X.nbytes)
        return target.predict(X[:, places])

    result = learn(fn, n)
    assert result.certified and result.queries <= 2 * learn(target.predict, 60).queries
    assert max(sizes) <= 1 << 23
    assert {i for frequency in result.hypothesis.weights for i in frequency} <= set(places)


def test_a_larger_budget_gives_a_better_hypothesis():
    target, errors = random_dnf(24, 5, 40, 0), []
    for limit in (10, 1_500, 6_000):
        result = learn(target.predict, 40, max_queries=limit)
        assert result.queries <= limit and not result.certified
        errors.append(confirm(result, target.predict, 40))
    assert errors[0] > errors[1] > errors[2]


def test_a_random_function_ends_at_the_default_limit(monkeypatch):
    monkeypatch.setattr(queries, "DEFAULT_QUERY_LIMIT", 300_000)
    with pytest.raises(dl.OutOfReachError) as caught:
        learn(lambda X: scrambled(X) < 0.5, 100)
    best = caught.value.best
    assert not best.certified and 270_000 < best.queries <= 300_000
    assert best.error_bound > 0.45 and best.hypothesis.size < 20


def test_a_seed_fixes_the_run():
    target = random_dnf(8, 4, 100, 0)
    assert learn(target.predict, 100) == learn(target.predict, 100)


def test_the_search_for_variables_ends_at_its_limit(monkeypatch):
    monkeypatch.setattr(search, "ENOUGH_VARIABLES", 16)
    result = learn(lambda X: X.sum(axis=1) > 50, 101, max_queries=20_000)
    assert 16 <= len({i for frequency in result.hypothesis.weights for i in frequency}) < 32
