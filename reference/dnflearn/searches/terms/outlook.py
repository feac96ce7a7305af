"""How far a formula has come: its error, what is left to do, and whether to go on."""

from __future__ import annotations

import math

from dnflearn.searches.protocol import READY, Task
from dnflearn.searches.terms.cover import MAX_TERMS
from dnflearn.searches.terms.jobs import Jobs
from dnflearn.searches.terms.knowledge import Knowledge

MAX_QUESTIONS = 1 << 19  # About what the largest allowed formula takes.
_PATIENCE = 1 << 15  # Questions before a forecast is trusted enough to give up on.
_ENOUGH_DRAWS = 1024  # Past here a certificate's own points are the cheaper way to find mistakes.
_RECENT_TERMS = 16  # Terms get smaller as the search goes on, so only the latest predict.
_LEAST_PRICE = 20  # The questions that a term takes, until that is known.
_SMALL_TERM = 1 / 32  # Of epsilon: a larger term always spares a certificate more than it costs.
_SURE_STRAYS = 64  # The share of noise is then known to within a quarter.
_FAINT_TERMS = 1 / 8  # Of epsilon: under heavy noise, terms are sought until so little is missed.
_MOST_NOISE = 0.9  # Of epsilon: the cost of a certificate has no bound as the error nears it.
_TINY = 1e-30  # Stands in for zero under a logarithm.


class Outlook:
    """Estimates for one side, which has ``asked`` so many questions beside its draws.

    ``terms_left`` is how many terms like the recent ones would bring the mistakes that are not
    noise down to half of epsilon, and ``expense`` the questions that it would then have asked.
    """

    def __init__(self, known: Knowledge, jobs: Jobs, task: Task) -> None:
        self._known, self._jobs, self._goal = known, jobs, task.goal
        self.asked = self._gains = 0
        self.terms_left = self._gain = 1.0
        self.expense = 0.0

    @property
    def least_draws(self) -> float:
        """The draws before a first proposal, which is in vain if any output misses a large term.

        A tiny term beside ordinary ones may be noise, which would show among more draws.
        """
        known = self._known
        if self._jobs.gains and self._jobs.tiny:
            return 2 * _ENOUGH_DRAWS
        return min(_ENOUGH_DRAWS, (1 + math.log(known.outputs)) / known.epsilon)

    def update(self) -> None:
        """Estimate anew."""
        known, jobs = self._known, self._jobs
        if not known.drawn:
            return
        mendable = (jobs.open_draws + len(jobs.singles)) / known.drawn
        known.error = min(1, mendable + known.noise)
        if len(jobs.gains) != self._gains:
            self._gains = len(jobs.gains)
            recent = jobs.gains[-min(_RECENT_TERMS, (self._gains + 1) // 2) :]
            self._gain = math.exp(sum(math.log(gain + _TINY) for gain in recent) / len(recent))
        elif jobs.active and not jobs.gains:
            self._gain = known.inputs.mass(jobs.active[0].cube) + _TINY
        self.terms_left = max(mendable - known.epsilon / 2, 0) / self._gain
        self.expense = self.asked + self._price * self.terms_left

    @property
    def _price(self) -> float:
        terms = len(self._known.cover) + (len(self._jobs.active) + 1) / 2
        return max(_LEAST_PRICE, self.asked / terms)

    @property
    def forecast(self) -> float:
        """About how many more queries it needs, which is no number if noise exceeds epsilon."""
        if self._too_noisy:
            return math.inf
        return (self.expense - self.asked) * (1 + self._known.drawn / (self.asked + _LEAST_PRICE))

    @property
    def settled(self) -> bool:
        """Whether to try a certificate, whose points serve as draws if it fails."""
        known, error = self._known, self._known.error
        if not known.drawn:  # If the examples' terms are all rare, the sample may well be empty.
            masses = [known.inputs.mass(cube) for cube in known.cover.cubes]
            return bool(masses) and sum(masses) < known.epsilon
        if known.drawn < self.least_draws:
            return False
        if self.patient:  # Such an attempt is long, so it should be likely to pass.
            return error + 1.5 * math.sqrt(error * known.drawn + 1) / known.drawn < known.epsilon
        return error <= READY * known.epsilon

    @property
    def patient(self) -> bool:
        """Whether mistakes are there to stay, so that a certificate must sample on past them."""
        return bool(self._known.doubts.dismissed) or not self.worth_seeking

    @property
    def worth_mending(self) -> bool:
        """Whether a term for a missed draw is likely to spare a certificate more than it costs."""
        return self._spares(self._price)

    @property
    def worth_seeking(self) -> bool:
        """Whether it still is when the draws that lead to it must be paid for too."""
        return self._spares(self._price + 1 / (self._known.error * self._known.outputs + _TINY))

    def _spares(self, price: float) -> bool:
        known, error = self._known, self._known.error
        if self._gain > _SMALL_TERM * known.epsilon or not self._jobs.gains:
            return True
        if error + math.sqrt(error / max(1, known.drawn)) >= known.epsilon:
            return True
        return self._certificate(error) - self._certificate(error - self._gain) > price

    @property
    def surcharge(self) -> int:
        """About how many points its mistakes will add to a certificate."""
        error = min(self._known.error, _MOST_NOISE * self._known.epsilon)
        return int(self._certificate(error)) - self._goal.least_cost

    def _certificate(self, error: float) -> float:
        """Return about how many points it takes to certify a formula with that error."""
        ratio = max(error / self._known.epsilon, _TINY)
        return self._goal.least_cost / (1 - ratio + ratio * math.log(ratio))

    @property
    def _too_noisy(self) -> bool:
        strays = self._known.evidence.stray_draws
        return strays - 3 * math.sqrt(strays) > self._known.epsilon * self._known.drawn

    @property
    def at_limit(self) -> bool:
        """Whether a limit is met, or the terms have become too small ever to reach epsilon."""
        known = self._known
        if len(known.cover) >= MAX_TERMS or self.asked >= MAX_QUESTIONS or known.evidence.full:
            return True
        return self.asked > _PATIENCE and self.terms_left > 2 * MAX_TERMS and not self.settled

    @property
    def only_noise_left(self) -> bool:
        """Whether the formula is complete, though the noise rules out a certificate."""
        known, jobs = self._known, self._jobs
        if known.evidence.stray_draws < _SURE_STRAYS or jobs or not self._too_noisy:
            return False
        return len(jobs.singles) + 1 < _FAINT_TERMS * known.epsilon * known.drawn
