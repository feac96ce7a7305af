"""The points that a fit has been given, with their values as numbers."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import distinct, word_count
from dnflearn.base.types import Floats, Packed
from dnflearn.searches.approximation.regression import tolerance
from dnflearn.searches.protocol import Steps, ask


def as_numbers(labels: NDArray[Any]) -> Floats:
    """Return answers as a spectrum sees them: false is +1 and true is -1."""
    return np.where(labels, -1.0, 1.0) if labels.dtype == np.bool_ else labels.astype(np.float64)


class Answers:
    """Distinct points of ``n`` bits, and the value at each."""

    def __init__(self, n: int) -> None:
        self.points: Packed = np.zeros((0, word_count(n)), np.uint64)
        self.values: Floats = np.zeros(0)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def tolerance(self) -> float:
        """How far off a prediction may be from rounding alone."""
        return tolerance(self.values)

    def add(self, points: Packed, values: Floats) -> None:
        """Keep some more."""
        points, values = np.concatenate([self.points, points]), np.append(self.values, values)
        kept = distinct(points)[0]
        self.points, self.values = points[kept], values[kept]

    def ask(self, points: Packed) -> Steps[Floats]:
        """Get the values at some points, and keep them."""
        values = as_numbers((yield from ask(points)))
        self.add(points, values)
        return values
