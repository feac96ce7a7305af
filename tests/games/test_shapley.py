"""`shapley` against exact values. Seeds are fixed, and each threshold leaves a wide margin."""

import numpy as np
import pytest

import dnflearn as dl
import dnflearn_proofs as kit
from dnflearn.fast.games import shapley_in_table
from dnflearn.searches.games.coalitions import spread_over_sizes
from dnflearn.searches.games.kernel import Kernel
from support import all_points, random_dnf

N = 12
WEIGHTS = np.random.default_rng(0).normal(size=(N, 4))


def network(X):
    return np.tanh((2.0 * X - 1) @ WEIGHTS / 2 + 0.5) @ [1, -2, 1.5, 1] + 7


TRUTH = np.array(dl.exact.shapley_values(network(all_points(N))), float)


def test_the_conformance_check_passes():
    assert kit.check_shapley(lambda fn, n: dl.shapley(dl.Oracle.real(fn, n), 2**n).values)


def test_an_affordable_table_gives_every_figure_exactly():
    f = random_dnf(4, 3, 8, 0)
    result = dl.shapley(f, 256)
    assert result.exact and not any(result.margins) and "(exact)" in str(result)
    assert result.values == pytest.approx(np.array(dl.exact.shapley_values(f), float))
    assert result.banzhaf_values == pytest.approx(np.array(dl.exact.banzhaf_values(f), float))
    both = dl.shapley(dl.Oracle.boolean(lambda X: X[:, 0] & X[:, 2], 3))
    assert both.interactions == {(0, 2): 1.0}


@pytest.mark.parametrize("budget", [16, 31, 100, 600])
def test_values_sum_rightly_within_the_budget(budget):
    f = dl.Oracle.real(network, N)
    result, ends = dl.shapley(f, budget, seed=1), network(np.array([[0] * N, [1] * N]))
    assert result.queries == f.queries <= budget and not result.exact
    assert [result.baseline, result.baseline + result.values.sum()] == pytest.approx(ends)


def test_estimates_are_close_and_their_intervals_hold_them():
    """At a true coverage of 95%, under 87% of these 240 has a chance below 1 in 1,000."""
    results = [dl.shapley(dl.Oracle.real(network, N), 200, seed=seed) for seed in range(20)]
    errors = np.array([result.values - TRUTH for result in results])
    margins = np.array([result.margins for result in results])
    assert (errors**2).sum(axis=1).mean() < 0.01 * TRUTH @ TRUTH
    assert (np.abs(errors) <= margins).mean() > 0.87
    assert margins.mean() < 6 * np.abs(errors).mean()


def _held(worth, truth, budget, seeds):
    """Return a row for each seed, that says which intervals hold their true value."""
    f = dl.Oracle.real(worth, len(truth))
    ends = np.array([dl.shapley(f, budget, seed).intervals for seed in range(seeds)])
    return (ends[..., 0] - 1e-9 <= truth) & (truth <= ends[..., 1] + 1e-9)


@pytest.mark.parametrize(
    "worth",
    [
        lambda X: (X * np.arange(1.0, 8) ** 2).max(axis=1),
        lambda X: 1.0 * (X[:, :3].all(axis=1) | X[:, 2:6].all(axis=1)),
    ],
)
def test_intervals_hold_at_the_least_budget(worth):
    """At a true coverage of 95%, under 80% has a chance of 1 in 1,000 if a run fails as one."""
    assert _held(worth, shapley_in_table(worth(all_points(7))), 16, 40).mean() >= 0.8


def test_a_worth_that_only_all_players_have_is_shared_equally():
    f = dl.Oracle.boolean(lambda X: X.all(axis=1), 20)
    assert dl.shapley(f, 200, seed=1).values == pytest.approx([0.05] * 20)


@pytest.mark.parametrize(("worth", "budget"), [(network, 2 * N - 1), (lambda X: 0 * X[:, 0], 100)])
def test_no_interval_is_given_where_none_can_be_judged(worth, budget, tmp_path):
    result = dl.shapley(dl.Oracle.real(worth, N), budget, seed=1)
    assert result.margins is None and "95%" not in str(result)
    assert result.intervals.tolist() == [[-np.inf, np.inf]] * N
    dl.save(result, tmp_path / "values.json")
    assert dl.load(tmp_path / "values.json") == result


@pytest.mark.parametrize("entry", [dl.shapley, dl.approximate])
@pytest.mark.parametrize(("n", "budget"), [(N, 300), (8, 256)])
def test_a_journal_repeats_a_run_for_the_price_of_its_check(entry, n, budget, tmp_path):
    f = dl.Oracle.real(lambda X: np.tanh((X - 0.4) @ WEIGHTS[:n]).sum(axis=1), n)
    first, again, other = (entry(f, budget, seed, journal=tmp_path / "j") for seed in (1, 1, 2))
    assert again.polynomial == first.polynomial and again.queries == 64
    assert other.queries <= budget


def test_measurements_that_disagree_are_not_called_exact():
    X = [[0], [0], [1], [1]]
    assert dl.shapley(dl.Dataset(X, [0.1, 0.1, 5, 5])).exact
    result = dl.shapley(dl.Dataset(X, [0.0, 2, 5, 7]))  # Student's t at 2 degrees is 4.303.
    assert not result.exact and result.values == pytest.approx([5])
    assert result.margins == pytest.approx([4.303 * 2**0.5], rel=1e-3)


def test_huge_noisy_worths_scale_like_any_others():
    def margins(scale):
        rng = np.random.default_rng(0)
        f = dl.Oracle.real(lambda X: scale * (X.sum(axis=1) + rng.normal(size=len(X))), 3)
        return np.array(dl.shapley(f, 200, seed=1).margins) / scale

    assert margins(1e200) == pytest.approx(margins(1))


def test_a_sparse_game_of_many_players_is_found_with_its_interactions():
    f = dl.Oracle.real(lambda X: 30.0 * X[:, 7] + 20.0 * X[:, 7] * X[:, 150], n=200)
    result = dl.shapley(f, 600, seed=1)
    assert result.values[[7, 150]] == pytest.approx([40, 10])
    assert result.banzhaf_values[[7, 150]] == pytest.approx([40, 10])
    assert result.interactions == pytest.approx({(7, 150): 20})


@pytest.mark.parametrize("n", [5, 20])
def test_a_noisy_game_is_not_called_exact(n):
    rng = np.random.default_rng(0)
    f = dl.Oracle.real(lambda X: X @ np.arange(n) + rng.normal(size=len(X)), n)
    result = dl.shapley(f, 400, seed=1)
    assert not result.exact and min(result.margins) > 0
    assert (np.abs(result.values - np.arange(n)) < 2 * np.array(result.margins)).all()


def test_a_game_in_the_style_of_shapiq_is_taken_as_it_is():
    class Game:
        n_players = 3

        def __init__(self):
            self.player_name_lookup = {"a": 0, "b": 1, "c": 2}

        def __call__(self, coalitions):
            return 2.0 * (~coalitions[:, 0] & coalitions[:, 1])

    result = dl.shapley(Game())
    assert dict(zip(result.names, result.values, strict=True)) == {"a": -1, "b": 1, "c": 0}


@pytest.mark.parametrize(("n", "count"), [(5, 15), (6, 31), (6, 9), (100, 20), (70, 900)])
def test_pairs_are_distinct_and_as_many_as_asked(n, count):
    pairs = spread_over_sizes(n, count, np.random.default_rng(0))
    assert len(np.unique(np.concatenate([pairs, 1 - pairs]), axis=0)) == 2 * count


def test_the_kernels_closed_form_is_the_shapley_value_of_its_columns():
    signs, rng = 2.0 * all_points(5) - 1, np.random.default_rng(0)
    kernel = Kernel(rng.normal(-1, 0.5, 10), additive=0.3)
    columns = kernel.covariance(signs) - np.diag(kernel.noise(signs))[::-1]
    expected = np.array([shapley_in_table(column) for column in columns]).T
    assert kernel.with_values(signs) == pytest.approx(expected)
