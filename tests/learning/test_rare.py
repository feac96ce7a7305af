"""The term search on rare examples, and on inputs that are not uniform."""

import numpy as np
import pytest

import dnflearn as dl


def conjunction(width, n, seed):
    """An AND of random literals, and one of its true points."""
    rng = np.random.default_rng(seed)
    x = rng.integers(2, size=n)
    return dl.DNF(n, [{int(i): int(x[i]) for i in rng.choice(n, width, replace=False)}]), x


def black_box(f):
    return dl.Oracle.boolean(f.evaluate, f.n)


@pytest.mark.parametrize("seed", range(8))
def test_an_and_of_12_among_60_takes_80_queries_before_the_certificate(seed):
    (f, x), stages = conjunction(12, 60, seed), []
    result = dl.learn(black_box(f), 0.01, seed=seed, examples=[x], progress=stages.append)
    assert result.certified and result.hypothesis == f
    assert next(p.queries for p in stages if p.stage == "certifying") <= 80


@pytest.mark.parametrize(("width", "n"), [(30, 30), (30, 100), (200, 200), (200, 1000)])
def test_an_example_gets_its_term_however_wide(width, n):
    f, x = conjunction(width, n, seed=0)
    result = dl.learn(black_box(f), 0.01, seed=0, examples=[x])
    assert result.hypothesis == f and result.queries < 800 + 6 * width


def test_an_example_gets_its_term_beside_common_ones_and_noise():
    wide, x = conjunction(40, 100, seed=1)
    f = dl.DNF(100, [{0: 1 - x[0], 1: 1, 2: 1}, *wide.terms])
    salts = np.random.default_rng(0).integers(0, 1 << 62, 100)
    oracle = dl.Oracle.boolean(lambda X: f.evaluate(X) ^ (X @ salts % 499 == 7), 100)
    result = dl.learn(oracle, 0.01, seed=0, examples=[x])
    common, rare = result.hypothesis.terms
    assert common == f.terms[0] and result.predict([x]).all() and 38 <= len(rare) <= 44


def test_the_all_one_point_gets_its_term_beside_a_common_one():
    f = dl.DNF(60, [{0: 0, 1: 1}, dict.fromkeys(range(30), 1)])
    assert dl.exact.distance(dl.learn(black_box(f), 0.01, seed=0).hypothesis, f) == 0


@pytest.mark.parametrize("n", [200, 300])
def test_a_wide_term_that_biased_bits_make_common_is_no_noise(n):
    f = dl.DNF(n, [dict.fromkeys(range(200), 1)])
    result = dl.learn(black_box(f), 0.01, seed=0, distribution=0.99)
    assert result.hypothesis == f and result.queries < 3000


def test_a_wide_term_that_rows_make_common_is_no_noise():
    rng = np.random.default_rng(0)
    rows = rng.random((5000, 100)) < 0.5
    rows[rng.random(5000) < 0.2, :60] = True
    f = dl.DNF(100, [dict.fromkeys(range(60), 1)])
    result = dl.learn(black_box(f), 0.02, seed=0, distribution=rows)
    assert result.certified and result.hypothesis == f


def test_what_the_inputs_never_reach_is_not_spelled_out():
    """Under sparse bits the second condition always holds, though it has no short formula."""
    oracle = dl.Oracle.boolean(lambda X: (X[:, 0] == 1) & (X.sum(axis=1) < 50), 100)
    result = dl.learn(oracle, 0.01, seed=0, distribution=0.1)
    assert str(result.hypothesis) == "x0" and result.queries < 1000
