import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import from_integers
from dnflearn.oracle.probe import BudgetSpent, Probe
from dnflearn.searches.relevance import Relevance


def parity_probe(variables, n, limit=None):
    return Probe(dl.Oracle.boolean(lambda X: X[:, variables].sum(axis=1) % 2, n), limit)


@pytest.mark.parametrize("n", [100, 10_000])
def test_sixty_variables_cost_a_logarithm_each(n):
    """Forty quiet pairs miss a parity's variable with probability 2**-40."""
    rng = np.random.default_rng(0)
    chosen = rng.choice(n, 60, replace=False)
    probe = parity_probe(chosen, n)
    relevance = Relevance(probe, rng)
    relevance.search(40)
    assert sorted(relevance.variables) == sorted(chosen)
    assert probe.spent <= 3 * 60 * n.bit_length()


def rare_term():
    return Probe(dl.Oracle.boolean(lambda X: X[:, 0] ^ X[:, 1:11].all(axis=1), 80))


def test_a_longer_search_adds_weak_variables():
    """A pair shows a missing variable once in 1,024 at worst: false alarms are under 1e-7."""
    relevance = Relevance(rare_term(), np.random.default_rng(0))
    relevance.search(20)
    assert relevance.variables[0] == 0
    relevance.search(20_000)
    assert sorted(relevance.variables) == list(range(11))


def test_suspects_show_weak_variables_at_once():
    probe = rare_term()
    relevance = Relevance(probe, np.random.default_rng(0))
    for _ in relevance.steps(40, from_integers([2**80 - 1], 80)):
        pass
    assert sorted(relevance.variables) == list(range(11))
    assert probe.spent < 1000


def test_real_gaps_within_the_tolerance_are_ignored():
    oracle = dl.Oracle.real(lambda X: 0.5 * X[:, 70] + 0.001 * X[:, 3], 90)
    for tolerance, expected in [(0.01, [70]), (0.0, [3, 70])]:
        relevance = Relevance(Probe(oracle), np.random.default_rng(0), tolerance)
        relevance.search(40)
        assert sorted(relevance.variables) == expected


def test_steps_announce_their_cost_and_a_spent_budget_loses_nothing():
    probe = parity_probe(list(range(50)), 200, limit=300)
    relevance = Relevance(probe, np.random.default_rng(0))
    allowed = 0
    with pytest.raises(BudgetSpent):
        for cost in relevance.steps(40):
            assert probe.spent <= allowed
            allowed = probe.spent + cost
    assert relevance.variables and set(relevance.variables) < set(range(50))
