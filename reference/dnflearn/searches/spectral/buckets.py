"""One hashing of the spectrum: its buckets under each shift of a code, less what is explained."""

from __future__ import annotations

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import blocks
from dnflearn.base.types import Booleans, Floats, Indices
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model, Scale
from dnflearn.searches.cells import Cells
from dnflearn.searches.portable import round_for_sums
from dnflearn.searches.protocol import Steps, Task, ask_design
from dnflearn.searches.spectral import code
from dnflearn.searches.spectral.spelling import Spelling

_BLOCK_CELLS = 1 << 16  # This many fit in the processor's cache.
_CHANGED = 0.15  # A bucket whose energy has moved by less would read the same again.
_SPARE_SHIFTS = 10  # A false word passes these with a chance of about 1 in 100.
_EXPLAINED = 0.55
_CLEARLY_EXPLAINED = 0.75
"""Shares of a bucket's energy that a word must explain to be tried, and to be beyond doubt."""

_CONFIRMED = 0.6  # The spare shifts must show this share of the value; noise shows none.
_TWO_PEAKS = 0.845
"""The mean magnitude over the root mean square is 0.80 for Gaussian noise, and 1 for a word."""

_ODDS = 3.5
"""Half the log odds of a typical sign, in a bucket that is only just readable."""


def shift_count(bits: int) -> int:
    """Return the rows of a hashing: the code's, and some random ones that confirm a reading."""
    return code.length(bits) + _SPARE_SHIFTS + bits // 16


def ask_buckets(design: Design, scale: Scale) -> Steps[Floats]:
    """Get the answers on a design, and return its buckets with a row for each shift."""
    values = scale.values((yield from ask_design(design)))
    cells = walsh_hadamard(round_for_sums(values, float(np.abs(values).max()) * values.shape[1]))
    cells /= cells.shape[1]
    return cells


class Buckets:
    """``cells[s, b]`` is the residual's bucket b at shift s.

    ``misread`` is the largest coefficient that gave a clear word but not a true frequency, which
    shows that the spelling does not cover it.
    """

    def __init__(self, task: Task, scale: Scale, spelling: Spelling, k: int) -> None:
        self._task, self._scale, self.spelling = task, scale, spelling
        self._code = code.Code(spelling.bits, task.rng)
        padding = task.points(self._code.symbols - spelling.bits - 1)
        shifts = self._code.shifts(spelling.basis(task.points), padding)
        spare = task.points(shift_count(spelling.bits) - len(shifts))
        self.design = Design(task.points(k), np.concatenate([shifts, spare]))
        self.misread = 0.0
        self._read = np.zeros(1 << k)

    def fill(self, model: Model) -> Steps[None]:
        """Get the answers on the design, which must come before any other use."""
        self.cells = yield from self._residual(self.design, model)

    @property
    def energies(self) -> Floats:
        """The mean square of each bucket. Their sum estimates that of the residual."""
        squares: Floats = np.einsum("sb,sb->b", self.cells, self.cells)
        return squares / len(self.cells)

    def _residual(self, design: Design, model: Model) -> Steps[Floats]:
        cells = yield from ask_buckets(design, self._scale)
        Cells(design, model.frequencies).add(cells, -model.values)
        return cells

    def double(self, model: Model) -> Steps[None]:
        """Split every bucket in two, which takes as many queries again."""
        column = self._task.points(1)
        moved = yield from self._residual(self.design.moved(column), model)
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
        changed = np.abs(energies - self._read) > _CHANGED * self._read
        chosen = np.flatnonzero(changed & (energies > least**2))
        self._read[chosen] = energies[chosen]
        size = min(_BLOCK_CELLS // len(self.cells), 16 * _BLOCK_CELLS // self._task.n)
        parts = [self._read_block(chosen[block]) for block in blocks(len(chosen), size)]
        parts.append(Model.empty(self._task.n))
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
