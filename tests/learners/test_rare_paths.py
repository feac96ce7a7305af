"""What the learners do when a weak learner is silent, a budget runs out or an argument is least."""

from fractions import Fraction

import pytest

import dnflearn as dl
from dnflearn import learners


class Silent(learners.WeakLearner):
    ratio = 1

    def learn(self, g, floor, delta, supply):
        return None

    def queries(self, n, floor, delta):
        return 0


@pytest.mark.parametrize("shared_sample", [False, True])
def test_a_silent_stage_casts_one_vote_for_false_and_the_names_are_kept(shared_sample):
    f = dl.DNF(2, [{0: 1}], names=["a", "b"])
    result = learners.harmonic_sieve(f, 1, 0.5, weak=Silent(), shared_sample=shared_sample, seed=0)
    assert not result.certified and result.hypothesis.names == ("a", "b")
    assert dict(result.hypothesis.weights) == {(): result.stages // (1 + shared_sample)}


def test_a_search_that_cannot_finish_is_refused_before_it_starts():
    f, parity = dl.Oracle.boolean(lambda X: X[:, 0], 5), learners.Figure1Parity()
    half = Fraction(1, 2)
    cost = parity.queries(5, half, half)
    supply = learners.Supply(f, 0, 2 * cost - 1, dl.fast.QUERY_LIMIT)
    parity.find(f, half, half, supply)
    with pytest.raises(dl.LimitError, match=f"after the {cost:,} so far.*raise max_queries, or"):
        parity.find(f, half, half, supply)
    assert f.queries == cost


def test_the_backends_own_limit_is_not_offered_for_raising():
    with pytest.raises(dl.LimitError, match=r"\d; call heavy_coefficients or learn"):
        learners.Figure1Parity()(dl.DNF(50, [{0: 1}]), 1e-5)


def test_bounds_for_one_relevant_variable_and_a_chance_that_stays_a_chance():
    rows = learners.compare_bounds(8, 1, 0.01, 0.5, 0.9, r=1)
    assert {row.name: row.value for row in rows}["Lemma 10"] == 1


def test_bounds_too_large_to_size_still_get_a_row_in_their_group():
    rows = learners.compare_bounds(10**6, 4, 0.01, 1e-90, 0.1)
    assert any(row.queries is None and row.name.startswith("Figure") for row in rows)
    assert all(row.group and row.name and row.note for row in rows)


@pytest.mark.parametrize("name", ["epsilon", "theta", "delta"])
def test_a_bad_argument_of_the_bounds_is_named(name):
    with pytest.raises(dl.ParameterError, match=name):
        learners.compare_bounds(8, 4, **{"epsilon": 0.1, "theta": 0.5, "delta": 0.1, name: -1})


def test_a_weak_learner_that_stays_silent_leaves_constant_false():
    assert dict(learners.learn_weakly(dl.DNF(2, [{0: 1}]), weak=Silent()).weights) == {(): 1}


def test_the_search_for_variables_has_its_row_among_the_learners():
    (row,) = [r for r in learners.compare_bounds(8, 4, 0.1, 0.5, 0.1) if r.name == "Section 5.4"]
    assert row.group.startswith("learning") and row.queries > 0
