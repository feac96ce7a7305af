"""Fitting a weighted vote to labelled rows, and making rows near a vote's boundary."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Bits, Booleans, Floats

MAX_VOTERS = 2000  # A step of the fit solves a system of this size.

_RIDGE = 1e-3  # Small, so that the fit nears the widest margin, but not 0, so that it is finite.
_NEWTON_STEPS = 8  # Each round goes on from the last, so none needs to converge.
_FINE = 1024  # At this scale the weights are as good as real, yet alike on every processor.
_SCALES = np.geomspace(1, 128, 160).round(2)  # Largest weights to try, 3% apart.


@dataclass(frozen=True)
class Plane:
    """True where the ``weights`` of the columns that are 1 add up to ``least`` or more."""

    weights: NDArray[np.int64]
    least: int

    def margins(self, rows: Bits) -> Floats:
        """Return how far each row is from the boundary, which lies between two integers."""
        margins: Floats = np.dot(rows, self.weights.astype(np.float64)) - (self.least - 0.5)
        return margins

    def near_boundary(self, rows: Bits, rng: np.random.Generator) -> Bits:
        """Flip each row's bits, in random order, until it is about to cross or has just crossed."""
        margins, order = self.margins(rows), rng.permutation(len(self.weights))
        flips = rows[:, order]
        gains = np.sign(margins)[:, None] * self.weights[order] * (2.0 * flips - 1)
        moved = np.cumsum(gains.clip(0), axis=1)
        # A row that is to cross also makes the flip that first takes it past the boundary.
        moved -= gains * rng.integers(0, 2, (len(rows), 1))
        result = rows.copy()
        result[:, order] = flips ^ ((gains > 0) & (moved < abs(margins)[:, None]))
        return result


def regression(rows: Bits, labels: Booleans, start: Floats) -> Floats:
    """Improve a logistic regression's coefficients, of which the last is the constant."""
    signs = np.where(labels, 1.0, -1.0)[:, None]
    signed = signs * np.column_stack([2.0 * rows - 1, np.ones(len(rows))])

    def loss(w: Floats) -> float:
        return float(np.logaddexp(0, -signed @ w).sum() + _RIDGE * w @ w / 2)

    w = min((start * shrink for shrink in (1, 0.5, 0.25, 0.125, 0)), key=loss)
    for _ in range(_NEWTON_STEPS):
        wrong = (1 - np.tanh(signed @ w / 2)) / 2
        scaled = signed * np.sqrt(wrong * (1 - wrong))[:, None]
        curvature = scaled.T @ scaled + _RIDGE * np.eye(len(w))
        step = np.linalg.solve(curvature, wrong @ signed - _RIDGE * w)
        w = min((w + length * step for length in (2, 1, 0.5, 0.125, 1 / 32)), key=loss)
    return w


def finely_rounded(coefficients: Floats) -> Plane:
    """Return a regression's own boundary."""
    w = np.round(coefficients * _FINE / (abs(coefficients[:-1]).max() or 1)).astype(np.int64)
    return Plane(w[:-1], (int(w[:-1].sum() - w[-1]) + 1) // 2)


def simplest(fine: Plane, rows: Bits, labels: Booleans) -> tuple[Plane, int]:
    """Return the coarsest rounding of a plane that makes the fewest mistakes, and their number."""
    weights = np.round(np.outer(fine.weights / _FINE, _SCALES))
    sums = rows @ weights
    order = np.argsort(sums, axis=0, kind="stable")
    sums = np.take_along_axis(sums, order, axis=0)
    # Calling the rows up to each one false misses the true among them and the false after them.
    mistakes = np.cumsum(np.where(labels, 1, -1)[order], axis=0) + np.sum(~labels)
    mistakes[:-1][sums[:-1] == sums[1:]] = len(rows)
    scale, row = np.unravel_index(mistakes.T.argmin(), mistakes.T.shape)
    above = sums[min(int(row) + 1, len(rows) - 1), scale]
    least = int(sums[row, scale] + above) // 2 + 1
    return Plane(weights[:, scale].astype(np.int64), least), int(mistakes[row, scale])
