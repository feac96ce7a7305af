"""Answered points, kept so that the diagram of any output can be tried on them again cheaply."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import WORD, pack, unpack, word_count
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.diagram import Diagram

STOCK_BYTES = 1 << 25  # Some 700,000 points of 256 inputs and 128 outputs.
_BITS = (1 << np.arange(8)).astype(np.uint8)


class Stock:
    """The latest points of ``n`` variables, with the answers of all the outputs.

    They are kept in rows of 64, as a word for each variable and output. ``rows`` counts all
    that were ever added.
    """

    def __init__(self, n: int, outputs: int) -> None:
        self._n, self._width = n, n + outputs
        self._bytes = bytearray()
        self.rows = 0

    def add(self, sample: Sample) -> None:
        """Keep a sample that has a column for each output, and forget the oldest if need be."""
        bits = np.hstack([unpack(sample.points, self._n), sample.labels])
        rows = word_count(len(bits))
        cubes = np.resize(bits, (rows, 8, 8, self._width))  # The last row is filled with repeats.
        self._bytes += np.einsum("rbiv,i->rvb", cubes, _BITS).tobytes()  # Quicker than packbits.
        self.rows += rows
        row_bytes = WORD.itemsize * self._width
        del self._bytes[: -row_bytes * max(rows, STOCK_BYTES // row_bytes)]

    def mistakes(self, diagram: Diagram, output: int, since: int, most: int) -> Sample:
        """Return at most so many points that a diagram gets wrong, the latest from some row on."""
        words = np.frombuffer(self._bytes, WORD).reshape(-1, self._width)
        words = words[max(since - self.rows + len(words), 0) :]
        columns = words.T[list(diagram.order)]
        wrong = diagram.evaluate_sliced(columns) ^ words[:, self._n + output]
        rows = np.flatnonzero(wrong)[-most:]
        row, bit = np.argwhere(unpack(wrong[rows, None], 64))[-most:].T
        bits = words[:, :, None].view(np.uint8)[rows[row], :, bit // 8] & _BITS[bit % 8, None]
        return Sample(pack(bits[:, : self._n]), bits[:, self._n + output] != 0)
