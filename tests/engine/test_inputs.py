"""Distributions, examples, time limits and Ctrl-C. A run's bound is false 1 time in 100 at most."""

import numpy as np
import pytest

import dnflearn as dl
from support import random_bits, random_dnf

RARE = dl.DNF(50, [dict.fromkeys(range(12), 0), {20: 1, 21: 1}])


def sparse(rng, m):
    return rng.random((m, 50)) < 0.05


@pytest.mark.parametrize(
    ("distribution", "name"),
    [(0.05, "chance 0.05"), ([0.05] * 49 + [0.9], "0.05 to 0.9"), (sparse, "sampler")],
)
def test_the_bound_holds_under_the_distribution_that_the_result_names(distribution, name):
    """The error on 50,000 points is within 0.003 of the true one but for a chance of 1e-9."""
    result = dl.learn(RARE, 0.01, distribution=distribution)
    X = sparse(np.random.default_rng(1), 50_000)
    assert result.certified and name in result.distribution and name in str(result)
    assert np.mean(result.predict(X) != RARE.predict(X)) <= result.error_bound + 0.003


def test_a_chance_of_a_half_is_uniform():
    assert dl.learn(RARE, 0.01, method="sieve", distribution=0.5).distribution == "uniform inputs"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"distribution": 1.5}, "from 0 to 1"),
        ({"distribution": "sparse"}, "chance of a 1"),
        ({"distribution": [0.1, 0.2]}, "50 of them"),
        ({"distribution": np.zeros((5, 3))}, "distribution's rows"),
        ({"distribution": lambda rng, m: np.zeros((m, 3))}, "sampler's rows"),
        ({"distribution": lambda rng, m: np.zeros((2, 50))}, "returned 2"),
        ({"distribution": lambda rng, m: random_bits(m, 50, 0)}, "no fresh points"),
        ({"distribution": 0.1, "method": "sieve"}, "sieve needs uniform bits"),
        ({"examples": [0] * 50}, r"list of points, such as \[x\]"),
        ({"examples": np.zeros((3, 50)), "max_queries": 2}, "3 examples"),
        ({"max_seconds": 0}, "max_seconds"),
    ],
)
def test_bad_input_is_named(keywords, message):
    with pytest.raises(dl.ParameterError, match=message):
        dl.learn(RARE, 0.01, **keywords)


@pytest.mark.parametrize("budget", [None, 40, 300])
def test_examples_are_right_however_rare_and_whatever_the_budget(budget):
    term = {i: i % 2 for i in range(0, 60, 3)}
    x = np.array([[term.get(i, 0) for i in range(60)]])
    result = dl.learn(dl.DNF(60, [term]), 0.01, examples=x, max_queries=budget)
    assert result.predict(x).all()
    assert budget or result.hypothesis.terms == [term]


class Clock:
    """A slow function, on a clock of its own."""

    def __init__(self, monkeypatch, seconds, stop_at=None):
        self.now, self._seconds, self._stop_at = 0.0, seconds, stop_at
        self.target = random_dnf(48, 6, 60, 0)
        self.oracle = dl.Oracle.boolean(self._answer, 60)
        monkeypatch.setattr("time.monotonic", lambda: self.now)

    def _answer(self, X):
        self.now += self._seconds * len(X)
        if self._stop_at and self.now > self._stop_at:
            self._stop_at = None
            raise KeyboardInterrupt
        return self.target.evaluate(X)

    def true_error(self, result):
        X = random_bits(20_000, 60, 1)
        return np.mean(result.predict(X) != self.target.predict(X))


def test_a_time_limit_gives_the_best_result_with_a_useful_bound(monkeypatch):
    clock = Clock(monkeypatch, 0.01)
    result = dl.learn(clock.oracle, 0.01, max_seconds=40)
    assert not result.certified and clock.now <= 41
    assert 0 < clock.true_error(result) < result.error_bound < clock.true_error(result) + 0.15


@pytest.mark.parametrize("seconds", [1e-4, 5])
def test_ctrl_c_gives_the_best_result_at_once(monkeypatch, seconds):
    clock = Clock(monkeypatch, seconds, stop_at=4000 * seconds)
    with pytest.raises(KeyboardInterrupt, match="NOT certified") as caught:
        dl.learn(clock.oracle, 0.01)
    result = caught.value.best
    assert result.hypothesis.size > 10 and clock.true_error(result) < min(result.error_bound, 0.3)
    assert (result.error_bound < 1) == (seconds < 1)


def test_ctrl_c_gives_the_best_spectrum():
    def stop(progress):
        if progress.stage == "certifying":
            raise KeyboardInterrupt

    with pytest.raises(dl.Interrupted) as caught:
        dl.heavy_coefficients(dl.DNF(60, [{0: 1, 1: 1}]), 0.2, progress=stop)
    assert not caught.value.best.certified and len(caught.value.best.coefficients) == 4


@pytest.mark.parametrize("call", range(2, 8))
def test_the_rows_of_a_call_that_ctrl_c_cut_short_count_as_queries(call):
    sizes = []

    def fn(X):
        sizes.append(len(X))
        if len(sizes) == call:
            raise KeyboardInterrupt
        return X[:, 0]

    with pytest.raises(dl.Interrupted) as caught:
        dl.learn(dl.Oracle.boolean(fn, 40), 0.01, seed=1, max_queries=700)
    assert caught.value.best.queries == sum(sizes) <= 700


def test_ctrl_c_while_a_formulas_spectrum_is_estimated_ends_the_whole_run(monkeypatch):
    asked, at_interrupt = [], []

    def as_oracle(formula):
        def fn(X):
            if not at_interrupt:
                at_interrupt.append(len(asked))
                raise KeyboardInterrupt
            return formula.evaluate(X)

        return dl.Oracle.boolean(fn, formula.n, deterministic=True)

    monkeypatch.setattr("dnflearn.certificates.spectrum.formula._exact", lambda *_: None)
    monkeypatch.setattr("dnflearn.engine.heavy.as_boolean_oracle", as_oracle)
    f = dl.Oracle.boolean(lambda X: asked.append(X) or X[:, 0] & X[:, 1], 60)
    with pytest.raises(dl.Interrupted) as caught:
        dl.heavy_coefficients(f, 0.2, seed=1)
    assert not caught.value.best.certified and len(asked) <= at_interrupt[0] + 3


def test_a_bound_on_a_models_own_rows_says_what_it_assumes():
    class Model:
        def predict(self, X):
            return X[:, 0] > 0.5

    X = np.random.default_rng(0).random((1000, 2))
    f = dl.Oracle.from_model(Model(), X)
    for result in dl.learn(f, 0.1, seed=1), dl.explain(f, X[0], 0.1, seed=1):
        assert "not trained on these rows" in str(result)


def test_terms_from_a_truth_table_show_their_coverage_under_the_distribution():
    """0.03 is 7 standard deviations, so chance fails it less than once in a billion."""
    result = dl.learn(dl.parse_formula("a | b & c"), 0.01, distribution=0.2, seed=1)
    coverages = sorted(score.coverage for score in result.hypothesis.scores)
    assert result.error_bound == 0 and coverages == pytest.approx([0.04, 0.2], abs=0.03)


def test_a_result_says_if_examples_took_it_past_max_terms():
    f = dl.Oracle.boolean(lambda X: X[:, 0] & X[:, 1] | X[:, 10:22].all(axis=1), 30)
    x = [0] * 10 + [1] * 20
    for most in (1, 2):
        result = dl.learn(f, 0.05, examples=[x], max_terms=most, seed=1)
        assert result.predict([x]).all()
        assert ("added as exceptions" in str(result)) == (result.hypothesis.size > most)


def test_chances_and_single_rows_with_names_are_matched_by_name():
    pd = pytest.importorskip("pandas")
    f = dl.parse_formula("a & ~b")
    for kind in (dict, pd.Series):
        result = dl.learn(f, 0.01, distribution=kind({"b": 0.0, "a": 1.0}), seed=1)
        assert result.hypothesis.scores[0].coverage == 1
        assert f.predict([kind({"b": 0, "a": 1}), kind({"a": 0, "b": 1})]).tolist() == [True, False]
    with pytest.raises(dl.ParameterError, match="named 'b'"):
        dl.learn(f, 0.01, distribution={"a": 0.1, "c": 0.1})
