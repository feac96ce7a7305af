"""The parameter formulas against the papers' text in 60-digit arithmetic, and the coins."""

from dataclasses import replace
from fractions import Fraction
from itertools import count, product

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.points import to_integers
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.draws import FixedCoins, Sample
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Constants,
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
    cheapest_constants,
)
from dnflearn.papers.parameters.base import cheap_values_of_c
from dnflearn.papers.parameters.prefix import bernstein_rate
from dnflearn.papers.sample_sizes import chebyshev_size, hoeffding_size, lemma10_bound
from dnflearn.papers.small_bias import SmallBias

mp = mpmath.mp.clone()
mp.dps = 60
F = Fraction
sizes = st.integers(1, 300)
thetas = st.builds(F, st.integers(1, 64), st.just(64))
deltas = st.builds(F, st.integers(1, 999), st.just(1000))
bounds = st.sampled_from([1, F(1, 1000), 7, 2000])


def real(x):
    return mp.mpf(x.numerator) / x.denominator


def ceil_ln(scale, argument):
    return int(mp.ceil(real(scale) * mp.log(real(argument))))


def ceil_log2(x):
    return next(k for k in count() if 2**k >= x)


@given(thetas, deltas, bounds)
def test_sample_sizes_are_the_least_that_the_bounds_allow(accuracy, delta, scale):
    m = hoeffding_size(accuracy, delta, scale)
    tails = [2 * mp.exp(-2 * real(size * accuracy**2 / scale**2)) for size in (m, m - 1)]
    assert tails[0] <= real(delta) < tails[1]
    m = chebyshev_size(accuracy, delta, scale)
    assert m - 1 < scale / (delta * accuracy**2) <= m


def test_sample_sizes_by_hand():
    assert hoeffding_size(1, 0.5) == 3
    assert (chebyshev_size(0.1, 0.1), chebyshev_size(0.1, 0.1, 0)) == (1000, 1)
    assert lemma10_bound(1, F(-1, 3), F(8, 9), 0) == 8
    assert lemma10_bound(5, F(1, 3), F(1, 2), F(1, 7)) == F(423, 70)


@given(sizes, thetas, deltas, bounds, st.integers(0, 1000))
def test_figures_1_and_2(n, theta, delta, bound, candidates):
    assert Figure1.at(n, theta * bound, bound) == Figure1(n, ceil_log2(1 + 2 * n / theta**2) + 1)
    size = ceil_ln(18 / theta**2, 2 * max(1, candidates) / delta)
    expected = Figure2(n, size, 2 * theta * bound / 3)
    assert Figure2.at(n, theta * bound, delta, candidates, bound) == expected
    size = ceil_ln(18 / theta**2, 16 * n / (delta * theta**2))
    assert Figure2.as_printed(n, theta, delta) == Figure2(n, size, 2 * theta / 3)


@given(sizes, thetas, bounds, st.integers(1, 124))
def test_figure3_and_its_cheapest_c(n, theta, bound, thousandths):
    c = F(thousandths, 1000)
    chosen = Figure3.at(n, theta * bound, bound, c)
    k, t = ceil_log2(1 + 1 / (c * theta**2)) + 1, ceil_ln(2 / (1 - 8 * c) ** 2, 4 * n)
    assert chosen == Figure3(n, k, t)
    best = Figure3.at(n, theta * bound, bound)
    assert best.queries <= chosen.queries
    assert best == Figure3.at(n, theta, c=1 / (theta**2 * (2 ** (best.k - 1) - 1)))


def figure4_by_the_text(n, theta, delta, constants, unscaled=None):
    c1, c2, d1, d2, c = vars(constants).values()
    gamma = 1 + (d1 + d2) * (1 / c1 + 1 / c2) - 2 * (d1 + 1 / c1) - (d2 + 1 / c2)
    assert gamma > 0
    assert c < min(1 / (18 * c1), 1 / (4 * c2))
    margin = mp.sqrt(4 + 2 * real(gamma)) - 2
    scale = real(6 / (c * delta * (unscaled or theta) ** 2))
    rounds = next(ell for ell in count(1) if ell >= mp.log(scale * ell) / (2 * margin**2))
    t = max(
        ceil_ln(2 / (1 - 4 * c2 * c) ** 2, 2 * n / d2), ceil_ln(2 / (1 - 18 * c1 * c) ** 2, 2 / d1)
    )
    quorum = int(mp.ceil(rounds * (real((1 - d1 - d2) * (1 - 1 / c1 - 1 / c2)) - margin)))
    return Figure4(n, ceil_log2(1 + 1 / (c * theta**2)) + 1, t, rounds, 2 * theta / 3, quorum)


@given(sizes, thetas, deltas, bounds, st.integers(4, 9), st.integers(10, 50))
def test_figure4(n, theta, delta, bound, c1, c2):
    constants = Constants(c1, c2, 0.01, 0.03, F(1, 201))
    expected = figure4_by_the_text(n, theta, delta, constants)
    arguments = n, theta * bound, delta, bound, constants
    assert Figure4.at(*arguments) == replace(expected, cutoff=2 * theta * bound / 3)
    assert Figure4.equation10_as_printed(*arguments) == replace(expected, cutoff=2 * theta * bound)


def test_lemma5_as_printed_scales_only_k():
    constants, half, delta = replace(PAPER_CONSTANTS, c=F(1, 73)), F(1, 2), F(1, 1000)
    assert Figure4.lemma5_as_printed(2, 1000, delta, 2000, constants).rounds == 1
    expected = figure4_by_the_text(2, half, delta, constants, unscaled=F(3))
    assert Figure4.lemma5_as_printed(2, 3, delta, 6, constants) == replace(expected, cutoff=2)
    assert Figure4.lemma5_as_printed(8, half, delta, 1) == Figure4.at(
        8, half, delta, constants=PAPER_CONSTANTS
    )


def test_a_quorum_that_is_a_whole_number():
    """Here Gamma = 41/200, so lambda = 1/10 exactly, and no enclosure could settle the ceiling."""
    constants = Constants(4, 4, F(1, 50), F(3, 100))
    assert (constants.gamma, constants.heavy_rate) == (F(41, 200), F(19, 40))
    assert [constants.quorum(rounds) for rounds in (8, 9, 80)] == [3, 4, 30]


def cost(p):
    return p.rounds * p.t * p.n * p.k * 2**p.k


@pytest.mark.parametrize(
    ("n", "theta", "delta"),
    [(1, F(1), F(1, 2)), (8, F(1, 2), F(1, 10)), (1000, F(1, 7), F(1, 10**6))],
)
def test_the_cheapest_constants_are_valid_and_beat_a_grid_of_others(n, theta, delta):
    best = cheapest_constants(n, theta, delta)
    assert best == cheapest_constants(n, 3 * theta, delta, bound=3)
    chosen = Figure4.at(n, theta, delta)
    assert chosen == figure4_by_the_text(n, theta, delta, best)
    grid = product((5, 7, 10), (12, 20, 35), (F(1, 30), F(1, 80)), (F(1, 10), F(1, 30)))
    others = [PAPER_CONSTANTS, *(Constants(*choice) for choice in grid)]
    assert cost(chosen) <= min(cost(Figure4.at(n, theta, delta, constants=c)) for c in others)


def test_the_search_proposes_the_same_constants_everywhere():
    """A seed gives the same run on any machine only if these do not move."""
    assert cheapest_constants(1, 1, 0.5) == Constants(5.935, 22.284, F(1, 34), F(1, 99), F(1, 255))
    assert cheapest_constants(1000, 0.125, 1e-6) == Constants(
        6.913, 12.486, F(1, 58), F(1, 58), F(64, 16383)
    )


def test_the_values_of_c_that_are_tried():
    assert cheap_values_of_c(F(1, 8), F(1)) == [F(1, 15), F(1, 31), F(1, 63), F(1, 127)]
    assert cheap_values_of_c(F(1, 15), F(1)) == [F(1, 31), F(1, 63), F(1, 127)]
    assert Figure3.at(1, 1, c=0.124).k == 5


def test_the_papers_constants_get_their_cheapest_c():
    assert (PAPER_CONSTANTS.gamma, PAPER_CONSTANTS.c_limit) == (F(7, 18), F(1, 72))
    best = cost(Figure4.at(8, 0.5, 0.1, constants=PAPER_CONSTANTS))
    fixed = [replace(PAPER_CONSTANTS, c=F(4, below)) for below in (300, 511, 700, 1023, 2047)]
    assert best == min(cost(Figure4.at(8, 0.5, 0.1, constants=choice)) for choice in fixed)
    assert PAPER_CONSTANTS.settle(8, F(1, 2), F(1, 10)) == (best, F(4, 1023))


@given(thetas, bounds, st.integers(1, 7))
def test_figure5(theta, bound, copies):
    code = LinearCode(3, [1, 2, 4] * copies)
    printed = ceil_log2(3 * copies / ((copies + 1) // 2 * theta**2)) + 1
    for build, k in [(Figure5.as_printed, printed), (Figure5.at, printed + 1)]:
        assert build(3, theta * bound, bound, code) == Figure5(3, k, code, SmallBias(3, k + 3))


def test_bernstein_rate_by_hand():
    assert bernstein_rate(F(1, 16), F(1, 8), F(1), step=2) == F(3, 272)
    assert bernstein_rate(F(1, 16), F(1, 2), F(3, 4), step=3) == F(6, 215)


@given(sizes, thetas, deltas, bounds)
def test_kushilevitz_mansour_meets_its_union_bound_with_no_group_to_spare(n, theta, delta, bound):
    p = KushilevitzMansour.at(n, theta * bound, delta, bound)
    assert theta * bound / 512 <= p.unit < theta * bound / 256
    heavy, light = (theta - p.unit / bound) ** 2, (theta / 2 + p.unit / bound) ** 2
    cutoff = p.cutoff / bound**2
    assert light < cutoff < heavy
    assert p.most <= 1 / light < p.most + 1
    tests = len(p.windows) * p.most * 2**p.step
    assert p.groups == ceil_ln(1 / bernstein_rate(light, cutoff, heavy, p.step), tests / delta)


@given(sizes, st.integers(1, 12))
def test_the_windows_cover_the_variables_and_only_the_first_is_short(n, step):
    p = KushilevitzMansour(n, step, 3, 1, 1)
    assert [i for window in p.windows for i in window] == list(range(n))
    assert 0 < len(p.windows[0]) <= step
    assert all(len(window) == step for window in p.windows[1:])
    assert p.queries == sum(6 * 2 ** len(window) for window in p.windows)


def test_kushilevitz_mansours_queries_grow_about_as_n_over_theta_cubed():
    base, wider, finer = (
        KushilevitzMansour.at(n, theta, 0.01).queries
        for n, theta in [(100, F(1, 8)), (1000, F(1, 8)), (100, F(1, 64))]
    )
    assert 10 / 2 < wider / base < 10 * 2
    assert 8**3 / 2 < finer / base < 8**3 * 2


def test_the_costs_that_the_figures_formulas_give():
    assert [Figure1.at(*case).queries for case in [(8, 0.5), (100, 0.1)]] == [2048, 6_553_600]
    assert [Figure3.at(*case).queries for case in [(8, 0.5), (100, 0.1)]] == [29_952, 13_651_968]
    assert Figure2.as_printed(2, 0.9, 0.1).queries == 133
    assert Figure2.at(2, 0.9, 0.1, candidates=1).queries == 67
    assert Figure5.at(100, 0.5).queries == 756 * 256
    assert Figure5.as_printed(100, 0.5).queries == 756 * 128
    assert KushilevitzMansour.at(1, 1, 0.01).step == 1


def examples(n):
    code = LinearCode(n, [1 << i for i in range(n)])
    return [
        Figure1(n, 2),
        Figure2(n, 3, 1),
        Figure3(n, 2, 1),
        Figure4(n, 1, 1, 2, 1, 1),
        Figure5(n, 2, code, SmallBias(n, 1)),
        KushilevitzMansour(n, 1, 1, 1, 1),
    ]


@pytest.mark.parametrize(
    "p", [*examples(2), *examples(70), Figure2(70, 1000, 1), KushilevitzMansour(70, 3, 99, 1, 1)]
)
def test_the_predicted_random_bits_are_the_ones_spent(p):
    coins = dl.Coins(5)
    assert p.draw(coins) == p.draw(dl.Coins(5))
    assert coins.spent == p.random_bits


@pytest.mark.parametrize("p", examples(2))
def test_every_draw_is_listed_once(p):
    draws = list(p.every_draw())
    assert len(draws) == 2**p.random_bits
    if not isinstance(p, Figure5):  # Its generator maps several seeds to one column.
        assert len(set(draws)) == len(draws)


def test_figure5_draws_its_columns_from_the_generator():
    p = Figure5.at(9, 1)
    first, second, *_ = dl.Coins(3).vectors(p.k, p.generator.seed_bits)
    assert p.draw(dl.Coins(3)).R[:2] == (p.generator.vector(first), p.generator.vector(second))
    assert {coins.shift for coins in examples(2)[4].every_draw()} == {0, 1, 2, 3}


def test_fixed_coins_deal_their_bits_in_order():
    coins = FixedCoins(0b101_11_00_10)
    assert (coins.vectors(3, 2), to_integers(coins.points(1, 3))) == ((2, 0, 3), [5])


@pytest.mark.parametrize("size", [30, 3000])
@pytest.mark.parametrize("free", [range(130), range(60, 70), range(64, 128), range(5, 5)])
def test_a_sample_is_the_same_in_any_batches_and_fills_its_free_variables(size, free):
    """Each of 130 bits is constant by chance with probability at most 2**-29."""
    sample = Sample.draw(dl.Coins(0), size, 130, free)
    points = list(sample)
    assert [x for batch in sample.batches(7) for x in to_integers(batch)] == points
    assert len(points) == len(sample) == size
    for i in range(130):
        assert {x >> i & 1 for x in points} == ({0, 1} if i in free else {0})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Figure1(0, 1), "n is 0"),
        (lambda: Figure1(10**6 + 1, 1), "number of variables"),
        (lambda: Figure1(2, 1.5), "k must be an integer"),
        (lambda: Figure2(2, 1, 0), "cutoff is 0"),
        (lambda: Figure1.at(2, 0), "theta is 0"),
        (lambda: Figure1.at(2, 0.5, -1), "bound is -1"),
        (lambda: Figure1.at(2, 1.01), "theta is 1.01, and no coefficient can exceed"),
        (lambda: Figure2.at(2, 0.5, 1, 3), "delta is 1"),
        (lambda: Figure2.at(2, 0.5, 0.1, -1), "candidates is -1"),
        (lambda: Figure3.at(2, 0.5, c=0.125), "c is 1/8; give a value below 1/8"),
        (lambda: Figure3.at(2, 0.5, c=0), "c is 0"),
        (lambda: Figure4.at(2, 0.5, 0), "delta is 0"),
        (lambda: Constants(3, 3, 0.1, 0.1), "Gamma > 0"),
        (lambda: Constants(4, 4, 0.125, 0.125), "Gamma > 0"),
        (lambda: Constants(0.5, 0.1, 3, 3), "1/c1 \\+ 1/c2 < 1"),
        (lambda: Constants(2, 0.01, 0.75, 0.75), "delta1 \\+ delta2 < 1"),
        (lambda: Constants(4, 18, 0, 0.1), "delta1 is 0"),
        (lambda: Constants(4, 10, 0.01, 0.01, F(1, 72)), "below 1/72"),
        (lambda: Constants(4, 20, 0.01, 0.01, F(1, 80)), "below 1/80"),
        (lambda: replace(PAPER_CONSTANTS, c=0), "c is 0"),
        (lambda: Figure5.at(3, 1, code=LinearCode(2, [1, 2])), "code is for 2 bits"),
        (lambda: Figure5(2, 1, LinearCode(2, [1, 2]), SmallBias(3, 1)), "generator for 3"),
        (lambda: Figure5(2, 0, LinearCode(2, [1, 2]), SmallBias(2, 1)), "k is 0"),
        (lambda: KushilevitzMansour(2, 13, 1, 1, 1), "step is 13"),
        (lambda: KushilevitzMansour(2, 1, 0, 1, 1), "groups is 0"),
        (lambda: KushilevitzMansour(2, 1, 1, 1, 1, 0.1), "power of two"),
        (lambda: Sample.of([4], 2), "stray value"),
        (lambda: hoeffding_size(0, 0.1), "accuracy is 0"),
        (lambda: hoeffding_size(0.1, 0.1, 0), "width is 0"),
        (lambda: chebyshev_size(0.1, 2), "delta is 2"),
        (lambda: chebyshev_size(0.1, 0.1, -1), "variance is -1"),
        (lambda: lemma10_bound(0, 1, 1, 0), "m is 0"),
        (lambda: lemma10_bound(1, 0, 1, 0), "mean is 0"),
        (lambda: lemma10_bound(1, 1, 1, -1), "dependence is -1"),
    ],
)
def test_bad_parameters_are_refused(call, message):
    with pytest.raises(dl.ParameterError, match=message):
        call()


def test_enumeration_has_a_limit():
    assert next(Figure1(16, 2).every_draw()) == (0, 0)
    with pytest.raises(dl.LimitError, match="Figure 1 spends 33 random bits"):
        Figure1(11, 3).every_draw()


@pytest.mark.parametrize(("n", "k", "fits"), [(2, 22, 1), (2, 23, 0), (256, 20, 1), (257, 20, 0)])
def test_tables_of_signs_have_a_limit(n, k, fits):
    f = dl.Oracle.boolean(len, n)
    five = Figure5(n, k, LinearCode(n, [1 << i for i in range(n)]), SmallBias(n, 1))
    for p in (Figure1(n, k), Figure3(n, k, 1), Figure4(n, k, 1, 1, 1, 1), five):
        if fits:
            p.admit(f, p.draw(dl.Coins(0)), 10**10)
        else:
            with pytest.raises(dl.LimitError, match=f"a table of {n} x 2\\*\\*{k} signs"):
                p.admit(f, p.draw(dl.Coins(0)), 10**10)
