"""Khardon's learners. Each run may miss with probability delta; the seeds are fixed."""

from fractions import Fraction
from functools import partial

import pytest

import dnflearn as dl
from dnflearn import exact, fast
from dnflearn.learners import khardon
from dnflearn.learners import khardon_plans as plans
from dnflearn.papers.parameters import KushilevitzMansour
from dnflearn.papers.sample_sizes import hoeffding_size

EIGHTH = Fraction(1, 8)
MULTIPLEXER = dl.DecisionTree(4, (3, (0, False, True), (1, True, False))).to_dnf()
SMALL = {
    "approximation": (
        dl.DNF(5, [{0: 1}, dict.fromkeys(range(1, 5), 0)]),
        partial(khardon.learn_sparse_approximation, t=1, epsilon=0.3),
        Fraction(1, 32),
    ),
    "sparse": (dl.DNF(4, [{1: 1, 3: 0}]), partial(khardon.learn_sparse_exactly, t=4), 0),
    "disjoint": (
        dl.DNF(3, [{0: 1, 2: 0}]),
        partial(khardon.learn_disjoint_dnf, m=1, epsilon=0.5),
        0,
    ),
    "exactly disjoint": (MULTIPLEXER, partial(khardon.learn_disjoint_dnf_exactly, m=2), 0),
    "few terms": (
        dl.DNF(3, [{0: 1, 1: 1}, {1: 1, 2: 0}]),
        partial(khardon.learn_few_term_dnf, m=2, epsilon=0.5),
        0,
    ),
}


@pytest.mark.parametrize(("f", "learn", "error"), SMALL.values(), ids=SMALL)
def test_both_backends_learn_the_same(f, learn, error):
    slow, quick = (learn(f, delta=0.2, backend=backend, seed=1) for backend in (exact, fast))
    assert slow == quick
    assert exact.distance(f, slow.hypothesis) == error


@pytest.mark.parametrize(
    ("f", "learn", "epsilon"),
    [
        (
            dl.DNF(70, [{69: 1, 3: 0}, dict.fromkeys(range(10, 18), 1)]),
            partial(khardon.learn_sparse_approximation, t=4, epsilon=0.125),
            EIGHTH,
        ),
        (
            dl.ParityThreshold(70, {tuple(range(70)): 1, (5,): 1, (64, 69): -1}),
            partial(khardon.learn_sparse_exactly, t=4),
            0,
        ),
        (
            dl.DNF(12, [{0: 1, 5: 1}, {0: 0, 7: 0, 11: 1}]),
            partial(khardon.learn_disjoint_dnf, m=2, epsilon=0.25),
            Fraction(1, 4),
        ),
        (
            dl.DNF(8, [{0: 1, 5: 1}, {0: 0, 7: 0, 2: 1}]),
            partial(khardon.learn_disjoint_dnf_exactly, m=2),
            0,
        ),
        (
            dl.DNF(10, [{0: 1, 5: 1}, {7: 0, 9: 1}]),
            partial(khardon.learn_few_term_dnf, m=2, epsilon=Fraction(1, 3)),
            Fraction(1, 3),
        ),
    ],
)
def test_larger_targets_that_no_constant_fits(f, learn, epsilon):
    assert epsilon < exact.probability(f) < 1 - epsilon
    assert exact.distance(f, learn(f, delta=0.1).hypothesis) <= epsilon / 4


def test_queries_names_and_coins():
    f = dl.Oracle.boolean(lambda X: X[:, 0] & X[:, 1], 2, names=["a", "b"])
    f([[0, 0]])
    coins, delta = dl.Coins(0), Fraction(1, 20)
    result = khardon.learn_sparse_exactly(f, 4, 2 * delta, seed=coins)
    sample = hoeffding_size(EIGHTH, delta / 4)
    search = KushilevitzMansour.at(2, Fraction(1, 4), delta)
    assert result.queries == f.queries - 1 == search.queries + sample
    assert coins.spent == search.random_bits + 2 * sample
    assert (result.theta, result.hypothesis.names) == (Fraction(1, 4), ("a", "b"))
    assert result.polynomial != khardon.learn_sparse_exactly(f, 4, 2 * delta, seed=1).polynomial


def test_a_target_with_no_heavy_coefficient_gives_false():
    bent = dl.TruthTable([(x & x >> 2 & 3).bit_count() % 2 for x in range(16)])
    assert khardon.learn_sparse_exactly(bent, 1, seed=0).hypothesis.size == 0


def test_a_call_past_a_limit_asks_nothing():
    f = dl.Oracle.boolean(lambda X: X[:, 0], 100)
    with pytest.raises(dl.LimitError, match="heavy_coefficients"):
        khardon.learn_disjoint_dnf(f, 100, 0.01, max_queries=10**30)
    search = KushilevitzMansour.at(100, 1, 0.005)
    most = search.queries + plans.exactly_sparse(100, 1).sample_size(search.most, Fraction(1, 200))
    with pytest.raises(dl.LimitError, match=f"theta = 1 needs {most:,}"):
        khardon.learn_sparse_exactly(f, 1, max_queries=most - 1)
    assert f.queries == 0
    assert khardon.learn_sparse_exactly(f, 1, seed=0, max_queries=most).queries <= most


def test_the_default_width_is_the_logarithm():
    f = dl.DNF(3, [{0: 1}])
    assert khardon.learn_disjoint_dnf_exactly(f, 1).theta == Fraction(1, 2)
    assert khardon.learn_disjoint_dnf_exactly(f, 1, width=2).theta == Fraction(1, 4)


def test_the_plans():
    assert plans.sparse_approximation(9, 3, EIGHTH) == (EIGHTH, EIGHTH / 8)
    assert plans.sparse_approximation(9, 3, Fraction(8, 65)).theta == Fraction(1, 9)
    assert plans.sparse_approximation(2, 99, Fraction(1, 6)).theta == EIGHTH
    assert plans.exactly_sparse(9, 5) == (Fraction(1, 5), Fraction(1, 25))
    assert plans.exactly_sparse(3, 9).theta == EIGHTH
    assert plans.sparsity(3, 4) == 46
    assert [plans.disjoint_width(m, EIGHTH) for m in (2, 3, 4)] == [6, 7, 7]
    assert plans.signed_sum_width(7, EIGHTH) == 11
    assert plans.disjoint(99, 3, EIGHTH) == (Fraction(1, 64), Fraction(1, 64))
    assert plans.disjoint(3, 3, EIGHTH).theta == Fraction(1, 14)
    assert plans.few_terms(99, 3, EIGHTH).theta == Fraction(7, 64 * 15)
    assert plans.exactly_disjoint(99, 3, 2).theta == Fraction(1, 10)
    assert plans.exactly_disjoint(99, 9, 2).theta == Fraction(1, 13)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: khardon.learn_sparse_approximation(f, 0, 0.1), "t is 0"),
        (lambda f: khardon.learn_sparse_approximation(f, 1, 1), "epsilon is 1"),
        (lambda f: khardon.learn_sparse_exactly(f, 1.5), "t must be an integer"),
        (lambda f: khardon.learn_sparse_exactly(f, 1, delta=1), "delta is 1"),
        (lambda f: khardon.learn_disjoint_dnf(f, 0, 0.1), "m is 0"),
        (lambda f: khardon.learn_disjoint_dnf_exactly(f, 1, width=-1), "width is -1"),
        (lambda f: khardon.learn_few_term_dnf(f, 65, 0.1), "m is 65"),
        (lambda f: khardon.learn_few_term_dnf(dl.Oracle.real(len, 2), 1, 0.1), "Boolean"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(dl.ParameterError, match=message):
        call(MULTIPLEXER)
