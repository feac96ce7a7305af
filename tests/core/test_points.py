from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base import points, rigorous, validation
from dnflearn.inputs.distribution import Uniform


@given(st.integers(1, 300).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, 2**n - 1))))
def test_variable_i_is_column_i_and_bit_i(case):
    n, x = case
    bits = np.array([[x >> i & 1 for i in range(n)]], np.uint8)
    packed = points.from_integers([x], n)
    assert np.array_equal(points.unpack(packed, n), bits)
    assert np.array_equal(points.pack(bits), packed)
    assert points.to_integers(packed) == [x]
    assert points.to_frequency(x) == tuple(np.flatnonzero(bits[0]))
    assert points.to_mask(points.to_frequency(x)) == x


@pytest.mark.parametrize("n", [1, 63, 64, 65, 128, 1000])
def test_random_points_use_every_variable_and_no_other_bit(n):
    """A correct generator fails with probability below 2 ** -180."""
    drawn = Uniform(n).draw(np.random.default_rng(0), 200)
    assert points.to_integers(np.bitwise_or.reduce(drawn, keepdims=True)) == [2**n - 1]
    assert not np.bitwise_and.reduce(drawn).any()


def test_coins_follow_the_seed_and_count_their_bits():
    a, b = dl.Coins(5), dl.Coins(np.random.default_rng(5))
    assert list(a.vectors(3, 70)) == points.to_integers(b.points(3, 70))
    assert a.bits(0) == 0 and a.bits(9) < 512
    assert (a.spent, b.spent) == (219, 210)
    assert dl.Coins(5).bits(64) != dl.Coins(6).bits(64)


@pytest.mark.parametrize("value", [0.1, np.float32(0.1), np.float64(0.1), Fraction(1, 10)])
def test_a_float_means_the_decimal_that_it_prints_as(value):
    assert validation.rational("x", value) == Fraction(1, 10)


def test_numpy_integers_do_not_overflow():
    assert validation.rational("x", np.int64(2**62)) ** 2 == 2**124


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "0.1", None, True, 1j, 0, 1, -0.5])
def test_a_bad_probability_is_refused_by_name(value):
    with pytest.raises(dl.ParameterError, match="delta"):
        validation.probability("delta", value)


@given(st.fractions(min_value=Fraction(1, 10**30), max_value=10**30))
def test_ceil_log2_is_the_least_exponent(value):
    k = rigorous.ceil_log2(value)
    assert Fraction(2) ** (k - 1) < value <= Fraction(2) ** k


def test_ceilings_are_right_where_a_float_is_wrong():
    tiny = Fraction(1, 10**60)
    assert rigorous.ceil(lambda: rigorous.ball(49 + tiny).sqrt()) == 8
    assert rigorous.ceil(lambda: rigorous.ball(49 - tiny).sqrt()) == 7
    assert rigorous.ceil(lambda: rigorous.ball(49).sqrt()) == 7
    assert rigorous.is_positive(lambda: rigorous.ball(1 + tiny).log())
    assert not rigorous.is_positive(lambda: rigorous.ball(1 - tiny).log())
    with pytest.raises(ArithmeticError):
        rigorous.ceil(lambda: rigorous.ball(3).log().exp())
