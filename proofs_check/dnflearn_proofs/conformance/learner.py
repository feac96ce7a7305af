"""One call of a learner, judged by its error under the uniform distribution."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol, runtime_checkable

import numpy as np

from dnflearn.base import validation
from dnflearn.base.points import point_range, unpack
from dnflearn.base.types import Bits
from dnflearn.functions.dnf import DNF
from dnflearn.inputs.distribution import Uniform
from dnflearn_proofs.conformance.arrays import truths
from dnflearn_proofs.conformance.box import Meter, TruthBox, runaway_limit, source_of
from dnflearn_proofs.conformance.case import (
    Case,
    Fault,
    Implementation,
    MalformedError,
    Subject,
    lopsided,
)

_SAMPLE = 1 << 14
_MARGIN = Fraction(1, 50)
_SAMPLING_RISK = Fraction(1, 100_000)  # Hoeffding: exp(-2 * _SAMPLE * _MARGIN ** 2) is less.


@runtime_checkable
class Predictor(Protocol):
    """A hypothesis that is an object, where a learner may also return a plain function."""

    def predict(self, X: Bits, /) -> object:
        """Return a truth value for each row."""


@dataclass(frozen=True)
class LearnerCase(Case[bytes]):
    """The error must be at most epsilon. An answer is the predictions on the test points.

    These are all the points for up to 14 variables, and otherwise a sample, judged with a margin.
    """

    target: DNF
    epsilon: float
    delta: float = 0.01

    @property
    def n(self) -> int:
        return self.target.n

    @property
    def _sampled(self) -> bool:
        return 1 << self.n > _SAMPLE

    @property
    def error_rate(self) -> Fraction:
        return validation.probability("delta", self.delta) + self._sampled * _SAMPLING_RISK

    @property
    def query_limit(self) -> int:
        return runaway_limit(self.n, (1 << 19) * self.n * max(self.target.size, 1) ** 2)

    def _points(self, seed: int) -> Bits:
        if not self._sampled:
            return unpack(point_range(0, 1 << self.n), self.n)
        rng = np.random.default_rng([_SAMPLE, self.n, seed, 1])  # Not the learner's own stream.
        return unpack(Uniform(self.n).draw(rng, _SAMPLE), self.n)

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> bytes:
        box = TruthBox(self.target, meter)
        hypothesis = implementation(box, self.n, self.epsilon, self.delta, seed)
        predict = hypothesis.predict if isinstance(hypothesis, Predictor) else hypothesis
        form = "a function of a batch, or an object with such a `predict`, that needs no queries"
        if not callable(predict):
            raise MalformedError("it returned no hypothesis", form, hypothesis)
        points, queries = self._points(seed), meter.queries
        predictions = truths(predict(points), len(points))
        if meter.queries > queries:
            raise MalformedError("the hypothesis queries the target", form, hypothesis)
        return predictions.tobytes()

    def _error(self, answer: bytes, points: Bits, negated: bool = False) -> Fraction:
        wrong = np.frombuffer(answer, np.bool_) ^ self.target.evaluate(points) ^ negated
        return Fraction(int(wrong.sum()), len(points))

    @property
    def _allowed(self) -> Fraction:
        return validation.probability("epsilon", self.epsilon) + self._sampled * _MARGIN

    def judge(self, answer: bytes, seed: int) -> Fault | None:
        error = self._error(answer, self._points(seed))
        if error <= self._allowed:
            return None
        where = f"{_SAMPLE:,} random points" if self._sampled else "all points"
        return Fault(
            f"the hypothesis for {self.target} is wrong too often",
            f"an error of at most {self.epsilon}",
            f"an error of {float(error):.4g} on {where}",
        )

    def source(self, seed: int) -> str:
        box = f"kit.TruthBox({source_of(self.target)})"
        return f"learn({box}, {self.n}, {self.epsilon}, {self.delta}, {seed})"

    def explain(self, answer: bytes, subject: Subject, seed: int) -> str | None:
        probe = LearnerCase(lopsided(subject.settings), 0.1, optional=True)
        seen = self.sightings(answer, probe, subject, seed)
        for text in "negates the function", "reverses the variables", "negates every input":
            if all(case._fits(got, seed, text) for case, got in seen):
                return f"The answers fit code that {text}."
        if any(variable >= 63 for term in self.target.terms for variable in term):
            return "The target uses a variable from 63 up: look for masks held in 64 bits."
        return None

    def _fits(self, answer: bytes, seed: int, change: str) -> bool:
        points = self._points(seed)
        views = {
            "reverses the variables": points[:, ::-1],
            "negates every input": points ^ np.uint8(1),
        }
        return self._error(answer, views.get(change, points), change not in views) <= self._allowed
