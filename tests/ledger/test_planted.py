"""Faults planted in the library, each of which a claim must notice."""

from dataclasses import replace
from fractions import Fraction

import pytest

from dnflearn import fast
from dnflearn.certificates import attempt
from dnflearn.certificates.spectrum import inequalities
from dnflearn.learners import khardon_plans, weak_parity
from dnflearn.learners.sieve import SievePlan
from dnflearn.learners.supply import Supply
from dnflearn_proofs.claims.khardon import cuts
from dnflearn_proofs.ledger import all_claims, verify


def wrap(patch, owner, name, wrapper):
    """Replace a function by a wrapper, which gets the original as its first argument."""
    original = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **named: wrapper(original, *args, **named))


def coset_term_dropped(patch):
    def independent(bound, total, cosets, size, stake, delta):
        return bound(total, cosets * size, 1, stake, delta)

    wrap(patch, inequalities, "mean_bound", independent)


def fast_cutoff_times_8(patch):
    def strict(search, f, p, coins):
        return search(f, replace(p, cutoff=8 * p.cutoff), coins)

    wrap(patch, fast, "kushilevitz_mansour", strict)


def sieve_delta_undivided(patch):
    def undivided(at, n, s, epsilon, delta, *rest):
        return replace(at(n, s, epsilon, delta, *rest), step_delta=Fraction(delta) / 2)

    wrap(patch, SievePlan, "at", undivided)


def sample_always_shared(patch):
    always = property(lambda self: True, lambda self, value: None)
    patch.setattr(Supply, "sharing", always, raising=False)


def figure_run_once(patch):
    def once(search, self, *args):
        plan = self._plan
        self._plan = lambda *sizes: (plan(*sizes)[0], 1, plan(*sizes)[2])
        return search(self, *args)

    wrap(patch, weak_parity._ListAndTest, "_search", once)


def delta_not_split_among_outputs(patch):
    def alone(method, self, tally, delta):
        return method(self, tally, self.delta)

    wrap(patch, attempt.Attempt, "_reaches", alone)
    wrap(patch, attempt.Attempt, "_missing", alone)


def cut_at_n_for_n_squared(patch):
    patch.setattr(cuts, "signed_sum_width", khardon_plans.disjoint_width)


def khardon_threshold_times_8(patch):
    def high(plan, *args):
        return plan(*args)._replace(theta=min(8 * plan(*args).theta, 1))

    wrap(patch, khardon_plans, "conjunction_sum", high)


@pytest.mark.parametrize(
    ("plant", "id"),
    [
        (coset_term_dropped, "tuned.spectrum.mean_bound.exact"),
        (coset_term_dropped, "tuned.spectrum.mean_bound.rounding"),
        (fast_cutoff_times_8, "khardon.item3"),
        (sieve_delta_undivided, "bjt.sieve.delta"),
        (sample_always_shared, "bjt.sample_reuse.fresh"),
        (figure_run_once, "bjt.weak_parity"),
        (delta_not_split_among_outputs, "tuned.error_certificate.outputs"),
        (cut_at_n_for_n_squared, "khardon.theorem4.repaired"),
        (khardon_threshold_times_8, "khardon.theorem2"),
        (khardon_threshold_times_8, "khardon.theorem4.learner"),
    ],
)
def test_a_planted_fault_gives_a_counterexample(plant, id, monkeypatch):
    plant(monkeypatch)
    assert str(verify(all_claims()[id]).problem).startswith("the statement is false")
