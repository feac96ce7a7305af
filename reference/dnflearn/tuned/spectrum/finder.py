"""The spectral route: search, certify when that looks cheap enough, and search on if it fails."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from dnflearn.tuned.probe import BudgetSpent
from dnflearn.tuned.spectrum.certifier import Certifier, Failure
from dnflearn.tuned.spectrum.model import Model
from dnflearn.tuned.spectrum.pilot import Pilot
from dnflearn.tuned.spectrum.search import Search
from dnflearn.tuned.spectrum.signal import Signal

_LEAST_EFFORT = 4096


class Finder:
    """Improves ``model`` at each `step`, until it is ``certified`` or a limit is met."""

    def __init__(
        self, signal: Signal, theta: float, delta: Fraction, pilot: Pilot, rng: np.random.Generator
    ) -> None:
        self._probe = signal.probe
        self._search = Search(signal, theta, pilot, rng)
        self._certifier = Certifier(signal, theta, delta, rng)
        self.model = pilot.model
        self.certified = False
        self._failure: Failure | None = None
        self._retry_at = 0
        self._prepared = False

    @property
    def energy(self) -> float:
        """The estimated mean square of the residual."""
        return max(self._search.energy, self._failure.energy if self._failure else 0)

    @property
    def least_cost(self) -> int:
        """The queries of a certificate if the model is exact."""
        return self._certifier.cost(self.model, 0)

    def price(self) -> int:
        """Return about how many queries the next step takes."""
        return self._certificate_cost() or self._search.cost

    def step(self) -> None:
        """Attempt a certificate or search further. Raise `BudgetSpent` if neither is any use."""
        if self._certificate_cost():
            self._certify()
            return
        search, probe = self._search, self._probe
        probe.report("searching")
        if not self._prepared:
            self._prepared = True
            search.prepare(urgent=self._failure is not None)
            return
        hopeless = self._certifier.cost(self.model, self.energy) > probe.remaining
        if search.full or (hopeless and search.thorough and probe.spent >= _LEAST_EFFORT):
            raise BudgetSpent
        before = search.energy
        search.step()
        if len(search.model) > len(self.model) or search.energy < before / 2:
            self._failure, self._retry_at = None, 0
        self.model, self._prepared = search.model, False

    def _certificate_cost(self) -> int | None:
        """Return the cost of an attempt, if now is the time for one."""
        search, probe = self._search, self._probe
        if probe.spent < self._retry_at or search.pending:
            return None
        cost = self._certifier.cost(self.model, self.energy)
        if cost > probe.remaining:
            return None
        cheap = cost <= (8 if search.started else 1) * (probe.spent + search.cost)
        ripe = search.thorough and cost <= 8 * self.least_cost
        last_chance = search.full or cost + search.cost > probe.remaining
        return cost if cheap or ripe or last_chance else None

    def _certify(self) -> None:
        self._probe.report("certifying")
        before = self._probe.spent
        outcome = self._certifier.attempt(self.model, self.energy)
        if isinstance(outcome, Model):
            self.model, self.certified = outcome, True
            return
        # Until the model changes, a heavy bucket would only be seen again.
        spent = self._probe.spent
        self._retry_at = spent + 1 + (spent - before) * (16 if outcome.heavy else 1) + spent // 4
        self._failure, self._prepared = outcome, False
