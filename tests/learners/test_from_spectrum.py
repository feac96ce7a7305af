"""Feldman's learner, and the vote's evaluation on cosets."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.points import to_frequency, to_integers
from dnflearn.learners import from_spectrum, learn_from_spectrum
from dnflearn.learners.estimation import Estimation
from dnflearn.learners.supply import Supply
from dnflearn.learners.votes import Parity, Votes
from support import random_design, random_dnf, random_points


@pytest.mark.parametrize(("terms", "width", "n"), [(1, 6, 8), (4, 3, 12), (6, 4, 14)])
def test_a_dnf_is_learned_from_one_reading(terms, width, n):
    f = random_dnf(terms, width, n, 0)
    result = learn_from_spectrum(f, terms, 0.05)
    assert dl.exact.distance(result.hypothesis, f) <= 0.05 and result.queries == 2**n


def test_the_backends_agree_and_the_result_is_saved(tmp_path):
    f = random_dnf(2, 3, 5, 1)
    result = learn_from_spectrum(f, 2, 0.1)
    assert result == learn_from_spectrum(f, 2, 0.1, backend=dl.exact)
    dl.save(result, tmp_path / "r.json")
    assert dl.load(tmp_path / "r.json") == result


def test_the_search_estimates_every_coefficient():
    """It fails with probability at most 0.01."""
    f, gamma = dl.DNF(20, [{3: 1, 17: 0}]), Fraction(2, 5)
    oracle, plan = dl.Oracle.boolean(f.predict, 20), Estimation.at(20, gamma, Fraction(1, 100))
    found = plan.by_search(oracle, Supply(oracle, 0, None, 10**9), dl.fast)
    truth = {a: pytest.approx(c, abs=0.2) for a, c in dl.exact.spectrum(f).items()}
    assert {to_frequency(a): value for a, value in found.items()} == truth
    assert oracle.queries == plan.search_queries


def test_it_learns_without_any_table(monkeypatch):
    """A coarse gamma keeps the searches short, and suffices for this target."""
    monkeypatch.setattr(Estimation, "reads_table", False)
    monkeypatch.setattr(from_spectrum, "MAX_TABLE_VARIABLES", 0)
    monkeypatch.setattr(from_spectrum, "accuracy", lambda s, epsilon: Fraction(1, 7))
    f = dl.DNF(4, [{0: 1, 3: 0}])
    result = learn_from_spectrum(f, 1, 0.1, seed=0)
    assert dl.exact.distance(result.hypothesis, f) == 0
    assert result.queries == Estimation.at(4, Fraction(1, 7), Fraction(1, 200)).search_queries


def test_the_estimates_share_delta(monkeypatch):
    """One search is of f, and each of at most 1 / gamma ** 2 rounds makes another."""
    shares, at = [], Estimation.at
    monkeypatch.setattr(Estimation, "at", lambda *given: shares.append(given[2]) or at(*given))
    learn_from_spectrum(dl.DNF(2, [{0: 1}]), 1, Fraction(1, 2), Fraction(1, 10))
    of_target, of_round = shares
    rounds = 1 / from_spectrum.accuracy(1, Fraction(1, 2)) ** 2
    assert of_target + rounds * of_round <= Fraction(1, 10)


def test_a_search_past_the_limit_is_refused_before_any_query():
    f = dl.Oracle.boolean(lambda X: X[:, 0], 100)
    with pytest.raises(dl.LimitError, match="every coefficient"):
        learn_from_spectrum(f, 8, 0.01)
    assert f.queries == 0


@given(st.integers(21, 140), st.integers(0, 5), st.integers(1, 6), st.integers(0, 2**32))
def test_a_vote_has_its_value_on_cosets_and_on_any_other_points(n, k, shifts, seed):
    rng = np.random.default_rng(seed)
    parities = [
        Parity(mask, int(rng.choice([-1, 1]))) for mask in to_integers(random_points(rng, 9, n))
    ]
    votes = Votes(n)
    for parity in parities + parities[:3]:
        votes.add(parity)
    (cosets,) = random_design(rng, n, k, shifts).batches()
    spoilt = cosets.copy()
    spoilt[-1] = random_points(rng, 1, n)
    for points in (cosets, spoilt, cosets[:0]):
        expected = sum(parity.values(points).astype(int) for parity in parities + parities[:3])
        assert np.array_equal(votes.margins(points), expected)
