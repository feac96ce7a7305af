"""Boosting on a fixed training set: add parities in batches, refit all, drop the idle ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import distinct, from_integers, to_frequency, to_integers, word_count
from dnflearn.base.types import Booleans, Frequency, Packed
from dnflearn.searches.portable import dot
from dnflearn.searches.sieve.characters import Characters
from dnflearn.searches.sieve.margins import Margins
from dnflearn.searches.sieve.training import TrainingSet
from dnflearn.searches.sieve.weak import Residual

MAX_PARITIES = 1 << 18  # Enough for a few hundred terms of nine literals.
_MAX_SIGNS = 1 << 26  # A byte for each parity at each shift: 64 MiB.
_POINTS_PER_PARITY = 6  # With fewer, the vote memorises its training set.
_LOOKUPS_PER_POINT = 256  # Keeps the search for neighbours to about the time of the fit.
_FEWEST_ROUNDS = 3  # A vote that fits its sample early still gains from more parities.
_MOST_ROUNDS = 30  # A vote can triple each round, so this is only a guard.
_MOST_ROOTS = 64  # About as many steps again as the variables give.
_KEEP_SCORE = 7.0  # Squared standard deviations; noise passes once in a hundred.
_ROUNDING_NOISE = 0.03  # What rounding the weights may add to a margin of 1.
_LEAST_GAIN, _LEAST_GROWTH = 0.05, 0.1  # A round that gains less in loss and in size has stalled.
_NEW_PARITIES = 32  # A round may add this many, and twice as many as it keeps.


class Booster:
    """A weighted vote of parities that carries over from one training set to the next.

    Frequencies are packed over the relevant variables, in their order of discovery, and the
    first is the empty one. A root is a frequency that only decoding found. Roots serve as steps
    beside the single variables, since a function of a few parities has their sums for spectrum.
    """

    def __init__(self) -> None:
        self._frequencies: Packed = np.zeros((1, 1), np.uint64)
        self._weights = np.zeros(1, np.float32)
        self._is_root: Booleans = np.zeros(1, np.bool_)

    def train(self, training: TrainingSet, variables: Sequence[int], goal: float) -> None:
        """Boost until the training error is at most ``goal`` or progress stalls."""
        design = training.design.restricted(variables or [0], training.n)
        extra = word_count(len(variables) or 1) - self._frequencies.shape[1]
        self._frequencies = np.pad(self._frequencies, [(0, 0), (0, extra)])
        self._weights /= 2  # More points then have slack, and show what the vote still lacks.
        labels = 1 - 2 * training.labels.view(np.int8)
        loss, size = math.inf, 0
        for rounds in range(_MOST_ROUNDS + 1):
            margins = Margins(Characters(design, self._frequencies), labels, self._weights)
            margins.descend()
            self._weights = margins.weights
            fitted = not margins.loss or (rounds >= _FEWEST_ROUNDS and margins.error() <= goal)
            if fitted or rounds == _MOST_ROUNDS or not variables:
                return
            useful = margins.scores() > _KEEP_SCORE
            useful[0] = True
            if (
                margins.loss > (1 - _LEAST_GAIN) * loss
                and useful.sum() < (1 + _LEAST_GROWTH) * size
            ):
                return
            loss, size = margins.loss, int(useful.sum())
            residual = Residual(design, margins.residual_spectrum())
            del margins  # This and the residual each take four bytes a point.
            if not self._revise(useful, residual, training.independent, len(variables)):
                return
            del residual

    def crowding(self, design: Design) -> float:
        """Return how much the vote's parities collide in a design over the relevant variables."""
        loads = np.bincount(design.buckets(self._frequencies), np.abs(self._weights))
        return float(np.square(loads).sum())

    def vote(self, variables: Sequence[int]) -> dict[Frequency, int]:
        """Return the vote over the target's variables, in integers too fine to move it much."""
        noise = _ROUNDING_NOISE * min(1.0, math.sqrt(dot(self._weights, self._weights))) or 1.0
        scale = math.sqrt(len(self._weights) / 12) / noise
        weights = np.rint(self._weights * scale).astype(np.int64)
        kept = np.flatnonzero(weights)
        masks = to_integers(self._frequencies[kept])
        return {
            tuple(sorted([variables[i] for i in to_frequency(mask)])): weight
            for mask, weight in zip(masks, weights[kept].tolist(), strict=True)
        }

    def _revise(self, useful: Booleans, residual: Residual, independent: int, n: int) -> bool:
        """Keep the useful parities and add the best new ones; say whether anything changed."""
        design, size = residual.design, int(useful.sum())
        most = min(
            MAX_PARITIES, _MAX_SIGNS // len(design.shifts), design.size // _POINTS_PER_PARITY
        )
        new, is_root = self._candidates(residual, independent, n)
        count = max(min(len(new), 2 * size + _NEW_PARITIES, most - size), 0)
        self._frequencies = np.vstack([self._frequencies[useful], new[:count]])
        self._weights = np.pad(self._weights[useful], (0, count))
        self._is_root = np.concatenate([self._is_root[useful], is_root[:count]])
        return count > 0 or size < len(useful)

    def _candidates(self, residual: Residual, independent: int, n: int) -> tuple[Packed, Booleans]:
        """Return the new frequencies that either weak learner finds, best first, and the roots."""
        order = np.argsort(-np.abs(self._weights[1:]), stable=True) + 1
        roots = self._frequencies[order[self._is_root[order]][:_MOST_ROOTS]]
        steps = np.vstack([from_integers((1 << i for i in range(n)), n), roots])
        parents = np.append(0, order[: (_LOOKUPS_PER_POINT << residual.design.k) // len(steps)])
        near, near_scores = residual.neighbours(self._frequencies[parents], steps)
        far, far_scores = residual.decode(independent, n)
        known = len(self._frequencies)
        found = np.vstack([self._frequencies, near, far])
        rows, place = distinct(found)
        scores = np.zeros(len(rows), np.float32)
        scores[place[known:]] = np.concatenate([near_scores, far_scores])
        scores[place[:known]] = 0
        is_root = np.ones(len(rows), np.bool_)
        is_root[place[: known + len(near)]] = False
        best = np.argsort(-scores, stable=True)[: np.count_nonzero(scores)]
        return found[rows[best]], is_root[best]
