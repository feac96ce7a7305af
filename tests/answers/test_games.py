"""Exact Shapley and Banzhaf values by every route, against their definitions."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.counting import shapes, subjects
from support import all_points, random_dnf, random_tree

N = 6
FUNCTIONS = [
    *(random_dnf(terms, width, N, 1) for terms, width in [(0, 1), (1, 0), (2, 2), (5, 3)]),
    dl.DNF(N, [{0: 1}, {0: 0}, {3: 1, 4: 0}]),
    dl.DNF(N, [{1: 1, 2: 0}, {4: 1, 5: 1}]),
    random_tree(4, N, 2),
    dl.TruthTable(np.random.default_rng(3).random(2**N) < 0.5),
    dl.ParityThreshold.sign_of(dl.SparsePolynomial(N, {(0,): 2, (1, 2): -3, (2, 3, 5): 2})),
    dl.SparsePolynomial(N, {(): 1, (0,): Fraction(1, 4), (1, 2): 3, (0, 2, 5): -2}),
]


def by_definition(table, weight):
    return [
        sum(
            weight(x.bit_count()) * (Fraction(table[x | 1 << i]) - Fraction(table[x]))
            for x in range(2**N)
            if not x >> i & 1
        )
        for i in range(N)
    ]


@pytest.mark.parametrize("route", ["tables", "disjoint", "diagrams"])
@pytest.mark.parametrize("f", FUNCTIONS, ids=repr)
def test_values_match_the_definitions(f, route, monkeypatch):
    if route != "tables":
        monkeypatch.setattr(shapes.Cover, "table_variables", 0)
        monkeypatch.setattr(shapes.Vote, "table_variables", 0)
    if route == "diagrams":
        monkeypatch.setattr(subjects.Boolean, "_disjoint", None)
    table = f.predict(all_points(N)).tolist()
    shapley = by_definition(table, lambda size: Fraction(1, N * comb(N - 1, size)))
    banzhaf = by_definition(table, lambda size: Fraction(2, 2**N))
    assert dl.exact.shapley_values(f) == dl.exact.shapley_values(table) == shapley
    assert dl.exact.banzhaf_values(f) == dl.exact.banzhaf_values(table) == banzhaf


def test_many_variables_need_no_table():
    pairs = dl.DNF(1000, [{2 * i: 1, 2 * i + 1: 1} for i in range(100)])
    assert dl.exact.shapley_values(pairs) == [Fraction(1, 200)] * 200 + [0] * 800
    assert dl.exact.banzhaf_values(pairs)[0] == Fraction(3, 4) ** 99 / 2
    f = random_dnf(12, 5, 40, 4)
    ends = f.predict([[0] * 40, [1] * 40]).astype(int)
    assert sum(dl.exact.shapley_values(f)) == ends[1] - ends[0]


def test_refusals():
    with pytest.raises(dl.ParameterError, match=r"dl\.shapley"):
        dl.exact.shapley_values(dl.Oracle.boolean(lambda X: X[:, 0], 3))
    with pytest.raises(dl.LimitError, match="max_work"):
        dl.exact.banzhaf_values(random_dnf(12, 5, 40, 4), max_work=1000)
