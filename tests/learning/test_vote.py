"""Votes of single variables: the hypothesis, and the search that finds it."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.vote.formula import equal_vote, shorter_vote
from dnflearn.searches.vote.screen import may_be_vote
from support import NETLISTS, all_points, needs_netlists, random_bits, random_dnf, task_of


def random_vote(voters, n, heaviest, seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(1, heaviest + 1, voters)
    signed = (weights * rng.choice([-1, 1], voters)).tolist()
    variables = rng.choice(n, voters, replace=False).tolist()
    return dl.Vote(n, dict(zip(variables, signed, strict=True)), int(weights.sum()) // 2 + 1)


def black_box(f):
    return dl.Oracle.boolean(f.evaluate, f.n)


@pytest.mark.parametrize("threshold", range(-1, 10))
def test_a_vote_means_the_same_in_every_form(threshold, tmp_path):
    vote, X = dl.Vote(5, {0: 1, 1: -1, 2: 0, 3: 2, 4: -3}, threshold), all_points(5)
    expected = X[:, 0] + (1 - X[:, 1]) + 2 * X[:, 3] + 3 * (1 - X[:, 4].astype(int)) >= threshold
    dl.save(vote, tmp_path / "a.json")
    gates = dl.Netlist.of(dl.Circuit([vote]))[0]
    for f in (vote, vote.to_dnf(), gates, dl.load(tmp_path / "a.json"), equal_vote(gates) or vote):
        assert (f.predict(X) == expected).all()
    assert dl.exact.spectrum(vote) == dl.exact.spectrum(dl.TruthTable(expected))


def test_a_long_vote_is_printed_in_lines_that_lose_nothing():
    vote = random_vote(60, 100, 3, 0)
    assert " ".join(" ".join(vote.lines()).split()) == str(vote)
    assert max(map(len, vote.lines())) <= 80 and str(dl.Vote(1, {}, 1)) == "at least 1 of nothing"


@pytest.mark.parametrize("weights", [{0: 0.5}, {9: 1}, [1, 1], {0: 2**62}])
def test_bad_weights_are_refused(weights):
    with pytest.raises(dl.ParameterError):
        dl.Vote(3, weights, 1)


@pytest.mark.parametrize("method", ["vote", "auto"])
@pytest.mark.parametrize("size", [(7, 8, 1), (25, 40, 3), (21, 3000, 1), (101, 101, 1)])
def test_a_vote_comes_back_as_it_is(size, method):
    f = random_vote(*size, 0)
    result = dl.learn(black_box(f), 0.01, method=method, seed=0)
    assert result.certified and result.hypothesis == f
    assert result.queries < (2500 if method == "vote" else 7500)


def test_large_weights_are_approximated():
    """A false alarm has probability below 2e-6: that of the certificate, and of the sample."""
    f, X = random_vote(20, 30, 10_000, 0), random_bits(20_000, 30, 0)
    result = dl.learn(black_box(f), 0.02, 1e-6, "vote", seed=0)
    assert result.certified and (result.predict(X) != f.predict(X)).mean() < 0.04


@pytest.mark.parametrize("value", [False, True])
def test_a_constant_is_a_vote(value):
    f = dl.Oracle.boolean(lambda X: np.full(len(X), value), 50)
    result = dl.learn(f, 0.01, method="vote", seed=0)
    assert result.certified and result.hypothesis == dl.Vote(50, {}, int(not value))


def test_a_rare_vote_is_found_from_an_example():
    f = dl.Vote(60, {i: 1 - 2 * (i % 2) for i in range(30)}, 29)
    example = [1 - i % 2 for i in range(60)]
    result = dl.learn(black_box(f), 0.01, method="vote", seed=0, examples=[example])
    assert result.hypothesis == f


def test_what_is_no_vote_is_not_certified_as_one():
    with pytest.raises(dl.OutOfReachError):
        dl.learn(black_box(random_dnf(8, 4, 40, 0)), 0.01, method="vote", seed=0)


def test_auto_gives_up_at_once_on_what_is_no_vote():
    def screen(f, seed):
        task, oracle = task_of(f.n, seed), black_box(f)
        points = task.points(16)
        steps = may_be_vote(task, Sample(points, oracle.query(points)))
        reply = None
        try:
            while True:
                asked = steps.send(reply).points
                reply = Sample(asked, oracle.query(asked))
        except StopIteration as stop:
            return stop.value, oracle.queries

    assert all(screen(random_vote(20, 40, 5, seed), seed)[0] for seed in range(10))
    passed, queries = zip(
        *(screen(random_dnf(32, 6, 60, seed), seed) for seed in range(10)), strict=True
    )
    assert not any(passed) and np.median(queries) < 50


def test_only_a_long_formula_gives_way_to_an_equal_vote():
    majority = dl.Vote(9, dict.fromkeys(range(1, 8), 1), 4)
    assert shorter_vote(majority.to_dnf()) == majority
    assert shorter_vote(dl.Vote(3, {0: 1, 1: 1, 2: 1}, 2).to_dnf()) is None
    assert shorter_vote(dl.DNF(9, majority.to_dnf().terms[::2])) is None


@needs_netlists
def test_the_voter_circuit():
    voter, order = (
        dl.read_netlist(NETLISTS / "voter.aig"),
        np.random.default_rng(0).permutation(1001),
    )
    f = dl.Oracle.boolean(lambda X: voter.predict(X[:, order])[:, 0], 1001)
    result = dl.learn(f, 0.01, method="vote", seed=0)
    assert result.hypothesis == dl.Vote(1001, dict.fromkeys(range(1001), 1), 501)
    assert result.certified and result.queries < 3000
