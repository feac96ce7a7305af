import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from support import all_points, random_bits, random_dnf, random_tree

N = 70
terms = st.lists(st.dictionaries(st.integers(0, N - 1), st.integers(0, 1), max_size=4), max_size=6)
frequencies = st.sets(st.integers(0, N - 1), max_size=5).map(lambda s: tuple(sorted(s)))


def character(x, frequency):
    return (-1) ** sum(x[i] for i in frequency)


@given(terms, st.integers(0, 130))
def test_dnf_follows_its_definition(terms, m):
    d, X = dl.DNF(N, terms), random_bits(m, N, m)
    assert d.terms == terms
    expected = [any(all(x[i] == v for i, v in t.items()) for t in terms) for x in X]
    assert d.predict(X).tolist() == expected


def test_dnf_is_right_across_blocks():
    d, X = random_dnf(200, 8, 300, 0), random_bits(30_001, 300, 1)
    expected = np.any([(X[:, list(t)] == list(t.values())).all(axis=1) for t in d.terms], axis=0)
    assert np.array_equal(d.predict(X), expected)


def test_a_dnf_cannot_be_changed_through_its_terms():
    given_terms = [{0: 1}]
    d = dl.DNF(2, given_terms)
    given_terms[0][1] = 0
    d.terms.clear()
    with pytest.raises(TypeError):
        d.terms[0][1] = 1
    assert d == dl.DNF(2, [{0: 1}]) == pickle.loads(pickle.dumps(d)) != dl.DNF(3, [{0: 1}])


@given(st.dictionaries(frequencies, st.integers(-3, 3), max_size=6), st.sampled_from([0, 30, 80]))
def test_threshold_is_exact_for_weights_of_any_size(weights, shift):
    weights = {key: (w << shift) + len(key) % 2 for key, w in weights.items()}
    X = random_bits(70, N, 0)
    expected = [sum(w * character(x, key) for key, w in weights.items()) < 0 for x in X.tolist()]
    assert dl.ParityThreshold(N, weights).predict(X).tolist() == expected


def test_sign_of_a_polynomial_is_exact():
    p = dl.SparsePolynomial(
        2, {(): Fraction(1, 3), (0,): Fraction(1, 3), (1,): Fraction(1, 10**40)}
    )
    assert dl.ParityThreshold.sign_of(p).predict(all_points(2)).tolist() == [0, 0, 0, 1]


@given(st.dictionaries(frequencies, st.integers(-8, 8).map(lambda k: k / 8), max_size=6))
def test_polynomial_follows_its_definition(coefficients):
    X = random_bits(70, N, 0)
    expected = [sum(c * character(x, key) for key, c in coefficients.items()) for x in X.tolist()]
    assert dl.SparsePolynomial(N, coefficients).predict(X).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_is_a_disjoint_dnf_and_a_table(seed):
    tree = random_tree(4, 6, seed)

    def walk(node, x):
        return node if isinstance(node, bool) else walk(node[1 + x[node[0]]], x)

    expected = [walk(tree.root, x) for x in all_points(6)]
    assert tree.to_dnf().is_disjoint() and tree.size == 16
    assert dl.TruthTable.of(tree).values.tolist() == expected
    assert dl.TruthTable(expected).predict(all_points(6)).tolist() == expected


def test_a_tree_may_test_a_variable_twice():
    assert dl.DecisionTree(1, (0, (0, False, True), True)).to_dnf().terms == [{0: 1}]
    assert not dl.DNF(2, [{0: 1}, {1: 1}]).is_disjoint()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: dl.DNF(0, []), "number of variables"),
        (lambda: dl.DNF(10**9, []), "1,000,000"),
        (lambda: dl.DNF(2, [{2: 1}]), "from 0 to 1"),
        (lambda: dl.DNF(2, [{0: -1}]), "use 0 or 1"),
        (lambda: dl.DNF(2, [[0, 1]]), "a term is a dict"),
        (lambda: dl.DNF(2, [], ["a", "a"]), "given twice"),
        (lambda: dl.DNF(2, [], "ab"), "give a list"),
        (lambda: dl.DNF(2, []).predict([0, 1]), "shape"),
        (lambda: dl.DNF(2, []).predict([[-1, 1]]), "value -1"),
        (lambda: dl.DNF(2, []).predict([[256, 1]]), "value 256"),
        (lambda: dl.TruthTable([1, -1]), "values == -1"),
        (lambda: dl.TruthTable([0, 1, 1]), "2, 4, 8"),
        (lambda: dl.TruthTable.of(dl.DNF(40, [])), "limit of 26"),
        (lambda: dl.DecisionTree(2, (0, True)), "a node is"),
        (lambda: dl.ParityThreshold(2, {(0, 0): 1}), "each variable once"),
        (lambda: dl.ParityThreshold(2, {(0,): 0.5}), "integers"),
        (lambda: dl.SparsePolynomial(2, {(0,): float("nan")}), "finite"),
        (lambda: dl.Circuit([dl.DNF(1, []), dl.DNF(2, [])]), "same n"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(dl.DnflearnError, match=message):
        make()


@pytest.mark.parametrize("rows", [0, 1, 70, 3000])
def test_a_circuit_of_formulas_agrees_with_each_of_them(rows):
    shared = random_dnf(5, 3, 70, 0).terms
    terms = [[], shared, [{}], shared[:2] + random_dnf(3, 2, 70, 1).terms, []]
    circuit, X = dl.Circuit([dl.DNF(70, some) for some in terms]), random_bits(rows, 70, 0)
    assert (circuit.predict(X) == np.stack([f.predict(X) for f in circuit], axis=1)).all()
