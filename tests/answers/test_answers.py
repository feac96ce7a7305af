"""Every route to an exact answer, against the definitions on a full table."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.points import to_frequency
from dnflearn.counting import counts as counting
from dnflearn.counting import shapes, spectra, subjects
from dnflearn.counting.spaces import TooLargeError
from dnflearn.exact import answers
from support import all_points, brute_spectrum, random_dnf, random_tree

N = 6
POINTS = all_points(N)
THRESHOLDS = [0, Fraction(1, 32), Fraction(3, 32), Fraction(1, 8), 0.2, Fraction(1, 2), 1, 2]


def no_tables(patch):
    patch.setattr(shapes.Cover, "table_variables", 0)
    patch.setattr(shapes.Vote, "table_variables", 0)
    patch.setattr(spectra, "_ALWAYS_TRANSFORM", 0)
    patch.setattr(spectra, "_MAY_TRANSFORM", 0)


def diagrams(patch):
    no_tables(patch)
    patch.setattr(subjects.Boolean, "_disjoint", None)


def splitting(patch):
    """No diagram of cubes has room for more than two variables."""
    solve = counting.solve

    def cramped(given, *rest):
        covers = all(isinstance(shape, shapes.Cover) for shape in given)
        if covers and len(shapes.variables_of(*given)) > 2:
            raise TooLargeError
        return solve(given, *rest)

    diagrams(patch)
    patch.setattr(counting, "solve", cramped)
    patch.setattr(spectra, "_WALK_NODES", 0)
    patch.setattr(spectra, "_overlap_little", lambda shape: isinstance(shape, shapes.Cover))


@pytest.fixture(params=[None, no_tables, diagrams, splitting], scope="module")
def route(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param:
            request.param(patch)
        yield


def check(f):
    values = 1 - 2 * f.predict(POINTS).astype(int)
    assert answers.probability(f) == Fraction(int((values < 0).sum()), 2**N)
    flips = [(values != values[np.arange(2**N) ^ 1 << i]).sum() for i in range(N)]
    assert answers.influences(f) == [Fraction(int(count), 2**N) for count in flips]
    for view, table in (("sign", values), ("zero_one", (1 - values) // 2)):
        truth = {to_frequency(a): c for a, c in enumerate(brute_spectrum(table))}
        for key in [(), (0,), (5,), (1, 3), (0, 2, 4), tuple(range(N))]:
            assert answers.coefficient(f, key, view=view) == truth[key]
        for least in THRESHOLDS[view == "sign" :: 2]:
            found = answers.spectrum(f, least, view=view)
            assert found == {key: c for key, c in truth.items() if c and abs(c) >= least}
            assert all(type(c) is Fraction for c in found.values())
        assert answers.weight_by_degree(f, view=view) == [
            sum(c**2 for key, c in truth.items() if len(key) == degree) for degree in range(N + 1)
        ]


def vote(seed):
    rng = np.random.default_rng(seed)
    masks = rng.choice(2**N, 5, replace=False)
    return dl.ParityThreshold(N, {to_frequency(int(a)): int(rng.integers(-4, 5)) for a in masks})


FUNCTIONS = [
    dl.DNF(N, []),
    dl.DNF(N, [{}]),
    dl.DNF(N, [{1: 1}, {1: 0, 2: 1}, {2: 0}]),
    dl.DNF(N, [{0: 1, 1: 0}, {0: 1, 1: 0}, {2: 1, 3: 1}, {4: 0}]),
    dl.DNF(N, [dict.fromkeys(range(N), 1)]),
    random_dnf(5, 3, N, 0),
    random_dnf(9, 4, N, 1),
    random_tree(4, N, 0),
    random_tree(3, N, 1).to_dnf(),
    dl.DecisionTree(N, (0, (0, True, False), (3, False, (0, False, True)))),
    dl.TruthTable(np.random.default_rng(0).integers(0, 2, 2**N)),
    dl.ParityThreshold(N, {}),
    dl.ParityThreshold(N, {(0,): 1, (1, 2): 1}),
    vote(0),
    vote(1),
]


@pytest.mark.parametrize("f", FUNCTIONS, ids=repr)
def test_answers_match_the_definitions(route, f):
    check(f)


def test_distances_match_the_definition(route):
    for i, f in enumerate(FUNCTIONS):
        for g in FUNCTIONS[i:]:
            differ = int((f.predict(POINTS) != g.predict(POINTS)).sum())
            assert answers.distance(f, g) == Fraction(differ, 2**N), (f, g)


terms = st.dictionaries(st.integers(0, N - 1), st.integers(0, 1), min_size=1)
formulas = st.lists(terms, max_size=6).map(lambda chosen: dl.DNF(N, chosen))


@given(formulas, formulas, st.sampled_from(THRESHOLDS))
def test_any_formula(route, f, g, least):
    assert answers.spectrum(f, least) == dl.fast.table_spectrum(f, least)
    assert answers.distance(f, g) == (f.predict(POINTS) != g.predict(POINTS)).mean()


def test_a_boolean_polynomial_answers_as_its_function_does():
    f, g = random_dnf(3, 3, N, 2), random_tree(3, N, 3)
    p, q = (dl.SparsePolynomial(N, answers.spectrum(h)) for h in (f, g))
    for question in (answers.probability, answers.influences, answers.weight_by_degree):
        assert question(p) == question(f)
    assert answers.spectrum(p, 0.1, view="zero_one") == answers.spectrum(f, 0.1, view="zero_one")
    assert {answers.distance(*pair) for pair in [(p, q), (p, g), (f, q)]} == {
        answers.distance(f, g)
    }


def test_a_real_polynomial():
    p = dl.SparsePolynomial(4, {(): Fraction(1, 3), (0,): 2, (0, 3): Fraction(-1, 2)})
    assert answers.coefficient(p, (3, 0)) == Fraction(-1, 2)
    assert answers.coefficient(p, (1,)) == 0
    assert answers.spectrum(p, 0.5) == {(0,): 2, (0, 3): Fraction(-1, 2)}
    assert answers.influences(p) == [Fraction(17, 4), 0, 0, Fraction(1, 4)]
    assert answers.weight_by_degree(p) == [Fraction(1, 9), 4, Fraction(1, 4), 0, 0]
    assert answers.weight_by_degree(dl.SparsePolynomial(1, {})) == [0, 0]
    total, zero = dl.SparsePolynomial(4, {(0,): 1, (1,): 1, (): 2}), dl.SparsePolynomial(4, {})
    assert answers.distance(total, zero) == answers.distance(zero, total) == Fraction(3, 4)
    assert answers.distance(dl.SparsePolynomial(4, {(0,): 1}), total) == 1
    assert answers.distance(p, p) == 0


def test_a_float_threshold_keeps_a_coefficient_equal_to_it():
    for value in (0.1, 0.3, Fraction(1, 10), Fraction(3, 10)):
        assert answers.spectrum(dl.SparsePolynomial(1, {(0,): value}), float(value))


def test_lower_degrees_come_first():
    assert list(answers.spectrum(dl.DNF(9, [{8: 1, 2: 1}]))) == [(), (2,), (8,), (2, 8)]


ONE = dl.DNF(2, [{0: 1}])
UNIT_BUT_REAL = dl.SparsePolynomial(2, {(0,): Fraction(3, 5), (1,): Fraction(4, 5)})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: answers.coefficient(ONE, (2,)), "from 0 to 1"),
        (lambda: answers.coefficient(ONE, (), view="01"), "view is '01'; give 'sign' or"),
        (lambda: answers.spectrum(ONE, -0.5), "at_least is -0.5"),
        (lambda: answers.spectrum(ONE, float("nan")), "at_least must be a finite"),
        (lambda: answers.probability(ONE, max_work=0), "max_work is 0"),
        (lambda: answers.probability(dl.Oracle.boolean(len, 2)), "not BooleanOracle"),
        (lambda: answers.distance(ONE, [ONE]), "not list"),
        (lambda: answers.distance(ONE, dl.DNF(3, [])), "2 and 3 variables"),
        (lambda: answers.probability(UNIT_BUT_REAL), "sign_of"),
        (lambda: answers.probability(dl.SparsePolynomial(2, {(0,): 2})), "sign_of"),
        (lambda: answers.distance(ONE, UNIT_BUT_REAL), "sign_of"),
        (lambda: answers.spectrum(UNIT_BUT_REAL, view="zero_one"), "sign_of"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(dl.ParameterError, match=message):
        call()
