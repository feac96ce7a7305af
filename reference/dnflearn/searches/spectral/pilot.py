"""A first look at a target, from a few pairs of neighbouring points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dnflearn.base.points import from_integers
from dnflearn.base.types import Floats
from dnflearn.functions.model import Model, Residual, Scale
from dnflearn.searches.protocol import Steps, Task, ask

_FIRST_PAIRS = 16  # A short formula changes on at most one of these, as a rule.
_MORE_PAIRS = 32  # Enough to tell a share of a sixth from one of a half.
NOTICEABLE = 1 / 64
"""Differences between values below this share of theta are ignored."""

_DENSE_SHARE = 1 / 6  # Short formulas over many variables change on fewer pairs than this.
_CHAOTIC_SHARE = 0.4  # Nearly a random function's half, so dense however few the variables.
_HIGH_DEGREE = 12  # The highest degree that a syndrome spells.


@dataclass(frozen=True)
class Pilot:
    """The mean, if it stands out, and the size of the rest.

    In a ``dense`` target many variables matter at a typical point, so neither a short formula nor
    a search for the variables that matter would pay. A ``rough`` one also has a high mean degree.
    """

    model: Model
    residual: Residual
    dense: bool
    rough: bool


def pilot(task: Task, scale: Scale) -> Steps[Pilot]:
    """Take the first look."""
    theta, values = scale.theta, (yield from _neighbours(task, scale, _FIRST_PAIRS))
    if _changes(values, theta) > 1:
        values = np.hstack([values, (yield from _neighbours(task, scale, _MORE_PAIRS))])
    share = _changes(values, theta) / values.shape[1]
    dense = share >= min(max(_DENSE_SHARE, _HIGH_DEGREE / task.n), _CHAOTIC_SHARE)
    influence = task.n * np.mean((values[0] - values[1]) ** 2) / 4
    rough = dense and bool(influence >= _HIGH_DEGREE * values.var())
    model, mean = Model.empty(task.n), values.mean()
    if abs(mean) > 3 * values.std() / np.sqrt(values.shape[1]):
        model, values = Model(from_integers([0], task.n), np.array([mean])), values - mean
    return Pilot(model, Residual.of(values), dense, rough)


def _neighbours(task: Task, scale: Scale, pairs: int) -> Steps[Floats]:
    points = task.points(pairs)
    flips = from_integers([1 << i for i in task.rng.integers(task.n, size=pairs).tolist()], task.n)
    answers = yield from ask(np.concatenate([points, points ^ flips]))
    return scale.values(answers).reshape(2, pairs)


def _changes(values: Floats, theta: float) -> int:
    return int(np.count_nonzero(np.abs(values[0] - values[1]) > NOTICEABLE * theta))
