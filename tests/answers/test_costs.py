"""``max_work`` decides whether a question is answered, and never what the answer is."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting import work
from support import random_dnf, random_tree

SPARSE, TREE, VOTE = random_dnf(5, 4, 40, 0), random_tree(5, 40, 0), {(0, 9): 2, (3,): -1, (): 1}
TWO_TERMS = dl.DNF(40, [dict.fromkeys(range(9, 12), 1), {20: 1, 21: 0, 22: 1, 23: 0, 24: 1}])
JOBS = {
    "table": (exact.spectrum, random_dnf(6, 3, 10, 0)),
    "long table": (exact.influences, dl.TruthTable(np.arange(2**16) % 3 == 0)),
    "dense, by transform": (exact.spectrum, random_dnf(40, 5, 12, 0), 0.1),
    "dense, by diagram": (exact.probability, random_dnf(40, 5, 20, 0)),
    "dense, by walk": (exact.spectrum, random_dnf(14, 3, 40, 0), 0.1),
    "sparse, by walk": (exact.spectrum, SPARSE, 0.05),
    "sparse, by search": (exact.spectrum, random_dnf(14, 6, 40, 0), 0.04),
    "weights": (exact.weight_by_degree, SPARSE),
    "influences": (exact.influences, SPARSE),
    "distance": (exact.distance, SPARSE, TREE),
    "many levels": (
        exact.coefficient,
        dl.DNF(601, [dict.fromkeys(range(600), 1), {0: 1, 600: 1}]),
        [0],
    ),
    "tree spectrum": (exact.spectrum, TREE.to_dnf(), 0.1),
    "tree weights": (exact.weight_by_degree, TREE),
    "tree influences": (exact.influences, TREE),
    "tree distance": (exact.distance, TREE, random_tree(4, 40, 1)),
    "vote, by table": (exact.spectrum, dl.ParityThreshold(40, VOTE)),
    "vote, by diagram": (exact.spectrum, dl.ParityThreshold(40, {**VOTE, tuple(range(23)): 3})),
    "polynomial": (
        exact.probability,
        dl.SparsePolynomial(40, exact.spectrum(TWO_TERMS)),
    ),
}


@pytest.mark.parametrize("job", JOBS)
def test_a_limit_gives_a_refusal_or_the_same_answer(job):
    """A million steps must do, though most of these functions have 2 ** 40 points."""
    question, *arguments = JOBS[job]
    expected, answered = question(*arguments), []
    for max_work in (10**power for power in range(7)):
        try:
            assert question(*arguments, max_work=max_work) == expected
            answered.append(True)
        except dl.LimitError as error:
            assert f"max_work={max_work:,} steps" in str(error)
            answered.append(False)
    assert answered == sorted(answered) and not answered[0] and answered[-1]


def test_variables_that_are_not_mentioned_cost_nothing():
    terms = [{25_000 * i: value for i, value in term.items()} for term in SPARSE.terms]
    wide = dl.DNF(10**6, terms)
    assert exact.probability(wide, max_work=10**4) == exact.probability(SPARSE, max_work=10**4)


def test_terms_that_share_no_variable_are_counted_apart():
    """No diagram has room for 3,000 variables."""
    f = dl.DNF(3000, [dict.fromkeys(range(i, i + 3), 1) for i in range(0, 3000, 3)])
    assert exact.probability(f, max_work=10**6) == 1 - Fraction(7, 8) ** 1000


def test_a_tree_costs_no_more_than_its_pairs_of_leaves():
    tree = random_tree(8, 1000, 0)
    assert sum(exact.weight_by_degree(tree, max_work=4 * tree.size**2)) == 1


def test_the_memory_limit_comes_before_the_memory_is_used(monkeypatch):
    monkeypatch.setattr(work, "MAX_BYTES", 1 << 20)
    f = random_dnf(8, 4, 1000, 0)
    exact.probability(dl.DNF(30, [dict.fromkeys(range(29), 1), {0: 1, 29: 1}]))  # Loads OxiDD.
    tracemalloc.start()
    try:
        with pytest.raises(dl.LimitError, match="MiB"):
            exact.spectrum(f)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * work.MAX_BYTES
