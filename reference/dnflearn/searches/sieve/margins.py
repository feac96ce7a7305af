"""The joint fit of a vote's weights, by conjugate gradients on the squared hinge loss.

A point's margin is its label times the vote, and its slack is how far that falls short of 1.
The slacks are the boosting distribution: the gradient is the spectrum of label times slack.
A penalty on the weights' length keeps the fit from memorising a sample that it can separate.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import blocks
from dnflearn.fast.transform import walsh_hadamard
from dnflearn.searches.portable import dot, round_for_sums
from dnflearn.searches.sieve.characters import Characters, Singles

_MOST_STEPS = 6  # The next round changes the parities, so a closer fit would be wasted.
_RIDGE = 0.15  # For each parity; it is felt only while there are few points for each.
_SMALL_GAIN = 0.002  # A step that promises less of the loss is not worth its two transforms.


class Margins:
    """A vote of characters on a labelled design.

    ``loss`` is the sum of the squared slacks.
    """

    def __init__(self, characters: Characters, labels: NDArray[np.int8], weights: Singles) -> None:
        self.characters = characters
        self.weights = weights = _rounded(weights)
        self._labels = labels
        self._ridge = _RIDGE * len(weights)
        self._slack = np.empty(labels.shape, np.float32)  # Negative past a margin of 1.
        for block in characters.blocks:
            self._slack[block] = 1 - labels[block] * characters.combine(weights, block)
        self._measure()

    def error(self) -> float:
        """Return the share of the points on which the vote is wrong or tied."""
        return int(np.count_nonzero(self._slack >= 1)) / self._slack.size

    def scores(self) -> Singles:
        """Return about the score that each character would have as a candidate, if left out."""
        scores: Singles = np.square(self.weights * (self._active + self._ridge)) / self.loss
        return scores

    def descend(self) -> None:
        """Take a few steps along all the characters at once, while they lower the loss."""
        change = np.empty_like(self._slack)
        direction = self._gradient
        for _ in range(_MOST_STEPS):
            loss, previous = self._objective(), self._gradient
            direction = _rounded(direction)
            step = self._newton_step(direction, change)
            if step * dot(previous, direction) <= _SMALL_GAIN * loss * len(previous) ** -0.5:
                return
            self._move(step, direction, change)
            # The step ignored the points with no slack, and they may have gained some.
            while self._objective() > loss:
                step /= 2
                if not step * np.abs(direction).max() > 1e-6:
                    return
                self._move(-step, direction, change)
            turn = dot(self._gradient, self._gradient - previous) / dot(previous, previous)
            direction = self._gradient + max(turn, 0) * direction

    def residual_spectrum(self) -> Singles:
        """Return the transform of label times slack, a row per bucket and a column per shift."""
        spectrum = np.empty(self._slack.shape[::-1], np.float32)
        for block in blocks(len(self._slack), 16):
            spectrum[:, block] = walsh_hadamard(self._residual(block)[0]).T
        return spectrum

    def _residual(self, block: slice) -> tuple[Singles, float]:
        """Return label times slack, rounded for an exact transform, and its sum of squares."""
        slack: Singles = np.maximum(self._slack[block], 0)
        loss = dot(slack, slack)
        round_for_sums(slack, math.sqrt(loss * slack.shape[1]))  # By Cauchy and Schwarz.
        slack *= self._labels[block]
        return slack, loss

    def _objective(self) -> float:
        return self.loss + self._ridge * dot(self.weights, self.weights)

    def _newton_step(self, direction: Singles, change: Singles) -> float:
        """Return the step size, and leave in ``change`` what a unit step adds to the margins."""
        curvature = self._ridge * dot(direction, direction)
        for block in self.characters.blocks:
            change[block] = self._labels[block] * self.characters.combine(direction, block)
            curvature += dot(change[block] * (self._slack[block] > 0), change[block])
        return dot(self._gradient, direction) / curvature if curvature else 0.0

    def _move(self, step: float, direction: Singles, change: Singles) -> None:
        self.weights = self.weights + step * direction
        for block in self.characters.blocks:
            self._slack[block] -= step * change[block]
        self._measure()

    def _measure(self) -> None:
        self.loss, self._active = 0.0, 0
        self._gradient = -self._ridge * self.weights
        for block in self.characters.blocks:
            residual, loss = self._residual(block)
            self.loss += loss
            self._active += int(np.count_nonzero(self._slack[block] > 0))
            self._gradient += self.characters.correlate(residual, block)


def _rounded(weights: Singles) -> Singles:
    """Return nearly the same weights, whose vote is summed exactly."""
    return round_for_sums(weights.copy(), float(np.abs(weights).sum()))
