from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.certificates.table import repeats_needed
from dnflearn.oracle.queries import Queries


def test_a_whole_table_is_reported_as_free_of_mistakes():
    result = dl.learn(dl.TruthTable([0, 1, 1, 0, 1, 0, 0, 0]), 0.001, seed=0)
    assert result.certified and result.error_bound == 0
    assert result.history[-1][1] == 0


def test_a_change_in_one_output_of_a_table_is_seen_and_fails_them_all():
    """A share epsilon of changes escapes w.p. <= delta. The run misses its 20% w.p. < 1e-12."""
    epsilon, delta, rng = Fraction(1, 50), Fraction(1, 10), np.random.default_rng(0)
    f = dl.Oracle.multi(lambda X: X[:, :8] ^ (rng.random((len(X), 8)) < [0.2] + [0] * 7), 8, 8)
    assert (1 - epsilon) ** repeats_needed(Queries(f), epsilon, delta) <= delta
    results = dl.learn_outputs(f, epsilon, delta, seed=0, max_queries=2000)
    assert results.flaky and all(result.error_bound > 0 for result in results)


def test_a_table_is_not_exact_if_a_skewed_distributions_commonest_point_is_flaky():
    """Any hypothesis errs on a third of these inputs. The false-alarm rate is under 1e-15."""
    rng = np.random.default_rng(0)
    f = dl.Oracle.boolean(lambda X: X[:, 0] | (~X.any(axis=1) & (rng.random(len(X)) < 0.5)), 8)
    for seed in range(10):
        result = dl.learn(f, 0.01, seed=seed, distribution=0.05, max_queries=3000)
        assert result.flaky and not result.certified


@pytest.mark.parametrize(("n", "budget"), [(2, 10), (5, 32), (5, 100), (8, 300)])
def test_a_budget_for_the_table_but_not_for_its_repeats_gives_its_spectrum(n, budget):
    f = dl.Oracle.boolean(lambda X: X[:, 0] & X[:, 1] ^ X[:, 2:].sum(axis=1) % 2, n)
    result = dl.heavy_coefficients(f, 0.1, seed=0, max_queries=budget)
    assert not result.certified and result.queries <= budget
    assert sorted(map(abs, result.coefficients.values())) == pytest.approx([0.5] * 4, abs=0.025)


def test_a_small_flaky_table_is_given_up_soon():
    """A few readings often hide its flips, and then attempt after attempt would be made."""
    rng = np.random.default_rng(0)
    f = dl.Oracle.boolean(lambda X: X[:, 0] ^ (rng.random(len(X)) < 0.05), 3)
    for seed in range(12):
        with pytest.raises(dl.OutOfReachError, match="flaky") as caught:
            dl.learn(f, 0.01, seed=seed)
        assert caught.value.best.queries < 100_000
