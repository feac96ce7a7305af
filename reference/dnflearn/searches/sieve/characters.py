"""Products with the matrix of some characters on a design, at the cost of one transform."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.fast.transform import walsh_hadamard
from dnflearn.searches.cells import Cells

Singles: TypeAlias = NDArray[np.float32]


class Characters(Cells):
    """Some frequencies' characters on the points of a design."""

    def combine(self, weights: Singles, block: slice) -> Singles:
        """Return the weighted sum of the characters at the points of a block of shifts."""
        cells = np.zeros((block.stop - block.start, self.width), np.float32)
        self.scatter(cells, weights, block)
        return walsh_hadamard(cells)

    def correlate(self, values: Singles, block: slice) -> Singles:
        """Return, for each character, the sum of its products with values on a block of shifts."""
        return self.gather(walsh_hadamard(values), block)
