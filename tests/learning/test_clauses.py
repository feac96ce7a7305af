"""CNF: as a hypothesis, in files, and as what "auto" finds when it is the shorter form."""

from statistics import median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.searches.terms.duals import shorter_form
from support import all_points, random_dnf


def random_cnf(clauses, width, n, seed):
    return dl.CNF(n, random_dnf(clauses, width, n, seed).terms)


def values(cnf, X):
    met = [np.any([X[:, i] == v for i, v in c.items()], axis=0) for c in cnf.clauses]
    return np.all(met, axis=0)


@pytest.mark.parametrize("seed", range(3))
def test_every_form_of_a_cnf_has_its_values(seed, tmp_path):
    cnf, X = dl.CNF(8, random_cnf(5, 3, 8, seed).clauses, list("abcdefgh")), all_points(8)
    dl.save(cnf, tmp_path / "f.json")
    for ending in ("cnf", "dnf", "dimacs"):
        dl.write_dimacs(cnf, tmp_path / f"f.{ending}")
    dl.write_dimacs(cnf.to_dnf(), tmp_path / "g.cnf")
    dl.write_pla(cnf, tmp_path / "f.pla")
    same = [
        dl.load(tmp_path / "f.json"),
        *(dl.read_dimacs(tmp_path / f) for f in ("f.cnf", "f.dimacs")),
    ]
    assert all(other == cnf and other.names == cnf.names for other in same)
    dnf, turned = dl.read_dimacs(tmp_path / "f.dnf"), dl.read_dimacs(tmp_path / "g.cnf")
    assert (type(dnf), type(turned)) == (dl.DNF, dl.CNF)
    typed = dl.parse_formula(str(cnf), names=cnf.names)
    for form in (cnf, dnf, turned, typed, dl.read_pla(tmp_path / "f.pla")[0]):
        assert (form.predict(X) == values(cnf, X)).all()


def test_the_constants_and_the_text():
    assert str(dl.CNF(2, [])) == "true" and dl.CNF(2, []).predict([[0, 1]]).all()
    assert str(dl.CNF(2, [{}])) == "false" and not dl.CNF(2, [{}]).predict([[0, 1]]).any()
    assert dl.CNF(3, [{0: 1, 2: 0}, {1: 0}]).text().splitlines() == [
        "CNF of 2 clauses",
        "rules out  clause",
        "      50%  ~x1",
        "      25%  x0 | ~x2",
    ]


@pytest.mark.parametrize("n", [8, 16])
def test_exact_answers_are_those_of_the_table(n):
    cnf, dnf = random_cnf(6, 4, n, seed=1), random_dnf(3, 3, n, seed=2)
    table, exact = dl.TruthTable(values(cnf, all_points(n))), dl.exact
    assert exact.probability(cnf) == exact.probability(table)
    assert exact.influences(cnf) == exact.influences(table)
    assert exact.spectrum(cnf, 0.05) == exact.spectrum(table, 0.05)
    assert exact.distance(cnf, dnf) == exact.distance(dnf, cnf) == exact.distance(table, dnf)
    assert exact.distance(cnf, table) == 0 and exact.distance(cnf, cnf.negation) == 1


def test_the_complement_of_an_easy_dnf_is_as_easy():
    queries = []
    for seed in range(5):
        f = random_cnf(8, 4, 100, seed)
        result = dl.learn(dl.Oracle.boolean(f.evaluate, f.n), 0.01, seed=seed)
        assert result.certified and set(result.hypothesis.clauses) == set(f.clauses)
        queries.append(result.queries)
    assert median(queries) <= 1500


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("negated", [0, 4])
def test_an_or_of_ten_comes_back_as_that(seed, negated):
    f = dl.DNF(60, [{3 * i: int(i >= negated)} for i in range(10)])
    epsilon = 0.0005 if negated else 0.01  # No corner is false then, so a draw must be.
    assert dl.learn(dl.Oracle.boolean(f.evaluate, f.n), epsilon, seed=seed).hypothesis == f


def test_the_method_terms_keeps_to_a_dnf():
    f = random_cnf(3, 3, 40, seed=0)
    assert isinstance(dl.learn(f, 0.01, seed=0).hypothesis, dl.CNF)
    assert isinstance(dl.learn(f, 0.01, method="terms", seed=0).hypothesis, dl.DNF)


@given(st.lists(st.dictionaries(st.integers(0, 5), st.integers(0, 1), max_size=4), max_size=12))
def test_the_shorter_form_is_the_same_function(parts):
    for formula in (dl.DNF(6, parts), dl.CNF(6, parts)):
        assert (
            shorter_form(formula).predict(all_points(6)) == formula.predict(all_points(6))
        ).all()
