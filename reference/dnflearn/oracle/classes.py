"""Turns class labels into Boolean outputs."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Booleans

MAX_CLASSES = 100  # More distinct values are measurements or names, and not classes.


@dataclass(frozen=True)
class Classes:
    """The labels that get an output each: one of two, the ``positive`` one, or else all.

    >>> Classes.among(np.array(["no", "yes"])).chosen, Classes.among(np.array([3, 1, 2])).chosen
    (('yes',), (1, 2, 3))
    """

    chosen: tuple[Any, ...]

    @staticmethod
    def among(labels: NDArray[Any], positive: Any = None) -> Classes:
        """Choose from the labels that occur, or raise `ParameterError`."""
        seen = set(labels.tolist())
        if len(seen) > MAX_CLASSES or any(isinstance(v, float) and v % 1 for v in seen):
            raise ParameterError(
                f"the labels {reprlib.repr(labels.tolist())} are not a few classes; rules need "
                "classes, so compare a number with a threshold first"
            )
        ordered = sorted(seen, key=lambda label: (isinstance(label, str), label))
        if positive is not None and positive not in seen:
            raise ParameterError(f"positive is {positive!r}, but the classes are {ordered}")
        if positive is not None or seen <= {0, 1}:
            return Classes((1 if positive is None else positive,))
        return Classes(tuple(ordered if len(ordered) > 2 else ordered[-1:]))

    @property
    def names(self) -> tuple[str, ...] | None:
        """The outputs' names, if there are several."""
        return tuple(str(c) or "''" for c in self.chosen) if len(self.chosen) > 1 else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader must be told of a single output."""
        plain = self.names or self.chosen == (1,)
        return () if plain else (f"True means the class {self.chosen[0]!r}.",)

    def outputs(self, labels: NDArray[Any]) -> Booleans:
        """Return a column for each chosen class."""
        return np.stack([labels == label for label in self.chosen], axis=-1)
