"""Boolean functions of any degree and any ``n`` whose whole spectrum is known."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction

import numpy as np

from dnflearn import exact
from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import from_integers, pack, to_frequency, to_mask
from dnflearn.base.types import Bits, Booleans, Frequency
from dnflearn.functions.function import BooleanFunction, counted

MAX_SELECTORS = 16


class NoisyParity(BooleanFunction):
    """The XOR of the variables in ``frequency``, with a fixed set of its values flipped.

    The ``selectors`` are further parities. Their values at a point are the bits of an index, the
    first being the lowest, and the point is flipped if ``flips`` has a one at that index.

    Parameters
    ----------
    n
        The number of variables.
    frequency
        The variables of the parity.
    selectors
        The variables of each further parity.
    flips
        An integer with one bit for each combination of the selectors' values.

    Raises
    ------
    ParameterError
        If ``flips`` has too many bits, or a variable is out of range.
    LimitError
        If there are too many selectors.

    Examples
    --------
    >>> f = NoisyParity(100, (0, 99), selectors=[(1,), (2, 3)], flips=0b1000)
    >>> f.spectrum()[0, 99], len(f.spectrum())
    (Fraction(1, 2), 4)
    """

    def __init__(
        self,
        n: int,
        frequency: Iterable[int],
        selectors: Iterable[Iterable[int]] = (),
        flips: int = 0,
    ) -> None:
        super().__init__(n)
        self.frequency = validation.frequency(frequency, self.n)
        self.selectors = tuple(validation.frequency(selector, self.n) for selector in selectors)
        if len(self.selectors) > MAX_SELECTORS:
            raise LimitError(f"a noisy parity may have {MAX_SELECTORS} selectors at most")
        self.flips = validation.integer("flips", flips)
        entries = 1 << len(self.selectors)
        if self.flips >> entries:
            raise ParameterError(f"flips must fit in {entries:,} bits, or give more selectors")
        self._masks = from_integers(map(to_mask, (*self.selectors, self.frequency)), self.n)
        self._flipped = np.array([self.flips >> i & 1 for i in range(entries)], np.bool_)
        self._table = np.concatenate([self._flipped, ~self._flipped])

    def spectrum(self) -> dict[Frequency, Fraction]:
        """Return every non-zero Fourier coefficient."""
        masks = [to_mask(self.frequency)]
        for selector in map(to_mask, self.selectors):
            masks += [mask ^ selector for mask in masks]
        signs = [-1 if flipped else 1 for flipped in self._flipped]
        sums: defaultdict[int, Fraction] = defaultdict(Fraction)
        for mask, value in zip(masks, exact.walsh_hadamard(signs), strict=True):
            sums[mask] += Fraction(value, len(signs))
        return {to_frequency(mask): value for mask, value in sums.items() if value}

    def evaluate(self, bits: Bits) -> Booleans:
        words = pack(bits).T
        folded = self._masks[:, :1] & words[0]
        for i in range(1, len(words)):
            folded ^= self._masks[:, i, None] & words[i]
        index = np.zeros(len(bits), np.uint32)
        for row in np.bitwise_count(folded)[::-1]:
            index = 2 * index + (row & 1)
        return self._table[index]

    @property
    def size(self) -> int:
        """The number of parities, the selectors included."""
        return len(self.selectors) + 1

    def description(self) -> Hashable:
        return self.frequency, self.selectors, self.flips

    def summary(self) -> str:
        return f"noisy parity of {counted(len(self.frequency), 'variable')}"

    def __repr__(self) -> str:
        selectors = ", ".join(map(_short, self.selectors))
        noise = f", [{selectors}], flips={self.flips:#x}" if self.flips or selectors else ""
        return f"NoisyParity({self.n}, {_short(self.frequency)}{noise})"


def _short(frequency: Frequency) -> str:
    """Write a long, evenly spaced frequency as a range."""
    if len(frequency) > 4:
        run = range(frequency[0], frequency[-1] + 1, frequency[1] - frequency[0])
        if tuple(run) == frequency:
            return repr(run)
    return repr(frequency)
