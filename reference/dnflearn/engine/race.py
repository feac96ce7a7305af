"""The choice between the three routes: the table, a learned formula and the spectral search."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from dnflearn.base.types import Frequency
from dnflearn.certificates import table
from dnflearn.certificates.formula import Surrogate
from dnflearn.certificates.spectrum import plan
from dnflearn.certificates.spectrum.inequalities import listing_threshold
from dnflearn.functions.function import BooleanFunction
from dnflearn.oracle.probe import BudgetSpent, Probe
from dnflearn.oracle.signal import Signal
from dnflearn.oracle.targets import as_boolean_oracle
from dnflearn.searches.spectral.finder import Finder
from dnflearn.searches.spectral.pilot import MOST_QUERIES, pilot

FORMULA_SHARE = Fraction(3, 4)
_FINEST = Fraction(1, 10**60)
"""No certificate is affordable at this share of the bound, and squares would soon underflow."""


@dataclass(frozen=True)
class Outcome:
    """The coefficients to list. ``least_cost`` is a certificate's if the search were perfect."""

    coefficients: dict[Frequency, float]
    certified: bool
    least_cost: int = 0


class Race:
    """One run. Given a ``width``, it estimates the values to within that, and tries no formula."""

    def __init__(
        self,
        probe: Probe[Any],
        theta: Fraction,
        delta: Fraction,
        rng: np.random.Generator,
        *,
        width: Fraction | None = None,
    ) -> None:
        self._probe, self._theta, self._delta, self._rng = probe, theta, delta, rng
        boolean, bound = probe.oracle.dtype is np.bool_, probe.oracle.bound
        self._signal = Signal(probe, bound if boolean else min(bound, theta / _FINEST))
        self._least = listing_threshold(theta) if width is None else theta - width
        relative = min(max(theta / bound, _FINEST), Fraction(1))
        self._goal = plan.Goal(float(relative), float(relative * (1 - self._least / theta)))
        self._formulas = boolean and width is None
        self._finder: Finder | None = None
        self._surrogate: Surrogate | None = None

    def run(self) -> Outcome:
        """Go on until a certificate or a limit."""
        if self._theta > self._probe.oracle.bound:
            return Outcome({}, True)
        least = plan.closeness(0, 1, self._goal.width, self._delta).size
        if not table.is_cheaper(self._probe, MOST_QUERIES + least):
            with suppress(BudgetSpent):
                if (listed := self._search()) is not None:
                    return Outcome(listed, True)
        if self._probe.table_cost() is not None:
            return Outcome(table.read(self._probe, self._theta), True)
        if self._finder is None:
            return Outcome({}, False, least)
        last = self._surrogate and self._surrogate.finish(self._finder.residual.energy)
        found, certified = last or (self._listed(self._finder), False)
        return Outcome(found, certified, self._finder.least_cost)

    def _search(self) -> dict[Frequency, float] | None:
        """Return certified coefficients, or None if the table has become the cheaper way."""
        signal, delta = self._signal, self._delta
        first = pilot(signal, self._goal.theta, self._rng)
        if self._formulas and not first.dense:
            self._surrogate = Surrogate(
                self._probe, self._theta, delta * FORMULA_SHARE, self._rng, self._estimate
            )
            delta *= 1 - FORMULA_SHARE
        finder = self._finder = Finder(signal, self._goal, delta, first, self._rng)
        while not finder.certified:
            price = finder.price()
            if self._surrogate and (found := self._surrogate.run(price)) is not None:
                return found
            if table.is_cheaper(self._probe, price):
                return None
            finder.step()
        return self._listed(finder)

    def _estimate(
        self, formula: BooleanFunction, theta: Fraction, width: Fraction, delta: Fraction
    ) -> dict[Frequency, float] | None:
        """Run the spectral search on a formula, which costs the user no queries."""
        probe = Probe(as_boolean_oracle(formula))
        outcome = Race(probe, theta, delta, self._rng, width=width).run()
        return outcome.coefficients if outcome.certified else None

    def _listed(self, finder: Finder) -> dict[Frequency, float]:
        unit = self._signal.unit
        found = finder.model.above(float(self._least / unit))
        return {key: value * float(unit) for key, value in found.items()}
