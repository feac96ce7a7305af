"""Many outputs from one oracle."""

from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.certificates import betting as certificate
from dnflearn.certificates.account import attempt_share
from dnflearn.engine.loop import Loop
from dnflearn.oracle import queries
from support import PLA, needs_circuits, random_dnf

FORMULAS = [dl.DNF(50, random_dnf(4, 3, 12, seed).terms) for seed in range(5)]


def within_bounds(results, formulas):
    return all(
        dl.exact.distance(result.hypothesis, f) <= Fraction(str(result.error_bound))
        for result, f in zip(results, formulas, strict=True)
    )


@pytest.mark.parametrize("method", ["terms", "sieve", "auto"])
def test_each_point_is_asked_once_for_all_outputs(method):
    batches = []

    def fn(X):
        batches.append(X)
        return np.stack([f.evaluate(X) for f in FORMULAS], axis=1)

    oracle = dl.Oracle.multi(fn, 50, 5, output_names=list("abcde"), deterministic=True)
    results = dl.learn_outputs(oracle, 0.01, method=method)
    assert results.certified and within_bounds(results, FORMULAS)
    assert results.output_names == tuple("abcde")
    rows = np.concatenate(batches)
    assert results.queries == len(rows) == len(np.unique(rows, axis=0))
    assert results.queries < sum(dl.learn(f, 0.01, method=method).queries for f in FORMULAS)


def test_many_right_outputs_are_certified_at_the_price_of_one():
    log, targets = [], [dl.DNF(64, [{i: 1}]) for i in range(20)]
    results = dl.learn_outputs(targets, 0.01, seed=0, progress=log.append)
    cost = results.queries - next(step.queries for step in log if step.stage == "certifying")
    assert cost == certificate.points_needed(
        0, Fraction(1, 100), attempt_share(Fraction(1, 100), 1)
    )
    assert {result.error_bound for result in results} == {0.01}


def test_each_output_gets_the_method_that_suits_it():
    vote = dl.ParityThreshold(50, {tuple(range(20)): 1})
    results = dl.learn_outputs([FORMULAS[0], vote], 0.01)
    assert results[0].method == "terms" and results[1].method in ("sieve", "diagram")
    assert results.certified and within_bounds(results, [FORMULAS[0], vote])


@pytest.mark.parametrize("budget", [0, 1, 50, 600])
def test_one_budget_covers_all_outputs(budget):
    results = dl.learn_outputs(FORMULAS, 0.005, max_queries=budget)
    assert results.queries <= budget and not results.certified
    assert within_bounds(results, FORMULAS)


def test_one_table_serves_all_outputs():
    formulas = [random_dnf(3, 3, 8, seed) for seed in range(3)]
    results = dl.learn_outputs(formulas, 0.01)
    assert (results.queries, results.error_bound) == (256, 0) and within_bounds(results, formulas)


def test_a_hard_output_is_named_and_the_easy_ones_are_kept(monkeypatch):
    monkeypatch.setattr(queries, "DEFAULT_QUERY_LIMIT", 5000)
    vote = dl.ParityThreshold(50, {tuple(range(30)): 1})
    with pytest.raises(dl.OutOfReachError, match="output 1 is out of reach") as caught:
        dl.learn_outputs([FORMULAS[0], vote], 0.01, method="terms")
    assert [result.certified for result in caught.value.best] == [True, False]


@needs_circuits
def test_a_whole_circuit_is_certified():
    circuit = dl.read_pla(PLA / "in7.pla")
    results = dl.learn_outputs(circuit, 0.01)
    assert results.certified and within_bounds(results, circuit)


@pytest.mark.parametrize("starts", [5, 12, 30])
def test_ctrl_c_while_outputs_part_leaves_every_bound_true(monkeypatch, starts):
    """Correct code fails with a chance of at most delta = 0.001 in each case."""
    targets = [dl.DNF(60, [dict.fromkeys(range(20), 1)])]
    targets += [dl.DNF(60, [{i: 1, i + 20: 1}]) for i in range(15)]
    start, calls = Loop._start, iter(range(starts, -(10**6), -1))

    def interrupted(*arguments):
        if not next(calls):
            raise KeyboardInterrupt
        return start(*arguments)

    monkeypatch.setattr(Loop, "_start", interrupted)
    with pytest.raises(dl.Interrupted) as caught:
        dl.learn_outputs(targets, 0.01, 0.001, seed=0)
    for result, target in zip(caught.value.best, targets, strict=True):
        assert dl.exact.distance(result.hypothesis, target) <= result.error_bound


def test_an_easy_output_does_not_use_up_the_points_that_bound_a_hard_one():
    targets = [dl.DNF(60, [{0: 1, 1: 1}]), random_dnf(100, 9, 60, 0)]
    easy, hard = dl.learn_outputs(targets, 0.01, seed=0, max_queries=3000)
    assert easy.certified and not hard.certified and hard.error_bound < 0.3


def test_a_certificates_first_point_does_not_decide_which_outputs_are_opposite():
    """One of 1,024 outputs is true at each point, so "true" errs on 1,023 points in 1,024."""
    decoder = dl.Oracle.multi(
        lambda X: (X[:, :10] @ (1 << np.arange(10)))[:, None] == np.arange(1024), 40, 1024
    )
    results = dl.learn_outputs(
        decoder, 0.01, seed=0, max_queries=5, distribution=[0.5] * 39 + [0.3]
    )
    assert all(str(r.hypothesis) != "true" or r.error_bound > 1023 / 1024 for r in results)


def test_forgetting_the_outputs_of_an_oracle_over_features_names_the_remedy():
    f = dl.Oracle.over(dl.Features({"a": bool}), lambda X: {"y": X["a"]})
    with pytest.raises(dl.ParameterError, match="`outputs`"):
        dl.learn_outputs(f, 0.1)
