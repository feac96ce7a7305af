"""The converters, against the definitions of the other conventions."""

import itertools
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import convert
from support import all_points, brute_spectrum, random_dnf, random_tree

F = random_dnf(3, 2, 4, 1)
TRUTH = F.predict(all_points(4))
ENCODED = {"sign": 1 - 2 * TRUTH, "true_positive": 2 * TRUTH - 1, "zero_one": 1 * TRUTH}


def spectrum(values):
    return convert.to_sparse(brute_spectrum(values))


@pytest.mark.parametrize(("source", "target"), list(itertools.product(ENCODED, repeat=2)))
def test_encodings(source, target):
    assert (convert.recode_values(ENCODED[source], source, target) == ENCODED[target]).all()
    recoded = convert.recode_spectrum(spectrum(ENCODED[source]), source, target)
    assert recoded == spectrum(ENCODED[target])
    assert all(type(value) is Fraction for value in recoded.values())


def test_an_absent_mean_is_zero_and_unsigned_values_do_not_wrap():
    assert convert.recode_spectrum({}, "zero_one", "sign") == {(): 1}
    assert type(convert.recode_spectrum({(0,): 1.0}, "sign", "zero_one")[()]) is float
    assert convert.recode_values(np.uint8([0, 1]), "zero_one", "sign").tolist() == [1, -1]


def test_flipped_inputs():
    assert convert.flip_inputs(spectrum(ENCODED["sign"])) == spectrum(ENCODED["sign"][::-1])


def test_bit_order():
    theirs = 1 * F.predict(list(itertools.product((0, 1), repeat=4)))
    assert (theirs != TRUTH).any()
    assert (convert.reverse_bits(theirs) == TRUTH).all()
    assert convert.reverse_variables(spectrum(theirs), 4) == spectrum(1 * TRUTH)


@pytest.mark.parametrize("n", range(6))
def test_sequency_counts_sign_changes(n):
    hadamard = dl.fast.walsh_hadamard(np.eye(2**n, dtype=int))
    walsh = convert.reorder(hadamard, "natural", "sequency")
    assert (np.diff(walsh, axis=0) != 0).sum(axis=0).tolist() == list(range(2**n))
    paley = convert.reorder(walsh, "sequency", "dyadic")
    assert (paley == convert.reverse_bits(hadamard)).all()
    assert (convert.reorder(walsh, "sequency", "natural") == hadamard).all()


def test_scales():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    sums = dl.exact.walsh_hadamard([Fraction(value) for value in values])
    means = convert.rescale(sums, "sum", "expectation")
    assert means.tolist() == brute_spectrum(values)
    assert type(means[0]) is Fraction
    unit = convert.rescale(means, "expectation", "orthonormal")
    assert np.linalg.norm(unit) == pytest.approx(np.linalg.norm(values))
    assert convert.rescale(np.int8([100, 0]), "expectation", "sum").tolist() == [200, 0]


def test_dense_and_sparse_keep_exact_numbers():
    given = {(0, 2): Fraction(1, 3), (): 2**63 + 1}
    assert convert.to_dense(given, 3).tolist() == [2**63 + 1, 0, 0, 0, 0, Fraction(1, 3), 0, 0]
    assert convert.to_sparse(convert.to_dense(given, 3)) == given
    assert convert.to_dense({}, 1).tolist() == [0, 0]
    assert convert.reverse_bits([2**63 + 1, -1]).tolist() == [2**63 + 1, -1]


SYMBOLS = sp.symbols("x0:4")
expressions = st.recursive(
    st.sampled_from([*SYMBOLS, sp.true, sp.false]),
    lambda inner: st.one_of(
        st.builds(sp.Not, inner),
        st.builds(sp.Implies, inner, inner),
        *(st.builds(op, inner, inner, inner) for op in (sp.And, sp.Or, sp.Xor, sp.ITE, sp.Nand)),
        st.builds(sp.Equivalent, inner, inner, inner),
    ),
    max_leaves=10,
)


def agrees(expression):
    values = [
        bool(expression.subs(dict(zip(SYMBOLS, map(bool, x), strict=True)))) for x in all_points(4)
    ]
    return convert.from_sympy(expression, 4).predict(all_points(4)).tolist() == values


@given(expressions)
def test_any_expression(expression):
    assert agrees(expression)


@pytest.mark.parametrize("op", [sp.And, sp.Or, sp.Xor, sp.ITE, sp.Equivalent, sp.Implies])
def test_each_connective_in_both_polarities(op):
    expression = op(*SYMBOLS[: 2 if op is sp.Implies else 3])
    assert agrees(expression)
    assert agrees(sp.Not(expression))


def test_names_survive():
    names = ["req[3]", "a b", "E", "__import__('os')", "unused"]
    f = dl.DNF(5, [{0: 1, 1: 0}, {2: 1, 3: 1}], names)
    back = convert.from_sympy(convert.to_sympy(f), names)
    assert back.names == f.names
    assert dl.exact.distance(f, back) == 0


def test_default_variables():
    assert convert.from_sympy(sp.Or(*sp.symbols("a10 b a2"))).names == ("a2", "a10", "b")
    f = dl.DNF(12, [{2: 1, 11: 0}])
    back = convert.from_sympy(convert.to_sympy(f))
    assert (back, back.names) == (f, None)
    tree = random_tree(3, 5, 0)
    assert dl.exact.distance(tree, convert.from_sympy(convert.to_sympy(tree), 5)) == 0
    assert [convert.from_sympy(value).terms for value in (False, True)] == [[], [{}]]


def test_a_product_too_large_is_refused(monkeypatch):
    monkeypatch.setattr("dnflearn.functions.covers.MAX_LITERALS", 10_000)
    assert convert.from_sympy(sp.Xor(*sp.symbols("a:5"))).size == 16
    with pytest.raises(dl.LimitError, match="10,000 literals"):
        convert.from_sympy(sp.Xor(*sp.symbols("a:40")))


def test_sympy_is_loaded_only_when_used():
    code = "import sys, dnflearn.convert; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: convert.recode_values([1, -1], "zero_one", "sign"), "include -1"),
        (lambda: convert.recode_values([True], "sign", "zero_one"), "booleans"),
        (lambda: convert.recode_values([1], "sign", "pm"), "target is 'pm'; give one of"),
        (lambda: convert.reverse_bits([1, 2, 3]), "1, 2, 4, 8"),
        (lambda: convert.reverse_bits([[1], [2, 3]]), "real numbers"),
        (lambda: convert.rescale(["a", "b"], "sum", "sum"), "real numbers"),
        (lambda: convert.to_sparse([[1, 2]]), "flat"),
        (lambda: convert.to_dense({(3,): 1.0}, 2), "from 0 to 1"),
        (lambda: convert.to_sympy("a"), "not str"),
        (lambda: convert.from_sympy("a & b"), "sympy Boolean expression"),
        (lambda: convert.from_sympy(SYMBOLS[0] > 1), "x0 > 1"),
        (lambda: convert.from_sympy(SYMBOLS[3], 2), "'x3' is not among"),
        (lambda: convert.from_sympy(SYMBOLS[0], "x0"), "give a list"),
        (lambda: convert.from_sympy(sp.Symbol("a") & sp.Symbol("a", real=True)), "twice"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(dl.ParameterError, match=message):
        call()
