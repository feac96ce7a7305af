"""Ridge regression on characters, each coefficient with a prior variance of its own."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from dnflearn.base.types import Floats, Indices
from dnflearn.searches.approximation.rows import Rows

_EDGE = 1e-12  # Keeps a share of trust off 0 and 1, where rounding could take it.


@dataclass(frozen=True)
class Posterior:
    """The fitted coefficients, and what they leave over at each point.

    ``trust`` is the share of each coefficient that the data decide, and not the prior.
    """

    coefficients: Floats
    trust: Floats
    residuals: Floats

    @property
    def freedom(self) -> float:
        """The number of points less the effective number of coefficients."""
        return max(len(self.residuals) - float(self.trust.sum()), _EDGE)

    @property
    def noise(self) -> float:
        """An estimate of the variance that the characters cannot explain."""
        return float(self.residuals @ self.residuals) / self.freedom

    @property
    def error(self) -> float:
        """The squared error at a new point, by generalised cross-validation, which flatters it."""
        return self.noise * len(self.residuals) / self.freedom


def inverse_factor(matrix: Floats) -> Floats:
    """Return the triangular T for which T' T inverts a positive definite matrix, which is lost."""
    factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    inverse: Floats = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    return inverse


def ridge(rows: Rows, values: Floats, frequencies: Indices, ratios: Floats) -> Posterior:
    """Fit coefficients whose prior variances are ``ratios`` times the variance of the noise."""
    solve = _by_points if 2 * rows.m < len(frequencies) else _by_frequencies
    scaled, trust = solve(rows, values, frequencies, np.sqrt(ratios))
    coefficients = scaled * np.sqrt(ratios)
    residuals = values - rows.values(frequencies, coefficients)
    return Posterior(coefficients, trust.clip(_EDGE, 1 - _EDGE), residuals)


def _by_frequencies(
    rows: Rows, values: Floats, frequencies: Indices, scales: Floats
) -> tuple[Floats, Floats]:
    matrix = rows.gram(frequencies)
    matrix *= scales
    matrix *= scales[:, None]
    matrix.flat[:: len(matrix) + 1] += 1
    factor = inverse_factor(matrix)
    scaled = factor.T @ (factor @ (scales * rows.sums(frequencies, values)))
    return scaled, 1 - np.einsum("ij,ij->j", factor, factor)


def _by_points(
    rows: Rows, values: Floats, frequencies: Indices, scales: Floats
) -> tuple[Floats, Floats]:
    """Solve the same problem through a matrix with a row for each point."""
    design = rows.characters(frequencies) * scales[:, None]
    factor = inverse_factor(design.T @ design + np.eye(rows.m))
    whitened = design @ factor.T
    return whitened @ (factor @ values), np.einsum("ij,ij->i", whitened, whitened)
