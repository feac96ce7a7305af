import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.design import Design, inner_products, span
from dnflearn.base.points import from_integers, random_points, to_integers, unpack
from dnflearn.oracle.probe import BudgetSpent, Probe

seeds = st.integers(0, 2**32)


@given(st.integers(1, 200), seeds)
def test_inner_products_match_the_definition(n, seed):
    rng = np.random.default_rng(seed)
    a, b = random_points(rng, 5, n), random_points(rng, 3, n)
    expected = [[(x & y).bit_count() % 2 for y in to_integers(b)] for x in to_integers(a)]
    assert inner_products(a, b).tolist() == expected


@given(st.integers(20, 150), st.integers(0, 5), seeds)
def test_the_transform_hashes_the_spectrum_before_and_after_doubling(n, k, seed):
    rng = np.random.default_rng(seed)
    frequencies, coefficients = random_points(rng, 7, n), rng.uniform(-0.1, 0.1, 7)
    masks = unpack(frequencies, n).T.astype(int)
    probe = Probe(dl.Oracle.real(lambda X: (1 - 2 * (X @ masks % 2)) @ coefficients, n))
    small, column = Design.random(rng, n, k, 3), random_points(rng, 1, n)
    half = small.ask(probe)
    whole = np.hstack([half, small.moved(column).ask(probe)])
    for design, values in [(small, half), (small.doubled(column), whole)]:
        members = design.buckets(frequencies)[:, None] == np.arange(2**design.k)
        expected = (design.signs(frequencies) * coefficients) @ members
        assert np.allclose(dl.fast.walsh_hadamard(values) / 2**design.k, expected)


def test_a_design_larger_than_a_block_is_asked_in_order():
    n = 20_000
    design = Design.random(np.random.default_rng(0), n, 12, 2)
    answers = design.ask(Probe(dl.Oracle.boolean(lambda X: X[:, 5], n)))
    words = design.shifts[:, :1] ^ span(design.columns[:, :1]).T
    assert (answers == (words >> np.uint64(5)) % 2).all()


def test_restriction_keeps_buckets_and_signs():
    design = Design.random(np.random.default_rng(0), 300, 9, 20)
    narrow = design.restricted([250, 3, 70], 300)
    full, short = from_integers([1 << 250 | 1 << 70], 300), from_integers([0b101], 3)
    assert narrow.buckets(short) == design.buckets(full)
    assert (narrow.signs(short) == design.signs(full)).all()


def test_a_design_past_the_budget_asks_nothing():
    probe = Probe(dl.Oracle.boolean(lambda X: X[:, 0], 60), 63)
    with pytest.raises(BudgetSpent):
        Design.random(np.random.default_rng(0), 60, 4, 4).ask(probe)
    assert probe.queries == 0
