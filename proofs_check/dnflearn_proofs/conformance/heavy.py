"""One call of a heavy-coefficient finder, judged by the contract of `heavy_coefficients`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import SupportsFloat, cast

import numpy as np

from dnflearn import exact
from dnflearn.base import validation
from dnflearn.base.types import Frequency
from dnflearn.functions.dnf import DNF
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn_proofs.conformance.arrays import NEARLY_REAL
from dnflearn_proofs.conformance.box import Meter, ValueBox, bound_of, runaway_limit, source_of
from dnflearn_proofs.conformance.case import (
    Case,
    Fault,
    Implementation,
    MalformedError,
    Subject,
    brief,
    lopsided,
)
from dnflearn_proofs.conformance.conventions import Sighting, Spectrum, diagnose
from dnflearn_proofs.noisy_parity import NoisyParity

_ROUNDING = 1e-6
_FORM = "a dict from sorted tuples of variables to numbers, such as {(0, 2): -0.25}"


@dataclass(frozen=True)
class HeavyCase(Case[Spectrum]):
    """It must list all of magnitude >= theta and none below theta / 2, each within theta / 4."""

    target: DNF | NoisyParity | SparsePolynomial[Fraction]
    theta: float
    delta: float = 0.01

    @property
    def n(self) -> int:
        return self.target.n

    @property
    def error_rate(self) -> Fraction:
        return validation.probability("delta", self.delta)

    @property
    def query_limit(self) -> int:
        """32 times the worst case of Kushilevitz-Mansour, with Hoeffding's sample sizes."""
        weight = (self.theta / bound_of(self.target)) ** 2
        buckets = 8 * self.n / weight
        samples = 32 * math.log(2 * buckets / self.delta) / weight**2
        return runaway_limit(self.n, 32 * 2 * samples * buckets)

    @property
    def refusals(self) -> tuple[type[Exception], ...]:
        """Code that has read tables so far may start to sample here, and NumPy refuse the size."""
        tiny = self.theta < 0.01
        return (ValueError, OverflowError, RuntimeError) if tiny else super().refusals

    @cached_property
    def truth(self) -> Spectrum:
        """Every non-zero coefficient. All are short binary fractions, so the floats are exact."""
        target = self.target
        spectrum = target.spectrum() if isinstance(target, NoisyParity) else exact.spectrum(target)
        return {key: float(value) for key, value in spectrum.items()}

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Spectrum:
        answer = implementation(ValueBox(self.target, meter), self.n, self.theta, self.delta, seed)
        if not isinstance(answer, Mapping):
            raise MalformedError(f"it returned a {type(answer).__name__}", _FORM, answer)
        return {_frequency(key): _estimate(value) for key, value in answer.items()}

    def judge(self, answer: Spectrum, seed: int) -> Fault | None:
        problem = self._problem(answer)
        if problem is None:
            return None
        required = {key: value for key, value in self.truth.items() if abs(value) >= self.theta}
        expected = f"{brief(required)}, each within {self.theta / 4:g}"
        if spare := sum(self.theta / 2 <= abs(c) < self.theta for c in self.truth.values()):
            expected += f"; {spare} more may be listed"
        return Fault(problem, expected, brief(answer))

    def _problem(self, answer: Spectrum) -> str | None:
        for key, value in self.truth.items():
            if abs(value) >= self.theta and key not in answer:
                return f"{brief(key, 60)} is missing, though its coefficient is {value:g}"
        for key, estimate in answer.items():
            value = self.truth.get(key, 0.0)
            if abs(value) < self.theta / 2:
                return f"{brief(key, 60)} is listed, though its {value:g} is below theta / 2"
            if abs(estimate - value) > self.theta / 4 + _ROUNDING * abs(value):
                return f"{brief(key, 60)} is given as {estimate:g}, not {value:g}"
        return None

    def source(self, seed: int) -> str:
        box = f"kit.ValueBox({source_of(self.target)})"
        return f"find({box}, {self.n}, {self.theta}, {self.delta}, {seed})"

    def explain(self, answer: Spectrum, subject: Subject, seed: int) -> str | None:
        probe = HeavyCase(lopsided(subject.settings), 0.25, optional=True)
        seen = self.sightings(answer, probe, subject, seed)
        return diagnose([Sighting(case.n, case.theta, case.truth, got) for case, got in seen])


def _frequency(key: object) -> Frequency:
    if isinstance(key, tuple) and all(isinstance(i, Integral) for i in key):
        variables = tuple(map(int, key))
        if all(low < high for low, high in pairwise(variables)):
            return variables
    remedy = "; a mask S is tuple(i for i in range(n) if S >> i & 1)"
    form = _FORM + remedy if isinstance(key, Integral) else _FORM
    raise MalformedError("a key is not a sorted tuple of distinct variables", form, key)


def _estimate(value: object) -> float:
    if isinstance(value, SupportsFloat | complex) and np.ndim(cast("float", value)) == 0:
        number = complex(value)
        if math.isfinite(number.real) and abs(number.imag) <= NEARLY_REAL * abs(number):
            return number.real
    raise MalformedError("a value is not a finite real number", _FORM, value)
