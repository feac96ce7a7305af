"""The formulas that the term search and "auto" return, and what they cost."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.oracle.queries import Queries
from dnflearn.searches.terms.table import table_formula, vote_formula
from support import PLA, all_points, needs_circuits, random_dnf


def same_terms(f, g):
    return sorted(f.cubes) == sorted(g.cubes)


def parity(X, variables):
    return X[:, variables].sum(axis=1) % 2 == 1


@pytest.mark.parametrize(
    ("shape", "queries", "terms"),
    [((8, 4, 100), 1500, 8), ((32, 6, 60), 4000, 35), ((64, 7, 60), 12000, 70)],
)
def test_random_formulas_come_back_short_in_few_queries_and_calls(shape, queries, terms):
    runs, calls = [], []
    for seed in range(5):
        f = random_dnf(*shape, seed)
        oracle = dl.Oracle.boolean(lambda X, f=f: calls.append(1) or f.evaluate(X), f.n)
        calls.clear()
        runs.append(dl.learn(oracle, 0.01, seed=seed))
        assert runs[-1].certified and runs[-1].hypothesis.size <= terms and len(calls) <= 500
        assert len(set(runs[-1].hypothesis.cubes) & set(f.cubes)) >= shape[0] - 2
    assert median(run.queries for run in runs) <= queries


def test_a_small_epsilon_gives_the_very_formula():
    f = random_dnf(32, 6, 60, seed=0)
    assert same_terms(dl.learn(f, 0.0001).hypothesis, f)


def test_idle_inputs_cost_only_their_logarithm():
    small = random_dnf(8, 4, 20, seed=1)
    spread = dl.DNF(10_000, [{499 * i: v for i, v in term.items()} for term in small.terms])
    near, far = dl.learn(dl.DNF(40, small.terms), 0.01), dl.learn(spread, 0.01)
    assert same_terms(far.hypothesis, spread)
    assert far.queries < 2 * near.queries


@pytest.mark.parametrize("seed", range(4))
def test_the_answers_seen_prove_every_literal_and_every_term_necessary(seed):
    f, batches = dl.DNF(40, random_dnf(20, 4, 12, seed).terms), []
    oracle = dl.Oracle.boolean(lambda X: batches.append(X) or f.evaluate(X), f.n)
    terms = dl.learn(oracle, 0.02, method="terms", seed=seed).hypothesis.terms
    X = np.concatenate(batches)
    y = f.predict(X)
    inside = np.array([dl.DNF(f.n, [term]).predict(X) for term in terms])
    assert (inside & y & (inside.sum(axis=0) == 1)).any(axis=1).all()
    for term, covered in zip(terms, inside, strict=True):
        for variable in term:
            wider = dl.DNF(f.n, [{i: v for i, v in term.items() if i != variable}])
            assert (wider.predict(X) & ~covered & ~y).any()


@pytest.mark.parametrize("n", [3, 60])
def test_the_formula_has_the_users_names(n):
    names = ["req[0]", "busy", *(f"pad{i}" for i in range(n - 2))]
    oracle = dl.Oracle.boolean(lambda X: X[:, 0] > X[:, 1], n, names=names)
    assert str(dl.learn(oracle, 0.01).hypothesis) == "req[0] & ~busy"


def test_auto_turns_to_the_sieve_at_about_three_times_its_cost():
    oracle = dl.Oracle.boolean(lambda X: parity(X, range(5, 45, 2)), 60)
    auto, sieve = dl.learn(oracle, 0.01), dl.learn(oracle, 0.01, method="sieve")
    assert auto.certified and auto.method in ("sieve", "diagram")  # They race, and either is short.
    assert dl.exact.distance(auto.hypothesis, sieve.hypothesis) == 0
    assert set(sieve.hypothesis.weights) == {tuple(range(5, 45, 2))}
    assert auto.queries <= 3.3 * sieve.queries


def test_auto_writes_a_small_vote_as_a_formula():
    oracle = dl.Oracle.boolean(lambda X: parity(X, range(7)) | parity(X, range(30, 37)), 60)
    result = dl.learn(oracle, 0.01)
    assert result.certified and result.queries <= 5000
    assert isinstance(result.hypothesis, dl.DNF) and result.hypothesis.size == 128


@needs_circuits
def test_a_real_circuit_is_learned_with_fewer_terms_than_its_file_has():
    f = dl.read_pla(PLA / "apex1.pla")[37]
    result = dl.learn(f, 0.01)
    assert result.certified and result.queries <= 14_000 and result.hypothesis.size <= f.size
    assert dl.exact.distance(result.hypothesis, f) <= result.error_bound


@given(st.integers(1, 6).flatmap(lambda n: st.binary(min_size=1 << n, max_size=1 << n)))
def test_a_table_gets_an_irredundant_cover_of_primes(data):
    table = dl.TruthTable([byte % 3 > 0 for byte in data])
    terms, X = table_formula(table).terms, all_points(table.n)

    def equal(terms):
        return (dl.DNF(table.n, terms).predict(X) == table.values).all()

    assert equal(terms)
    for k, term in enumerate(terms):
        others = terms[:k] + terms[k + 1 :]
        assert not equal(others)
        for variable in term:
            assert not equal([*others, {i: v for i, v in term.items() if i != variable}])


@given(st.dictionaries(st.sets(st.integers(0, 6)).map(sorted).map(tuple), st.integers(-3, 3)))
def test_a_vote_and_its_formula_are_equal(weights):
    vote = dl.ParityThreshold(8, weights)
    assert (vote_formula(vote).predict(all_points(8)) == vote.predict(all_points(8))).all()


def test_no_formula_is_made_past_the_limits():
    assert vote_formula(dl.ParityThreshold(40, {tuple(range(17)): 1})) is None
    assert vote_formula(dl.ParityThreshold(40, {tuple(range(10)): 1})) is None
    table = dl.TruthTable(parity(all_points(14), range(14)))
    assert dl.learn(table, 1e-5).hypothesis == table


def test_many_workers_get_wide_batches(monkeypatch):
    """A round is the time in which 64 workers answer one point each."""
    rounds, pay = [], Queries._pay

    def counted(queries, points, **options):
        rounds.append(-(-len(points) // 64))
        return pay(queries, points, **options)

    f = random_dnf(64, 7, 60, seed=0)
    serial = dl.learn(f, 0.01, seed=0).queries
    monkeypatch.setattr(Queries, "_pay", counted)
    with ThreadPoolExecutor(1) as pool:
        assert dl.learn(f, 0.01, seed=0, executor=pool, workers=64).certified
    assert serial / sum(rounds) >= 25


def test_the_address_of_a_selector_is_not_tested_again_for_each_term():
    """Testing its six literals in each of the 64 terms takes about 4,000 queries in all."""
    f = dl.DNF(70, [{i: a >> i & 1 for i in range(6)} | {6 + a: 1} for a in range(64)])
    runs = [dl.learn(f, 0.01, method="terms", seed=seed) for seed in range(5)]
    assert median(run.queries for run in runs) <= 3100
    assert all(len(set(run.hypothesis.cubes) & set(f.cubes)) >= 58 for run in runs)
