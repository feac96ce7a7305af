"""Both transforms and table spectra against the definition."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import exact, fast
from dnflearn.base.points import to_frequency
from dnflearn.fast import transform
from support import brute_spectrum, random_dnf

both = pytest.mark.parametrize("backend", [exact, fast], ids=["exact", "fast"])
fractions = st.builds(Fraction, st.integers(), st.integers(1, 50))


def tables(entries):
    return st.integers(0, 5).flatmap(lambda k: st.lists(entries, min_size=2**k, max_size=2**k))


def by_definition(values):
    return [
        sum(value * (-1) ** (z & p).bit_count() for p, value in enumerate(values))
        for z in range(len(values))
    ]


def listed(result):
    return result if isinstance(result, list) else result.tolist()


@both
@pytest.mark.parametrize("bits", [3, 22, 51, 62, 64, 200])
@given(data=st.data())
def test_integers_of_any_size_are_exact(backend, bits, data):
    near_the_end = st.integers(2**bits - 3, 2**bits)
    values = data.draw(tables(st.integers(-(2**bits), 2**bits) | near_the_end))
    result = listed(backend.walsh_hadamard(values))
    assert result == by_definition(values)
    assert {type(value) for value in result} == {int}


@both
@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "i4", "u4", "i8", "u8", ">i8"])
def test_the_ends_of_each_integer_type_do_not_wrap(backend, kind):
    low, high = np.iinfo(kind).min, np.iinfo(kind).max
    rows = [[high] * 8, [low] * 8, [low, high, high, low, 1, 0, high, high - 1]]
    result = backend.walsh_hadamard(np.array(rows, kind))
    assert listed(result) == [by_definition(row) for row in rows]


@pytest.mark.parametrize("bits", [24, 53, 63])
@pytest.mark.parametrize("excess", [-1, 0, 1])
def test_sums_at_the_edge_of_each_working_type(bits, excess):
    values = [2 ** (bits - 1), 2 ** (bits - 1) + excess]
    assert fast.walsh_hadamard(values).tolist() == by_definition(values)


@both
@given(tables(fractions))
def test_fractions_stay_exact(backend, values):
    assert listed(backend.walsh_hadamard(values)) == by_definition(values)


def test_exact_reads_a_float_as_its_binary_value():
    assert exact.walsh_hadamard([0.1, 1]) == [Fraction(0.1) + 1, Fraction(0.1) - 1]
    assert exact.walsh_hadamard([0.5, 2**60 + 1]) == by_definition([Fraction(1, 2), 2**60 + 1])


@both
@pytest.mark.parametrize("shape", [(2, 3, 4), (0, 4), (3, 0, 2), (5, 1)])
def test_only_the_last_axis_is_transformed(backend, shape):
    values = np.random.default_rng(0).integers(-9, 9, shape)
    expected = values @ [by_definition(row) for row in np.eye(shape[-1], dtype=int).tolist()]
    assert listed(backend.walsh_hadamard(values)) == expected.tolist()


@pytest.mark.parametrize(
    ("given_type", "result_type"),
    [("f2", "f4"), ("f4", "f4"), ("f8", "f8"), ("?", "i8"), ("i1", "i8"), ("u8", "i8")],
)
def test_result_types(given_type, result_type):
    result = fast.walsh_hadamard(np.array([1, 0, 1, 1], given_type))
    assert (result.dtype, result.tolist()) == (np.dtype(result_type), [3, 1, -1, 1])


@pytest.mark.parametrize("kind", ["f4", "f8", "i1"])
@pytest.mark.parametrize("k", range(19))
def test_every_length_and_layout(kind, k):
    """A sparse table's transform is a sum of a few characters. The input is left as it was."""
    rng = np.random.default_rng(k)
    values = np.zeros((2 + (70_000 >> k), 2 << k), kind)[:, :: 2 if k % 2 else -2]
    places = np.unique(rng.integers(0, 1 << k, 4))
    values[:, places] = rng.integers(-9, 9, (len(values), len(places)))
    before = values.copy()
    characters = np.where(np.bitwise_count(places[:, None] & np.arange(1 << k)) & 1, -1.0, 1.0)
    for layout in (values, before):
        assert np.array_equal(fast.walsh_hadamard(layout), before[:, places] @ characters)
    assert np.array_equal(values, before)


def test_rows_that_need_several_passes(monkeypatch):
    monkeypatch.setattr(transform, "_BLOCK_BYTES", 64)
    monkeypatch.setattr(transform, "_BITS_PER_PASS", 3)
    values = np.random.default_rng(0).integers(-9, 9, (2, 1 << 11))
    for table in (values, values.astype(float)):
        assert fast.walsh_hadamard(table).tolist() == exact.walsh_hadamard(values)


@both
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2, 3], "1, 2, 4, 8"),
        ([], "1, 2, 4, 8"),
        (5, "1, 2, 4, 8"),
        ([[1, 2], [3]], "differ in length"),
        (["a", "b"], "real numbers"),
        ([1j, 1], "real numbers"),
        ([None, 1], "finite integers"),
    ],
)
def test_bad_values_are_refused(backend, values, message):
    with pytest.raises(dl.ParameterError, match=message):
        backend.walsh_hadamard(values)


@both
@given(
    tables(st.integers(-3, 3)).filter(lambda values: not set(values) <= {0, 1})
    | tables(st.floats(-1, 1))
    | tables(st.floats(allow_nan=False, allow_infinity=False))
    | tables(fractions),
    st.data(),
)
def test_table_spectrum_keeps_what_is_at_the_threshold(backend, values, data):
    truth = {to_frequency(a): c for a, c in enumerate(brute_spectrum(values)) if c}
    least = data.draw(st.sampled_from([0, Fraction(1, 3), *map(abs, truth.values())]))
    assert backend.table_spectrum(values) == truth
    assert backend.table_spectrum(values, least) == {
        key: c for key, c in truth.items() if abs(c) >= least
    }


@both
def test_true_is_minus_one(backend):
    formula = random_dnf(3, 2, 5, seed=0)
    table = dl.TruthTable.of(formula)
    truth = {to_frequency(a): c for a, c in enumerate(brute_spectrum(1 - 2 * table.values)) if c}
    for form in (formula, table, table.values, table.values.tolist()):
        assert backend.table_spectrum(form) == truth


@both
def test_a_sum_of_minus_two_to_the_63_is_kept(backend):
    assert backend.table_spectrum([-(2**62), -(2**62)]) == {(): -(2**62)}


@both
def test_bad_tables_are_refused(backend):
    with pytest.raises(dl.ParameterError, match="flat list"):
        backend.table_spectrum([[1, 2], [3, 4]])
    with pytest.raises(dl.ParameterError, match="finite"):
        backend.table_spectrum([1, float("nan")])
    with pytest.raises(dl.ParameterError, match="at_least"):
        backend.table_spectrum([1, 2], "1")
    with pytest.raises(dl.LimitError, match="no table"):
        backend.table_spectrum(dl.DNF(100, []))


@pytest.mark.parametrize("shape", [(1 << 20,), (2, 1 << 21)])
def test_a_long_table_of_signs_is_transformed_exactly(shape):
    """The constant tables reach the largest sum that each narrow type must hold."""
    mixed = np.random.default_rng(0).integers(-1, 2, shape, dtype=np.int8)
    for values in (mixed, mixed > 0, np.ones(shape, np.int8), -np.ones(shape, np.int8)):
        sums = dl.fast.walsh_hadamard(values)
        assert sums.dtype == np.int64
        assert np.array_equal(sums, dl.fast.walsh_hadamard(values.astype(np.float64)))
