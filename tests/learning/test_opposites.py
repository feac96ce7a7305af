"""Outputs that are each other's negation are learned once."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.functions.patched import Patched
from support import all_points, random_bits, random_dnf, random_tree

FUNCTIONS = [
    *(dl.DNF(6, terms) for terms in ([], [{}], [{0: 1, 3: 0}], [{0: 1}, {3: 0}])),
    random_dnf(3, 3, 6, 0),
    random_tree(3, 6, 0),
    dl.ParityThreshold(6, {(0, 1): 1, (2,): 1}),
    dl.ParityThreshold(6, {(0, 1): 1, (2,): -2, (): 2}),
    dl.Vote(6, {0: 2, 1: -1, 4: 1}, 2),
    dl.Diagram(6, [0, 1], [(1, 0, 1), (0, 2, 1)]),
    dl.Diagram(6, [], [], root=0),
    Patched(dl.DNF(6, [{0: 1, 1: 1}]), dl.DNF(6, [{2: 1, 3: 1}])),
]


@pytest.mark.parametrize("f", FUNCTIONS, ids=repr)
def test_a_negation_differs_everywhere(f):
    X = all_points(6)
    assert (f.negated().predict(X) != f.predict(X)).all()
    assert (f.negated().negated().predict(X) == f.predict(X)).all()


def boxed(columns):
    def fn(X):
        return np.stack(columns(X.astype(bool)), axis=1)

    return dl.Oracle.multi(fn, 60, len(columns(np.zeros((1, 60), bool))), deterministic=True), fn


@pytest.mark.parametrize("method", ["auto", "diagram", "sieve"])
def test_an_opposite_output_costs_only_its_share_of_the_certificate(method):
    f = random_dnf(4, 3, 60, 1)
    equal, _ = boxed(lambda X: [f.predict(X)] * 2)
    opposite, fn = boxed(lambda X: [f.predict(X), ~f.predict(X)])
    both = dl.learn_outputs(opposite, 0.01, method=method, seed=0)
    assert both.queries == dl.learn_outputs(equal, 0.01, method=method, seed=0).queries
    X = random_bits(5000, 60, 0)
    assert both.certified and (both.predict(X) != fn(X)).any(axis=1).mean() < 0.02
    assert (both[0].predict(X) != both[1].predict(X)).all()


@pytest.mark.parametrize("budget", [800, 1500, None])
@pytest.mark.parametrize("width", [4, 6, 8])
def test_a_nearly_opposite_output_keeps_a_true_bound(width, budget):
    """Each of the 27 bounds is false with a chance below 1e-6."""
    oracle, _ = boxed(
        lambda X: [X[:, 0], ~X[:, 0] | X[:, 0] & X[:, 2:width].all(1) & ~X[:, 1], ~X[:, 0]]
    )
    rare = {0: 1, 1: 0} | dict.fromkeys(range(2, width), 1)
    truths = [dl.DNF(60, terms) for terms in ([{0: 1}], [{0: 0}, rare], [{0: 0}])]
    results = dl.learn_outputs(oracle, 0.005, 1e-6, "diagram", seed=width, max_queries=budget)
    for result, truth in zip(results, truths, strict=True):
        assert dl.exact.distance(result.hypothesis, truth) <= result.error_bound
    assert results[0].error_bound < 0.5 and (budget or results.certified)


def test_the_term_search_still_gives_each_a_dnf():
    oracle, _ = boxed(lambda X: [X[:, 0] & X[:, 1] | X[:, 2], ~(X[:, 0] & X[:, 1] | X[:, 2])])
    results = dl.learn_outputs(oracle, 0.01, method="terms", seed=0)
    assert all(isinstance(result.hypothesis, dl.DNF) for result in results)
