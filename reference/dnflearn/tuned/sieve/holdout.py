"""Uniform points outside the training set, which tell the search when to try a certificate."""

from __future__ import annotations

from collections.abc import Generator

import numpy as np

from dnflearn.core.function import BooleanFunction
from dnflearn.core.points import blocks, random_points, unpack
from dnflearn.tuned.probe import Probe
from dnflearn.tuned.search import Need, Sample

_ENOUGH_MISTAKES = 40
_FIRST_POINTS = 32
_WORKING_BITS = 1 << 23
_MOST_BITS = 1 << 31


class Holdout:
    """A sample that grows only while it shows too few mistakes to estimate an error.

    ``mistakes`` has the points that the latest estimate found wrong.
    """

    def __init__(self, probe: Probe[np.bool_], rng: np.random.Generator) -> None:
        self.size = 0
        self.mistakes = random_points(rng, 0, probe.n)
        self._probe = probe
        self._rng = rng
        self._parts: list[Sample] = []

    def add(self, sample: Sample) -> None:
        """Keep more uniform points."""
        for block in blocks(len(sample.labels), min(_WORKING_BITS // self._probe.n, 1 << 12)):
            self._parts.append(Sample(sample.points[block], sample.labels[block]))
        self.size += len(sample.labels)

    def cost(self, most: int) -> int:
        """Return the most queries that `estimate` may take."""
        return max(max(min(most, _MOST_BITS // self._probe.n), _FIRST_POINTS) - self.size, 0)

    def estimate(self, hypothesis: BooleanFunction, most: int) -> Generator[Need, object, float]:
        """Return an estimate of the error, growing to ``most`` points if that sharpens it."""
        n = self._probe.n
        most = self.size + self.cost(most)
        self.mistakes = self.mistakes[:0]
        seen = part = 0
        while len(self.mistakes) < _ENOUGH_MISTAKES and seen < most:
            if seen == self.size:
                count = min(most - seen, 3 * seen + 8 * _FIRST_POINTS)
                yield Need(count)
                points = random_points(self._rng, count, n)
                self.add(Sample(points, self._probe.ask(points)))
            sample = self._parts[part]
            wrong = hypothesis.evaluate(unpack(sample.points, n)) != sample.labels
            self.mistakes = np.vstack([self.mistakes, sample.points[wrong]])
            seen, part = seen + len(sample.labels), part + 1
        return len(self.mistakes) / seen
