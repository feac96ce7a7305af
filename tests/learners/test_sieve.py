"""Both Sieves. Runs with random parts have delta = 0.001, so under 3% of seeds would alarm."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import exact, fast
from dnflearn.base.points import pack, point_range
from dnflearn.learners import (
    ExactSearch,
    Figure1Parity,
    Figure3Parity,
    Figure4Parity,
    Figure5Parity,
    KushilevitzMansourParity,
    Majority,
    Parity,
    SievePlan,
    Supply,
    WeakLearner,
    harmonic_sieve,
    schedule,
)
from dnflearn.learners.boosting import Stages, Weighting
from dnflearn.learners.votes import Votes, threshold
from dnflearn.oracle.targets import as_boolean_oracle
from support import all_points, random_bits, random_dnf

DELTA = 0.001
BOOSTERS = ["majority", "comb"]
TERM = dl.DNF(3, [{0: 1, 2: 0}], names=["a", "b", "c"])


def error(f, h):
    points = all_points(f.n)
    return np.mean(f.predict(points) != h.predict(points))


@pytest.mark.parametrize("booster", BOOSTERS)
@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 99), st.booleans())
def test_exact_search_learns_any_dnf(booster, s, width, seed, shared):
    f = random_dnf(s, width, 7, seed)
    result = harmonic_sieve(
        f, s, 0.02, 1e-6, weak=ExactSearch(), booster=booster, shared_sample=shared, seed=seed
    )
    assert result.certified
    assert error(f, result.hypothesis) < 0.02


@pytest.mark.parametrize("booster", BOOSTERS)
@pytest.mark.parametrize(
    "algorithm", [Figure1Parity, Figure3Parity, Figure5Parity, KushilevitzMansourParity]
)
def test_each_figure_serves_as_the_weak_learner(booster, algorithm):
    f, coins, weak = as_boolean_oracle(TERM), dl.Coins(1), algorithm()
    result = harmonic_sieve(f, 1, 0.1, DELTA, weak=weak, booster=booster, seed=coins)
    assert result.certified
    assert error(TERM, result.hypothesis) == 0
    assert result.hypothesis.names == ("a", "b", "c")
    assert type(result.hypothesis) is (Majority if booster == "comb" else dl.ParityThreshold)
    assert (result.queries, result.random_bits) == (f.queries, coins.spent)
    assert result.queries < SievePlan.at(3, 1, 0.1, DELTA, weak, booster).most_queries


def test_figure4_serves_as_the_weak_learner():
    f = dl.DNF(1, [{0: 0}])
    result = harmonic_sieve(f, 1, 0.1, 0.5, weak=Figure4Parity(), seed=0)
    assert result.hypothesis == dl.ParityThreshold(1, {(0,): -1})


@pytest.mark.parametrize(
    ("f", "algorithm"),
    [
        (dl.DNF(22, [{3: 1, 21: 0}]), KushilevitzMansourParity),
        (dl.DNF(4, [{0: 1, 2: 0}, {1: 1, 3: 1}]), Figure1Parity),
    ],
)
def test_more_variables_and_overlapping_terms(f, algorithm):
    result = harmonic_sieve(f, f.size, 0.1, DELTA, weak=algorithm(), seed=0, max_queries=10**8)
    assert result.certified
    assert exact.distance(f, result.hypothesis) < 0.1


@pytest.mark.parametrize(("booster", "shared"), [("majority", True), ("comb", False)])
def test_backends_agree(booster, shared):
    f = dl.DNF(2, [{0: 1, 1: 0}])
    options = {"booster": booster, "shared_sample": shared, "seed": 3}
    one, other = (
        harmonic_sieve(f, 1, 0.2, 0.5, weak=Figure1Parity(b), **options) for b in (exact, fast)
    )
    assert one == other
    assert one.stages >= 3


def test_backends_agree_over_many_stages():
    f = random_dnf(4, 3, 7, seed=1)
    one, other = (harmonic_sieve(f, 4, 0.01, weak=ExactSearch(b)) for b in (exact, fast))
    assert one == other
    assert one.stages >= 10


def test_a_shared_sample_is_paid_for_once():
    f = random_dnf(4, 3, 8, seed=1)
    result = harmonic_sieve(f, 4, 0.01, weak=ExactSearch(), shared_sample=True)
    assert (result.queries, result.random_bits) == (2 * 256, 0)
    weak, plan = Figure1Parity(), SievePlan.at(3, 1, 0.1, DELTA, Figure1Parity())
    shared = harmonic_sieve(TERM, 1, 0.1, DELTA, weak=weak, shared_sample=True, seed=0)
    fresh = harmonic_sieve(TERM, 1, 0.1, DELTA, weak=weak, seed=0)
    assert shared.certified
    assert shared.queries <= 8 + 8 + plan.weak.queries(3, Fraction(1, 4), plan.step_delta)
    assert 2 * shared.queries < fresh.queries
    assert 2 * shared.random_bits < fresh.random_bits


def test_shared_draws_differ_within_a_stage_and_recur_across_stages():
    supply = Supply(as_boolean_oracle(dl.DNF(40, [])), 0, None, 0)
    supply.sharing, sizes = True, Figure1Parity().plan(40, 0.5, 0.1)[0]
    first = [supply.draw(sizes) for _ in range(3)]
    supply.rewind()
    assert [supply.draw(sizes) for _ in range(3)] == first
    assert len(set(first)) == 3
    assert supply.random_bits == 3 * sizes.random_bits


class MisledBySharing(ExactSearch):
    def learn(self, g, floor, delta, supply):
        return Parity(0, -1) if supply.sharing else super().learn(g, floor, delta, supply)


def test_fresh_samples_follow_a_shared_one_that_fails():
    result = harmonic_sieve(TERM, 1, 0.1, weak=MisledBySharing(), shared_sample=True)
    assert result.certified
    assert error(TERM, result.hypothesis) == 0
    assert result.stages > SievePlan.at(3, 1, 0.1, 0.01, ExactSearch()).stages


class Silent(WeakLearner):
    ratio = 1

    def learn(self, g, floor, delta, supply):
        return None

    def queries(self, n, floor, delta):
        return 0


@pytest.mark.parametrize("booster", BOOSTERS)
def test_a_useless_weak_learner_earns_no_certificate(booster):
    f = dl.DNF(12, [{}])
    result = harmonic_sieve(f, 1, 0.9, DELTA, weak=Silent(), booster=booster, seed=0)
    assert not result.certified


def test_a_target_outside_the_class_gets_an_honest_verdict():
    f = dl.TruthTable(random_bits(1, 1024, seed=0)[0])
    result = harmonic_sieve(f, 1, 0.01, weak=ExactSearch())
    assert not result.certified
    assert error(f, result.hypothesis) > 0.0075
    assert result.queries == SievePlan.at(10, 1, 0.01, 0.01, ExactSearch()).most_queries


class Recording(ExactSearch):
    def learn(self, g, floor, delta, supply):
        self.first = getattr(self, "first", g(all_points(3)).tolist())
        return super().learn(g, floor, delta, supply)


def comb_stage(weights, seed):
    outer, inner = schedule.comb_schedules(Fraction(1, 6), Fraction(9, 10))
    table, weak = (np.array(weights) * outer.unit).astype(np.int64), Recording()
    supply = Supply(as_boolean_oracle(TERM), seed, None, 10**9)
    weighting = Weighting(lambda points, labels: table[points[:, 0]], outer)
    return Stages(inner, weak, Fraction(1, 2), supply).majority(weighting), weak, supply, outer


def test_the_inner_booster_works_under_the_outer_weights():
    weights = np.array([0, 1, 0.5, 0, 0, 0.5, 0, 0.25])
    votes, weak, _, _ = comb_stage(weights, seed=0)
    truth = 1 - 2 * TERM.predict(all_points(3))
    assert weak.first == (weights * truth).tolist()
    assert weights @ (votes.values(point_range(0, 8)) != truth) <= weights.sum() / 4


def test_a_starved_filter_tosses_a_coin():
    tosses = set()
    for seed in range(8):
        votes, weak, supply, outer = comb_stage([0] * 8, seed)
        tosses |= set(votes.members)
        draws = schedule.filter_sizes(outer.theta, Fraction(1, 2))[1]
        assert not hasattr(weak, "first")
        assert supply.queries == draws
    assert tosses == {Parity(0, 1), Parity(0, -1)}


@pytest.mark.parametrize("n", [5, 130])
def test_votes_agree_with_their_hypothesis(n):
    votes, points = Votes(n), random_bits(200, n, seed=0)
    for parity in [Parity(3, 1)] * 200 + [Parity(3, -1)] * 199 + [Parity(1 << n - 1 | 4, -1)]:
        votes.add(parity)
    h = threshold(votes, None)
    assert dict(h.weights) == {(0, 1): 1, (2, n - 1): -1}
    assert ((votes.values(pack(points)) < 0) == h.predict(points)).all()


@pytest.mark.parametrize("booster", BOOSTERS)
def test_plan_splits_delta(booster):
    epsilon, delta, weak = Fraction(1, 10), Fraction(1, 20), Figure3Parity()
    plan, gamma = SievePlan.at(50, 2, epsilon, delta, weak, booster), Fraction(1, 60)
    if booster == "majority":
        assert (plan.outer, plan.inner) == (None, schedule.majority_schedule(gamma, epsilon))
        tested = calls = steps = plan.inner.stages
        draws = 0
    else:
        assert (plan.outer, plan.inner) == schedule.comb_schedules(gamma, epsilon)
        tested, calls = plan.outer.stages, plan.outer.stages * plan.inner.stages
        steps = 2 * calls + tested
        draws = tested * schedule.filter_sizes(plan.outer.theta, plan.step_delta)[1]
    assert (plan.stages, plan.step_delta * steps) == (calls, delta / 2)
    assert plan.test_size == math.ceil(320 * math.log(4 * tested / delta))
    assert plan.allowed == 3 * plan.test_size // 40
    each = plan.weak.queries(50, plan.inner.theta, plan.step_delta)
    assert plan.most_queries == calls * each + draws + plan.test_size


@pytest.mark.parametrize("booster", BOOSTERS)
def test_a_run_out_of_reach_is_refused_at_once(booster):
    f = as_boolean_oracle(random_dnf(32, 6, 100, seed=0))
    with pytest.raises(dl.LimitError, match=r"needs [\d,]+ queries.*learn"):
        harmonic_sieve(f, 32, 0.01, weak=Figure3Parity(), booster=booster)
    small = as_boolean_oracle(TERM)
    with pytest.raises(dl.LimitError, match="raise epsilon"):
        harmonic_sieve(small, 1, 1e-20, weak=ExactSearch(), booster=booster)
    assert f.queries == small.queries == 0


@pytest.mark.parametrize("booster", BOOSTERS)
@pytest.mark.parametrize("shared", [False, True])
def test_the_limit_is_never_passed(booster, shared):
    f = as_boolean_oracle(random_dnf(3, 2, 5, seed=1))
    options = {"booster": booster, "shared_sample": shared, "seed": 0, "max_queries": 200_000}
    with pytest.raises(dl.LimitError, match="limit of 200,000"):
        harmonic_sieve(f, 1, 0.01, weak=Figure1Parity(), **options)
    assert 0 < f.queries <= 200_000


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"s": 0}, "terms"),
        ({"epsilon": 0}, "epsilon"),
        ({"delta": 1}, "delta"),
        ({"booster": "ada"}, "'majority' or 'comb'"),
        ({"weak": "figure1"}, "Figure3Parity"),
        ({"f": dl.Oracle.real(np.sum, 2)}, "Boolean"),
    ],
)
def test_bad_input(changes, words):
    with pytest.raises(dl.ParameterError, match=words):
        harmonic_sieve(**{"f": TERM, "s": 1, "epsilon": 0.1, "weak": ExactSearch()} | changes)
