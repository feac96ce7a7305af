"""The strategies keep their promises, reach the hard examples, and shrink to the simplest."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.points import to_frequency
from dnflearn_proofs import NoisyParity, strategies
from support import brute_spectrum

WIDE = st.integers(1, 200)


def smallest(strategy, condition):
    phases = [Phase.generate, Phase.shrink]
    return find(strategy, condition, settings=settings(max_examples=1000, phases=phases))


@given(strategies.disjoint_dnfs(WIDE, max_terms=6, max_width=3))
def test_disjoint_dnfs_are_disjoint_and_within_their_limits(d):
    assert d.is_disjoint()
    assert d.size <= 6
    assert all(len(term) <= 3 for term in d.terms)


@given(strategies.decision_trees(WIDE, max_depth=3))
def test_trees_are_within_their_depth(tree):
    assert tree.size <= 8
    assert all(len(term) <= 3 for term in tree.to_dnf().terms)


@given(strategies.sparse_spectra(WIDE, max_size=3, max_degree=2, denominator=8))
def test_spectra_are_within_their_limits(p):
    assert p.size <= 3
    for frequency, c in p.coefficients.items():
        assert len(frequency) <= 2
        assert 8 * abs(c) in range(1, 9)


@given(strategies.noisy_parities(WIDE, max_noise=0.2))
def test_noise_is_within_its_limit(f):
    assert f.spectrum()[f.frequency] >= Fraction(3, 5)


@given(st.data(), st.integers(1, 5))
def test_a_noisy_paritys_spectrum_is_that_of_its_table_even_with_dependent_selectors(data, n):
    selectors = data.draw(st.lists(strategies.frequencies(n), max_size=4))
    flips = data.draw(st.integers(0, 2**2 ** len(selectors) - 1))
    f = NoisyParity(n, data.draw(strategies.frequencies(n)), selectors, flips)
    dense = brute_spectrum(1 - 2 * dl.TruthTable.of(f).values.astype(int))
    assert f.spectrum() == {to_frequency(a): c for a, c in enumerate(dense) if c}


@given(st.data(), strategies.noisy_parities(WIDE))
def test_a_noisy_parity_is_the_sum_of_its_spectrum_and_its_repr_rebuilds_it(data, f):
    X = data.draw(strategies.batches(f.n))
    assert np.array_equal(dl.SparsePolynomial(f.n, f.spectrum()).predict(X), 1 - 2 * f.predict(X))
    assert eval(repr(f)) == f


@given(st.data(), WIDE)
def test_functions_have_the_size_asked_for(data, n):
    X = data.draw(strategies.batches(n))
    assert data.draw(strategies.boolean_functions(n)).predict(X).shape == (len(X),)


def test_examples_shrink_to_the_simplest():
    assert str(smallest(strategies.dnfs(WIDE), lambda d: d.size)) == "x0"
    pair = smallest(strategies.disjoint_dnfs(), lambda d: d.size == 2)
    assert sorted(pair.term_texts()) == ["x0", "~x0"]  # The order depends on Hypothesis's version.
    assert smallest(strategies.decision_trees(), lambda t: t.size > 1).root == (0, False, False)
    assert smallest(strategies.sparse_spectra(), lambda p: p.size).coefficients == {(): 1}
    assert smallest(strategies.truth_tables(), lambda t: t.values.any()).values.tolist() == [1, 0]
    assert smallest(strategies.noisy_parities(), lambda f: f.frequency) == NoisyParity(1, (0,))


def test_hard_examples_are_reached():
    assert str(smallest(strategies.dnfs(), lambda d: {} in d.terms)) == "true"
    (term,) = smallest(strategies.dnfs(70), lambda d: any(c >> 64 for c, _ in d.cubes)).terms
    assert max(term) >= 64 and len(term) <= 2
    assert len(smallest(strategies.frequencies(80), lambda S: len(S) >= 30)) == 30


@pytest.mark.parametrize("arguments", [(3, (3,)), (3, (), [(0,)], 4), (3, (), [()] * 17)])
def test_a_bad_noisy_parity_is_refused(arguments):
    with pytest.raises(dl.DnflearnError):
        NoisyParity(*arguments)
