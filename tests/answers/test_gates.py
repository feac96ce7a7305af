"""Exact answers about netlists and formulas that are not multiplied out, and counterexamples."""

import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting import counts
from dnflearn.counting.networks import Network
from support import random_bits, random_dnf, random_tree


def gates_of(f):
    return dl.Netlist.of(dl.Circuit([f]))[0]


def xor_of_products(count):
    return dl.parse_formula(" ^ ".join(f"a{i} & b{i}" for i in range(count)))


@pytest.mark.parametrize("table_variables", [0, 20])
@pytest.mark.parametrize(
    "f", [random_dnf(5, 3, 12, 0), random_tree(4, 50, 0), dl.DNF(5, []), dl.DNF(5, [{3: 0}])]
)
def test_a_netlist_has_the_answers_of_its_source(f, table_variables, monkeypatch):
    monkeypatch.setattr(Network, "table_variables", table_variables)
    for question in (exact.probability, exact.spectrum, exact.influences, exact.weight_by_degree):
        assert question(gates_of(f)) == question(f)
    other = random_dnf(3, 2, f.n, 1)
    for g in (other, gates_of(other)):
        assert exact.distance(gates_of(f), g) == exact.distance(f, other)


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_counterexample_is_found_however_rare(seed, split, monkeypatch):
    if split:
        monkeypatch.setattr(counts, "BEFORE_SPLITTING", ())
    f = random_dnf(8, 5, 60, seed)
    g = dl.DNF(60, [*f.terms, *random_dnf(3, 25, 60, seed + 9).terms])
    for a, b in [(f, g), (g, f), (gates_of(f), g), (gates_of(f), gates_of(g))]:
        x = [exact.counterexample(a, b)]
        assert a.predict(x) != b.predict(x)
    redundant = dl.DNF(60, [*f.terms, {**dict.fromkeys(range(30), 1), **f.terms[0]}])
    assert exact.counterexample(f, redundant) is exact.counterexample(gates_of(f), f) is None


def test_a_counterexample_is_over_the_first_functions_variables():
    f, g = dl.parse_formula("p & ~q"), dl.parse_formula("q & ~p | ~q & p")
    assert (exact.counterexample(f, g), exact.counterexample(g, f)) == ([0, 1], [1, 0])


def test_a_long_xor_is_queried_counted_and_written_without_its_terms(tmp_path):
    f, X = xor_of_products(40), random_bits(100, 80, 0)
    expected = (X[:, ::2] & X[:, 1::2]).sum(axis=1) % 2
    dl.write_netlist(f, tmp_path / "f.aig")
    for copy in (f, pickle.loads(pickle.dumps(f)), dl.read_netlist(tmp_path / "f.aig")[0]):
        assert (copy.predict(X) == expected).all() and exact.distance(f, copy) == 0
    assert exact.probability(f) == Fraction(1, 2) - Fraction(1, 2**41)
    assert dl.learn(f, 0.1, seed=0, max_queries=300, journal=tmp_path / "journal").queries <= 300
    assert "over 80 variables" in repr(f) and f == xor_of_products(40)
    with pytest.raises(dl.LimitError, match="literals"):
        dl.write_pla(f, tmp_path / "f.pla")


def test_a_formula_that_was_put_off_is_still_a_dnf(tmp_path):
    f, X = xor_of_products(7), random_bits(100, 14, 0)
    assert "formula of" in repr(f) and isinstance(f, dl.DNF)
    plain = dl.DNF(f.n, f.terms, f.names)
    assert (plain.predict(X) == f.predict(X)).all() and f.size == (3**7 - 1) // 2
    dl.save(f, tmp_path / "f.json")
    assert dl.load(tmp_path / "f.json") == f == plain and hash(f) == hash(plain)
    assert str(f) == str(plain) and f != xor_of_products(8)


def test_the_deepest_diagram_is_counted_in_a_thread_with_a_small_stack():
    """A failure here kills the interpreter, so it runs in a process of its own."""
    code = """
import threading, dnflearn as dl
f = dl.DNF(2048, [dict.fromkeys(range(2047), 1), dict.fromkeys(range(1, 2048), 1)])
def ask():
    print(dl.exact.probability(f) * 2**2048, len(dl.exact.spectrum(f, 0.1)))
    print(dl.exact.distance(f, dl.ParityThreshold(2048, {tuple(range(2048)): 1})) > 0)
threading.stack_size(128 << 10)
threading.Thread(target=ask).start()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "3 1\nTrue\n"), done.stderr
