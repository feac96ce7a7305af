"""Finds frequencies that are no neighbour of any other, such as a lone parity of high degree.

A regression cannot see them. The spectral search can, at a higher price, so it is called only when
the values on one coset show that a few coefficients stand out from all that the fit leaves.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from dnflearn.base.design import span
from dnflearn.base.types import Floats, Frequency, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Scale
from dnflearn.searches.approximation.answers import Answers
from dnflearn.searches.protocol import Ask, AskBulk, Steps, Task
from dnflearn.searches.spectral.hashings import Hashings
from dnflearn.searches.spectral.pilot import pilot

_Predict: TypeAlias = Callable[[Packed], Floats]

_OUTSTANDING = 80  # Times a middling bucket's energy: over six deviations of a normal one.
_MIDDLING = 0.6  # Not the median, which two spikes in a flat function would make 0.
_HEADROOM = 4  # Values up to this many times the largest on the coset are not clipped.


def hidden_coefficients(
    task: Task, answers: Answers, predict: _Predict, dimension: int, most: int
) -> Steps[dict[Frequency, float]]:
    """Look at a coset, and then spend at most ``most`` queries on what stands out."""
    corners = task.points(dimension + 1)
    points = span(corners[1:]) ^ corners[0]
    values = yield from answers.ask(points)
    # A fit that missed everything only adds noise, so the values may be clearer without it.
    mean = values.mean()
    models: list[_Predict] = [predict, lambda points: np.full(len(points), mean)]
    model = min(models, key=lambda one: _middling(_energies(values - one(points))))
    residuals = values - model(points)
    energies, floor = _energies(residuals), answers.tolerance**2
    heavy = energies[energies > max(_OUTSTANDING * _middling(energies), floor)]
    if not len(heavy):
        return {}
    unit = _HEADROOM * float(np.abs(residuals).max())
    scale = Scale(Fraction(unit), float(np.sqrt(heavy.min())) / unit)
    found: dict[Frequency, float] = {}
    worth = int(most * min(1, 2 * heavy.sum() / energies.sum()))
    yield from _on_residual(_read(task, scale, found), task, answers, model, worth)
    return {key: value * unit for key, value in found.items()}


def _energies(values: Floats) -> Floats:
    return (walsh_hadamard(values) / len(values)) ** 2


def _middling(energies: Floats) -> float:
    return float(np.quantile(energies, _MIDDLING))


def _read(task: Task, scale: Scale, found: dict[Frequency, float]) -> Steps[None]:
    """Run the spectral search until it has been thorough, keeping ``found`` up to date."""
    hashings = Hashings(task, scale, (yield from pilot(task, scale)))
    while not hashings.full:
        spent = task.budget.spent
        yield from hashings.prepare(urgent=False)
        yield from hashings.step()
        found.clear()
        found.update(hashings.model.above(0))
        if hashings.thorough(hashings.residual) or task.budget.spent == spent:
            return


def _on_residual(
    steps: Steps[None], task: Task, answers: Answers, model: _Predict, most: int
) -> Steps[None]:
    """Answer a search with what a model leaves, until it ends or would pass ``most`` queries."""
    reply: object = None
    end = task.budget.spent + most
    while True:
        try:
            request = steps.send(reply)
        except StopIteration:
            return
        if not isinstance(request, Ask | AskBulk) or task.budget.spent + request.size > end:
            return
        if isinstance(request, AskBulk):
            points = np.concatenate(list(request.batches))
        else:
            drawn = task.points(request.draws)
            points = drawn if request.points is None else np.concatenate([request.points, drawn])
        residuals = (yield from answers.ask(points)) - model(points)
        reply = residuals if isinstance(request, AskBulk) else Sample(points, residuals)
