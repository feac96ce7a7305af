"""Exact answers past the size of a table, and the limits on them."""

import csv
import os
import pickle
import subprocess
import sys
from fractions import Fraction
from math import comb

import numpy as np
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting import shapes, spaces, work
from dnflearn.counting.orders import fewest_open, greedy_order, shortest_first
from support import PLA, needs_circuits, random_bits, random_dnf, random_tree


@pytest.mark.parametrize(
    "f", [random_dnf(4, 5, 16, 0), random_dnf(60, 6, 15, 0), random_tree(5, 16, 0)], ids=repr
)
def test_default_routes_at_a_size_where_they_part(f):
    table = dl.TruthTable.of(f)
    assert exact.spectrum(f, 0.01) == dl.fast.table_spectrum(table, 0.01)
    assert exact.weight_by_degree(f) == exact.weight_by_degree(table)
    assert exact.influences(f) == exact.influences(table)
    assert exact.distance(f, table) == 0


def test_tribes_have_their_closed_forms():
    f = dl.DNF(10**6, [{i: 1, 999_999 - i: 0} for i in range(65)])
    false = Fraction(3, 4) ** 65
    assert exact.probability(f) == 1 - false
    assert exact.coefficient(f, (0, 999_998)) == -2 * false / 9
    assert exact.coefficient(f, (0, 500)) == 0
    assert exact.influences(f)[64:66] == [2 * false / 3, 0]
    assert exact.distance(f, dl.DNF(f.n, f.terms[1:])) == false / 3
    assert len(exact.spectrum(f, 2 * false / 3)) == 1 + 3 * 65
    weights = exact.weight_by_degree(f)[:131]
    assert (sum(weights), weights[130]) == (1, 4 * Fraction(1, 16) ** 65)


def test_counts_are_exact_past_a_floats_precision():
    f = dl.DNF(200, [dict.fromkeys(range(1, 200), 1), {0: 1, 1: 1}])
    assert exact.probability(f) == Fraction(1, 4) + Fraction(1, 2**200)


def test_a_term_too_long_for_a_diagram():
    f = dl.DNF(3000, [dict.fromkeys(range(2500), 1), {0: 1, 2999: 1}])
    assert exact.probability(f) == Fraction(1, 4) + Fraction(1, 2**2501)
    assert set(exact.spectrum(f, 0.1)) == {(), (0,), (2999,), (0, 2999)}


def test_one_long_term_is_not_expanded():
    f = dl.DNF(40, [dict.fromkeys(range(40), 1)])
    assert exact.spectrum(f, 1e-9, max_work=10**5) == {(): 1 - Fraction(2, 2**40)}
    assert exact.weight_by_degree(f)[20] == Fraction(4 * comb(40, 20), 4**40)


def test_a_disjoint_parity_of_long_terms():
    terms = [
        {**{i: x >> i & 1 for i in range(3)}, **dict.fromkeys(range(3, 17), 1)} for x in (1, 2)
    ]
    assert exact.spectrum(dl.DNF(17, terms), Fraction(1, 2**14)) == {(): 1 - Fraction(1, 2**15)}


def test_a_vote_of_long_parities():
    a, b, c = tuple(range(100)), tuple(range(100, 200)), tuple(range(200, 300))
    f = dl.ParityThreshold(300, {a: 1, b: 1, c: 1})
    half = Fraction(1, 2)
    assert exact.spectrum(f, 0.5) == {a: half, b: half, c: half, a + b + c: -half}
    assert exact.influences(f) == [half] * 300
    assert exact.distance(f, dl.ParityThreshold(300, {a: 1})) == Fraction(1, 4)


def test_a_trees_whole_spectrum_is_the_tree():
    f, X = random_tree(6, 100, 0), random_bits(200, 100, 0)
    spectrum = exact.spectrum(f, max_work=10**5)
    assert sum(value**2 for value in spectrum.values()) == 1
    assert (dl.SparsePolynomial(100, spectrum).predict(X) == 1 - 2 * f.predict(X)).all()


def test_the_search_agrees_with_single_coefficients():
    f = random_dnf(20, 5, 50, 0)
    found = exact.spectrum(f, 0.06)
    singles = {(i,): exact.coefficient(f, (i,)) for i in range(50)}
    heavy = {key: value for key, value in singles.items() if abs(value) >= 0.06}
    assert heavy
    assert {key: value for key, value in found.items() if len(key) == 1} == heavy


def test_distance_to_a_subformula_is_the_loss_of_probability():
    f = random_dnf(32, 6, 60, 0)
    g = dl.DNF(60, f.terms[2:])
    loss = exact.probability(f, max_work=10**7) - exact.probability(g)
    assert exact.distance(f, g, max_work=10**7) == loss > 0


def test_a_diagram_that_overflows_is_split(monkeypatch):
    f = random_dnf(20, 5, 40, 0)
    whole, solve = exact.probability(f), shapes.on_diagrams
    monkeypatch.setattr(shapes, "on_diagrams", lambda *given: solve(*given[:3], [1000]))
    assert exact.probability(f) == whole
    with pytest.raises(dl.LimitError, match="decision diagram is past the limit"):
        exact.probability(dl.ParityThreshold(60, {(i,): 3**i for i in range(60)}))


def test_only_a_dnf_has_a_spectrum_past_its_diagram():
    with pytest.raises(dl.LimitError, match="decision diagram is past the limit"):
        exact.spectrum(dl.ParityThreshold(3000, {tuple(range(3000)): 1, (0,): 1}))


def test_garbage_does_not_fill_a_diagram():
    space = spaces.Diagrams(range(40), work.Work(), 500)
    masks = np.random.default_rng(0).integers(1, 1 << 40, 100).tolist()
    assert {space.probability(space.parity(mask)) for mask in masks} == {Fraction(1, 2)}


def test_the_orders():
    star = [0b10001, 0b10010, 0b10100, 0b01000]
    assert greedy_order(star, shortest_first, work.Work()) == [4, 0, 1, 2, 3]
    assert greedy_order([0b010101, 0b101010], fewest_open, work.Work()) == [0, 2, 4, 1, 3, 5]


@pytest.mark.parametrize(
    "question", [exact.probability, exact.spectrum, exact.influences, exact.weight_by_degree]
)
def test_a_hard_formula_is_refused(question):
    with pytest.raises(dl.LimitError, match=r"max_work=200,000 steps; raise max_work"):
        question(random_dnf(256, 9, 60, 0), max_work=200_000)


@pytest.mark.parametrize(
    "f", [random_dnf(8, 4, 1000, 0), random_tree(9, 100, 0), dl.TruthTable(np.ones(2**14))]
)
def test_a_spectrum_too_large_to_hold_is_refused(monkeypatch, f):
    monkeypatch.setattr(work, "MAX_BYTES", 1 << 20)
    with pytest.raises(dl.LimitError, match="more than 1 MiB"):
        exact.spectrum(f)


def test_weights_too_long_to_add_on_tables_are_refused():
    f = dl.ParityThreshold(22, {tuple(range(22)): 1, (0,): 2**3000})
    with pytest.raises(dl.LimitError, match="MiB"):
        exact.probability(f)


def test_a_refusal_can_cross_between_processes():
    assert "decision diagram" in str(pickle.loads(pickle.dumps(spaces.TooLargeError())))


def test_the_limits_are_inclusive():
    budget = work.Work(5)
    budget.spend(5)
    budget.hold(work.MAX_BYTES)
    for one_more in (budget.spend, budget.hold):
        with pytest.raises(dl.LimitError):
            one_more(1)


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's")
def test_diagrams_work_under_a_memory_limit():
    """A failure here aborts the interpreter, so it runs in a process of its own."""
    code = (
        "import os, resource, dnflearn as dl\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (900 << 20, 900 << 20))\n"
        "f = dl.DNF(30, [dict.fromkeys(range(29), 1), {0: 1, 29: 1}])\n"
        "assert {dl.exact.probability(f) * 2**30 for _ in range(20)} == {2**28 + 1}\n"
        "assert 'OXIDD_STACK_SIZE' not in os.environ"
    )
    env = {k: v for k, v in os.environ.items() if k != "OXIDD_STACK_SIZE"}
    env |= {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_another_kind_of_function_needs_its_table_or_its_gates(monkeypatch):
    def majority(n):
        return dl.learners.Majority(dl.DNF(n, [{i: 1}]) for i in range(3))

    for n in (5, 27):
        assert exact.coefficient(majority(n), (0, 1, 2)) == Fraction(-1, 2)
    monkeypatch.delattr(dl.learners.Majority, "wired")
    with pytest.raises(dl.LimitError, match="a Majority is known only by its truth table"):
        exact.spectrum(majority(27))


def test_a_large_table_is_sent_to_the_fast_backend():
    with pytest.raises(dl.LimitError, match=r"23 variables .* fast\.table_spectrum"):
        exact.spectrum(dl.TruthTable(np.zeros(2**23, bool)))


@needs_circuits
def test_circuits_have_their_recorded_true_points():
    with (PLA / "expected.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["true_points"]]
    chosen = [row for row in rows if int(row["inputs"]) >= 15 and int(row["rows"]) < 500]
    assert len(chosen) > 5
    for row in chosen:
        circuit = dl.read_pla(PLA / row["file"])
        assert sum(map(exact.probability, circuit)) * 2**circuit.n == int(row["true_points"])


@needs_circuits
@pytest.mark.parametrize("name", ["apex1", "apex2", "x7dn", "o64"])
def test_large_circuits_agree_with_a_sample(name):
    """By Hoeffding, the 64 outputs together give a false alarm with probability below 1e-8."""
    circuit = dl.read_pla(PLA / f"{name}.pla")
    shares = circuit.predict(random_bits(30_000, circuit.n, 0)).mean(axis=0)
    assert [float(exact.probability(f)) for f in circuit] == pytest.approx(shares, abs=0.02)


def test_a_vote_of_hundreds_is_counted():
    vote = dl.Vote(300, {i: (-1) ** i for i in range(300)}, 160)
    exact = Fraction(sum(comb(300, k) for k in range(160, 301)), 2**300)
    assert dl.exact.probability(vote) == exact
