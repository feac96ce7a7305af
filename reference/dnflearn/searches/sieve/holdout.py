"""Uniform points outside the training set, which tell the search when to try a certificate."""

from __future__ import annotations

import math

import numpy as np

from dnflearn.base.points import blocks, unpack
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.function import BooleanFunction
from dnflearn.searches.protocol import READY, Ask, Proposal, Steps, Task

_ENOUGH_MISTAKES = 40  # They give the error to a sixth, and start the search for variables.
_FEWEST_POINTS = 32  # Enough to tell a useful vote from a coin.
_FIRST_PURCHASE = 256  # Each later one doubles the sample.
_PART_ROWS, _PART_BITS = 1 << 12, 1 << 23  # Judging can stop after any part of at most this size.
_MOST_BITS = 1 << 31  # 256 MiB of points, for all outputs together.
_SURE, _LIKELY = 3, 2  # Standard deviations from epsilon: to stop judging, and to propose.


class Holdout:
    """A sample that grows only while it cannot tell on which side of epsilon an error lies.

    ``mistakes`` has the points that the latest hypothesis was seen to get wrong.
    """

    def __init__(self, task: Task) -> None:
        self.mistakes = task.points(0)
        self._n, self._epsilon = task.n, float(task.goal.epsilon)
        self._size, self._most = 0, _MOST_BITS // (task.n * task.outputs)
        self._parts: list[Sample] = []

    def add(self, sample: Sample) -> list[Sample]:
        """Keep more uniform points, to be read before the older ones, and return them in parts."""
        size = min(_PART_BITS // self._n, _PART_ROWS)
        parts = [
            Sample(sample.points[b], sample.labels[b]) for b in blocks(len(sample.labels), size)
        ]
        self._parts = parts + self._parts
        self._size += len(sample.labels)
        return parts

    def shortfall(self, size: int) -> int:
        """Return the queries that it would take to grow to about this size."""
        return max(max(min(size, self._most), _FEWEST_POINTS) - self._size, 0)

    def judge(self, hypothesis: BooleanFunction, queries: int) -> Steps[Proposal]:
        """Estimate the error of a hypothesis with at most this many new points."""
        self.mistakes, seen, parts = self.mistakes[:0], 0, list(self._parts)
        while not seen or not self._settled(seen):
            if not parts:
                if not (count := min(queries, self._size + _FIRST_PURCHASE)):
                    break
                parts, queries = self.add((yield Ask(draws=count))), queries - count
            part = parts.pop(0)
            wrong = hypothesis.evaluate(unpack(part.points, self._n)) != part.labels
            self.mistakes = np.vstack([self.mistakes, part.points[wrong]])
            seen += len(wrong)
        if not seen:
            return Proposal(lambda: hypothesis, error=0.5)
        error = len(self.mistakes) / seen
        ready = error <= READY * self._epsilon or self._excess(seen) < -_LIKELY
        return Proposal(lambda: hypothesis, error, ready)

    def _settled(self, seen: int) -> bool:
        excess = self._excess(seen)
        return excess < -_SURE or (excess > _SURE and len(self.mistakes) >= _ENOUGH_MISTAKES)

    def _excess(self, seen: int) -> float:
        """Return by how many standard deviations the mistakes pass those of an error of epsilon."""
        expected = self._epsilon * seen
        return (len(self.mistakes) - expected) / math.sqrt(expected)
