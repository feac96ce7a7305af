"""A certificate is about the function as it answers now, on points that nobody knew beforehand.

Each run's bound is false with probability at most 0.01, which is the false-alarm rate of a check
of one bound over other seeds.
"""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.engine.run import fresh_seed
from spectrum_targets import noise
from support import all_points, random_bits


def flaky(f, rate, seed=0):
    rng = np.random.default_rng(seed)
    return dl.Oracle.boolean(lambda X: f.evaluate(X) ^ (rng.random(len(X)) < rate), f.n)


def best_of(call):
    try:
        return call()
    except dl.OutOfReachError as error:
        return error.best


def test_fresh_seeds_differ():
    assert len({fresh_seed() for _ in range(100)}) == 100


@pytest.mark.parametrize(
    "run", [lambda f: dl.learn(f, 0.01), lambda f: dl.heavy_coefficients(f, 0.5)]
)
def test_a_second_run_asks_other_points_and_its_seed_repeats_it(run, fresh_seeds):
    asked = []
    f = dl.Oracle.boolean(lambda X: asked.append(X) or X[:, 0], 64)
    first, rows = run(f), {bytes(row) for X in asked for row in X}
    asked.clear()
    second = run(f)
    assert len(rows & {bytes(row) for X in asked for row in X}) < 30  # Those near the two corners.
    assert first.seed != second.seed and f"seed: {second.seed}" in str(second)


def test_the_recorded_seed_repeats_the_run_and_is_saved(fresh_seeds, tmp_path):
    f = dl.parse_formula("x1 & x5 | ~x30")
    result = dl.learn(f, 0.01)
    assert dl.learn(f, 0.01, seed=result.seed) == result
    dl.save(result, tmp_path / "r.json")
    assert dl.load(tmp_path / "r.json").seed == result.seed


def test_patching_the_points_seen_does_not_earn_a_certificate(fresh_seeds):
    patched = set()

    def disagrees(X):
        wrong = (noise(X, 0) < 0.03) & [bytes(row) not in patched for row in X]
        seen.update(map(bytes, X))
        return wrong

    for _ in range(3):
        seen = set()
        result = dl.learn(dl.Oracle.boolean(disagrees, 64), 0.01, max_queries=3000)
        assert not result.certified and result.error_bound > 0.02
        patched |= seen


@pytest.mark.parametrize("n", [3, 7, 12, 30])
def test_a_flaky_function_gets_its_formula_an_honest_bound_and_the_news(n):
    f = dl.DNF(n, [{0: 1, 1: 0}, {2: 1}])
    with pytest.raises(dl.OutOfReachError, match="flaky") as caught:
        dl.learn(flaky(f, 0.05), 0.01)
    result = caught.value.best
    assert result.flaky and "flaky" in str(result) and result.queries < 100_000
    assert 0.05 <= result.error_bound < 0.12
    assert dl.exact.distance(result.hypothesis, f) == 0


@pytest.mark.parametrize("n", [4, 9, 40])
def test_a_flaky_function_is_certified_above_its_rate(n):
    f = dl.DNF(n, [{0: 1, 1: 0}])
    result = dl.learn(flaky(f, 0.05), 0.15, delta=1e-9)
    assert result.certified and result.flaky and result.error_bound > 0.05


@pytest.mark.parametrize("n", [3, 8, 40])
def test_a_fair_coin_has_no_formula_and_no_coefficients(n):
    coin = flaky(dl.DNF(n, []), 0.5)
    assert best_of(lambda: dl.learn(coin, 0.01)).error_bound >= 0.5
    spectrum = dl.heavy_coefficients(coin, 0.2)
    assert spectrum.certified and spectrum.coefficients == {}


def test_a_flaky_function_has_the_coefficients_of_its_mean():
    result = dl.heavy_coefficients(flaky(dl.DNF(5, [{2: 1}]), 0.2), 0.2)
    assert result.certified and result.flaky
    assert result.coefficients == {(2,): pytest.approx(0.6, abs=0.05)}


@pytest.mark.parametrize(("n", "repeats"), [(3, 114), (8, 256)])
def test_a_table_is_asked_again_unless_the_user_vouches_for_it(n, repeats):
    for deterministic, queries in [(False, 2**n + repeats), (True, 2**n)]:
        f = dl.Oracle.boolean(lambda X: X.sum(axis=1) % 3 == 0, n, deterministic=deterministic)
        result = dl.learn(f, 0.01)
        assert (result.error_bound, result.queries) == (0, queries)
        assert ("repeats itself" in str(result)) != deterministic


def test_a_certificate_buys_its_own_answers():
    """The function changes once the search has seen most of its points."""
    calls = []

    def fn(X):
        return X[:, 0] ^ ("certifying" in calls)

    f = dl.Oracle.boolean(fn, 10)
    result = best_of(lambda: dl.learn(f, 0.01, progress=lambda p: calls.append(p.stage)))
    X = all_points(10)
    assert np.mean(result.predict(X) != fn(X)) <= result.error_bound


@pytest.mark.parametrize("scale", [0.5, 1e6])
def test_a_real_function_without_a_bound_is_searched_but_not_certified(scale):
    f = dl.Oracle.real(lambda X: scale * (1 - 2.0 * X[:, 7]), 50)
    result = dl.heavy_coefficients(f, scale / 4)
    assert not result.certified and "bound" in str(result)
    assert result.coefficients == {(7,): pytest.approx(scale, rel=0.06)}
    with pytest.raises(dl.ParameterError, match="need a bound"):
        dl.figures.figure1(f, 0.5)


def test_a_whole_table_needs_no_bound():
    result = dl.heavy_coefficients(dl.Oracle.real(lambda X: 100.0 * X[:, 0], 4), 1)
    assert result.certified and result.coefficients == {(): 50, (0,): -50}


@pytest.mark.parametrize("method", ["auto", "terms", "sieve"])
@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("negated", [False, True])
def test_a_function_that_differs_only_at_a_corner_is_not_a_constant(method, value, negated):
    f = dl.Oracle.boolean(lambda X: (value == X).all(axis=1) ^ negated, 30)
    result = dl.learn(f, 0.01, method=method)
    assert result.certified and result.predict([[value] * 30]).tolist() == [not negated]


def test_an_and_of_thirty_inputs_comes_back_whole():
    result = dl.learn(dl.Oracle.boolean(lambda X: X[:, :30].all(axis=1), 40), 0.01)
    assert result.hypothesis.terms == [dict.fromkeys(range(30), 1)]


def test_dense_points_find_what_the_corners_miss():
    """Each of the 24 densest points finds it with a chance of at least 1 in 40."""
    f = dl.Oracle.boolean(lambda X: X[:, :16].all(axis=1) & ~X[:, 16:].all(axis=1), 60)
    assert dl.learn(f, 0.01).hypothesis.size > 0


def test_a_constant_says_what_it_rests_on():
    result = dl.learn(dl.Oracle.boolean(lambda X: np.zeros(len(X), bool), 64), 0.01)
    text = str(result)
    assert f"constant false: no true point was seen among {result.queries:,}" in text
    assert "uniform inputs" in text


def test_a_known_formula_on_few_variables_comes_back_exactly():
    f = dl.DNF(10, [{i: 1} for i in range(10)])
    result = dl.learn(f, 0.01)
    assert result.error_bound == 0 and dl.exact.distance(result.hypothesis, f) == 0


def test_deterministic_must_be_a_truth_value():
    with pytest.raises(dl.ParameterError, match="True or False"):
        dl.Oracle.boolean(sum, 3, deterministic="no")


def test_a_result_predicts_as_its_patched_hypothesis_says(tmp_path):
    rare = random_bits(1, 40, 0)
    f = dl.Oracle.boolean(lambda X: X[:, :20].sum(axis=1) % 2 ^ (rare == X).all(axis=1), 40)
    result = dl.learn(f, 0.01, method="sieve", examples=rare)
    assert result.certified and result.predict(rare) == f(rare) and "exception" in str(result)
    dl.save(result, tmp_path / "r.json")
    assert dl.load(tmp_path / "r.json") == result
