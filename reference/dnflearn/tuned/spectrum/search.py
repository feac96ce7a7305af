"""The search for large coefficients. It is a heuristic: only a certificate vouches for it."""

from __future__ import annotations

import numpy as np

from dnflearn.core.points import word_count
from dnflearn.fast import walsh_hadamard
from dnflearn.tuned.design import Design
from dnflearn.tuned.relevance import Relevance
from dnflearn.tuned.spectrum import code, peeling
from dnflearn.tuned.spectrum.buckets import Buckets, shift_count
from dnflearn.tuned.spectrum.model import Model
from dnflearn.tuned.spectrum.pilot import Pilot
from dnflearn.tuned.spectrum.signal import Signal

MOST_CELLS = 1 << 26
MOST_SHIFT_WORDS = 1 << 25
_KEPT_HASHINGS = 4
_NEGLIGIBLE = 1 / 512
_SUBCUBE_COEFFICIENTS = 1024


class Search:
    """Grows ``model`` step by step; ``energy`` estimates the mean square of what it leaves.

    A step doubles the latest hashing, which halves the noise in a bucket. When collisions are the
    obstacle it starts another hashing instead, and when few variables matter it reads their cube.
    """

    def __init__(
        self, signal: Signal, theta: float, pilot: Pilot, rng: np.random.Generator
    ) -> None:
        self.model, self.energy = pilot.model, pilot.energy
        self._signal, self._theta, self._rng = signal, theta, rng
        tolerance = theta * float(signal.probe.oracle.bound) / 64
        self._relevance = Relevance(signal.probe, rng, tolerance)
        self._dense = pilot.dense
        self._pairs = 0
        self._hashings: list[Buckets] = []
        self._cube = -1
        self._restart = True

    @property
    def variables(self) -> list[int]:
        """The variables that the search works on."""
        return list(range(self._signal.n)) if self._dense else self._relevance.variables

    @property
    def settled(self) -> bool:
        """Whether searching on is unlikely to make a certificate cheaper."""
        return self.energy <= (self._theta / 16) ** 2 or self._cube == len(self.variables)

    @property
    def thorough(self) -> bool:
        """Whether the buckets are quiet enough to have shown every coefficient that matters."""
        buckets = max((1 << one.design.k for one in self._hashings), default=0)
        return self.settled or (buckets * self._theta**2 >= 32 * self.energy and not self.pending)

    @property
    def pending(self) -> bool:
        """Whether some bucket seems to hold a heavy coefficient that is not yet read."""
        if not self._hashings:
            return False
        energies = max(self._hashings, key=lambda one: one.design.size).energies
        return bool(energies.max() - np.quantile(energies, 0.4) > 0.7 * self._theta**2)

    @property
    def cost(self) -> int:
        """About how many queries the next step takes."""
        if self._restart:
            return shift_count(len(self.variables)) << self._first_k
        return self._hashings[-1].design.size

    @property
    def full(self) -> bool:
        """Whether the next step would pass the limits on memory."""
        cells = sum(one.design.size for one in self._hashings) + self.cost
        words = shift_count(len(self.variables)) * word_count(self._signal.n)
        return cells > MOST_CELLS or words > MOST_SHIFT_WORDS

    @property
    def _first_k(self) -> int:
        return max(self._hashings[-1].design.k - 2, 0) if self._hashings else 0

    def widen(self, *, urgent: bool) -> None:
        """Look for more variables that matter; ``urgent`` says that a certificate has failed."""
        pairs = max(self._signal.probe.spent // (8 if urgent else 32), 32)
        if not self._dense and (urgent or pairs >= 2 * self._pairs):
            self._pairs = pairs
            for _ in self._relevance.steps(pairs):
                if 2 * len(self._relevance.variables) > self._signal.n:
                    self._dense = True
                    break
        if self._hashings and len(self._hashings[-1].code.variables) < len(self.variables):
            self._restart |= urgent or self.pending

    def step(self) -> None:
        """Buy more points and read what they show."""
        if self._cube == len(self.variables):
            self.widen(urgent=True)
        elif 1 << len(self.variables) <= min(2 * self.cost, self._signal.probe.remaining):
            self._read_cube()
        else:
            self._hash()

    def _hash(self) -> None:
        if self._restart:
            new = Buckets(self._signal, self.variables, self._first_k, self.model, self._rng)
            self._hashings.sort(key=lambda one: one.design.size)
            self._hashings = [*self._hashings[1 - _KEPT_HASHINGS :], new]
        else:
            self._hashings[-1].double(self.model)
        before = len(self.model)
        self.model = peeling.peel(self._hashings, self.model, self._theta * _NEGLIGIBLE)
        self.energy = peeling.energy(self._hashings)
        energies = self._hashings[-1].energies
        colliding = len(energies) >= 4 and np.quantile(energies, 0.25) < energies.mean() / 8
        self._restart = bool(colliding and len(self.model) > before)

    def _read_cube(self) -> None:
        n, variables = self._signal.n, self.variables
        design = Design(
            code.basis(variables, n, self._rng), np.zeros((1, word_count(n)), np.uint64)
        )
        values = (
            walsh_hadamard(self._signal.scaled(design.ask(self._signal.probe)))[0] / design.size
        )
        sizes = np.abs(values)
        count = max(np.count_nonzero(sizes > self._theta / 4), _SUBCUBE_COEFFICIENTS)
        kept = np.argsort(-sizes)[: min(count, self.model.capacity)]
        kept = kept[sizes[kept] > self._theta * _NEGLIGIBLE]
        members = (kept >> np.arange(len(variables))[:, None] & 1).astype(np.bool_)
        self.model = Model(code.frequencies_of(members, variables, n), values[kept])
        values[kept] = 0
        self.energy = float(values @ values)
        self._hashings, self._cube, self._restart = [], len(variables), True
