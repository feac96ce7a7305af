"""One hashing of the spectrum: its buckets under each shift of a code, less what is explained."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dnflearn.core.points import blocks, random_points
from dnflearn.core.types import Booleans, Floats, Indices, Packed
from dnflearn.fast import walsh_hadamard
from dnflearn.tuned.design import Design
from dnflearn.tuned.spectrum import code
from dnflearn.tuned.spectrum.model import Model
from dnflearn.tuned.spectrum.signal import Signal

_BLOCK_CELLS = 1 << 16
_EXPLAINED = 0.55
_CONFIRMED = 0.6
_FEW_VIOLATIONS = 0.1
_TWO_PEAKS = 0.845
"""The mean magnitude over the root mean square is 0.80 for Gaussian noise, and 1 for a word."""


def shift_count(variables: int) -> int:
    """Return the rows of a hashing: the code's, and some random ones that confirm a reading."""
    return code.length(variables) + 10 + variables // 16


class Buckets:
    """``cells[s, b]`` is the residual's bucket b at shift s; ``energies`` are their mean squares.

    It reads frequencies within the given variables. The others count as noise.
    """

    def __init__(
        self,
        signal: Signal,
        variables: Sequence[int],
        k: int,
        model: Model,
        rng: np.random.Generator,
    ) -> None:
        self._signal, self._rng = signal, rng
        self.code = code.Code(variables, signal.n, rng)
        shifts = self.code.shifts(rng)
        self._coded = len(shifts)
        spare = random_points(rng, shift_count(len(variables)) - len(shifts), signal.n)
        self.design = Design(random_points(rng, k, signal.n), np.concatenate([shifts, spare]))
        self.cells = self._residual(self.design, model)
        self._read = np.zeros(1 << k)

    @property
    def energies(self) -> Floats:
        """The mean square of each bucket. Their sum estimates that of the residual."""
        squares: Floats = np.einsum("sb,sb->b", self.cells, self.cells)
        return squares / len(self.cells)

    def _residual(self, design: Design, model: Model) -> Floats:
        cells = walsh_hadamard(self._signal.scaled(design.ask(self._signal.probe)))
        cells /= cells.shape[1]
        Placement(design, model.frequencies).add(cells, -model.values)
        return cells

    def double(self, model: Model) -> None:
        """Split every bucket in two, which takes as many queries again."""
        column = random_points(self._rng, 1, self._signal.n)
        moved = self._residual(self.design.moved(column), model)
        cells = np.empty((len(moved), 2, moved.shape[1]))
        np.add(self.cells, moved, out=cells[:, 0])
        np.subtract(self.cells, moved, out=cells[:, 1])
        cells /= 2
        self.design, self.cells = self.design.doubled(column), cells.reshape(len(cells), -1)
        self._read = np.zeros(self.cells.shape[1])

    def read(self, least: float) -> Model:
        """Return the coefficients above ``least`` that dominate their buckets.

        A bucket is read again only after its energy has changed.
        """
        energies = self.energies
        changed = np.abs(energies - self._read) > 0.15 * self._read
        chosen = np.flatnonzero(changed & (energies > least**2))
        self._read[chosen] = energies[chosen]
        size = min(_BLOCK_CELLS // len(self.cells), 128 * _BLOCK_CELLS // self._signal.n)
        parts = [self._read_block(chosen[block]) for block in blocks(len(chosen), size)]
        parts.append(Model.empty(self._signal.n))
        return Model(
            np.concatenate([part.frequencies for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    def _read_block(self, chosen: Indices) -> Model:
        cells = self.cells[:, chosen]
        words, readable = self._words(cells[: self._coded])
        frequencies = self.code.frequencies(words[:, readable])
        home = self.design.buckets(frequencies) == chosen[readable]
        frequencies = frequencies[home]
        signed = self.design.signs(frequencies) * cells[:, readable][:, home]
        values = signed.mean(axis=0)
        explained = values**2 > _EXPLAINED * (signed**2).mean(axis=0)
        confirmed = signed[self._coded :].mean(axis=0) * values > _CONFIRMED * values**2
        return Model(frequencies[explained & confirmed], values[explained & confirmed])

    def _words(self, cells: Floats) -> tuple[Booleans, Booleans]:
        """Return each column's symbols, corrected if need be, and which are worth testing."""
        words = cells < 0
        clean = self.code.violated(words) <= _FEW_VIOLATIONS
        size = np.sqrt((cells**2).mean(axis=0))
        noisy = np.abs(cells).mean(axis=0) > _TWO_PEAKS * size
        noisy &= self.code.violated(words) > 0
        if noisy.any():
            odds = cells[:, noisy] * (3.5 / size[noisy])
            words[: self.code.symbols, noisy] = self.code.corrected(odds.astype(np.float32))
        return words[: self.code.symbols], clean | noisy


class Placement:
    """Where some frequencies fall in a design's cells, and with which signs."""

    def __init__(self, design: Design, frequencies: Packed) -> None:
        self._buckets = design.buckets(frequencies)
        self._signs = design.signs(frequencies)

    def add(self, cells: Floats, values: Floats) -> None:
        """Add to the cells the polynomial with these values."""
        size = cells.shape[1]
        for rows in blocks(len(cells), 16 * _BLOCK_CELLS // max(len(values), 1)):
            places = np.arange(rows.stop - rows.start)[:, None] * size + self._buckets
            np.add.at(cells[rows].reshape(-1), places.ravel(), (self._signs[rows] * values).ravel())

    def correlations(self, cells: Floats) -> Floats:
        """Return the sum over the design's points of the residual times each character."""
        sums: Floats = np.einsum("sa,sa->a", self._signs, cells[:, self._buckets])
        return sums * int(cells.shape[1])
