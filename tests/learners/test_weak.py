"""Weak parity algorithms and weak learners.

Each random call has delta <= 1e-4, and fewer than 300 are made, so under 3% of seeds would alarm.
"""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import exact, fast, learners
from dnflearn.base.points import pack, to_mask
from dnflearn.learners import (
    ExactParity,
    ExactSearch,
    Figure1Parity,
    Figure3Parity,
    Figure4Parity,
    Figure5Parity,
    GuessAndDouble,
    KushilevitzMansourParity,
    Supply,
    learn_weakly,
)
from dnflearn.oracle.targets import as_boolean_oracle
from support import brute_spectrum, random_dnf

DELTA = 1e-4
AFFORDABLE = [Figure1Parity, Figure3Parity, Figure5Parity, KushilevitzMansourParity, ExactParity]
tables = st.lists(st.integers(-4, 4).map(lambda v: v / 4), min_size=8, max_size=8)


def real(values, bound=1):
    return dl.Oracle.real(lambda X: np.array(values)[pack(X)[:, 0]], 3, bound)


@pytest.mark.parametrize("algorithm", AFFORDABLE)
@settings(max_examples=12)
@given(tables, st.sampled_from([0.25, 0.5, 0.75, 1]), st.sampled_from([1, 1000]))
def test_contract_and_count_on_real_targets(algorithm, values, theta, scale):
    parity, f = algorithm(), real([scale * v for v in values], scale)
    found, spectrum = parity(f, scale * theta, DELTA, seed=0), brute_spectrum(values)
    if found is None:
        assert max(map(abs, spectrum)) < theta
    else:
        assert abs(spectrum[to_mask(found)]) >= theta / parity.c
    assert f.queries == parity.queries(3, scale * theta, DELTA, scale)


def test_figure4_answers_with_its_predicted_queries():
    f = as_boolean_oracle(dl.DNF(2, [{1: 0}]))
    assert Figure4Parity()(f, 1, DELTA, seed=0) == (1,)
    assert f.queries == Figure4Parity().queries(2, 1, DELTA)


@pytest.mark.parametrize("algorithm", AFFORDABLE[:4])
def test_a_parity_over_many_variables(algorithm):
    key = tuple(range(1, 70, 3))
    assert algorithm()(dl.ParityThreshold(70, {key: -1}), 0.9, DELTA, seed=1) == key


@pytest.mark.parametrize("algorithm", AFFORDABLE)
def test_backends_agree(algorithm):
    values, outcomes = [0.9, -0.8, 0.1, -0.7, 1, -0.3, 0.6, -1], []
    for backend in exact, fast:
        f, coins = real(values), dl.Coins(5)
        outcomes.append((algorithm(backend)(f, 0.9, 0.5, seed=coins), f.queries, coins.spent))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][1] > 0


@pytest.mark.parametrize(
    ("algorithm", "miss", "listed"),
    [(Figure1Parity, 0.5, 2), (Figure3Parity, 0.75, 1), (Figure5Parity, 0.5, 2)],
)
@pytest.mark.parametrize("n", [3, 50])
def test_plan(algorithm, miss, listed, n):
    sizes, runs, test = algorithm().plan(n, 1.5, 0.01, bound=5)
    assert sizes == type(sizes).at(n, 0.3)
    assert runs == math.ceil(math.log(0.005, miss))
    candidates = min(2**n, runs * listed * 2**sizes.k)
    assert test.size == math.ceil(18 * math.log(4 * candidates / 0.01) / 0.09)
    assert test.cutoff == 1


@pytest.mark.parametrize("backend", [exact, fast])
@given(tables)
def test_exact_search_gives_the_best_signed_parity(backend, values):
    g, spectrum = real(values), brute_spectrum(values)
    mask, sign = ExactSearch(backend).learn(g, Fraction(1), 0.5, Supply(g, 0, None, 8))
    assert sign * spectrum[mask] == max(map(abs, spectrum))


@given(tables, st.integers(1, 5))
def test_guess_and_double_is_within_its_ratio_and_its_queries(values, level):
    g, spectrum, floor = real(values), brute_spectrum(values), Fraction(1, 2**level)
    learner, best = GuessAndDouble(ExactParity()), max(map(abs, spectrum))
    parity = learner.learn(g, floor, Fraction(1, 10), Supply(g, 0, None, 1000))
    assert (parity is None) == (best < floor)
    assert parity is None or parity.sign * spectrum[parity.mask] == best
    assert g.queries <= learner.queries(3, floor, Fraction(1, 10)) == 8 * level + 8


def test_guess_and_double_splits_delta():
    parity, learner = Figure3Parity(), GuessAndDouble(Figure3Parity())
    searches = sum(parity.queries(40, 0.5**i, 0.2 * 0.5 ** (i + 1)) for i in (1, 2, 3))
    sign = math.ceil(2 * 24**2 * math.log(2 / 0.1))
    assert learner.queries(40, Fraction(1, 7), Fraction(1, 5)) == searches + sign
    assert (learner.ratio, GuessAndDouble(KushilevitzMansourParity()).ratio) == (6, 4)


@pytest.mark.parametrize("algorithm", AFFORDABLE[:4])
def test_lemma3_beats_guessing(algorithm):
    f = random_dnf(3, 2, 14, seed=2)
    h = learn_weakly(f, DELTA, weak=algorithm(), seed=0)
    assert h.size == 1
    assert exact.distance(f, h) <= Fraction(1, 2) - Fraction(1, 4 * algorithm.c * 7)


def test_lemma3_reaches_a_flat_spectrum():
    bent = dl.TruthTable([(x & x >> 3 & 7).bit_count() & 1 for x in range(64)])
    assert exact.distance(bent, learn_weakly(bent, weak=ExactParity())) == Fraction(7, 16)


def test_a_cost_past_the_limit_is_refused_at_once():
    f = as_boolean_oracle(random_dnf(3, 2, 100, seed=0))
    cost = Figure4Parity().queries(100, 0.05, 0.01)
    with pytest.raises(dl.LimitError, match=f"{cost:,} queries.*heavy_coefficients or learn"):
        Figure4Parity()(f, 0.05)
    with pytest.raises(dl.LimitError, match="limit of 999"):
        Figure1Parity()(f, 0.5, max_queries=999)
    with pytest.raises(dl.LimitError, match="truth table"):
        learn_weakly(f, weak=ExactSearch())
    assert f.queries == 0


def test_the_limit_itself_is_allowed():
    assert ExactParity()(dl.DNF(3, [{2: 1}]), 1, max_queries=8) == (2,)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda f: Figure1Parity("fast"), "dnflearn.fast"),
        (lambda f: Figure1Parity()(f, 1.5), "bound"),
        (lambda f: ExactParity()(f, 0), "theta"),
        (lambda f: ExactParity()(f, 0.5, 1), "delta"),
        (lambda f: learn_weakly(f, weak=Figure1Parity), "instance"),
        (lambda f: GuessAndDouble(ExactSearch()), "weak parity algorithm"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(dl.ParameterError, match=words):
        call(dl.DNF(2, [{0: 1}]))


def test_every_public_name_loads():
    assert all(callable(getattr(learners, name)) for name in learners.__all__)
