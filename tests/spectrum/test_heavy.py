"""The contract of `heavy_coefficients`.

The seeds are fixed. Over fresh seeds, a certified run would fail its test with probability at most
its delta of 0.01.
"""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from statistics import median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
import spectrum_targets as targets
from dnflearn.base.points import pack, to_frequency
from dnflearn.certificates.spectrum import formula as surrogate
from dnflearn.functions.storable import from_document, to_document
from dnflearn.oracle import queries
from spectrum_targets import TABLE, violations
from support import brute_spectrum, random_dnf


def check(case, theta, **keywords):
    f, truth = case
    result = dl.heavy_coefficients(f, theta, **keywords)
    assert result.certified
    assert violations(result.coefficients, truth, theta) == []
    assert result.queries == f.queries
    return result


def table_oracle(values, bound):
    values = np.asarray(values, float)
    return dl.Oracle.real(
        lambda X: values[pack(X)[:, 0]], len(values).bit_length() - 1, bound, deterministic=True
    )


@pytest.mark.parametrize("case", TABLE, ids=lambda case: case.name)
def test_headline_targets_meet_their_query_figures(case):
    runs = [check(case.make(seed), case.theta, seed=seed) for seed in range(3)]
    assert median(run.queries for run in runs) <= case.required


@pytest.mark.parametrize("case", TABLE[2:], ids=lambda case: case.name)
def test_the_spectral_search_alone_gets_formulas_right(case):
    check(targets.as_real(case.make(0)), case.theta)


def test_a_noisy_parity_is_found_without_a_certificate_in_8000_queries():
    # About 1 run in 500 misses, so three misses in 40 have a chance below 0.001.
    found = 0
    for seed in range(40):
        f, truth = TABLE[0].make(seed)
        result = dl.heavy_coefficients(f, 0.3, seed=seed, max_queries=8000)
        assert result.queries == f.queries <= 8000
        found += result.coefficients.keys() == truth.keys()
    assert found >= 38


SHAPES = {
    "sparse polynomial": (0.5, partial(targets.polynomial, 100, 50, 3)),
    "polynomial of high degree": (0.5, partial(targets.polynomial, 100, 100, 50)),
    "polynomial past the first syndrome": (0.5, partial(targets.polynomial, 1000, 60, 8)),
    "polynomial in noise": (1, partial(targets.polynomial, 100, 20, 3, spread=3)),
    "several noisy parities": (0.1, partial(targets.noisy_parities, 80, 30, [0.3, -0.1, 0.049])),
    "only noise": (0.2, partial(targets.noisy_parities, 1000, 1, [])),
    "majority of 9": (0.1, partial(targets.majority, 100, 9)),
    "majority of 101": (0.07, lambda seed: targets.as_real(targets.majority(101, 101, seed))),
    "bent": (0.2, partial(targets.bent, 64, 32)),
    "256 equal": (1 / 16, lambda seed: targets.as_real(targets.bent(70, 4, seed))),
    "colliding": (0.25, partial(targets.subspace, 64)),
    "spike": (1 / 64, partial(targets.spike, 64, 6)),
    "rare terms": (0.04, lambda seed: targets.as_real(targets.terms(64, [2, 5, 12], 0.04, seed))),
    "at theta": (0.25, partial(targets.terms, 64, [3], 0.25)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes(shape):
    theta, make = SHAPES[shape]
    assert check(make(1), theta, seed=1).queries < 300_000


@pytest.mark.parametrize("scale", [1e-200, 1e-12, 1e12, 1e200])
def test_the_scale_changes_nothing(scale):
    plain = check(targets.polynomial(60, 5, 3, 0, spread=1), 0.5)
    scaled = check(targets.polynomial(60, 5, 3, 0, spread=1, scale=scale), 0.5 * scale)
    assert scaled.queries == pytest.approx(plain.queries, rel=0.1)


def test_a_loose_bound_costs_in_proportion_and_not_its_square():
    tight, loose = (
        check(targets.polynomial(60, 3, 3, 0, spread=1, looseness=factor), 1).queries
        for factor in (10, 300)
    )
    assert loose < 40 * tight


@pytest.mark.parametrize("looseness", [1e9, 1e300])
def test_a_hopeless_bound_is_named_early_and_the_coefficients_are_still_found(looseness):
    f, truth = targets.polynomial(60, 5, 3, 0, spread=1, looseness=looseness)
    with pytest.raises(dl.OutOfReachError, match="tighter bound") as caught:
        dl.heavy_coefficients(f, 0.5)
    best = caught.value.best
    assert not best.certified
    assert best.queries < 50_000
    assert violations(best.coefficients, truth, 0.5) == []


def test_the_default_limit_raises_with_the_best_result(monkeypatch):
    monkeypatch.setattr(queries, "DEFAULT_QUERY_LIMIT", 50_000)
    f, truth = targets.noisy_parities(100, 40, [0.5], 0)
    with pytest.raises(dl.OutOfReachError, match="default limit") as caught:
        dl.heavy_coefficients(f, 0.01)
    assert caught.value.best.coefficients.keys() == truth.keys()
    assert caught.value.best.queries == f.queries <= 50_000


@pytest.mark.parametrize("limit", [0, 1, 40, 300, 1000, 3000])
@pytest.mark.parametrize("case", [TABLE[0], TABLE[3]], ids=lambda case: case.name)
def test_max_queries_is_never_passed(case, limit):
    f, truth = case.make(0)
    result = dl.heavy_coefficients(f, case.theta, max_queries=limit)
    assert result.queries == f.queries <= limit
    assert not (result.certified and violations(result.coefficients, truth, case.theta))


def test_an_uncertified_formula_is_the_best_result():
    f, truth = TABLE[3].make(0)
    result = dl.heavy_coefficients(f, 0.05, max_queries=1100)
    assert not result.certified
    assert violations(result.coefficients, truth, 0.05) == []


def test_a_formula_with_too_hard_a_spectrum_is_estimated_without_queries(monkeypatch):
    monkeypatch.setattr(surrogate, "MAX_WORK", 1)
    assert check(targets.known(random_dnf(4, 3, 80, 0), 0.1), 0.1).queries < 4000


def test_a_formula_that_is_not_close_enough_to_estimate_is_improved(monkeypatch):
    monkeypatch.setattr(surrogate, "MAX_WORK", 1)
    f = dl.DNF(80, [{0: 1, 1: 0}, dict.fromkeys(range(2, 9), 1)])  # The second adds 0.006.
    for seed in range(5):
        assert check(targets.known(f, 0.08), 0.08, seed=seed).queries < 8000


@pytest.mark.parametrize("limit", [600, 1200])
def test_a_hard_formula_is_the_best_result_but_no_certificate(monkeypatch, limit):
    monkeypatch.setattr(surrogate, "MAX_WORK", 1)
    f, truth = targets.known(random_dnf(4, 3, 80, 0), 0.1)
    result = dl.heavy_coefficients(f, 0.1, max_queries=limit)
    assert not result.certified
    assert violations(result.coefficients, truth, 0.1) == []


@pytest.mark.parametrize("flipped", [0.005, 0.05])
def test_a_term_search_that_noise_stalls_gets_few_of_the_queries(flipped):
    formula, stages = random_dnf(4, 3, 100, 0), []
    f = dl.Oracle.boolean(lambda X: formula.evaluate(X) ^ (targets.noise(X, 0) < flipped), 100)
    truth = {key: c * (1 - 2 * flipped) for key, c in dl.exact.spectrum(formula).items()}
    result = check((f, truth), 0.1, progress=stages.append)
    terms = sum(b.queries - a.queries for a, b in pairwise(stages) if b.stage == "terms")
    assert terms < max(result.queries / 4, 1500)  # That is about its head start.


def test_no_formula_is_tried_for_noise_in_few_variables():
    stages = []
    dl.heavy_coefficients(targets.noisy_parities(12, 6, [0.4], 0)[0], 0.3, progress=stages.append)
    assert sum(b.queries - a.queries for a, b in pairwise(stages) if b.stage == "terms") < 100


def test_a_value_that_no_float_is_near_enough_to_stays_a_fraction():
    f = dl.Oracle.real(lambda X: 2.0**53 + 2 * X[:, 0], 3, bound=2**54)
    result = check((f, {(): 2**53 + 1, (0,): -1}), 0.5)
    assert "+9.007e+15  (mean)" in str(result)
    assert from_document(to_document(result)) == result


@pytest.mark.parametrize("scale", [1e-300, 1e300])
@pytest.mark.parametrize("n", [1, 16, 60])
def test_a_coefficient_at_theta_is_listed_at_the_ends_of_the_range(n, scale):
    f = dl.Oracle.real(lambda X: scale * (1 - 2.0 * X[:, 0]), n, scale)
    assert dl.heavy_coefficients(f, scale).coefficients == {
        (0,): pytest.approx(scale, abs=0, rel=0.25)
    }


@given(
    st.integers(1, 5).flatmap(lambda n: st.lists(st.integers(-4, 4), min_size=2**n, max_size=2**n))
)
def test_a_small_table_lists_exactly_the_coefficients_from_theta_up(values):
    truth = {to_frequency(a): c for a, c in enumerate(brute_spectrum(values)) if c}
    for theta in {abs(c) for c in truth.values()}:
        result = dl.heavy_coefficients(table_oracle(values, 4), theta)
        assert result.coefficients == {key: c for key, c in truth.items() if abs(c) >= theta}
        assert result.certified
        assert result.queries == len(values)


def test_a_table_is_exact_below_the_rounding_of_its_values():
    result = dl.heavy_coefficients(table_oracle([1, 2.0**-70, 1, 0], 1), Fraction(1, 2**72))
    assert result.coefficients[(1,)] == 2.0**-72


@pytest.mark.parametrize("n", [9, 12, 14])
def test_no_more_than_the_table_is_asked(n):
    f = dl.TruthTable(np.random.default_rng(n).integers(2, size=2**n))
    theta = 3 / 2 ** (n / 2)
    case = (
        dl.Oracle.boolean(f.evaluate, n, deterministic=True),
        dl.fast.table_spectrum(f, theta / 2),
    )
    assert check(case, theta).queries == 2**n


def test_less_than_the_table_is_asked_when_that_will_do():
    assert check(targets.polynomial(20, 5, 4, 0), 1).queries < 3000


@pytest.mark.parametrize("value", [0.0, -0.75])
def test_constants(value):
    f = dl.Oracle.real(lambda X: np.full(len(X), value), 200, 1)
    assert check((f, {(): value}), 0.1).queries < 1000


def test_a_threshold_past_the_bound_needs_no_query():
    assert check(targets.bent(64, 3, 0), 1.5).queries == 0


def test_queries_grow_like_the_logarithm_of_the_irrelevant_inputs():
    inner, truth = targets.polynomial(60, 10, 30, 0)
    small, large = (
        check((dl.Oracle.real(lambda X: inner.fn(X[:, :60]), n, 20), truth), 1).queries
        for n in (200, 10_000)
    )
    assert large < 2 * small


def test_a_low_degree_in_dense_noise_costs_less_than_a_query_for_each_input():
    assert check(targets.noisy_parities(20_000, 3, [0.5], 0), 0.4).queries < 20_000


def test_the_seed_decides_the_run():
    first, again, other = (
        dl.heavy_coefficients(TABLE[0].make(0)[0], 0.3, seed=seed) for seed in (5, 5, 6)
    )
    assert first == again
    assert first.coefficients != other.coefficients


def test_known_functions_serve_as_targets_and_keep_their_names():
    p = dl.SparsePolynomial(2, {(0, 1): 3.0}, names=["a", "b"])
    assert dl.heavy_coefficients(p, 1).polynomial == p
    assert "a ^ b" in str(dl.heavy_coefficients(dl.DNF(2, [{0: 1, 1: 1}], ["a", "b"]), 0.5))


def test_progress_names_the_stages():
    seen = []
    dl.heavy_coefficients(TABLE[0].make(0)[0], 0.3, progress=seen.append)
    assert {"searching", "certifying"} <= {step.stage for step in seen}


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"theta": 0}, "theta"),
        ({"theta": 1e-310}, "rescale"),
        ({"theta": 10**400}, "rescale"),
        ({"theta": float("nan")}, "theta"),
        ({"theta": 0.1, "delta": 1}, "delta"),
        ({"theta": 2, "max_queries": -1}, "max_queries"),
        ({"theta": 0.1, "seed": "one"}, "seed"),
        ({"theta": 0.1, "degree": 3}, "degree"),
    ],
)
def test_bad_arguments_are_named(keywords, cause):
    with pytest.raises((dl.ParameterError, TypeError), match=cause):
        dl.heavy_coefficients(dl.DNF(3, []), **keywords)
