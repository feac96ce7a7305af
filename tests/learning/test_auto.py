"""What "auto" costs beside the method that suits a target. Every run is seeded."""

import statistics

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.engine.learn import METHODS
from support import random_dnf


def number(X):
    return X @ (1 << np.arange(X.shape[1]))


def sum_bit(X):
    return (number(X[:, :20]) + number(X[:, 20:40])) >> 19 & 1 == 1


def parities(X):
    return sum(X[:, i : i + 6].sum(axis=1) % 2 for i in range(0, 30, 6)) > 2


def majority(X):
    return X[:, :9].sum(axis=1) > 4


def weighted(seed):
    weights = np.random.default_rng(seed).integers(1, 11, 30)
    return lambda X: 2 * (X[:, :30] @ weights) > weights.sum()


def ratio(fn, method, seed):
    """Return auto's queries over a method's, and the method by which auto got there."""
    f = dl.Oracle.boolean(fn, 60, deterministic=True)
    auto, alone = dl.learn(f, 0.01, seed=seed), dl.learn(f, 0.01, method=method, seed=seed)
    return auto.queries / alone.queries, auto.method


@pytest.mark.parametrize(
    ("fn", "method"), [(sum_bit, "diagram"), (parities, "sieve"), (majority, "vote")]
)
def test_it_costs_under_three_times_the_method_that_suits(fn, method):
    ratios, methods = zip(*(ratio(fn, method, seed) for seed in range(5)), strict=True)
    assert statistics.median(ratios) < 3 and statistics.mode(methods) == method


@pytest.mark.parametrize(("shape", "most"), [((6, 3), 1.15), ((128, 8), 1.5)])
def test_the_other_searches_add_little_to_a_formula(shape, most):
    runs = [ratio(random_dnf(*shape, 60, seed).evaluate, "terms", seed) for seed in range(5)]
    ratios, methods = zip(*runs, strict=True)
    assert statistics.median(ratios) < most and set(methods) == {"terms"}


def test_it_does_not_give_up_on_a_vote_with_light_voters():
    assert [ratio(weighted(seed), "vote", seed)[1] for seed in range(8)].count("vote") >= 7


def test_an_adder_of_many_outputs_costs_under_three_times_its_diagrams():
    def sums(X):
        return (number(X[:, :12]) + number(X[:, 12:24]))[:, None] >> np.arange(8, 13) & 1 == 1

    f = dl.Oracle.multi(sums, 40, 5, deterministic=True)
    auto, alone = (dl.learn_outputs(f, 0.001, method=m, seed=0) for m in ("auto", "diagram"))
    assert auto.certified and auto.queries < 3 * alone.queries


def test_a_vote_that_is_a_short_formula_comes_back_as_one(monkeypatch):
    monkeypatch.setitem(METHODS, "auto", METHODS["vote"])  # Or else the terms mostly win.
    f = dl.Vote(60, {3: 3, 7: -2, 11: 1, 20: 1}, 3)
    result = dl.learn(dl.Oracle.boolean(f.evaluate, 60), 0.01, seed=0)
    assert isinstance(result.hypothesis, dl.DNF) and result.hypothesis.size == 3
    assert result.method == "vote" and dl.exact.distance(result.hypothesis, f) == 0
