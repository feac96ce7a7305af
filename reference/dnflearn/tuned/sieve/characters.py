"""Products with the matrix of some characters on a design, at the cost of one transform."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.core.points import blocks
from dnflearn.core.types import Packed
from dnflearn.fast.transform import walsh_hadamard
from dnflearn.tuned.design import Design, inner_products

Singles: TypeAlias = NDArray[np.float32]

_BLOCK = 1 << 16


class Characters:
    """Some frequencies' characters on a design. ``blocks`` cuts its shifts into cache sizes."""

    def __init__(self, design: Design, frequencies: Packed) -> None:
        self.buckets = design.buckets(frequencies)
        self.signs = 1 - 2 * inner_products(design.shifts, frequencies).view(np.int8)
        self._width = 1 << design.k
        self.blocks = list(blocks(len(design.shifts), _BLOCK // max(self._width, len(frequencies))))
        self._cells = self._width * np.arange(self.blocks[0].stop)[:, None] + self.buckets

    def combine(self, weights: Singles, block: slice) -> Singles:
        """Return the weighted sum of the characters at the points of a block of shifts."""
        terms = self.signs[block] * weights
        table = np.zeros(len(terms) * self._width, np.float32)
        np.add.at(table, self._cells[: len(terms)].ravel(), terms.ravel())
        return walsh_hadamard(table.reshape(-1, self._width))

    def correlate(self, values: Singles, block: slice) -> Singles:
        """Return, for each character, the sum of its products with values on a block of shifts."""
        terms = walsh_hadamard(values).take(self.buckets, axis=1)
        terms *= self.signs[block]
        sums: Singles = terms.sum(axis=0)
        return sums
