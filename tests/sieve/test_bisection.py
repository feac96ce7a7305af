import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.bisection import Bisection
from dnflearn.base.points import from_integers, to_integers, unpack
from support import random_points


def bisect(ask, *ends):
    bisection = Bisection(*ends)
    while len(middle := bisection.middles()):
        bisection.narrow(ask(middle))
    return bisection


@given(st.integers(1, 300), st.integers(0, 2**32))
def test_each_pair_ends_at_an_edge_between_its_points(n, seed):
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=n)
    batches = []

    def f(points):
        return unpack(points, n) @ weights > weights.sum() / 2

    def ask(points):
        batches.append(len(points))
        return f(points)

    left, right = random_points(rng, 20, n), random_points(rng, 20, n)
    differ = f(left) != f(right)
    left, right = left[differ], right[differ]
    edges = bisect(ask, left, right, f(left), f(right))

    assert to_integers(edges.left ^ edges.right) == [1 << i for i in edges.variables.tolist()]
    assert (edges.left_values == f(edges.left)).all()
    assert (edges.right_values == f(edges.right)).all()
    assert (edges.left_values != edges.right_values).all()
    assert not ((edges.left ^ left) & ~(left ^ right)).any()
    assert len(batches) <= (n - 1).bit_length()
    assert sum(batches) <= sum((d.bit_count() - 1).bit_length() for d in to_integers(left ^ right))


def test_real_answers_lead_to_the_larger_gap():
    weights = np.full(200, 0.001)
    weights[137] = 0.5

    def ask(points):
        return unpack(points, 200) @ weights

    left, right = from_integers([0], 200), from_integers([2**200 - 1], 200)
    assert bisect(ask, left, right, ask(left), ask(right)).variables.tolist() == [137]


@pytest.mark.parametrize(("other", "answer"), [(0, True), (1, False)])
def test_a_pair_with_nothing_between_is_refused(other, answer):
    left, right = from_integers([0], 4), from_integers([other], 4)
    with pytest.raises(dl.ParameterError, match="different answers"):
        bisect(None, left, right, np.array([False]), np.array([answer]))
