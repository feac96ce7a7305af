"""The formulas behind the error and spectrum certificates, against fractions and hand values."""

import math
import warnings
from fractions import Fraction as F
from itertools import count

import numpy as np
import pytest

from dnflearn.certificates import betting as certificate
from dnflearn.certificates.account import attempt_share
from dnflearn.certificates.spectrum import inequalities as bounds


def wealth(mistakes, points, p):
    return sum(
        stake * r**mistakes * ((1 - r * p) / (1 - p)) ** (points - mistakes)
        for stake, r in certificate.BETS
    )


def test_the_stakes_sum_to_one_and_every_ratio_bets_on_a_smaller_error():
    stakes, ratios = zip(*certificate.BETS, strict=True)
    assert sum(stakes) == 1
    assert list(ratios) == sorted(set(ratios))
    assert ratios[0] == 0
    assert ratios[-1] < 1


@pytest.mark.parametrize("p", [F(1, 3), F(2, 7)])
def test_the_bet_is_fair(p):
    outcomes = [certificate.wealth(k, 5, p, F) for k in range(6)]
    assert outcomes == [wealth(k, 5, p) for k in range(6)]
    assert sum(math.comb(5, k) * p**k * (1 - p) ** (5 - k) * w for k, w in enumerate(outcomes)) == 1


def test_the_attempts_share_delta():
    for last in (1, 2, 9):
        spent = sum(attempt_share(F(1, 7), i) for i in range(1, last + 1))
        assert spent == F(1, 7) * last / (last + 1)


def test_a_wealth_of_exactly_one_over_delta_excludes():
    assert certificate.excludes(0, 0, F(1, 2), F(1))
    assert not certificate.excludes(0, 0, F(1, 2), 1 - F(1, 10**20))


@pytest.mark.parametrize("mistakes", [0, 1, 4])
@pytest.mark.parametrize("p", [F(9, 10), F(1, 3), F(1, 10)])
@pytest.mark.parametrize("delta", [F(9, 10), F(1, 20)])
def test_points_needed_is_the_least(mistakes, p, delta):
    least = next(m for m in count(mistakes) if wealth(mistakes, m, p) * delta >= 1)
    assert certificate.points_needed(mistakes, p, delta) == least


@pytest.mark.parametrize(("mistakes", "points", "digit"), [(0, 10, 3), (3, 200, 4), (0, 900, 5)])
def test_the_error_bound_is_the_least_of_three_digits(mistakes, points, digit):
    bound, step = certificate.error_bound(mistakes, points, F(1, 200)), F(1, 10**digit)
    assert bound / step in range(100, 1000)
    assert wealth(mistakes, points, bound - step) < 200 <= wealth(mistakes, points, bound)


def test_the_ends_of_the_error_bound():
    assert (
        certificate.error_bound(5, 5, F(1, 2)) == certificate.error_bound(9999, 10**4, F(1, 9)) == 1
    )
    assert certificate.error_bound(0, 10**20, F(1, 2)) == F(1, 10**16)


def test_the_sizes_that_a_change_of_bets_would_move():
    sizes = [certificate.points_needed(k, F(1, 1000), F(1, 200)) for k in (0, 3, 30, 300, 30_000)]
    assert sizes == [5831, 14250, 56179, 376686, 30758922]


def test_the_spectrums_budgets():
    assert bounds.shares(F(1, 5)) == (F(1, 20), F(3, 20))
    assert bounds.survey_shares(F(1, 5)) == (F(7, 40), F(1, 40))
    assert bounds.estimation(F(1, 5)) == (F(1, 80), F(7, 40), F(1, 40))
    assert bounds.tolerated_error(F(1, 5)) == F(1, 40)
    assert bounds.listing_threshold(F(1, 5)) == F(3, 20)


@pytest.mark.parametrize("size", [1, 8])
@pytest.mark.parametrize(("total", "cosets", "stake"), [(0, 50, F(9, 10)), (F(7, 2), 90, F(1, 3))])
def test_the_mean_bound_is_where_the_tail_bound_reaches_delta(total, cosets, stake, size):
    mean = bounds.mean_bound(F(total), cosets, size, stake, F(1, 20))
    chernoff = math.exp(-stake * cosets * size * mean) / (1 - stake) ** total
    assert chernoff == pytest.approx(0.05 ** (1 + (size - 1) * mean), rel=1e-12, abs=0)
    assert bounds.mean_bound(F(cosets * size), cosets, size, stake, F(1, 20)) == 1


def test_the_miss_probability_is_attained_by_a_variable_of_two_values():
    chance, peak, other = F(1, 5), F(1, 10), F(7, 20)
    theta = chance * peak + (1 - chance) * other
    variance = chance * (1 - chance) * (other - peak) ** 2
    assert bounds.miss_probability(peak, theta, variance) == chance
    assert bounds.miss_probability(other, theta, variance) == 1
    assert bounds.miss_probability(theta, theta, F(0)) == 1


def test_gains():
    steps = np.array([F(-3), F(-1, 2), F(0), F(1, 2), F(3)])
    assert bounds.gains(steps).tolist() == [F(2, 17), F(8, 13), 1, F(13, 8), F(17, 2)]


def test_a_value_is_pinned_when_both_bets_reach_two_over_delta():
    """The rate is 6, so the steps are 6 (1/2 +- offset), and a fair gain is 5/2."""
    rows = np.array([[F(0), F(0)], [F(1, 6), F(1, 6)], [F(-1, 6), F(-1, 6)], [F(1), F(-1)]])
    for wealth_needed, shown in [(4, [1, 1, 1, 0]), (4 + F(1, 10**9), [1, 0, 0, 0]), (12, [0] * 4)]:
        found = bounds.pinned(rows, F(1, 2), F(1, 12), 2 / F(wealth_needed))
        assert found.dtype == bool
        assert found.tolist() == shown


def test_a_wealth_past_the_range_of_floats_is_judged_silently():
    rows = np.array([[0.0] * 2000, [9.0] * 2000])
    with np.errstate(all="warn"), warnings.catch_warnings(action="error"):
        assert bounds.pinned(rows, 1.0, 0.01, F(1, 100)).tolist() == [True, False]
    assert bounds.pinned(np.zeros((0, 3)), 1.0, 1.0, F(1, 2)).dtype == bool
