"""Where some frequencies fall in a design's buckets, and with which signs."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.design import Design, characters
from dnflearn.base.points import blocks
from dnflearn.base.types import Packed

_Float = TypeVar("_Float", np.float32, np.float64)

_BLOCK = 1 << 16  # This many cells fit in the processor's cache.


class Cells:
    """Moves numbers between frequencies and cells, which have a row for each shift.

    ``blocks`` cuts the shifts into cache sizes.
    """

    def __init__(self, design: Design, frequencies: Packed) -> None:
        self.width = 1 << design.k
        self.blocks = list(blocks(len(design.shifts), _BLOCK // max(self.width, len(frequencies))))
        self._buckets = design.buckets(frequencies)
        self._signs = characters(design.shifts, frequencies)
        self._places = self.width * np.arange(self.blocks[0].stop)[:, None] + self._buckets

    def scatter(self, cells: NDArray[_Float], values: NDArray[_Float], block: slice) -> None:
        """Add the polynomial with these values to the contiguous cells of one block."""
        terms = self._signs[block] * values
        np.add.at(cells.reshape(-1), self._places[: len(terms)].ravel(), terms.ravel())

    def gather(self, cells: NDArray[_Float], block: slice) -> NDArray[_Float]:
        """Return each frequency's signed sum over the cells of one block."""
        terms = cells.take(self._buckets, axis=1)
        terms *= self._signs[block]
        sums: NDArray[_Float] = terms.sum(axis=0)
        return sums

    def add(self, cells: NDArray[_Float], values: NDArray[_Float]) -> None:
        """Do `scatter` on all the cells."""
        for block in self.blocks:
            self.scatter(cells[block], values, block)

    def sums(self, cells: NDArray[_Float]) -> NDArray[_Float]:
        """Do `gather` on all the cells."""
        total = np.zeros(len(self._buckets), cells.dtype)
        for block in self.blocks:
            total += self.gather(cells[block], block)
        return total
