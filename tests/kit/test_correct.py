"""Correct implementations pass. Each test's false-alarm rate is the kit's default, 1e-6."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
import dnflearn_proofs as kit
import specimens
from dnflearn_proofs.conformance.binomial import MAX_RUNS, BinomialTest


def ours(fn, n, theta, delta, seed):
    f = dl.Oracle.boolean(lambda X: fn(X) == -1, n)
    return dl.heavy_coefficients(f, theta, delta=delta, seed=seed).coefficients


def ours_on_reals(fn, n, theta, delta, seed):
    f = dl.Oracle.real(fn, n, fn.bound)
    return dl.heavy_coefficients(f, theta, delta=delta, seed=seed).coefficients


@kit.parametrize_with_checks(kit.heavy_finder_checks(ours))
def test_heavy_coefficients(check):
    assert check.require().status == "passed"


@kit.parametrize_with_checks(kit.heavy_finder_checks(ours_on_reals, real=True))
def test_heavy_coefficients_of_real_oracles(check):
    assert check.require().status == "passed"


@pytest.mark.parametrize("method", ["auto", "sieve", "terms"])
def test_learn(method):
    def learn(fn, n, epsilon, delta, seed):
        f = dl.Oracle.boolean(fn, n)
        return dl.learn(f, epsilon, delta=delta, method=method, seed=seed).hypothesis

    report = kit.check_learner(learn)
    assert report.passed, report


@pytest.mark.parametrize(("backend", "max_n"), [(dl.exact, 9), (dl.fast, None)])
def test_transforms(backend, max_n):
    report = kit.check_transform(backend.walsh_hadamard, batches=True, tolerance=0, max_n=max_n)
    assert report.passed, report


def pointwise(fn, n, *rest):
    def batch(X):
        return np.array([fn.at(x) for x in range(len(X))])

    return specimens.table_reader(batch, n, *rest)


def threaded(fn, n, theta, delta, seed):
    """Asks the same points on every run, but in other batches and in another order."""

    def scattered(X):
        cut = np.random.default_rng().integers(len(X))
        with ThreadPoolExecutor(2) as pool:
            return np.concatenate(list(pool.map(fn, (X[:cut], X[cut:]))))

    scattered.bound = fn.bound
    return specimens.hashing(scattered, n, theta, delta, seed)


@pytest.mark.parametrize(
    ("check", "implementation", "options"),
    [
        (kit.check_heavy_finder, specimens.hashing, {"real": True}),
        (kit.check_heavy_finder, specimens.textbook, {}),
        (kit.check_heavy_finder, specimens.table_reader, {"max_n": 14}),
        (kit.check_heavy_finder, specimens.takes_every_liberty, {"max_n": 10, "real": True}),
        (kit.check_heavy_finder, specimens.fails_too_often(lambda delta: delta), {"seed": 1}),
        (kit.check_heavy_finder, pointwise, {"max_n": 8}),
        (kit.check_heavy_finder, threaded, {"max_n": 14}),
        (kit.check_learner, specimens.junta_learner, {}),
        (kit.check_transform, lambda v: specimens.wht(v.astype(np.float32)), {"max_n": 10}),
        (kit.check_transform, lambda v: specimens.wht(v) + 0j, {"max_n": 3}),
        (kit.check_dnf_to_table, specimens.tabulate, {}),
        (kit.check_table_to_dnf, specimens.cover, {}),
    ],
)
def test_other_correct_implementations(check, implementation, options):
    report = check(implementation, **options)
    assert report.passed, report


@pytest.mark.parametrize("switch", [6, 10, 13])
def test_switching_from_a_table_to_an_impossible_sample_only_ends_the_steps(switch):
    def find(fn, n, *rest):
        return (specimens.table_reader if n <= switch else specimens.textbook)(fn, n, *rest)

    (check,) = (c for c in kit.heavy_finder_checks(find) if c.name == "small-theta")
    outcome = check.require()
    assert outcome.status == "passed"
    assert outcome.cases >= switch
    assert outcome.omitted > 0


@pytest.mark.parametrize("rate", [Fraction(1, 100), Fraction(1, 10)])
def test_the_exact_chance_of_a_false_alarm_is_within_the_level(rate):
    """Follow every sequence of outcomes, with no early acceptance."""
    level, alive, alarm = Fraction(1, 20), {0: Fraction(1)}, Fraction(0)
    for runs in range(MAX_RUNS):
        after = {failures: chance * (1 - rate) for failures, chance in alive.items()}
        for failures, chance in alive.items():
            test = BinomialTest(rate, level, runs, failures)
            if failures >= runs * rate:  # Fewer than the mean have a tail of at least 1/2.
                test.record(failed=True)
            if test.rejected:
                alarm += chance * rate
            else:
                after[failures + 1] = after.get(failures + 1, 0) + chance * rate
        alive = after
    assert 0 < alarm <= level


def test_a_deterministic_case_is_rejected_by_one_failure():
    test = BinomialTest(Fraction(0), Fraction(1, 10**9))
    test.record(failed=True)
    assert test.rejected
    assert not test.continues(screening=True)
