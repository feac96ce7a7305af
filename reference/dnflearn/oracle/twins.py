"""Keeps track of the outputs that have given the same answers, or opposite ones, so far."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Packed


class Twins:
    """``first[j]`` is the lowest output that has always agreed with output j.

    ``partings[j]`` lists the points at which output j parted from its earlier twins, with its
    answers there. A random sample may well miss such a point.

    If ``opposites`` is set before the first answers, always disagreeing makes twins too.
    """

    def __init__(self, outputs: int) -> None:
        self.first = np.zeros(outputs, np.intp)
        self.partings: dict[int, list[tuple[Packed, Any]]] = {0: []}
        self.opposites = False
        self._first_row: NDArray[Any] | None = None

    def opposed(self, output: int, twins: int | Sequence[int]) -> NDArray[np.bool_]:
        """Say which of an output's twins, now or earlier, are its opposite and not its equal."""
        row = self._first_row if self.opposites else None
        row = np.zeros(len(self.first), np.bool_) if row is None else row
        opposed: NDArray[np.bool_] = row[np.asarray(twins)] != row[output]
        return opposed

    def fix_signs(self) -> None:
        """Allow no opposites if nothing has been asked: a certificate's points may not choose."""
        self.opposites &= self._first_row is not None

    def see(self, points: Packed, answers: NDArray[Any]) -> None:
        """Part the twins that some new answers tell apart."""
        if len(self.partings) == len(self.first) or not len(points):
            return
        if self._first_row is None:
            self._first_row = answers[0].copy()
        aligned = answers != self._first_row if self.opposites else answers
        differs = aligned != aligned[:, self.first]
        parted = defaultdict(list)
        for j in np.flatnonzero(differs.any(axis=0)).tolist():
            parted[int(self.first[j]), aligned[:, j].tobytes()].append(j)
        for (old, _), outputs in parted.items():
            new, row = outputs[0], differs[:, outputs[0]].argmax()
            self.first[outputs] = new
            flip = self.opposed(old, new)
            earlier = [(point, ~label if flip else label) for point, label in self.partings[old]]
            self.partings[new] = [*earlier, (points[row].copy(), answers[row, new])]
