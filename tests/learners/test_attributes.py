"""Relevant variables. Each run has delta = 0.001, so under 2% of seeds would raise an alarm."""

from functools import partial
from types import SimpleNamespace

import pytest

import dnflearn as dl
from dnflearn import exact, fast, learners
from dnflearn.learners import (
    ExactSearch,
    Figure1Parity,
    Junta,
    Majority,
    attribute_efficient,
    harmonic_sieve,
    search_queries,
)
from dnflearn.oracle.targets import as_boolean_oracle
from support import all_points, random_bits

DELTA = 0.001
TARGET = dl.DNF(3000, [{5: 1, 64: 0}, {5: 0, 2999: 1}])


def tabulate(g, **arguments):
    table = dl.TruthTable(g(all_points(g.n)))
    return SimpleNamespace(hypothesis=table, names=g.names, **arguments)


def exactly(learner, size):
    return lambda g, epsilon, **rest: learner(g, size, **rest)


@pytest.mark.parametrize(
    "learner",
    [
        partial(harmonic_sieve, s=2, weak=ExactSearch()),
        partial(harmonic_sieve, s=2, weak=ExactSearch(), booster="comb"),
        partial(harmonic_sieve, s=2, weak=Figure1Parity(), shared_sample=True),
        partial(learners.learn_sparse_approximation, t=4),
        partial(learners.learn_disjoint_dnf, m=2),
        partial(learners.learn_few_term_dnf, m=2),
        exactly(learners.learn_sparse_exactly, 4),
        exactly(partial(learners.learn_disjoint_dnf_exactly, width=2), 2),
        tabulate,
    ],
)
def test_any_learner_is_wrapped(learner):
    f, coins = as_boolean_oracle(TARGET), dl.Coins(0)
    result = attribute_efficient(learner, f, 0.4, DELTA, seed=coins)
    points = random_bits(500, 3000, seed=1)
    assert result.variables == (5, 64, 2999)
    assert (result.hypothesis.predict(points) != TARGET.predict(points)).mean() < 0.2
    assert (result.queries, result.random_bits) == (f.queries, coins.spent)


def test_the_practical_learner_is_wrapped_and_follows_the_seed():
    f = as_boolean_oracle(TARGET)
    result = attribute_efficient(dl.learn, f, 0.1, DELTA, seed=0, max_queries=1e4)
    assert result.inner.certified
    assert exact.distance(TARGET, result.hypothesis) == 0
    assert result.queries == f.queries
    assert attribute_efficient(dl.learn, TARGET, 0.1, DELTA, seed=0).queries == result.queries


def test_the_learner_gets_half_of_each_budget_and_the_names():
    names = [f"v{i}" for i in range(3000)]
    f = dl.DNF(3000, TARGET.terms, names)
    result = attribute_efficient(tabulate, f, 0.1, DELTA, seed=0, max_queries=10_000)
    inner = result.inner
    assert (20 * inner.epsilon, 2000 * inner.delta) == (1, 1)
    assert inner.max_queries == 10_000 - (result.queries - 8)
    assert inner.names == ("v5", "v64", "v2999")
    assert result.hypothesis.names == tuple(names)


def test_queries_grow_like_log_n():
    counts = []
    for n in 100, 100_000:
        f = dl.DNF(n, [{1: 1, n // 2: 0, n - 1: 1}, {7: 0, 9: 0}])
        result = attribute_efficient(tabulate, f, 0.1, DELTA, seed=0)
        assert result.variables == (1, 7, 9, n // 2, n - 1)
        assert result.queries - 32 <= search_queries(n, 5, 0.1, DELTA)
        counts.append(result.queries)
    assert counts[1] < 2 * counts[0]


@pytest.mark.parametrize("terms", [[], [{}]])
def test_a_constant_needs_no_learner(terms):
    f = dl.DNF(100, terms)
    result = attribute_efficient(tabulate, f, 0.1, DELTA, seed=0)
    assert (result.variables, result.inner) == ((), None)
    assert exact.distance(f, result.hypothesis) == 0
    assert result.queries == search_queries(100, 0, 0.1, DELTA) + 1


def test_backends_agree():
    sieves = (
        partial(harmonic_sieve, s=2, weak=ExactSearch(b), booster="comb") for b in (exact, fast)
    )
    one, other = (attribute_efficient(sieve, TARGET, 0.1, seed=4) for sieve in sieves)
    assert one == other


def test_limits():
    f = as_boolean_oracle(TARGET)
    with pytest.raises(dl.LimitError, match="a round of the search"):
        attribute_efficient(tabulate, f, 1e-12)
    assert f.queries == 0
    with pytest.raises(dl.LimitError, match="limit of 650"):
        attribute_efficient(tabulate, f, 0.1, DELTA, seed=0, max_queries=650)
    assert 0 < f.queries <= 650


def test_hypotheses():
    x, y = dl.DNF(2, [{0: 1}]), dl.DNF(2, [{1: 1}])
    assert Majority([x, y]).predict(all_points(2)).tolist() == [False, False, False, True]
    assert (Majority([x, y, x]).size, repr(Majority([x]))) == (
        3,
        "<majority of 1 hypothesis over 2 variables>",
    )
    assert Junta(x, (2, 0), 3).predict([[0, 0, 1], [1, 1, 0]]).tolist() == [True, False]
    assert Junta(x, (2, 0), 3) != Junta(x, (0, 2), 3)
    for build in (
        lambda: Majority([]),
        lambda: Majority([x, TARGET]),
        lambda: Junta(x, (0,), 3),
        lambda: attribute_efficient(TARGET, tabulate, 0.1),
    ):
        with pytest.raises(dl.ParameterError):
            build()
