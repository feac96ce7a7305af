"""Points that a result must get right however rare they are, since a random sample misses them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from dnflearn.base.points import from_integers
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.patched import Patched
from dnflearn.functions.rules import Rules
from dnflearn.inputs.box import corrected
from dnflearn.inputs.distribution import BiasedBits, Distribution, Uniform
from dnflearn.inputs.space import BitSpace
from dnflearn.oracle.queries import Queries

_DENSITIES = 6  # From one bit in four, down to about one bit in all.
_DRAWS_EACH = 8  # With their complements, 96 points: a sixth of the usual certificate.


class Examples:
    """The user's examples, and for each output any that a constant hypothesis brought to light.

    Over uniform bits, the all-zero and all-one points are always asked, as ``hints``. Before a
    constant goes to the certificate, it is also tried on sparse and dense points.
    """

    def __init__(
        self,
        queries: Queries[np.bool_],
        distribution: Distribution,
        given: Packed,
        rng: np.random.Generator,
    ) -> None:
        self._queries, self._rng, n = queries, rng, queries.oracle.n
        self._space = queries.oracle.space
        self._corners = from_integers([0, (1 << n) - 1], n)
        hinted = isinstance(distribution, Uniform) and queries.remaining >= len(given) + 2
        points = np.concatenate([given, self._corners]) if hinted else given
        answers = queries.ask(points, current=True)
        self._hints = points[len(given) :], answers[len(given) :]
        self._required = [Sample(given, column) for column in answers[: len(given)].T]

    def required(self, output: int) -> Sample:
        """Return the points that an output's hypothesis must get right."""
        return self._required[output]

    def hints(self, output: int) -> Sample:
        """Return the points that it should get right, unless their answers are noise."""
        return Sample(self._hints[0], self._hints[1][:, output])

    def mistakes(self, output: int, hypothesis: BooleanFunction, *, last: bool) -> Sample:
        """Return the required points that a hypothesis gets wrong. The ``last`` adds none."""
        if isinstance(self._space, BitSpace) and not last and not hypothesis.mentioned():
            self._test_constant(output, hypothesis)
        return self._wrong(self._required[output], hypothesis)

    def patched(self, hypothesis: BooleanFunction, mistakes: Sample) -> BooleanFunction:
        """Return a hypothesis with its mistakes put right, as exceptions."""
        if isinstance(hypothesis, Rules):
            boxes = list(hypothesis.boxes)
            for point, label in zip(mistakes.points, mistakes.labels, strict=True):
                boxes = corrected(hypothesis.features, boxes, point, label)
            return Rules.from_boxes(hypothesis.features, boxes)
        return Patched.at(hypothesis, self._space.decode(mistakes.points))

    def _test_constant(self, output: int, constant: BooleanFunction) -> None:
        """Require one point at which the target differs from a constant, if one can be found."""
        known = self._required[output]
        if len(self._wrong(known, constant).points):
            return
        found = self._wrong(self.hints(output), constant)
        if not len(found.points):
            points, answers = self._extremes
            found = self._wrong(Sample(points, answers[:, output]), constant)
        self._required[output] = Sample(
            np.concatenate([known.points, found.points[:1]]),
            np.concatenate([known.labels, found.labels[:1]]),
        )

    @cached_property
    def _extremes(self) -> tuple[Packed, Booleans]:
        """The corners, then sparse and dense points, with their answers; bought at most once."""
        n = self._queries.oracle.n
        chances = np.geomspace(min(1 / n, 1 / 4), 1 / 4, _DENSITIES)
        sparse = [BiasedBits(np.full(n, p)).draw(self._rng, _DRAWS_EACH) for p in chances]
        both = [part ^ corner for part in sparse for corner in self._corners]
        points = np.concatenate([self._corners, *both])[: self._queries.remaining // 2]
        return points, self._queries.ask(points)

    def _wrong(self, sample: Sample, hypothesis: BooleanFunction) -> Sample:
        if not len(sample.points):
            return sample
        wrong = hypothesis.evaluate(self._space.decode(sample.points)) != sample.labels
        return Sample(sample.points[wrong], sample.labels[wrong])
