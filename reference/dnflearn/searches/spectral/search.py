"""The spectral search: read coefficients, and propose them when a certificate looks cheap."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from dnflearn.certificates.spectrum.certificate import Failure
from dnflearn.functions.model import Fit, Scale
from dnflearn.searches.portable import dot
from dnflearn.searches.protocol import Proposal, Search, Steps, Task
from dnflearn.searches.spectral.hashings import Hashings
from dnflearn.searches.spectral.pilot import pilot

_LEAST_EFFORT = 4096  # Even when no certificate is in reach, the best list is worth this much.
_CONFIDENCE = 8  # A model that no attempt has faulted is tried at up to this many times its cost.
_HEAVY_DELAY = 16  # A heavy bucket is seen again until the model changes, so a retry waits long.


def spectral_search(scale: Scale) -> Search:
    """Return the search for the coefficients that reach a scale's theta."""
    return Search("searching", lambda task: _Spectral(task, scale).run(), needs_uniform=True)


class _Spectral:
    def __init__(self, task: Task, scale: Scale) -> None:
        self._task, self._scale, self._budget = task, scale, task.budget
        self._failure: Failure | None = None  # The latest, until the search has explained it.
        self._retry_at = 0

    def run(self) -> Steps[None]:
        first = yield from pilot(self._task, self._scale)
        hashings = self._hashings = Hashings(self._task, self._scale, first)
        prepared = just_failed = False
        last_step_at = -1
        while True:
            fit = self._fit()
            # An energy of 4 e is what a Boolean hypothesis with an error of e leaves.
            proposal = Proposal(partial(replace, fit), fit.residual.energy / 4)
            yield proposal
            if not just_failed and self._worth_an_attempt(fit):
                yield from self._attempt(proposal)
                prepared, just_failed = False, True
            elif not prepared:
                yield from hashings.prepare(urgent=just_failed)
                prepared = True
            elif hashings.full or self._nothing_to_gain(fit):
                return
            elif hashings.cube_is_read and self._budget.spent == last_step_at:
                return  # The look for more variables met only known points.
            else:
                yield from hashings.step()
                last_step_at = self._budget.spent
                self._review_failure(fit)
                prepared = just_failed = False

    def _fit(self) -> Fit:
        """Return the model, with the larger residual that the search or a failed attempt saw."""
        residual = self._hashings.residual
        if self._failure:
            residual = residual.at_least(self._failure.residual)
        return Fit(self._hashings.model, residual)

    def _worth_an_attempt(self, fit: Fit) -> bool:
        hashings, budget, goal = self._hashings, self._budget, self._task.goal
        if budget.spent < self._retry_at or hashings.pending:
            return False
        if (cost := goal.cost(fit)) > budget.remaining:
            return False
        if hashings.full or cost + hashings.cost > budget.remaining:  # It is now or never.
            return True
        factor = _CONFIDENCE if hashings.started and self._failure is None else 1
        if cost <= factor * (budget.spent + hashings.cost):
            return True
        # More searching cannot make it much cheaper.
        return hashings.thorough(fit.residual) and cost <= _CONFIDENCE * goal.cost(fit.perfect())

    def _attempt(self, proposal: Proposal) -> Steps[None]:
        """Propose the model. If it fails, search for as long again, and a quarter of the run."""
        failure: Failure = yield replace(proposal, ready=True)
        self._failure, spent = failure, self._budget.spent
        self._retry_at = (
            spent + failure.queries * (_HEAVY_DELAY if failure.heavy else 1) + spent // 4
        )

    def _nothing_to_gain(self, fit: Fit) -> bool:
        """Say if all that matters seems found, and yet a certificate is out of reach."""
        return (
            self._task.goal.cost(fit) > self._budget.remaining
            and self._hashings.thorough(fit.residual)
            and self._budget.spent >= _LEAST_EFFORT
        )

    def _review_failure(self, before: Fit) -> None:
        """Forget a failure once the new coefficients carry a quarter of the weight that it saw."""
        if self._failure:
            new = before.model.unseen(self._hashings.model).values
            if dot(new, new) >= min(self._failure.residual.energy, self._scale.theta**2) / 4:
                self._failure, self._retry_at = None, 0
