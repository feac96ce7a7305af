"""A spectrum in the making: the coefficients found so far, and the size of what they leave."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import distinct, to_frequency, to_integers, word_count
from dnflearn.base.types import Floats, Frequency, Packed

_MOST_COEFFICIENTS = 1 << 16  # A bent function of 16 variables has this many.
_FARTHEST = 1e60  # Only a guessed or hopeless unit is exceeded; squares must not overflow.
_MOST_WORDS = 1 << 23  # 64 MiB of frequencies.


@dataclass(frozen=True)
class Scale:
    """Sees a target as a function into [-1, 1]: +1 or -1, or a real divided by the ``unit``.

    ``theta`` is in those terms.
    """

    unit: Fraction
    theta: float

    def values(self, answers: NDArray[Any]) -> Floats:
        """Return a target's answers as such numbers."""
        if answers.dtype == np.bool_:
            return np.where(answers, -1.0, 1.0)
        values: Floats = answers.clip(-_FARTHEST * float(self.unit), _FARTHEST * float(self.unit))
        values /= float(self.unit)
        return values


@dataclass(frozen=True)
class Residual:
    """Estimates of the mean square and the mean magnitude of the target less a model."""

    energy: float
    magnitude: float

    @staticmethod
    def of(values: Floats) -> Residual:
        """Return those of a sample."""
        return Residual(float(np.mean(values**2)), float(np.abs(values).mean()))

    def at_least(self, other: Residual) -> Residual:
        """Return the more pessimistic of each."""
        return Residual(max(self.energy, other.energy), max(self.magnitude, other.magnitude))


@dataclass(frozen=True, eq=False)
class Model:
    """Distinct frequencies, packed like points, with a value for each."""

    frequencies: Packed
    values: Floats

    @staticmethod
    def empty(n: int) -> Model:
        """Return the zero function of ``n`` variables."""
        return Model(np.zeros((0, word_count(n)), np.uint64), np.zeros(0))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def capacity(self) -> int:
        """The most coefficients that a model of this many variables may hold."""
        return min(_MOST_COEFFICIENTS, _MOST_WORDS // int(self.frequencies.shape[1]))

    @property
    def reach(self) -> float:
        """A bound on its distance, at any point, from a function with values in [-1, 1]."""
        return 1 + float(np.abs(self.values).sum())

    def unseen(self, other: Model) -> Model:
        """Return the part of another model whose frequencies this one lacks."""
        _, place = distinct(np.concatenate([self.frequencies, other.frequencies]))
        new = ~np.isin(place[len(self) :], place[: len(self)])
        return Model(other.frequencies[new], other.values[new])

    def above(self, least: float) -> dict[Frequency, float]:
        """Return the coefficients of at least some magnitude."""
        kept = np.abs(self.values) >= least
        keys = map(to_frequency, to_integers(self.frequencies[kept]))
        return dict(zip(keys, self.values[kept].tolist(), strict=True))


@dataclass(frozen=True)
class Fit:
    """A model, with the search's estimate of its residual."""

    model: Model
    residual: Residual

    def perfect(self) -> Fit:
        """Return the model as if it left nothing."""
        return Fit(self.model, Residual(0, 0))
