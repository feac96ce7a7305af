"""Rules from labelled rows, and the best few rules of any target."""

import numpy as np
import pytest

import dnflearn as dl


def requests(m, seed):
    rng = np.random.default_rng(seed)
    load = np.where(rng.random(m) < 0.1, np.nan, rng.random(m))
    roles = rng.choice(["guest", "user", "admin", "owner"], m)
    return {"role": roles, "amount": rng.integers(10_000, size=m), "load": load}


def allowed(X):
    return np.isin(X["role"], ["admin", "owner"]) & (X["amount"] <= 5000) | ~(X["load"] < 0.9)


def random_bits(m, n, seed, chance=0.5):
    return (np.random.default_rng(seed).random((m, n)) < chance).astype(np.uint8)


def test_a_policy_comes_back_with_its_sets_thresholds_and_missing_values():
    X = requests(6000, 0)
    result = dl.learn(dl.Dataset(X, allowed(X)), 0.01, seed=1)
    assert set(result.hypothesis.term_texts()) == {
        "role in {admin, owner} & amount <= 5000",
        "(load >= 0.9 | load is missing)",
    }
    assert result.certified and result.queries == 0 and "unseen rows" in result.text()
    beyond = {"role": ["admin"], "amount": [-(10**9)], "load": [-1e30], "other": [0]}
    assert result.predict(beyond).tolist() == [True]


def test_noise_and_a_column_of_names_are_not_fitted():
    X, rng = requests(3000, 1), np.random.default_rng(2)
    y = allowed(X) ^ (rng.random(3000) < 0.1)
    X["name"] = rng.integers(1500, size=3000).astype(str)
    result = dl.learn(dl.Dataset(X, y), 0.2, seed=1, max_terms=10)
    assert result.hypothesis.size <= 3 and str(result.hypothesis).count('"') <= 2
    assert 0.1 < result.error_bound < 0.17


def test_rows_of_bits_give_a_dnf_even_among_thousands_of_columns():
    f, X = dl.DNF(2000, [{5: 1, 1700: 0}, {64: 1, 900: 1, 1999: 1}]), random_bits(1500, 2000, 3)
    result = dl.learn(dl.Dataset(X, f.predict(X)), 0.02, seed=1)
    assert result.hypothesis == f and result.certified


def test_each_of_several_classes_gets_rules():
    X = requests(2000, 4)
    y = np.where(X["amount"] < 3000, "low", np.where(X["role"] == "guest", "deny", "high"))
    results = dl.learn_outputs(dl.Dataset(X, y), 0.03, seed=1)
    assert results.output_names == ("deny", "high", "low") and results.certified
    assert str(results["low"].hypothesis) in ("amount < 3000", "amount <= 3000")
    one = dl.learn(dl.Dataset(X, y, positive="deny"), 0.03, seed=1)
    assert str(one.hypothesis) == "role == guest & amount >= 3000"
    assert "True means the class 'deny'" in one.text()
    with pytest.raises(dl.ParameterError, match=r"positive='deny'.*learn_outputs"):
        dl.learn(dl.Dataset(X, y), 0.03)


FORMULA = dl.DNF(60, [{0: 1, 1: 1}, {2: 1, 3: 0, 4: 1}, dict.fromkeys(range(10, 16), 1)])


def test_max_terms_keeps_the_largest_terms_and_says_what_is_lost(tmp_path):
    result = dl.learn(FORMULA, 0.001, seed=1, max_terms=2)
    assert result.hypothesis.terms == FORMULA.terms[:2] and not result.certified
    assert dl.exact.distance(result.hypothesis, FORMULA) <= result.error_bound < 0.03
    assert result.error_by_terms == pytest.approx([0.354, 0.104, 0.010], abs=0.03)
    assert np.array(result.hypothesis.scores) == pytest.approx(
        np.array([[0.25, 1], [0.125, 1]]), abs=0.03
    )
    dl.save(result, tmp_path / "r.json")
    loaded = dl.load(tmp_path / "r.json")
    assert loaded == result and loaded.text() == result.text() and "precision" in result.text()
    line = dl.plot.error_by_terms(result).lines[0]
    assert tuple(line.get_ydata()) == result.error_by_terms


def test_max_terms_costs_little_when_the_formula_fits():
    free, held = (dl.learn(FORMULA, 0.005, seed=1, max_terms=k) for k in (None, 3))
    assert held.hypothesis == FORMULA and held.certified and held.queries < 2 * free.queries


def test_one_term_may_be_wider_than_any_of_the_targets():
    f = dl.DNF(30, [{0: 1, i: 1} for i in range(1, 5)])
    assert str(dl.learn(f, 0.001, seed=1, max_terms=1).hypothesis) == "x0"


def test_max_terms_over_features():
    space = dl.Features({"a": (0.0, 1.0), "b": (0.0, 1.0), "mfa": bool})
    f = dl.Oracle.over(space, lambda X: (X["a"] + X["b"] > 1) & X["mfa"])
    result = dl.learn(f, 0.001, seed=1, max_terms=3)
    # Three steps leave a twelfth of the square wrong at best.
    assert result.hypothesis.size == 3 and 1 / 24 < result.error_bound < 0.06


@pytest.mark.parametrize("budget", [0, 50, 700])
def test_max_terms_keeps_to_a_budget(budget):
    f = dl.Oracle.boolean(lambda X: X[:, :9].sum(axis=1) > 4, 40)
    result = dl.learn(f, 0.01, seed=1, max_queries=budget, max_terms=2)
    assert f.queries == result.queries <= budget and result.hypothesis.size <= 2


def test_a_function_is_not_asked_about_held_out_rows_until_they_judge_it():
    rows, batches, stages = random_bits(9000, 60, 5, 0.6), [], []

    def fn(X):
        batches.append((stages[-1] if stages else "", {row.tobytes() for row in X}, len(X)))
        return FORMULA.predict(X)

    f = dl.Oracle.boolean(fn, 60, deterministic=True)
    result = dl.learn(f, 0.01, seed=1, distribution=rows, progress=lambda p: stages.append(p.stage))
    judged = [batch for batch in batches if batch[0] == "certifying"]
    assert result.certified and result.distribution == "unseen rows from the same source"
    held = set().union(*(batch[1] for batch in judged))
    assert len(held) >= 528 and held <= {row.tobytes() for row in rows}


def test_the_bound_is_for_unseen_rows_and_not_for_those_that_were_learned():
    """A random function can be learned by heart on 400 rows, and is a coin toss elsewhere."""
    table = dl.TruthTable(np.random.default_rng(0).random(1 << 16) < 0.5)
    result = dl.learn(table, 0.1, seed=1, distribution=random_bits(400, 16, 6), max_queries=20_000)
    assert result.error_bound > 0.45


def test_bad_rows_are_told_what_can_be_had():
    X = requests(300, 7)
    with pytest.raises(dl.OutOfReachError, match=r"300 rows are too few.*1,056.*0\.0348") as few:
        dl.learn(dl.Dataset(X, allowed(X)), 0.01, seed=1)
    assert few.value.best.hypothesis.size == 2
    f = dl.Oracle.boolean(FORMULA.predict, 60)
    with pytest.raises(dl.OutOfReachError, match="too few"):
        dl.learn(f, 0.01, distribution=random_bits(300, 60, 0))
    assert f.queries == 0
    copies = {name: np.tile(column, 5) for name, column in X.items()}
    with pytest.raises(dl.ParameterError, match="300 different rows is there 5 times"):
        dl.learn(dl.Dataset(copies, allowed(copies)), 0.01)


def test_contradictions_are_named_when_they_are_the_obstacle():
    X = random_bits(2000, 3, 8)
    data = dl.Dataset(X[:, :2], X[:, 0] & (X[:, 1] | X[:, 2]))
    with pytest.raises(dl.OutOfReachError, match=r"contradict.*rows \d+ and \d+.*on 0\.1"):
        dl.learn(data, 0.05, seed=1)
    assert dl.learn(data, 0.2, seed=1).certified


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: dl.learn(d, 0.1, examples=[[0.5]]), "no answers for"),
        (lambda d: dl.learn(d, 0.1, method="sieve"), "method"),
        (lambda d: dl.learn(d, 0.1, max_terms=0), "max_terms is 0"),
        (lambda d: dl.learn_outputs(d, 0.1), "call learn"),
        (lambda d: dl.explain(d, [0.5], 0.1), "cannot be asked"),
        (lambda d: dl.learn(dl.Dataset([[1], [2]], [0.5, 1.5]), 0.1), "threshold"),
        (lambda d: dl.learn(dl.Dataset([[1], [2]], ["a", "b"], positive="c"), 0.1), "classes are"),
        (lambda d: dl.learn(dl.Dataset({"t": np.zeros(1, "M8[D]")}, [0]), 0.1), "column 't'"),
    ],
)
def test_misuse_is_refused_with_the_cause(call, cause):
    with pytest.raises(dl.ParameterError, match=cause):
        call(dl.Dataset([[0.2], [0.7]], [0, 1]))


@pytest.mark.parametrize("X", [[[3.0]], [[3.0]] * 9, [[np.nan]] * 9, [["a"], ["b"]] * 5])
@pytest.mark.parametrize("label", [False, True])
def test_tables_with_nothing_to_learn_give_a_constant(X, label):
    result = dl.learn(dl.Dataset(X, [label] * len(X)), 0.01, seed=1, max_terms=2)
    assert result.predict(X).tolist() == [label] * len(X) and not result.certified


def test_a_label_that_is_nearly_always_true_is_not_left_at_true():
    X = np.random.default_rng(9).random((4000, 6))
    result = dl.learn(dl.Dataset(X, ~(np.abs(X[:, :2] - 0.5) < 0.15).all(axis=1)), 0.02, seed=1)
    assert result.certified and result.hypothesis.size == 4


@pytest.mark.parametrize("method", ["sieve", "vote", "diagram"])
def test_max_terms_needs_a_method_that_gives_terms(method):
    with pytest.raises(dl.ParameterError, match="gives no rules"):
        dl.learn(FORMULA, 0.1, method=method, max_terms=2)


def test_max_terms_gives_terms_for_a_target_that_clauses_would_suit():
    f = dl.Oracle.boolean(lambda X: (X[:, ::3] | X[:, 1::3] | X[:, 2::3]).all(axis=1), 30)
    assert len(dl.learn(f, 0.05, seed=1, max_terms=2).hypothesis.terms) <= 2
