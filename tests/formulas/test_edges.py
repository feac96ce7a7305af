"""The formulas at the edges of their cases, where a wrong constant or comparison would show."""

from dataclasses import replace
from fractions import Fraction as F

import mpmath
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.base import rigorous
from dnflearn.base.rigorous import ball
from dnflearn.exact.magnitude import magnitude_vote
from dnflearn.exact.transform import fft
from dnflearn.learners import ExactSearch, Figure3Parity, SievePlan, khardon_plans
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Figure1,
    Figure4,
    KushilevitzMansour,
    constants,
)
from dnflearn.papers.parameters.prefix import bernstein_rate
from dnflearn.papers.sample_sizes import hoeffding_size


@pytest.mark.parametrize("digits", [0, 30, 3000])
def test_precision_rises_until_a_near_tie_is_settled(digits):
    for side in (1, -1):
        gap = F(side, 2 * 10**digits)
        assert rigorous.is_positive(lambda gap=gap: ball(1 + gap).log()) == (side > 0)
        assert rigorous.ceil(lambda gap=gap: ball(1 + gap).log() + 7) == 7 + (side > 0)


def test_values_that_arb_computes_exactly_are_settled():
    assert not rigorous.is_positive(lambda: ball(0))
    assert rigorous.ceil(lambda: ball(3)) == 3


def test_an_enclosure_holds_the_value_and_narrows_with_the_precision():
    with mpmath.workprec(400):
        truth = F(int(mpmath.log(2) * 2**390), 2**390)
    for precision in (64, 300):
        low, high = rigorous.enclose(lambda: ball(2).log(), precision)
        assert low < truth < high < low + F(8, 2**precision)


@pytest.mark.parametrize("k", [1, 2, 3, 5])
@pytest.mark.parametrize("side", [1, -1])
def test_the_magnitude_vote_turns_where_the_other_points_average_the_cutoff(k, side):
    cutoff, f_I = F(2, 3), F(1, 4)
    tie = side * (2**k - 1) * cutoff + f_I
    assert magnitude_vote(tie, f_I, k, cutoff) == 1
    assert magnitude_vote(tie - F(side, 1000), f_I, k, cutoff) == -1


def test_khardons_estimates_share_their_error_and_delta():
    plan = khardon_plans.Plan(F(1, 2), squared_error=F(5, 49))
    assert plan.sample_size(5, F(1, 10)) == hoeffding_size(F(1, 7), F(1, 50))


def test_a_weak_parity_algorithm_counts_its_runs_and_its_test():
    sizes, runs, test = Figure3Parity().plan(9, 1.5, 0.1, bound=3)
    for arguments in [(1.5, 0.1, 3), (0.5, 0.1)]:
        assert Figure3Parity().queries(9, *arguments) == runs * sizes.queries + test.queries
    assert Figure3Parity().plan(9, 0.5, 0.1)[:2] == (sizes, runs)


def test_kushilevitz_mansour_keeps_the_heaviest_when_too_many_pass():
    f = dl.Oracle.real(lambda X: 0.25 + 0.5 * (1 - 2.0 * X[:, 0]), 1, 1)
    for most, found in [(2, {0, 1}), (1, {1})]:
        parameters = KushilevitzMansour(1, 1, 1, F(1, 100), most)
        assert exact.kushilevitz_mansour(f, parameters, parameters.draw(dl.Coins(0))) == found


def test_a_batch_of_one_signal():
    assert exact.walsh_hadamard([[1, 2]]) == [[3, -1]]


def test_the_largest_bound_is_allowed():
    Figure1(2, 1).admit(dl.Oracle.real(len, 2, 10**250), (1,), limit=4)
    with pytest.raises(dl.LimitError, match="1e250"):
        Figure1(2, 1).admit(dl.Oracle.real(len, 2, 10**250 + 1), (1,), limit=4)


def test_the_papers_constants_with_their_best_c_outlast_a_poor_proposal(monkeypatch):
    theta, delta, c = F(1, 2), F(1, 10), F(4, 1023)
    assert constants._propose(8, c, theta, delta).c == c
    monkeypatch.setattr(constants, "_propose", lambda *_: replace(PAPER_CONSTANTS, c=F(1, 10**6)))
    assert constants._cheapest.__wrapped__(8, theta, delta) == replace(PAPER_CONSTANTS, c=c)


def test_the_printed_cutoff_defaults_to_a_boolean_target():
    repaired = Figure4.at(2, 0.5, 0.5)
    assert Figure4.equation10_as_printed(2, 0.5, 0.5) == replace(repaired, cutoff=1)


@pytest.mark.parametrize(("n", "theta"), [(1, F(1)), (1, F(1, 50)), (40, F(1)), (40, F(1, 50))])
def test_no_other_sixteenth_of_the_gap_is_a_better_cutoff(n, theta):
    p = KushilevitzMansour.at(n, theta, 0.1)
    light, heavy = (theta / 2 + p.unit) ** 2, (theta - p.unit) ** 2
    cutoffs = [light + (heavy - light) * i / 16 for i in range(1, 16)]
    assert p.cutoff == max(cutoffs, key=lambda c: bernstein_rate(light, c, heavy, p.step))


def test_an_enclosure_that_starts_at_zero_settles_nothing(monkeypatch):
    enclosures = iter([(F(0), F(1)), (F(1, 4), F(1, 2))])
    monkeypatch.setattr(rigorous, "enclose", lambda *_: next(enclosures))
    assert rigorous.is_positive(None)


def test_the_bare_transform_does_not_drop_an_odd_entry():
    with pytest.raises(ValueError, match="shorter"):
        fft([1, 2, 3])


def test_at_most_two_to_the_width_terms_are_disjoint():
    assert khardon_plans.exactly_disjoint(99, 20, 3).theta == F(1, 8 * 7 + 1)


def test_the_sieve_plans_a_majority_and_tests_a_small_cube_whole():
    plan = SievePlan.at(5, 1, 0.1, 0.1, ExactSearch())
    assert (plan.outer, plan.test_size, plan.allowed) == (None, 32, 2)
    with pytest.raises(dl.ParameterError, match="terms, is 0; give an integer of at least 1"):
        SievePlan.at(5, 0, 0.1, 0.1, ExactSearch())
