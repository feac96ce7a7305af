"""Two weak parity learners, which share one transform of the weighted labels."""

from __future__ import annotations

import math
from statistics import NormalDist

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import blocks, pack, unpack, word_count
from dnflearn.base.types import Bits, Booleans, Packed
from dnflearn.searches.portable import round_for_sums
from dnflearn.searches.sieve.characters import Singles

_FALSE_PER_PARENT = 0.03  # False neighbours are cheap, since the next fit drops them.
_CHECK_DEVIATIONS = 2.2  # Eight checks give at most 2.8, and noise passes once in seventy.
_MOST_DECODED = 1 << 12  # The loudest buckets; neighbours find the rest more cheaply.


class Residual:
    """The transform of the weighted labels on a design: a row per bucket, a column per shift.

    A frequency's correlation is the sum of its bucket's row times its signs. Its score is that
    in standard deviations, squared.
    """

    def __init__(self, design: Design, spectrum: Singles) -> None:
        self.design = design
        parts = blocks(len(spectrum), (1 << 16) // len(design.shifts))
        self._energies: Singles = np.concatenate([(spectrum[b] ** 2).sum(axis=1) for b in parts])
        row_sum = math.sqrt(float(self._energies.max()) * len(design.shifts))
        self._spectrum = round_for_sums(spectrum, row_sum)
        self._noise = float(self._energies.mean())

    def neighbours(self, parents: Packed, steps: Packed) -> tuple[Packed, Singles]:
        """Return the sums of a parent and a step that correlate, with their scores.

        A term's frequencies are the subsets of its variables, so most heavy frequencies are one
        variable away from another. Trying so few needs far less signal than decoding does.
        """
        threshold = NormalDist().inv_cdf(_FALSE_PER_PARENT / 2 / len(steps)) ** 2
        design = self.design
        step_buckets, step_signs = design.buckets(steps), design.signs(steps).T.copy()
        found, scores = [], []
        for block in blocks(len(parents), (1 << 16) // len(design.shifts)):
            buckets = design.buckets(parents[block]) ^ step_buckets[:, None]
            signs = design.signs(parents[block]).T.copy()
            squares = np.empty(buckets.shape, np.float32)
            for i, step in enumerate(step_signs):
                rows = self._spectrum.take(buckets[i], axis=0)
                rows *= signs
                squares[i] = rows @ step
            squares *= squares
            # The rest of the bucket is noise too, so a heavy frequency lends others no score.
            others = self._energies[buckets] - squares / len(design.shifts)
            score = squares / np.maximum(others, self._noise)
            which_step, which_parent = np.nonzero(score > threshold)
            found.append(steps[which_step] ^ parents[block][which_parent])
            scores.append(score[which_step, which_parent])
        return np.concatenate(found), np.concatenate(scores)

    def decode(self, independent: int, variables: int) -> tuple[Packed, Singles]:
        """Return the frequencies, of any degree, that dominate their buckets, with their scores.

        This is Levin's algorithm with random shifts for the unit vectors. A bucket's index and its
        signs are linear equations in the frequency; the equations to spare check the solution.
        Only the first shifts, which are ``independent``, give equations.
        """
        design = Design(self.design.columns, self.design.shifts[:independent])
        # Noise alone gives the best of 2 ** v frequencies a score of about 2 ln(2 ** v).
        threshold = 2 * math.log(2) * min(variables, independent)
        loud = np.flatnonzero(self._energies * independent > threshold * self._noise)
        loud = loud[np.argsort(-self._energies[loud], stable=True)[:_MOST_DECODED]]
        if not len(loud):
            return design.shifts[:0], self._energies[:0]
        values = self._spectrum[loud, :independent].T
        left = unpack(np.vstack([design.columns, design.shifts]), variables)
        has_sign = np.arange(len(left)) >= design.k
        right = np.vstack([loud >> np.arange(design.k)[:, None] & 1 == 1, values < 0])
        solutions, spare = solve(np.column_stack([has_sign, left]), right.view(np.uint8))
        frequencies = pack(solutions[1:].T)
        agreement = values * design.signs(frequencies) * (1 - 2 * solutions[0].view(np.int8))
        checks = agreement[spare[design.k :]]
        scores = agreement.sum(axis=0) ** 2 / self._noise
        checked = checks.sum(axis=0) > _CHECK_DEVIATIONS * np.linalg.norm(checks, axis=0)
        good = checked & (scores > threshold)
        return frequencies[good], scores[good]


def solve(left: Bits, right: Bits) -> tuple[Bits, Booleans]:
    """Solve ``left @ x = right`` modulo 2, and say which equations were not used.

    An equation is used if it is independent of those before it. Free unknowns are zero.

    >>> left = np.array([[1, 1], [0, 1], [1, 0]], np.uint8)
    >>> x, spare = solve(left, np.array([[1], [1], [0]], np.uint8))
    >>> x[:, 0].tolist(), spare.tolist()
    ([0, 1], [False, False, True])
    """
    rows = np.hstack([pack(left), pack(right)])
    words = word_count(left.shape[1])
    pivots = np.full(len(rows), -1)
    for i, row in enumerate(rows):
        if (filled := np.flatnonzero(row[:words])).size:
            word = int(filled[0])
            bit = int(row[word]) & -int(row[word])
            others = np.flatnonzero(rows[:, word] & np.uint64(bit))
            rows[others[others != i], word:] ^= row[word:]
            pivots[i] = 64 * word + bit.bit_length() - 1
    solutions = np.zeros((left.shape[1], right.shape[1]), np.uint8)
    solutions[pivots[pivots >= 0]] = unpack(rows[pivots >= 0, words:], right.shape[1])
    return solutions, pivots < 0
