"""The spectral route: search, certify when that looks cheap enough, and search on if it fails."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from dnflearn.certificates.spectrum.certificate import Certifier, Failure
from dnflearn.certificates.spectrum.plan import Goal
from dnflearn.functions.model import Model, Residual
from dnflearn.oracle.probe import BudgetSpent
from dnflearn.oracle.signal import Signal
from dnflearn.searches.spectral.pilot import Pilot
from dnflearn.searches.spectral.search import Search

_LEAST_EFFORT = 4096


class Finder:
    """Improves ``model`` at each `step`, until it is ``certified`` or a limit is met."""

    def __init__(
        self, signal: Signal, goal: Goal, delta: Fraction, pilot: Pilot, rng: np.random.Generator
    ) -> None:
        self._probe, self._theta = signal.probe, goal.theta
        self._search = Search(signal, goal.theta, pilot, rng)
        self._certifier = Certifier(signal, goal, delta, rng)
        self.model = pilot.model
        self.certified = False
        self._failure: Failure | None = None
        self._retry_at = 0
        self._prepared = self._just_failed = False

    @property
    def residual(self) -> Residual:
        """The size of the residual, by the search or by a certificate that failed since."""
        found = self._search.residual
        return found.at_least(self._failure.residual) if self._failure else found

    @property
    def least_cost(self) -> int:
        """The queries of a certificate if the model is exact."""
        return self._certifier.cost(self.model, Residual(0, 0))

    def price(self) -> int:
        """Return about how many queries the next step takes."""
        return self._certificate_cost() or self._search.cost

    def step(self) -> None:
        """Attempt a certificate or search further. Raise `BudgetSpent` if neither is any use."""
        if self._certificate_cost():
            self._certify()
            return
        self._probe.report("searching")
        if self._prepared:
            self._search_further()
        else:
            self._search.prepare(urgent=self._just_failed)
            self._prepared = True

    def _search_further(self) -> None:
        search, probe = self._search, self._probe
        hopeless = self._certifier.cost(self.model, self.residual) > probe.remaining
        if search.full or (
            hopeless and search.thorough(self.residual) and probe.spent >= _LEAST_EFFORT
        ):
            raise BudgetSpent
        search.step()
        if self._failure and self._explains(self._failure):
            self._failure, self._retry_at = None, 0
        self.model, self._prepared, self._just_failed = search.model, False, False

    def _explains(self, failure: Failure) -> bool:
        """Say whether the latest step found enough to account for a failure."""
        new = self.model.unseen(self._search.model).values
        return bool(new @ new >= min(failure.residual.energy, self._theta**2) / 4)

    def _certificate_cost(self) -> int | None:
        """Return the cost of an attempt, if now is the time for one."""
        search, probe = self._search, self._probe
        if self._just_failed or probe.spent < self._retry_at or search.pending:
            return None
        cost = self._certifier.cost(self.model, self.residual)
        if cost > probe.remaining:
            return None
        confident = search.started and self._failure is None
        cheap = cost <= (8 if confident else 1) * (probe.spent + search.cost)
        ripe = search.thorough(self.residual) and cost <= 8 * self.least_cost
        last_chance = search.full or cost + search.cost > probe.remaining
        return cost if cheap or ripe or last_chance else None

    def _certify(self) -> None:
        self._probe.report("certifying")
        before = self._probe.spent
        outcome = self._certifier.attempt(self.model, self.residual)
        if isinstance(outcome, Model):
            self.model, self.certified = outcome, True
            return
        # Until the model changes, a heavy bucket would only be seen again.
        spent = self._probe.spent
        self._retry_at = spent + (spent - before) * (16 if outcome.heavy else 1) + spent // 4
        self._failure, self._prepared, self._just_failed = outcome, False, True
