"""Names for the types that every layer passes around."""

from __future__ import annotations

from fractions import Fraction
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Frequency: TypeAlias = tuple[int, ...]
"""The sorted variables of a parity."""

Bits: TypeAlias = NDArray[np.uint8]
"""A batch as users see it: ``(m, n)`` zeros and ones, with variable ``i`` in column ``i``."""

Packed: TypeAlias = NDArray[np.uint64]
"""A batch as ``(m, ceil(n / 64))`` words: variable ``i`` is bit ``i % 64`` of word ``i // 64``.

The bits past ``n`` are zero.
"""

Booleans: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

Number: TypeAlias = float | Fraction
"""A parameter. A float means the decimal that it prints as, so ``0.1`` is 1/10."""


@runtime_checkable
class RandomSource(Protocol):
    """Anything that draws from a NumPy generator and will share it, as `Coins` do."""

    def generator(self) -> np.random.Generator:
        """Return the generator itself, so that every user advances the same stream."""


Seed: TypeAlias = "int | np.random.Generator | RandomSource | None"
"""An int repeats a run, a generator or `Coins` is drawn from, and None is fresh each time."""
