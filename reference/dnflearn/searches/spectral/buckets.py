"""One hashing of the spectrum: its buckets under each shift of a code, less what is explained."""

from __future__ import annotations

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import blocks, random_points
from dnflearn.base.types import Booleans, Floats, Indices
from dnflearn.functions.model import Model
from dnflearn.oracle.signal import Signal
from dnflearn.searches.cells import Placement
from dnflearn.searches.spectral import code
from dnflearn.searches.spectral.spelling import Spelling

_BLOCK_CELLS = 1 << 16
_EXPLAINED = 0.55
_CLEARLY_EXPLAINED = 0.75
"""Shares of a bucket's energy that a word must explain to be tried, and to be beyond doubt."""

_CONFIRMED = 0.6
_TWO_PEAKS = 0.845
"""The mean magnitude over the root mean square is 0.80 for Gaussian noise, and 1 for a word."""

_ODDS = 3.5
"""Half the log odds of a typical sign, in a bucket that is only just readable."""


def shift_count(bits: int) -> int:
    """Return the rows of a hashing: the code's, and some random ones that confirm a reading."""
    return code.length(bits) + 10 + bits // 16


class Buckets:
    """``cells[s, b]`` is the residual's bucket b at shift s.

    ``misread`` is the largest coefficient that gave a clear word but not a true frequency, which
    shows that the spelling does not cover it.
    """

    def __init__(
        self, signal: Signal, spelling: Spelling, k: int, model: Model, rng: np.random.Generator
    ) -> None:
        self._signal, self._rng, self.spelling = signal, rng, spelling
        self._code = code.Code(spelling.bits, rng)
        padding = random_points(rng, self._code.symbols - spelling.bits - 1, signal.n)
        shifts = self._code.shifts(spelling.basis(rng), padding)
        spare = random_points(rng, shift_count(spelling.bits) - len(shifts), signal.n)
        self.design = Design(random_points(rng, k, signal.n), np.concatenate([shifts, spare]))
        self.cells = self._residual(self.design, model)
        self.misread = 0.0
        self._read = np.zeros(1 << k)

    @property
    def energies(self) -> Floats:
        """The mean square of each bucket. Their sum estimates that of the residual."""
        squares: Floats = np.einsum("sb,sb->b", self.cells, self.cells)
        return squares / len(self.cells)

    def _residual(self, design: Design, model: Model) -> Floats:
        cells = self._signal.buckets(design)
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
        size = min(_BLOCK_CELLS // len(self.cells), 16 * _BLOCK_CELLS // self._signal.n)
        parts = [self._read_block(chosen[block]) for block in blocks(len(chosen), size)]
        parts.append(Model.empty(self._signal.n))
        return Model(
            np.concatenate([part.frequencies for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    def _read_block(self, chosen: Indices) -> Model:
        symbols, shares = self._decoded(self.cells[: self._code.length, chosen])
        likely = shares > _EXPLAINED
        chosen, shares = chosen[likely], shares[likely]
        frequencies = self.spelling.frequencies(self._code.message(symbols[:, likely]))
        signed = self.design.signs(frequencies) * self.cells[:, chosen]
        values, energies = signed.mean(axis=0), (signed**2).mean(axis=0)
        spelt = values**2 > _EXPLAINED * energies
        self.misread = np.sqrt(energies[~spelt & (shares > _CLEARLY_EXPLAINED)]).max(
            initial=self.misread
        )
        confirmed = signed[self._code.length :].mean(axis=0) * values > _CONFIRMED * values**2
        true = spelt & confirmed & (self.design.buckets(frequencies) == chosen)
        return Model(frequencies[true], values[true])

    def _decoded(self, cells: Floats) -> tuple[Booleans, Floats]:
        """Return each column's symbols, and the share of its energy that their word explains."""
        signs = cells < 0
        words = self._code.encoded(signs[: self._code.symbols])
        size = np.sqrt((cells**2).mean(axis=0)) + np.finfo(np.float64).tiny
        noisy = (np.abs(cells).mean(axis=0) > _TWO_PEAKS * size) & (words != signs).any(axis=0)
        if noisy.any():
            odds = (_ODDS * cells[:, noisy] / size[noisy]).astype(np.float32)
            words[:, noisy] = self._code.encoded(self._code.corrected(odds))
        shares = (np.where(words, -cells, cells).mean(axis=0) / size) ** 2
        return words[: self._code.symbols], shares
