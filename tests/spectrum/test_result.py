"""What a spectrum offers, against brute-force definitions."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from support import all_points

N = 4
POINTS = all_points(N)
results = st.dictionaries(
    st.sets(st.integers(0, N - 1)).map(lambda s: tuple(sorted(s))), st.integers(-8, 8).map(float)
).map(lambda coefficients: read_whole(dl.SparsePolynomial(N, coefficients)))


def read_whole(polynomial):
    return dl.SpectrumResult(polynomial, True, 16, 0.1, 0.01, table=polynomial.predict(POINTS))


def result_of(n, coefficients, names=None, certified=True):
    return dl.SpectrumResult(dl.SparsePolynomial(n, coefficients, names), certified, 16, 0.1, 0.01)


def shapley(worth):
    totals, orders = np.zeros(N), list(permutations(range(N)))
    for order in orders:
        members = 0
        for i in order:
            totals[i] += worth(members | 1 << i) - worth(members)
            members |= 1 << i
    return totals / len(orders)


@given(results)
def test_influences_are_mean_squared_half_differences(result):
    values = result.predict(POINTS)
    expected = [np.mean((values - values[np.arange(16) ^ 1 << i]) ** 2) / 4 for i in range(N)]
    assert result.influences() == pytest.approx(expected)
    assert result.polynomial.influences() == pytest.approx(expected)


@given(results)
def test_shapley_values_of_the_set_function(result):
    expected = shapley(result.predict(POINTS).__getitem__)
    assert result.shapley_values() == pytest.approx(expected)
    assert result.polynomial.shapley_values() == pytest.approx(expected)


@given(results, st.integers(0, 15))
def test_shapley_values_at_a_point(result, x):
    values = result.predict(POINTS)
    expected = shapley(lambda members: values[(np.arange(16) ^ x) & members == 0].mean())
    assert result.shapley_values(POINTS[x]) == pytest.approx(expected)
    assert result.polynomial.shapley_values(POINTS[x]) == pytest.approx(expected)


def test_light_coefficients_count_and_true_is_worth_one():
    result = dl.heavy_coefficients(dl.Oracle.boolean(lambda X: X.all(axis=1), 10), 0.01, seed=0)
    assert list(result.coefficients) == [()]
    assert result.shapley_values() == pytest.approx([0.1] * 10)
    assert result.shapley_values([1] * 10).sum() == pytest.approx(1 - 2**-10)
    assert result.influences() == pytest.approx([2**-9] * 10)


def test_a_list_alone_refuses_what_it_does_not_determine(tmp_path):
    dl.save(dl.heavy_coefficients(dl.DNF(2, [{0: 1, 1: 1}]), 0.9, seed=0), tmp_path / "cut.json")
    searched = dl.heavy_coefficients(dl.DNF(60, [dict.fromkeys(range(10), 1)]), 0.5, seed=0)
    for result in (searched, dl.load(tmp_path / "cut.json")):
        for question in (result.influences, result.shapley_values):
            with pytest.raises(dl.ParameterError, match=r"dl\.shapley"):
                question()
        with pytest.raises(dl.ParameterError, match=r"dl\.shapley"):
            dl.plot.influences(result)


@pytest.mark.parametrize("x", [[0, 1], [[0, 1, 0, 1]], [0, 1, 2, 0], [[0], [0, 1]]])
def test_a_bad_point_is_refused(x):
    with pytest.raises(dl.ParameterError, match="point"):
        result_of(N, {(0,): 1.0}).shapley_values(x)


def test_long_lists_and_long_frequencies_are_cut_unless_all_is_asked_for():
    result = result_of(200, {tuple(range(128)): -2.0, **{(i,): 1.0 for i in range(50)}})
    lines = str(result).splitlines()
    assert lines[2].endswith("x9 ^ ... (128 variables)")
    assert lines[-1].endswith("and 31 more")
    assert max(map(len, lines)) <= 100
    assert len(result.text(None).splitlines()) == 53
    assert "x127" in result.text(None)


def test_an_uncertified_or_empty_result_says_so():
    assert str(result_of(3, {}, certified=False)) == (
        "0 coefficients at theta = 0.1 (NOT certified); 16 queries"
    )


def test_names_stay_text_in_a_notebook():
    page = result_of(2, {(0, 1): 1.0}, ["<script>", "a&b"])._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "a&amp;b" in page
