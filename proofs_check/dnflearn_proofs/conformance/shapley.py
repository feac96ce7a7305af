"""One call of other people's Shapley code, judged against the exact values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np

from dnflearn import exact
from dnflearn.base.points import to_frequency
from dnflearn.base.types import Floats
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn_proofs.conformance.arrays import numbers, shown
from dnflearn_proofs.conformance.box import Meter, ValueBox, runaway_limit, source_of
from dnflearn_proofs.conformance.case import Case, Fault, Implementation, Subject

Kind: TypeAlias = Literal["additive", "unanimity", "integers", "offset", "null", "constant"]
_Game: TypeAlias = SparsePolynomial[Fraction]

_OFFSET = 1000  # Far above the players' values, and still exact in single precision.


def _worths(kind: Kind, n: int, rng: np.random.Generator) -> Floats:
    """Return the worth of every coalition, by its mask."""
    masks, table = np.arange(1 << n), rng.integers(-9, 10, 1 << n).astype(np.float64)
    some = int(rng.integers(1, 1 << n))
    tables: dict[Kind, Floats] = {
        "additive": (masks[:, None] >> np.arange(n) & 1) @ (rng.permutation(n) + 1.0),
        "unanimity": (masks & some == some).astype(np.float64),
        "integers": table - table[0],
        "offset": table + _OFFSET,
        "null": table[masks & some] - table[0],
        "constant": np.full(1 << n, table[0]),
    }
    return tables[kind]


@dataclass(frozen=True)
class ShapleyCase(Case[Floats]):
    """A random game of some kind, times ``2 ** power``."""

    players: int
    kind: Kind
    tolerance: float
    power: int = 0

    @property
    def n(self) -> int:
        return self.players

    @property
    def query_limit(self) -> int:
        return runaway_limit(self.n, 0)

    def _game(self, seed: int) -> _Game:
        table = _worths(self.kind, self.n, np.random.default_rng(seed))
        coefficients = map(Fraction, np.ldexp(walsh_hadamard(table), self.power - self.n).tolist())
        return SparsePolynomial(self.n, {to_frequency(a): c for a, c in enumerate(coefficients)})

    def _wrong(self, answer: Floats, expected: Floats) -> list[int]:
        slack = self.tolerance * max(np.abs(expected).max(), 2.0**self.power)
        return [int(i) for i in np.flatnonzero(~(np.abs(answer - expected) <= slack))]

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Floats:
        return numbers(implementation(ValueBox(self._game(seed), meter), self.n), (self.n,))

    def judge(self, answer: Floats, seed: int) -> Fault | None:
        expected = _shapley(self._game(seed))
        for i in self._wrong(answer, expected):
            problem = f"player {i} gets {answer[i]:.9g}, not {expected[i]:.9g}"
            return Fault(problem, shown(expected), shown(answer))
        return None

    def source(self, seed: int) -> str:
        return f"values(kit.ValueBox({source_of(self._game(seed))}), {self.n})"

    def explain(self, answer: Floats, subject: Subject, seed: int) -> str | None:
        probe = replace(self, players=subject.settings.nearest(4), kind="offset", power=0)
        seen = self.sightings(answer, probe, subject, seed)
        for name, reading in _READINGS.items():
            if not any(case._wrong(got, reading(case._game(seed))) for case, got in seen):
                return f"The answers fit code that {name}."
        if self.power < 0 and not answer.any():
            return "Small values come back as 0: look for a cutoff that ignores the game's scale."
        return None


def _shapley(game: _Game) -> Floats:
    return np.array(exact.shapley_values(game), np.float64)


_READINGS: dict[str, Callable[[_Game], Floats]] = {
    "numbers the players in reverse (player i must be column i)": lambda g: _shapley(g)[::-1],
    "takes 0 as present (a member must be 1)": lambda g: -_shapley(g),
    "weighs all coalitions alike, which gives Banzhaf values": lambda g: np.array(
        exact.banzhaf_values(g), np.float64
    ),
    "takes the empty coalition's worth to be 0": lambda g: (
        _shapley(g) + float(sum(g.coefficients.values())) / g.n
    ),
}
