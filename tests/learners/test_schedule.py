"""The boosters' constants, against their definitions in floats and in fractions."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnflearn.learners import schedule
from dnflearn.learners.attributes import pairs_per_round, search_queries
from dnflearn.learners.schedule import Schedule
from dnflearn.learners.weak_parity import repetitions

small = st.integers(2, 500).map(lambda d: Fraction(1, d)) | st.just(Fraction(2, 7))
gammas = st.integers(4, 90).map(lambda d: Fraction(1, d))


@pytest.mark.parametrize(
    "gamma", [Fraction(1, 4), Fraction(1, 6), Fraction(2, 9), Fraction(1, 10), Fraction(1, 60)]
)
@pytest.mark.parametrize("k", [1, 3, 5, 9, 15, 41])
def test_weights_are_the_scaled_binomials_rounded_down(gamma, k):
    plan, p = Schedule(gamma, k, Fraction(1, 1 << 20)), Fraction(1, 2) + gamma
    assert plan.unit == 1 << 22
    for i in range(k):
        m = k - i - 1
        alphas = [
            math.comb(m, j) * p**j * (1 - p) ** (m - j) if 0 <= j <= m else 0
            for j in range(k // 2, k // 2 - i - 1, -1)
        ]
        weights = plan.weights(i)
        assert max(weights) == plan.unit
        for alpha, weight in zip(alphas, weights, strict=True):
            assert 0 <= plan.unit * alpha / max(alphas) - weight <= (alpha > 0)


def test_advantage():
    assert [1 / schedule.advantage(s, c) for s, c in [(1, 1), (3, 1), (3, 4)]] == [6, 14, 56]


@given(gammas, small, small)
def test_schedule_is_the_least_that_its_bounds_allow(gamma, error, slack):
    plan = schedule.schedule(gamma, error, slack)
    needed = math.log(1 / error) / (2 * gamma**2)
    assert plan.gamma == gamma
    assert plan.stages % 2 == 1
    assert needed <= plan.stages < needed + 2
    assert plan.theta.numerator == plan.theta.denominator.bit_count() == 1
    spent = (2 * plan.theta) ** 2 * 4 * plan.stages / (1 - 2 * gamma)
    assert spent <= slack**2 < 4 * spent


def test_theta_changes_exactly_at_its_bound():
    gamma, error = (
        Fraction(1, 4) + Fraction(1, 8),
        Fraction(9, 10),
    )  # One stage, and 1 - 2 gamma = 1/4.
    assert schedule.schedule(gamma, error, Fraction(1, 2)).theta == Fraction(1, 16)
    assert schedule.schedule(gamma, error, Fraction(499, 1000)).theta == Fraction(1, 32)


@given(gammas, small)
def test_budgets_of_both_boosters(gamma, epsilon):
    quarter = Fraction(1, 4)
    outer = schedule.schedule(quarter, epsilon / 4, epsilon / 4)
    inner = schedule.schedule(gamma, quarter, outer.theta)
    plain = schedule.schedule(gamma, epsilon / 4, epsilon / 4)
    assert schedule.comb_schedules(gamma, epsilon) == (outer, inner)
    assert schedule.majority_schedule(gamma, epsilon) == plain


@given(small, small, st.integers(1, 5000))
def test_sample_sizes(a, delta, n):
    assert schedule.final_test_size(a, delta) == math.ceil(32 / a * math.log(1 / delta))
    assert 0 <= 3 * a * n / 4 - schedule.final_test_cut(a, n) < 1
    kept = math.ceil(128 * math.log(1 / delta))
    assert schedule.filter_sizes(a, delta) == (kept, math.ceil(2 * kept / a), 3 * kept // 16)
    assert pairs_per_round(n, a, delta) == math.ceil(2 / a * math.log(2 * n / delta))


@pytest.mark.parametrize(
    ("n", "r", "steps"), [(1, 0, 0), (1, 1, 0), (8, 3, 3), (9, 3, 4), (9, 9, 4)]
)
def test_search_queries(n, r, steps):
    pairs = pairs_per_round(n, Fraction(1, 10), Fraction(1, 5))
    assert search_queries(n, r, 0.1, 0.2) == 2 * pairs * (r + 1) + r * steps


@given(st.sampled_from([Fraction(1, 2), Fraction(3, 4), Fraction(1, 4)]), small)
def test_repetitions_are_the_fewest(miss, delta):
    runs = repetitions(miss, delta)
    assert miss**runs <= delta / 2 < miss ** (runs - 1)
