"""The Sieve's training set: one design that grows a few shifts at a time and loses no answer."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import random_points
from dnflearn.base.types import Booleans, Packed
from dnflearn.oracle.probe import Probe

_FIRST_COLUMNS = 3
_SHIFTS_PER_COLUMN = 5
_AMPLE_SHIFTS = 48
_FEWEST_CHECKS = 8
_COLUMN_DRAWS = 8
_GROWTH = 0.42
_SMALLEST_PURCHASE = 192


class TrainingSet:
    """A design and its labels. Each point is uniform, whichever variables turn out to matter.

    The first ``independent`` shifts are drawn at random. Any others are those moved by the next
    column; when each has such a twin, the twins merge and the number of buckets doubles.
    """

    def __init__(self, probe: Probe[np.bool_], rng: np.random.Generator) -> None:
        self.design = Design.random(rng, probe.n, _FIRST_COLUMNS, 0)
        self.labels: Booleans = np.empty((0, 1 << _FIRST_COLUMNS), np.bool_)
        self.independent = 0
        self.n = probe.n
        self._probe = probe
        self._rng = rng
        self._next_column = random_points(rng, 1, probe.n)

    def missing_shifts(self, variables: int) -> int:
        """Return how many more shifts it takes to decode and check any parity of some variables.

        A bucket's index gives k bits of the parity and each shift one more; one bit is its sign.
        """
        needed = variables - self.design.k + 1 + max(_FEWEST_CHECKS, variables // 16)
        return max(
            max(needed, min(_SHIFTS_PER_COLUMN * self.design.k, _AMPLE_SHIFTS)) - self.independent,
            0,
        )

    def next_purchase(self, variables: int) -> int:
        """Return how many points to add: two fifths more, rounded up to a merge that is near."""
        shifts = len(self.labels)
        count = max(math.ceil(_GROWTH * shifts), _SMALLEST_PURCHASE >> self.design.k)
        to_merge = 2 * (self.independent + self.missing_shifts(variables)) - shifts
        return (to_merge if 2 * to_merge <= 3 * count else count) << self.design.k

    def choose_column(self, crowding: Callable[[Design], float], variables: Sequence[int]) -> None:
        """Take the least crowded of a few next columns, unless twins have fixed it already.

        Frequencies that share a bucket cannot be decoded, and a random column leaves them together
        half the time. One that parts the known frequencies parts their sums with unknown ones too.
        """
        if variables and len(self.labels) == self.independent:
            columns = Design(self.design.columns, self.design.shifts[:0])
            self._next_column = min(
                np.split(random_points(self._rng, _COLUMN_DRAWS, self.n), _COLUMN_DRAWS),
                key=lambda column: crowding(columns.doubled(column).restricted(variables, self.n)),
            )

    def grow(self, queries: int, variables: int) -> None:
        """Ask at most this many more points, putting the shifts that decoding lacks first."""
        count = queries >> self.design.k
        if fresh := min(count, self.missing_shifts(variables)):
            self._insert(self.independent, random_points(self._rng, fresh, self.n))
            self.independent += fresh
        twins = len(self.labels) - self.independent
        if (single := self.design.shifts[twins : self.independent][: count - fresh]).size:
            self._insert(len(self.labels), single ^ self._next_column)
        if len(self.labels) == 2 * self.independent > 0:
            halves = Design(self.design.columns, self.design.shifts[: self.independent])
            self.design = halves.doubled(self._next_column)
            self.labels = np.hstack(np.split(self.labels, 2))
            self._next_column = random_points(self._rng, 1, self.n)

    def _insert(self, row: int, shifts: Packed) -> None:
        columns, old = self.design.columns, self.design.shifts
        labels = Design(columns, shifts).ask(self._probe)
        self.labels = np.vstack([self.labels[:row], labels, self.labels[row:]])
        self.design = Design(columns, np.vstack([old[:row], shifts, old[row:]]))
