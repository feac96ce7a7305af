"""The Sieve's training set: one design that grows a few shifts at a time and loses no answer."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.types import Booleans, Packed
from dnflearn.searches.protocol import Steps, Task, ask_design

_FIRST_COLUMNS = 3  # Eight buckets part the few parities of an easy target.
_SHIFTS_PER_COLUMN = 5  # More buckets hold more candidates, which take more shifts to tell apart,
_AMPLE_SHIFTS = 48  # up to here, where two frequencies hardly ever have like signs.
_FEWEST_CHECKS = 8  # Spare equations, which a falsely decoded parity fails.
_COLUMN_DRAWS = 8  # The best of this many columns parts nearly all that can be parted.
_GROWTH = 0.42  # Just over sqrt(2) - 1, so that two stages double the set.
_SMALLEST_PURCHASE = 192  # A smaller stage costs a fit and teaches nothing.


class TrainingSet:
    """A design and its labels. Each point is uniform, whichever variables turn out to matter.

    The first ``independent`` shifts are drawn at random. Any others are those moved by the next
    column; when each has such a twin, the twins merge and the number of buckets doubles.
    """

    def __init__(self, task: Task) -> None:
        self.design = Design(task.points(_FIRST_COLUMNS), task.points(0))
        self.labels: Booleans = np.empty((0, 1 << _FIRST_COLUMNS), np.bool_)
        self.independent = 0
        self.n, self._draw = task.n, task.points
        self._next_column = task.points(1)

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
                np.split(self._draw(_COLUMN_DRAWS), _COLUMN_DRAWS),
                key=lambda column: crowding(columns.doubled(column).restricted(variables, self.n)),
            )

    def grow(self, queries: int, variables: int) -> Steps[None]:
        """Ask at most this many more points, putting the shifts that decoding lacks first."""
        count = queries >> self.design.k
        if fresh := min(count, self.missing_shifts(variables)):
            yield from self._insert(self.independent, self._draw(fresh))
            self.independent += fresh
        twins = len(self.labels) - self.independent
        if (single := self.design.shifts[twins : self.independent][: count - fresh]).size:
            yield from self._insert(len(self.labels), single ^ self._next_column)
        if len(self.labels) == 2 * self.independent > 0:
            halves = Design(self.design.columns, self.design.shifts[: self.independent])
            self.design = halves.doubled(self._next_column)
            self.labels = np.hstack(np.split(self.labels, 2))
            self._next_column = self._draw(1)

    def _insert(self, row: int, shifts: Packed) -> Steps[None]:
        columns, old = self.design.columns, self.design.shifts
        labels = yield from ask_design(Design(columns, shifts))
        self.labels = np.vstack([self.labels[:row], labels, self.labels[row:]])
        self.design = Design(columns, np.vstack([old[:row], shifts, old[row:]]))
