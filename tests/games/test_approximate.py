"""`approximate`: exact recovery, the honesty of its estimate, noise, rows and journals."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import dnflearn as dl
from support import all_points, random_bits


def sparse(n, count, degrees, seed=0):
    rng = np.random.default_rng(seed)
    keys = [rng.choice(n, rng.choice(degrees), replace=False).tolist() for _ in range(count)]
    values = rng.uniform(0.5, 2, count) * rng.choice([-1, 1], count)
    return dl.SparsePolynomial(n, dict(zip(map(tuple, map(sorted, keys)), values, strict=True)))


def smooth(X):
    return np.tanh((2.0 * X - 1) @ (1 / np.arange(1, X.shape[1] + 1)) + 0.5)


def unexplained(result, fn, n):
    X = random_bits(4000, n, 99)
    y = fn(X)
    return np.mean((result.predict(X) - y) ** 2) / y.var()


@pytest.mark.parametrize(("n", "budget"), [(10, 2000), (30, 36), (30, 45), (30, 2000), (200, 900)])
def test_a_linear_game_takes_about_two_queries_a_player(n, budget):
    weights = np.random.default_rng(n).normal(size=n)
    result = dl.approximate(dl.Oracle.real(lambda X: 1e6 + X @ weights, n), budget, seed=1)
    assert result.exact and result.queries <= max(2 * n, n + 30)
    assert [result.coefficients[i,] for i in range(n)] == pytest.approx(-weights / 2, abs=1e-8)
    assert result.polynomial.size == n + 1


@pytest.mark.parametrize(("n", "count", "degrees"), [(40, 15, [1, 2, 3]), (64, 5, [9, 30])])
def test_a_sparse_function_of_any_degree_is_recovered_early(n, count, degrees):
    target = sparse(n, count, degrees)
    result = dl.approximate(dl.Oracle.real(target.predict, n), 20_000, seed=1)
    assert result.exact and result.queries < 3000
    assert result.coefficients == pytest.approx(dict(target.coefficients))


def test_a_rare_term_is_not_mistaken_for_an_exact_fit():
    for fn in (lambda X: X[:, 0] + 9.0 * X[:, :25].all(axis=1), lambda X: 0.0 * X[:, 0]):
        result = dl.approximate(dl.Oracle.real(fn, 30), 300, seed=1)
        assert not result.exact and result.queries == 300


def test_the_estimate_is_near_the_truth_and_more_queries_help():
    f = dl.Oracle.real(smooth, 25)
    small, large = (dl.approximate(f, budget, seed=2) for budget in (200, 1000))
    error = unexplained(large, smooth, 25)
    assert error < unexplained(small, smooth, 25) / 2 and error < 0.02
    assert 0.5 < large.unexplained / error < 2.5
    assert "estimated on 100 held-out points" in str(large) and f.queries == 1200


@pytest.mark.parametrize("n", [7, 30])
def test_noise_is_left_out_of_the_fit_and_counted_in_the_estimate(n):
    target, rng = sparse(n, 5, [1, 2]), np.random.default_rng(0)
    noisy = dl.Oracle.real(lambda X: target.predict(X) + rng.normal(size=len(X)), n)
    result = dl.approximate(noisy, 1000, seed=1)
    share = 1 / (1 + sum(c * c for c in target.coefficients.values()))
    assert unexplained(result, target.predict, n) < share / 10
    assert not result.exact and result.unexplained == pytest.approx(share, rel=0.4)


def test_an_affordable_table_is_read_and_true_is_minus_one():
    table = dl.TruthTable(np.random.default_rng(0).random(256) < 0.5)
    result = dl.approximate(table, 256, seed=1)
    assert result.exact and result.queries == 256 and "whole table" in str(result)
    assert result.predict(all_points(8)) == pytest.approx(1 - 2.0 * table.values)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_does_not_matter(scale):
    plain = dl.approximate(dl.Oracle.real(smooth, 12), 100, seed=1)
    scaled = dl.approximate(dl.Oracle.real(lambda X: scale * smooth(X), 12), 100, seed=1)
    assert scaled.unexplained == pytest.approx(plain.unexplained, rel=0.05)


def test_measured_rows_are_fitted_under_their_own_distribution():
    X = (np.random.default_rng(0).random((1200, 20)) < 0.2).astype(int)
    y = 2.0 * X[:, 0] - X[:, 1] + 3.0 * X[:, 2] * X[:, 3] * X[:, 0]
    noise = np.random.default_rng(1).normal(0, 0.1, 800)
    names = [f"site{i}" for i in range(20)]
    result = dl.approximate(dl.Dataset(X[:800], y[:800] + noise, names=names), seed=1)
    assert np.mean((result.predict(X[800:]) - y[800:]) ** 2) < 0.003
    assert result.queries == 0 and "site0 ^ site2 ^ site3" in str(result)
    assert dl.approximate(dl.Dataset(X, y), seed=1).exact


def test_bad_input_is_refused():
    rows = random_bits(8, 3, 0)
    for data, cause in [
        (dl.Dataset(rows, list("abababab")), "numbers"),
        (dl.Dataset(rows[:2], [1, 2]), "rows"),
    ]:
        with pytest.raises(dl.ParameterError, match=cause):
            dl.approximate(data)
    with pytest.raises(dl.LimitError, match="at least 16"):
        dl.approximate(dl.Oracle.real(smooth, 30), 15)
    with pytest.raises(dl.LimitError, match="5,000"):
        dl.approximate(dl.Oracle.real(smooth, 5001), 100)


@pytest.mark.parametrize("entry", [dl.approximate, dl.shapley])
def test_journals_workers_progress_and_saving(entry, tmp_path):
    f, seen = dl.Oracle.real(smooth, 14, label="smooth", deterministic=True), []
    with ThreadPoolExecutor(2) as pool:
        first = entry(f, 120, journal=tmp_path / "j", executor=pool, progress=seen.append)
    again = entry(f, 120, journal=tmp_path / "j")
    assert seen[-1].queries == first.queries > 100 and again.queries < first.queries / 2
    assert again.polynomial == first.polynomial
    X = random_bits(9, 14, 0)
    assert entry(f, 120, first.seed).predict(X) == pytest.approx(first.predict(X), abs=1e-3)
    dl.save(first, tmp_path / "result.json")
    assert dl.load(tmp_path / "result.json") == first


@pytest.mark.parametrize(("bound", "theta"), [(None, 0.001), (1, 0.001), (1, 0.04)])
def test_heavy_coefficients_fall_back_on_the_fit(bound, theta):
    f = dl.Oracle.real(smooth, 25, bound)
    found, fit = dl.heavy_coefficients(f, theta, 0.01, 1, 1000), dl.approximate(f, 1000, seed=1)
    listed = {key: value for key, value in fit.coefficients.items() if abs(value) >= 0.75 * theta}
    assert not found.certified and found.queries <= 1000
    assert min(map(abs, found.coefficients.values())) >= theta / 2
    best = unexplained(dl.SparsePolynomial(25, listed), smooth, 25)
    assert unexplained(found, smooth, 25) < 1.3 * best


@pytest.mark.parametrize("entry", [dl.approximate, dl.shapley])
def test_a_function_that_never_changed_is_said_to_hide_rare_events(entry):
    rare = dl.DNF(40, [{i: i % 2 for i in range(30)}])
    assert "rare event" in str(entry(rare, 100, seed=1))
    assert "rare event" not in str(entry(dl.DNF(40, [{0: 1}]), 100, seed=1))


def test_a_boolean_function_is_checked_for_longer_before_the_run_ends():
    f = dl.DNF(30, [{0: 1}, {1: 1, 2: 0, 3: 1, 4: 0, 5: 1}])
    for seed in range(4):  # The 300 checks miss its 1 point in 64 once in 100 runs.
        assert dl.approximate(f, 3000, seed).polynomial.size == 64


def test_repeated_rows_do_not_flatter_the_estimate():
    """The values are noise, so nothing can be predicted at a new point."""
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (60, 30)), rng.normal(size=60)
    result = dl.approximate(dl.Dataset(X.repeat(8, axis=0), y.repeat(8)), seed=1)
    assert not result.exact and result.unexplained > 0.3


def test_rows_that_make_up_the_whole_table_give_its_spectrum():
    result = dl.approximate(dl.Dataset([[0, 0], [1, 0], [0, 1], [1, 1]], [0.0, 1, 2, 7]))
    assert result.exact and result.coefficients == {(): 2.5, (0,): -1.5, (1,): -2, (0, 1): 1}
