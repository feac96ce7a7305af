"""Uniform points outside the training set, which tell the search when to try a certificate."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator

import numpy as np

from dnflearn.base.points import blocks, random_points, unpack
from dnflearn.functions.function import BooleanFunction
from dnflearn.oracle.probe import Probe
from dnflearn.searches.protocol import Candidate, Need, Sample

_READY = 0.7
_ENOUGH_MISTAKES = 40
_FEWEST_POINTS = 32
_FIRST_PURCHASE = 256
_WORKING_BITS = 1 << 23
_MOST_BITS = 1 << 31


class Holdout:
    """A sample that grows only while it cannot tell on which side of epsilon an error lies.

    ``mistakes`` has the points that the latest hypothesis was seen to get wrong.
    """

    def __init__(self, probe: Probe[np.bool_], epsilon: float, rng: np.random.Generator) -> None:
        self.mistakes = random_points(rng, 0, probe.n)
        self._probe = probe
        self._epsilon = epsilon
        self._rng = rng
        self._size = 0
        self._parts: list[Sample] = []

    def add(self, sample: Sample) -> list[Sample]:
        """Keep more uniform points, to be read before the older ones, and return them in parts."""
        size = min(_WORKING_BITS // self._probe.n, 1 << 12)
        parts = [
            Sample(sample.points[b], sample.labels[b]) for b in blocks(len(sample.labels), size)
        ]
        self._parts = parts + self._parts
        self._size += len(sample.labels)
        return parts

    def shortfall(self, size: int) -> int:
        """Return the queries that it would take to grow to about this size."""
        return max(max(min(size, _MOST_BITS // self._probe.n), _FEWEST_POINTS) - self._size, 0)

    def judge(
        self, hypothesis: BooleanFunction, queries: int
    ) -> Generator[Need, object, Candidate]:
        """Estimate the error of a hypothesis with at most this many new points."""
        self.mistakes = self.mistakes[:0]
        seen = 0
        for part in self._samples(queries):
            if isinstance(part, Need):
                yield part
                continue
            wrong = hypothesis.evaluate(unpack(part.points, self._probe.n)) != part.labels
            self.mistakes = np.vstack([self.mistakes, part.points[wrong]])
            seen += len(wrong)
            excess = self._excess(seen)
            if excess < -3 or (excess > 3 and len(self.mistakes) >= _ENOUGH_MISTAKES):
                break
        if not seen:
            return Candidate(hypothesis, 0.5, ready=False)
        error = len(self.mistakes) / seen
        ready = error <= _READY * self._epsilon or self._excess(seen) < -2
        return Candidate(hypothesis, error, ready)

    def _excess(self, seen: int) -> float:
        """Return by how many standard deviations the mistakes pass those of an error of epsilon."""
        expected = self._epsilon * seen
        return (len(self.mistakes) - expected) / math.sqrt(expected)

    def _samples(self, queries: int) -> Iterator[Sample | Need]:
        """Yield the points in hand and then new ones, announcing each purchase."""
        yield from self._parts
        while count := min(queries, self._size + _FIRST_PURCHASE):
            yield Need(count)
            points = random_points(self._rng, count, self._probe.n)
            yield from self.add(Sample(points, self._probe.ask(points)))
            queries -= count
