"""Exact answers are right on both sides of each place where they change route."""

import itertools
import os
from fractions import Fraction as F
from math import inf

import numpy as np
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting import disjoint, shapes, spaces, subjects
from dnflearn.counting.walks import digits
from dnflearn.counting.work import Work
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from support import random_tree


def rungs(count, n):
    """That many disjoint terms: the first true variable is the i-th. Together they are an OR."""
    return dl.DNF(n, [{**dict.fromkeys(range(i), 0), i: 1} for i in range(count)])


@pytest.mark.parametrize("width", [10, 11, 14, 15, 16, 17, 21, 22, 23, 511, 512, 2048, 2049])
def test_a_long_term_beside_a_short_one_at_every_size(width):
    f = dl.DNF(width, [dict.fromkeys(range(width - 1), 1), {0: 1, width - 1: 1}])
    assert exact.probability(f) == F(1, 4) + F(1, 2**width)
    assert set(exact.spectrum(f, 0.1)) == {(), (0,), (width - 1,), (0, width - 1)}


@pytest.mark.parametrize("count", [3, 14, 15, 17, 18])
def test_disjoint_terms_give_the_answers_of_overlapping_ones(count):
    apart, together = rungs(count, 20), dl.DNF(20, [{i: 1} for i in range(count)])
    assert exact.distance(apart, together) == 0
    assert exact.influences(apart) == [F(2, 2**count)] * count + [0] * (20 - count)
    assert exact.weight_by_degree(apart) == exact.weight_by_degree(together)
    assert exact.spectrum(apart, 0.01) == exact.spectrum(together, 0.01)


def test_too_many_terms_to_pair_give_the_same_answers(monkeypatch):
    f, g = random_tree(5, 40, 0), rungs(16, 40)
    paired = exact.distance(f, g), exact.weight_by_degree(f), exact.weight_by_degree(g)
    monkeypatch.setattr(subjects, "_MAX_PAIRED_TERMS", 3)
    assert (exact.distance(f, g), exact.weight_by_degree(f), exact.weight_by_degree(g)) == paired


def answers(f, g):
    return exact.probability(f), exact.distance(f, g), exact.influences(f), exact.spectrum(f, 0.1)


@pytest.fixture
def fail_diagrams(monkeypatch):
    """Make the next ``count`` attempts at a diagram run out of room."""

    def fail(count):
        attempts = itertools.count()

        def diagrams(*arguments):
            if next(attempts) < count:
                raise spaces.TooLargeError
            return spaces.Diagrams(*arguments)

        monkeypatch.setattr(shapes, "Diagrams", diagrams)

    return fail


@pytest.mark.parametrize("failures", [1, 2, 4, inf])
@pytest.mark.parametrize("n", [16, 24])
def test_a_dnf_keeps_its_answers_when_diagrams_do_not_fit(fail_diagrams, failures, n):
    f = dl.DNF(n, [{i: 1, i + 1: 0, i + 2: 1, (i + 3) % n: 1} for i in range(0, n - 2, 3)])
    f = dl.DNF(n, [*f.terms, {0: 1, n - 1: 1}])
    g = dl.DNF(n, f.terms[1:])
    expected = answers(f, g)
    fail_diagrams(failures)
    assert answers(f, g) == expected


def test_a_vote_is_tried_again_in_more_room_and_refused_if_none_is_enough(fail_diagrams):
    vote = dl.ParityThreshold(30, {tuple(range(30)): 1})
    fail_diagrams(4)
    assert exact.influences(vote) == [1] * 30
    fail_diagrams(inf)
    with pytest.raises(dl.LimitError, match="decision diagram is past the limit"):
        exact.influences(vote)


def test_a_diagram_takes_variables_up_to_its_limit():
    def parity(n):
        return dl.ParityThreshold(n, {tuple(range(n)): 1})

    assert exact.probability(parity(shapes.MAX_LEVELS)) == F(1, 2)
    with pytest.raises(dl.LimitError, match="decision diagram is past the limit"):
        exact.probability(parity(shapes.MAX_LEVELS + 1))


def test_a_table_of_22_variables_is_not_refused_for_its_size():
    with pytest.raises(dl.LimitError, match="max_work=1 steps"):
        exact.spectrum(dl.TruthTable(np.zeros(2**22, bool)), max_work=1)


def test_any_other_boolean_function_is_tabulated_and_a_table_is_not():
    f = dl.DNF(3, [{0: 1, 2: 0}])
    other = dl.learners.Majority([f])
    assert exact.spectrum(other) == exact.spectrum(f)
    table = dl.TruthTable.of(f)
    assert dl.TruthTable.of(table) is table and exact.probability(table) == F(1, 4)


def test_the_largest_table_is_allowed_for_any_other_function():
    f = dl.learners.Majority([dl.DNF(MAX_TABLE_VARIABLES, [])])
    assert exact.probability(f) == 0


@pytest.mark.parametrize("theirs", [None, "4000000"])
def test_the_stack_size_is_set_only_for_a_moment_and_yields_to_the_users(monkeypatch, theirs):
    monkeypatch.delenv("OXIDD_STACK_SIZE", raising=False)
    if theirs:
        monkeypatch.setenv("OXIDD_STACK_SIZE", theirs)
    with spaces._small_stacks():
        assert os.environ["OXIDD_STACK_SIZE"] == (theirs or str(8 * 2**20))
    assert os.environ.get("OXIDD_STACK_SIZE") == theirs


def test_no_cubes_are_the_constant_false():
    assert (disjoint.coefficient([], 0), disjoint.coefficient([], 1)) == (1, 0)
    assert disjoint.weight_by_degree([], Work()) == [1]
    assert repr(disjoint.distance([], [], Work())) == "Fraction(0, 1)"


def test_a_polynomials_weights_end_at_its_degree():
    assert subjects.Polynomial({}, Work()).weight_by_degree() == [0]
    assert subjects.Polynomial({(4,): 3}, Work()).weight_by_degree() == [0, 9]


def test_digits_use_every_bit_of_their_place():
    assert digits(7 + 5 * 8, degree=1) == [F(7, 4), F(5, 4)]


def test_only_a_boolean_polynomial_has_a_zero_one_view():
    with pytest.raises(dl.ParameterError, match="sign_of"):
        exact.weight_by_degree(dl.SparsePolynomial(1, {(0,): 2}), view="zero_one")


def test_a_threshold_may_be_any_kind_of_number():
    assert exact.spectrum(dl.DNF(1, [{0: 1}]), np.float32(0.5)) == {(0,): 1}
