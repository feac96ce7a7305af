import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import from_integers
from dnflearn.searches.relevance import Relevance
from support import drive, task_of


def parity(variables, n):
    return dl.Oracle.boolean(lambda X: X[:, variables].sum(axis=1) % 2, n)


def found(f, pairs, suspects=None, tolerance=0.0, go_on=lambda cost: True):
    relevance = Relevance(task_of(f.n), tolerance)
    drive(relevance.search(pairs, go_on, suspects), f)
    return sorted(relevance.variables)


@pytest.mark.parametrize("n", [100, 10_000])
def test_sixty_variables_cost_a_logarithm_each(n):
    """Forty quiet pairs miss a parity's variable with probability 2**-40."""
    chosen = np.random.default_rng(0).choice(n, 60, replace=False)
    f = parity(chosen, n)
    assert found(f, 40) == sorted(chosen)
    assert f.queries <= 3 * 60 * n.bit_length()


def rare_term():
    return dl.Oracle.boolean(lambda X: X[:, 0] ^ X[:, 1:11].all(axis=1), 80)


def test_a_longer_search_adds_weak_variables():
    """A pair shows a missing variable once in 1,024 at worst: false alarms are under 1e-7."""
    assert 0 in found(rare_term(), 20)
    assert found(rare_term(), 20_000) == list(range(11))


def test_suspects_show_weak_variables_at_once():
    f = rare_term()
    assert found(f, 40, from_integers([2**80 - 1], 80)) == list(range(11))
    assert f.queries < 1000


def test_real_gaps_within_the_tolerance_are_ignored():
    f = dl.Oracle.real(lambda X: 0.5 * X[:, 70] + 0.001 * X[:, 3], 90)
    assert found(f, 40, tolerance=0.01) == [70]
    assert found(f, 40) == [3, 70]


def test_a_search_that_is_stopped_keeps_to_its_allowance_and_loses_nothing():
    f = parity(list(range(50)), 200)
    variables = found(f, 40, go_on=lambda cost: f.queries + cost <= 300)
    assert f.queries <= 300 and variables and set(variables) < set(range(50))
