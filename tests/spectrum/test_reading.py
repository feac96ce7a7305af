"""Spelling frequencies in bits, and carrying the bits through noise."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnflearn.base.design import inner_products
from dnflearn.base.points import from_integers, to_mask
from dnflearn.searches.spectral.code import Code
from dnflearn.searches.spectral.spelling import BySyndrome, ByVariable
from support import random_points, task_of


def assert_spelt(spelling, frequencies, n):
    packed = from_integers(map(to_mask, frequencies), n)
    bits = inner_products(spelling.basis(task_of(n).points), packed).astype(bool)
    assert len(bits) == spelling.bits
    assert np.array_equal(spelling.frequencies(bits), packed)


@pytest.mark.parametrize("n", [1, 7, 15, 16])
def test_a_syndrome_spells_every_frequency_up_to_its_degree(n):
    every = [key for degree in range(5) for key in combinations(range(n), degree)]
    assert_spelt(BySyndrome(4, n), every, n)


@given(st.sets(st.integers(0, 4999), max_size=12))
def test_a_long_syndrome_spells_wide_frequencies(frequency):
    assert_spelt(BySyndrome(12, 5000), [frequency], 5000)


@given(st.sets(st.sampled_from([199, 0, 64, 63, 7])))
def test_variables_spell_the_frequencies_within_them(frequency):
    assert_spelt(ByVariable([199, 0, 64, 63, 7], 200), [frequency], 200)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_code_corrects_signs_whatever_the_coefficients_sign(sign):
    # At this noise fewer than 1 word in 100 is lost, so 4 in 50 have a chance below 0.002.
    rng, n = np.random.default_rng(0), 200
    code, spelling = Code(n, rng), ByVariable(range(n), n)
    shifts = code.shifts(
        spelling.basis(lambda m: random_points(rng, m, n)),
        random_points(rng, code.symbols - n - 1, n),
    )
    frequencies = random_points(rng, 50, n)
    clean = sign * (1.0 - 2 * inner_products(shifts, frequencies))
    assert np.array_equal(code.encoded(clean[: code.symbols] < 0), clean < 0)
    noisy = clean + 0.55 * rng.standard_normal(clean.shape)
    assert (noisy * clean < 0)[: code.symbols].any(axis=0).mean() > 0.9
    read = spelling.frequencies(code.message(code.corrected((3.3 * noisy).astype(np.float32))))
    assert (read == frequencies).all(axis=1).sum() > 46
