"""How fast a rival search may spend, judged by how the preferred search is doing.

The preferred search has a pace of 1. Seldom is more than one rival fast, so a run costs up to about
three times its winner, and little more than the preferred search while that is on course.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from dnflearn.searches.protocol import Proposal, Rival

_FAST_PACE = 2  # Faster would cost the preferred search more than three times its own queries.
_VICTOR_PACE = 5  # Terms that are both overdue and behind hardly ever win.
_CATCHING_UP = 6  # Queries for each overdue one. A sudden rush is wasted if the end was near.
_NOISY_PACE = 1 / 2  # Where noise leaves no end in sight, the budget is best spent on the formula.
_IDLE_PACE = 1 / 32  # It adds 3% to the cost, and no search is ever shut out.
_LEAD = 0.6  # Two rough estimates of one error seldom differ by more.
_NEAR = 5  # Within so many times epsilon, one rare term can inflate a forecast tenfold.
_SHARED_CERTIFICATE = 6000  # Each of many outputs counts so much of a certificate as its own.

# A forecast misses a long tail of ever smaller terms: the end then seems near for ever.
_LEAST_DUE = 3000  # No diagram is found for much less,
_DUE_CERTIFICATES = 2  # nor for less than so many certificates, which matters near epsilon.
_DUE_AFTER_HALFWAY = 5  # A formula without a tail ends at two to four times its halfway mark.
_ROUGH = 0.25  # With a larger error it is not halfway, whatever it forecasts.
_PROMISE_AT, _DUE_AFTER_PROMISE = 12_000, 1.5  # By then a true forecast is within about a third.
_CLOSE = 1.5  # Within so many times epsilon, a formula is worth twice as long a wait,
_GRACE = 6000  # and at least so much longer: real covers often fail an attempt or two.


class Standing(NamedTuple):
    """How the preferred search is doing. The defaults describe one that has ended.

    It still needs about ``forecast`` queries, and so large a share of those that it has spent were
    ``overdue``. Its ``excess`` is its likely cost over what any search must pay. An error under
    ``close`` is nearly small enough.
    """

    forecast: float = math.inf
    excess: float = math.inf
    overdue: float = 1
    close: float = 0

    def holds_back(self, rival: Rival) -> bool:
        """Say if the rival has too little to gain, even if it is the best."""
        return not self.overdue and self.excess < rival.wait

    def pace(self, rival: Rival, cost: int, error: float, others: float) -> float:
        """Return a rival's pace, from its cost after its next step, its error and the others'."""
        if error < _LEAD * others:
            late = _VICTOR_PACE if rival.heir else 1  # In a long tail, only an heir's lead lasts.
            return late if self.overdue else _FAST_PACE
        pace = _FAST_PACE if cost < rival.trial * self.forecast else _IDLE_PACE
        if self.forecast == math.inf and not self.overdue:
            pace = _NOISY_PACE
        if rival.heir:
            earned = _FAST_PACE if error < self.close else _CATCHING_UP * self.overdue
            return max(pace, min(earned, _FAST_PACE))
        return pace


class Course:
    """What a search has said of its own cost, for one of so many outputs.

    A first ``certificate`` takes at least so many queries.
    """

    def __init__(self, epsilon: float, outputs: int, certificate: int) -> None:
        self._epsilon, self._outputs = epsilon, outputs
        self._certificate = max(certificate // outputs, min(certificate, _SHARED_CERTIFICATE), 1)
        self._spent = self._before_halfway = self._floor = 0
        self._error, self._forecast, self._promise = 1.0, math.inf, math.inf

    def note(self, spent: int, proposal: Proposal) -> None:
        """Take in a proposal that was made after so many queries."""
        if self._forecast > self._spent or proposal.error > _ROUGH:
            self._before_halfway += spent - self._spent
        self._spent, self._forecast = spent, proposal.forecast
        self._error, self._floor = proposal.error, proposal.floor
        if spent <= _PROMISE_AT:
            self._promise = spent + proposal.forecast

    def standing(self) -> Standing:
        """Judge the search by its latest proposal."""
        near, close = self._error <= _NEAR * self._epsilon, _CLOSE * self._epsilon
        due = min(_DUE_AFTER_HALFWAY * self._before_halfway, _DUE_AFTER_PROMISE * self._promise)
        due = max(due, _LEAST_DUE, _DUE_CERTIFICATES * self._certificate if near else 0)
        # Like outputs fail their trials alike, so each of many gets a shorter one.
        forecast = self._forecast / math.sqrt(self._outputs)
        if self._error < close:  # Then it has little left to do, whatever it forecasts.
            due, forecast = due + max(due, _GRACE), min(forecast, self._spent)
        cost = self._spent + (0 if near else self._forecast)
        return Standing(
            forecast,
            excess=cost / (self._floor + self._certificate),
            overdue=max(1 - due / max(self._spent, 1), 0),
            close=close,
        )
