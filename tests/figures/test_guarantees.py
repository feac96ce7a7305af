"""The seed-taking functions at their proven sizes, against exact spectra.

Seeds are fixed. Where a guarantee is probabilistic, a test says how often a new seed could fail.
"""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import exact, fast, figures
from dnflearn.base.points import to_frequency
from support import brute_spectrum, random_dnf

LISTERS = [figures.figure1, figures.figure3, figures.figure5]
TINY = Fraction(1, 10**6)


@st.composite
def known_targets(draw):
    """An oracle of three variables, Boolean or real at some scale, with its spectrum."""
    scale = draw(st.sampled_from([None, 1, 2**-40, 2**11]))
    entries = st.sampled_from([-1, 1] if scale is None else [-1, -1, -0.75, 0.5, 1, 1])
    values = np.array(draw(st.lists(entries, min_size=8, max_size=8))) * (scale or 1)
    if scale is None:
        f = dl.Oracle.boolean(lambda X: values[X @ [1, 2, 4]] < 0, 3)
    else:
        f = dl.Oracle.real(lambda X: values[X @ [1, 2, 4]], 3, Fraction(scale))
    return f, {to_frequency(a): c for a, c in enumerate(brute_spectrum(values))}


def heavy(spectrum, least):
    return {a for a, c in spectrum.items() if abs(c) >= least}


@pytest.mark.parametrize("figure", LISTERS)
@given(known_targets())
def test_the_heaviest_frequency_is_listed_and_passes_the_testing_phase(figure, target):
    """False alarms: at most 40 (0.75**64 + 1e-6) for each figure."""
    f, spectrum = target
    theta = max(map(abs, spectrum.values()))
    wanted, coins = min(heavy(spectrum, theta)), dl.Coins(0)
    lists = (figure(f, theta, seed=coins) for _ in range(64))
    found = next(found for found in lists if wanted in found)
    (answer,) = figures.figure2(f, found, theta, TINY, seed=coins)
    assert answer in heavy(spectrum, theta / 3)


@given(known_targets())
def test_kushilevitz_mansour_separates_theta_from_half_of_it(target):
    """False alarms: at most 40e-6."""
    f, spectrum = target
    theta = max(map(abs, spectrum.values()))
    found = figures.kushilevitz_mansour(f, theta, TINY, seed=0)
    assert heavy(spectrum, theta) <= found <= heavy(spectrum, theta / 2)
    assert found.queries == f.queries


@settings(max_examples=4)
@given(known_targets())
def test_figure4_separates_theta_from_a_third_of_it(target):
    """False alarms: at most 4 in 100 by the bound, which is far from tight."""
    f, spectrum = target
    theta = max(f.bound * 3 / 4, *map(abs, spectrum.values()))
    found = figures.figure4(f, theta, 0.01, seed=0)
    assert heavy(spectrum, theta) <= found <= heavy(spectrum, theta / 3)
    assert found.queries == f.queries


@given(known_targets())
def test_estimates_are_accurate(target):
    """False alarms: at most 40e-6."""
    f, spectrum = target
    estimates = figures.estimate(f, spectrum, f.bound / 20, TINY, seed=0)
    assert all(abs(estimates[a] - c) < f.bound / 20 for a, c in spectrum.items())
    assert f.queries == figures.hoeffding_size(0.05, TINY / 8)


def test_figure4_at_the_papers_own_constants():
    """An AND of two has four coefficients of exactly 1/2. False alarms: at most 1 in 10."""
    f = dl.Oracle.boolean(lambda X: X[:, 1] & X[:, 6], 8)
    found = figures.figure4(f, 0.5, 0.1, constants=figures.PAPER_CONSTANTS, seed=0)
    assert found == {(), (1,), (6,), (1, 6)}
    assert found.queries == f.queries == 105_725_952


@pytest.mark.parametrize("figure", LISTERS)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_parity_among_100_variables(figure, sign):
    """Its coefficient is 1/2 or so. False alarms: at most 0.75**32."""
    planted = tuple(range(1, 100, 2))
    parity, noise = dl.ParityThreshold(100, {planted: sign}), random_dnf(16, 6, 100, seed=0)
    assert 1 - 2 * exact.probability(noise) >= 0.5
    f = dl.Oracle.boolean(lambda X: parity.evaluate(X) ^ noise.evaluate(X), 100)
    coins = dl.Coins(0)
    found = next(run for _ in range(32) if planted in (run := figure(f, 0.5, seed=coins)))
    assert f.queries * found.random_bits == coins.spent * found.queries


def test_kushilevitz_mansour_on_a_polynomial_of_130_variables():
    """One coefficient is exactly theta and one just under half of it. False alarms: 1e-6."""
    wide = tuple(range(0, 130, 3))
    target = dl.SparsePolynomial(130, {wide: 4e-9, (63, 64): -5e-9, (129,): 1.99e-9})
    assert figures.kushilevitz_mansour(target, 4e-9, TINY, seed=0) == {wide, (63, 64)}


@pytest.mark.parametrize(
    "call",
    [
        *(lambda f, figure=figure, **more: figure(f, 1, **more) for figure in LISTERS),
        lambda f, **more: figures.figure2(f, [(0,), [2, 1], (1, 2)], 1, **more),
        lambda f, **more: figures.kushilevitz_mansour(f, 1, **more),
        lambda f, **more: figures.estimate(f, [(0,), (1, 2)], 0.5, **more),
    ],
)
def test_a_seed_fixes_the_result_in_both_backends_and_the_limit_is_exact(call):
    f = dl.Oracle.boolean(lambda X: X[:, 1] ^ X[:, 2], 3)
    result = call(f, seed=3)
    cost = f.queries
    assert result == call(f, seed=3, backend=exact, max_queries=cost)
    assert (1, 2) in result
    with pytest.raises(dl.LimitError, match=f"needs {cost:,} queries.*heavy_coefficients or learn"):
        call(f, max_queries=cost - 1)
    assert f.queries == 2 * cost


def test_hopeless_calls_are_refused_with_their_cost():
    f = dl.Oracle.boolean(len, 100)
    for figure in (*LISTERS, figures.figure4, figures.kushilevitz_mansour):
        for theta in (1e-4, 1e-200):
            with pytest.raises(dl.LimitError, match=f"past the limit of {fast.QUERY_LIMIT:,}"):
                figure(f, theta, max_queries=10**999)
    with pytest.raises(dl.LimitError, match="past the limit of 50,000,000"):
        figures.figure4(f, 0.5, backend=exact)
    assert f.queries == 0


def test_memory_does_not_grow_with_the_queries():
    f = dl.Oracle.boolean(lambda X: X[:, 0], 100)
    tracemalloc.start()
    figures.figure3(f, 0.2, seed=0)
    figures.estimate(f, [(0,)], 0.002, seed=0)
    figures.kushilevitz_mansour(f, 0.2, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert f.queries > 9_000_000
    assert peak < 8_000_000


def test_the_result_is_a_set_of_frequencies():
    found = figures.Found(70, frozenset({0, 0b101, 1 << 69}), 5, 1)
    assert list(found) == [(), (0, 2), (69,)]
    assert found & {(0, 2), (1,)} == {(0, 2)}
    assert all(item not in found for item in [(1,), (70,), (0, 0), ("a",), 5, None])
    assert repr(figures.Found(70, frozenset({2**70 - 1}), 1, 1)).startswith("<1 frequency from")


def test_bad_candidates_are_refused():
    target = dl.DNF(3, [])
    assert figures.figure2(target, [], 0.5) == set()
    for candidates in (5, (0, 2), [(3,)]):
        with pytest.raises(dl.ParameterError, match="frequenc"):
            figures.figure2(target, candidates, 0.5)
