"""Learns which coefficients tend to be large in this function, by empirical Bayes.

A coefficient is taken to be normal. Its variance is log-linear in its traits, times a random
multiple with a heavy tail, so that strong evidence overrules the traits.
"""

from __future__ import annotations

import numpy as np
from scipy import optimize

from dnflearn.base.types import Floats
from dnflearn.searches.approximation.candidates import Candidates
from dnflearn.searches.approximation.ridge import inverse_factor

# Of the spreads that were tried, this did best on trees and nearly so on neural networks.
_MULTIPLES = np.array([0.03, 0.3, 1, 3, 30, 1000])[:, None]
_CHANCES = np.array([0.2, 0.3, 0.3, 0.17, 0.028, 0.002])[:, None]
_LARGEST_LOG = 3  # The values have variance 1, so no coefficient is expected to be larger.
_STEPS = 8  # Each round goes on from the last one's weights.
_MOST_TRUST = 1 - 1e-9

FIRST_WEIGHTS = np.eye(9)[0]
"""Before any evidence, a frequency is as strong as its subsets suggest."""


def learned_weights(found: Candidates, start: Floats) -> Floats:
    """Return the traits' weights under which the estimates are likeliest."""

    # Steps are measured by the curvature at the start, so a few reach the top.
    trust, _, chances, _ = _mixture(found, start)
    telling = found.traits * (chances * trust).sum(axis=0)[:, None]
    steps = inverse_factor(telling.T @ telling / 2 + np.eye(len(start)))

    def loss(taken: Floats) -> tuple[float, Floats]:
        weights = start + taken @ steps
        trust, surprise, chances, likelihood = _mixture(found, weights)
        slopes = (chances * trust * (1 - surprise)).sum(axis=0) / 2
        moved = weights - FIRST_WEIGHTS
        value = moved @ moved / 2 - likelihood[1:].sum()  # The mean, which is first, is left out.
        return value, steps @ (moved + slopes[1:] @ found.traits[1:])

    limits = {"maxiter": _STEPS, "maxfun": _STEPS}
    best = optimize.minimize(loss, 0 * start, jac=True, method="L-BFGS-B", options=limits)
    weights: Floats = start + best.x @ steps
    return weights


def prior_variances(found: Candidates, weights: Floats) -> Floats:
    """Return the variances with which ridge regression shrinks each estimate as the prior does."""
    trust, _, chances, _ = _mixture(found, weights)
    share = np.minimum((chances * trust).sum(axis=0), _MOST_TRUST)
    # An estimate far beyond the widest multiple is a surprise, but it is no less true.
    beyond = found.estimates**2 - _MULTIPLES[-2] * found.variances
    variances: Floats = np.maximum(found.variances * share / (1 - share), beyond)
    return variances


def _mixture(found: Candidates, weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return, by multiple, the trust, squared z-score and posterior chance; and the likelihood."""
    prior = np.exp((found.traits @ weights).clip(-100, _LARGEST_LOG)) * _MULTIPLES
    total = prior + found.variances
    surprise = found.estimates**2 / total
    chances = _CHANCES * np.exp((surprise[-1] - surprise).clip(-100) / 2) / np.sqrt(total)
    whole = chances.sum(axis=0)
    return prior / total, surprise, chances / whole, np.log(whole) - surprise[-1] / 2
