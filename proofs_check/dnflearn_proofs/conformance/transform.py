"""One call of a Walsh-Hadamard transform, judged against the exact one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, TypeAlias

import numpy as np

from dnflearn import convert, exact
from dnflearn.base.types import Floats
from dnflearn_proofs.conformance.arrays import numbers, shown
from dnflearn_proofs.conformance.box import Meter
from dnflearn_proofs.conformance.case import Case, Fault, Implementation, Subject

Kind: TypeAlias = Literal["false", "true", "zero", "signs", "bits", "integers"]
_Change: TypeAlias = Callable[[Floats], Floats]

_RANGES: dict[Kind, tuple[int, int, int]] = {
    "false": (1, 2, 1),
    "true": (-1, 0, 1),
    "zero": (0, 1, 1),
    "signs": (-1, 2, 2),
    "bits": (0, 2, 1),
    "integers": (-9, 10, 1),
}


@dataclass(frozen=True)
class TransformCase(Case[Floats]):
    """An array of random small integers of some kind, times ``2 ** power``."""

    variables: int
    kind: Kind
    normalised: bool
    tolerance: float
    power: int = 0
    rows: tuple[int, ...] = ()

    @property
    def n(self) -> int:
        return self.variables

    def values(self, seed: int) -> Floats:
        """Return a new copy of the input."""
        pool, shape = range(*_RANGES[self.kind]), (*self.rows, 1 << self.n)
        values: Floats = np.random.default_rng(seed).choice(pool, shape) * 2.0**self.power
        return values

    def _expected(self, values: Floats) -> Floats:
        sums = exact.walsh_hadamard(np.ldexp(values, -self.power).astype(np.int64))
        return np.ldexp(np.array(sums, np.float64), self.power - self.normalised * self.n)

    def _wrong(self, answer: Floats, expected: Floats) -> list[int]:
        """Return the index of the first entry that is off, or an empty list."""
        close = np.abs(answer - expected) <= self.tolerance * np.abs(expected).max()
        return [int(i) for index in np.argwhere(~close)[:1] for i in index]

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Floats:
        return numbers(implementation(self.values(seed)), (*self.rows, 1 << self.n))

    def judge(self, answer: Floats, seed: int) -> Fault | None:
        expected = self._expected(self.values(seed))
        if index := tuple(self._wrong(answer, expected)):
            problem = f"entry {list(index)} is {answer[index]:.9g}, not {expected[index]:.9g}"
            return Fault(problem, shown(expected), shown(answer))
        return None

    def source(self, seed: int) -> str:
        values = self.values(seed)
        if values.size <= 16:
            return f"transform(np.array({values.tolist()}))"
        pool = range(*_RANGES[self.kind])
        draw = f"np.random.default_rng({seed}).choice({pool}, {values.shape})"
        return f"transform({draw} * {2.0**self.power})"

    def explain(self, answer: Floats, subject: Subject, seed: int) -> str | None:
        probe = replace(self, variables=subject.settings.nearest(5), rows=(), power=0)
        probe = replace(probe, kind="signs" if self.kind in ("false", "true") else self.kind)
        seen = self.sightings(answer, probe, subject, seed)
        for names in product(_READINGS, _ORDERS, _SCALES):
            if any(names) and all(case._fits(got, seed, *names) for case, got in seen):
                return f"The answers fit code that {' and '.join(filter(None, names))}."
        return self._slip(answer, self._expected(self.values(seed)))

    def _fits(self, answer: Floats, seed: int, reading: str, order: str, scale: str) -> bool:
        expected = _ORDERS[order](self._expected(_READINGS[reading](self.values(seed))))
        return not self._wrong(answer, expected * 2.0 ** (_SCALES[scale] * self.n))

    def _slip(self, answer: Floats, expected: Floats) -> str | None:
        if self.power < 0 and not answer[~np.isclose(answer, expected, atol=0)].any():
            return "Small entries come back as 0: look for a cutoff that ignores the input's scale."
        peak = np.abs(expected).argmax()
        if expected.flat[peak] and answer.flat[peak]:
            ratio = answer.flat[peak] / expected.flat[peak]
            if not self._wrong(answer, ratio * expected):
                return f"Each entry is {ratio:.6g} times the true one: look for a wrong divisor."
        return None


_READINGS: dict[str, _Change] = {
    "": lambda v: v,
    "negates the table (it takes true as +1)": lambda v: -v,
    "takes an input bit of 1 as +1 (it must be -1)": lambda v: v[..., ::-1],
    "reads the values as 0/1, and so transforms 1 - 2v": lambda v: 1 - 2 * v,
    "reads the values as 0/1, and so transforms 2v - 1": lambda v: 2 * v - 1,
    "reads the values as 0/1, and so takes all but 0 as true": lambda v: 1.0 - 2 * (v != 0),
    "transforms the 0/1 view, (1 - v) / 2": lambda v: (1 - v) / 2,
    "transforms the 0/1 view, (1 + v) / 2": lambda v: (1 + v) / 2,
}
_ORDERS: dict[str, _Change] = {
    "": lambda v: v,
    "reverses the bits of the index (dyadic order)": lambda v: convert.reverse_bits(v).astype(
        float
    ),
    "answers in sequency order": lambda v: convert.reorder(v, "natural", "sequency").astype(float),
}
_SCALES = {
    "": 0.0,
    "divides by 2^n (if it should, pass normalised=True)": -1.0,
    "does not divide by 2^n": 1.0,
    "is too small by 2^(n/2) (orthonormal scale)": -0.5,
    "is too large by 2^(n/2) (orthonormal scale)": 0.5,
}
