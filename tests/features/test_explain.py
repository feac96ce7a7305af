"""`explain`: the rule holds the point, needs each condition, and has an honest bound."""

import numpy as np
import pytest

import dnflearn as dl
from feature_targets import FLAGS, MIXED, random_rules, rare_failure, uniform_rows
from support import random_dnf


@pytest.mark.parametrize("seed", range(3))
def test_the_options_behind_a_rare_failure(seed, tmp_path):
    (target, x), log = rare_failure(seed), []
    f = dl.Oracle.over(FLAGS, target.evaluate)
    why = dl.explain(f, x, 0.01, seed=seed, progress=log.append)
    assert why.certified and why.answer and why.term == target.terms[0]
    assert why.coverage == 2**-12 and why.queries == f.queries
    assert next(step.queries for step in log if step.stage == "certifying") <= 80
    dl.save(why, tmp_path / "why.json")
    assert dl.load(tmp_path / "why.json").text() == why.text()


@pytest.mark.parametrize("seed", range(6))
def test_a_rule_over_bits_holds_the_point_and_its_exact_error_is_within_the_bound(seed):
    rng = np.random.default_rng(seed)
    terms = [{int(i): int(rng.integers(2)) for i in rng.choice(30, 4)} for _ in range(8)]
    f, x = dl.DNF(70, terms), rng.integers(2, size=70)
    why = dl.explain(f, x, 0.05, 1e-5, seed=seed)  # Fails 1 in 100,000.

    def error(term):
        both = [t | term for t in terms if all(term.get(i, v) == v for i, v in t.items())]
        return abs(why.answer - dl.exact.probability(dl.DNF(70, both)) * 2 ** len(term))

    term = dict(why.term)
    assert why.answer == f.predict([x])[0] and why.predict([x])[0]
    assert error(term) <= why.error_bound <= 0.05
    assert all(error({i: v for i, v in term.items() if i != j}) > 0 for j in term)


@pytest.mark.parametrize("seed", range(4))
def test_a_rule_over_features_is_right_on_fresh_points(seed):
    f, X = random_rules(seed, 4), uniform_rows(MIXED, 100_000, seed)
    why = dl.explain(f, {name: column[0] for name, column in X.items()}, 0.05, 1e-5, seed=seed)
    inside = why.hypothesis.evaluate(X)
    assert inside[0] and abs(inside.mean() - why.coverage) < 0.008  # Five standard errors.
    assert (f.evaluate(X)[inside] != why.answer).mean() <= 0.05


def test_the_bound_is_about_the_given_distribution():
    """With sparse bits the exception x1 & x2 hardly happens, and with dense ones it nearly must."""
    f, x = dl.parse_formula("x0 & ~(x1 & x2) | x39 & ~x39"), [1] + [0] * 39
    sparse, dense = (dl.explain(f, x, 0.05, seed=1, distribution=p) for p in (0.01, 0.9))
    assert sparse.term == {0: 1} and sparse.coverage == pytest.approx(0.01)
    assert len(dense.term) == 2 and "chance 0.9 that meet the rule" in dense.text()


@pytest.mark.parametrize("inputs", [np.zeros((5, 8)), lambda rng, m: np.zeros((m, 8), np.uint8)])
def test_a_rule_that_the_distribution_never_meets_is_given_but_not_certified(inputs):
    f = dl.DNF(8, [{0: 1, 5: 1}])
    with pytest.raises(dl.OutOfReachError, match="too rare") as raised:
        dl.explain(f, [1] * 8, 0.05, seed=1, distribution=inputs)
    assert raised.value.best.term == {0: 1, 5: 1} and raised.value.best.error_bound == 1


def test_with_rows_the_bound_rests_on_those_that_meet_the_rule():
    f, rows = dl.DNF(20, [{0: 1, 5: 1}]), np.random.default_rng(0).integers(2, size=(1200, 20))
    why = dl.explain(f, [1] * 20, 0.05, seed=1, distribution=rows)
    assert why.term == {0: 1, 5: 1} and "unseen rows" in why.distribution
    with pytest.raises(dl.OutOfReachError, match="of 100 held-out rows meet it") as raised:
        dl.explain(f, [1] * 20, 0.05, seed=1, distribution=rows[:200])
    assert 0.1 < raised.value.best.error_bound < 0.4


def test_a_budget_is_kept():
    target, x = rare_failure(0)
    for budget in (1, 30, 120):
        f = dl.Oracle.over(FLAGS, target.evaluate)
        why = dl.explain(f, x, 0.01, seed=1, max_queries=budget)
        assert not why.certified and f.queries <= budget and why.predict([x])[0]
    assert why.term == target.terms[0]


def test_a_bad_point_is_refused_before_any_query():
    f = dl.Oracle.over(dl.Features({"a": bool, "b": ["x", "y"]}), lambda X: X["a"])
    for x, message in [
        ({"a": True}, "'b' is not given"),
        ({"a": True, "b": "z"}, "no value 'z'"),
        (np.array([[True, "x"]] * 2, object), "one at a time"),
    ]:
        with pytest.raises(dl.ParameterError, match=message):
            dl.explain(f, x, 0.1)
    assert f.queries == 0


def test_a_rule_among_very_many_inputs_is_certified():
    """Their samples are short, so a condition must not go for a few lucky answers."""
    f = random_dnf(6, 4, 32_000, 2)
    result = dl.explain(dl.Oracle.boolean(f.evaluate, f.n), [1] * f.n, 0.05, seed=0)
    assert result.certified and len(result.term) <= 6
