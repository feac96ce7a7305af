"""The certificate, given models that the search did not make.

A wrong model passes with probability at most DELTA, which is each refusal's false-alarm rate.
"""

from fractions import Fraction

import numpy as np
import pytest

import spectrum_targets as targets
from dnflearn.base.points import from_integers, to_mask
from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Claim
from dnflearn.certificates.spectrum import cosets as fresh
from dnflearn.certificates.spectrum.certificate import Failure, SpectrumCertificate
from dnflearn.certificates.spectrum.plan import Cosets
from dnflearn.functions.model import Fit, Model, Residual, Scale
from dnflearn.oracle.queries import Queries

N = 70
DELTA = Fraction(1, 10_000)
NOISY, EXACT = Residual(1, 1), Residual(0, 0)


def model_of(coefficients):
    masks = from_integers(map(to_mask, coefficients), N)
    return Model(masks, np.array([float(c) for c in coefficients.values()]))


def attempt(f, coefficients, theta, residual):
    """Return the certified list, or what the failed attempt saw."""
    theta = Fraction(theta)
    certificate = SpectrumCertificate(Queries(f), Account(DELTA, [0]), theta, theta / 4, f.bound)
    (verdict,) = certificate.attempt([Claim(0, Fit(model_of(coefficients), residual))], last=False)
    return verdict.answer if verdict.certified else verdict.evidence


@pytest.mark.parametrize("residual", [NOISY, Residual(0.05, 0.2), EXACT])
def test_a_model_that_lacks_a_coefficient_at_theta_fails_whatever_it_claims(residual):
    f, truth = targets.noisy_parities(N, 30, [0.5, 0.3], 0)
    assert isinstance(attempt(f, dict([next(iter(truth.items()))]), 0.3, residual), Failure)


def test_a_light_coefficient_that_raises_a_bucket_gets_a_second_look(monkeypatch):
    looks, unexplained = [], SpectrumCertificate._unexplained

    def watched(self, model, cosets, variance, delta):
        looks.append((cosets.k, delta))
        return unexplained(self, model, cosets, variance, delta)

    monkeypatch.setattr(SpectrumCertificate, "_unexplained", watched)
    f, _ = targets.noisy_parities(N, 30, [0.2], 1)
    assert isinstance(attempt(f, {}, 0.3, NOISY), dict)
    (k, first), (larger, second) = looks
    assert larger > k
    assert first + second == DELTA / 2 * 3 / 4


def test_a_rare_cube_that_moves_the_values_too_far_is_noticed():
    f, _ = targets.spike(N, 6, 0)
    assert isinstance(attempt(f, {}, 0.0624, EXACT), Failure)
    assert isinstance(attempt(f, {}, 0.3, Residual(1 / 64, 1 / 64)), dict)


def test_rough_values_are_corrected_and_a_false_frequency_falls_to_zero():
    f, truth = targets.noisy_parities(N, 30, [0.5], 0)
    (key,) = truth
    pinned = attempt(f, {key: 0.43, (1, 2): 0.07}, 0.2, NOISY)
    assert pinned == {key: pytest.approx(0.5, abs=0.05)}


@pytest.mark.parametrize("block", [16, 1 << 18])
def test_cosets_see_exactly_the_residual_of_a_polynomial(monkeypatch, block):
    monkeypatch.setattr(fresh, "_BLOCK_WORDS", block)
    f, truth = targets.polynomial(N, 4, 20, 0)
    values = {key: c / float(f.bound) for key, c in truth.items()}
    values[next(iter(values))] -= 0.125
    cosets = fresh.FreshCosets(Queries(f), Scale(f.bound, 1), np.random.default_rng(0))
    groups = list(cosets.means(model_of(values), Cosets(7, 5)))
    buckets, estimates = (np.concatenate(part) for part in zip(*groups, strict=True))
    assert np.abs(buckets).sum(axis=1) == pytest.approx([0.125] * 7)
    assert estimates[:, 0] == pytest.approx([0.125] * 7)
