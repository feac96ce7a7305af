"""A Gaussian process over a game: which pairs tell it most, and what it concludes from them."""

from __future__ import annotations

import numpy as np
from scipy import optimize
from scipy.linalg import blas

from dnflearn.base.types import Bits, Floats
from dnflearn.searches.approximation.ridge import inverse_factor
from dnflearn.searches.games.kernel import Kernel, lopsidedness

_BLOCK = 350  # The kernel is learned on two blocks of so many pairs, in a third of a second.
_STEPS = 16  # The likelihood has nearly stopped rising by then.
_RISE_PENALTY = 0.1  # A variance may change about tenfold from even sizes to the ends.
_TIES = 1e-9  # Gains this close count as equal, so that the choice does not depend on the BLAS.


def most_telling(pool: Bits, count: int) -> Bits:
    """Choose pairs one by one, each to lower the variance of the Shapley values most.

    The prior is the same for every game, so no answer is needed. On real games this halves the
    squared error, since the chosen pairs balance the interactions of three players.
    """
    signs, n = 2.0 * pool - 1, pool.shape[1]
    kernel = Kernel(np.concatenate([np.full(n, np.log(2 / n)), [0, 0, -3, 0, 0]]), additive=10)
    covariance, with_values = kernel.covariance(signs), kernel.with_values(signs).T.copy(order="F")
    variances, factor, chosen = covariance.diagonal().copy(), np.zeros((count, len(pool))), [0]
    for step in range(count - 1):  # A Cholesky factorisation, pivoting on the gain.
        i = chosen[-1]
        root = np.sqrt(variances[i])
        factor[step] = (covariance[i] - factor[:step, i] @ factor[:step]) / root
        blas.dger(-1 / root, factor[step], with_values[i].copy(), a=with_values, overwrite_a=True)
        variances -= factor[step] ** 2
        variances[i] = np.inf
        gains = np.einsum("ij,ij->i", with_values, with_values) / variances
        chosen.append(int(np.argmax(gains >= (1 - _TIES) * gains.max())))
    return pool[chosen]


def posterior(pairs: Bits, odd: Floats) -> tuple[Floats, Floats]:
    """Return the expected Shapley values, and each pair's error when predicted from the others."""
    signs = 2.0 * pairs - 1
    kernel = _learned(signs, odd)
    factor = inverse_factor(kernel.covariance(signs))
    weights = factor.T @ (factor @ odd)
    return kernel.with_values(signs) @ weights, weights / np.einsum("ij,ij->j", factor, factor)


def _learned(signs: Floats, odd: Floats) -> Kernel:
    """Return the likeliest kernel, up to a factor. Strong players are expected to interact more."""
    m, n = signs.shape
    slopes = np.linalg.solve(signs.T @ signs + np.eye(n) / 100, signs.T @ odd)
    # About what the additive part leaves, which on few pairs its own residuals do not show.
    unit = np.std(odd - signs @ slopes) + np.std(odd) * (0.3 if m < 2 * n else 0.001)
    usual = np.log(0.03 + 0.4 * np.abs(slopes) / np.linalg.norm(slopes))
    additive, stride = 3 * float(np.mean((slopes / unit) ** 2)), -(-m // _BLOCK)

    def loss(logs: Floats) -> tuple[float, Floats]:
        unusual = logs[:n] - usual - np.mean(logs[:n] - usual)
        rises = logs[n:] * [0, _RISE_PENALTY, 0, 2 * _RISE_PENALTY, 0]
        total, slope = unusual @ unusual + rises @ logs[n:], 2 * np.concatenate([unusual, rises])
        for start in range(min(stride, 2)):
            part = _surprise(
                Kernel(logs, additive), signs[start::stride], odd[start::stride] / unit
            )
            total, slope = total + part[0], slope + part[1]
        return total, slope

    start = np.concatenate([usual, [-1, 0, -3, 0, 0]])
    bounds = [*[(-8, 1)] * n, (-16, 8), (-8, 8), (-12, 3), (-6, 6), (-5, 4)]
    limits = {"maxiter": _STEPS, "maxfun": _STEPS}
    best = optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=limits
    )
    return Kernel(best.x, additive)


def _surprise(kernel: Kernel, signs: Floats, odd: Floats) -> tuple[float, Floats]:
    """Return the negative log-likelihood, and its gradient in the kernel's logs."""
    same, opposite = likeness = kernel.likeness(signs)
    factor = inverse_factor(kernel.covariance(signs, likeness))
    inverse = factor.T @ factor
    weights, size = inverse @ odd, lopsidedness(signs)
    pull = (inverse - np.outer(weights, weights)) / 2  # The gradient in the covariance matrix.
    shared, own = pull * (same - opposite), pull.diagonal() * kernel.noise(signs)
    totals = shared.sum(axis=1)
    players = (((pull * (same + opposite)) @ signs) * signs).sum(axis=0) - totals.sum()
    fading = -np.exp(kernel.logs[-1]) * (shared * np.abs(size[:, None] - size)).sum()
    rest = [totals.sum(), totals @ size**2, own.sum(), own @ size**2, fading]
    value = weights @ odd / 2 - np.log(factor.diagonal()).sum()
    return float(value), np.concatenate([players * kernel.tendencies, rest])
