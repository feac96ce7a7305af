"""A first look at a target, from a few pairs of neighbouring points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dnflearn.base.points import from_integers, random_points
from dnflearn.base.types import Floats
from dnflearn.functions.model import Model, Residual
from dnflearn.oracle.signal import Signal

_FIRST_PAIRS = 16
_MORE_PAIRS = 32
MOST_QUERIES = 2 * (_FIRST_PAIRS + _MORE_PAIRS)
NOTICEABLE = 1 / 64
"""Differences between values below this share of theta are ignored."""

_DENSE_SHARE = 1 / 6
_CHAOTIC_SHARE = 0.4
_HIGH_DEGREE = 12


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


def pilot(signal: Signal, theta: float, rng: np.random.Generator) -> Pilot:
    """Take the first look."""
    values = _neighbours(signal, _FIRST_PAIRS, rng)
    if _changes(values, theta) > 1:
        values = np.hstack([values, _neighbours(signal, _MORE_PAIRS, rng)])
    share = _changes(values, theta) / values.shape[1]
    dense = share >= min(max(_DENSE_SHARE, _HIGH_DEGREE / signal.n), _CHAOTIC_SHARE)
    influence = signal.n * np.mean((values[0] - values[1]) ** 2) / 4
    rough = dense and bool(influence >= _HIGH_DEGREE * values.var())
    model, mean = Model.empty(signal.n), values.mean()
    if abs(mean) > 3 * values.std() / np.sqrt(values.shape[1]):
        model, values = Model(from_integers([0], signal.n), np.array([mean])), values - mean
    return Pilot(model, Residual.of(values), dense, rough)


def _neighbours(signal: Signal, pairs: int, rng: np.random.Generator) -> Floats:
    points = random_points(rng, pairs, signal.n)
    flips = from_integers([1 << i for i in rng.integers(signal.n, size=pairs).tolist()], signal.n)
    return signal.values(np.concatenate([points, points ^ flips])).reshape(2, pairs)


def _changes(values: Floats, theta: float) -> int:
    return int(np.count_nonzero(np.abs(values[0] - values[1]) > NOTICEABLE * theta))
