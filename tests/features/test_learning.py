"""`learn` over features: exact rules, valid queries, and the keywords that bits have."""

import math

import numpy as np
import pytest

import dnflearn as dl
from feature_targets import FLAGS, MIXED, VSFTPD, random_rules, rare_failure, uniform_rows, vsftpd

SPACE = dl.Features(
    {
        "role": ["guest", "user", "admin", "owner"],
        "amount": range(100_000),
        "load": (0.0, 1.0),
        "age": range(0, 120, 2),
        "mfa": bool,
    },
    missing=["age"],
)
POLICY = {
    "role in {admin, owner} & amount <= 5000",
    "load > 0.75 & (age <= 16 | age is missing) & mfa",
    f"role == user & 0.1 <= load < {math.pi / 10}",
}


def policy(X):
    assert set(X["role"]) <= {"guest", "user", "admin", "owner"} and X["mfa"].dtype == bool
    assert (X["amount"] % 100_000 == X["amount"]).all() and (abs(X["load"] - 0.5) <= 0.5).all()
    assert np.isin(X["age"][~np.isnan(X["age"])], range(0, 120, 2)).all()
    return (
        np.isin(X["role"], ["admin", "owner"]) & (X["amount"] <= 5000)
        | (X["load"] > 0.75) & X["mfa"] & ~(X["age"] >= 18)
        | (X["role"] == "user") & (X["load"] >= 0.1) & (X["load"] < math.pi / 10)
    )


def skewed(rng, m):
    rows = dict(uniform_rows(SPACE, m, int(rng.integers(1 << 30))))
    return rows | {"amount": np.minimum(rng.lognormal(8, 1.5, m), 99_999).astype(int)}


@pytest.mark.parametrize("distribution", [None, skewed, skewed(np.random.default_rng(0), 6000)])
def test_a_policy_is_recovered_with_its_thresholds(distribution, tmp_path):
    f = dl.Oracle.over(SPACE, policy)
    result = dl.learn(f, 0.005, seed=1, distribution=distribution)
    assert result.certified and set(result.hypothesis.term_texts()) == POLICY
    assert result.queries == f.queries < 2500
    assert all(score.precision == 1 and score.coverage > 0 for score in result.hypothesis.scores)
    dl.save(result, tmp_path / "r.json")
    assert dl.load(tmp_path / "r.json").text() == result.text()


@pytest.mark.parametrize("seed", range(4))
def test_ten_random_rules(seed):
    target, X = random_rules(seed), uniform_rows(MIXED, 20_000, seed)
    result = dl.learn(dl.Oracle.over(MIXED, target.evaluate), 0.001, seed=seed)
    assert result.queries <= 12_000 and result.hypothesis.size <= 12
    assert (result.hypothesis.evaluate(X) == target.evaluate(X)).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_term_is_found_from_one_example(seed):
    (target, x), log = rare_failure(seed), []
    f = dl.Oracle.over(FLAGS, target.evaluate)
    assert dl.learn(f, 0.01, seed=seed, examples=[x], progress=log.append).hypothesis == target
    assert next(step.queries for step in log if step.stage == "certifying") <= 80


@pytest.mark.parametrize("budget", [3, 10, 40, 200])
def test_a_run_that_is_cut_short_keeps_its_examples_and_an_honest_bound(budget):
    X, examples = uniform_rows(SPACE, 5000, 0), uniform_rows(SPACE, 200, 1)
    rows = [*np.flatnonzero(policy(examples))[:2], np.flatnonzero(~policy(examples))[0]]
    examples = {name: column[rows] for name, column in examples.items()}
    f = dl.Oracle.over(SPACE, policy)
    result = dl.learn(f, 0.01, 1e-6, seed=1, max_queries=budget, examples=examples)
    assert f.queries <= budget and result.predict(examples).tolist() == [True, True, False]
    assert (result.predict(X) != policy(X)).mean() <= result.error_bound  # Fails 1 in 10,000.


def test_a_curved_boundary_is_approximated():
    f = dl.Oracle.over(SPACE, lambda X: X["load"] + X["amount"] / 1e5 > 1)
    result, X = dl.learn(f, 0.1, 1e-4, seed=1), uniform_rows(SPACE, 20_000, 0)
    assert (result.predict(X) != f(X)).mean() <= 0.1  # Fails 1 in 5,000.


def test_a_flaky_function_gets_few_rules_and_an_honest_bound():
    rng, X = np.random.default_rng(0), uniform_rows(SPACE, 20_000, 0)
    f = dl.Oracle.over(SPACE, lambda X: policy(X) ^ (rng.random(len(X["mfa"])) < 0.005))
    result = dl.learn(f, 0.02, 1e-4, seed=1)
    assert result.hypothesis.size <= 4
    assert (result.predict(X) != f(X)).mean() <= result.error_bound  # Fails 1 in 5,000.


def test_unbounded_numbers_need_a_distribution_and_stay_near_it():
    seen = []
    f = dl.Oracle.over(
        dl.Features({"t": float, "k": int}),
        dl.pointwise(lambda x: seen.append(x["t"]) or (x["t"] >= 0 and x["k"] < -3)),
    )
    with pytest.raises(dl.ParameterError, match="'t' is unbounded"):
        dl.learn(f, 0.05)

    def draw(rng, m):
        return {"t": rng.normal(size=m), "k": rng.integers(-9, 9, m)}

    assert str(dl.learn(f, 0.05, seed=1, distribution=draw).hypothesis) == "t >= 0.0 & k <= -4"
    assert max(map(abs, seen)) < 10


def test_outputs_that_agree_are_learned_once_and_those_that_part_are_not():
    def lines(X):
        common = X["mfa"] & (X["amount"] > 700)
        return np.stack([common] * 50 + [common & (X["load"] < 0.9), common, ~X["mfa"]], axis=1)

    names = [f"line{j}" for j in range(53)]
    result, X = (
        dl.learn_outputs(dl.Oracle.over(SPACE, lines, names), 0.01, seed=1),
        skewed(np.random.default_rng(0), 999),
    )
    assert (result.predict(X) == lines(X)).all()
    assert str(result["line50"].hypothesis) == "amount > 700 & load < 0.9 & mfa"
    assert result.queries < 1600  # Dividing delta by 53 would add 290 to it.
    assert dl.learn_outputs(result.hypothesis, 0.01, seed=2).hypothesis == result.hypothesis


@pytest.mark.parametrize("seed", range(10))
def test_a_twin_that_parts_only_during_the_certificate_gets_no_false_bound(seed):
    """The second output differs on 1/64 of the points, which a short search often misses."""
    targets = [dl.DNF(80, [{0: 1}]), dl.DNF(80, [{0: 1}, {i: i % 2 for i in range(1, 6)}])]
    result = dl.learn_outputs(targets, 0.015, 1e-4, seed=seed)  # Fails 1 in 10,000.
    for target, each in zip(targets, result, strict=True):
        assert dl.exact.distance(each.hypothesis, target) <= each.error_bound <= 0.015


@pytest.mark.skipif(not VSFTPD.exists(), reason="vsftpd's coverage is not in ../shared/data")
def test_every_line_of_vsftpd():
    options, lines = vsftpd()
    f = dl.Oracle.over(options.space, options.function(lines), len(lines))
    result = dl.learn_outputs(f, 0.01, seed=0)
    assert result.queries <= 3000 and len(set(lines)) == 52
    found = {str(each.hypothesis): each.hypothesis for each in result}
    nodes = {text: options.node(rules.boxes) for text, rules in found.items()}
    assert [nodes[str(each.hypothesis)] for each in result] == lines


def test_a_journal_resumes_only_under_the_same_features(tmp_path):
    def run(values):
        space = dl.Features({"a": values, "n": range(1000)})
        f = dl.Oracle.over(
            space, lambda X: (X["a"] == "x") & (X["n"] > 9), label="v1", deterministic=True
        )
        return dl.learn(f, 0.05, seed=1, journal=tmp_path / "j")

    assert run(["x", "y"]).queries > run(["x", "y"]).queries
    with pytest.raises(dl.FormatError, match="another target"):
        run(["y", "x"])


def test_terms_over_biased_bits_show_their_coverage_there():
    result = dl.learn(dl.DNF(70, [{0: 0, 69: 0}]), 0.01, seed=1, distribution=0.1)
    ((coverage, precision),) = result.hypothesis.scores
    assert abs(coverage - 0.81) < 0.08 and precision == 1  # Five standard errors.


def test_what_needs_bits_is_refused():
    f = dl.Oracle.over(SPACE, policy)
    for call, message in [
        (lambda: dl.heavy_coefficients(f, 0.1), "function of bits"),
        (lambda: dl.learners.learn_sparse_exactly(f, 1), "function of bits"),
        (lambda: dl.learn(f, 0.1, method="sieve"), "needs bits"),
        (lambda: dl.learn(f, 0.1, distribution=0.05), "rows or a sampler"),
        (lambda: dl.Oracle.over({"a": bool}, policy), "must be Features"),
    ]:
        with pytest.raises(dl.ParameterError, match=message):
            call()
    assert f.queries == 0


@pytest.mark.parametrize("wrap", [lambda fn: fn, dl.pointwise])
def test_outputs_may_come_back_under_their_names_in_any_order(wrap):
    space = dl.Features({"age": range(120), "member": bool})
    fn = wrap(lambda X: {"discount": X["member"], "adult": X["age"] >= 18})
    result = dl.learn_outputs(dl.Oracle.over(space, fn, ["adult", "discount"]), 0.01, seed=0)
    assert [str(output.hypothesis) for output in result] == ["age >= 18", "member"]
    for outputs in (None, 2, ["adult", "rebate"]):
        with pytest.raises(dl.OracleError, match=r"returned the outputs.*outputs="):
            dl.Oracle.over(space, fn, outputs)([{"age": 1, "member": True}])
