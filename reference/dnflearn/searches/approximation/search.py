"""Spends a budget on one fit: in doubling stages, so that an exactly sparse function ends early."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from dnflearn.base.points import pack
from dnflearn.base.types import Floats, Frequency, Indices, Packed
from dnflearn.searches.approximation.answers import Answers, as_numbers
from dnflearn.searches.approximation.hidden import hidden_coefficients
from dnflearn.searches.approximation.regression import SPARE_POINTS, Regression, spread
from dnflearn.searches.approximation.rows import values_at
from dnflearn.searches.approximation.supply import Supply
from dnflearn.searches.protocol import Proposal, Search, Steps, Task, ask

MOST_POINTS = 1 << 18
"""With 100 points for each coefficient that a fit can hold, more would gain under 1%."""

_FEWEST_CHECKS = 24  # They miss a fault on a quarter of the points once in a thousand runs.
_EXTREMES = 10  # Of the checks, so many run from all zeros to all ones, where rare terms fire.
_BOOLEAN_SHARE = 10  # A Boolean function often has rare terms, so it gets a tenth of the budget.
_LEAST_DIMENSION = 5  # Of a coset. With fewer than 32 buckets, none can stand out.
_STAGE_SHARE, _COSET_SHARE = 3, 12  # A coset is at most so small a part of a stage, and of all.
_LAST_ROUNDS = 4  # More rounds overfit, unless the noise is still falling fast.


@dataclass(frozen=True)
class Approximation:
    """Coefficients, and the share of the variance that they left on ``held_out`` points."""

    coefficients: dict[Frequency, float]
    unexplained: float
    held_out: int
    exact: bool = False


def held_out_count(points: int) -> int:
    """Return how many points to test on: a tenth, or up to a fifth if that would be under 64."""
    return max(points // 10, min(64, points // 5), 1)


def tested(fit: Regression, points: Packed, values: Floats, count: int) -> Approximation:
    """Test a fit on the last ``count`` points, which it has not seen, and then let them join it."""
    plain = Regression(fit.n)
    if (spare := len(values) - fit.n - 1) < count + SPARE_POINTS:  # Too few were left to tell.
        plain.use(points, values)
        if (exact := plain.exact()) and any(exact):
            return Approximation(exact, 0.0, spare, exact=True)

    def unexplained(coefficients: dict[Frequency, float] | None) -> float:
        if coefficients is None:
            return math.inf
        errors = values[-count:] - values_at(coefficients, points[-count:], fit.n)
        return float(np.mean((errors / (spread(values) or 1)) ** 2))

    short, long = unexplained(fit.sure_coefficients()), unexplained(fit.coefficients())
    fit.use(points, values)
    if short <= long and (sure := fit.sure_coefficients()):  # A sparse function, with noise.
        return Approximation(sure, short, count)
    fit.widen()
    return Approximation(fit.coefficients(), long, count)


def _held_out_last(n: int, points: Packed) -> tuple[Indices, int]:
    """Return an order of the rows, and how many at its end to test on.

    A point's rows stay together, or the fit would be tested on what it has seen. If the rows hold
    every point, or only one, there is no new one to test on.
    """
    _, first, place = np.unique(points, return_index=True, return_inverse=True, axis=0)
    if len(first) in (1, 1 << n):
        return np.arange(len(points)), held_out_count(len(points))
    held = np.isin(place.ravel(), np.argsort(first)[-held_out_count(len(first)) :])
    return np.argsort(held, kind="stable"), int(held.sum())


def fit_rows(n: int, points: Packed, values: Floats) -> Approximation:
    """Fit rows that are given in random order."""
    order, count = _held_out_last(n, points)
    fit, points, values = Regression(n), points[order], values[order]
    fit.use(points[:-count], values[:-count])
    fit.improve(1 + _LAST_ROUNDS)
    exact = fit.exact()
    if exact is not None and fit.meets(exact, points[-count:], values[-count:]):
        return Approximation(exact, 0.0, count, exact=True)
    return tested(fit, points, values, count)


def approximation_search(
    most: int, known: Answers | None = None, hints: dict[Frequency, float] | None = None
) -> Search:
    """Return the search for the best polynomial within ``most`` further queries."""

    def steps(task: Task) -> Steps[None]:
        found = yield from _Stages(task, most, known or Answers(task.n), hints or {}).run()
        yield Proposal(lambda: found, found.unexplained)

    return Search("fitting", steps, needs_uniform=True)


class _Stages:
    def __init__(
        self, task: Task, most: int, answers: Answers, hints: dict[Frequency, float]
    ) -> None:
        self._task, self._answers, self._hints = task, answers, hints
        self._budget = min(most, MOST_POINTS)
        self._end = task.budget.spent + self._budget
        self._held_out = held_out_count(self._budget) if self._budget else 0
        self._fit = Regression(task.n)
        self._supply = Supply(task, self._budget - self._held_out, self._held_out)
        self._vetoes = Answers(task.n)

    @property
    def _unspent(self) -> int:
        """The queries that are left. Checking a journal takes some, until it is replayed."""
        return min(self._end - self._task.budget.spent, self._task.budget.remaining)

    @property
    def _left(self) -> int:
        """The queries that the fit may still have."""
        return max(self._unspent - self._held_out, 0)

    def _ask_more(self, count: int) -> Steps[tuple[Packed, Floats]]:
        points = self._supply.take(min(count, self._left), self._answers.points)
        return points, (yield from self._answers.ask(points))

    def run(self) -> Steps[Approximation]:
        count, first = self._task.n + 1 + SPARE_POINTS, not len(self._answers)
        while True:
            # A short last stage would cost as much time as a long one.
            count = self._left if 2 * self._left < 3 * count and not first else count
            points, _ = yield from self._ask_more(count)
            last = not self._left or len(points) < count
            self._refit(_LAST_ROUNDS if last else 0 if first else 2)
            if found := (yield from self._confirmed()):
                return found
            if last:
                return (yield from self._finish())
            if (yield from self._look_for_hidden()) and (found := (yield from self._confirmed())):
                return found
            count, first = len(self._answers), False

    def _refit(self, rounds: int) -> None:
        self._fit.use(self._answers.points, self._answers.values)
        if self._hints:
            self._fit.suggest(self._hints)
        self._hints = {}
        self._fit.improve(rounds)

    def _look_for_hidden(self) -> Steps[bool]:
        most = min(
            len(self._answers) // _STAGE_SHARE, self._budget // _COSET_SHARE, self._left // 4
        )
        if (dimension := most.bit_length() - 1) < _LEAST_DIMENSION:
            return False
        look = partial(hidden_coefficients, self._task, self._answers, self._fit.predict)
        self._hints = yield from look(dimension, self._left - (1 << dimension))
        if not self._hints:
            return False
        self._refit(2)
        return True

    def _confirmed(self) -> Steps[Approximation | None]:
        """Try an exact fit on new points. A constant is never trusted: it may be a rare event."""
        exact, vetoes, n = self._fit.exact(), self._vetoes, self._task.n
        count = max(_FEWEST_CHECKS, n - 1 - SPARE_POINTS, len(self._answers) // 8)
        if len(np.unique(self._answers.values)) == 2:
            count = max(count, min(self._budget // _BOOLEAN_SHARE, self._left))
        if exact is None or not any(exact) or count > self._left:
            return None
        if not len(vetoes):  # They stay out of the fit, which is for uniform points.
            chances = np.linspace(0, 1, _EXTREMES)[:, None]
            bits = self._task.rng.random((_EXTREMES, n)) < chances
            yield from vetoes.ask(pack(bits.view(np.uint8)))
        if not self._fit.meets(exact, vetoes.points, vetoes.values):
            return None
        points, values = yield from self._ask_more(count - _EXTREMES)
        good = self._fit.meets(exact, points, values)
        return Approximation(exact, 0.0, len(points) + len(vetoes), exact=True) if good else None

    def _finish(self) -> Steps[Approximation]:
        answers, exact = self._answers, self._fit.exact()
        points = self._supply.tests(self._unspent, answers.points)
        if not len(points):
            return Approximation(exact or self._fit.coefficients(), 1.0, 0)
        values = as_numbers((yield from ask(points)))
        if exact is not None and self._fit.meets(exact, points, values):
            vetoed = not self._fit.meets(exact, self._vetoes.points, self._vetoes.values)
            return Approximation(exact, 0.0, len(points), exact=any(exact) and not vetoed)
        together = np.concatenate([answers.points, points]), np.append(answers.values, values)
        return tested(self._fit, *together, len(points))
