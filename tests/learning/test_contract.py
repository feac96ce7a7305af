"""What `learn` promises whatever the method. A run misses its bound at most 1 time in 100."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.oracle import queries
from support import all_points, random_bits, random_dnf

METHODS = ["terms", "sieve", "diagram", "auto"]


def recorded(f):
    """An oracle of a formula, and the list of the batches that it is given."""
    batches = []
    return dl.Oracle.boolean(
        lambda X: batches.append(X) or f.evaluate(X), f.n, deterministic=True
    ), batches


def within_bound(result, f):
    return dl.exact.distance(result.hypothesis, f) <= Fraction(str(result.error_bound))


def noise(X):
    """A function of 100 variables with no structure that a learner could use."""
    sums = X @ np.random.default_rng(0).integers(0, 1 << 63, 100, dtype=np.uint64)
    return (sums ^ sums >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(63)


@pytest.mark.parametrize("method", METHODS)
def test_a_result_is_certified_counts_its_queries_and_repeats_none(method):
    f = random_dnf(4, 3, 70, seed=1)
    oracle, batches = recorded(f)
    result = dl.learn(oracle, 0.02, method=method)
    assert result.certified and result.error_bound <= 0.02 and within_bound(result, f)
    rows = np.concatenate(batches)
    assert result.queries == len(rows)
    if method != "sieve":
        assert len(np.unique(rows, axis=0)) == len(rows)
    assert result.history[-1][0] == result.queries


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [False, True])
def test_a_constant_is_learned(method, value):
    result = dl.learn(dl.Oracle.boolean(lambda X: np.full(len(X), value), 80), 0.01, method=method)
    assert result.certified
    assert (result.hypothesis.predict(random_bits(50, 80, 0)) == value).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_decides_the_run(method):
    def points(seed):
        oracle, batches = recorded(random_dnf(3, 3, 40, seed=2))
        dl.learn(oracle, 0.05, method=method, seed=seed)
        return np.concatenate(batches).tobytes()

    assert points(5) == points(5) == points(np.random.default_rng(5)) != points(6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("budget", [0, 1, 2, 30, 400, 900])
def test_a_budget_is_kept_and_the_bound_stays_honest(method, budget):
    f = dl.DNF(64, random_dnf(12, 5, 14, seed=3).terms)
    oracle, _ = recorded(f)
    result = dl.learn(oracle, 0.001, method=method, max_queries=budget)
    assert result.queries == oracle.queries <= budget
    assert not result.certified and within_bound(result, f)
    if budget >= 400:
        assert result.error_bound < dl.exact.distance(result.hypothesis, f) + 0.3


def test_a_budget_that_suffices_changes_nothing():
    f = random_dnf(8, 4, 100, seed=4)
    free = dl.learn(f, 0.01)
    assert dl.learn(f, 0.01, max_queries=free.queries + 100) == free


@given(st.data(), st.sampled_from(METHODS), st.integers(1, 7), st.none() | st.integers(0, 130))
def test_a_small_function_takes_no_more_than_its_table(data, method, n, budget):
    f = dl.TruthTable(data.draw(st.lists(st.booleans(), min_size=1 << n, max_size=1 << n)))
    result = dl.learn(f, 0.01, delta=1e-6, method=method, max_queries=budget)
    assert within_bound(result, f)
    if budget is not None and budget < 1 << n:
        assert result.queries <= budget
    else:
        assert (result.queries, result.error_bound, result.method) == (1 << n, 0, "table")
        kinds = {"sieve": dl.TruthTable, "diagram": dl.Diagram}
        assert isinstance(result.hypothesis, kinds.get(method, dl.DNF))


@pytest.mark.parametrize("method", METHODS)
def test_a_search_gives_way_to_the_table(method):
    f = dl.TruthTable(random_bits(1, 1 << 12, 5)[0])
    result = dl.learn(f, 0.01, method=method)
    assert (result.queries, result.error_bound) == (1 << 12, 0)
    assert (result.hypothesis.predict(all_points(12)) == f.values).all()


def test_the_table_is_left_unread_when_a_search_is_cheaper():
    assert dl.learn(random_dnf(3, 3, 14, seed=6), 0.01).queries < 1500


@pytest.mark.parametrize("method", METHODS)
def test_a_random_function_ends_at_the_default_limit(method, monkeypatch):
    monkeypatch.setattr(queries, "DEFAULT_QUERY_LIMIT", 5000)
    with pytest.raises(dl.OutOfReachError, match=r"default limit.*max_queries") as caught:
        dl.learn(dl.Oracle.boolean(noise, 100), 0.01, method=method)
    best = caught.value.best
    assert not best.certified and best.queries <= 5000 and 0.49 < best.error_bound < 0.7


def test_the_term_search_sees_for_itself_that_noise_is_hopeless():
    with pytest.raises(dl.OutOfReachError, match="method='auto'") as caught:
        dl.learn(dl.Oracle.boolean(noise, 100), 0.01, method="terms")
    assert caught.value.best.queries < 100_000


@pytest.mark.parametrize("epsilon", [1e-9, 1e-300])
def test_an_epsilon_that_no_certificate_reaches_is_refused_at_once(epsilon):
    with pytest.raises(dl.OutOfReachError, match="raise epsilon") as caught:
        dl.learn(random_dnf(2, 2, 60, seed=7), epsilon)
    assert caught.value.best.queries == 0
    assert dl.learn(random_dnf(2, 2, 8, seed=7), epsilon).certified
    assert dl.learn(random_dnf(2, 2, 60, seed=7), epsilon, max_queries=3000).error_bound < 0.01


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"epsilon": 0}, "epsilon is 0"),
        ({"epsilon": float("nan")}, "finite"),
        ({"delta": 1}, "delta is 1"),
        ({"method": "fourier"}, "give 'auto', 'terms', "),
        ({"max_queries": -1}, "max_queries"),
        ({"seed": "one"}, "seed"),
        ({"f": dl.Oracle.real(np.sum, 3)}, "must be Boolean"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(dl.ParameterError, match=message):
        dl.learn(**{"f": dl.DNF(3, []), "epsilon": 0.1} | arguments)


def test_progress_reports_stages_and_errors():
    reports = []
    result = dl.learn(random_dnf(4, 3, 50, seed=8), 0.01, progress=reports.append)
    assert {"terms", "certifying"} <= {report.stage for report in reports}
    assert reports[-1].queries == result.queries and reports[-1].error <= 0.01


def test_bounds_fail_no_more_often_than_delta_allows():
    """A correct learner fails this with probability below 0.0002: 35 or more of 100 at 1/5."""
    f = dl.DNF(64, [{1: 1, 2: 0, 3: 1, 4: 1}])
    results = [dl.learn(f, 0.062, 0.2, "terms", seed) for seed in range(100)]
    assert sum(not within_bound(result, f) for result in results) < 35
