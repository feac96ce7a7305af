"""Boosting on a fixed training set: add parities in batches, refit all, drop the idle ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from dnflearn.core.points import from_integers, to_frequency, to_integers, word_count
from dnflearn.core.types import Booleans, Frequency, Packed
from dnflearn.tuned.design import Design
from dnflearn.tuned.memory import distinct
from dnflearn.tuned.sieve.characters import Characters, Singles
from dnflearn.tuned.sieve.margins import Margins
from dnflearn.tuned.sieve.training import TrainingSet
from dnflearn.tuned.sieve.weak import decode, neighbours

MAX_PARITIES = 1 << 17
_MAX_SIGNS = 1 << 26
_POINTS_PER_PARITY = 6
_LOOKUPS_PER_POINT = 256
_MOST_ROUNDS = 30
_MOST_ROOTS = 64
_KEEP_SCORE = 7.0
_SHRINK = 0.5
_ROUNDING_NOISE = 0.03


class Booster:
    """A weighted vote of parities that carries over from one training set to the next.

    Frequencies are packed over the relevant variables, in their order of discovery, and the
    first is the empty one. A root is a frequency that only decoding found. Roots serve as steps
    beside the single variables, since a function of a few parities has their sums for spectrum.
    """

    def __init__(self) -> None:
        self.frequencies: Packed = np.zeros((1, 1), np.uint64)
        self.weights = np.zeros(1, np.float32)
        self._is_root: Booleans = np.zeros(1, np.bool_)

    def train(self, training: TrainingSet, relevant: Sequence[int]) -> None:
        """Boost until progress stalls."""
        design = training.design.restricted(relevant or [0], training.n)
        variables, independent, labels = (
            max(len(relevant), 1),
            training.independent,
            training.labels,
        )
        extra = max(word_count(variables) - self.frequencies.shape[1], 0)
        self.frequencies = np.pad(self.frequencies, [(0, 0), (0, extra)])
        signs = 1 - 2 * labels.view(np.int8)
        self.weights *= _SHRINK
        loss, size = math.inf, 0
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            margins = Margins(Characters(design, self.frequencies), signs, self.weights)
            margins.descend()
            self.weights = margins.weights
            if not (margins.loss and rounds_left and relevant):
                return
            # Without a parity, its score as a candidate would be about this.
            scores = (self.weights * margins.active) ** 2 / margins.loss
            useful = scores > _KEEP_SCORE
            useful[0] = True
            if margins.loss > 0.95 * loss and useful.sum() < 1.1 * size:
                return
            loss, size = margins.loss, int(useful.sum())
            spectrum = margins.residual_spectrum()
            del margins
            new, is_root = self._candidates(design, spectrum, independent, variables, size)
            del spectrum
            if useful.all() and not len(new):
                return
            self.frequencies = np.vstack([self.frequencies[useful], new])
            self.weights = np.pad(self.weights[useful], (0, len(new)))
            self._is_root = np.concatenate([self._is_root[useful], is_root])

    def _candidates(
        self, design: Design, spectrum: Singles, independent: int, variables: int, size: int
    ) -> tuple[Packed, Booleans]:
        """Return the best new frequencies that there is room for, and which are roots."""
        most = min(
            MAX_PARITIES, _MAX_SIGNS // len(design.shifts), design.size // _POINTS_PER_PARITY
        )
        energies = np.einsum("bs,bs->b", spectrum, spectrum)
        order = np.argsort(-np.abs(self.weights[1:])) + 1
        roots = self.frequencies[order[self._is_root[order]][:_MOST_ROOTS]]
        steps = np.vstack([from_integers((1 << i for i in range(variables)), variables), roots])
        parents = np.append(0, order[: (_LOOKUPS_PER_POINT << design.k) // len(steps)])
        near, near_scores = neighbours(design, spectrum, energies, self.frequencies[parents], steps)
        decodable = Design(design.columns, design.shifts[:independent])
        far, far_scores = decode(decodable, spectrum, energies, variables)
        known = len(self.frequencies)
        found = np.vstack([self.frequencies, near, far])
        rows, place = distinct(found)
        scores = np.zeros(len(rows), np.float32)
        scores[place[known:]] = np.concatenate([near_scores, far_scores])
        scores[place[:known]] = 0
        is_root = np.ones(len(rows), np.bool_)
        is_root[place[: known + len(near)]] = False
        count = max(min(int(np.count_nonzero(scores)), 2 * size + 32, most - size), 0)
        best = np.argsort(-scores)[:count]
        return found[rows[best]], is_root[best]

    def vote(self, variables: Sequence[int]) -> dict[Frequency, int]:
        """Return the vote over the target's variables, in integers too fine to move it much."""
        unit = _ROUNDING_NOISE * min(1.0, float(np.linalg.norm(self.weights))) or 1.0
        weights = np.rint(self.weights / unit * math.sqrt(len(self.weights) / 12)).astype(np.int64)
        kept = np.flatnonzero(weights)
        return {
            tuple(sorted(variables[i] for i in to_frequency(mask))): weight
            for mask, weight in zip(
                to_integers(self.frequencies[kept]), weights[kept].tolist(), strict=True
            )
        }
