"""A new search and a new distribution, added from outside the engine."""

from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import pack, unpack
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.engine.run import open_run
from dnflearn.searches.protocol import Ask, Proposal, Search
from dnflearn.searches.sieve.search import SIEVE
from dnflearn.searches.terms.search import TERMS
from support import random_dnf

METHODS = import_module("dnflearn.engine.learn").METHODS


@dataclass(frozen=True, eq=False)
class AtLeast(dl.BooleanFunction):
    n: int
    ones: int
    names = None
    size = 1

    def evaluate(self, bits):
        return bits.sum(axis=1) >= self.ones

    def description(self):
        return self.ones

    def summary(self):
        return f"at least {self.ones} ones"


def count_ones(task):
    """Guess that the target is true from some number of ones up, and find that number."""
    steps = pack(np.tri(task.n + 1, task.n, -1, np.uint8))
    sample = yield Ask(steps, draws=50)
    guess = AtLeast(task.n, int(sample.labels[: task.n + 1].argmax()))
    wrong = guess.evaluate(unpack(sample.points, task.n)) != sample.labels
    yield Proposal(lambda: guess, error=wrong.mean(), ready=not wrong.any())


@pytest.fixture
def three_searches(monkeypatch):
    monkeypatch.setitem(METHODS, "auto", [TERMS, SIEVE, Search("count", count_ones)])


def test_a_third_search_wins_where_it_is_best(three_searches):
    result = dl.learn(AtLeast(101, 53), 0.01, seed=0)
    assert result.certified and (result.method, result.hypothesis.ones) == ("count", 53)
    assert result.queries < dl.learn(AtLeast(101, 53), 0.01, method="sieve", seed=0).queries


def test_a_third_search_does_no_harm_elsewhere(three_searches):
    formulas = [random_dnf(8, 4, 100, 0), dl.ParityThreshold(100, {tuple(range(30)): 1})]
    results = dl.learn_outputs(formulas, 0.01, seed=0)
    assert results.certified and [result.method for result in results] == ["terms", "sieve"]


@dataclass(frozen=True)
class MostlyOnes:
    n: int
    name = "bits that are mostly ones"

    def draw(self, rng, m):
        return pack((rng.random((m, self.n)) < 0.95).view(np.uint8))


def solve(oracle, searches):
    distribution = MostlyOnes(oracle.n)
    with open_run(oracle, delta=0.001, seed=0) as run:
        certificate = ErrorCertificate(run.queries, distribution, run.account, Fraction(1, 100))
        (output,) = run.solve(distribution, [(search, certificate) for search in searches])
    return output.best()


def test_the_search_and_the_certificate_follow_a_new_distribution():
    """Under uniform bits this AND is nearly always false. The false-alarm rate is about 0.001."""
    found_by, verdict = solve(
        dl.Oracle.boolean(lambda X: X[:, :16].all(axis=1), 60), [TERMS, SIEVE]
    )
    assert (found_by, verdict.certified) == ("terms", True)
    assert verdict.answer.terms == [dict.fromkeys(range(16), 1)]


def test_a_search_that_needs_uniform_bits_is_refused_by_name():
    with pytest.raises(dl.ParameterError, match="sieve needs uniform bits, not bits that"):
        solve(dl.Oracle.boolean(lambda X: X[:, 0], 60), [SIEVE])
