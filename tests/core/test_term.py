"""A term behaves as the dict with the same items, but cannot be changed."""

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.functions.term import agreeing, conjunction
from support import all_points

dicts = st.dictionaries(st.integers(0, 7), st.integers(0, 1))


@given(dicts, dicts)
def test_a_term_is_its_dict(a, b):
    term, ordered = dl.Term(a), dict(sorted(a.items()))
    assert term == a == dict(term) == pickle.loads(pickle.dumps(term))
    assert (term == b) == (b == term) == (len({term, dl.Term(b)}) == 1) == (a == b)
    assert repr(term) == repr(ordered) and list(term.values()) == list(ordered.values())
    for key in (*range(-1, 9), "x0", None, 1.0, np.int64(2)):
        assert (key in term, term.get(key)) == (key in a, a.get(key))


@given(dicts, st.integers(0, 255))
def test_the_masks_cover_the_same_points(a, x):
    care, value = dl.Term(a).masks
    assert (x & care == value) == all(x >> i & 1 == bit for i, bit in a.items())
    assert agreeing(value, care) == a


@given(dicts, dicts, st.integers(0, 7), st.integers(0, 1))
def test_conjunction_and_restriction(a, b, variable, value):
    assert conjunction([*a.items(), *b.items()]) == (a | b if a | b == b | a else None)
    rest = {i: bit for i, bit in a.items() if i != variable}
    assert dl.Term(a).given(variable, value) == (rest if a.get(variable, value) == value else None)


@pytest.mark.parametrize("term", [{0: 2}, {-1: 1}, {"a": 1}, [(0, 1)], {5: 1}, dl.Term({5: 1})])
def test_a_bad_term_is_refused(term):
    with pytest.raises(dl.ParameterError):
        dl.DNF(5, [term])


def test_renumbering_cannot_merge_variables():
    with pytest.raises(dl.ParameterError, match="same number"):
        dl.Term({0: 1, 1: 0}).renumbered({0: 4, 1: 4})


def test_a_short_term_is_small_among_a_million_variables():
    tracemalloc.start()
    try:
        f = dl.DNF(10**6, [{i: 1, 999_999 - i: 0} for i in range(1000)])
        assert len(set(f.terms)) == 1000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2000 * f.size  # One mask alone takes 125,000 bytes.


def test_terms_are_disjoint_just_if_no_point_meets_two():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        terms = dl.TruthTable(rng.random(32) < 0.4).to_dnf().terms
        terms.append({int(i): int(rng.integers(2)) for i in rng.permutation(5)[:4]})
        formula = dl.DNF(5, terms)
        counts = sum(dl.DNF(5, [t]).predict(all_points(5)).astype(int) for t in formula.terms)
        assert formula.is_disjoint() == (counts.max() <= 1)
        seen.add(formula.is_disjoint())
    assert seen == {False, True}
