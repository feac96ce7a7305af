import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.design import inner_products, span
from dnflearn.base.points import from_integers, to_integers, unpack
from dnflearn.searches.protocol import ask_design
from support import drive, random_design, random_points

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
    f = dl.Oracle.real(lambda X: (1 - 2 * (X @ masks % 2)) @ coefficients, n)
    small, column = random_design(rng, n, k, 3), random_points(rng, 1, n)
    half = drive(ask_design(small), f)
    whole = np.hstack([half, drive(ask_design(small.moved(column)), f)])
    for design, values in [(small, half), (small.doubled(column), whole)]:
        members = design.buckets(frequencies)[:, None] == np.arange(2**design.k)
        expected = (design.signs(frequencies) * coefficients) @ members
        assert np.allclose(dl.fast.walsh_hadamard(values) / 2**design.k, expected)


def test_a_design_larger_than_a_block_is_asked_in_order():
    n = 20_000
    design = random_design(np.random.default_rng(0), n, 12, 2)
    answers = drive(ask_design(design), dl.Oracle.boolean(lambda X: X[:, 5], n))
    words = design.shifts[:, :1] ^ span(design.columns[:, :1]).T
    assert (answers == (words >> np.uint64(5)) % 2).all()


def test_restriction_keeps_buckets_and_signs():
    design = random_design(np.random.default_rng(0), 300, 9, 20)
    narrow = design.restricted([250, 3, 70], 300)
    full, short = from_integers([1 << 250 | 1 << 70], 300), from_integers([0b101], 3)
    assert narrow.buckets(short) == design.buckets(full)
    assert (narrow.signs(short) == design.signs(full)).all()
