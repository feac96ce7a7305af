"""Keeps track of the outputs that have given the same answers at every point so far."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Packed


class Twins:
    """``first[j]`` is the lowest output that has always agreed with output j.

    ``partings[j]`` lists the points at which output j parted from its earlier twins, with its
    answers there. A random sample may well miss such a point.
    """

    def __init__(self, outputs: int) -> None:
        self.first = np.zeros(outputs, np.intp)
        self.partings: dict[int, list[tuple[Packed, Any]]] = {0: []}

    def see(self, points: Packed, answers: NDArray[Any]) -> None:
        """Part the twins that some new answers tell apart."""
        if len(self.partings) == len(self.first):
            return
        differs = answers != answers[:, self.first]
        parted = defaultdict(list)
        for j in np.flatnonzero(differs.any(axis=0)).tolist():
            parted[int(self.first[j]), answers[:, j].tobytes()].append(j)
        for (old, _), outputs in parted.items():
            new, row = outputs[0], differs[:, outputs[0]].argmax()
            self.first[outputs] = new
            self.partings[new] = [*self.partings[old], (points[row].copy(), answers[row, new])]
