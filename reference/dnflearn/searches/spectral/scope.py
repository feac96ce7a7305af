"""What the search assumes about the frequencies, so as to spell them in few bits."""

from __future__ import annotations

import numpy as np

from dnflearn.oracle.signal import Signal
from dnflearn.searches.relevance import Relevance
from dnflearn.searches.spectral.buckets import shift_count
from dnflearn.searches.spectral.pilot import NOTICEABLE, Pilot
from dnflearn.searches.spectral.spelling import BySyndrome, ByVariable, Spelling

_DEGREES = (4, 12)
_SAVING = 2
_SAVING_IF_ROUGH = 12
_FEWEST_PAIRS = 32
_PAIRS_TIMES_THETA = 32
"""Variables that this many pairs miss are in no coefficient near theta."""


class Scope:
    """Frequencies lie within the variables found to matter or, if that is far shorter, have a low
    degree. Either assumption is relaxed when the evidence is against it.
    """

    def __init__(
        self, signal: Signal, theta: float, pilot: Pilot, rng: np.random.Generator
    ) -> None:
        self._probe = signal.probe
        tolerance = NOTICEABLE * theta * float(signal.unit)
        self._relevance = Relevance(signal.probe, rng, tolerance)
        self._everything = pilot.dense
        self._saving = _SAVING_IF_ROUGH if pilot.rough else _SAVING
        self._degrees = list(_DEGREES)
        self._pairs, self._most_pairs = 0, int(_PAIRS_TIMES_THETA / theta)

    @property
    def spelling(self) -> Spelling:
        """The spelling for a new hashing."""
        n = self._probe.n
        count = n if self._everything else len(self._relevance.variables)
        if self._degrees:
            short = BySyndrome(self._degrees[0], n)
            if self._saving * shift_count(short.bits) <= shift_count(count):
                return short
        return ByVariable(range(n) if self._everything else self._relevance.variables, n)

    def raise_degree(self) -> None:
        """Take note of a large coefficient that a syndrome could not spell."""
        self._degrees, self._pairs = self._degrees[1:], 0

    def widen(self, *, urgent: bool) -> None:
        """Look for more variables that matter, with a small share of the queries so far."""
        share = self._probe.spent // (4 if urgent else 32)
        pairs = max(min(share, self._most_pairs), _FEWEST_PAIRS)
        if not urgent and pairs < 2 * self._pairs:
            return
        self._pairs = pairs
        for _ in self._relevance.steps(pairs):
            self._everything |= 2 * len(self._relevance.variables) > self._probe.n
            if self._everything or isinstance(self.spelling, BySyndrome):
                return
